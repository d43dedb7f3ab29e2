"""Relations and connectives: decided where signs suffice, and otherwise put in one orientation."""

from verify.operators import ORDERS, is_infinite
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.polynomials import rank
from verify.provers.scalars.rounding import fractional_part
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import FALSE, INFINITY, ONE, TRUE, ZERO, Apply, Bind, Term, apply, children, mentions, op_of

ALLOWED_SIGNS = {"eq": (0,), "ne": (-1, 1), **ORDERS}  # of left - right
OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "le": "gt", "gt": "le"}
_MAY_BE_INFINITE = ("infinity", "limit", "integral", "supremum", "infimum", "expectation", "variance")


def truth(term: Term) -> Term:
    """The numbers 0 and 1 as formulas."""
    return TRUE if term == ONE else FALSE if term == ZERO else term


def _decided(signs: frozenset[int], op: str) -> Term | None:
    allowed = ALLOWED_SIGNS[op]
    return TRUE if signs.issubset(allowed) else FALSE if signs.isdisjoint(allowed) else None


def _asks_for_convergence(relation: Term) -> bool:
    sides = children(relation)
    return any(map(is_infinite, sides)) and any(mentions(s, *_MAY_BE_INFINITE) and not is_infinite(s) for s in sides)


def _kept_as_written(term: Term, simplifier: Simplifier) -> Term | None:
    """A closed form takes a series to converge, so it must not be used to show that the series is below ∞."""
    return term if _asks_for_convergence(term) else None


def _relation(term: Term, simplifier: Simplifier) -> Term | None:
    op, (left, right) = op_of(term), children(term)
    if op in ("gt", "ge"):
        return apply("lt" if op == "gt" else "le", right, left)
    if is_infinite(left) or is_infinite(right):
        if _asks_for_convergence(term):
            return None
        left_size, right_size = ((side == INFINITY) - (side == -INFINITY) for side in (left, right))
        return _decided(frozenset({(left_size > right_size) - (left_size < right_size)}), op)
    signs = simplifier.signs(left - right)
    if op in ("eq", "ne") and len(signs) > 1 and simplifier.is_nonzero(left - right):
        signs -= {0}
    if decided := _decided(signs, op):
        return decided
    return apply(op, right, left) if op in ("eq", "ne") and rank(left) < rank(right) else _known(term, simplifier)


def _known(term: Term, simplifier: Simplifier) -> Term | None:
    formulas = simplifier.knowledge.formulas
    return TRUE if term in formulas else FALSE if apply("not", term) in formulas else None


def _integer(term: Term, simplifier: Simplifier) -> Term | None:
    (x,) = children(term)
    if simplifier.is_integer(x):
        return TRUE
    ratio = simplifier.ratio(x)
    if simplifier.range(x).integers().is_empty or (ratio.offset % 1 and simplifier.is_integer(x - ratio.offset)):
        return FALSE
    rest = fractional_part(ratio, simplifier)
    if not rest.top:
        return TRUE
    if rest.top.leading < 0:
        rest = fractional_part(-rest, simplifier)
    return apply("integer", rest.term) if rest != ratio else _known(term, simplifier)


def _not(term: Term, simplifier: Simplifier) -> Term | None:
    match inner := truth(children(term)[0]):
        case Apply("and" | "or" as op, parts):
            return apply("or" if op == "and" else "and", *(apply("not", part) for part in parts))
        case Apply("not", (formula,)):
            return formula
        case Apply(op, sides) if is_scalar_relation(inner) or op in ("eq", "ne"):
            return Apply(OPPOSITE[op], sides)
    return _known(term, simplifier)


def _junction(term: Term, simplifier: Simplifier) -> Term | None:
    op, written = op_of(term), map(truth, children(term))
    parts = {inner for part in written for inner in (children(part) if op_of(part) == op else [part])}
    if (absorbing := FALSE if op == "and" else TRUE) in parts or any(apply("not", part) in parts for part in parts):
        return absorbing
    if len(parts) == 1:
        return parts.pop()
    return joined if (joined := Apply(op, tuple(sorted(parts, key=rank)))) != term else _known(term, simplifier)


def _equivalence(term: Term, simplifier: Simplifier) -> Term | None:
    if len(children(term)) != 2:
        return None
    first, second = sorted(map(truth, children(term)), key=lambda part: (part not in (TRUE, FALSE), rank(part)))
    if first == second:
        return TRUE if op_of(term) == "iff" else FALSE
    if first in (TRUE, FALSE):
        return second if (first == TRUE) == (op_of(term) == "iff") else apply("not", second)
    return _known(term, simplifier)


def _forall(term: Term, simplifier: Simplifier) -> Term | None:
    assert isinstance(term, Bind)
    return TRUE if truth(term.body) == TRUE else None


THEORY = Theory(
    early={
        **dict.fromkeys(("ne", *ORDERS), _kept_as_written),
        "implies": lambda term, _: apply("or", apply("not", children(term)[0]), children(term)[1]),
    },
    rules={
        **dict.fromkeys(ALLOWED_SIGNS, _relation),
        "integer": _integer,
        "not": _not,
        "and": _junction,
        "or": _junction,
        "iff": _equivalence,
        "xor": _equivalence,
        "forall": _forall,
    },
)
