"""Calls of functions, and derivatives in which everything is a scalar."""

from verify.operators import is_scalar, meaning_of
from verify.provers.simplifier import Simplifier, Theory
from verify.provers.theory import MATRICES, woken
from verify.terms import Apply, Bind, Number, Term, apply, children, subterms


def by_meaning(term: Term, simplifier: Simplifier) -> Term | None:
    return meaning_of(term)


def _derivative(term: Term, simplifier: Simplifier) -> Term | None:
    assert isinstance(term, Bind)
    if not is_scalar(term.variable):
        return None
    varying = (part for part in subterms(term.body) if term.variable in part.free)
    return meaning_of(term) if MATRICES not in woken(term) or all(map(is_scalar, varying)) else None


def _ordered_partials(term: Term, simplifier: Simplifier) -> Term | None:
    """An unknown function is as smooth as the claim needs, so its partial derivatives commute."""
    function, *args = children(term)
    slots = []
    while isinstance(function, Apply) and function.op == "partial" and isinstance(function.args[1], Number):
        slots.append(function.args[1].value)
        function = function.args[0]
    if slots == sorted(slots, reverse=True):
        return None
    for slot in sorted(slots):
        function = apply("partial", function, slot)
    return apply("call", function, *args)


def _pick(term: Term, simplifier: Simplifier) -> Term | None:
    index, *values = children(term)
    k = simplifier.number(index)
    return values[int(k - 1) % len(values)] if k is not None and k.denominator == 1 else None


THEORY = Theory(
    early={"call": by_meaning, "member": by_meaning, "derivative": _derivative, "pick": _pick},
    rules={"call": _ordered_partials},
)
