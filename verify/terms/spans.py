"""Places in the author's text."""

from typing import NamedTuple


class Span(NamedTuple):
    """From one character up to, but not including, another. Lines and columns count from 1."""

    line: int
    column: int
    end_line: int
    end_column: int
