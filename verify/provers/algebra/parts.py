"""Ways to take a rational function apart, for those who work on terms."""

from collections import Counter
from collections.abc import Callable
from math import lcm

from quicktions import Fraction

from verify.provers.algebra.polynomials import NOTHING, UNIT, Atom, Exponent, Monomial, Poly
from verify.provers.algebra.ratios import Ratio, poly_term, power_term, product, quotient, total
from verify.provers.simplifier import Simplifier
from verify.terms import ZERO, Number, Term, subterms


def summands(ratio: Ratio, depends: Callable[[Term], bool], simplifier: Simplifier) -> list[tuple[Term, Term]]:
    varying = {atom for atom in ratio.atoms if depends(atom.term)}
    steady_bottom, varying_bottom = ratio.bottom, UNIT
    if varying.intersection(ratio.bottom.atoms):
        number, found = simplifier.factorise(ratio.bottom)
        steady_bottom = Poly.constant(number)
        for factor, power in found:
            if varying.intersection(factor.atoms):
                varying_bottom *= factor**power
            else:
                steady_bottom *= factor**power
    groups: dict[Monomial, dict[Monomial, Fraction]] = {}
    for monomial, value in ratio.top.terms.items():
        rest = tuple(item for item in monomial if item[0] in varying)
        groups.setdefault(rest, {})[tuple(item for item in monomial if item[0] not in varying)] = value
    return [
        (quotient(Poly(terms), steady_bottom).term, quotient(Poly({rest: Fraction(1)}), varying_bottom).term)
        for rest, terms in sorted(groups.items())
    ]


def factors(ratio: Ratio, simplifier: Simplifier) -> list[tuple[Term, int]]:
    if not ratio.top:
        return [(ZERO, 1)]
    (above, top), (below, bottom) = simplifier.factorise(ratio.top), simplifier.factorise(ratio.bottom)
    powers = Counter(dict(top))
    powers.subtract(dict(bottom))
    number: list[tuple[Term, int]] = [(Number(above / below), 1)] if above != below else []
    return number + [(poly_term(factor), power) for factor, power in powers.items() if power]


def coefficients(ratio: Ratio, variable: Term) -> list[Term] | None:
    units = {atom: power_term(atom, step) for atom, step in _steps(ratio).items()}
    if any(variable != unit and variable in subterms(unit) for unit in units.values()):
        return None
    atom = next((atom for atom, unit in units.items() if unit == variable), None)
    if atom is None:
        return [ratio.term]
    parts = {power / _steps(ratio)[atom]: part for power, part in ratio.top.by_power(atom).items()}
    if atom in ratio.bottom.atoms or min(parts) < 0 or max(parts) > 1000:
        return None
    return [quotient(parts.get(Fraction(k), NOTHING), ratio.bottom).term for k in range(int(max(parts)) + 1)]


def atoms(ratio: Ratio) -> list[Term]:
    return [power_term(atom, step) for atom, step in _steps(ratio).items()]


def _steps(ratio: Ratio) -> dict[Atom, Fraction]:
    """For each atom, the power of it that all its powers here are whole multiples of."""
    steps = dict.fromkeys(ratio.atoms, 1)
    for monomial in (*ratio.top.terms, *ratio.bottom.terms):
        for atom, power in monomial:
            steps[atom] = lcm(steps[atom], power.denominator)
    return {atom: Fraction(1, step) for atom, step in steps.items()}


def replaced(poly: Poly, replacement: Callable[[Atom, Exponent], Term | None]) -> Term:
    """The polynomial as a term, with something else for each power of an atom that `replacement` answers for."""
    return total(
        product([Number(value), *(replacement(atom, power) or power_term(atom, power) for atom, power in monomial)])
        for monomial, value in poly.terms.items()
    )
