"""Enclosures of definite and improper integrals."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from flint import acb, arb, ctx, fmpq

from verify.evaluate import Env, value
from verify.evaluate.analysis.asymptotics import MEANS, towards
from verify.evaluate.analysis.divergence import concluded, direction, plus
from verify.evaluate.analysis.estimates import by_entries, quadrature
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.holomorphic import Integrand
from verify.evaluate.analysis.pieces import Cutter, Piece, order
from verify.evaluate.analysis.preparation import prepared
from verify.evaluate.analysis.separation import separated
from verify.evaluate.analysis.tails import Tail
from verify.numbers import OverBudget, Undefined, Unknown, Value
from verify.numbers.matrices import scalar
from verify.operators import is_complex, is_infinite, is_scalar
from verify.terms import Apply, Symbol, Term, apply, mentions, substitute

_FIRST_BITS, _LATER_BITS = 40, 90
_FARTHEST = 2**200
_FARTHEST_WAVE = 2**9  # each wave before the tail costs its own quadrature
_LOOSE = arb(2) ** -12


def integral(term: Term, env: Env) -> Value:
    """An enclosure if one can be had, and otherwise an estimate."""
    binder, env = prepared(term, env)
    if not is_scalar(binder):
        return by_entries(binder, env)
    bits = _FIRST_BITS if ctx.prec <= 128 else _LATER_BITS
    with ctx.workprec(min(ctx.prec, 256)):
        return concluded(term, lambda: _Integration(binder.variable, env, bits).whole(binder.body, *binder.args))


class _Integration:
    def __init__(self, variable: Symbol, env: Env, bits: int) -> None:
        self.variable, self.env, self.bits = variable, env, bits
        self.ground = Exacts(lambda term: value(term, env))

    def whole(self, body: Term, low: Term, high: Term) -> acb:
        if not (orientation := order(high, low, self.ground)):
            for part in self._constants(body):
                value(part, self.env)  # 1/(b - a) has no integral from a to a
            return acb(0)
        if orientation < 0:
            body, low, high = -body, high, low
        body = separated(body, self.variable, self.env)
        try:
            pieces = Cutter(self.variable, low, high, self.ground).pieces(body)
        except Undefined:  # perhaps only in a branch that is never taken
            pieces = [Piece(body, low, high)]
        return reduce(plus, map(self._piece, pieces))

    def _constants(self, term: Term) -> Iterator[Term]:
        if self.variable not in term.free:
            yield term
        elif isinstance(term, Apply) and term.op not in ("cases", "call", "member", *MEANS):
            yield from (part for arg in term.args for part in self._constants(arg))

    def _piece(self, piece: Piece) -> acb:
        enclosure = None
        try:
            enclosure = self._enclosure(piece)
            if direction(enclosure) or enclosure.rad() < _LOOSE * (abs(enclosure) + _LOOSE**2):
                return enclosure
        except OverBudget:
            raise
        except Unknown:
            pass
        was_estimate = self.env.run.is_estimate
        try:
            return self._estimate(piece)
        except Unknown:
            if enclosure is None or not enclosure.is_finite():
                raise
            self.env.run.is_estimate = was_estimate
            return enclosure

    def _estimate(self, piece: Piece) -> acb:
        self.env.estimated()
        low, high = (None if is_infinite(end) else scalar(value(end, self.env)) for end in (piece.low, piece.high))
        return quadrature(lambda x: value(piece.body, self.env.bound(self.variable, x)), low, high)

    def _enclosure(self, piece: Piece) -> acb:
        """A regular middle, and at each end that is infinite or singular, a tail."""
        integrand = Integrand(piece.body, self.variable, self.env, self.bits)
        ends = [None if is_infinite(end) else self._ball(end) for end in (piece.low, piece.high)]
        finite = [end.real for end in ends if end is not None]
        width = finite[1] - finite[0] if len(finite) == 2 else arb(8)
        reach = _power_of_two(2 * sum(map(abs, finite), arb(0)) + 8)
        middle: list[acb] = []

        def outer(point: Term, end: acb | None, inward: int) -> acb:
            if end is None:
                start, tail = self._infinite_end(piece.body, point, reach)
                middle.append(acb(-inward * start))
                return tail
            if integrand.is_analytic_at(end):
                middle.append(end)
                return acb(0)
            least = _power_of_two(4 / width)
            middle.append(end + fmpq(inward, least))
            return self._singular_end(piece.body, point, inward, least)

        tails = plus(outer(piece.low, ends[0], 1), outer(piece.high, ends[1], -1))
        return plus(tails, integrand.integral(*middle))

    def _ball(self, term: Term) -> acb:
        return self.ground.ball(self.ground.constant(term))

    def _infinite_end(self, body: Term, point: Term, least: int) -> tuple[int, acb]:
        tail = Tail(towards(body, self.variable, point, 0), self.variable, self.ground, self.env)
        if mentions(body, "sin", "cos") or is_complex(body):
            try:
                return tail.enclose(least, least * _FARTHEST_WAVE, 10, self.bits)
            except OverBudget:
                raise
            except Unknown:
                pass
        return tail.enclose(least, _FARTHEST, self.bits // 15, self.bits)

    def _singular_end(self, body: Term, point: Term, inward: int, least: int) -> acb:
        """With x = point ± 1/y the end is a tail in y. The stretch before that tail is smooth in log y."""
        y = self.variable
        stretched = towards(body, y, point, inward) / y**2
        start, tail = Tail(stretched, y, self.ground, self.env).enclose(least, _FARTHEST, self.bits // 15, self.bits)
        step = apply("exp", -y)
        with ctx.workprec(ctx.prec + start.bit_length()):
            near = Integrand(substitute(body, {y: point + inward * step}) * step, y, self.env, self.bits)
            return plus(tail, near.integral(acb(least).log(), acb(start).log()))


def _power_of_two(bound: arb) -> int:
    """One that is at least 2, and at least the bound."""
    if not bound < _FARTHEST:
        raise Unknown("the range of an integral is too long or too short")
    return 2 << int(bound.upper().ceil().unique_fmpz()).bit_length() - 1
