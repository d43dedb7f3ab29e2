"""Points that meet the givens, the hunt for a failure, and shrinking. Nothing here is trusted."""

from verify.search.choices import Choices, Interval
from verify.search.hunt import hunt
from verify.search.shrink import shrink
from verify.search.survey import Survey, Trial

__all__ = ["Choices", "Interval", "Survey", "Trial", "hunt", "shrink"]
