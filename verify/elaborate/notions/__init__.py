"""Givens that introduce a notion in words, and the symbols that say the same.

A finite set becomes the numbers up to its size, a filtration the variables that each stage knows, and a convex set its
projection. Each leaves alone what it cannot restate exactly, which then stays unread.
"""

from verify.elaborate.notions import filtrations, iterates, projections, sets, variables
from verify.elaborate.notions.text import Text

__all__ = ["Text", "in_symbols"]

_NOTIONS = (
    iterates.named,
    sets.defined,
    sets.finite,
    sets.arbitrary,
    projections.projected,
    variables.described,
    filtrations.filtered,
)


def in_symbols(text: Text) -> Text:
    for notion in _NOTIONS:
        text = notion(text)
    return text
