"""Partial fractions with symbolic coefficients."""

from __future__ import annotations

from typing import NamedTuple

from verify.provers.simplifier import Simplifier
from verify.terms import ZERO, Symbol, Term

_MAX_DEGREE = 12


class Linear(NamedTuple):
    """weight / (x - pole)^order"""

    weight: Term
    pole: Term
    order: int


class Quadratic(NamedTuple):
    """(slope × x + offset) / (x² + p x + q)^order"""

    slope: Term
    offset: Term
    p: Term
    q: Term
    order: int


class Fractions(NamedTuple):
    polynomial: list[Term]  # empty if it is 0
    linear: list[Linear]
    quadratic: list[Quadratic]


def partial_fractions(term: Term, x: Symbol, simplifier: Simplifier) -> Fractions | None:
    """Of a rational function of x. It is exact wherever its coefficients are defined, which is not checked."""
    found = Fractions([], [], [])
    for _ in range(_MAX_DEGREE):
        if (polynomial := simplifier.coefficients(term, x)) is not None:
            return found._replace(polynomial=[] if polynomial == [ZERO] else polynomial)
        below = [(factor, -power) for factor, power in simplifier.factors(term) if power < 0 and x in factor.free]
        if not below or (divisor := simplifier.coefficients(below[0][0], x)) is None or len(divisor) > 3:
            return None
        order, monic = below[0][1], [simplifier.simplify(c / divisor[-1]) for c in divisor]
        power = (below[0][0] / divisor[-1]) ** order
        top, bottom = (simplifier.coefficients(side, x) for side in simplifier.fraction(term * power))
        if top is None or bottom is None:
            return None
        if len(monic) == 2:
            weight = simplifier.simplify(_remainder(top, monic)[0] / _remainder(bottom, monic)[0])
            found.linear.append(Linear(weight, simplifier.simplify(-monic[0]), order))
            term = simplifier.simplify(term - weight / power)
        else:
            (a, b), (c, d), (q, p, _) = _remainder(top, monic), _remainder(bottom, monic), monic
            norm = c * c - p * c * d + q * d * d
            slope, offset = (simplifier.simplify(n / norm) for n in (b * c - a * d, a * c - p * a * d + q * b * d))
            found.quadratic.append(Quadratic(slope, offset, p, q, order))
            term = simplifier.simplify(term - (slope * x + offset) / power)
    return None


def _remainder(polynomial: list[Term], monic: list[Term]) -> list[Term]:
    rest = [ZERO] * (len(monic) - 1)
    for coefficient in reversed(polynomial):
        rest = [lower - rest[-1] * c for lower, c in zip([coefficient, *rest], monic[:-1], strict=False)]
    return rest
