"""Rates of growth as x → ∞: products of powers of x, of its iterated logarithms, and of exponentials of such rates."""

from __future__ import annotations

from typing import Any, Protocol, TypeAlias

from flint import acb, arb, fmpq

from verify.terms import Term

Constant: TypeAlias = Any  # an fmpq or int if it is rational, or else a ground's own number, with + - * and a hash
Base: TypeAlias = "int | Scale"  # 0 is x, 1 is log x, and so on; a scale stands for its exponential
Scale: TypeAlias = "tuple[tuple[Base, Constant], ...]"  # bases with their real exponents, the fastest base first

UNIT: Scale = ()
LINEAR: Scale = ((0, 1),)


class Ground(Protocol):
    """Where the constants of an expansion live: exact numbers for the evaluator, formulas for the provers."""

    def constant(self, term: Term) -> Constant: ...

    def term(self, constant: Constant) -> Term: ...

    def sign(self, constant: Constant) -> int:
        """Of a real constant. Raises `Unknown` if it cannot be told."""

    def is_nonzero(self, constant: Constant) -> bool: ...

    def ball(self, constant: Constant) -> acb:
        """Asked only of a ground whose expansions carry bounds."""


class TooNear(Exception):
    """The expansion may well hold, but only from further out."""


def plain(constant: Constant) -> Constant:
    """A whole number as an `int`, which is far quicker to hash. Exponents and frequencies are kept so."""
    return int(constant.p) if isinstance(constant, fmpq) and constant.q == 1 else constant


def logarithm(base: Base) -> Scale:
    return ((base + 1, 1),) if isinstance(base, int) else base


def exponential(scale: Scale) -> Base:
    """The base whose logarithm is a scale that grows."""
    match scale:
        case ((int(depth), exponent),) if depth > 0 and exponent == 1:
            return depth - 1
    return scale


def raised(scale: Scale, power: Constant) -> Scale:
    return UNIT if power == 0 else tuple((base, plain(exponent * power)) for base, exponent in scale)


class Scales:
    """Products and comparisons of scales, and their bounds on x ≥ start."""

    def __init__(self, ground: Ground, start: arb | None = None) -> None:
        self.ground = ground
        self.start = start
        self._products: dict[tuple[Scale, Scale], Scale] = {}
        self._peaks: dict[Scale, arb] = {}

    def product(self, first: Scale, second: Scale) -> Scale:
        if not first or not second:
            return first or second
        if len(first) == len(second) == 1 and first[0][0] == second[0][0]:
            exponent = plain(first[0][1] + second[0][1])
            return UNIT if exponent == 0 else ((first[0][0], exponent),)
        if (first, second) not in self._products:
            order = self._compare_bases(first[0][0], second[0][0])
            if order > 0:
                merged = first[:1] + self.product(first[1:], second)
            elif order < 0:
                merged = second[:1] + self.product(first, second[1:])
            else:
                merged = self.product(first[:1], ((first[0][0], second[0][1]),)) + self.product(first[1:], second[1:])
            self._products[first, second] = merged
        return self._products[first, second]

    def quotient(self, first: Scale, second: Scale) -> Scale:
        return self.product(first, raised(second, -1))

    def growth(self, scale: Scale) -> int:
        """1 if it tends to infinity, -1 if it tends to 0, and 0 if it is constant."""
        return next((sign for _, exponent in scale if (sign := self.ground.sign(exponent))), 0)

    def compare(self, first: Scale, second: Scale) -> int:
        if first == second:
            return 0
        if len(first) == len(second) == 1 and first[0][0] == second[0][0]:
            return self.ground.sign(first[0][1] + -second[0][1])
        if first and second and first[0] == second[0]:
            return self.compare(first[1:], second[1:])
        return self.growth(self.quotient(first, second))

    def _compare_bases(self, first: Base, second: Base) -> int:
        if isinstance(first, int) and isinstance(second, int):
            return (first < second) - (first > second)
        return self.compare(logarithm(first), logarithm(second))

    def peak(self, scale: Scale) -> arb:
        """An upper bound on x ≥ start of a scale that does not grow."""
        if self.start is None or not scale:
            return arb(0 if scale else 1)
        if scale not in self._peaks:
            if all(isinstance(base, int) for base, _ in scale):
                peak = self._peak_of_logarithms(scale)
            else:
                peak = self._peak_of_exponential(scale)
            if not peak.is_finite():
                raise TooNear
            self._peaks[scale] = peak.upper()
        return self._peaks[scale]

    def _peak_of_logarithms(self, scale: Scale) -> arb:
        # With l₀ = x and lₖ₊₁ = log lₖ, the logarithmic derivative is Σ eₖ / (l₀ ⋯ lₖ). The weights of the later
        # exponents against the first only fall, so if the first outweighs them at the start, the scale decreases.
        exponents = {base: self.ground.ball(exponent).real for base, exponent in scale}
        depths = [base for base in exponents if isinstance(base, int)]
        level, value, weight, slope = self.start, arb(1), arb(1), exponents[depths[0]]
        for depth in range(depths[-1] + 1):
            if level is None or not level > 0:
                raise TooNear
            exponent = exponents.get(depth, arb(0))
            value *= level**exponent
            if depth > depths[0]:
                weight /= level
                slope += exponent.max(0) * weight
            level = level.log()
        if not slope < 0:
            raise TooNear
        return value

    def _peak_of_exponential(self, scale: Scale) -> arb:
        # Its logarithm is Σ eₖ mₖ ≤ m₀ (e₀ + Σ max(eₖ, 0) mₖ/m₀), where each mₖ/m₀ and 1/m₀ is a simpler scale.
        (base, exponent), *others = scale
        fastest, slope = logarithm(base), self.ground.ball(exponent).real
        for base, exponent in others:
            if not (weight := self.ground.ball(exponent).real) < 0:
                slope += weight.max(0) * self.peak(self.quotient(logarithm(base), fastest))
        if not slope < 0:
            raise TooNear
        # Any lower power would do as well, and Arb gives up on the exponential of a huge number.
        return (slope / self.peak(raised(fastest, -1))).upper().max(-(2**40)).exp()
