"""Sets of signs: −1, 0, 1, and a mark for a value that is not real."""

from collections.abc import Callable, Iterable
from functools import cache, reduce

from verify.kernel.table import NEVER_NEGATIVE, POSITIVE, SIGN_KEEPING
from verify.sorts import ORDERS, is_scalar, kind_of
from verify.terms import Kind, Number, Term

Signs = frozenset[int]

NOT_REAL = 2
ANY, REAL = frozenset({-1, 0, 1, NOT_REAL}), frozenset({-1, 0, 1})
ALLOWED = {op: frozenset(signs) for op, signs in {**ORDERS, "eq": (0,), "ne": (-1, 1, NOT_REAL)}.items()}


@cache
def _plus(first: Signs, second: Signs) -> Signs:
    sums = (
        {a or b} if 0 in (a, b) or a == b != NOT_REAL else ANY if NOT_REAL in (a, b) else REAL
        for a in first
        for b in second
    )
    return frozenset().union(*sums)


@cache
def _times(first: Signs, second: Signs) -> Signs:
    return frozenset().union(*({a * b} if abs(a * b) < NOT_REAL else ANY - {0} for a in first for b in second))


def of_sum(parts: Iterable[Signs]) -> Signs:
    return reduce(_plus, parts, frozenset({0}))


def of_product(parts: Iterable[Signs]) -> Signs:
    return reduce(_times, parts, frozenset({1}))


def of_power(base: Signs, exponent: Term) -> Signs:
    if not isinstance(exponent, Number):
        return base | {1} if base <= {0, 1} and kind_of(exponent) <= Kind.REAL else ANY - (set() if 0 in base else {0})
    base -= {0} if exponent.value < 0 else set()
    if base <= {0, 1} or (exponent.value % 2 == 1 and base <= REAL):
        return base | ({1} if exponent.value == 0 else set())
    return frozenset({1, *(base & {0})}) if exponent.value % 2 == 0 and base <= REAL else ANY - {0} | base


def range_of(term: Term, signs: Callable[[Term], Signs]) -> Signs:
    """What the operator at its root says, given the signs of its arguments."""
    kind, first = kind_of(term), (*term.children, term)[0]
    if isinstance(term, Number):
        return frozenset({(term.value > 0) - (term.value < 0)})
    if kind is Kind.COMPLEX or not is_scalar(term):
        return ANY
    if kind is Kind.NATURAL or term.op in POSITIVE or (term.op == "gamma" and signs(first) <= {0, 1}):
        return frozenset({1})
    if term.op == "abs":
        return frozenset({1, *(signs(first) & {0})})
    if term.op in ("log", "neg"):
        return signs(first - 1) & REAL if term.op == "log" else _times(signs(first), frozenset({-1}))
    if term.op in ("add", "mul", "div") and all(map(is_scalar, term.children)):
        *parts, last = map(signs, term.children)
        return (of_sum if term.op == "add" else of_product)([*parts, last - {0} if term.op == "div" else last])
    if term.op == "pow":
        return of_power(signs(first), term.children[1]) & REAL
    is_square = term.op == "inner" and term.children[1] == first
    if kind is Kind.BOOLEAN or term.op in NEVER_NEGATIVE or is_square:
        return REAL - {-1}
    return signs(first) if term.op in SIGN_KEEPING else REAL
