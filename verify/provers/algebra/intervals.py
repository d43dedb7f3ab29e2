"""Intervals with rational ends, each open or closed. Every operation may only widen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, floor, inf
from typing import Any

from flint import arb, ctx, fmpq
from quicktions import Fraction

End = Fraction | float  # a float is an infinity: -inf for a low end, and inf for a high one
_PRECISION = 64
_SHORT_BITS, _LARGEST_BITS = 24, 2000


@dataclass(slots=True, unsafe_hash=True)
class Interval:
    """Never changed once made. It is not frozen, since that would triple the cost of making one."""

    low: End = -inf
    high: End = inf
    low_open: bool = False
    high_open: bool = False

    @staticmethod
    def point(value: Fraction) -> Interval:
        return Interval(value, value)

    @staticmethod
    def of_signs(signs: frozenset[int]) -> Interval:
        zero, strict = Fraction(0), 0 not in signs
        low, high = -inf if -1 in signs else zero, inf if 1 in signs else zero
        return Interval(low, high, strict and low == 0, strict and high == 0)

    @staticmethod
    def of_ball(ball: Any) -> Interval:
        if not ball.is_finite():
            return EVERYTHING
        low, high = _end(ball.lower(), -1), _end(ball.upper(), 1)
        return Interval(low, high)

    @property
    def is_empty(self) -> bool:
        if not self.is_bounded:
            return False
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    @property
    def is_bounded(self) -> bool:
        return not isinstance(self.low, float) and not isinstance(self.high, float)

    @property
    def is_everything(self) -> bool:
        return isinstance(self.low, float) and isinstance(self.high, float)

    @property
    def signs(self) -> frozenset[int]:
        if self.is_empty:
            return frozenset()
        low, high = _sign(self.low), _sign(self.high)
        zero = (low < 0 or (low == 0 and not self.low_open)) and (high > 0 or (high == 0 and not self.high_open))
        return frozenset(sign for sign, possible in ((-1, low < 0), (0, zero), (1, high > 0)) if possible)

    def __and__(self, other: Interval) -> Interval:
        if self.is_everything or other.is_everything:
            return other if self.is_everything else self
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not closed)

    def __or__(self, other: Interval) -> Interval:
        low, low_open = min((self.low, self.low_open), (other.low, other.low_open))
        high, closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not closed)

    def __add__(self, other: Interval) -> Interval:
        low = -inf if isinstance(self.low, float) or isinstance(other.low, float) else self.low + other.low
        high = inf if isinstance(self.high, float) or isinstance(other.high, float) else self.high + other.high
        return Interval(low, high, self.low_open or other.low_open, self.high_open or other.high_open)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low, self.high_open, self.low_open)

    def __mul__(self, other: Interval) -> Interval:
        if self.is_empty or other.is_empty:
            return EVERYTHING
        corners = [
            (_times(a, b), (a_open or b_open) and not ((a == 0 and not a_open) or (b == 0 and not b_open)))
            for a, a_open in ((self.low, self.low_open), (self.high, self.high_open))
            for b, b_open in ((other.low, other.low_open), (other.high, other.high_open))
        ]
        (low, low_open), (high, closed) = min(corners), max((value, not is_open) for value, is_open in corners)
        if 0 in self.signs or 0 in other.signs:
            low_open, closed = low_open and low != 0, closed or high == 0
        return Interval(low, high, low_open, not closed)

    def __abs__(self) -> Interval:
        return (self | -self) & NONNEGATIVE if self.low < 0 < self.high else self if self.low >= 0 else -self

    def __pow__(self, power: int | Fraction) -> Interval:
        """A negative power takes the value not to be 0, and a fractional one takes it not to be negative."""
        if power == 1:
            return self
        if self.is_empty:
            return EVERYTHING
        if power < 0:
            return (self**-power).reciprocal()
        if power.denominator > 1:
            return (self & NONNEGATIVE).rising(lambda x: x if x == 0 else x ** _ball(Fraction(power)), NONNEGATIVE)
        base = self if power % 2 else abs(self)
        low, high = _power(base.low, int(power), -1), _power(base.high, int(power), 1)
        return Interval(low, high, base.low_open, base.high_open) & Interval.of_signs(base.signs)

    def scaled(self, factor: Fraction) -> Interval:
        if factor < 0:
            return (-self).scaled(-factor)
        return Interval(_times(self.low, factor), _times(self.high, factor), self.low_open, self.high_open)

    def reciprocal(self) -> Interval:
        if self.low < 0 < self.high or self.low == self.high == 0:
            return EVERYTHING
        if self.low < 0:
            return -(-self).reciprocal()
        low = Fraction(0) if self.high == inf else 1 / self.high if self.high > 0 else -inf
        return Interval(low, 1 / self.low if self.low else inf, self.high_open or low == 0, self.low_open)

    def rising(self, function: Callable[[Any], Any], values: Interval) -> Interval:
        """The image under a strictly increasing function on balls, whose values all lie in `values`."""
        with ctx.workprec(_PRECISION):
            low, high = (
                EVERYTHING if isinstance(end, float) else Interval.of_ball(function(_ball(end)))
                for end in (self.low, self.high)
            )
        return Interval(low.low, high.high, self.low_open, self.high_open) & values

    def image(self, function: Callable[[Any], Any]) -> Interval:
        """The image under any function on balls."""
        if isinstance(self.low, float) or isinstance(self.high, float):
            return EVERYTHING
        with ctx.workprec(_PRECISION):
            return Interval.of_ball(function(_ball(self.low).union(_ball(self.high))))

    def shortened(self) -> Interval:
        """With long ends rounded outward, since a solver's work grows with their length."""
        return Interval(_short(self.low), -_short(-self.high), self.low_open, self.high_open)

    def integers(self) -> Interval:
        """The tightest interval with the same integers in it."""
        low, high = self.low, self.high
        if isinstance(low, Fraction):
            low = Fraction(floor(low) + 1 if self.low_open else ceil(low))
        if isinstance(high, Fraction):
            high = Fraction(ceil(high) - 1 if self.high_open else floor(high))
        return Interval(low, high)


EVERYTHING = Interval()
NONNEGATIVE = Interval(Fraction(0))
POSITIVE = Interval(Fraction(0), low_open=True)
ORIGIN = Interval.point(Fraction(0))


def between(low: int, high: int, strict: bool = False) -> Interval:
    return Interval(Fraction(low), Fraction(high), strict, strict)


def _sign(end: End) -> int:
    size = end if isinstance(end, float) else end.numerator
    return (size > 0) - (size < 0)


def _times(a: End, b: End) -> End:
    if not (sign := _sign(a) * _sign(b)):
        return Fraction(0)
    return sign * inf if isinstance(a, float) or isinstance(b, float) else a * b


def _power(end: End, power: int, side: int) -> End:
    """The power of an end, or a bound on that side of it if it would be long."""
    if isinstance(end, float) or end in (0, 1):
        return end
    if max(end.numerator.bit_length(), end.denominator.bit_length()) * power <= _LARGEST_BITS:
        return end**power
    if end < 0:
        return -_power(-end, power, -side)
    return (inf if side > 0 else end) if end > 1 else (end if side > 0 else Fraction(0))


def _short(end: End) -> End:
    if isinstance(end, float) or end.denominator.bit_length() <= _SHORT_BITS:
        return end
    return Fraction(floor(end * 2**_SHORT_BITS), 2**_SHORT_BITS)


def _ball(value: Fraction) -> Any:
    return arb(fmpq(value.numerator, value.denominator))


def _end(exact: Any, side: int) -> End:
    mantissa, exponent = (int(part) for part in exact.man_exp())
    if abs(exponent) <= _LARGEST_BITS:
        return mantissa * Fraction(2) ** exponent
    outward = (mantissa > 0) == (side > 0)
    if exponent > 0:
        return side * inf if outward else Fraction(mantissa * 2**_LARGEST_BITS)
    return Fraction(mantissa, 2**_LARGEST_BITS) if outward else Fraction(0)
