"""Sums and products over symbolic ranges, and what integrals share with them."""
