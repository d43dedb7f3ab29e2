"""Factors that show where they end."""
