"""Turns what a user names (claims, files, folders) into tasks."""
