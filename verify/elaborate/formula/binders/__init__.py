"""Operators that bind a variable."""
