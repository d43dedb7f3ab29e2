"""Bringing sums, products and integrals to common ranges, so that their bodies can be compared."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.operators import is_infinite, is_scalar
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import at, in_order, is_finite, joined, outer_binders, over, replaced
from verify.terms import ONE, Bind, Term, bind, fresh

_MAX_BINDERS = 40


def _bounds(binder: Bind, simplifier: Simplifier) -> tuple[Term, Term]:
    """The ends, with the upper one left out of the range."""
    low, high = binder.args
    return low, high if binder.op == "integral" or is_infinite(high) else simplifier.simplify(high + 1)


def aligned(terms: Sequence[Term], simplifier: Simplifier, rounds: int = 2) -> list[Term]:
    """Equal terms, in which each range is cut wherever another one is known to end inside it."""
    binders = list(dict.fromkeys(b for term in terms for b in outer_binders(term, "sum", "product", "integral")))
    if len(binders) > _MAX_BINDERS:
        return list(terms)
    cuts: dict[bool, dict[Term, None]] = {True: {}, False: {}}
    for binder in binders:
        ends = (end for end in _bounds(binder, simplifier) if not is_infinite(end))
        cuts[binder.op == "integral"].update(dict.fromkeys(ends))
    values: dict[Term, Term] = {}
    for binder in binders:
        points = [p for p in cuts[binder.op == "integral"] if binder.op == "integral" or simplifier.is_integer(p)]
        spans = list(_spans(*_bounds(binder, simplifier), points, simplifier))
        if len(spans) > 1:
            is_closed = binder.op == "integral"
            parts = (over(binder, low, high if is_closed or is_infinite(high) else high - 1) for low, high in spans)
            values[binder] = joined(binder.op, parts)
    if not values:
        return list(terms)
    # A term that was split off may have binders of its own.
    terms = [simplifier.simplify(replaced(term, values)) for term in terms]
    return aligned(terms, simplifier, rounds - 1) if rounds > 1 else terms


def _spans(low: Term, high: Term, points: list[Term], simplifier: Simplifier) -> Iterator[tuple[Term, Term]]:
    for position, point in enumerate(points):
        if point not in (low, high) and in_order(low, point, simplifier) and in_order(point, high, simplifier):
            yield from _spans(low, point, points[position + 1 :], simplifier)
            yield from _spans(point, high, points[position + 1 :], simplifier)
            return
    yield low, high


def reindexings(term: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Equal terms, in which the finite sums or products over one range are shifted, or reversed, to meet another."""
    binders = [binder for binder in outer_binders(term, "sum", "product") if is_finite(binder) and is_scalar(binder)]
    ranges = list(dict.fromkeys(binder.args for binder in binders))
    if len(ranges) > 4 or len(binders) > 8:
        return
    for (low, high), (start, stop) in combinations(ranges, 2):
        moved = [binder for binder in binders if binder.args == (low, high)]
        for shift in dict.fromkeys(simplifier.simplify(gap) for gap in (start - low, stop - high)):
            if simplifier.number(shift) != 0 and simplifier.is_integer(shift):
                yield replaced(term, {binder: shifted(binder, shift) for binder in moved})
        if simplifier.is_integer(start):
            yield replaced(term, {binder: _reversed(binder, start) for binder in moved})
    if 1 < len(binders) <= 3:
        for binder in binders:
            yield replaced(term, {binder: _reversed(binder, binder.args[0])})
            yield from (replaced(term, {binder: shifted(binder, step)}) for step in (ONE, -ONE))


def shifted(binder: Bind, shift: Term) -> Term:
    k = fresh(binder.variable, shift.free | binder.free)
    return bind(binder.op, k, at(binder, k - shift), *(end if is_infinite(end) else end + shift for end in binder.args))


def _reversed(binder: Bind, start: Term) -> Term:
    (low, high), k = binder.args, fresh(binder.variable, start.free | binder.free)
    return bind(binder.op, k, at(binder, start + high - k), start, start + high - low)
