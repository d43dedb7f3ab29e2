"""Where a term is evaluated: a point, the variables bound so far, and the work that is left."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpq

from verify.numbers import Matrix, OverBudget, Value, matrices
from verify.numbers.scalars import fraction
from verify.operators import beta_reduce
from verify.terms import Apply, Number, Symbol, Term, substitute

Point = Mapping[Symbol, Term]  # a closed term for each symbol

DEFAULT_WORK = 300_000


@dataclass
class Run:
    """What all the scopes of one evaluation share. Work is counted in nodes and entries."""

    work: int = DEFAULT_WORK
    is_exact: bool = False  # whether to settle ties by exact algebra, which is slow
    is_estimate: bool = False


class Env:
    """One scope. It remembers the values of the terms that depend on its variable, and its parents the rest."""

    __slots__ = ("memo", "parent", "point", "run", "variable")

    def __init__(self, point: Point, run: Run | None = None) -> None:
        self.point = point
        self.run = run or Run()
        self.parent: Env | None = None
        self.variable: Symbol | None = None
        self.memo: dict[Term, Value] = {}

    def bound(self, variable: Symbol, value: Value) -> Env:
        child = Env(self.point, self.run)
        child.parent, child.variable = self, variable
        child.memo[variable] = value
        return child

    def bindings(self) -> dict[Symbol, Value]:
        found: dict[Symbol, Value] = {}
        scope = self
        while scope.parent and scope.variable:
            found.setdefault(scope.variable, scope.memo[scope.variable])
            scope = scope.parent
        return found

    def spend(self, work: int) -> None:
        self.run.work -= work
        if self.run.work < 0:
            raise OverBudget("the budget for evaluating the step ran out")

    def estimated(self) -> None:
        """Say that from here on a ball is an error bar, and no longer an enclosure."""
        self.run.is_estimate = True

    def specialise(self, term: Term) -> Term:
        """The term with all that is known exactly written into it. Random symbols and inexact variables stay."""
        bindings = self.bindings()
        known = {s: self.point[s] for s in term.free if s in self.point and s not in bindings and not s.random}
        known |= {s: literal(v) for s, v in bindings.items() if s in term.free and matrices.is_exact(v)}
        return beta_reduce(substitute(term, known))


def literal(value: Value) -> Term:
    """An exact value as a term."""
    if isinstance(value, Matrix):
        rows = (Apply("hstack", tuple(map(literal, row))) if len(row) > 1 else literal(row[0]) for row in value.rows)
        return Apply("vstack", tuple(rows))
    assert isinstance(value, fmpq)
    return Number(fraction(value))
