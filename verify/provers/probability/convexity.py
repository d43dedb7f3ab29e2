"""Jensen's inequality, for functions that their form or their second derivative shows to be convex."""

from collections.abc import Iterator
from functools import reduce

from quicktions import Fraction

from verify.operators import ORDERS, NotDifferentiable, conditions, differentiate, is_random, is_scalar, zero_like
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.orders import ascending, is_strict
from verify.provers.probability.means import Mean, has_fixed_range, is_under_a_mean
from verify.provers.probability.random_sources import all_leaves, is_family
from verify.provers.simplifier import Simplifier
from verify.terms import (
    INFINITY,
    Apply,
    Bind,
    Number,
    Symbol,
    Term,
    apply,
    children,
    op_of,
    substitute,
    subterms,
    with_children,
)

MAX_ARGUMENTS = 4
_SMOOTH = "add neg mul div pow sqrt exp log logb sin cos sinh cosh tanh arctan"
_CONVEX = ("abs", "max", "spectral", "nuclear", "eig_max")
_CONCAVE = ("min", "eig_min")


def jensen(mean: Mean, body: Term, simplifier: Simplifier) -> Iterator[Term]:
    inner = simplifier.inside(mean.binder) if mean.binder else simplifier
    if not is_scalar(body):
        return
    if _is_norm(body) or op_of(body) in (*_CONVEX, *_CONCAVE):
        at_the_mean = with_children(body, (mean.of(x) if mean.varies(x) else x for x in children(body)))
        order = "le" if op_of(body) in _CONCAVE else "ge"
        yield apply(order, mean.of(body), at_the_mean)
        if (
            mean == Mean()
            and op_of(x := children(body)[0]) == "conditional"
            and not any(map(is_random, children(body)[1:]))
        ):
            yield apply(order, mean.of(with_children(body, (children(x)[0], *children(body)[1:]))), mean.of(body))
    if isinstance(body, Bind) and body.op in ("maximum", "minimum") and mean == Mean() and has_fixed_range(body):
        at_the_mean = Bind(body.op, body.variable, mean.of(body.body), body.args)
        yield apply("ge" if body.op == "maximum" else "le", mean.of(body), at_the_mean)
    match body:
        case Apply("log", (Apply("det", (a,)),)) if inner.holds(apply("loewner_gt", a, zero_like(a))):
            yield apply("le", mean.of(body), apply("log", apply("det", mean.of(a))))
    u = simplifier.fresh(Symbol("u"), body, *mean.given)
    arguments = [x for x in subterms(body) if x != body and is_scalar(x) and mean.varies(x) and x.free <= body.free]
    for x in [x for x in arguments if not mean.varies(_put(body, x, u))][:MAX_ARGUMENTS]:
        g = _put(body, x, u)
        if not is_under_a_mean(u, g) and (bend := _trend(g, u, bounds(x, u, inner.in_case(*conditions(body))), inner)):
            yield apply(bend, mean.of(body), substitute(g, {u: mean.of(x)}))
            if op_of(x) == "conditional" and not mean.given and not is_random(g):
                original = children(x)[0]
                if _trend(g, u, bounds(original, u, inner), inner) == bend:
                    yield apply(bend, mean.of(substitute(g, {u: original})), mean.of(body))


def association(covariance: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Monotone functions of one variable are correlated as their directions agree."""
    if len(found := all_leaves(children(covariance))) != 1 or not is_scalar(x := next(iter(found))) or is_family(x):
        return
    u = simplifier.fresh(Symbol("u"), covariance)
    functions = [_put(side, x, u) for side in children(covariance)]
    if not any(map(is_random, functions)):
        first, second = (_trend(g, u, bounds(x, u, simplifier), simplifier, times=1) for g in functions)
        if first and second:
            yield apply("ge" if first == second else "le", covariance, 0)


def _is_norm(term: Term) -> bool:
    p = children(term)[1] if op_of(term) == "norm" else None
    return p == INFINITY or (isinstance(p, Number) and p.value >= 1)


def _put(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    if not isinstance(term, Apply) or is_over_outcomes(term):
        return term
    return with_children(term, (_put(part, old, new) for part in term.args))


def bounds(x: Term, u: Symbol, simplifier: Simplifier) -> list[tuple[Term, str, Term]]:
    """Constant bounds that x meets, written as (lesser, order, greater) with u for x."""
    values, found = simplifier.range(x), list[tuple[Term, str, Term]]()
    if isinstance(values.low, Fraction):
        found.append((Number(values.low), "lt" if values.low_open else "le", u))
    if isinstance(values.high, Fraction):
        found.append((u, "lt" if values.high_open else "le", Number(values.high)))
    for fact in simplifier.facts:
        if is_scalar_relation(fact) and op_of(fact) in ORDERS:
            (low, high), order = ascending(fact), "lt" if is_strict(fact) else "le"
            if x in (low, high) and not is_random(other := high if low == x else low) and other.free.isdisjoint(x.free):
                found.append((u, order, high) if low == x else (low, order, u))
            elif low == apply("abs", x) and not is_random(high) and high.free.isdisjoint(x.free):
                found += [(u, order, high), (-high, order, u)]
    return found


def _trend(
    g: Term, u: Symbol, limits: list[tuple[Term, str, Term]], simplifier: Simplifier, times: int = 2
) -> str | None:
    """How a derivative of g compares with 0 on the interval. g must be defined throughout, and smooth inside."""
    if not all(part == u or op_of(part) in _SMOOTH.split() for part in subterms(g) if u in part.free):
        return None
    throughout = simplifier.assuming(*(apply(order, low, high) for low, order, high in limits))
    inside = simplifier.assuming(*(apply("lt", low, high) for low, _, high in limits))
    if not all(throughout.holds(need) for need in conditions(g) if u in need.free):
        return None
    try:
        rate = reduce(differentiate, [u] * times, g)
    except NotDifferentiable:
        return None
    if not all(inside.holds(need) for need in conditions(rate) if u in need.free or need not in conditions(g)):
        return None
    if inside.is_zero(rate):
        return None
    return next((order for order in ("ge", "le") if inside.holds(apply(order, rate, 0))), None)
