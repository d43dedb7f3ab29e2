"""Lipschitz functions with exact values, for the approximations to be tried on."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from flint import fmpq
from hypothesis import strategies as st

from ..strategies import Vector, positives, quarters, rows, shares


@dataclass(frozen=True)
class BrokenLine:
    """Straight between its knots, and nowhere steeper than rho. Such lines are dense among Lipschitz functions."""

    rho: fmpq
    knots: Vector
    values: Vector

    def __call__(self, x: fmpq) -> fmpq:
        piece = min(bisect_right(self.knots, x), len(self.knots) - 1)
        (a, b), (u, v) = self.knots[piece - 1 : piece + 1], self.values[piece - 1 : piece + 1]
        return u + (v - u) * (x - a) / (b - a)

    def moved_to(self, start: fmpq, length: fmpq) -> "BrokenLine":
        """From the unit interval, with the same slopes."""
        knots = tuple(start + length * knot for knot in self.knots)
        return BrokenLine(self.rho, knots, tuple(length * value for value in self.values))

    def __str__(self) -> str:
        corners = " ".join(f"({x}, {y})" for x, y in zip(self.knots, self.values, strict=True))
        return f"the {self.rho}-Lipschitz line through {corners}"


def broken_line(rho: fmpq, start: fmpq, pieces: Sequence[tuple[int, fmpq]]) -> BrokenLine:
    """On the unit interval. A piece is a relative length, and a slope as a share of rho."""
    total = sum(length for length, _ in pieces)
    knots = accumulate((fmpq(length, total) for length, _ in pieces), initial=fmpq(0))
    values = accumulate((rho * slope * fmpq(length, total) for length, slope in pieces), initial=start)
    return BrokenLine(rho, tuple(knots), tuple(values))


# The steepest slopes come first and oftenest, since they are what makes a bound tight.
_slopes = st.sampled_from([fmpq(k, 3) for k in (3, -3, 3, -3, 0, 1, -2)])
broken_lines = st.builds(
    broken_line, positives, quarters, st.lists(st.tuples(st.integers(1, 4), _slopes), min_size=1, max_size=5)
)


@dataclass(frozen=True)
class Craters:
    """The lowest of some cones on the cube. It is 1-Lipschitz in the sup norm."""

    tips: tuple[tuple[Vector, fmpq], ...]

    @property
    def dimension(self) -> int:
        return len(self.tips[0][0])

    def __call__(self, x: Vector) -> fmpq:
        return min(height + max(abs(a - b) for a, b in zip(x, tip, strict=True)) for tip, height in self.tips)

    def __str__(self) -> str:
        return f"min({', '.join(f'{height} + ‖x − {list(tip)}‖∞' for tip, height in self.tips)})"


craters = st.integers(1, 3).flatmap(
    lambda d: st.lists(st.tuples(rows(d, shares), shares), min_size=1, max_size=2).map(tuple).map(Craters)
)
