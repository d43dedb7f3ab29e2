"""Facts, digested: values to substitute, ranges of polynomials, equations, and instances of facts for every index."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from functools import reduce
from itertools import pairwise
from math import inf, prod
from operator import mul, or_
from typing import Self

from quicktions import Fraction

from verify.operators import RELATIONS, is_scalar, kind_of
from verify.provers.algebra import equations
from verify.provers.algebra.indices import instances
from verify.provers.algebra.intervals import EVERYTHING, NONNEGATIVE, ORIGIN, POSITIVE, Interval
from verify.provers.algebra.irreducibles import inverted
from verify.provers.algebra.normal import CONNECTIVES, FORMULAS
from verify.provers.algebra.polynomials import UNIT, Atom, Poly
from verify.provers.algebra.ratios import poly_term
from verify.provers.algebra.scopes import BOUND_PREFIX
from verify.provers.simplifier import Knowledge, Simplifier
from verify.terms import (
    FALSE,
    INFINITY,
    TRUE,
    Apply,
    Bind,
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    children,
    op_of,
    size_of,
    subterms,
)

MAX_INSTANCES = 80
_SMALL = 10


def centred(poly: Poly, values: Interval) -> tuple[Poly, Interval]:
    """A range of a polynomial, restated for the primitive polynomial that has no constant term."""
    return poly.centre, (values + Interval.point(-poly.offset)).scaled(poly.centre.leading / poly.leading)


def is_scalar_relation(term: Term) -> bool:
    return op_of(term) in RELATIONS and op_of(term)[:7] != "loewner" and all(map(is_scalar, children(term)))


class Learner(Knowledge):
    """Fills the tables, one fact after another."""

    def __init__(self, simplifier: Simplifier) -> None:
        super().__init__(simplifier)
        self._learned: dict[Term, None] = {}
        self._instances: set[Term] = set()
        self._pending: deque[Term] = deque()
        self._is_learning = self._is_stale = False
        self._mark = (0, 0)  # what was cached before this bout of learning, which concerns only new atoms

    def copy_for(self, simplifier: Simplifier) -> Self:
        twin = copy(self)
        twin.__dict__ = {name: copy(part) if name != "simplifier" else simplifier for name, part in vars(self).items()}
        twin._is_learning, twin._pending = False, deque()
        return twin

    def learn(self, facts: Iterable[Term]) -> None:
        """Small facts go first, since they help to simplify the others, and equations after the signs."""
        ordered = sorted(facts, key=lambda fact: (op_of(fact) in CONNECTIVES, op_of(fact) == "eq", size_of(fact)))
        if not self._is_learning:
            symbols = frozenset().union(*(fact.free for fact in ordered))
            ordered += self._recalled(fact for fact in (*self.equations, *self.formulas) if fact.free & symbols)
        self._pending += ordered
        if self._is_learning:
            return
        self._is_learning, self._mark = True, self.simplifier.mark()
        try:
            while self._pending and not self.is_absurd:
                self._take(self._pending.popleft())
        finally:
            self._is_learning = False
            self._refresh()

    def meet(self, node: Term) -> None:
        if self.universals and not self._is_learning and len(self._instances) < MAX_INSTANCES:
            new = [fact for fact in instances(node, self.simplifier) if fact not in self._instances]
            self._instances.update(new)
            if new:
                self.learn(new)

    def substitute(self, atom: Atom, value: Term) -> None:
        own = [*self.simplifier.signer.own_facts(atom), *self._of_kind(atom.term)]
        own += [apply("eq", atom.term**atom.period, atom.wrapped.term)] if atom.period else []
        stale = [key for key in self.values if atom.term in subterms(key)]
        restated = [apply("eq", key, self.values.pop(key)) for key in stale]
        self.values[atom.term], self._is_stale, self._mark = value, True, (0, 0)
        self._refresh()
        self.learn([*own, *restated, *self._recalled(f for f in self._learned if atom.term in subterms(f))])

    def _recalled(self, facts: Iterable[Term]) -> list[Term]:
        """Take facts back, to be learned again in the light of new ones."""
        recalled = list(facts)
        for fact in recalled:
            for table in (self.equations, self.formulas, self._learned):
                table.pop(fact, None)
        return recalled

    def _of_kind(self, term: Term) -> Iterator[Term]:
        if kind_of(term) <= Kind.INTEGER:
            yield apply("integer", term)

    def _take(self, written: Term) -> None:
        match written:
            case Apply("and", parts):
                return self.learn(parts)
            case Bind("forall"):
                return self.universals.append(written)
        if op_of(written) in FORMULAS - CONNECTIVES - {"integer"} and not is_scalar_relation(written):
            return None  # matrices and laws belong to their theories
        if written.op in ("lt", "le") and any(map(_is_bound_variable, written.children)):
            fact = apply(written.op, *map(self.simplifier.simplify, written.children))  # nothing decides it yet
        else:
            fact = self.simplifier.simplify(written)
        if fact != TRUE:
            eliminated, self._is_stale = len(self.values) + len(self.powers), True
            self._record(fact, written)
            self.simplifier.signer.forget()
            # Large facts share large parts, which are too dear to simplify afresh for each.
            if size_of(written) <= _SMALL or eliminated != len(self.values) + len(self.powers):
                self._refresh()
        return None

    def _refresh(self) -> None:
        if self._is_stale:
            self._is_stale = False
            self.simplifier.forget(self._mark)

    def _record(self, fact: Term, written: Term) -> None:
        simplifier = self.simplifier
        match fact:
            case _ if fact == FALSE or fact == Number(Fraction(0)):
                self.is_absurd = True
            case Apply("and") | Bind("forall"):
                self._take(fact)
            case Apply(op, (left, right)) if is_scalar_relation(fact):
                if INFINITY not in {atom.term for side in fact.args for atom in simplifier.ratio(side).atoms}:
                    self._learned[fact] = None
                    self._compare(op, right - left, fact, written)
            case Apply("integer", (x,)) if simplifier.ratio(x).bottom == UNIT:
                self._learned[fact] = None
                values = simplifier.range(x).integers()
                self.integers[simplifier.ratio(x).top] = None
                self.restrict(simplifier.ratio(x).top, values)
            case Apply("not", (bit,)) if op_of(bit) not in FORMULAS:
                self.learn([apply("eq", bit, 0)])
            case _ if op_of(fact) not in FORMULAS:
                self.learn([apply("eq", fact, 1)])
            case _:
                self.formulas[fact] = self._learned[fact] = None
                if op_of(fact) == "or":
                    self._of_choices(children(fact))

    def _compare(self, op: str, difference: Term, fact: Term, written: Term) -> None:
        top, bottom = self.simplifier.ratio(difference).cleared()
        self._exclude_zero(bottom)
        if op == "eq":
            defined = self.simplifier.simplify(children(written)[0]) if op_of(written) == "eq" else None
            equations.digest(top, fact, defined, self)
        elif op == "ne":
            self._exclude_zero(top)
        else:
            below = self.simplifier.signer.signs(bottom) - {0}
            poly = top.scaled(min(below)) if len(below) == 1 else top * bottom
            if len(poly) > 1 and fact not in self.inverted and (alike := inverted(poly, self.simplifier.signer)):
                self.inverted.update((fact, inverse := self.simplifier.simplify(apply(op, 0, alike))))
                self.learn([inverse])
            self._order(poly, strict=op == "lt")
            self.learn(bound for atom in top.atoms for bound in self.simplifier.signer.bounds(atom))

    def _exclude_zero(self, poly: Poly) -> None:
        if not poly:
            self.is_absurd = True
        for factor, _ in self.simplifier.factorise(poly)[1] if poly else ():
            if factor in self.nonzero:
                continue
            self.nonzero[factor] = None
            atom = factor.atoms[0]
            if len(factor) == 1 and (op_of(atom.term) in ("abs", "sign") or (atom.divisible and atom.period == 1)):
                self.learn([apply("ne", children(atom.term)[0], 0)] if op_of(atom.term) != "exp" else [])
            if all(atom.term.free for atom in factor.atoms) and len(signs := self.simplifier.signer.signs(factor)) == 2:
                self.restrict(factor, Interval.of_signs(signs - {0}))

    def _order(self, poly: Poly, strict: bool) -> None:
        values = POSITIVE if strict else NONNEGATIVE
        if poly.number is not None:
            return
        number, factors = self.simplifier.factorise(poly)
        signs = [self.simplifier.signer.signs(factor) for factor, _ in factors]
        self.restrict(poly, values)
        if strict:
            self._exclude_zero(poly)
        unknown = []
        for (factor, power), possible in zip(factors, signs, strict=True):
            possible = possible - {0} if strict else possible
            if possible in ({1}, {-1}):
                number *= min(possible) ** (power % 2)
            elif power % 2 or 0 in possible:
                unknown.append(factor if power % 2 else factor * factor)
        if unknown and (rest := reduce(mul, unknown).scaled(1 if number > 0 else -1)).primitive != poly.primitive:
            self.restrict(rest, values)
        if len(unknown) > 1:
            self._between_roots(
                [factor.scaled(1 if number > 0 or k else -1) for k, factor in enumerate(unknown)], values
            )

    def _between_roots(self, factors: list[Poly], values: Interval) -> None:
        """Where a product of factors that are linear in one polynomial can have its sign, as p(1 - p) > 0."""
        keys, roots = zip(*(centred(factor, ORIGIN) for factor in factors), strict=True)
        if len(set(keys)) > 1:
            return
        ends, known = [-inf, *sorted(root.low for root in roots), inf], self.simplifier.signer.range(keys[0])
        sign = prod(factor.leading for factor in factors) * (-1) ** len(factors)  # left of all the roots
        is_open = values.low_open
        stretches = [Interval(a, b, is_open, is_open) for a, b in pairwise(ends)][int(sign < 0) :: 2]
        possible = [stretch & known for stretch in stretches if not (stretch & known).is_empty]
        self.restrict(keys[0], reduce(or_, possible) if possible else stretches[0])

    def restrict(self, poly: Poly, values: Interval) -> None:
        if poly.number is not None:
            return
        key, values = centred(poly, values)
        values &= self.ranges.get(key, EVERYTHING)
        if self.simplifier.is_integer(poly_term(key)):
            values = values.integers()
        if values == self.ranges.get(key, EVERYTHING):
            return
        self.ranges[key] = values
        self.simplifier.signer.forget()
        if (known := values & self.simplifier.signer.range(key)).is_empty:
            self.is_absurd = True
        elif isinstance(known.low, Fraction) and known.low == known.high:
            difference = key - Poly.constant(known.low)
            equations.digest(difference, apply("eq", poly_term(difference), 0), None, self)
        elif len(key) == 1:
            self._unwrap(key, values)

    def _unwrap(self, key: Poly, values: Interval) -> None:
        """From the range of a logarithm, an exponential or a power, that of its argument."""
        [monomial] = key.terms
        if len(monomial) != 1:
            return
        [(atom, power)] = monomial
        match atom.term:
            case Apply("log", (x,)) if power == 1:
                inner = values.rising(lambda ball: ball.exp(), POSITIVE)
            case Apply("exp", (x,)):
                inner = (values & POSITIVE).rising(lambda ball: ball.log(), EVERYTHING).scaled(1 / Fraction(power))
            case Apply("pow", (x, _)) if atom.divisible and atom.period == 1:
                inner = (values & NONNEGATIVE) ** (1 / Fraction(power))
            case x if power > 0 and power % 2 == 0 and not atom.divisible:
                inner = (values & NONNEGATIVE) ** (1 / Fraction(power))
                inner |= -inner
            case _:
                return
        if (argument := self.simplifier.ratio(x)).bottom == UNIT and self.simplifier.signer.is_real(argument.top):
            self.restrict(argument.top, inner)

    def _of_choices(self, choices: tuple[Term, ...]) -> None:
        """From x = a or x = b or …, a polynomial equation and a range."""
        if not all(op_of(choice) == "eq" and is_scalar_relation(choice) for choice in choices):
            return
        polys = [self.simplifier.ratio(children(choice)[0] - children(choice)[1]).top for choice in choices]
        if any(poly.number is not None for poly in polys):
            return
        keys, points = zip(*(centred(poly, ORIGIN) for poly in polys), strict=True)
        if len(set(keys)) == 1 and self.simplifier.signer.is_real(keys[0]):
            if all(point.integers() == point for point in points):
                self.integers[keys[0]] = None
            self.restrict(keys[0], reduce(or_, points))
            if not any(0 in point.signs for point in points):
                self.nonzero[keys[0]] = None
            equations.reduce_powers(reduce(mul, polys), self)


def _is_bound_variable(term: Term) -> bool:
    return isinstance(term, Symbol) and term.name.startswith(BOUND_PREFIX)
