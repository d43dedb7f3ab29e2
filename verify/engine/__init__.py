"""Runs tasks in workers that can be killed, under limits, with a cache."""
