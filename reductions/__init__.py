"""Verifies reductions between decision problems with SAT."""
