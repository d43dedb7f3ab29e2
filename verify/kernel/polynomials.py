"""Sums of monomials with rational coefficients. A monomial is a product of powers of atoms, times a word of matrices.

An atom is a term that arithmetic cannot take apart. A sum that is divided by is one too, and so is a prime under a
root. The atom bᵐ to the power c stands for the principal value of b^(cm), so that exponents add for any base.
"""

from collections.abc import Iterable
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx
from quicktions import Fraction

from verify.kernel.forms import joined
from verify.terms import IMAGINARY, ONE, PI, ZERO, Number, Shape, Term, apply, as_term, size_of

Powers = frozenset[tuple[Term, Fraction]]
Word = tuple[Term, ...]
Monomial = tuple[Powers, Word]
Poly = dict[Monomial, Fraction]  # never changed once made; among matrices, the empty word is the identity

E, MINUS_ONE = apply("exp", 1), as_term(-1)
_UNIT: Monomial = frozenset(), ()


def number(value: int | Fraction) -> Poly:
    return {_UNIT: Fraction(value)} if value else {}


def constant(poly: Poly) -> Fraction | None:
    return poly.get(_UNIT, Fraction(0)) if poly.keys() <= {_UNIT} else None


def whole(poly: Poly, low: int, high: int) -> int | None:
    value = constant(poly)
    return int(value) if value is not None and value.denominator == 1 and low <= value <= high else None


def offset(poly: Poly) -> Fraction:
    return poly.get(_UNIT, Fraction(0))


def total(parts: Iterable[tuple[Poly, int | Fraction]]) -> Poly:
    """Of each part times its weight."""
    found: Poly = {}
    for poly, weight in parts:
        for monomial, value in poly.items():
            found[monomial] = found.get(monomial, 0) + value * weight
    return {monomial: value for monomial, value in found.items() if value}


def less(first: Poly, second: Poly) -> Poly:
    return total([(first, 1), (second, -1)])


def atoms_of(poly: Poly) -> set[Term]:
    return {atom for powers, word in poly for atom in (*dict(powers), *word)}


def leading(poly: Poly) -> Monomial:
    return max(poly, key=lambda one: (len(one[1]), sum(map(size_of, one[1])), bool(one[0]), hash(one)))


def split(atom: Term, power: Fraction) -> tuple[Term, Term]:
    """The base and the exponent that it stands for."""
    return (atom.children[0], Number(power) * atom.children[1]) if atom.op == "pow" else (atom, Number(power))


def term_of(poly: Poly, shape: Shape | None = None) -> Term:
    """The same term for the same polynomial. One of matrices needs its shape."""
    addends = []
    for (powers, word), value in sorted(poly.items(), key=lambda item: hash(item[0])):
        factors = [*[Number(value)] * (value != 1), *sorted((_power(*pair) for pair in powers), key=hash), *word]
        addends.append(
            joined("mul", [*factors, *[apply("identity", shape[0])]] if shape and not word else factors or [ONE])
        )
    return joined("add", addends) if addends else apply("zeros", *shape) if shape else ZERO


def _power(atom: Term, power: Fraction) -> Term:
    base, exponent = split(atom, power)
    if base == MINUS_ONE:
        return IMAGINARY if exponent == Number(Fraction(1, 2)) else apply("exp", IMAGINARY * PI * exponent)
    return apply("exp", exponent) if base == E else base if exponent == ONE else base**exponent


def factored(poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    """A number and the irreducible factors, by FLINT, of one with no word and no negative power."""
    atoms = sorted(atoms_of(poly), key=hash)
    unit = lcm(*(power.denominator for powers, _ in poly for _, power in powers))
    rows = {tuple(int(dict(powers).get(atom, 0) * unit) for atom in atoms): c for (powers, _), c in poly.items()}
    if max(map(sum, rows)) not in range(2, 40) or len(rows) > 200:
        return Fraction(1), [(poly, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
    content, factors = ring.from_dict({row: fmpq(c.numerator, c.denominator) for row, c in rows.items()}).factor()

    def restored(row: tuple[int, ...]) -> Monomial:
        return frozenset((atom, Fraction(int(k), unit)) for atom, k in zip(atoms, row, strict=True) if k), ()

    polys = [({restored(row): _fraction(c) for row, c in one.to_dict().items()}, int(k)) for one, k in factors]
    return _fraction(content), polys


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))
