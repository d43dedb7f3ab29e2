"""Functions: which names are called, and on what."""
