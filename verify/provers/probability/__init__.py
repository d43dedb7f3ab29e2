"""Expectations and probabilities, for all distributions and all numbers of copies."""
