"""Boolean formulas in normal form. The literal 3 is x3 and -3 its negation; a point is the bits x1, x2, … in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from reductions.instances import subsets

Point = tuple[int, ...]
Literals = tuple[int, ...]


def points(n: int) -> Iterator[Point]:
    return product((0, 1), repeat=n)


def literals(n: int) -> Literals:
    return tuple(literal for variable in range(1, n + 1) for literal in (variable, -variable))


def true_literals(point: Point) -> Literals:
    return tuple([variable if bit else -variable for variable, bit in enumerate(point, 1)])


@lru_cache(maxsize=1 << 10)
def true_at(point: Point) -> frozenset[int]:
    return frozenset(true_literals(point))


def consistent_sets(n: int, least: int = 0, most: int | None = None) -> Iterator[Literals]:
    """The sets of literals in which no variable occurs twice, shortest first."""
    for variables in subsets(range(1, n + 1), least, most):
        yield from product(*((variable, -variable) for variable in variables))


@dataclass(frozen=True)
class DnfFormula:
    """An "or" of terms, each an "and" of literals. An empty term is true, and no terms at all is false."""

    variables: int
    terms: tuple[Literals, ...]

    def __post_init__(self) -> None:
        _require_literals(self.variables, self.terms)

    def __call__(self, point: Point) -> bool:
        return any(map(true_at(tuple(point)).issuperset, self.terms))

    def complement(self) -> "CnfFormula":
        return CnfFormula(self.variables, _negated(self.terms))

    def __str__(self) -> str:
        return _written(self.terms, " ∨ ", " ∧ ", "false", "true")


@dataclass(frozen=True)
class CnfFormula:
    """An "and" of clauses, each an "or" of literals. An empty clause is false, and no clauses at all is true."""

    variables: int
    clauses: tuple[Literals, ...]

    def __post_init__(self) -> None:
        _require_literals(self.variables, self.clauses)

    def __call__(self, point: Point) -> bool:
        return not any(map(true_at(tuple(point)).isdisjoint, self.clauses))

    def complement(self) -> DnfFormula:
        return DnfFormula(self.variables, _negated(self.clauses))

    def __str__(self) -> str:
        return _written(self.clauses, " ∧ ", " ∨ ", "true", "false")


def name_of(literal: int) -> str:
    return f"x{literal}" if literal > 0 else f"¬x{-literal}"


def _require_literals(variables: int, groups: Iterable[Literals]) -> None:
    for literal in set[int]().union(*groups):
        if not 0 < abs(literal) <= variables:
            raise ValueError(f"{literal} is not a literal of x1, …, x{variables}")


def _negated(groups: Iterable[Literals]) -> tuple[Literals, ...]:
    return tuple(tuple(-literal for literal in group) for group in groups)


def _written(groups: tuple[Literals, ...], outer: str, inner: str, no_groups: str, empty_group: str) -> str:
    def one(group: Literals) -> str:
        text = inner.join(map(name_of, group)) or empty_group
        return f"({text})" if len(group) > 1 and len(groups) > 1 else text

    return outer.join(map(one, groups)) or no_groups
