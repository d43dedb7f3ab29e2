"""Small exact numbers for Hypothesis to draw. Ties, zeros and extreme values are common among them."""

from typing import Any

from flint import fmpq
from hypothesis import strategies as st

Vector = tuple[fmpq, ...]

quarters = st.integers(-12, 12).map(lambda k: fmpq(k, 4))
positives = st.builds(fmpq, st.integers(1, 6), st.integers(1, 6))
shares = st.integers(0, 12).map(lambda k: fmpq(k, 12))


def rows(length: int, entries: st.SearchStrategy[Any] = quarters) -> st.SearchStrategy[tuple[Any, ...]]:
    return st.tuples(*[entries] * length)


def dot(u: Vector, v: Vector) -> fmpq:
    return sum((a * b for a, b in zip(u, v, strict=True)), fmpq(0))
