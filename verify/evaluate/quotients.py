"""Quotients of polynomials with algebraic coefficients, whose variables are closed terms such as π or log 2.

Equal quotients mean equal numbers; unequal ones mean nothing.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import reduce
from operator import mul
from typing import Any

from flint.types._gr import gr_complex_qqbar_ctx

from verify.numbers import OverBudget
from verify.numbers.scalars import rational
from verify.terms import Apply, Number, Term

FIELD = gr_complex_qqbar_ctx.new()
_Monomial = frozenset[tuple[Term, int]]
_Polynomial = dict[_Monomial, Any]
_CONSTANT: _Monomial = frozenset()


def _sum(*parts: tuple[_Monomial, Any]) -> _Polynomial:
    if len(parts) > 2000:
        raise OverBudget("an exact value is too long")
    total: _Polynomial = {}
    for monomial, coefficient in parts:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if not coefficient.is_zero()}


def _product(p: _Polynomial, q: _Polynomial) -> _Polynomial:
    return _sum(*((frozenset((Counter(dict(m)) + Counter(dict(n))).items()), p[m] * q[n]) for m in p for n in q))


@dataclass(frozen=True)
class Quotient:
    top: _Polynomial
    bottom: _Polynomial

    def __add__(self, other: Quotient) -> Quotient:
        top = _sum(*_product(self.top, other.bottom).items(), *_product(other.top, self.bottom).items())
        return Quotient(top, _product(self.bottom, other.bottom))

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def inverse(self) -> Quotient:
        return Quotient(self.bottom, self.top)

    def as_monomial(self) -> tuple[Any, dict[Term, int]] | None:
        """The coefficient and the exponents, which may be negative, if there is just one term."""
        if len(self.top) != 1 or len(self.bottom) != 1:
            return None
        ((above, a),), ((below, b),) = self.top.items(), self.bottom.items()
        exponents = Counter(dict(above))
        exponents.subtract(dict(below))
        return a / b, {term: k for term, k in exponents.items() if k}

    def as_line(self) -> dict[Term | None, Any] | None:
        """The coefficient of each variable, and under None the constant, if the number is affine in them."""
        if self.bottom.keys() != {_CONSTANT} or any(sum(k for _, k in monomial) > 1 for monomial in self.top):
            return None
        return {next((term for term, _ in m), None): c / self.bottom[_CONSTANT] for m, c in self.top.items()}

    def __pow__(self, k: int) -> Quotient:
        return reduce(mul, [self if k > 0 else self.inverse()] * abs(k), number(FIELD(1)))

    def algebraic(self) -> Any:
        """The number, if no variable is left in it."""
        if not self.top:
            return FIELD(0)
        monomial = next(iter(self.bottom))
        if self.top.keys() == self.bottom.keys() == {monomial}:
            return self.top[monomial] / self.bottom[monomial]
        return None


def number(x: Any) -> Quotient:
    return Quotient(_sum((_CONSTANT, x)), {_CONSTANT: FIELD(1)})


def variable(term: Term) -> Quotient:
    return Quotient({frozenset({(term, 1)}): FIELD(1)}, {_CONSTANT: FIELD(1)})


def reduced(polynomial: _Polynomial) -> _Polynomial:
    """With the powers of each `polynomial_root` brought below its degree."""
    for monomial, coefficient in polynomial.items():
        for root, power in monomial:
            if isinstance(root, Apply) and root.op == "polynomial_root" and power >= (degree := len(root.args) - 2):
                *lower, leading = (FIELD(rational(c.value)) for c in root.args[1:] if isinstance(c, Number))
                rest = monomial - {(root, power)}
                exponents = range(power - degree, power)
                parts = [
                    (rest | {(root, k)} if k else rest, -coefficient * c / leading)
                    for k, c in zip(exponents, lower, strict=True)
                ]
                return reduced(_sum(*polynomial.items(), (monomial, -coefficient), *parts))
    return polynomial
