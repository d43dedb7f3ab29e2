"""Limits, from the leading terms of an expansion."""

from __future__ import annotations

from contextlib import suppress

from flint import acb, fmpq

from verify.evaluate import Env, value
from verify.evaluate.analysis.asymptotics import Expander, attempts, towards
from verify.evaluate.analysis.divergence import Infinite, concluded, direction, infinity
from verify.evaluate.analysis.estimates import by_entries, extrapolation
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.expansions import Expansion, TooShort
from verify.evaluate.analysis.preparation import prepared, spender
from verify.evaluate.analysis.riemann import riemann_limit
from verify.evaluate.analysis.scales import Constant
from verify.numbers import OverBudget, Undefined, Unknown, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import sign
from verify.operators import is_complex, is_infinite, is_scalar
from verify.terms import INFINITY, Apply, Bind, Kind, Symbol, Term, apply, bind, mentions, substitute
from verify.terms.offsets import offset


class _Absent(Undefined):
    """The body is undefined all along one side of the point."""


def limit(term: Term, env: Env) -> Value:
    """An enclosure if one can be had, and otherwise an estimate."""
    if isinstance(term, Bind) and (series := as_series(term)):
        return value(series, env)
    binder, env = prepared(term, env)
    if not is_scalar(binder):
        return by_entries(binder, env)
    x, (point, side) = binder.variable, binder.args
    if x.kind <= Kind.INTEGER and not is_infinite(point):
        raise Unknown("a sequence has a limit only at infinity")
    sides = (1,) if is_infinite(point) else (chosen,) if (chosen := sign(scalar(value(side, env)))) else (-1, 1)
    ground = Exacts(lambda constant: value(constant, env))
    found = []
    for heading in sides:
        # At the edge of a domain, a limit is taken from the side that there is.
        with suppress(_Absent):
            found.append(_one_sided(towards(binder.body, x, point, heading), x, ground, env))
    if not found:
        raise Undefined("the body of a limit is undefined near its point")
    left, right = found[0], found[-1]
    if isinstance(left, fmpq) and isinstance(right, fmpq) and left == right and not is_complex(term):
        return left
    return concluded(term, lambda: _agreed(left, right, ground, env))


def as_series(binder: Bind) -> Term | None:
    """The series or improper integral that a limit of partial ones spells out."""
    match binder:
        case Bind("limit", n, Bind("sum" | "product" | "integral" as op, k, body, (low, high)), (point, _)) if (
            point == INFINITY and high == n and n not in (body.free - {k}) | low.free
        ) and (op != "integral" or n.kind is Kind.REAL):
            return bind(op, k, body, low, INFINITY)
    return None


def _agreed(left: Constant, right: Constant, ground: Exacts, env: Env) -> acb:
    first, second = (side if isinstance(side, acb) else ground.ball(side) for side in (left, right))
    if direction(first) != direction(second) or not (direction(first) or first.overlaps(second)):
        raise Undefined("the limits from the two sides differ")
    is_same = left is right or (not isinstance(left, acb) and not isinstance(right, acb) and left == right)
    if not direction(first) and not is_same:
        env.estimated()
    return first


def _one_sided(body: Term, x: Symbol, ground: Exacts, env: Env) -> Constant:
    """An exact constant, or else a ball."""
    try:
        for expander in attempts(x, ground, spender(env)):
            with suppress(TooShort):
                try:
                    expansion = expander.expand(body)
                except Undefined as undefined:
                    raise _Absent(str(undefined)) from None
                return limit_of(expansion, expander)
    except Infinite as infinite:
        return infinity(infinite.sign)
    except OverBudget:
        raise
    except Unknown:
        pass
    if x.kind <= Kind.INTEGER and mentions(body, "sum"):
        with suppress(Unknown):
            return acb(scalar(riemann_limit(body, x, ground, env)))
    env.estimated()
    if x.kind <= Kind.INTEGER and (steps := _by_steps(body, x, ground, env)):
        return _one_sided(steps, x, ground, env)
    return extrapolation(lambda n: value(body, env.bound(x, fmpq(n))))


def _by_steps(body: Term, n: Symbol, ground: Exacts, env: Env) -> Term | None:
    """Stolz and Cesàro: the ratio of the steps, for a partial sum over what grows or a tail over what vanishes."""
    match body:
        case Apply("abs", (ratio,)):
            return (steps := _by_steps(ratio, n, ground, env)) and apply("abs", steps)
        case Apply("div", (Bind("sum", k, term, (low, high)), scale)) if n not in term.free - {k}:
            is_tail = high == INFINITY
            shift = offset(low if is_tail else high, n)
            if shift is None or mentions(scale, "sum") or (n in low.free and not is_tail):
                return None
            end = _one_sided(scale, n, ground, env)
            if end == 0 if is_tail else isinstance(end, acb) and direction(end):
                step = substitute(scale, {n: n + (1 if is_tail else -1)})
                return substitute(term, {k: n + shift}) / (scale - step)
    return None


def limit_of(expansion: Expansion, expander: Expander) -> Constant:
    """Raises `Undefined` if there is certainly none, and `Infinite` if it is infinite."""
    scales, is_continuous = expander.scales, expander.variable.kind > Kind.INTEGER
    expansion = expansion if is_continuous else expander.at_integers(expansion)
    lasting = [part for part in expansion.parts if scales.growth(part.scale) >= 0]
    if not lasting or (len(lasting) == 1 and not lasting[0].scale and lasting[0].frequency == 0):
        if expansion.remainder and scales.growth(expansion.remainder.scale) >= 0:
            raise TooShort
        return lasting[0].coefficient if lasting else fmpq(0)
    leading = [part for part in lasting if scales.compare(part.scale, lasting[0].scale) == 0]
    is_growing = len(leading) == 1 and leading[0].frequency == 0 and scales.growth(leading[0].scale) > 0
    if is_growing and (heading := scales.ground.sign(leading[0].coefficient)):
        raise Infinite(heading)
    waves = [part for part in leading if part.frequency != 0]
    are_apart = all(isinstance(part.frequency, int | fmpq) and part.scale == leading[0].scale for part in leading)
    has_no_drift = len(waves) == len(leading) or scales.growth(leading[0].scale) == 0
    if is_continuous and are_apart and has_no_drift and any(scales.ground.is_nonzero(w.coefficient) for w in waves):
        raise Undefined("the body of a limit oscillates")
    raise Unknown("could not tell whether a limit exists")
