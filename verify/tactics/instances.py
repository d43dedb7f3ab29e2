"""A hypothesis for all values cannot be checked at a point. It is used at the terms that the step has."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product

from verify.kernel import Detach, Instantiate, Rejected, Sequent, Weaken
from verify.kernel.forms import canonical, flattened
from verify.kernel.logic import instance
from verify.operators import is_random, loose_shape
from verify.tactics.matching import Matcher
from verify.tactics.narrowing import narrowed
from verify.tactics.plans import Plan
from verify.terms import (
    Bind,
    Given,
    Symbol,
    Term,
    letters,
    subterms,
)

_UNKNOWN = ("call", "member", "derivative")
_MOST_INSTANCES = 12  # of one hypothesis


def is_general(fact: Term) -> bool:
    return isinstance(fact, Bind) and fact.op == "forall" and not fact.args


def instantiated(plan: Plan) -> Plan:
    """With instances in the place of each such hypothesis of the first open goal."""
    goal = plan.open[0]
    general = tuple(filter(is_general, goal.hypotheses))
    terms = [goal.claim, *(fact for fact in goal.hypotheses if fact not in general)]
    parts = [part for term in terms for part in subterms(flattened(term)) if part.free <= term.free]
    for fact in general:
        for values in islice(_values(fact, parts), _MOST_INSTANCES):
            with suppress(Rejected):
                plan = plan.then(Instantiate(fact, values))
    return plan.each(lambda rest: rest.then(Weaken(general))) if general else plan


def at_its_terms(plan: Plan) -> Plan:
    """The same, with only the instances that speak of nothing but what the claim does."""
    goal = plan.goal
    general = tuple(filter(is_general, goal.hypotheses))
    for fact in general:
        for values in _bearing(fact, goal.claim):
            plan = plan.then(Instantiate(fact, values))
    for fact in (fact for fact in goal.hypotheses if fact.op == "implies" and not is_random(fact)):
        plan = plan.then(Detach(fact))
    return plan.each(lambda rest: rest.then(Weaken(general))) if general else plan


def places_of(bounds: Sequence[Given], claim: Term) -> Iterator[tuple[int, list[Given]]]:
    """How far to narrow the claim, the furthest first, with the bounds that then speak of its terms."""
    whole = Plan(Sequent((), claim))
    for depth, plan in reversed([*enumerate([whole, *narrowed(whole)] if bounds else [])]):
        found = []
        for bound in bounds:
            facts = tuple(fact for fact in bound.facts if any(_bearing(fact, goal.claim) for goal in plan.open))
            if any(len(letters(fact)) > 1 or is_general(fact) for fact in facts):
                found.append(replace(bound, facts=facts))
        yield from [(depth, found)] * bool(found)


@lru_cache(maxsize=1 << 8)
def _bearing(fact: Term, claim: Term) -> list[tuple[Term, ...]]:
    """The values at which all of the fact's letters and unknown quantities are the claim's."""
    claim, found = flattened(claim), []
    known = _unknowns(claim)
    known = known.union(*(_unknowns(point) for one in known if one.op == "call" for point in one.children[1:]))
    for values in _values(fact, [part for part in subterms(claim) if part.free <= claim.free]):
        with suppress(Rejected):
            one = flattened(instance(fact, values)[0])
            if letters(one) <= letters(claim) and _unknowns(one) <= known and len({*values}) == len(values):
                found.append(values)
    return found[:_MOST_INSTANCES]


def _unknowns(term: Term) -> frozenset[Term]:
    """The outermost values of unknown functions and families."""
    if term.op in _UNKNOWN:
        return frozenset({canonical(term)})
    inner = frozenset().union(*map(_unknowns, term.children))
    return frozenset(one for one in inner if one.free <= term.free)


def _values(fact: Term, parts: list[Term]) -> Iterator[tuple[Term, ...]]:
    """For each letter: what makes one of its calls a term of the step, and the step's letter of the same name."""
    variables: list[Symbol] = []
    while isinstance(fact, Bind) and fact.op == "forall":
        variables.append(fact.variable)
        fact = fact.body
    patterns = [part for part in subterms(flattened(fact)) if part.op in _UNKNOWN]
    calls = [part for part in parts if part.op in _UNKNOWN]
    found = [one for a, b in product(patterns, calls) for one in Matcher(frozenset(variables)).match(a, b, {})]
    named = sorted({symbol for part in parts for symbol in letters(part) if not symbol.role}, key=hash)
    choices = [
        dict.fromkeys((*(s for s in named if s.name == variable.name), *(b[variable] for b in found if variable in b)))
        for variable in variables
    ]
    # A letter that the step gives no point takes those of the others.
    pool = [point for points in choices for point in points]
    choices = [
        points or dict.fromkeys(point for point in pool if loose_shape(point) == variable.shape)
        for variable, points in zip(variables, choices, strict=True)
    ]
    tuples = islice(product(*choices), 50 * _MOST_INSTANCES)
    return iter(sorted(tuples, key=lambda values: -len({*values})))
