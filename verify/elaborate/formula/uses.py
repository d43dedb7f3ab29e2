"""What formulas show about the names that nothing declares."""

from __future__ import annotations

from dataclasses import dataclass, field

from verify.elaborate.context import Key, Slot
from verify.syntax.layout import Node, Row
from verify.terms import Kind, Symbol, Term

Extent = tuple[Term, Term]  # the first and the last value of an index


@dataclass
class Indexed:
    """What an index has picked from: families, and vectors or matrices."""

    slots: list[Slot] = field(default_factory=list)
    extents: list[Extent] = field(default_factory=list)


@dataclass
class Uses:
    seen: dict[Symbol, Key] = field(default_factory=dict)
    kinds: dict[Key, Kind] = field(default_factory=dict)
    described: dict[Symbol, set[str]] = field(default_factory=dict)  # "matrix", "constant", "complex", …
    alone: dict[str, None] = field(default_factory=dict)  # stood with no bracket after it
    called: dict[str, bool] = field(default_factory=dict)  # looked like a function; True if it can be nothing else
    dependences: dict[str, dict[Row, None]] = field(default_factory=dict)
    dots: list[tuple[Term, Term]] = field(default_factory=list)  # the factors on the two sides of each `\cdot`
    definitions: set[Key] = field(default_factory=set)  # the guessed ones that were used
    differentiated: set[str] = field(default_factory=set)
    densities: set[str] = field(default_factory=set)
    integrated: dict[str, Node] = field(default_factory=dict)
    ranges: list[tuple[str, Indexed]] = field(default_factory=list)  # with the letter, if the sum had no limits

    def absorb(self, other: Uses) -> None:
        self.seen |= other.seen
        self.alone |= other.alone
        self.integrated |= other.integrated
        self.definitions |= other.definitions
        self.differentiated |= other.differentiated
        self.densities |= other.densities
        self.ranges += other.ranges
        self.dots += other.dots
        self.kinds |= {key: min(kind, self.kinds.get(key, kind)) for key, kind in other.kinds.items()}
        self.called |= {name: is_certain or self.called.get(name, False) for name, is_certain in other.called.items()}
        self.described |= {one: words | self.described.get(one, set()) for one, words in other.described.items()}
        self.dependences |= {name: self.dependences.get(name, {}) | rows for name, rows in other.dependences.items()}
