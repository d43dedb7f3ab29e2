"""Sums whose terms cancel against their neighbours, whatever functions they are made of."""

from collections.abc import Iterator

from verify.operators import is_infinite
from verify.provers.algebra.ratios import total
from verify.provers.calculus.limits import limit_at
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import in_order, is_defined, outer_binders, over
from verify.terms import INFINITY, Apply, Bind, Kind, Symbol, Term, mentions, substitute

_MAX_SHIFT, _MAX_PARTS = 3, 6


def _addends(term: Term) -> Iterator[Term]:
    if isinstance(term, Apply) and term.op in ("add", "neg"):
        yield from (-part if term.op == "neg" else part for arg in term.args for part in _addends(arg))
    else:
        yield term


def collapsed(binder: Bind, simplifier: Simplifier) -> Term | None:
    """For a body written as a sum of shifts of the same functions, with weights that add up to 0."""
    k, (low, high), parts = binder.variable, binder.args, list(_addends(binder.body))
    if not 1 < len(parts) <= _MAX_PARTS or is_infinite(low) or mentions(binder.body, "entry", "member", "sum"):
        return None
    inside, steps = simplifier.inside(binder), []
    for position, part in enumerate(parts):
        shifts = (
            s
            for s in range(-_MAX_SHIFT, _MAX_SHIFT + 1)
            for model in parts[:position]
            if _is_shift(part, s, model, k, inside)
        )
        # part(k) - part(k - s) is the difference of a run of s neighbours.
        if shift := next(shifts, 0):
            steps += [substitute(part, {k: k - j}) for j in range(1, shift + 1)]
            steps += [-substitute(part, {k: k + j}) for j in range(-shift)]
    run = total(steps)
    if not steps or inside.number(substitute(run, {k: k + 1}) - run - binder.body) != 0:
        return None
    stop = high if high == INFINITY else high + 1
    if not in_order(low, stop, simplifier) or not is_defined(run, simplifier.inside(over(binder, low, stop))):
        return None
    last = limit_at(run, k, high, 1, simplifier) if high == INFINITY else substitute(run, {k: stop})
    return last and last - substitute(run, {k: low})


def _is_shift(part: Term, shift: int, model: Term, k: Symbol, inside: Simplifier) -> bool:
    if k not in part.free or inside.number(model) == 0:
        return False
    return inside.number(substitute(part, {k: k - shift}) / model) is not None


def by_partial_results(binder: Bind, simplifier: Simplifier) -> Term | None:
    """An infinite sum or product as the limit of a closed form for the finite ones."""
    low, high = binder.args
    if high != INFINITY or is_infinite(low) or mentions(binder.body, "entry", "member", "call", "sum"):
        return None
    n = simplifier.fresh(Symbol(r"\#n", kind=Kind.NATURAL), binder)
    partial = simplifier.simplify(over(binder, low, low + n))
    return None if outer_binders(partial, "sum", "product") else limit_at(partial, n, high, 1, simplifier)
