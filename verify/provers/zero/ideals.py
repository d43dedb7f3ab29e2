"""Membership in the ideal of the equations that no substitution could use."""

from typing import Any

from flint import fmpz_mpoly_ctx, fmpz_mpoly_vec

from verify.provers.algebra.polynomials import Atom, Poly, Ring
from verify.provers.algebra.ratios import poly_term
from verify.provers.simplifier import Simplifier
from verify.provers.zero.expansion import ANGLES
from verify.terms import mentions

MAX_ATOMS, MAX_DEGREE = 12, 40
_LIMITS = (40, 300, 400)  # polynomials in the basis, terms in one, bits in a coefficient


def by_equations(poly: Poly, simplifier: Simplifier) -> bool:
    atoms, unused, generators = set(poly.atoms), list(simplifier.knowledge.equations.values()), list[Poly]()
    atoms.update(inner for atom in poly.atoms if atom.period for inner in atom.wrapped.atoms)
    while linked := [equation for equation in unused if atoms.intersection(equation.atoms)]:
        unused = [equation for equation in unused if equation not in linked]
        generators += linked
        atoms.update(atom for equation in linked for atom in equation.atoms)
    if not generators:
        return False
    if poly.primitive in (generator.primitive for generator in generators):
        return True
    generators += [_relation(atom) for atom in sorted(atoms) if atom.period]
    polys = [_without_negative_powers(part).primitive for part in (poly, *generators) if part]
    ring = Ring(*polys)
    context = fmpz_mpoly_ctx.get(("x", len(ring.steps)), "degrevlex")
    target, *others = [_whole(ring.into(part), context) for part in polys]
    if len(ring.steps) > MAX_ATOMS or max(part.total_degree() for part in (target, *others)) > MAX_DEGREE:
        return False
    simplifier.spend(20 * len(polys))
    if target.reduction_primitive_part(fmpz_mpoly_vec(others, context)) == 0:
        return True
    basis, _ = fmpz_mpoly_vec(others, context).buchberger_naive(limits=_LIMITS)
    return any(power.reduction_primitive_part(basis) == 0 for power in (target, target * target))


def by_known_angles(poly: Poly, simplifier: Simplifier) -> bool:
    """Equations speak of the sine and cosine of plain angles, so the polynomial must too."""
    knowledge = simplifier.knowledge
    if not any(mentions(term, "sin", "cos") for term in (*knowledge.values, *knowledge.equations)):
        return False
    expanded = simplifier.ratio(simplifier.knowing(ANGLES).simplify(poly_term(poly))).top
    return not expanded or (expanded != poly and by_equations(expanded, simplifier))


def _relation(atom: Atom) -> Poly:
    return Poly.of(atom, atom.period) * atom.wrapped.bottom - atom.wrapped.top


def _without_negative_powers(poly: Poly) -> Poly:
    return poly.scaled(1, tuple((atom, -power) for atom, power in poly.content if power < 0))


def _whole(element: Any, context: Any) -> Any:
    return context.from_dict({powers: value.p for powers, value in element.terms()})
