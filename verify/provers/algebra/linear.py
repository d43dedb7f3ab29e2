"""The range of a polynomial: by interval arithmetic, or by Fourier-Motzkin elimination of its monomials."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, reduce
from math import inf
from operator import mul

from quicktions import Fraction

from verify.provers.algebra.intervals import EVERYTHING, Interval
from verify.provers.algebra.polynomials import Atom, Exponent, Monomial, Poly

MAX_ROWS = 120
_Row = tuple[Poly, Fraction, bool]  # polynomial + weight·target ≥ 0, and whether strictly


def linear_range(target: Poly, ranges: Iterable[tuple[Poly, Interval]]) -> tuple[Interval, int]:
    """An interval that holds `target` when each polynomial lies in its range, and the rows that this took."""
    rows: list[_Row] = [(target, Fraction(-1), False), (-target, Fraction(1), False)]
    rows += [row for poly, values in ranges for row in _rows(poly, values)]
    spent = 0
    while counts := _counts(rows):
        monomial = min(counts, key=lambda key: (counts[key][0] * counts[key][1] - sum(counts[key]), key))
        rising = [row for row in rows if row[0].terms.get(monomial, 0).numerator > 0]
        falling = [row for row in rows if row[0].terms.get(monomial, 0).numerator < 0]
        combined = [_combined(up, down, monomial) for up in rising for down in falling[: MAX_ROWS // len(rising)]]
        rows = list(dict.fromkeys([*(row for row in rows if monomial not in row[0].terms), *combined]))[:MAX_ROWS]
        spent += len(combined)
    values = EVERYTHING
    for poly, weight, strict in rows:
        if weight > 0:
            values &= Interval(-poly.offset / weight, inf, low_open=strict)
        elif weight < 0:
            values &= Interval(-inf, -poly.offset / weight, high_open=strict)
        elif poly.offset < 0 or (strict and not poly):
            return Interval(Fraction(1), Fraction(0)), spent
    return values, spent


def _rows(poly: Poly, values: Interval) -> Iterator[_Row]:
    if isinstance(values.low, Fraction):
        yield poly - Poly.constant(values.low), Fraction(0), values.low_open
    if isinstance(values.high, Fraction):
        yield Poly.constant(values.high) - poly, Fraction(0), values.high_open


def _counts(rows: list[_Row]) -> dict[Monomial, list[int]]:
    counts: dict[Monomial, list[int]] = {}
    for poly, _, _ in rows:
        for monomial, value in poly.terms.items():
            if monomial:
                counts.setdefault(monomial, [0, 0])[value.numerator > 0] += 1
    return counts


def _combined(up: _Row, down: _Row, monomial: Monomial) -> _Row:
    a, b = 1 / up[0].terms[monomial], -1 / down[0].terms[monomial]
    return up[0].scaled(a) + down[0].scaled(b), up[1] * a + down[1] * b, up[2] or down[2]


def monomial_range(monomial: Monomial, of_atom: Callable[[Atom], Interval]) -> Interval:
    return _product(tuple((of_atom(atom), power) for atom, power in monomial))


@lru_cache(maxsize=1 << 12)
def _product(powers: tuple[tuple[Interval, Exponent], ...]) -> Interval:
    return reduce(mul, (values**power for values, power in powers))


def poly_range(poly: Poly, of_atom: Callable[[Atom], Interval]) -> Interval:
    values = Interval.point(poly.offset)
    for monomial, value in poly.terms.items():
        if monomial and (values := values + monomial_range(monomial, of_atom).scaled(value)).is_everything:
            break
    return values
