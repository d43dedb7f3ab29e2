"""Checks mathematics as people write it."""
