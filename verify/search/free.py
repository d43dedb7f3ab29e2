"""A symbol that has no facts to meet is drawn by its own name, so that the steps of a passage draw it once."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from verify.evaluate import Point
from verify.numbers import NO_VALUE
from verify.operators import loose_shape
from verify.search.choices import Choices, Mood
from verify.search.drawing import Drawing
from verify.terms import Shape, Symbol, Term

_SHARED_MOODS = (Mood.SMALL, Mood.GENERIC, Mood.POSITIVE)  # these do not look at the other numbers of a point


def drawn_freely(
    symbol: Symbol,
    point: Point,
    choices: Choices,
    arguments: Sequence[Term] = (),
    is_size: bool = False,
    is_angle: bool = False,
) -> Term | None:
    shapes = tuple(map(loose_shape, arguments))
    letters = (letter for shape in (symbol.shape, *shapes) for size in shape for letter in size.free)
    blank = _Blank(symbol, shapes, frozenset((one, point[one]) for one in letters if one in point), is_size, is_angle)
    if choices.is_edited or choices.mood not in _SHARED_MOODS:
        return blank.drawn(choices)
    term, own = _shared(blank, hash((choices.seed, choices.retries, symbol)), choices.mood)
    choices.absorb(own)
    return term


class _Blank(NamedTuple):
    """All that a draw depends on, but for its choices."""

    symbol: Symbol
    arguments: tuple[Shape, ...]
    sizes: frozenset[tuple[Symbol, Term]]
    is_size: bool
    is_angle: bool

    def drawn(self, choices: Choices) -> Term | None:
        arguments, point = [Symbol("x", shape) for shape in self.arguments], dict(self.sizes)
        with suppress(*NO_VALUE):
            return Drawing(self.symbol, (), point, choices, arguments, self.is_size, self.is_angle, Counter()).term()
        return None


@lru_cache(maxsize=1 << 12)
def _shared(blank: _Blank, seed: int, mood: Mood) -> tuple[Term | None, Choices]:
    choices = Choices(seed, mood)
    return blank.drawn(choices), choices
