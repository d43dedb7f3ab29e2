"""`tested` is a confirmation, so it needs many points at which the step could have failed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from verify.evaluate import Point, holds_at
from verify.evidence.examination import Examination
from verify.numbers import NO_VALUE
from verify.numbers.matrices import entries
from verify.operators import LOEWNER_ORDERS, ORDERS, is_infinite, is_random, is_scalar, kind_of, plain
from verify.terms import ONE, Bind, Kind, Number, Problem, Term, apply, letters, mentions, substitute, subterms

_STEPS = ("sign", "indicator", "floor", "ceil", "mod", "max", "min", "maximum", "minimum", "rank", "argmax", "argmin")
_FEWEST_WITH_EVENTS = 3
_FEWEST_FOR_AN_ORDER = 12  # a false bound may hold at most points, while a false equation holds at almost none


def shortfall(problem: Problem, support: Sequence[tuple[Point, Examination]]) -> str:
    """Why the points at which the claim held do not confirm it. Nothing if they do."""
    claim = problem.claim
    if not claim.free:
        return ""
    if claim.op == "ne":
        return "sample points say nothing of where two sides might meet"
    if unknown := _unknown_at_a_limit(claim):
        return f"the samples of {plain(unknown)} are too tame to test a limit"
    if claim.op in ("iff", "implies") and not any(found.sides and found.sides[0] == 1 for _, found in support):
        return "the left side held at no point"
    if may_hold_by_luck(claim) and sum(_could_fail(claim, f) for _, f in support) < _FEWEST_FOR_AN_ORDER:
        return "too few points could be checked to test " + ("it" if claim.op == "eq" else "an inequality")
    if claim.op in ORDERS and mentions(claim, "entropy"):
        return "a false bound on entropies may fail only for a few special laws"
    if claim.op in ORDERS and any(_bounds_a_value(fact, claim) for fact in problem.facts):
        return "the samples of its functions meet their bounds too loosely to test it"
    if family := _used_too_early(problem, [point for point, _ in support]):
        return f"the samples of {plain(family)} meet the givens also before these begin"
    are_products = all(side.op in ("mul", "div") for side in claim.children)
    have_unknowns = all(any(one.role for one in side.free) for side in claim.children)
    may_vanish = claim.op == "eq" and (are_products or have_unknowns)
    if may_vanish and all(found.sides and found.sides[0] == found.sides[1] == 0 for _, found in support):
        return "both sides were 0 at every point"
    is_of_events = claim.op == "eq" and all(
        mentions(side, "probability", "indicator", "cases") for side in claim.children
    )
    if is_of_events and sum(not found.sides or found.sides[0] != 0 for _, found in support) < _FEWEST_WITH_EVENTS:
        return "its events happened at too few points"
    if any(map(_is_a_coincidence, subterms(claim))):
        return "the samples of its functions all but never take equal values"
    pinned = frozenset().union(*(fact.free for fact in problem.facts if mentions(fact, "eq", "le", "ge")))
    for member in (part for part in subterms(claim) if part.op == "member" and part.free <= claim.free - pinned):
        is_number = is_scalar(member) and not is_random(member) and kind_of(member) > Kind.BOOLEAN
        if is_number and all(_is_true(apply("eq", member**3, member), point) for point, _ in support):
            return f"it could be checked only where {plain(member)} is 0 or ±1"
    sizes = frozenset().union(*(size.free for symbol in claim.free for size in symbol.shape))
    fixed = {size for size in sizes if apply("eq", size, ONE) in problem.facts}
    for symbol in sorted((letters(claim) - pinned | sizes) - fixed, key=hash):
        values = {point[symbol] for point, _ in support}
        is_number = (
            symbol not in pinned and is_scalar(symbol) and Kind.BOOLEAN < symbol.kind <= Kind.REAL and not symbol.random
        )
        if (is_number and len(values) == 1) or (symbol in sizes and values == {ONE}):
            return f"it could be checked only at {plain(symbol)} = {plain(values.pop())}"
        is_matrix = symbol not in pinned and not (is_scalar(symbol) or symbol.role or symbol.random)
        if is_matrix and symbol.kind >= Kind.REAL and all(map(_is_plain, values)):
            return f"it could be checked only where {plain(symbol)} is as simple as {plain(values.pop())}"
    return ""


def may_hold_by_luck(claim: Term) -> bool:
    """A false bound holds at many points, and so does a false equation between sides that take few values."""
    is_stepped = claim.op == "eq" and any(side.op in _STEPS for side in claim.children)
    return is_stepped or claim.op in (*ORDERS, *LOEWNER_ORDERS)


def _bounds_a_value(fact: Term, claim: Term) -> bool:
    """Whether it ties values of an unknown function to each other, which the claim has too."""
    calls = {part for part in subterms(fact) if part.op == "call"} if fact.op in ORDERS else set()
    return len(calls.intersection(subterms(claim))) > 1 and not is_random(fact)


def _used_too_early(problem: Problem, points: Sequence[Point]) -> Term | None:
    """A sequence is drawn by one rule for all its members, so a bound from 1 on also holds at 0."""
    used = list(_first_members(problem.claim))
    for fact in (fact for fact in problem.facts if fact.op == "forall" and mentions(fact, *ORDERS)):
        ruled = list(_first_members(fact))
        for (family, index), point in product(used, points):
            firsts = [first for other, first in ruled if other == family]
            if firsts and all(_is_true(apply("lt", index, first), point) for first in firsts):
                return family
    return None


def _first_members(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each family with its index, where the binders around it start."""
    if isinstance(term, Bind) and len(term.args) == 2 and not is_infinite(term.args[0]):
        yield from _first_members(substitute(term.body, {term.variable: term.args[0]}))
    elif term.op == "member" and len(term.children) == 2:
        yield term.children[0], term.children[1]
    elif not isinstance(term, Bind):
        for child in term.children:
            yield from _first_members(child)


def _is_true(fact: Term, point: Point) -> bool:
    with suppress(*NO_VALUE):
        return fact.free <= point.keys() and holds_at(fact, point)
    return False


def _is_a_coincidence(term: Term) -> bool:
    """The chance that an unknown function of a random variable agrees with another unknown."""
    event = term.children[0] if term.op == "probability" else term
    is_between_unknowns = event is not term and event.op in ("eq", "ne") and all(side.free for side in event.children)
    return is_between_unknowns and any(side.op == "call" for side in event.children)


def _is_plain(matrix: Term) -> bool:
    """Whether it has only 0 and 1 for entries, up to sign."""
    return all(abs(part.value) in (0, 1) for part in subterms(matrix) if isinstance(part, Number))


def _unknown_at_a_limit(claim: Term) -> Term | None:
    """An unknown function or sequence, where what it does in the end matters."""
    for binder in (part for part in subterms(claim) if isinstance(part, Bind)):
        if binder.op == "limit" or any(map(is_infinite, binder.args)):
            for part in subterms(binder.body):
                if part.op in ("call", "member") and binder.variable in part.free:
                    unknowns = [symbol for symbol in part.children[0].free if symbol.role and not symbol.random]
                    if unknowns and not _is_on_both_sides(unknowns[0], binder, claim):
                        return unknowns[0]
    return None


def _is_on_both_sides(unknown: Term, binder: Bind, claim: Term) -> bool:
    """A change of variable or of index rearranges an integral or a series, whatever its body does in the end."""
    wholes = ([part for part in subterms(side) if part.op == binder.op] for side in claim.children)
    return binder.op != "limit" and all(
        any(unknown in whole.free for whole in found) and not mentions(side, "partial")
        for side, found in zip(claim.children, wholes, strict=True)
    )


def _could_fail(claim: Term, found: Examination) -> bool:
    """A probability of 0 is below any bound, and a bound of 1 or more says nothing of it."""
    low, high = (0, 1) if claim.op.endswith(("le", "lt")) else (1, 0)
    if claim.children[low].op != "probability" or not found.sides:
        return True
    chance, bound = (entries(found.sides[place])[0] for place in (low, high))
    return not (chance == 0 or bound >= 1)
