"""What the simplifier knows of matrices."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, islice
from typing import TypeVar

from verify.operators import LOEWNER_ORDERS, ORDERS, RELATIONS, is_complex, is_scalar, loose_shape
from verify.provers.matrices import blocks, calculus, determinants, norms, series, vanishing
from verify.provers.matrices.algebra import EXPANSIONS, Algebra
from verify.provers.matrices.definiteness import any_entry, is_nonzero, is_regular, positivity
from verify.provers.matrices.polynomials import Misfit
from verify.provers.matrices.premises import NORMS
from verify.provers.matrices.squares import is_nonnegative
from verify.provers.matrices.traces import TRACES, turns, word_of
from verify.provers.orders import is_strict, slack
from verify.provers.simplifier import Rule, Simplifier, Theory
from verify.terms import ONE, ZERO, Apply, Bind, Term, apply, children, op_of, subterms

Answer = TypeVar("Answer")
_NO_BOUNDS: list[Term] = []


def _guarded(function: Callable[[Algebra, Term], Answer], otherwise: Answer) -> Callable[[Term, Simplifier], Answer]:
    def guarded(term: Term, simplifier: Simplifier) -> Answer:
        try:
            return function(Algebra.of(simplifier), term)
        except Misfit:
            return otherwise

    return guarded


def _scalar(function: Callable[..., Term | None]) -> Rule:
    """An atom that stays is handed back, so that the facts about it still apply."""

    def rule(algebra: Algebra, term: Term) -> Term | None:
        result = function(algebra, *children(term))
        return None if result is None or algebra.simplifier.simplify(result) == term else result

    return _guarded(rule, None)


def _multiplied_out(algebra: Algebra, term: Term) -> Term | None:
    if not is_scalar(term):
        return algebra.normal(term).term()
    return None if (result := algebra.by_operator(term).term()) == term else result


def _symbol(term: Term, simplifier: Simplifier) -> Term | None:
    return None if is_scalar(term) or not simplifier.facts else _guarded(_multiplied_out, None)(term, simplifier)


def _of_matrices(function: Callable[[Algebra, Term], Term | None]) -> Rule:
    rule = _guarded(function, None)
    return lambda term, simplifier: None if all(map(is_scalar, children(term))) else rule(term, simplifier)


def _binder(function: Callable[[Algebra, Bind], Term | None]) -> Rule:
    return _guarded(lambda algebra, term: function(algebra, term) if isinstance(term, Bind) else None, None)


def _only_case(term: Term, simplifier: Simplifier) -> Term | None:
    return children(term)[0] if len(children(term)) == 2 and not is_scalar(term) else None


def _between_written(algebra: Algebra, relation: Term) -> Term | None:
    """A relation between matrices that are written out, as relations between their entries."""
    op, (left, right) = op_of(relation), children(relation)
    if is_scalar(left) or not all(blocks.is_written(algebra, algebra.expand(side)) for side in (left, right)):
        return None
    cells = blocks.entries_of(algebra, algebra.expand(slack(relation)))
    if op not in LOEWNER_ORDERS:
        order = {"lt": "gt", "le": "ge"}.get(op, op)
        return apply("or" if op == "ne" else "and", *(apply(order, cell, 0) for row in cells for cell in row))
    if is_complex(left - right):
        return None
    # Sylvester's criterion: the leading minors for a definite matrix, and all principal ones otherwise.
    places, strictly = range(len(cells)), is_strict(relation)
    subsets = (s for count in places for s in islice(combinations(places, count + 1), 1 if strictly else None))
    minors = (blocks.determinant_of(algebra, [[cells[i][j] for j in subset] for i in subset]) for subset in subsets)
    symmetries = (apply("eq", side, apply("transpose", side)) for side in (left, right))
    return apply("and", *symmetries, *(apply("gt" if strictly else "ge", minor, 0) for minor in minors))


def _sign(atom: Term, level: int) -> list[Term]:
    return [apply("gt" if level > 1 else "ge", atom, 0)] if level else []


def _bounds_of_trace(algebra: Algebra, atom: Term) -> list[Term]:
    """tr(Uᵀ M U) ≥ 0, and tr(M N) ≥ 0, for semidefinite M and N."""
    level = 0
    for turn in turns(word) if (word := word_of(algebra, atom)) else ():
        if turn[0].rows != ONE:
            cuts = (k for k in range(len(turn)) if turn[k].rows == turn[0].rows)
            halves = ((algebra.word(turn[:k], turn[0].rows), algebra.word(turn[k:])) for k in cuts)
            level = max(level, *(min(positivity(algebra, half) for half in pair) for pair in halves))
        elif turn[0] is turn[-1].star:
            level = max(level, positivity(algebra, algebra.word(turn)))
    return _sign(atom, level)


def _bounds_of_determinant(algebra: Algebra, atom: Term) -> list[Term]:
    matrix = algebra.expand(children(atom)[0])
    return _sign(atom, positivity(algebra, matrix)) + [apply("ne", atom, 0)] * is_regular(algebra, matrix)


def _bounds_of_eigenvalue(algebra: Algebra, atom: Term) -> list[Term]:
    return _sign(atom, positivity(algebra, algebra.expand(children(atom)[0])))


def _bounds_of_norm(algebra: Algebra, atom: Term) -> list[Term]:
    matrix = algebra.expand(children(atom)[0])
    is_positive = is_regular if op_of(atom) == "singular_min" else is_nonzero
    return _sign(atom, 1 + is_positive(algebra, matrix))


def _bounds_of_rank(algebra: Algebra, atom: Term) -> list[Term]:
    (matrix,) = children(atom)
    least = int(is_nonzero(algebra, algebra.expand(matrix)))
    return [apply("ge", atom, least), *(apply("le", atom, side) for side in loose_shape(matrix))]


def _bounds_of_size(algebra: Algebra, atom: Term) -> list[Term]:
    """An invertible product passes through no dimension that is less than its own."""
    words = (matrix.lead for matrix in algebra.premises.regular if len(matrix) == 1 and matrix.lead)
    pairs = dict.fromkeys((word[0].rows, letter.columns) for word in words for letter in word)
    return [apply("le", side, inner) for side, inner in pairs if side != inner and atom in (side, inner)]


def _decide(algebra: Algebra, formula: Term) -> bool:
    if not isinstance(formula, Apply) or formula.op not in (*LOEWNER_ORDERS, *ORDERS, "ne"):
        return False
    left = formula.args[0]
    if all(map(is_scalar, subterms(formula))):
        return False
    gap = algebra.expand(slack(formula))
    if formula.op == "ne" and op_of(left) == "det" and formula.args[1] == ZERO and not is_complex(left):
        # A real matrix is invertible if its symmetric part is definite.
        matrix = algebra.expand(children(left)[0])
        if is_nonnegative(algebra, matrix + matrix.star, strictly=True):
            return True
    if formula.op == "ne":
        return is_nonzero(algebra, gap) if not is_scalar(left) else is_nonnegative(algebra, gap, strictly=True)
    if formula.op in LOEWNER_ORDERS:
        if not algebra.simplifier.is_zero(left - apply("transpose", left)):
            return False
    elif not is_scalar(left):
        simplifier, entry = any_entry(algebra, gap)
        return simplifier.holds(apply("gt" if is_strict(formula) else "ge", entry, 0))
    return is_nonnegative(algebra, gap, is_strict(formula))


THEORY = Theory(
    early={
        **dict.fromkeys(EXPANSIONS, _guarded(_multiplied_out, None)),
        **dict.fromkeys(("add", "neg", "mul", "div"), _of_matrices(_multiplied_out)),
        "": _symbol,
        "cases": _only_case,
        "derivative": _binder(calculus.derivative),
        "trace": _scalar(lambda algebra, a: algebra.trace(algebra.expand(a))),
        "inner": _scalar(lambda algebra, a, b: algebra.inner(algebra.expand(a), algebra.expand(b))),
        "det": _scalar(determinants.determinant),
        "rank": _scalar(determinants.rank),
        "norm": _scalar(norms.entrywise_norm),
        "operator_norm": _scalar(norms.operator_norm),
        **{op: _scalar(partial(norms.of_singular_values, op=op)) for op in ("spectral", "nuclear", "singular_min")},
        **{op: _scalar(partial(norms.eigenvalue, op=op)) for op in ("eig_min", "eig_max")},
    },
    rules={"sum": _binder(series.matrix_sum), **dict.fromkeys(RELATIONS, _of_matrices(_between_written))},
    bounds={
        **dict.fromkeys(TRACES, _guarded(_bounds_of_trace, _NO_BOUNDS)),
        **dict.fromkeys(("eig_min", "eig_max"), _guarded(_bounds_of_eigenvalue, _NO_BOUNDS)),
        **dict.fromkeys((*NORMS, "singular_min"), _guarded(_bounds_of_norm, _NO_BOUNDS)),
        "": _guarded(_bounds_of_size, _NO_BOUNDS),
        "det": _guarded(_bounds_of_determinant, _NO_BOUNDS),
        "rank": _guarded(_bounds_of_rank, _NO_BOUNDS),
    },
    zero_tests=[_guarded(vanishing.is_zero, False)],
    deciders=[_guarded(_decide, False)],
)
