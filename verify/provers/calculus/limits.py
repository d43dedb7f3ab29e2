"""Limits, by the evaluator's expansions with formulas for their constants."""

from __future__ import annotations

from contextlib import suppress

from flint import acb, fmpq

from verify.evaluate.analysis.asymptotics import attempts, towards
from verify.evaluate.analysis.divergence import Infinite
from verify.evaluate.analysis.expansions import TooShort
from verify.evaluate.analysis.limits import limit_of
from verify.evaluate.analysis.scales import Constant
from verify.numbers import Undefined, Unknown
from verify.numbers.scalars import fraction, rational
from verify.operators import is_complex, is_infinite
from verify.provers.algebra.ratios import product
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import is_defined
from verify.terms import INFINITY, TRUE, Apply, Number, Symbol, Term, apply, substitute

_MAX_SPLITS = 2


class _Undecided(Unknown):
    """The sign of a real constant is not settled by the facts."""

    def __init__(self, constant: Term) -> None:
        super().__init__("the sign of a constant is not known")
        self.constant = constant


class _Formula:
    def __init__(self, term: Term, ground: _Formulas) -> None:
        self.term, self.ground = term, ground

    def __hash__(self) -> int:
        return hash(self.term)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Formula) and self.term == other.term

    def __add__(self, other: Constant) -> Constant:
        return self if other == 0 else self.ground.constant(self.term + self.ground.term(other))

    def __mul__(self, other: Constant) -> Constant:
        return self if other == 1 else self.ground.constant(self.term * self.ground.term(other))

    def __neg__(self) -> Constant:
        return self * -1

    __radd__ = __add__
    __rmul__ = __mul__


class _Formulas:
    def __init__(self, simplifier: Simplifier) -> None:
        self.simplifier = simplifier

    def constant(self, term: Term) -> Constant:
        simple = self.simplifier.simplify(term)
        if (number := self.simplifier.number(simple)) is not None:
            return rational(number)
        return _Formula(simple, self)

    def term(self, constant: Constant) -> Term:
        return constant.term if isinstance(constant, _Formula) else Number(fraction(fmpq(constant)))

    def sign(self, constant: Constant) -> int:
        if not isinstance(constant, _Formula):
            return int(constant > 0) - int(constant < 0)
        if is_complex(constant.term):
            raise Unknown("a complex constant has no sign")
        if len(signs := self.simplifier.signs(constant.term)) == 1:
            return min(signs)
        match self.simplifier.factors(constant.term):
            case [*others, (Apply("log", (x,)), 1)] if all(isinstance(factor, Number) for factor, _ in others):
                return self.sign(self.constant(product([*(factor for factor, _ in others), x - 1])))
        for sign, relation in ((1, "gt"), (-1, "lt"), (0, "eq")):
            if sign in signs and self.simplifier.holds(apply(relation, constant.term, 0)):
                return sign
        raise _Undecided(constant.term)

    def is_nonzero(self, constant: Constant) -> bool:
        if self.simplifier.is_nonzero(self.term(constant)):
            return True
        return bool(self.sign(constant))

    def ball(self, constant: Constant) -> acb:
        raise Unknown("a formula has no value")


def limit_at(body: Term, variable: Symbol, point: Term, side: int, simplifier: Simplifier) -> Term | None:
    """The limit from one side, if it is shown to exist and be finite. The constants in the body must be defined."""
    with suppress(Undefined):
        value = signed_limit(body, variable, point, side, simplifier)
        return None if value is None or is_infinite(value) else value
    return None


def signed_limit(body: Term, variable: Symbol, point: Term, side: int, simplifier: Simplifier) -> Term | None:
    """The same, but it may be +∞ or -∞. Raises `Undefined` if there is certainly none."""
    x = simplifier.fresh(variable, body, point)
    try:
        return _at_infinity(towards(substitute(body, {variable: x}), x, point, side), x, simplifier, _MAX_SPLITS)
    except Infinite as infinite:
        return INFINITY if infinite.sign > 0 else -INFINITY


def _at_infinity(body: Term, variable: Symbol, simplifier: Simplifier, splits: int) -> Term | None:
    ground = _Formulas(simplifier)
    try:
        for expander in attempts(variable, ground, simplifier.spend):
            with suppress(TooShort):
                return ground.term(limit_of(expander.expand(body), expander))
    except _Undecided as undecided:
        if splits and is_defined(undecided.constant, simplifier):
            return _by_sign(undecided.constant, body, variable, simplifier, splits - 1)
    except Unknown:
        pass
    return None


def _by_sign(constant: Term, body: Term, variable: Symbol, simplifier: Simplifier, splits: int) -> Term | None:
    branches: list[Term] = []
    for sign, relation in ((1, "gt"), (-1, "lt"), (0, "eq")):
        if sign in simplifier.signs(constant):
            condition = apply(relation, constant, 0)
            try:
                value = _at_infinity(body, variable, simplifier.in_case(condition), splits)
            except Undefined:
                value = None
            if value is None:
                return None
            branches += [value, condition]
    return apply("cases", *branches[:-1], TRUE) if branches else None
