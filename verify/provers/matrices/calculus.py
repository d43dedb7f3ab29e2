"""Derivatives by vectors and matrices.

The differential of f in a direction D is linear in D. Once it is written as tr(Gᵀ D), or as J D, the gradient is G
and the Jacobian is J.
"""

from verify.evidence.combination import starred
from verify.operators import NotDifferentiable, conditions, differential, is_scalar, loose_shape, zero_like
from verify.provers.assembly import StandardSimplifier
from verify.provers.matrices import blocks
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.definiteness import is_regular
from verify.provers.matrices.indices import in_entries
from verify.provers.matrices.polynomials import spelled, total
from verify.provers.matrices.traces import is_finite_sum, word_of
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, Apply, Bind, Kind, Symbol, Term, apply, as_term, bind
from verify.terms.walk import children, mentions, op_of, rewrite, substitute, subterms


def derivative(algebra: Algebra, term: Bind) -> Term | None:
    simplifier, variable, body, (at,) = algebra.simplifier, term.variable, term.body, term.args
    if all(map(is_scalar, subterms(body))) and is_scalar(variable):
        return None
    if mentions(body, "derivative"):
        body = simplifier.inside(term).in_case(*conditions(body)).simplify(body)
    body = rewrite(body, _by_minors)
    direction = simplifier.fresh(Symbol("d", variable.shape), term, body, variable)
    try:
        change = differential(body, variable, ONE if is_scalar(variable) else direction)
    except NotDifferentiable:
        return None
    change = substitute(change, {variable: at})
    if not _has_rules_throughout(simplifier, term, body):
        return None
    if is_scalar(variable):
        return change
    if is_scalar(body):
        return _gradient(simplifier, change, direction)
    return _jacobian(algebra, change, direction) if loose_shape(body)[1] == variable.shape[1] == ONE else None


def _by_minors(term: Term) -> Term:
    """A small determinant as a polynomial in the entries, which has a derivative even where it is 0."""
    if op_of(term) != "det" or (count := blocks.count_of(loose_shape(*children(term))[0])) not in (2, 3):
        return term
    places = range(1, (count or 0) + 1)
    cells = [[apply("entry", *children(term), i, j) for j in places] for i in places]
    return blocks.determinant_of(Algebra.of(StandardSimplifier()), cells)


def _has_rules_throughout(simplifier: Simplifier, term: Bind, body: Term) -> bool:
    """The rules for determinants and for powers hold in fewer places than their derivatives exist."""
    here = {term.variable: term.args[0]}
    for part in subterms(body):
        if op_of(part) in ("det", "matrix_power") and term.variable in part.free:
            scope = simplifier.in_case(*conditions(substitute(term.body, here)))
            matrix, *exponent = (substitute(arg, here) for arg in children(part))
            if not exponent and not is_regular(Algebra.of(scope), Algebra.of(scope).expand(matrix)):
                return False
            if exponent and -1 in scope.signs(exponent[0]) and exponent[0] not in map(as_term, range(-8, 0)):
                return False
    return True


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
