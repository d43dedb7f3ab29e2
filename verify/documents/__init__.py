"""Documents: which relations are claims, what the page lets them assume, and which failures are findings."""

from verify.documents.stated import StatedDisplay, stated_displays

__all__ = ["StatedDisplay", "stated_displays"]
