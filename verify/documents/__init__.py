"""Documents: which relations are claims, what the page lets them assume, and which failures are findings."""

from verify.documents.checking import check_document, explain
from verify.documents.stated import StatedDisplay, stated_displays

__all__ = ["StatedDisplay", "check_document", "explain", "stated_displays"]
