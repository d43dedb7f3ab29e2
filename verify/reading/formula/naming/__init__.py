"""Names and their scripts."""
