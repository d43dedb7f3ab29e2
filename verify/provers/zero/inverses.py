"""Zero tests that undo a function: square away a root, exponentiate logarithms, take the cosine of angles."""

from collections.abc import Callable

from quicktions import Fraction

from verify.provers.algebra.polynomials import Monomial, Poly
from verify.provers.algebra.ratios import poly_term, quotient
from verify.provers.simplifier import Simplifier
from verify.terms import PI, apply, children, op_of

Test = Callable[[Poly, "Simplifier"], bool]
MAX_MULTIPLE = 12
MAX_TERMS, MAX_ROOTS = 30, 6  # of a polynomial that is squared


def by_squares(poly: Poly, simplifier: Simplifier) -> bool:
    """a + b = 0 if a² = b² and the two are not of one strict sign."""
    if not simplifier.signer.is_real(poly) or len(poly) > MAX_TERMS or sum(a.cyclic for a in poly.atoms) > MAX_ROOTS:
        return False
    for atom in reversed(poly.atoms):
        parts = poly.by_power(atom)
        if atom.cyclic and parts.keys() <= {0, Fraction(atom.period, 2)}:
            rest = parts.get(0, Poly({}))
            root = poly - rest
            return simplifier.is_zero(quotient(root * root - rest * rest).term) and _are_opposed(root, rest, simplifier)
    return False


def _are_opposed(first: Poly, second: Poly, simplifier: Simplifier) -> bool:
    signs = simplifier.signer.signs
    if not (signs(first) & signs(second)) - {0}:
        return True
    if len(side := signs(first) - {0}) == 1:
        return simplifier.holds(apply("le", min(side) * poly_term(second), 0))
    return simplifier.holds(apply("le", poly_term(first) * poly_term(second), 0))


def _is_one_of(monomial: Monomial, *ops: str) -> bool:
    return len(monomial) == 1 and monomial[0][1] == 1 and op_of(monomial[0][0].term) in ops


def _whole_multiples(poly: Poly, simplifier: Simplifier, *ops: str) -> Poly | None:
    """The polynomial scaled so that its terms in these functions have small coprime whole coefficients."""
    chosen = Poly({monomial: value for monomial, value in poly.terms.items() if _is_one_of(monomial, *ops)})
    if not chosen or not simplifier.signer.is_real(poly):
        return None
    return poly.scaled(1 / chosen.scale) if max(map(abs, chosen.primitive.terms.values())) <= MAX_MULTIPLE else None


def _in_each_coefficient(test: Test, *ops: str) -> Test:
    """x·A + y·B = 0 if A = B = 0, where A and B are linear in these functions and π."""

    def tested(poly: Poly, simplifier: Simplifier) -> bool:
        parts = poly.collected({atom for atom in poly.atoms if op_of(atom.term) in ops})
        is_split = len(parts) > 1 and all(len(part) > 1 for part in parts)
        return all(test(part, simplifier) for part in parts) if is_split else test(poly, simplifier)

    return tested


def _by_logarithms(poly: Poly, simplifier: Simplifier) -> bool:
    scaled = _whole_multiples(poly, simplifier, "log")
    if scaled is None or any(op_of(a.term) == "log" and not _is_one_of(m, "log") for m in poly.terms for a, _ in m):
        return False
    power = 2 if any(op_of(a.term) == "log" and op_of(children(a.term)[0]) == "abs" for a in poly.atoms) else 1
    return simplifier.is_zero(apply("exp", power * poly_term(scaled)) - 1)


def _by_angles(poly: Poly, simplifier: Simplifier) -> bool:
    """An angle within a full turn of 0 is 0 if its cosine is 1, and within a half turn if its sine is 0."""
    if (scaled := _whole_multiples(poly, simplifier, "arcsin", "arctan")) is None:
        return False
    angle = poly_term(scaled)

    def is_within(bound: int) -> bool:
        return simplifier.signs(bound * PI - angle) == simplifier.signs(bound * PI + angle) == {1}

    if is_within(1):
        return simplifier.is_zero(apply("sin", angle))
    return is_within(2) and simplifier.is_zero(apply("cos", angle) - 1)


by_logarithms = _in_each_coefficient(_by_logarithms, "log")
by_angles = _in_each_coefficient(_by_angles, "arcsin", "arctan", "pi")
