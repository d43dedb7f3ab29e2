"""The zero test: what is tried on a difference that does not simplify to 0 by itself."""

from __future__ import annotations

from functools import partial

from verify.operators import is_scalar
from verify.provers.algebra.polynomials import Poly, raised
from verify.provers.algebra.ratios import poly_term
from verify.provers.simplifier import Simplifier
from verify.provers.splitting import by_cases
from verify.provers.theory import PROBABILITY
from verify.provers.zero import congruence, constants, exponents, flatness, gammas, ideals, inverses
from verify.provers.zero.expansion import EXPANDED, in_parts, is_expandable, written_out
from verify.terms import Kind, Role, Symbol, Term, apply, children, op_of

MAX_DEPTH = 6  # of zero tests that ask for zero tests
_ROUNDS, _SHORT = 6, 6
_SMOOTH = ("", "call", "member", "pow", "exp", "log", "gamma", "pi")  # unlikely to be 0 or constant in disguise
# Each gives a term of the same value with fewer unrelated atoms, or None.
_REWRITES = (
    in_parts,
    written_out,
    congruence.merged,
    gammas.aligned,
    exponents.gathered,
    exponents.lowered,
    exponents.independent,
)
# Each says whether an irreducible polynomial vanishes.
_TESTS = (
    exponents.by_exponentials,
    ideals.by_equations,
    ideals.by_known_angles,
    inverses.by_logarithms,
    inverses.by_angles,
    constants.by_coefficients,
    inverses.by_squares,
)


def is_zero(term: Term, simplifier: Simplifier) -> bool:
    simple = simplifier.simplify(term)
    if simplifier.knowledge.is_absurd or op_of(simple) == "zeros":
        return True
    if is_scalar(simple):
        if not (poly := _essence(simple, simplifier)):
            return True
        if _is_plainly_not_zero(poly, simplifier):
            return False
        simple = poly_term(poly)
    if (key := ("is zero", simple, simplifier.work.is_shallow)) not in simplifier.memo:
        if simplifier.work.depth >= MAX_DEPTH:
            return False
        simplifier.memo[key] = False
        simplifier.work.depth += 1
        try:
            simplifier.memo[key] = _vanishes(simple, simplifier)
        except BaseException:
            del simplifier.memo[key]
            raise
        finally:
            simplifier.work.depth -= 1
    return bool(simplifier.memo[key])


def _essence(term: Term, simplifier: Simplifier) -> Poly:
    """The numerator, without the atoms that divide it and are not 0."""
    poly = simplifier.ratio(term).top
    for _ in range(4):
        if not poly:
            break
        spare = [(a, k) for a, k in poly.content if k < 0 or simplifier.signer.is_nonzero(Poly.of(a, k))]
        poly = poly.scaled(1, raised(tuple(spare), -1)).primitive
        if poly == (poly := simplifier.ratio(poly_term(poly)).top):
            break
    return poly


def _is_plainly_not_zero(poly: Poly, simplifier: Simplifier) -> bool:
    is_free = all(isinstance(atom.term, Symbol) and not atom.term.random for atom in poly.atoms)
    if is_free and not simplifier.knowledge.ranges and simplifier.tied.isdisjoint(atom.term for atom in poly.atoms):
        return True
    return (len(poly) <= _SHORT and simplifier.signer.is_nonzero(poly)) or _has_loose_atom(poly, simplifier)


def _has_loose_atom(poly: Poly, simplifier: Simplifier) -> bool:
    """Whether some unknown stands in one atom alone, with nothing to tie it down or to cancel it."""
    for atom in poly.atoms:
        head = children(atom.term)[0] if op_of(atom.term) in ("call", "member") else atom.term
        others = frozenset().union(*(other.term.free for other in poly.atoms if other != atom))
        unknowns = (symbol for symbol in atom.term.free - others - simplifier.tied if not symbol.random)
        if any(
            symbol.role is Role.FUNCTION or (symbol == head and symbol.kind is not Kind.BOOLEAN) for symbol in unknowns
        ):
            coefficients = (part for power, part in poly.by_power(atom).items() if power)
            if op_of(atom.term) in _SMOOTH and any(map(_is_smooth_monomial, coefficients)):
                return True
    return False


def _is_smooth_monomial(poly: Poly) -> bool:
    return len(poly) == 1 and all(op_of(atom.term) in _SMOOTH for atom in poly.atoms)


def _vanishes(term: Term, simplifier: Simplifier) -> bool:
    if _by_theories(term, simplifier):
        return True
    work, original = simplifier.work, term
    if not is_scalar(term):
        return not work.is_shallow and by_cases(term, simplifier, lambda case: case.is_zero(term))
    if is_expandable(term):
        simplifier = simplifier.knowing(EXPANDED)
    poly = _essence(term, simplifier)
    for rewrite in _REWRITES:
        for _ in range(_ROUNDS):
            if not poly or (rewritten := work.shallowly(partial(rewrite, poly, simplifier))) is None:
                break
            poly = _essence(rewritten, simplifier)
    if not poly or _has_vanishing_factor(poly, simplifier):
        return True
    term = poly_term(poly)
    if term != original and _by_theories(term, simplifier):
        return True
    return not work.is_shallow and bool(
        work.attempt(lambda: by_cases(term, simplifier, lambda case: case.is_zero(term)), 0.85)
        or work.attempt(lambda: (merged := congruence.merged(poly, simplifier)) and simplifier.is_zero(merged))
        or work.attempt(lambda: flatness.by_derivative(poly, simplifier))
        or simplifier.follows(apply("eq", term, 0))
    )


def _has_vanishing_factor(poly: Poly, simplifier: Simplifier) -> bool:
    core = simplifier.ratio(poly_term(poly.without_content)).top
    if not core:
        return True
    if core != poly and simplifier.work.shallowly(lambda: simplifier.is_zero(poly_term(core))):
        return True
    factors = [factor for factor, _ in simplifier.factorise(poly)[1] if not _is_plainly_not_zero(factor, simplifier)]
    candidates = factors if len(factors) < 2 else [*factors, poly]
    return any(simplifier.work.shallowly(partial(test, part, simplifier)) for part in candidates for test in _TESTS)


def _by_theories(term: Term, simplifier: Simplifier) -> bool:
    return any(
        simplifier.work.attempt(partial(test, term, simplifier.surely() if module == PROBABILITY else simplifier), 0.7)
        for module, theory in simplifier.theories(term).items()
        for test in theory.zero_tests
    )
