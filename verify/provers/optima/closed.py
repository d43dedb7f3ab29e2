"""The optimum of a linear function over a ball or the simplex, with or without an entropy beside it."""

from verify.kernel.forms import alike
from verify.operators import conditions, is_complex, is_scalar, zero_like
from verify.operators.regions import OPTIMA, ball_of, conditions_on, is_simplex
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, at, outer_binders, replaced
from verify.terms import INFINITY, ONE, TWO, ZERO, Bind, Kind, Symbol, Term, apply, bind, substitute

_DUALS = {ONE: INFINITY, TWO: TWO, INFINITY: ONE}


def closed_form(binder: Bind, simplifier: Simplifier) -> Term | None:
    x = simplifier.fresh(binder.variable, binder)
    way, body, region = OPTIMA[binder.op], at(binder, x), conditions_on(binder, x)
    if x.shape[1] != ONE or is_scalar(x) or is_complex(x):
        return None
    if is_simplex(region, x):
        return _over_the_simplex(binder, way * body, x, simplifier)
    if binder.op.startswith("arg") or not (ball := ball_of(region, x)) or not (slope := _slope(body, x, simplifier)):
        return None
    if ball.norm in _DUALS:
        reach = apply("norm", slope, _DUALS[ball.norm])
    elif simplifier.holds(apply("loewner_gt", ball.norm, zero_like(ball.norm))):
        reach = apply("sqrt", apply("transpose", slope) * apply("inverse", ball.norm) * slope)
    else:
        return None
    simplifier.uses("the dual norm")
    return substitute(body, {x: ball.centre}) + way * ball.radius * reach


def _slope(body: Term, x: Symbol, simplifier: Simplifier) -> Term | None:
    """If the body is affine, and defined for every x."""
    if any(x in need.free for need in conditions(body)):
        return None
    slope = simplifier.simplify(bind("derivative", x, body, x))
    rest = body - substitute(body, {x: zero_like(x)}) - apply("inner", slope, x)
    return slope if x not in slope.free and simplifier.is_zero(rest) else None


def _over_the_simplex(binder: Bind, gain: Term, x: Symbol, simplifier: Simplifier) -> Term | None:
    """Gibbs: ⟨g, p⟩ + τ H(p) is greatest where p is proportional to exp(g/τ)."""
    k, name = (simplifier.fresh(one, gain, x) for one in (Symbol("k", kind=Kind.INTEGER), Symbol(r"\#h")))
    share, size, way = apply("entry", x, k, 1), x.shape[0], OPTIMA[binder.op]
    entropy = bind("sum", k, share * apply("log", share), 1, size)
    named = replaced(gain, {part: name for part in outer_binders(gain, "sum") if alike(part, entropy)})
    if not (line := affine(named, name, simplifier)) or x in line[0].free:
        return None
    heat, linear = -line[0], substitute(named, {name: ZERO})
    if not (slope := _slope(linear, x, simplifier)):
        return None
    base, entry = substitute(linear, {x: zero_like(x)}), apply("entry", slope, k, 1)
    if line[0] == ZERO:
        return None if binder.op.startswith("arg") else way * (base + bind("maximum", k, entry, 1, size))
    if simplifier.signs(heat) != {1}:
        return None
    simplifier.uses("Gibbs's variational principle")
    total = bind("sum", k, weight := apply("exp", entry / heat), 1, size)
    return (
        bind("tabulate", k, weight / total, size)
        if binder.op.startswith("arg")
        else way * (base + heat * apply("log", total))
    )
