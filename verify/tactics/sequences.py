"""The recurrences of a page, for a step that says where one of them has led."""

from collections.abc import Sequence
from dataclasses import replace

from verify.elaborate.equations import Equation
from verify.evidence.horizons import recurrence_of
from verify.operators import RELATIONS
from verify.terms import INFINITY, ONE, ZERO, Bind, Given, Number, Term, as_term, subterms


def recurrences_in(claim: Term, equations: Sequence[Equation]) -> list[Given]:
    """A page seldom says where one starts. It is used from the first member that the step or an equation names."""
    for equation in (one for one in equations if len(one.universal) == 1 and claim.op in RELATIONS):
        fact = equation.fact
        rule = (
            recurrence_of(Bind("forall", fact.variable, fact.body, (ZERO, INFINITY)))
            if isinstance(fact, Bind)
            else None
        )
        shifts = [shift for shift in rule.offsets(rule.family) if shift is not None] if rule else []
        if not (rule and shifts and any(index.free for index in _indices(claim, rule.family))):
            continue
        values = [one for one in equations if not one.universal and _is_first(one.left, rule.family)]
        terms = [claim] if any(not index.free for index in _indices(claim, rule.family)) else [e.left for e in values]
        named = [one.value for term in terms for one in _indices(term, rule.family) if isinstance(one, Number)]
        if named:
            fact = Bind("forall", rule.fact.variable, rule.fact.body, (as_term(min(named) - min(shifts)), INFINITY))
            return [replace(equation.source, facts=(fact,)), *(one.given for one in values[:1] if terms != [claim])]
    return []


def _indices(term: Term, family: Term) -> list[Term]:
    return [part.children[1] for part in subterms(term) if part.op == "member" and part.children[:-1] == (family,)]


def _is_first(term: Term, family: Term) -> bool:
    return term.op == "member" and term.children in ((family, ZERO), (family, ONE))
