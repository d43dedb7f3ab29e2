"""A supremum is at most what bounds each of its values, and at least any one of them."""

from collections.abc import Iterator, Sequence
from functools import partial

from verify.operators import (
    conditions,
    is_complex,
    is_infinite,
    is_random,
    is_scalar,
    loose_shape,
    same_shape,
    zero_like,
)
from verify.operators.regions import OPTIMA, conditions_on
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, at, is_defined, needed_parts, outer_parts, replaced
from verify.provers.sums.subgoals import follows
from verify.terms import ZERO, Bind, Kind, Symbol, Term, apply, bind, mentions, substitute

_WAYS = {"supremum": 1, "maximum": 1, "infimum": -1, "minimum": -1}
_MOST_POINTS = 4


def is_optimal(binder: Bind, place: Term, simplifier: Simplifier) -> bool:
    """An `argmin` is defined only where it is one point."""
    if not same_shape(loose_shape(place), binder.variable.shape) or not _is_allowed(binder, place, simplifier):
        return False
    x, inner = _any_point(binder, simplifier, place)
    return follows(apply("ge" if OPTIMA[binder.op] > 0 else "le", at(binder, place), at(binder, x)), inner)


def is_at_most(low: Term, high: Term, simplifier: Simplifier, points: Sequence[Term] = ()) -> bool:
    if low.op == "abs" and _extremes(low):
        return all(is_at_most(side, high, simplifier, points) for side in (low.children[0], -low.children[0]))
    binders = _extremes(high - low)
    names: dict[Term, Term] = {one: simplifier.fresh(Symbol(rf"\#o{k}"), low, high) for k, one in enumerate(binders)}
    for binder in binders if len(points) < _MOST_POINTS else ():
        line = affine(replaced(high - low, names), names[binder], simplifier)
        if line and _WAYS[binder.op] not in simplifier.signs(line[0]):
            x, inner = _any_point(binder, simplifier, low, high)
            each: dict[Term, Term] = {binder: at(binder, x)}
            return is_at_most(replaced(low, each), replaced(high, each), inner, [*points, x])
    facts = [
        apply("le" if _WAYS[binder.op] > 0 else "ge", at(binder, place), names[binder])
        for binder in binders
        for place in dict.fromkeys((*points, *_indices(high - low), *_candidates(binder, simplifier)))
        if _is_allowed(binder, place, simplifier) and not _extremes(at(binder, place))
    ]
    goal = replaced(apply("le", low, high), names)
    if binders and not facts:
        return False
    line = affine(replaced(high - low, names), names[binders[0]], simplifier) if len(binders) == 1 else None
    if line and -_WAYS[binders[0].op] not in simplifier.signs(line[0]):
        goals = (replaced(apply("le", low, high), {binders[0]: fact.children[0]}) for fact in facts)
        if any(simplifier.work.attempt(partial(follows, one, simplifier), 0.8) for one in goals):
            return True
    return follows(goal, simplifier.assuming(*facts))


def _extremes(term: Term) -> list[Bind]:
    parts = dict.fromkeys(needed_parts(term))
    return [part for part in parts if isinstance(part, Bind) and part.op in _WAYS and not is_random(part)]


def _indices(term: Term) -> list[Term]:
    return [
        index for part in outer_parts(term) if part.op in ("member", "entry", "call") for index in part.children[1:]
    ]


def _any_point(binder: Bind, simplifier: Simplifier, *avoid: Term) -> tuple[Symbol, Simplifier]:
    """Of its range, at which its body is defined."""
    x = simplifier.fresh(binder.variable, binder, *avoid)
    return x, simplifier.assuming(*conditions_on(binder, x), *conditions(at(binder, x)))


def _is_allowed(binder: Bind, place: Term, simplifier: Simplifier) -> bool:
    is_whole = binder.op in ("maximum", "minimum") or binder.variable.kind <= Kind.INTEGER
    if not same_shape(loose_shape(place), binder.variable.shape) or is_random(place) or is_complex(place):
        return False
    if (is_whole and not simplifier.is_integer(place)) or not is_defined(place, simplifier):
        return False
    is_within = all(need in simplifier.facts or simplifier.holds(need) for need in conditions_on(binder, place))
    return is_within and (
        (isinstance(place, Symbol) and binder.op in ("maximum", "minimum"))
        or all(map(simplifier.holds, conditions(at(binder, place))))
    )


def _candidates(binder: Bind, simplifier: Simplifier) -> Iterator[Term]:
    """The ends of its range, and where its slope vanishes."""
    ends = binder.args if len(binder.args) == 2 else ()
    if any(symbol.opaque for end in ends for symbol in end.free):
        return
    x = simplifier.fresh(binder.variable, binder)
    body = at(binder, x)
    if binder.op in OPTIMA and not mentions(body, "call", "supremum", "infimum"):
        inner = simplifier.assuming(*conditions_on(binder, x))
        slope = inner.simplify(bind("derivative", x, body, x))
        yield from _roots(slope, x, inner) if is_scalar(x) else _of_a_paraboloid(slope, x, inner)
    yield from (end for end in ends if not is_infinite(end))


def _roots(slope: Term, x: Symbol, simplifier: Simplifier) -> Iterator[Term]:
    for factor, power in simplifier.factors(slope) if slope != ZERO else ():
        match simplifier.coefficients(factor, x) if power > 0 else None:
            case [c, b]:
                yield simplifier.simplify(-c / b)
            case [c, b, a]:
                yield from (-b / (2 * a) + sign * apply("sqrt", (b / (2 * a)) ** 2 - c / a) for sign in (1, -1))


def _of_a_paraboloid(slope: Term, x: Symbol, simplifier: Simplifier) -> Iterator[Term]:
    start = substitute(slope, {x: zero_like(x)})
    if x not in (curvature := simplifier.simplify(apply("inner", slope - start, x) / apply("inner", x, x))).free:
        yield -start / curvature
