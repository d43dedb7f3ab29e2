"""Relate the values of Γ or ψ in one polynomial: by whole steps, Gauss's multiplication, and reflection."""

from itertools import permutations

from quicktions import Fraction

from verify.provers.algebra.parts import replaced
from verify.provers.algebra.polynomials import Poly
from verify.provers.algebra.ratios import product, total
from verify.provers.scalars.special import MAX_STEPS, gamma, polygamma_steps, rising
from verify.provers.simplifier import Simplifier
from verify.terms import FALSE, PI, ZERO, Number, Term, apply, as_term, children, op_of

MAX_MULTIPLE = 6


def aligned(poly: Poly, simplifier: Simplifier) -> Term | None:
    atoms = [atom.term for atom in poly.atoms if op_of(atom.term) in ("gamma", "polygamma")]
    pairs = [
        (first, second)
        for first, second in permutations(atoms, 2)
        if children(first)[:-1] == children(second)[:-1] and all(isinstance(k, Number) for k in children(first)[:-1])
    ]
    for relate in (_stepped, _multiplied, _reflected):
        values: dict[Term, Term] = {}
        for first, second in pairs:
            if first not in values and second not in values and (value := relate(first, second, simplifier)):
                values[first] = value
        if values:
            return replaced(poly, lambda atom, power: values[atom.term] ** power if atom.term in values else None)  # noqa: B023
    return None


def _order(term: Term) -> int | None:
    order = children(term)[0]
    return int(order.value) if op_of(term) == "polygamma" and isinstance(order, Number) else None


def _stepped(term: Term, other: Term, simplifier: Simplifier) -> Term | None:
    x = children(term)[-1]
    steps = simplifier.number(children(other)[-1] - x)
    if steps is None or steps not in range(1, 2 * MAX_STEPS):
        return None
    if (order := _order(term)) is None:
        return other / rising(x, int(steps))
    return other - polygamma_steps(order, x, int(steps))


def _multiplied(term: Term, other: Term, simplifier: Simplifier) -> Term | None:
    x, y = children(term)[-1], children(other)[-1]
    x_part, y_part = (z - simplifier.ratio(z).offset for z in (x, y))
    if not x.free or not y.free or (multiple := simplifier.number(x_part / y_part)) is None:
        return None
    if not 1 < (k := abs(multiple.numerator)) <= MAX_MULTIPLE:
        return None
    simplifier.uses("Gauss's multiplication formula")
    shares = [(x + j) / k for j in range(k)]
    if (order := _order(term)) is None:
        return k ** (x - Fraction(1, 2)) * (2 * PI) ** Fraction(1 - k, 2) * product(map(gamma, shares))
    mean = total(apply("polygamma", order, share) for share in shares) / as_term(k) ** (order + 1)
    return mean + (ZERO if order else apply("log", k))


def _reflected(term: Term, other: Term, simplifier: Simplifier) -> Term | None:
    x, y = children(term)[-1], children(other)[-1]
    whole, sine = simplifier.number(x + y), apply("sin", PI * y)
    if whole is None or whole not in range(-MAX_STEPS, MAX_STEPS):
        return None
    if not simplifier.is_nonzero(sine) and simplifier.simplify(apply("integer", y)) != FALSE:
        return None
    if (order := _order(term)) not in (None, 0, 1):
        return None
    simplifier.uses("Euler's reflection formula")
    if order is None:
        return PI / (sine * other) * rising(1 - y, int(whole) - 1)
    mirrored = (PI / sine) ** 2 - other if order else other + PI * apply("cot", PI * y)
    return mirrored + polygamma_steps(order, 1 - y, int(whole) - 1)
