"""An equation with orders of growth, as claims about the limits of ratios. It is read from left to right."""

from collections.abc import Callable
from typing import NamedTuple

from verify.elaborate.formula.functions.orders import ORDERS_OF_GROWTH
from verify.kernel.forms import flattened, joined, parts_of
from verify.terms import INFINITY, ZERO, Kind, Symbol, Term, apply, as_term, bind, letters, substitute

_CLASSES = {"O": "O", r"\mathcal{O}": "O", r"\mathrm{O}": "O", "o": "o", r"\Theta": "Θ", r"\Omega": "Ω", r"\omega": "ω"}
_EXACT = "="
_SIZE = Symbol("n", kind=Kind.REAL)


class _Part(NamedTuple):
    order: str
    size: Term


def is_absorbed(claim: Term, holds: Callable[[Term], bool]) -> bool:
    """Whether all that the left side may be is in the class on the right, as the step's one letter n grows."""
    variables = letters(claim) - ORDERS_OF_GROWTH
    if claim.op != "eq" or len(variables) != 1 or (n := next(iter(variables))).name not in "nN" or n.role:
        return False
    left, right = (_parts(substitute(flattened(side), {n: _SIZE})) for side in claim.children)
    if left is None or right is None or len(classes := [part for part in right if part.order != _EXACT]) != 1:
        return False
    exact = [*(part.size for part in left if part.order == _EXACT), *(-p.size for p in right if p.order == _EXACT)]
    parts = [part for part in left if part.order != _EXACT] + [_Part(_EXACT, joined("add", exact or [ZERO]))]
    order, scale = classes[0]

    def tends(top: Term, bottom: Term, relation: str = "eq", bound: Term = ZERO) -> bool:
        return holds(apply(relation, bind("limit", _SIZE, top / bottom, INFINITY, 0), bound))

    def is_small(part: _Part) -> bool:
        return part.order not in "Ωω" and (part.size == ZERO or tends(part.size, scale))

    def is_level(part: _Part) -> bool:
        return tends(part.size, scale, "gt") and tends(scale, part.size, "gt")

    rest = [part for part in parts if not (is_small(part) or (part.order == "o" and is_level(part)))]
    if order in "oO":
        return all(order == "O" and part.order not in "Ωω" and is_level(part) for part in rest)
    if order == "Θ":
        return any(part.order in "=Θ" for part in rest) and all(p.order in "=Θ" and is_level(p) for p in rest)
    if (
        len(rest) != 1
        or rest[0].order in "oO"
        or not holds(apply("gt", substitute(rest[0].size, {_SIZE: as_term(10**6)}), 0))
    ):
        return False
    return tends(scale, rest[0].size) or ((order == "Ω" or rest[0].order == "ω") and is_level(rest[0]))


def _parts(side: Term) -> list[_Part] | None:
    """None if an order of growth is no whole term of the sum."""
    found = []
    for term in parts_of(side, "add"):
        head, *arguments = term.children if term.op == "call" else (term,)
        if term.free.isdisjoint(ORDERS_OF_GROWTH):
            found.append(_Part(_EXACT, term))
        elif isinstance(head, Symbol) and head.name in _CLASSES and arguments[0].free.isdisjoint(ORDERS_OF_GROWTH):
            found.append(_Part(_CLASSES[head.name], arguments[0]))
        else:
            return None
    return found
