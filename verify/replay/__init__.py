"""Rechecking saved evidence. Nothing here searches for a counterexample, or imports anything that a report names."""

from verify.replay.rechecking import Rechecked, Status, recheck

__all__ = ["Rechecked", "Status", "recheck"]
