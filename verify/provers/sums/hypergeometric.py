"""Hypergeometric terms: a rational function of the index times a kernel of Gamma functions and powers.

Such a term extends to a meromorphic function of the index, where the usual recurrences hold without exception. The
extension agrees with the term wherever the term is defined, if the top of each binomial coefficient is above -1.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.provers.algebra.ratios import product
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, is_defined
from verify.terms import ONE, ZERO, Apply, Symbol, Term, apply, substitute

_MAX_SLOPE = 6
_MAX_SHIFT = 12


class Gamma(NamedTuple):
    """Γ(slope × index + offset) to the power ±1"""

    slope: int
    offset: Term
    power: int


class Power(NamedTuple):
    """base^(slope × index + offset)"""

    base: Term
    slope: Term
    offset: Term


@dataclass
class Hypergeometric:
    index: Symbol
    rational: Term = ONE
    kernel: Term = ONE
    gammas: list[Gamma] = field(default_factory=list)
    powers: list[Power] = field(default_factory=list)
    tops: list[Term] = field(default_factory=list)

    @property
    def rate(self) -> Term:
        """What the powers gain at each step."""
        return product(power.base**power.slope for power in self.powers)

    @property
    def ratio(self) -> Term:
        """Of the kernel at the next index to the kernel."""
        steps = (_rising(g.slope * self.index + g.offset, g.slope) ** g.power for g in self.gammas)
        return product(steps)

    def kernel_at(self, point: Term) -> Term:
        return substitute(self.kernel, {self.index: point})

    def is_regular_at(self, point: Term, simplifier: Simplifier) -> bool:
        tops = (apply("gt", substitute(top, {self.index: point}), -1) for top in self.tops)
        return is_defined(self.kernel_at(point), simplifier) and all(map(simplifier.holds, tops))

    def over(self, other: Hypergeometric, simplifier: Simplifier) -> Term | None:
        """This term over the kernel of another, if that is a rational function of the index."""
        gammas = [*self.gammas, *(g._replace(power=-g.power) for g in other.gammas)]
        parts = [self.rational]
        while gammas:
            first = gammas.pop()
            shifts = {g: _shift(first, g, simplifier) for g in gammas}
            if match := next(((g, shift) for g, shift in shifts.items() if shift is not None), None):
                gammas.remove(match[0])
                parts.append(_rising(first.slope * self.index + match[0].offset, match[1]) ** first.power)
            elif first.slope == 0:
                parts.append(simplifier.simplify(apply("gamma", first.offset) ** first.power))
            else:
                return None
        for base, slope, offset in _merged([*self.powers, *(Power(b, -s, -o) for b, s, o in other.powers)], simplifier):
            if slope != ZERO or not (simplifier.number(offset) is not None or is_defined(base**offset, simplifier)):
                return None
            parts.append(simplifier.simplify(base**offset))
        return product(parts)


def _shift(first: Gamma, second: Gamma, simplifier: Simplifier) -> int | None:
    if (first.slope, first.power) != (second.slope, -second.power):
        return None
    gap = simplifier.number(first.offset - second.offset)
    return int(gap) if gap is not None and gap.denominator == 1 and abs(gap) <= _MAX_SHIFT else None


def _rising(x: Term, steps: int) -> Term:
    """Γ(x + steps)/Γ(x)"""
    return product(x + j for j in range(steps)) / product(x + j for j in range(steps, 0))


def _merged(powers: Iterable[Power], simplifier: Simplifier) -> list[Power]:
    exponents: dict[Term, tuple[Term, Term]] = {}
    for base, slope, offset in powers:
        old = exponents.get(base, (ZERO, ZERO))
        exponents[base] = (simplifier.simplify(old[0] + slope), simplifier.simplify(old[1] + offset))
    return [Power(base, *line) for base, line in exponents.items()]


def hypergeometric(piece: Term, index: Symbol, inside: Simplifier) -> Hypergeometric | None:
    """`inside` knows the range of the index."""
    found = Hypergeometric(index)
    for factor, times in inside.factors(piece):
        if inside.coefficients(factor, index) is not None:
            found.rational *= factor**times
        elif abs(times) <= _MAX_SLOPE and _take(found, factor, times, inside):
            found.kernel *= factor**times
        else:
            return None
    found.powers = _merged(found.powers, inside)
    return found


def _take(found: Hypergeometric, factor: Term, times: int, inside: Simplifier) -> bool:
    match factor:
        case Apply("exp", (exponent,)):
            return _take_power(found, apply("exp", 1), times * exponent, inside)
        case Apply("pow", (base, exponent)) if found.index not in base.free:
            return _take_power(found, base, times * exponent, inside)
        case Apply("gamma" | "factorial" as op, (x,)):
            arguments = [(x + 1 if op == "factorial" else x, 1)]
        case Apply("binomial", (top, low)) if inside.holds(apply("gt", top, -1)):
            found.tops.append(top)
            arguments = [(top + 1, 1), (low + 1, -1), (top - low + 1, -1)]
        case _:
            return False
    for argument, power in arguments:
        line = affine(argument, found.index, inside)
        slope = line and inside.number(line[0])
        if line is None or slope is None or slope.denominator > 1 or abs(slope) > _MAX_SLOPE:
            return False
        if slope == 0 and not inside.holds(apply("gt", argument, 0)):
            return False
        found.gammas += [Gamma(int(slope), line[1], power if times > 0 else -power)] * abs(times)
    return True


def _take_power(found: Hypergeometric, base: Term, exponent: Term, inside: Simplifier) -> bool:
    if (line := affine(exponent, found.index, inside)) is None:
        return False
    slope = inside.number(line[0])
    if not (slope is not None and slope.denominator == 1) and inside.signs(base) != {1}:
        return False
    found.powers.append(Power(base, *line))
    return True
