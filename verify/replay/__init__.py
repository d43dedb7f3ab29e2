"""Rechecking saved evidence. Nothing here searches for a counterexample, or imports anything that a report names."""

from verify.replay.rechecking import Rechecked, Status, recheck
from verify.replay.saved import BadReport, name_of, records_in

__all__ = ["BadReport", "Rechecked", "Status", "name_of", "recheck", "records_in"]
