"""A sequence that is built by its recurrence, with equality where that is an inequality, and is constant in the end."""

from collections.abc import Callable, Sequence

from verify.evaluate import Point
from verify.evidence.horizons import Recurrence
from verify.numbers import Undefined
from verify.operators import is_infinite, zero_like
from verify.search.ranges import approximately, closed, rough_value
from verify.terms import TRUE, Kind, Number, Symbol, Term, apply, as_term, bind, substitute

_LONGEST = 14
_INDEX = Symbol("t", kind=Kind.INTEGER)


def unrolled(
    rule: Recurrence, facts: Sequence[Term], point: Point, drawn: Callable[[int], Term], is_dying: bool
) -> Term:
    """`drawn` gives a member that no fact settles. If it `is_dying`, it ends in zeros. Raises one of `NO_VALUE`."""
    low, high = rule.fact.args
    counts = [x.value for one, x in point.items() if one.kind <= Kind.INTEGER and isinstance(x, Number)]
    first = _whole(low, point) + rule.lead
    last = max(first, int(max(counts, default=1)) + 1 if is_infinite(high) else _whole(high, point) + rule.lead)
    start = first - rule.lead + min([rule.lead, *(shift or 0 for shift in rule.offsets(rule.family))])
    start = min([start, *rule.seeds])
    stated = {fact.children[0]: fact.children[1] for fact in facts if fact.op == "eq"}
    start = min(start, 0) if apply("member", rule.family, 0) in stated else start
    if last - start > _LONGEST:
        raise Undefined("too long to be worth drawing")
    members: list[Term] = []
    for k in range(start, last + 1):
        formula = substitute(rule.formula, {rule.fact.variable: as_term(k - rule.lead)}) if k >= first else None
        formula = formula or stated.get(apply("member", rule.family, k))
        known = {**point, rule.family: _sequence(members, start, members[-1])} if members else point
        if (member := closed(formula, known) if formula else drawn(k)) is None:
            raise Undefined("a member has no value")
        members.append(member)
    return _sequence(members, start, substitute(zero_like(rule.family), point) if is_dying else members[-1])


def _sequence(members: Sequence[Term], start: int, tail: Term) -> Term:
    table = apply("pick", _INDEX + (1 - start), *members)
    return bind("lambda", _INDEX, apply("cases", table, apply("le", _INDEX, start + len(members) - 1), tail, TRUE))


def _whole(term: Term, point: Point) -> int:
    if (found := approximately(rough_value(term, point))) is None:
        raise Undefined("a limit has no value")
    return int(found)
