"""The objects that problems are about, and the files that hold them."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations
from typing import TypeVar

Item = TypeVar("Item")


def subsets(items: Iterable[Item], least: int = 0, most: int | None = None) -> Iterator[tuple[Item, ...]]:
    """Smaller ones first, so that the first counterexample among them is a smallest."""
    pool = tuple(items)
    largest = len(pool) if most is None else min(most, len(pool))
    return chain.from_iterable(combinations(pool, size) for size in range(least, largest + 1))


def braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"
