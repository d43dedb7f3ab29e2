"""Markdown and Python cases against their expectations. These names are all that a Python case needs."""

from verify.evidence.comparisons import at_most, below, equal
from verify.evidence.experiments import Check, Checks
from verify.evidence.means import mean_at_most, mean_is
from verify.evidence.result import Plot, Series
from verify.suites.cases import Run, case, cited
from verify.suites.properties import fuzzed

__all__ = [
    "Check",
    "Checks",
    "Plot",
    "Run",
    "Series",
    "at_most",
    "below",
    "case",
    "cited",
    "equal",
    "fuzzed",
    "mean_at_most",
    "mean_is",
]
