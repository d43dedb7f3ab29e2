"""Cutting a range where a polynomial under a kink, a root or a quotient vanishes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cmp_to_key, reduce
from itertools import combinations, pairwise, zip_longest
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from verify.evaluate.analysis.asymptotics import MEANS, RELATION_SIGNS
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.scales import Constant
from verify.operators import is_complex, is_infinite, is_scalar
from verify.terms import FALSE, INFINITY, TRUE, Apply, Number, Symbol, Term, apply, as_term, substitute

_MAX_DEGREE = 12


class Piece(NamedTuple):
    body: Term  # equal to the whole body inside the piece, with the kinks at its ends taken out
    low: Term
    high: Term


class Cutter:
    def __init__(self, variable: Symbol, ground: Exacts) -> None:
        self.variable, self.ground = variable, ground
        self._zeros: dict[Term, list[Term] | None] = {}

    def order(self, first: Term, second: Term) -> int:
        if is_infinite(first) or is_infinite(second):
            ranks = [(end == INFINITY) - (end == -INFINITY) for end in (first, second)]
            return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1])
        return self.ground.sign(self.ground.constant(first - second))

    def pieces(self, body: Term, low: Term, high: Term) -> list[Piece]:
        """For low < high."""
        zeros = dict.fromkeys(zero for critical in self._criticals(body) for zero in self.zeros(critical) or ())
        cuts = [zero for zero in zeros if self.order(low, zero) < 0 < self.order(high, zero)]
        ends = [low, *sorted(cuts, key=cmp_to_key(self.order)), high]
        return [Piece(self._resolved(body, _between(a, b)), a, b) for a, b in pairwise(ends) if self.order(a, b)]

    def _criticals(self, term: Term) -> Iterator[Term]:
        if not isinstance(term, Apply) or self.variable not in term.free or term.op in MEANS:
            return
        if term.op in ("abs", "sign", "log", "sqrt", "root") or (term.op == "pow" and not _is_natural(term.args[1])):
            yield from _factors(term.args[0])
        elif term.op == "div":
            yield from _factors(term.args[1])
        elif term.op in ("max", "min", *RELATION_SIGNS):
            yield from (a - b for a, b in combinations(term.args, 2))
        for arg in term.args:
            yield from self._criticals(arg)

    def _resolved(self, term: Term, sample: Term) -> Term:
        if not isinstance(term, Apply) or self.variable not in term.free or term.op in MEANS:
            return term
        args = [self._resolved(arg, sample) for arg in term.args]
        if term.op in ("abs", "sign") and (sign := self._sign(term.args[0], sample)) is not None:
            return sign * args[0] if term.op == "abs" else as_term(sign)
        if term.op in ("max", "min", *RELATION_SIGNS) and len(args) == 2:
            sign = self._sign(term.args[0] - term.args[1], sample)
            if sign is not None and term.op in RELATION_SIGNS:
                return TRUE if sign in RELATION_SIGNS[term.op] else FALSE
            if sign is not None:
                return args[(sign < 0) == (term.op == "max")]
        return Apply(term.op, tuple(args))

    def _sign(self, term: Term, sample: Term) -> int | None:
        """The sign all over the piece of the sample, if the range was cut at each zero."""
        if any(self.zeros(factor) is None for factor in _factors(term)):
            return None
        return self.ground.sign(self.ground.constant(substitute(term, {self.variable: sample})))

    def zeros(self, term: Term) -> list[Term] | None:
        """All the real zeros, of a polynomial that splits into factors of degree 1 and 2."""
        if term not in self._zeros:
            coefficients = None if is_complex(term) else self._coefficients(term)
            self._zeros[term] = None if coefficients is None else self._roots(coefficients)
        return self._zeros[term]

    def _roots(self, coefficients: list[Constant]) -> list[Term] | None:
        while coefficients and coefficients[-1] == 0:
            coefficients = coefficients[:-1]
        if len(coefficients) < 2:
            return []
        if len(coefficients) > 3:
            if not all(isinstance(coefficient, fmpq) for coefficient in coefficients):
                return None
            factors = [[*map(fmpq, factor.coeffs())] for factor, _ in fmpq_poly(coefficients).factor()[1]]
            is_split = all(len(factor) <= 3 for factor in factors)
            return [root for factor in factors for root in self._roots(factor) or ()] if is_split else None
        if len(coefficients) == 2:
            roots = [-self.ground.term(coefficients[0]) / self.ground.term(coefficients[1])]
        else:
            c, b, a = map(self.ground.term, coefficients)
            square = b * b - 4 * a * c
            sides = (-1, 1) if self.ground.sign(self.ground.constant(square)) >= 0 else ()
            roots = [(side * apply("sqrt", square) - b) / (2 * a) for side in sides]
        return [self.ground.term(self.ground.constant(root)) for root in roots]

    def _coefficients(self, term: Term) -> list[Constant] | None:
        if not is_scalar(term):
            return None
        if self.variable not in term.free:
            return [self.ground.constant(term)]
        match term:
            case Symbol():
                return [fmpq(0), fmpq(1)]
            case Apply("neg", (x,)):
                return self._coefficients(-1 * x)
            case Apply("div", (x, y)) if self.variable not in y.free:
                return self._coefficients(x * (1 / y))
            case Apply("pow", (x, Number(power))) if _is_natural(term.args[1]) and power <= _MAX_DEGREE:
                return self._coefficients(Apply("mul", (x,) * int(power)))
            case Apply("add" | "mul" as op, args):
                parts = [part for arg in args if (part := self._coefficients(arg)) is not None]
                if len(parts) == len(args) and sum(map(len, parts)) <= 4 * _MAX_DEGREE:
                    return reduce(_plus if op == "add" else _times, parts)
        return None


def _plus(first: list[Constant], second: list[Constant]) -> list[Constant]:
    return [a + b for a, b in zip_longest(first, second, fillvalue=fmpq(0))]


def _times(first: list[Constant], second: list[Constant]) -> list[Constant]:
    return reduce(_plus, ([fmpq(0)] * shift + [a * b for b in second] for shift, a in enumerate(first)))


def _is_natural(exponent: Term) -> bool:
    return isinstance(exponent, Number) and exponent.value.denominator == 1 and exponent.value > 0


def _factors(term: Term) -> Iterator[Term]:
    """Terms whose signs settle that of this one."""
    if isinstance(term, Apply) and term.op in ("mul", "div", "neg"):
        for arg in term.args:
            yield from _factors(arg)
    else:
        yield term


def _between(low: Term, high: Term) -> Term:
    if is_infinite(low):
        return as_term(0) if is_infinite(high) else high - 1
    return low + 1 if is_infinite(high) else (low + high) / 2
