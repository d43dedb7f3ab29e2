"""Induction on a bound. Where the bound is also in the body of a sum, Zeilberger's algorithm finds the step.

The claim is generalised from n to every m between a base and n. Dimensions and facts keep n, so they stay true.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from verify.evidence.proof import Proof
from verify.operators import ORDERS, is_complex, is_scalar, plain
from verify.provers import prove_goal
from verify.provers.algebra.scopes import definedness
from verify.provers.simplifier import Simplifier
from verify.provers.sums.alignment import aligned
from verify.provers.sums.linearity import gathered
from verify.provers.sums.ranges import affine, at, is_defined, needed_parts, of, outer_binders, outer_parts
from verify.provers.sums.telescoping import telescoped
from verify.terms import (
    ONE,
    Apply,
    Bind,
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    as_term,
    children,
    op_of,
    substitute,
    subterms,
    with_children,
)

_INDEX = r"\#m"
_MAX_NESTING = 2
_SIZED = ("identity", "zeros", "ones", "tabulate")
_RECURRING = ("sum", "product", "gamma", "binomial", "double_factorial", "matrix_power", "pow")


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if not isinstance(claim, Apply) or claim.op not in ("eq", *ORDERS):
        return None
    if claim.op != "eq" and not all(is_scalar(side) and not is_complex(side) for side in claim.args):
        return None
    m = simplifier.fresh(Symbol(_INDEX, kind=Kind.INTEGER), claim)
    if len(m.name) >= len(_INDEX) + _MAX_NESTING:
        return None
    small, large = claim.args if claim.op in ("lt", "le") else claim.args[::-1]
    relation = {"eq": "eq", "lt": "gt", "gt": "gt"}.get(claim.op, "ge")
    for gap in dict.fromkeys([simplifier.simplify(large - small), large - small]):
        for n in _counters(gap):
            induction = _Induction(gap, relation, n, m, simplifier)
            if base := simplifier.work.attempt(induction.base_that_works):
                return Proof("", f"By induction on {plain(n)}, from {plain(base)}.")
    return None


def _counters(gap: Term) -> list[Symbol]:
    """Integers in upper limits first, then those in exponents and factorials."""
    limits = [part.args[1] for part in subterms(gap) if isinstance(part, Bind) and part.op in ("sum", "product")]
    arguments = [children(part)[-1] for part in outer_parts(gap) if op_of(part) in (*_RECURRING[2:], "factorial")]
    symbols = (symbol for term in (*limits, *arguments) for symbol in sorted(term.free & gap.free, key=hash))
    is_counter = (
        s for s in symbols if s.kind in (Kind.NATURAL, Kind.INTEGER) and is_scalar(s) and not s.role and not s.random
    )
    return list(dict.fromkeys(is_counter))[:2]


def _generalised(term: Term, n: Symbol, m: Symbol) -> Term:
    """With m for n wherever it is not a dimension."""
    if term == n:
        return m
    if n not in term.free or op_of(term) in _SIZED:
        return term
    return with_children(term, (_generalised(child, n, m) for child in children(term)))


class _Induction(NamedTuple):
    gap: Term
    relation: str
    n: Symbol
    m: Symbol
    simplifier: Simplifier

    def at(self, point: Term) -> Term:
        return substitute(_generalised(self.gap, self.n, self.m), {self.m: point})

    def base_that_works(self) -> Term | None:
        for base in self._bases():
            scope = self.simplifier.assuming(apply("le", base, self.m), apply("le", self.m, self.n))
            if not is_defined(self.at(self.m), scope, self._is_inherited):
                continue
            if self._holds(self.at(base), self.simplifier) and self._step(scope.assuming(apply("lt", self.m, self.n))):
                return base
        return None

    def _bases(self) -> Iterator[Term]:
        """Lower bounds of n, the greatest first."""
        for fact in self.simplifier.facts:
            if op_of(fact) in ORDERS and self.n in fact.free and all(map(is_scalar, children(fact))):
                line = affine(children(fact)[0] - children(fact)[1], self.n, self.simplifier)
                if line and self.simplifier.number(line[0]) in (1, -1):
                    edge = self.simplifier.simplify(-line[1] / line[0])
                    bounds = (b for b in (edge + 1, edge) if self.simplifier.holds(apply("le", b, self.n)))
                    if (
                        not isinstance(edge, Number)
                        and self.simplifier.is_integer(edge)
                        and (bound := next(bounds, None))
                    ):
                        yield self.simplifier.simplify(bound)
        least = self.simplifier.range(self.n).integers().low
        if abs(least) <= 1000:
            yield as_term(int(least))

    def _is_inherited(self, part: Term) -> bool:
        """Whether a part is defined for m because the claim is defined for n."""
        if substitute(part, {self.m: self.n}) not in set(needed_parts(self.gap)):
            return False
        if (
            isinstance(part, Bind)
            and part.op in ("sum", "product")
            and self.m not in part.body.free | part.args[0].free
        ):
            line = affine(part.args[1], self.m, self.simplifier)
            slope = line and self.simplifier.number(line[0])
            return slope is not None and slope >= 0 and slope.denominator == 1
        return self.m not in part.free

    def _holds(self, gap: Term, scope: Simplifier, relation: str = "") -> bool:
        if self.relation == "eq":
            return scope.is_zero(gap)
        return bool(prove_goal(apply(relation or self.relation, gap, 0), scope))

    def _step(self, scope: Simplifier) -> bool:
        written = self.at(self.m), self.at(self.m + 1)
        # Both are defined, so whatever they need may be assumed.
        scope = scope.in_case(*(fact for gap in written for fact in definedness(gap)[0]))
        now, then = aligned([scope.simplify(gap) for gap in written], scope)
        for factor in dict.fromkeys(self._factors(now, then, scope)):
            if not is_defined(factor, scope, lambda part: isinstance(part, Bind)):
                continue
            if self.relation != "eq" and not scope.holds(apply(self.relation, factor, 0)):
                continue
            change = scope.simplify(then - factor * now)
            if scope.work.attempt(partial(self._is_settled, change, scope)):
                return True
        hypothesis = apply(self.relation, now, 0 * now)
        return self._holds(then, scope.in_case(hypothesis))

    def _is_settled(self, change: Term, scope: Simplifier) -> bool:
        if self._holds(change, scope, "ge"):
            return True
        # A double sum leaves single ones, which may need an induction of their own.
        is_simpler = self.relation == "eq" and outer_binders(change, "sum", "product")
        return bool(is_simpler and prove(apply("eq", change, 0 * change), scope))

    def _factors(self, now: Term, then: Term, scope: Simplifier) -> Iterator[Term]:
        """Multiples of the hypothesis that may cancel what is hard in the next case."""
        if not is_scalar(now):
            yield ONE
            return
        hard = [atom for atom in scope.atoms(now) if op_of(atom) in _RECURRING and self.m in atom.free]
        for atom in sorted(hard, key=lambda atom: not isinstance(atom, Bind))[:3]:
            before, after = (affine(gap, atom, scope) for gap in (now, then))
            if before and after and scope.number(before[0]) != 0 and scope.number(after[0]) != 0:
                yield scope.simplify(after[0] / before[0])
        yield from _by_zeilberger(now, then, scope)
        yield ONE


def _by_zeilberger(now: Term, then: Term, scope: Simplifier) -> Iterator[Term]:
    olds, news = (gathered(gap, ("sum",), scope)[0] for gap in (now, then))
    for new in news:
        for old in (old for old in olds if old.args == new.args):
            inside = scope.inside(new)
            if found := telescoped(of(new, inside.simplify(new.body)), [at(old, new.variable)], scope):
                yield scope.simplify(-found[0][0])
