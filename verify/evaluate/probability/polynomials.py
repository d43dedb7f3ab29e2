"""A random scalar is a polynomial in atoms, which a `Space` numbers. One that does not vary is a bare scalar."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from flint import acb, fmpq

from verify.numbers import OverBudget, Scalar

Monomial = tuple[int, ...]  # the numbers of its atoms, in order, each as often as its power
Random = Any  # a Polynomial or a Scalar

MAX_PRODUCTS = 60_000


class Polynomial:
    __slots__ = ("terms",)

    def __init__(self, terms: dict[Monomial, Scalar]) -> None:
        self.terms = terms

    def __add__(self, other: Random) -> Random:
        return collect([*self.terms.items(), *terms_of(other).items()])

    def __mul__(self, other: Random) -> Random:
        right = terms_of(other)
        if len(self.terms) * len(right) > MAX_PRODUCTS:
            raise OverBudget("a random term is too long to expand")
        return collect((tuple(sorted(m + n)), a * b) for m, a in self.terms.items() for n, b in right.items())

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Random:
        return self * -1

    def __sub__(self, other: Random) -> Random:
        return self + -other

    def __rsub__(self, other: Random) -> Random:
        return -self + other

    def __truediv__(self, other: Scalar) -> Random:
        return self * (fmpq(1) / other)

    def is_finite(self) -> bool:
        """As a ball answers, so that a `Matrix` can hold polynomials."""
        return all(isinstance(c, fmpq) or c.is_finite() for c in self.terms.values())


def collect(terms: Iterable[tuple[Monomial, Scalar]]) -> Random:
    total: dict[Monomial, Scalar] = {}
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    total = {monomial: coefficient for monomial, coefficient in total.items() if not coefficient == 0}  # noqa: SIM201  (a ball around 0 is neither)
    return Polynomial(total) if any(total) else total.get((), fmpq(0))


def total(parts: Iterable[Random]) -> Random:
    return collect(term for part in parts for term in terms_of(part).items())


def of_atoms(*atoms: int) -> Random:
    return Polynomial({tuple(sorted(atoms)): fmpq(1)}) if atoms else fmpq(1)


def terms_of(x: Random) -> dict[Monomial, Scalar]:
    return x.terms if isinstance(x, Polynomial) else {(): fmpq(x) if isinstance(x, int) else x}


def atoms_of(x: Random) -> list[int]:
    return sorted({atom for monomial in terms_of(x) for atom in monomial})


def varies(x: Random) -> bool:
    return isinstance(x, Polynomial)


def is_complex(x: Random) -> bool:
    return any(isinstance(coefficient, acb) for coefficient in terms_of(x).values())


def identity(x: Random) -> Hashable:
    """Equal only for equal polynomials. Two balls may look alike and enclose different numbers."""
    return frozenset((monomial, (c.p, c.q) if isinstance(c, fmpq) else id(c)) for monomial, c in terms_of(x).items())
