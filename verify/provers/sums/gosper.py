"""Gosper's algorithm with unknown weights, which is also the step of Zeilberger's. It is algebra in free variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod
from operator import add, mul
from typing import Any

from flint import fmpq_mpoly_ctx

from verify.numbers.scalars import fraction, rational
from verify.provers.algebra.ratios import product, total
from verify.provers.work import Exhausted
from verify.terms import Apply, Number, Symbol, Term

Polynomial = Any  # an fmpq_mpoly whose first variable is the index

MAX_DEGREE = 16
_MAX_TERMS = 2000


@dataclass(frozen=True)
class Quotient:
    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial) -> Quotient:
        if len(top) + len(bottom) > _MAX_TERMS or bottom == 0:
            raise Exhausted
        common = top.gcd(bottom)
        return Quotient(top / common, bottom / common)

    def __add__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + Quotient(-other.top, other.bottom)

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Quotient) -> Quotient:
        return self * Quotient(other.bottom, other.top)

    def shifted(self, steps: int) -> Quotient:
        return Quotient(_shifted(self.top, steps), _shifted(self.bottom, steps))


class Field:
    """Rational functions of an index and of the other atoms of some terms, each taken as a free variable."""

    def __init__(self, index: Symbol, terms: Iterable[Term]) -> None:
        self.atoms = list(dict.fromkeys([index, *(atom for term in terms for atom in _atoms(term))]))
        self.context = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "lex")
        self.one = self.context.constant(1)

    def quotient(self, term: Term) -> Quotient:
        unit = Quotient(self.one, self.one)
        match term:
            case Number(value):
                return Quotient(self.one * rational(value), self.one)
            case Apply("add", args):
                return reduce(add, map(self.quotient, args), unit - unit)
            case Apply("mul", args):
                return reduce(mul, map(self.quotient, args), unit)
            case Apply("neg", (x,)):
                return self.quotient(-1 * x)
            case Apply("div", (x, y)):
                return self.quotient(x) / self.quotient(y)
            case Apply("pow", (x, Number(power))) if _is_expanded(term):
                whole = reduce(mul, [self.quotient(x)] * abs(int(power)), unit)
                return whole if power >= 0 else unit / whole
        return Quotient(self.context.gen(self.atoms.index(term)), self.one)

    def term(self, polynomial: Polynomial) -> Term:
        return total(
            product([Number(fraction(c)), *(atom ** int(e) for atom, e in zip(self.atoms, powers, strict=True) if e)])
            for powers, c in polynomial.terms()
        )


def _is_expanded(power: Apply) -> bool:
    exponent = power.args[1]
    return isinstance(exponent, Number) and exponent.value.denominator == 1


def _atoms(term: Term) -> Iterator[Term]:
    if isinstance(term, Apply) and term.op == "pow" and _is_expanded(term):
        if abs(term.args[1].value) > 4 * MAX_DEGREE:  # type: ignore[attr-defined]
            raise Exhausted
        yield from _atoms(term.args[0])
    elif isinstance(term, Apply) and term.op in ("add", "mul", "neg", "div"):
        for arg in term.args:
            yield from _atoms(arg)
    elif not isinstance(term, Number):
        yield term


def _shifted(polynomial: Polynomial, steps: int) -> Polynomial:
    index, *others = polynomial.context().gens()
    return polynomial.compose(index + steps, *others)


def _coefficients(polynomial: Polynomial) -> list[Polynomial]:
    rows: list[dict[tuple[int, ...], Any]] = [{} for _ in range(polynomial.degrees()[0] + 1)]
    for (degree, *others), coefficient in polynomial.terms():
        rows[degree][(0, *others)] = coefficient
    return [polynomial.context().from_dict(row) for row in rows]


def _whole(top: Polynomial, bottom: Polynomial) -> int | None:
    """The quotient, if it is an integer from 0 to `MAX_DEGREE`."""
    return next((n for n in range(MAX_DEGREE + 1) if top == n * bottom), None)


def certificate(ratio: Quotient, parts: Sequence[Quotient]) -> tuple[list[Quotient], Quotient] | None:
    """Weights w, the first of them 1, and an R such that R(k+1) × ratio - R(k) = Σ wᵢ × partᵢ.

    If `ratio` is h(k+1)/h(k), then R × h is an antidifference of the weighted sum of partᵢ × h.
    """
    common = reduce(lambda a, b: a * b / a.gcd(b), (part.bottom for part in parts))
    a, b, c = _normal_form(ratio * Quotient.of(common, _shifted(common, 1)))
    b = _shifted(b, -1)
    rights = [c * part.top * (common / part.bottom) for part in parts]
    if (degree := _degree_bound(a, b, max(right.degrees()[0] for right in rights))) > MAX_DEGREE:
        return None
    k, one = a.context().gen(0), a.context().constant(1)
    lefts = [a * (k + 1) ** j - b * k**j for j in range(degree + 1)]
    if (solution := _solved([*lefts, *(-right for right in rights[1:])], rights[0])) is None:
        return None
    x = reduce(add, (solution[j] * Quotient(k**j, one) for j in range(len(lefts))), Quotient(0 * one, one))
    weights, multiplier = [Quotient(one, one), *solution[len(lefts) :]], x * Quotient.of(b, c * common)
    error = multiplier.shifted(1) * ratio - multiplier - reduce(add, map(mul, weights, parts))
    return (weights, multiplier) if error.top == 0 else None


def _normal_form(ratio: Quotient) -> tuple[Polynomial, Polynomial, Polynomial]:
    """As a(k)/b(k) × c(k+1)/c(k), where a(k) has no factor in common with any b(k+j), j ≥ 0."""
    a, b, c = ratio.top, ratio.bottom, ratio.top.context().constant(1)
    above, below = ([_coefficients(factor) for factor, _ in side.factor()[1]] for side in (a, b))
    shifts = {
        _whole(f[-2] * g[-1] - g[-2] * f[-1], (len(f) - 1) * f[-1] * g[-1])
        for f in above
        for g in below
        if len(f) == len(g) > 1
    }
    for shift in sorted(shift for shift in shifts if shift):
        shared = a.gcd(_shifted(b, shift))
        a, b = a / shared, b / _shifted(shared, -shift)
        c *= prod(_shifted(shared, -step) for step in range(1, shift + 1))
    return a, b, c


def _degree_bound(a: Polynomial, b: Polynomial, target: int) -> int:
    """Of a polynomial x with a(k) x(k+1) - b(k) x(k) of the target degree."""
    first, second = _coefficients(a), _coefficients(b)
    if len(first) != len(second) or first[-1] != second[-1]:
        return int(target - max(len(first), len(second)) + 1)
    exceptional = _whole(second[-2] - first[-2], first[-1]) if len(first) > 1 else 0
    return int(max(target - len(first) + 2, -1 if exceptional is None else exceptional))


def _solved(columns: Sequence[Polynomial], target: Polynomial) -> list[Quotient] | None:
    """Coefficients, free of the index, that combine the columns into the target."""
    one = target.context().constant(1)
    zero = Quotient(0 * one, one)
    listed = [_coefficients(column) for column in (*columns, target)]
    rows = [[Quotient(c[d], one) if d < len(c) else zero for c in listed] for d in range(max(map(len, listed)))]
    pivots: dict[int, list[Quotient]] = {}
    for row in reversed(rows):
        for column, pivot in pivots.items():
            row = _eliminated(row, pivot, column)
        if (lead := next((j for j, entry in enumerate(row) if entry.top != 0), None)) == len(columns):
            return None
        if lead is not None:
            row = [entry / row[lead] for entry in row]
            pivots = {column: _eliminated(pivot, row, lead) for column, pivot in pivots.items()} | {lead: row}
    return [pivots[j][-1] if j in pivots else zero for j in range(len(columns))]


def _eliminated(row: list[Quotient], pivot: list[Quotient], column: int) -> list[Quotient]:
    return row if row[column].top == 0 else [x - row[column] * y for x, y in zip(row, pivot, strict=True)]
