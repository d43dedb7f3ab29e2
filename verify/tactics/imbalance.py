"""An equation that plainly fails, since a letter which nothing ties down stands in it just once."""

from collections import Counter

from verify.evidence.restating import restated
from verify.terms import ZERO, Bind, Kind, Problem, Symbol, Term, one_sided

# Through these, a change in a part changes the whole, unless something else is 0.
_FAITHFUL = frozenset(("neg", "mul", "div", "pow", "sqrt", "exp", "log", "transpose", "inverse", "call", "member"))
_FAITHFUL |= {"entry", "sum", "product", "expectation", "probability", "abs", "norm", "inner", "trace"}


def is_unbalanced(problem: Problem) -> bool:
    """Only a guess, which spares a look at some points. Most steps that lack their context are of this kind."""
    claim = restated(problem).claim
    loose = one_sided(claim).difference(*(fact.free for fact in problem.facts)) if claim.op == "eq" else frozenset()
    if not (loose := frozenset(one for one in loose if one.kind >= Kind.REAL)):
        return False
    counts = Counter(_occurrences(claim, loose))
    once = frozenset(one for one in loose if counts[one] == 1)
    pinned = frozenset().union(*(fact.free for fact in problem.facts if fact.op not in ("lt", "gt", "le", "ge", "ne")))
    return any(_shows(side, once, pinned) for side in claim.children)


def _occurrences(term: Term, symbols: frozenset[Symbol]) -> list[Term]:
    if term.free.isdisjoint(symbols):
        return []
    return [one for part in term.children for one in _occurrences(part, symbols)] if term.op else [term]


def _shows(term: Term, once: frozenset[Symbol], pinned: frozenset[Symbol]) -> bool:
    if term.free.isdisjoint(once):
        return False
    if term.op in ("add", "call"):
        return any(_shows(part, once, pinned) for part in term.children)
    if isinstance(term, Bind) and term.op == "integral":
        return _shows(term.body, frozenset(one for one in once if one.role), pinned)
    if term.op not in _FAITHFUL:
        return term in once
    showing = next((part for part in term.children if _shows(part, once, pinned)), None)
    return bool(showing) and all(part is showing or not _may_vanish(part, pinned) for part in term.children)


def _may_vanish(term: Term, pinned: frozenset[Symbol]) -> bool:
    if not term.op:
        return term in pinned or term == ZERO
    if term.op in ("call", "member", "entry"):
        return _may_vanish(term.children[0], pinned)
    return term.op not in _FAITHFUL - {"log", "expectation"} or any(_may_vanish(x, pinned) for x in term.children)
