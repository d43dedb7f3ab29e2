"""Derivatives by vectors and matrices.

The differential of f in a direction D is linear in D. Once it is written as tr(Gᵀ D), or as J D, the gradient is G
and the Jacobian is J.
"""

from verify.evidence.combination import starred
from verify.operators import NotDifferentiable, conditions, differential, is_scalar, loose_shape, zero_like
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.definiteness import is_regular
from verify.provers.matrices.indices import in_entries
from verify.provers.matrices.polynomials import spelled, total
from verify.provers.matrices.traces import is_finite_sum, word_of
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, Apply, Bind, Kind, Symbol, Term, apply, as_term, bind, mentions, substitute, subterms


def derivative(algebra: Algebra, term: Bind) -> Term | None:
    simplifier, variable, body, (at,) = algebra.simplifier, term.variable, term.body, term.args
    if all(map(is_scalar, subterms(body))) and is_scalar(variable):
        return None
    if mentions(body, "derivative"):
        body = simplifier.inside(term).in_case(*conditions(body)).simplify(body)
    direction = simplifier.fresh(Symbol("d", variable.shape), term, body, variable)
    try:
        change = differential(body, variable, ONE if is_scalar(variable) else direction)
    except NotDifferentiable:
        return None
    change = substitute(change, {variable: at})
    if not _determinants_are_nonzero(simplifier, term, body):
        return None
    if is_scalar(variable):
        return change
    if is_scalar(body):
        return _gradient(simplifier, change, direction)
    return _jacobian(algebra, change, direction) if loose_shape(body)[1] == variable.shape[1] == ONE else None


def _determinants_are_nonzero(simplifier: Simplifier, term: Bind, body: Term) -> bool:
    """Jacobi's formula needs an inverse, though a determinant has a derivative everywhere."""
    here = {term.variable: term.args[0]}
    varying = [
        part for part in subterms(body) if isinstance(part, Apply) and part.op == "det" and term.variable in part.free
    ]
    algebra = Algebra.of(simplifier.in_case(*conditions(substitute(term.body, here)))) if varying else None
    return not algebra or all(is_regular(algebra, algebra.expand(substitute(det.args[0], here))) for det in varying)


def _gradient(simplifier: Simplifier, change: Term, direction: Symbol, may_use_entries: bool = True) -> Term | None:
    parts = [zero_like(direction)]
    for coefficient, rest in simplifier.summands(change, lambda atom: direction in atom.free):
        gradient = _of_atom(simplifier, rest, direction)
        if gradient is None and may_use_entries:
            gradient = _gradient(simplifier, in_entries(rest, simplifier), direction, may_use_entries=False)
        if gradient is None:
            return None
        parts.append(coefficient * gradient)
    return total(parts)


def _of_atom(simplifier: Simplifier, atom: Term, direction: Symbol) -> Term | None:
    if isinstance(atom, Bind) and is_finite_sum(atom):
        inside = _gradient(simplifier.inside(atom), atom.body, direction)
        return inside and bind("sum", atom.variable, inside, *atom.args)
    if isinstance(atom, Apply) and atom.op == "expectation":
        inside = _gradient(simplifier.surely(), atom.args[0], direction)
        return inside and apply("expectation", inside)
    word = word_of(Algebra.of(simplifier), atom) or ()
    for way in (word, starred(word)):
        match [k for k, letter in enumerate(way) if direction in letter.term.free]:
            case [k] if way[k].term == direction:
                return spelled(starred(way[k + 1 :] + way[:k]), direction.shape[0])
    return None


def _jacobian(algebra: Algebra, change: Term, direction: Symbol) -> Term | None:
    simplifier, height = algebra.simplifier, loose_shape(change)[0]
    parts = [apply("zeros", height, direction.shape[0])]
    for word, coefficient in algebra.normal(change):
        varying = [letter for letter in word if direction in letter.term.free]
        if not varying:
            gradient = _gradient(simplifier, as_term(coefficient), direction)
            part = gradient and spelled(word) * apply("transpose", gradient)
        elif direction in as_term(coefficient).free:
            return None
        elif varying == [word[-1]] and word[-1].term == direction:
            part = coefficient * spelled(word[:-1], height)
        elif varying == [word[-1]] and isinstance(series := word[-1].term, Bind) and is_finite_sum(series):
            inside = _jacobian(Algebra.of(simplifier.inside(series)), series.body, direction)
            part = inside and coefficient * spelled(word[:-1]) * bind("sum", series.variable, inside, *series.args)
        else:
            part = _row_by_row(simplifier, coefficient * spelled(word), direction)
        if part is None:
            return None
        parts.append(part)
    return total(parts)


def _row_by_row(simplifier: Simplifier, change: Term, direction: Symbol) -> Term | None:
    k, height = simplifier.fresh(Symbol("k", kind=Kind.INTEGER), change), loose_shape(change)[0]
    inner = simplifier.in_case(apply("le", 1, k), apply("le", k, height))
    if not (row := _gradient(inner, apply("entry", change, k, 1), direction)):
        return None
    return bind("sum", k, apply("column", apply("identity", height), k) * apply("transpose", row), 1, height)
