"""What holds inside a binder, and what follows from a term being defined."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count

from verify.operators import AVERAGES, conditions, is_infinite, is_scalar, kind_of, meaning_of
from verify.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    children,
    op_of,
    substitute,
)

BOUND_PREFIX = r"\#"
COUNTING = ("sum", "product", "maximum", "minimum", "forall", "tabulate")
_LAWS = ("conditional", "average", "distributed", "iid", "independent", "mutual", "law_of")


def is_over_outcomes(term: Term) -> bool:
    """Whether a node looks at every outcome of its arguments, and not just the one in hand."""
    return isinstance(term, Apply | Bind) and (term.op in _LAWS or term.op in AVERAGES)


def has_name(term: Term, variable: Symbol) -> bool:
    return any(symbol.name == variable.name for symbol in term.free)


@lru_cache(maxsize=1 << 12)
def canonically_named(binder: Bind) -> Bind:
    """The same binder over the first of #0, #1, … that is not free in it."""
    taken = {symbol.name for symbol in binder.free}
    name = next(name for k in count() if (name := f"{BOUND_PREFIX}{k}") not in taken)
    kind = Kind.INTEGER if binder.op in COUNTING and binder.args else binder.variable.kind
    if (variable := replace(binder.variable, name=name, kind=kind)) == binder.variable:
        return binder
    return Bind(binder.op, variable, substitute(binder.body, {binder.variable: variable}), binder.args)


def limits_of(binder: Bind) -> tuple[Term, ...]:
    return (ONE, *binder.args) if binder.op == "tabulate" else binder.args


def within(variable: Term, low: Term, high: Term, relation: str = "le") -> tuple[Term, ...]:
    return tuple(apply(relation, a, b) for a, b in ((low, variable), (variable, high)) if not _has_infinite(a, b))


def _has_infinite(*ends: Term) -> bool:
    return any(map(is_infinite, ends))


def approach(binder: Bind) -> tuple[Term, ...]:
    """What the variable of a limit meets once it is near enough."""
    variable, (point, side) = binder.variable, binder.args
    if is_infinite(point):
        return (apply("ge", variable, 1) if point == INFINITY else apply("le", variable, -1),)
    return (apply("ne" if side == ZERO else "gt" if side == ONE else "lt", variable, point),)


def definedness(term: Term) -> tuple[list[Term], list[Term]]:
    """What holds wherever a term is defined: at the outcome in hand, and almost surely."""
    here, surely = list(conditions(term)), []
    for part in _evaluated_parts(term):
        if isinstance(part, Bind):
            here += _of_binder(part)
        elif is_over_outcomes(part):
            surely += [fact for arg in children(part) for facts in definedness(arg) for fact in facts]
    return here, surely


def _evaluated_parts(term: Term) -> Iterator[Term]:
    seen, pending = set(), [term]
    while pending:
        if (part := pending.pop()) not in seen and isinstance(part, Apply | Bind):
            seen.add(part)
            yield part
            if not is_over_outcomes(part):
                pending += part.args[1:2] if part.op == "cases" else part.args


def _of_binder(binder: Bind) -> Iterator[Term]:
    if binder.op == "derivative":
        if is_scalar(binder.variable) and (rate := meaning_of(binder)):
            yield from definedness(substitute(binder.body, {binder.variable: binder.args[0]}))[0]
            yield from definedness(rate)[0]
        return
    counts = binder.op in COUNTING and binder.op != "forall" and not any(map(is_infinite, binder.args))
    if not counts and binder.op not in ("integral", "limit"):
        return
    for fact in definedness(binder.body)[0]:
        if binder.variable in fact.free:
            if counts and op_of(fact) != "or":  # a choice at each index seldom repays its cost
                yield Bind("forall", binder.variable, fact, limits_of(binder))
        elif binder.op == "limit" or _has_points(limits_of(binder), counts):
            yield fact


def _has_points(limits: tuple[Term, ...], counts: bool) -> bool:
    """Whether a range is plainly not empty, and for an integral not a single point."""
    low, high = limits
    if counts and low in (ZERO, ONE) and kind_of(high) is Kind.NATURAL:
        return True
    if isinstance(low, Number) and isinstance(high, Number):
        return low.value < high.value
    return low != high and _has_infinite(low, high)
