"""A sort or a common law belongs to a whole family, although a given may state it of x₁, …, xₙ alone."""

from collections.abc import Iterator, Sequence

from verify.elaborate.context import Context, key_of
from verify.operators import ORDERS, plain, same_size
from verify.syntax.tokens import Unreadable
from verify.terms import Bind, Given, Kind, Symbol, Term, children, op_of, substitute

_STEPS = range(1, 10)


def check_within_lists(claim: Term, givens: Sequence[Given], context: Context) -> None:
    """Raises `Unreadable` for xₙ₊₁ or x₀, which would get what was not given of it."""
    drawn = {family for given in givens for fact in given.facts if op_of(fact) == "iid" for family in children(fact)}
    facts = [fact for given in givens for fact in given.facts]
    for family, index, member in _reached(claim) if context.extents else ():
        slot = key_of(family)[1], 0
        if (family.kind <= Kind.INTEGER or family in drawn) and slot in context.extents.keys() - context.loose_extents:
            low, high = context.extents[slot]
            is_past = any(same_size(index, high + k) or same_size(index + k, low) for k in _STEPS)
            is_open = (index != member.children[1] or bool(index.free & high.free)) and bool(high.free)
            if is_past or (is_open and not _is_at_most(index, high, facts)):
                raise Unreadable(f"{plain(member)} reaches past the list that the givens describe; lengthen the list")


def _is_at_most(index: Term, high: Term, facts: Sequence[Term], depth: int = 3) -> bool:
    """By its form, or by what is given. A number is understood to lie within the list."""
    if not index.free or any(same_size(index + k, high) for k in (0, *_STEPS)):
        return True
    if index.op in ("floor", "ceil", "div") or (
        index.op == "add" and all(p.op == "neg" or not p.free for p in index.children[1:])
    ):
        return _is_at_most(index.children[0], high, facts, depth)
    above = [
        fact.children[fact.op in ("le", "lt")]
        for fact in facts
        if fact.op in ORDERS and fact.children[fact.op in ("ge", "gt")] == index
    ]
    return depth > 0 and any(bound.free and _is_at_most(bound, high, facts, depth - 1) for bound in above)


def _reached(term: Term) -> Iterator[tuple[Symbol, Term, Term]]:
    """Each family with its first index, at the ends of the ranges around it, and the member as it is written."""
    if op_of(term) == "member" and isinstance(family := children(term)[0], Symbol):
        yield family, children(term)[1], term
    for place, child in enumerate(children(term)):
        for family, index, member in dict.fromkeys(_reached(child)):
            if isinstance(term, Bind) and place == 0 and term.variable in index.free:
                yield from ((family, substitute(index, {term.variable: end}), member) for end in term.args)
            else:
                yield family, index, member
