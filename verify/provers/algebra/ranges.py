"""The range of each scalar function, from the ranges of its arguments."""

from functools import reduce
from math import floor, inf
from operator import or_

from flint import arb
from quicktions import Fraction

from verify.operators import is_complex, is_scalar
from verify.provers.algebra.intervals import EVERYTHING, NONNEGATIVE, ORIGIN, POSITIVE, Interval, between
from verify.provers.algebra.polynomials import Atom
from verify.provers.simplifier import Simplifier
from verify.terms import IMAGINARY, ONE, PI, Apply, Number, Term, children, op_of

_PI = Interval.of_ball(arb.pi())
_CONSTANTS = {"pi": _PI, "euler_gamma": Interval.of_ball(arb.const_euler())}
_RIGHT_ANGLES = Interval(-_PI.high / 2, _PI.high / 2)
_LEAST_GAMMA = Fraction(885, 1000)  # the minimum on the positive axis is 0.8856…
_RISING = {
    "exp": ("exp", POSITIVE),
    "log": ("log", EVERYTHING),
    "arctan": ("atan", _RIGHT_ANGLES),
    "arcsin": ("asin", _RIGHT_ANGLES),
    "erf": ("erf", between(-1, 1, strict=True)),
}


def is_never_zero(atom: Atom) -> bool:
    term = atom.term
    if op_of(term) == "pow":
        return isinstance(base := children(term)[0], Number) and base.value != 0
    return op_of(term) in ("exp", "gamma") or term == IMAGINARY


def own_range(atom: Atom, simplifier: Simplifier) -> Interval:
    """Where a real atom lies, wherever it is defined."""
    term = atom.term
    if isinstance(term, Number):
        return Interval.point(term.value)
    if not isinstance(term, Apply):
        return EVERYTHING
    if term.op == "cases":
        return reduce(or_, (simplifier.range(value) for value in term.args[::2]))
    if term.op == "abs":
        return NONNEGATIVE if is_complex(term.args[0]) else abs(simplifier.range(term.args[0]))
    if not all(map(is_scalar, term.args)) or any(map(is_complex, term.args)):
        return EVERYTHING
    return _CONSTANTS.get(term.op) or _of_function(term, simplifier)


def _of_function(term: Apply, simplifier: Simplifier) -> Interval:
    of = simplifier.range
    match term.op, term.args:
        case op, (x,) if op in _RISING:
            method, values = _RISING[op]
            values = of(x).rising(lambda ball: getattr(ball, method)(), values)
            if op == "exp":
                return values
            return values & Interval.of_signs(simplifier.signs(x - 1 if op == "log" else x))
        case "add", _:
            return of(term)
        case "pow", (base, exponent):
            return _of_power(base, exponent, simplifier)
        case "sin", (x,):
            return _of_sine(x, simplifier)
        case "cos", (x,):
            return _of_sine(x + PI / 2, simplifier)
        case "sign", (x,):
            return between(min(signs := simplifier.signs(x) or {0}), max(signs))
        case "floor", (x,):
            values = of(x)
            high = (Interval(high=values.high, high_open=values.high_open)).integers().high
            return Interval(-inf if isinstance(values.low, float) else Fraction(floor(values.low)), high)
        case "max", args:
            return reduce(_greater, map(of, args))
        case "min", args:
            return -reduce(_greater, (-of(arg) for arg in args))
        case "gamma", (x,) if simplifier.signs(x) == {1}:
            least = Interval(Fraction(1) if simplifier.is_integer(x) else _LEAST_GAMMA)
            return least & of(x).image(lambda ball: ball.gamma())
        case "polygamma", (Number(order), x) if order >= 1 and simplifier.signs(x) == {1}:
            return POSITIVE if order % 2 else -POSITIVE
        case "zeta", (x,) if simplifier.signs(x - 1) == {1}:
            return Interval(Fraction(1), low_open=True) & of(x).image(lambda ball: ball.zeta())
        case "binomial", (x, k) if simplifier.signs(k) <= {0, 1} and simplifier.signs(x - k) <= {0, 1}:
            return Interval(Fraction(1))
        case "binomial", (x, _) if simplifier.signs(x) <= {0, 1} and simplifier.is_integer(x):
            return NONNEGATIVE
        case "gcd", _:
            return NONNEGATIVE
    return EVERYTHING


def _greater(a: Interval, b: Interval) -> Interval:
    low, low_open = max((a.low, a.low_open), (b.low, b.low_open))
    return Interval(low, (a | b).high, low_open, (a | b).high_open)


def _of_power(base: Term, exponent: Term, simplifier: Simplifier) -> Interval:
    values = simplifier.range(base)
    if exponent == ONE:  # a radical, whose fractional powers are the roots
        return values & NONNEGATIVE
    if values.signs == {1}:
        logs = values.rising(lambda ball: ball.log(), EVERYTHING) & Interval.of_signs(simplifier.signs(base - 1))
        powers = (logs * simplifier.range(exponent)).rising(lambda ball: ball.exp(), POSITIVE)
        if simplifier.signs(exponent - 1) <= {0, 1}:  # exact where rounding would blur an end that is attained
            powers &= Interval(values.low) if values.low >= 1 else EVERYTHING
            powers &= Interval(high=values.high) if values.high <= 1 else EVERYTHING
        return powers
    size = between(-1, 1) if abs(values).high <= 1 and simplifier.signs(exponent) <= {0, 1} else EVERYTHING
    if values.low == values.high == -1:
        return between(-1, 1)
    if -1 not in values.signs or simplifier.is_integer(exponent / 2):
        return size & (POSITIVE if simplifier.is_nonzero(base) else NONNEGATIVE)
    return size


def _of_sine(angle: Term, simplifier: Simplifier) -> Interval:
    angles = simplifier.range(angle)
    values = between(-1, 1) & angles.image(lambda ball: ball.sin())
    if angles.is_bounded and not angles.is_empty and len(values.signs) > 1:
        half_turns = floor((angles.low + angles.high) / 2 / _PI.low)
        margins = simplifier.signs(angle - half_turns * PI) | simplifier.signs((half_turns + 1) * PI - angle)
        if -1 not in margins:
            values &= Interval.of_signs(margins or ORIGIN.signs).scaled(Fraction(-1) ** half_turns)
    return values
