"""Bounds that hold at every index, added up over the ranges of the claim's sums and combined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from verify.evidence.horizons import Recurrence, recurrence_of
from verify.evidence.proof import Proof
from verify.kernel.logic import within
from verify.operators import ORDERS, is_complex, is_scalar
from verify.provers import combination
from verify.provers.simplifier import Simplifier
from verify.provers.sums.alignment import aligned
from verify.provers.sums.ranges import in_order, is_finite, outer_binders, outer_parts
from verify.provers.sums.recurrences import spelled_out
from verify.terms import ZERO, Bind, Term, apply, mentions, substitute, subterms
from verify.terms.offsets import offset


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    rules = [fact for fact in simplifier.facts if isinstance(fact, Bind) and _is_a_bound(fact)]
    formulas = [one for one in map(recurrence_of, simplifier.facts) if one and _is_a_formula(one)] if rules else []
    # As facts, they would be learned anew inside each sum.
    simplifier = simplifier.without([*rules, *(one.fact for one in formulas)])
    claim = spelled_out(claim, formulas, simplifier)
    rules = [replace(rule, body=spelled_out(rule.body, formulas, simplifier.inside(rule))) for rule in rules]
    terms = (claim, *(fact for fact in simplifier.facts if fact.op in ORDERS))
    bounds = [bound for rule in rules for bound in _uses(rule, terms, rules, simplifier)]
    is_shifted = any(_shifts(rule, family) >= {0, 1} for rule in rules for family in rule.free)
    for goal in _goals(claim, simplifier) if bounds else ():
        orders = [goal, *bounds]
        if _follows(orders, simplifier) or (is_shifted and _follows(_telescoped(orders, simplifier), simplifier)):
            return Proof("", "The bounds for each index were added up.")
    return None


def _follows(orders: Sequence[Term], simplifier: Simplifier) -> bool:
    """The first from the others."""
    return combination.follows_from(orders[0], orders[1:], simplifier)


def _telescoped(orders: Sequence[Term], simplifier: Simplifier) -> list[Term]:
    """Over common ranges, the sums of a family and of its shift cancel."""
    gaps = (order.children[1] - order.children[0] for order in orders)
    return [apply("le", 0, gap) for gap in aligned([*map(simplifier.simplify, gaps)], simplifier)]


def _is_a_formula(rule: Recurrence) -> bool:
    return rule.fact.body.op == "eq" and not rule.offsets(rule.family)


def _goals(claim: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Each is enough: the claim, that of its exponents, or that of its squares."""
    low, high = claim.children[:: 1 if claim.op == "le" else -1]
    is_exponential = low.op == high.op == "exp" and not any(map(is_complex, (*low.children, *high.children)))
    yield apply("le", *low.children, *high.children) if is_exponential else apply("le", low, high)
    if mentions(high, "sqrt") and -1 not in simplifier.signs(high):
        yield apply("le", low**2, high**2)


def _is_a_bound(fact: Bind) -> bool:
    """Not a mere sign, which the simplifier knows."""
    is_order = fact.op == "forall" and bool(fact.args) and fact.body.op in ORDERS
    return is_order and all(is_scalar(side) and side != ZERO for side in fact.body.children)


def _uses(rule: Bind, terms: tuple[Term, ...], rules: Sequence[Bind], simplifier: Simplifier) -> Iterator[Term]:
    """Its sum over each range within its own, and its instance at each index that occurs."""
    index, first, inside = rule.variable, rule.args[0], simplifier.inside(rule)
    families = {one for one in rule.free if one.role}
    sums = [total for term in terms for total in outer_binders(term, "sum")]
    linked = families.union(*(other.free for other in rules if families & other.free))
    members = [part for part in outer_parts(terms[0]) if part.op == "member" and part.children[0] in families]
    spans = [total.args for total in sums if any(one.role for one in linked & total.free) and is_finite(total)]
    own = [total.args for total in outer_binders(terms[0], "sum") if total.args in spans]
    ranges = [ends for ends in dict.fromkeys(own or spans) if _lies_within(ends, rule, simplifier)]
    # One that links each member to the next telescopes up to a member of the claim.
    reaches = [
        reach
        for member in members
        if _shifts(rule, member.children[0]) == {0, 1} and member.children[1].free
        if _lies_within(reach := (first, member.children[1] - 1), rule, simplifier)
    ]
    places = [
        place
        for place in dict.fromkeys(member.children[1] for member in members)
        if simplifier.is_integer(place) and all(map(simplifier.holds, within(place, rule.args)))
    ]
    pairs = [*combination.with_squares(rule.body, inside, is_any=True)] if ranges or places or reaches else []
    for (low, high), reach in product(pairs[:1], reaches):
        yield apply("le", 0, Bind("sum", index, high - low, reach))
    for pair, ends in product(pairs, ranges):
        yield apply("le", *(Bind("sum", index, side, ends) for side in pair))
    for pair, total in product(pairs, sums):
        for weight in _weights(total, rule, inside) if total.args in ranges else ():
            yield apply("le", *(Bind("sum", index, weight * side, total.args) for side in pair))
    for pair, place in product(pairs, places):
        yield apply("le", *(substitute(side, {index: place}) for side in pair))


def _lies_within(ends: Sequence[Term], rule: Bind, simplifier: Simplifier) -> bool:
    return in_order(rule.args[0], ends[0], simplifier) and in_order(ends[1], rule.args[1], simplifier)


def _weights(total: Bind, rule: Bind, inside: Simplifier) -> Iterator[Term]:
    """The body of a sum that lacks the rule's families, if it is a member of another and is not negative."""
    if total.body.op == "member" and total.body.children[0] not in rule.free and is_scalar(total.body):
        weight = substitute(total.body, {total.variable: rule.variable})
        yield from [weight] * (-1 not in inside.signs(weight))


def _shifts(rule: Bind, family: Term) -> set[int | None]:
    members = (part for part in subterms(rule.body) if part.op == "member" and part.children[0] == family)
    return {offset(member.children[1], rule.variable) for member in members}
