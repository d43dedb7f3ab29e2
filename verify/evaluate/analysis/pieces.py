"""Cutting a range where a polynomial or a wave under a kink, a root or a quotient vanishes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cmp_to_key, reduce
from itertools import pairwise, zip_longest
from typing import NamedTuple, TypeGuard

from flint import arb, fmpq, fmpq_poly

from verify.evaluate.analysis.asymptotics import MEANS
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.kinks import decided, deciding
from verify.evaluate.analysis.scales import Constant
from verify.operators import is_complex, is_infinite, is_scalar
from verify.terms import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Apply,
    Number,
    Symbol,
    Term,
    apply,
    as_term,
    children,
    op_of,
    substitute,
    subterms,
)

_MAX_DEGREE = 12
_MAX_NODES = 24
_STEPS = ("floor", "ceil")


class Piece(NamedTuple):
    body: Term  # equal to the whole body inside the piece, with the kinks at its ends taken out
    low: Term
    high: Term


def order(first: Term, second: Term, ground: Exacts) -> int:
    """The sign of first - second, where either may be infinite."""
    if is_infinite(first) or is_infinite(second):
        ranks = [(end == INFINITY) - (end == -INFINITY) for end in (first, second)]
        return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1])
    return ground.sign(ground.constant(first - second))


class Cutter:
    """For a range with low < high."""

    def __init__(self, variable: Symbol, low: Term, high: Term, ground: Exacts) -> None:
        self.variable, self.low, self.high, self.ground = variable, low, high, ground
        self._found: dict[Term, list[Term] | None] = {}

    def _order(self, first: Term, second: Term) -> int:
        return order(first, second, self.ground)

    def pieces(self, body: Term) -> list[Piece]:
        zeros = dict.fromkeys(zero for critical in self._criticals(body) for zero in self._zeros(critical) or ())
        cuts = [zero for zero in zeros if self._order(self.low, zero) < 0 < self._order(self.high, zero)]
        ends = [self.low, *sorted(cuts, key=cmp_to_key(self._order)), self.high]
        return [Piece(self._resolved(body, _between(a, b)), a, b) for a, b in pairwise(ends) if self._order(a, b)]

    def _is_looked_into(self, term: Term) -> TypeGuard[Apply]:
        return isinstance(term, Apply) and self.variable in term.free and term.op not in MEANS

    def _criticals(self, term: Term) -> Iterator[Term]:
        if not self._is_looked_into(term):
            return
        for factor in _factors(_critical(term)):
            yield factor
            if self._zeros(factor) is None:  # such as 1 - cos x, which may well vanish at a quarter turn
                waves = (
                    part for part in subterms(factor) if op_of(part) in ("sin", "cos") and part.free <= factor.free
                )
                yield from (apply("sin", 2 * children(wave)[0]) for wave in waves)
        for arg in term.args:
            yield from self._criticals(arg)

    def _resolved(self, term: Term, sample: Term) -> Term:
        if not self._is_looked_into(term):
            return term
        gap, node = deciding(term), Apply(term.op, tuple(self._resolved(arg, sample) for arg in term.args))
        if (gap or term.op in _STEPS) and all(self._zeros(part) is not None for part in _factors(_critical(term))):
            # The range was cut at each zero, so the sample speaks for its whole piece.
            there = self.ground.constant(substitute(gap or term, {self.variable: sample}))
            return decided(node, self.ground.sign(there)) if gap else self.ground.term(there)
        return node

    def _zeros(self, term: Term) -> list[Term] | None:
        """All those in the range, at least: of a polynomial with factors of degree 1 and 2, or of a wave."""
        if term not in self._found:
            if is_complex(term):
                self._found[term] = None
            elif op_of(term) in ("sin", "cos") and self.variable in term.free:
                self._found[term] = self._nodes(children(term)[0] / PI + (ONE / 2 if op_of(term) == "cos" else ZERO))
            else:
                coefficients = self._coefficients(term)
                self._found[term] = None if coefficients is None else self._roots(coefficients)
        return self._found[term]

    def _nodes(self, turns: Term) -> list[Term] | None:
        """Where a linear function is an integer."""
        line = self._coefficients(turns)
        if is_infinite(self.low) or is_infinite(self.high) or not line or len(line) != 2 or line[1] == 0:
            return None
        ends = (self.ground.constant(substitute(turns, {self.variable: end})) for end in (self.low, self.high))
        span = reduce(arb.union, (self.ground.ball(end).real for end in ends))
        if not span.rad() < _MAX_NODES / 2 or not abs(span) < 2**30:
            return None
        wholes = range(int(span.lower().floor().unique_fmpz()), int(span.upper().ceil().unique_fmpz()) + 1)
        return [root for whole in wholes for root in self._roots([line[0] + -whole, line[1]]) or ()]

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


def _critical(node: Apply) -> Term:
    """What vanishes where the node itself may have a kink, a jump or a singularity."""
    if node.op in ("log", "sqrt", "root") or (node.op == "pow" and not _is_natural(node.args[1])):
        return node.args[0]
    if node.op in ("tan", "sec", "cot", "csc"):
        return apply("cos" if node.op in ("tan", "sec") else "sin", *node.args)
    if node.op in _STEPS:
        return apply("sin", PI * node.args[0])
    return node.args[1] if node.op == "div" else deciding(node) or ONE


def _factors(term: Term) -> Iterator[Term]:
    """Terms whose signs settle that of this one."""
    if isinstance(term, Apply) and term.op in ("mul", "div", "neg"):
        for arg in term.args:
            yield from _factors(arg)
    elif isinstance(term, Apply) and term.op == "pow" and _is_natural(term.args[1]):
        yield from _factors(term.args[0])
    else:
        yield term


def _between(low: Term, high: Term) -> Term:
    if is_infinite(low):
        return as_term(0) if is_infinite(high) else high - 1
    return low + 1 if is_infinite(high) else (low + high) / 2
