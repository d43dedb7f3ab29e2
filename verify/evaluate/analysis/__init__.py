"""Enclosures of integrals, series and limits, and the expansions at infinity that they rest on."""
