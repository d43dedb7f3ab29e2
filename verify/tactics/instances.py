"""A hypothesis for all values cannot be checked at a point. It is used at the terms that the step has."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from verify.kernel import Instantiate, Rejected, Weaken
from verify.kernel.forms import flattened
from verify.tactics.matching import Matcher
from verify.tactics.plans import Plan
from verify.terms import Bind, Symbol, Term, letters, subterms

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


def _values(fact: Term, parts: list[Term]) -> Iterator[tuple[Term, ...]]:
    """For each letter: what makes one of its calls a term of the step, and the step's letter of the same name."""
    variables: list[Symbol] = []
    while isinstance(fact, Bind) and fact.op == "forall":
        variables.append(fact.variable)
        fact = fact.body
    patterns = [part for part in subterms(flattened(fact)) if part.op == "call"]
    calls = [part for part in parts if part.op == "call"]
    found = [one for a, b in product(patterns, calls) for one in Matcher(frozenset(variables)).match(a, b, {})]
    named = sorted({symbol for part in parts for symbol in letters(part) if not symbol.role}, key=hash)
    choices = [
        dict.fromkeys((*(s for s in named if s.name == variable.name), *(b[variable] for b in found if variable in b)))
        for variable in variables
    ]
    tuples = islice(product(*choices), 50 * _MOST_INSTANCES)
    return iter(sorted(tuples, key=lambda values: -len({*values})))
