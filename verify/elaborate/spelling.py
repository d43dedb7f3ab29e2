"""The names that the reader makes up, which an author would not know, and what to show in their place."""

import re

from verify.operators import plain
from verify.terms import Symbol

_MARKS = re.compile(r"\^\{[,;: ]*(?:\\mid|\\\|)[^{}]*\}|_\{[^{}]*\\cdot[^{}]*\}|\^\{\([^{}]*\\cdot[^{}]*\)\}")
_OF_SETS = re.compile(r"\\left\||N_\{\w+\}$")  # the size of a set, or the last index of a sum that names none


def is_internal(symbol: Symbol) -> bool:
    return symbol.opaque or bool(_MARKS.search(symbol.name) or symbol.name.startswith(r"\left|"))


def written(symbol: Symbol) -> str:
    """Its letter without the marks of its arguments and indices. Nothing if it has none on the page."""
    return "" if _OF_SETS.match(symbol.name) else plain(Symbol(_MARKS.sub("", symbol.name)))
