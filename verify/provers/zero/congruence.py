"""Atoms with one operator are equal if their arguments are, even where that takes a zero test to see."""

from itertools import combinations

from verify.operators import is_complex, is_infinite, loose_shape, same_shape
from verify.provers.algebra.normal import FORMULAS
from verify.provers.algebra.parts import replaced
from verify.provers.algebra.polynomials import Atom, Poly
from verify.provers.algebra.ratios import power_term
from verify.provers.algebra.scopes import canonically_named, is_over_outcomes
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Bind, Number, Role, Symbol, Term, apply, children, op_of, substitute

MAX_PAIRS = 40
_NOT_VALUES = ("partial", "lambda", "law_of", "cases", "derivative", "antiderivative")


def merged(poly: Poly, simplifier: Simplifier) -> Term | None:
    twins: dict[Atom, Atom] = {}
    pairs = [
        (a, b) for a, b in combinations(poly.atoms, 2) if _may_agree(a.term, b.term) and a.divisible == b.divisible
    ]
    for first, second in pairs[:MAX_PAIRS]:
        if first not in twins and second not in twins:
            agree = simplifier.work.attempt(lambda: _agree(first.term, second.term, simplifier), 0.3)  # noqa: B023
            twins.update({second: first} if agree else {})
    if not twins:
        return None
    return replaced(poly, lambda atom, power: power_term(twins[atom], power) if atom in twins else None)


def _may_agree(first: Term, second: Term) -> bool:
    """A cheap look for arguments that plainly differ."""
    if op_of(first) != op_of(second) or not op_of(first) or len(children(first)) != len(children(second)):
        return False
    if op_of(first) in _NOT_VALUES or op_of(first).endswith("_law") or is_complex(first) != is_complex(second):
        return False
    return all(
        a == b or not (_is_rigid(a) and _is_rigid(b)) for a, b in zip(children(first), children(second), strict=True)
    )


def _is_rigid(term: Term) -> bool:
    return isinstance(term, Number) or (isinstance(term, Symbol) and term.role is not Role.VARIABLE)


def _agree(first: Term, second: Term, simplifier: Simplifier) -> bool:
    assert isinstance(first, Apply | Bind) and isinstance(second, Apply | Bind)
    if is_over_outcomes(first):
        simplifier = simplifier.surely()
    if not all(_are_equal(a, b, simplifier) for a, b in zip(first.args, second.args, strict=True)):
        return False
    if not isinstance(first, Bind) or not isinstance(second, Bind):
        return True
    if (first.variable.shape, first.variable.kind) != (second.variable.shape, second.variable.kind):
        return False
    shared = simplifier.fresh(first.variable, first, second, first.body, second.body)
    bodies = Apply("and", tuple(substitute(binder.body, {binder.variable: shared}) for binder in (first, second)))
    both = canonically_named(Bind(first.op, shared, bodies, first.args))
    one, other = children(both.body)
    return _are_equal(one, other, simplifier.inside(both))


def _are_equal(first: Term, second: Term, simplifier: Simplifier) -> bool:
    if first == second:
        return True
    if is_infinite(first) or is_infinite(second) or not same_shape(loose_shape(first), loose_shape(second)):
        return False
    if op_of(first) in FORMULAS or op_of(second) in FORMULAS:
        return simplifier.holds(apply("iff", first, second))
    return simplifier.is_zero(first - second)
