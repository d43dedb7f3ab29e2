"""Enclosures of infinite sums and products, and of finite ones that are too long to go through."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from math import prod
from operator import mul

from flint import acb, ctx, fmpq

from verify.evaluate import Env, value
from verify.evaluate.analysis.divergence import concluded, direction, plus
from verify.evaluate.analysis.estimates import by_entries, extrapolation
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.neumann import neumann_series
from verify.evaluate.analysis.preparation import prepared
from verify.evaluate.analysis.separation import separated
from verify.evaluate.analysis.series_tails import SeriesTail
from verify.evaluate.analysis.tails import BeginsLate
from verify.numbers import OverBudget, Undefined, Unknown, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import integer
from verify.operators import is_infinite, is_scalar
from verify.terms import INFINITY, Symbol, Term, apply, mentions, substitute

_LEAST_TERMS, _MOST_TERMS = 16, 4096
_FIRST_BITS, _LATER_BITS = 40, 340


def infinite(term: Term, env: Env) -> Value:
    """An enclosure if one can be had, and otherwise an estimate."""
    binder, env = prepared(term, env)
    if not is_scalar(binder):
        if binder.op == "product":
            raise Unknown("a long product of matrices cannot be evaluated")
        return by_entries(binder, env) if (known := neumann_series(binder, env)) is None else known
    if binder.args[0] == INFINITY or binder.args[1] == -INFINITY:
        raise Unknown("the range runs the wrong way")
    k, body = binder.variable, separated(binder.body, binder.variable, env)
    low, high = (None if is_infinite(end) else integer(scalar(value(end, env))) for end in binder.args)
    # Expansions are about +∞, so the indices below 0 are mirrored.
    halves: list[Callable[[], acb]] = []
    if high is None or high >= 0:
        halves.append(partial(_Run(binder.op, body, k, env).over, 0 if low is None else max(low, 0), high))
    if low is None or low < 0:
        mirrored = _Run(binder.op, substitute(body, {k: -k}), k, env)
        halves.append(partial(mirrored.over, 1 if high is None else max(-high, 1), None if low is None else -low))
    return concluded(term, lambda: reduce(plus if binder.op == "sum" else mul, (half() for half in halves)))


class _Run:
    """A sum or product over rising indices."""

    def __init__(self, op: str, body: Term, variable: Symbol, env: Env) -> None:
        self.is_sum, self.body, self.variable, self.env = op == "sum", body, variable, env
        self.growth = 32 if mentions(body, "matrix_power") else 1

    def over(self, low: int, high: int | None) -> acb:
        if high is not None and high - low < _MOST_TERMS:
            return self._direct(low, high + 1)
        try:
            start, tail = self._tail(low, high)
        except (OverBudget, BeginsLate):
            raise
        except Unknown:
            if high is not None:
                raise
            return self._estimate(low)
        head = self._direct(low, start)
        if self.is_sum:
            return plus(head, tail)
        return acb(0) if direction(tail) < 0 else head * tail.exp()

    def _direct(self, start: int, stop: int) -> acb:
        terms = map(self._term, range(start, stop))
        return sum(terms, acb(0)) if self.is_sum else prod(terms, start=acb(1))

    def _term(self, index: int) -> acb:
        # Exact factorials and powers grow with the index, and so does the time that they take.
        self.env.spend(2 + min(abs(index), 20_000) * self.growth // 32)
        return acb(scalar(value(self.body, self.env.bound(self.variable, fmpq(index)))))

    def _tail(self, low: int, high: int | None) -> tuple[int, acb]:
        body = self.body if self.is_sum else apply("log", self.body)
        ground = Exacts(lambda term: value(term, self.env))
        tail = SeriesTail(body, self.variable, ground, self.env, None if high is None else high + 1)
        is_first = ctx.prec <= 128
        most = low + _MOST_TERMS - 1
        try:
            return tail.enclose(
                max(low, _LEAST_TERMS), most, 6 if is_first else 16, _FIRST_BITS if is_first else _LATER_BITS
            )
        except Undefined:
            if self.is_sum:
                raise
            raise Unknown("the logarithm of the product does not converge") from None

    def _estimate(self, low: int) -> acb:
        self.env.estimated()
        reached, total = low, acb(not self.is_sum)

        def partial_result(count: int) -> acb:
            nonlocal reached, total
            more, reached = self._direct(reached, low + count), low + count
            total = total + more if self.is_sum else total * more
            return total

        return extrapolation(partial_result)
