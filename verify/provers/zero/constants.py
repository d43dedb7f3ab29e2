"""Polynomials whose coefficients are closed numbers that vanish: in a cyclotomic field, or by the evaluator."""

from contextlib import suppress
from math import lcm

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly
from quicktions import Fraction

from verify.numbers import Misfit, Undefined, Unknown
from verify.provers.algebra.polynomials import Atom, Exponent, Poly
from verify.provers.algebra.ratios import poly_term
from verify.provers.simplifier import Simplifier
from verify.terms import IMAGINARY, Apply, Bind, Number, apply, op_of, subterms

MAX_ORDER = 3000  # of a root of unity
_Roots = dict[Fraction, int]  # a sum of roots of unity, each by its fraction of a full turn


def by_coefficients(poly: Poly, simplifier: Simplifier) -> bool:
    closed = {atom for atom in poly.atoms if not any(isinstance(p, Bind) or p.free for p in subterms(atom.term))}
    parts = poly.collected(closed)
    return all(len(part) > 1 for part in parts) and all(_is_zero(part, simplifier) for part in parts)


def _is_zero(constant: Poly, simplifier: Simplifier) -> bool:
    simplifier.spend(20 + len(constant))
    cyclotomic = {atom for atom in constant.atoms if all(_roots(atom, k) for k in constant.by_power(atom) if k)}
    if all(map(_vanishes_in_field, constant.collected(cyclotomic))):
        return True
    from verify.evaluate import holds_at

    with suppress(Unknown, Undefined, Misfit):
        return holds_at(apply("eq", poly_term(constant), 0), {})
    return False


def _roots(atom: Atom, power: Exponent) -> _Roots | None:
    """i, a root of unity, or the square root of a small prime by its Gauss sum."""
    if atom.term == IMAGINARY:
        return {Fraction(power, 4): 1}
    if op_of(atom.term) == "exp" and atom.period == 1:
        return {Fraction(power, 2): 1}
    match atom.term:
        case Apply("pow", (Number(p), _)) if atom.period == 1 and 2 * power == 1 and p in range(2, 60):
            if p == 2:
                return {Fraction(1, 8): 1, Fraction(-1, 8): 1}
            if fmpz(int(p)).is_prime():
                quarter = Fraction(int(p % 4 == 3), 4)
                return {k / p - quarter: int(fmpz(k).jacobi(int(p))) for k in range(1, int(p))}
    return None


def _vanishes_in_field(poly: Poly) -> bool:
    sums = {item: _roots(*item) or {} for monomial in poly.terms for item in monomial}
    order = lcm(*(turn.denominator for roots in sums.values() for turn in roots))
    if order > MAX_ORDER:
        return False
    modulus, total = fmpq_poly(fmpz_poly.cyclotomic(order)), fmpq_poly()
    for monomial, value in poly.terms.items():
        part = fmpq_poly([fmpq(value.numerator, value.denominator)])
        for item in monomial:
            coefficients = [0] * order
            for turn, count in sums[item].items():
                coefficients[int(turn * order) % order] += count
            part = part * fmpq_poly(coefficients) % modulus
        total += part
    return bool(total == 0)
