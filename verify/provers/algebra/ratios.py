"""Rational functions over atoms, in lowest terms, and the terms that they stand for.

Cancelling only ever removes factors, so a result is defined wherever its operands are.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import comb

from quicktions import Fraction

from verify.provers.algebra.polynomials import (
    NOTHING,
    UNIT,
    Atom,
    Exponent,
    Monomial,
    Poly,
    cancel,
    factorise,
    raised,
)
from verify.provers.work import Exhausted
from verify.terms import IMAGINARY, ONE, PI, ZERO, Apply, Number, Term, as_term, children, op_of

MAX_EXPANDED_POWER, MAX_EXPANDED_TERMS = 100, 3000  # beyond these a power of a sum stays a power
MAX_NUMBER_BITS = 100_000
MINUS_ONE = as_term(-1)


@dataclass(unsafe_hash=True)  # never changed, but a frozen one costs three times as much to make
class Ratio:
    """A monomial denominator lives in `top` as negative powers, so `bottom` is usually 1."""

    top: Poly
    bottom: Poly = UNIT

    @staticmethod
    def constant(value: Exponent) -> Ratio:
        return Ratio(Poly.constant(value))

    @staticmethod
    def total(ratios: Iterable[Ratio]) -> Ratio:
        groups: dict[Poly, list[Poly]] = {}
        for ratio in ratios:
            groups.setdefault(ratio.bottom, []).append(ratio.top)
        top, bottom = Poly.total(groups.pop(UNIT, [])), UNIT
        for other, tops in groups.items():
            mine, theirs = cancel(bottom, other)
            top, bottom = top * theirs + Poly.total(tops) * mine, bottom * theirs
        return quotient(top, bottom) if groups else Ratio(top)

    def __add__(self, other: Ratio) -> Ratio:
        return Ratio.total((self, other))

    def __neg__(self) -> Ratio:
        return self.scaled(-1)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return quotient(self.top * other.top, other.bottom if self.bottom is UNIT else self.bottom * other.bottom)

    def __truediv__(self, other: Ratio) -> Ratio:
        return quotient(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, power: int) -> Ratio:
        if power < 0:
            return (Ratio(UNIT) / self) ** -power
        return quotient(_power(self.top, power), _power(self.bottom, power))

    def scaled(self, factor: Exponent) -> Ratio:
        return Ratio(self.top.scaled(factor), self.bottom) if factor else Ratio(NOTHING)

    @property
    def is_polynomial(self) -> bool:
        return self.bottom == UNIT and all(power > 0 for monomial in self.top.terms for _, power in monomial)

    @property
    def number(self) -> Fraction | None:
        return self.top.number if self.bottom == UNIT else None

    @property
    def offset(self) -> Fraction:
        """A constant term, chosen so that adding a number to the ratio adds that number to it."""
        return self.top.terms.get(max(self.bottom.terms), Fraction(0)) / self.bottom.leading

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted({*self.top.atoms, *self.bottom.atoms}))

    def pieces(self) -> list[Ratio]:
        """Summands with one monomial over the denominator each, after the constant term."""
        rest = self.top - self.bottom.scaled(self.offset)
        found = [Ratio(Poly({monomial: value}), self.bottom) for monomial, value in sorted(rest.terms.items())]
        return [Ratio.constant(self.offset), *found] if self.offset else found

    def cleared(self) -> tuple[Poly, Poly]:
        """The numerator and denominator with no negative power, except of exponentials."""
        if all([power > 0 for monomial in self.top.terms for _, power in monomial]):  # noqa: C419 (a list is quicker)
            return self.top, self.bottom
        below = tuple((atom, -power) for atom, power in self.top.content if power < 0 and not atom.divisible)
        return self.top.scaled(1, below), self.bottom.scaled(1, below)

    @cached_property
    def term(self) -> Term:
        top, bottom = self.cleared()
        return poly_term(top) if bottom == UNIT else Apply("div", (poly_term(top), poly_term(bottom)))


def quotient(top: Poly, bottom: Poly = UNIT) -> Ratio:
    """Raises ZeroDivisionError if `bottom` is 0."""
    if not bottom:
        raise ZeroDivisionError
    if len(bottom) == 1:
        [(monomial, value)] = bottom.terms.items()
        return _reduced(top.scaled(1 / value, raised(monomial, -1)) if monomial or value != 1 else top)
    if not top:
        return Ratio(top)
    top, bottom = cancel(top, bottom)
    top, bottom = top.scaled(1, raised(bottom.content, -1)), bottom.without_content
    if _overflows(top) or _overflows(bottom):
        above, below = _reduced(top), _reduced(bottom)
        top, bottom = above.top * below.bottom, above.bottom * below.top
        # Clearing a negative power could undo the reduction, so such a denominator is left as it is.
        if not bottom or all(power > 0 or not atom.period for atom, power in bottom.content):
            return quotient(top, bottom)
    return Ratio(top.scaled(1 / bottom.scale), bottom.primitive)


def _overflows(poly: Poly) -> bool:
    return any(_turns(atom, power) for monomial in poly.terms for atom, power in monomial if atom.period)


def _turns(atom: Atom, power: Exponent) -> int:
    return power // atom.period if atom.period and (power > 0 or atom.cyclic) else 0


def _reduced(poly: Poly) -> Ratio:
    """Bring the power of each atom that has a period into its range."""
    if not _overflows(poly):
        return Ratio(poly)
    atom = max(atom for monomial in poly.terms for atom, power in monomial if _turns(atom, power))
    parts = []
    for power, coefficient in poly.by_power(atom).items():
        turns = _turns(atom, power)
        if turns > MAX_EXPANDED_POWER and atom in atom.wrapped.atoms:
            half = quotient(Poly.of(atom, power // 2))
            parts.append(_reduced(coefficient) * half * half * Ratio(Poly.of(atom) if power % 2 else UNIT))
            continue
        left = power - turns * atom.period
        part = _reduced(coefficient * Poly.of(atom, left) if left else coefficient)
        parts.append(part * atom.wrapped**turns if turns else part)
    return Ratio.total(parts)


def _power(poly: Poly, power: int) -> Poly:
    if power < 2 or not poly:
        return poly if power else UNIT
    if len(poly) == 1:
        [(monomial, value)] = poly.terms.items()
        return _number_power(value, power).scaled(1, raised(monomial, power))
    if _expands(poly, power):
        return poly**power
    number, parts = factorise(poly)
    product = _number_power(number, power)
    for part, times in parts:
        small = len(part) == 1 or _expands(part, times * power)
        if times < 0:
            product = product.scaled(1, raised(next(iter(part.terms)), times * power))
        else:
            product *= _power(part, times * power) if small else Poly.of(Atom(poly_term(part)), times * power)
    return product


def _expands(poly: Poly, power: int) -> bool:
    return power <= MAX_EXPANDED_POWER and comb(len(poly) + power - 1, power) <= MAX_EXPANDED_TERMS


def _number_power(value: Fraction, power: int) -> Poly:
    product = Poly.constant(-1 if value < 0 and power % 2 else 1)
    for base, exponent in ((abs(value.numerator), power), (value.denominator, -power)):
        if base == 1:
            continue
        if power.bit_length() > MAX_NUMBER_BITS // 10:
            raise Exhausted
        if base.bit_length() * power <= MAX_NUMBER_BITS:
            product = product.scaled(Fraction(base) ** exponent)
        else:
            product *= Poly.of(Atom(as_term(base)), exponent)
    return product


def poly_term(poly: Poly) -> Term:
    return total(_monomial_term(monomial, value) for monomial, value in sorted(poly.terms.items(), reverse=True))


def _monomial_term(monomial: Monomial, value: Fraction) -> Term:
    factors = [power_term(atom, power) for atom, power in monomial]
    return product(factors if value == 1 else [Number(value), *factors])


def power_term(atom: Atom, power: Exponent) -> Term:
    if not atom.divisible:
        return atom.term if power == 1 else atom.term**power
    *base, exponent = children(atom.term)
    if power != 1:
        exponent = _scaled_term(exponent, Fraction(power))
    if base == [MINUS_ONE] and power.denominator > 1:
        return Apply("exp", (product([IMAGINARY, PI, exponent]),))
    return Apply(op_of(atom.term), (*base, exponent))


def _scaled_term(term: Term, factor: Fraction) -> Term:
    return Number(factor) if term == ONE else Number(factor) * term


def total(terms: Iterable[Term]) -> Term:
    parts = tuple(terms)
    return Apply("add", parts) if len(parts) > 1 else parts[0] if parts else ZERO


def product(terms: Iterable[Term]) -> Term:
    parts = tuple(terms)
    return Apply("mul", parts) if len(parts) > 1 else parts[0] if parts else ONE
