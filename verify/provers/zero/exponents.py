"""Exponentials whose exponents are linearly related, and trigonometry by way of complex exponentials."""

from collections.abc import Iterator
from itertools import permutations

from quicktions import Fraction

from verify.operators import is_complex
from verify.provers.algebra.parts import replaced
from verify.provers.algebra.polynomials import UNIT, Atom, Exponent, Poly, cancel
from verify.provers.algebra.ratios import MINUS_ONE, Ratio, power_term, product, total
from verify.provers.simplifier import Simplifier
from verify.provers.zero.constants import by_coefficients
from verify.terms import IMAGINARY, ONE, PI, ZERO, Apply, Number, Term, apply, children, op_of

MAX_STEPS = 12


def gathered(poly: Poly, simplifier: Simplifier) -> Term | None:
    """xᵃ·xᵇ = xᵃ⁺ᵇ wherever the left is defined, even if the sign of x forbids the way back."""
    bases = {children(atom.term)[0] for atom in poly.atoms if op_of(atom.term) == "pow" and not atom.divisible}
    parts = []
    for monomial, value in poly.terms.items():
        exponents: dict[Term, Term] = {}
        others = []
        for atom, power in monomial:
            base, exponent = children(atom.term) if op_of(atom.term) == "pow" else (atom.term, ONE)
            if base in bases and not (atom.divisible and (op_of(atom.term) == "exp" or base == MINUS_ONE)):
                exponents[base] = exponents.get(base, ZERO) + exponent * power
            else:
                others.append(power_term(atom, power))
        parts.append(product([Number(value), *others, *(base**exponent for base, exponent in exponents.items())]))
    return total(parts) if bases and simplifier.ratio(total(parts)).top != poly else None


def lowered(poly: Poly, simplifier: Simplifier) -> Term | None:
    """xᵃ⁺ᵏ = xᵃ·xᵏ for a natural k, if xᵃ occurs too and so is known to be defined."""
    powers = [atom.term for atom in poly.atoms if op_of(atom.term) == "pow" and not atom.divisible]
    values = {}
    for high, low in permutations(powers, 2):
        (base, above), (other, below) = children(high), children(low)
        if base == other and (steps := simplifier.number(above - below)) is not None and steps in range(1, MAX_STEPS):
            values[high] = low * base**steps
    return replaced(poly, lambda atom, k: values[atom.term] ** k if atom.term in values else None) if values else None


def independent(poly: Poly, simplifier: Simplifier) -> Term | None:
    """Rewrite each power whose exponent is a rational combination of the exponents of others with its base."""
    families: dict[tuple[Term, ...], dict[Term, Ratio]] = {}
    for atom in poly.atoms:
        if atom.divisible and not atom.period:
            *base, exponent = children(atom.term)
            families.setdefault(tuple(base), {ONE: Ratio(UNIT)})[exponent] = simplifier.ratio(exponent)
    values = {
        (*base, exponent): combination
        for base, exponents in families.items()
        if any(ratio.bottom != UNIT for ratio in exponents.values())
        for exponent, combination in _dependences(exponents)
    }

    def replacement(atom: Atom, power: Exponent) -> Term | None:
        if not atom.divisible or (combination := values.get(children(atom.term))) is None:
            return None
        base = children(atom.term)[:-1]
        return product(apply(op_of(atom.term), *base, power * weight * part) for part, weight in combination.items())

    return replaced(poly, replacement) if values else None


def _dependences(exponents: dict[Term, Ratio]) -> Iterator[tuple[Term, dict[Term, Fraction]]]:
    common = UNIT
    for ratio in exponents.values():
        common *= cancel(ratio.bottom, common)[0]
    basis: list[tuple[Poly, dict[Term, Fraction]]] = []  # in echelon form, each with what it is made of
    for exponent, ratio in exponents.items():
        if (cleared := ratio * Ratio(common)).bottom != UNIT:
            continue
        rest, weights = cleared.top, {exponent: Fraction(1)}
        for vector, made_of in basis:
            if share := rest.terms.get(max(vector.terms), 0) / vector.leading:
                rest -= vector.scaled(share)
                weights |= {part: weights.get(part, 0) - share * weight for part, weight in made_of.items()}
        if rest:
            basis.append((rest, weights))
        else:
            yield exponent, {part: -weight for part, weight in weights.items() if part != exponent and weight}


def by_exponentials(poly: Poly, simplifier: Simplifier) -> bool:
    def replacement(atom: Atom, power: Exponent) -> Term | None:
        match power_term(atom, power) if atom.divisible else atom.term:
            case Apply("cos" | "sin" as op, (x,)):
                ahead, back = apply("exp", IMAGINARY * x), apply("exp", -(IMAGINARY * x))
                return ((ahead + back) / 2 if op == "cos" else (ahead - back) / (2 * IMAGINARY)) ** power
            case Apply("pow", (base, exponent)) if base == MINUS_ONE and not atom.divisible:
                return apply("exp", IMAGINARY * PI * exponent * power)
            case Apply("pow", (base, exponent)) if is_complex(base) and not base.free:
                return apply("exp", exponent * power * apply("log", base)) if simplifier.is_nonzero(base) else None
        return None

    if not any(is_complex(atom.term) or replacement(atom, 1) for atom in poly.atoms):
        return False
    poly = simplifier.ratio(simplifier.simplify(replaced(poly, replacement))).top
    if poly and (reduced := independent(poly, simplifier)):
        poly = simplifier.ratio(simplifier.simplify(reduced)).top
    return not poly or by_coefficients(poly, simplifier)
