"""Where a term is defined, as terms. It is computed on our own tree, before any library sees it."""

from functools import lru_cache

from verify.operators.record import OPERATORS, parts_of
from verify.terms import Apply, Bind, Term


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
