"""Expectations, probabilities, densities and laws."""
