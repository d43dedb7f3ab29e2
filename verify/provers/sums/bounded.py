"""Bounds that hold at every index, added up over the ranges of the claim's sums and combined."""

from collections.abc import Iterator
from itertools import product

from verify.evidence.proof import Proof
from verify.kernel.logic import within
from verify.operators import ORDERS, is_scalar
from verify.provers import combination
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import in_order, is_finite, outer_binders, outer_parts
from verify.terms import ZERO, Bind, Term, apply, substitute


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    rules = [fact for fact in simplifier.facts if isinstance(fact, Bind) and _is_a_bound(fact)]
    terms = (claim, *(fact for fact in simplifier.facts if fact.op in ORDERS))
    simplifier = simplifier.without(rules)  # as facts, they would be learned anew inside each sum
    bounds = [bound for rule in rules for bound in _uses(rule, terms, simplifier)]
    if bounds and combination.follows_from(claim, bounds, simplifier):
        return Proof("", "The bounds for each index were added up.")
    return None


def _is_a_bound(fact: Bind) -> bool:
    """Not a mere sign, which the simplifier knows."""
    is_order = fact.op == "forall" and bool(fact.args) and fact.body.op in ORDERS
    return is_order and all(is_scalar(side) and side != ZERO for side in fact.body.children)


def _uses(rule: Bind, terms: tuple[Term, ...], simplifier: Simplifier) -> Iterator[Term]:
    """Its sum over each range within its own, and its instance at each index that occurs."""
    index, (first, last), inside = rule.variable, rule.args, simplifier.inside(rule)
    families = {one for one in rule.free if one.role}
    sums = (total for term in terms for total in outer_binders(term, "sum") if families & total.free)
    ranges = [
        ends
        for ends in dict.fromkeys(total.args for total in sums if is_finite(total))
        if in_order(first, ends[0], simplifier) and in_order(ends[1], last, simplifier)
    ]
    members = (part for part in outer_parts(terms[0]) if part.op == "member" and part.children[0] in families)
    places = [
        place
        for place in dict.fromkeys(member.children[1] for member in members)
        if simplifier.is_integer(place) and all(map(simplifier.holds, within(place, rule.args)))
    ]
    pairs = [*combination.with_squares(rule.body, inside, is_any=True)] if ranges or places else []
    for pair, ends in product(pairs, ranges):
        yield apply("le", *(Bind("sum", index, side, ends) for side in pair))
    for pair, place in product(pairs, places):
        yield apply("le", *(substitute(side, {index: place}) for side in pair))
