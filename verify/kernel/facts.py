"""What may be taken for granted in a sequent: its hypotheses, and that its terms are defined."""

from collections.abc import Iterator
from functools import lru_cache

from verify.kernel.forms import conjuncts
from verify.kernel.logic import speaks_of_chance
from verify.kernel.sequents import Sequent
from verify.kernel.signs import ALLOWED
from verify.sorts import conditions, is_infinite, is_random, shape_error
from verify.terms import Bind, Kind, Term, apply, with_children


@lru_cache(maxsize=1 << 8)
def facts_of(goal: Sequent) -> tuple[Term, ...]:
    """What the claim needs at one outcome need not hold at the others."""
    is_pointwise = is_random(goal.claim) and speaks_of_chance(goal.claim)
    needs = [one for one in _definedness(goal.claim) if not (is_pointwise and is_random(one))]
    stated = [part for fact in goal.hypotheses for part in (*conjuncts(fact), *_definedness(fact))]
    naturals = (one for one in sorted(goal.symbols, key=hash) if one.kind is Kind.NATURAL and not one.role)
    facts = dict.fromkeys((*(apply("ge", one, 1) for one in naturals), *stated, *needs))
    finite = (fact for fact in facts if fact.op not in ALLOWED or not any(map(is_infinite, fact.children)))
    return tuple(fact for fact in finite if not shape_error(fact))


def _definedness(term: Term) -> Iterator[Term]:
    """A binder around a fact says that it holds at each point of the range."""
    yield from conditions(term)
    for part in _evaluated(term):
        if part.op in ("expectation", "sum", "integral", "limit"):
            inside = _definedness(part.children[0])
            yield from (with_children(part, (one, *part.args)) for one in inside) if isinstance(part, Bind) else inside


def sure_parts(goal: Sequent) -> list[Term]:
    """Those that have a value and are not random."""
    parts = dict.fromkeys(part for term in (goal.claim, *goal.hypotheses) for part in _evaluated(term))
    return [part for part in parts if not is_random(part)]


def _evaluated(term: Term) -> Iterator[Term]:
    """The parts that have a value wherever it has one."""
    yield term
    if not (isinstance(term, Bind) or term.op == "expectation"):
        needed = term.children[1:2] if term.op == "cases" else term.children
        yield from (inner for part in needed for inner in _evaluated(part))
