"""Expansions as x → ∞, with a remainder that is bounded from a stated start, and their arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cmp_to_key
from typing import NamedTuple

from flint import arb, fmpq

from verify.evaluate.analysis.scales import UNIT, Constant, Ground, Scale, Scales, TooNear, raised
from verify.numbers import Undefined, Unknown
from verify.terms import ONE

NAUGHT = fmpq(0)


class Part(NamedTuple):
    """coefficient × scale × exp(i × frequency × x)"""

    scale: Scale
    coefficient: Constant
    frequency: Constant = 0


class Remainder(NamedTuple):
    """Anything of magnitude at most bound × scale."""

    scale: Scale
    bound: arb


class Expansion(NamedTuple):
    """The largest part comes first, and each outgrows the remainder."""

    parts: tuple[Part, ...] = ()
    remainder: Remainder | None = None

    @property
    def is_zero(self) -> bool:
        return not self.parts and self.remainder is None


class TooShort(Exception):
    """The parts that were kept have cancelled, or do not reach down to the constant."""


def fixed(constant: Constant) -> Expansion:
    return Expansion(() if constant == 0 else (Part(UNIT, constant),))


class Arithmetic:
    """Keeps `length` scales of each result. With a `start`, all that it says holds on x ≥ start, bounds included.

    Without one, it holds for all large x, and the bounds mean nothing.
    """

    def __init__(self, ground: Ground, length: int, start: arb | None, spend: Callable[[int], None]) -> None:
        self.ground = ground
        self.length = length
        self.scales = Scales(ground, start)
        self.spend = spend
        self._descending = cmp_to_key(self._is_smaller)

    def _is_smaller(self, first: Scale, second: Scale) -> int:
        return self.scales.compare(second, first)

    def magnitude(self, constant: Constant) -> arb:
        return arb(1) if self.scales.start is None else self.ground.ball(constant).abs_upper()

    def reciprocal(self, constant: Constant) -> Constant:
        return (
            1 / fmpq(constant)
            if isinstance(constant, int | fmpq)
            else self.ground.constant(ONE / self.ground.term(constant))
        )

    def collect(self, parts: Iterable[Part], remainders: Iterable[Remainder | None] = ()) -> Expansion:
        levels: dict[Scale, dict[Constant, Constant]] = {}
        for scale, coefficient, frequency in parts:
            level = levels.setdefault(scale, {})
            level[frequency] = level[frequency] + coefficient if frequency in level else coefficient
        self.spend(2 + sum(map(len, levels.values())))
        order = sorted((scale for scale in levels if any(c != 0 for c in levels[scale].values())), key=self._descending)
        lost = [remainder for remainder in remainders if remainder]
        cuts = [*(remainder.scale for remainder in lost), *order[self.length : self.length + 1]]
        cut = min(cuts, key=self._descending, default=None)
        kept: list[Part] = []
        for scale in order:
            found = [Part(scale, c, frequency) for frequency, c in levels[scale].items() if c != 0]
            if cut is None or self.scales.compare(scale, cut) > 0:
                kept += found
            else:
                lost += map(self._as_remainder, found)
        return Expansion(tuple(kept), None if cut is None else self._merged(cut, lost))

    def _as_remainder(self, part: Part) -> Remainder:
        return Remainder(part.scale, self.magnitude(part.coefficient))

    def _merged(self, scale: Scale, smaller: Iterable[Remainder]) -> Remainder:
        bound = arb(0)
        if self.scales.start is not None:
            for remainder in smaller:
                bound += remainder.bound * self.scales.peak(self.scales.quotient(remainder.scale, scale))
        return Remainder(scale, bound)

    def envelope(self, expansion: Expansion) -> Remainder | None:
        """The whole of it as a remainder."""
        pieces = [*map(self._as_remainder, expansion.parts), *filter(None, [expansion.remainder])]
        return self._merged(pieces[0].scale, pieces) if pieces else None

    def add(self, *terms: Expansion) -> Expansion:
        return self.collect((part for term in terms for part in term.parts), (term.remainder for term in terms))

    def multiply(self, first: Expansion, second: Expansion) -> Expansion:
        product = self.scales.product
        parts = (
            Part(product(a.scale, b.scale), a.coefficient * b.coefficient, a.frequency + b.frequency)
            for a in first.parts
            for b in second.parts
        )
        remainders = [
            Remainder(product(remainder.scale, whole.scale), remainder.bound * whole.bound)
            for remainder, other in ((first.remainder, second), (second.remainder, first))
            if remainder and (whole := self.envelope(other))
        ]
        return self.collect(parts, remainders)

    def times(self, constant: Constant, expansion: Expansion, scale: Scale = UNIT) -> Expansion:
        """The product with constant × scale, which leaves the order of the parts as it is."""
        if constant == 0:
            return Expansion()
        product, rest = self.scales.product, expansion.remainder
        parts = tuple(Part(product(p.scale, scale), p.coefficient * constant, p.frequency) for p in expansion.parts)
        return Expansion(parts, rest and Remainder(product(rest.scale, scale), rest.bound * self.magnitude(constant)))

    def subtract(self, first: Expansion, second: Expansion) -> Expansion:
        return self.add(first, self.times(-1, second))

    def split(self, expansion: Expansion) -> tuple[Sequence[Part], Constant, Expansion]:
        """The parts that grow, the constant, and what tends to 0."""
        growth = self.scales.growth
        if expansion.remainder and growth(expansion.remainder.scale) >= 0:
            raise TooShort
        large, constant, small = [], NAUGHT, []
        for part in expansion.parts:
            if (trend := growth(part.scale)) < 0:
                small.append(part)
            elif part.frequency != 0:
                raise Unknown("a function of an oscillating quantity has no expansion")
            elif trend > 0:
                large.append(part)
            else:
                constant = constant + part.coefficient
        return large, constant, Expansion(tuple(small), expansion.remainder)

    def factor(self, expansion: Expansion) -> tuple[Part, Expansion]:
        """As leading part × (1 + u), where u tends to 0, and is at most ½ in magnitude from the start."""
        if expansion.is_zero:
            raise Undefined("division by zero")
        if not expansion.parts:
            raise TooShort
        lead, *rest = expansion.parts
        if lead.frequency != 0 or (rest and self.scales.compare(lead.scale, rest[0].scale) == 0):
            raise Unknown("an oscillating quantity has no leading term")
        if not self.ground.is_nonzero(lead.coefficient):
            raise Unknown("could not tell the leading coefficient of an expansion from 0")
        others = Expansion(tuple(rest), expansion.remainder)
        small = self.times(self.reciprocal(lead.coefficient), others, raised(lead.scale, -1))
        self._require_within(small, arb(1))
        return lead, small

    def _require_within(self, small: Expansion, rate: arb) -> None:
        whole = None if self.scales.start is None else self.envelope(small)
        if whole and not 2 * rate * whole.bound * self.scales.peak(whole.scale) <= 1:
            raise TooNear

    def sign(self, expansion: Expansion) -> int:
        return 0 if expansion.is_zero else self.ground.sign(self.factor(expansion)[0].coefficient)

    def power_series(self, coefficients: Sequence[Constant], small: Expansion, size: arb, rate: arb) -> Expansion:
        """Σ aⱼ uʲ, given the first n coefficients and that |aⱼ| ≤ size × rateʲ⁻ⁿ for the others.

        A rate of 0 suits a divergent series whose error is at most its first term left out.
        """
        if (whole := self.envelope(small)) is None:
            return fixed(coefficients[0])
        self._require_within(small, rate)
        count = len(coefficients)
        terms = [Expansion((), Remainder(raised(whole.scale, count), 2 * size * whole.bound.upper() ** count))]
        power = fixed(fmpq(1))
        for index, coefficient in enumerate(coefficients):
            power = self.multiply(power, small) if index else power
            terms.append(self.times(coefficient, power))
        return self.add(*terms)
