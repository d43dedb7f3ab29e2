"""Labelled points of the Boolean cube."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from reductions.instances import braces
from reductions.instances.formulas import Point, points

_BITS = frozenset((0, 1))


@dataclass(frozen=True, init=False)
class Sample:
    """A point may have both labels, and then nothing fits."""

    dimension: int
    positives: tuple[Point, ...]
    negatives: tuple[Point, ...]

    def __init__(self, dimension: int, positives: Iterable[Iterable[int]], negatives: Iterable[Iterable[int]]) -> None:
        object.__setattr__(self, "dimension", dimension)
        object.__setattr__(self, "positives", tuple(map(tuple, positives)))
        object.__setattr__(self, "negatives", tuple(map(tuple, negatives)))
        for point in (*self.positives, *self.negatives):
            if len(point) != dimension or not _BITS.issuperset(point):
                raise ValueError(f"the example {point} is not a row of {dimension} bits")

    def mistakes(self, hypothesis: Callable[[Point], bool]) -> Iterator[str]:
        yield from (f"it rejects the positive example {bits(x)}" for x in self.positives if not hypothesis(x))
        yield from (f"it accepts the negative example {bits(x)}" for x in self.negatives if hypothesis(x))

    def __str__(self) -> str:
        return f"positive {braces(map(bits, self.positives))}, negative {braces(map(bits, self.negatives))}"


def bits(point: Point) -> str:
    return "".join("01"[bit] for bit in point)


def labelled(dimension: int, examples: Iterable[Point], label: Callable[[Point], bool]) -> Sample:
    examples = list(examples)
    return Sample(dimension, [x for x in examples if label(x)], [x for x in examples if not label(x)])


def samples(dimension: int) -> Iterator[Sample]:
    """Every way to make each point of the cube absent, positive or negative."""
    cube = list(points(dimension))
    for marks in product(" +-", repeat=len(cube)):
        positives, negatives = ([x for x, mark in zip(cube, marks, strict=True) if mark == sign] for sign in "+-")
        yield Sample(dimension, positives, negatives)
