"""Whether a rational function takes only integer values."""

from itertools import product
from math import lcm, prod

from verify.operators import is_scalar, kind_of
from verify.provers.algebra.polynomials import UNIT, Atom, Exponent, Poly
from verify.provers.algebra.ratios import MINUS_ONE, Ratio, power_term
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Kind

MAX_GRID = 500


def is_integer(ratio: Ratio, simplifier: Simplifier) -> bool:
    if ratio.bottom != UNIT:
        return False
    poly = ratio.top
    if _is_integer_valued(poly, simplifier):
        return True
    for known in simplifier.knowledge.integers:
        multiple = poly.terms.get(max(known.terms), 0) / known.leading
        if multiple and multiple.denominator == 1 and _is_integer_valued(poly - known.scaled(multiple), simplifier):
            return True
    return False


def _is_integer_valued(poly: Poly, simplifier: Simplifier) -> bool:
    """A polynomial in integers is an integer everywhere if it is one on a grid as wide as its degrees."""
    if not all(_is_whole(atom, power, simplifier) for monomial in poly.terms for atom, power in monomial):
        return _is_multiple_of_powers(poly, simplifier)
    modulus = lcm(*(value.denominator for value in poly.terms.values()))
    if modulus == 1:
        return True
    is_polynomial = all(power.denominator == 1 and power > 0 for monomial in poly.terms for _, power in monomial)
    if not is_polynomial or not all(_is_whole(atom, 1, simplifier) for atom in poly.atoms):
        return False
    widths = [min(modulus, int(max(poly.by_power(atom))) + 1) for atom in poly.atoms]
    if prod(widths) > MAX_GRID:
        return False
    for point in product(*map(range, widths)):
        at = dict(zip(poly.atoms, point, strict=True))
        parts = (c * prod(pow(at[atom], int(k), modulus) for atom, k in m) for m, c in poly.terms.items())
        if sum(parts) % 1:
            return _is_multiple_of_powers(poly, simplifier)
    return True


def _is_multiple_of_powers(poly: Poly, simplifier: Simplifier) -> bool:
    """Sums of terms such as 2ⁿ/2, where a power that is large enough absorbs the denominator."""
    for monomial, value in poly.terms.items():
        for atom, power in monomial:
            if not _is_whole(atom, power, simplifier):
                return False
            match power_term(atom, power):
                case Apply("pow", (base, exponent)) if atom.divisible and (number := simplifier.number(base)):
                    least = simplifier.range(exponent).low
                    value *= number ** int(min(least, 64)) if least > 0 else 1
        if value.denominator > 1:
            return False
    return True


def _is_whole(atom: Atom, power: Exponent, simplifier: Simplifier) -> bool:
    term = power_term(atom, power) if atom.divisible else atom.term
    if power < 0 and not atom.divisible:
        return False
    if kind_of(term) <= Kind.INTEGER or (power.denominator == 1 and power > 0 and _is_given(atom, simplifier)):
        return True
    if not isinstance(term, Apply) or not all(map(is_scalar, term.args)):
        return False
    if term.op == "pow":
        base, exponent = term.args
        is_natural = base == MINUS_ONE or simplifier.signs(exponent) <= {0, 1}
        return not (atom.divisible and atom.period == 1) and is_natural and all(map(simplifier.is_integer, term.args))
    if term.op == "cases":
        return all(map(simplifier.is_integer, term.args[::2]))
    return term.op in ("gamma", "binomial", "abs", "max", "min") and all(map(simplifier.is_integer, term.args))


def _is_given(atom: Atom, simplifier: Simplifier) -> bool:
    return Poly.of(atom) in simplifier.knowledge.integers
