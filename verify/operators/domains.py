"""Where a term is defined, as terms. It is computed on our own tree, before any library sees it."""

from functools import lru_cache

from verify.operators.record import OPERATORS, parts_of
from verify.operators.sorts import is_random, is_scalar
from verify.terms import Apply, Bind, Kind, Term, letters, mentions


def domain_of(term: Term) -> tuple[Term, ...]:
    """What the operator at the root needs of its arguments."""
    if isinstance(term, Apply | Bind) and (domain := OPERATORS[term.op].domain):
        return domain(*parts_of(term))
    return ()


@lru_cache(maxsize=1 << 14)
def conditions(term: Term) -> tuple[Term, ...]:
    """Conditions that hold wherever the term is defined, innermost first.

    Parts that need not be evaluated are left out: the body of a binder, the later branches of `cases`, and whatever
    an expectation averages.
    """
    if not isinstance(term, Apply | Bind) or OPERATORS[term.op].averages or term.op == "conditional":
        return ()
    needed = term.args[1:2] if term.op == "cases" else term.args
    if isinstance(term, Bind) and term.op == "derivative" and term.args == (term.variable,):
        needed = (term.body,)
    return tuple(dict.fromkeys([*(found for arg in needed for found in conditions(arg)), *domain_of(term)]))


def solving_conditions(claim: Term) -> list[Term]:
    """In `iff` and `implies`, a relation with an undefined side is false. So each must put the other in its domain.

    A zero divisor counts only where there is one unknown. Among several it is a thin exception, and so a hypothesis.
    """
    if claim.op not in ("iff", "implies") or is_random(claim):
        return []
    directions = (claim.children, claim.children[::-1])[: 1 + (claim.op == "iff")]
    return [
        Apply("implies", (premise, condition))
        for premise, conclusion in directions
        for condition in (conditions(conclusion) if not mentions(conclusion, "or", "implies", "iff", "not") else ())
        if condition not in conditions(premise) and _bounds_a_solution(condition, claim)
    ]


def _bounds_a_solution(condition: Term, claim: Term) -> bool:
    unknowns = [symbol for symbol in letters(condition) if symbol.kind is Kind.REAL]
    if not unknowns or not all(map(is_scalar, condition.free)) or any(symbol.role for symbol in condition.free):
        return False
    return condition.op in ("lt", "le", "gt", "ge") or (condition.op == "ne" and len(claim.free) == 1)
