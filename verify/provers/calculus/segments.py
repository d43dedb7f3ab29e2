"""The fundamental theorem along a segment: the integral of a gradient or a Jacobian in its direction."""

from verify.evidence.proof import Proof
from verify.operators import is_scalar, loose_shape, zero_like
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import is_finite, of, outer_binders, replaced
from verify.provers.sums.subgoals import follows
from verify.terms import ONE, ZERO, Bind, Symbol, Term, apply, substitute


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    integrals = (one for one in outer_binders(claim, "integral") if is_finite(one) and one.variable not in claim.free)
    values: dict[Term, Term] = {one: value for one in integrals if (value := _worked_out(one, simplifier))}
    if values and follows(replaced(claim, values), simplifier):
        return Proof("", "It follows from the fundamental theorem of calculus along a segment.")
    return None


def _worked_out(integral: Bind, simplifier: Simplifier) -> Term | None:
    t, (low, high) = integral.variable, integral.args
    slopes = [one for one in outer_binders(integral.body, "derivative") if t in one.free]
    if (
        len(slopes) != 1
        or not _is_of_an_unknown_function(slope := slopes[0])
        or t in slope.body.free - {slope.variable}
    ):
        return None
    (path,), scope = slope.args, simplifier.forgetting(t)
    start, end = (substitute(path, {t: place}) for place in (ZERO, ONE))
    if is_scalar(path) or loose_shape(path)[1] != ONE or not scope.is_zero(path - start - t * (end - start)):
        return None
    name = scope.fresh(Symbol(r"\#g", loose_shape(slope)), integral, t)
    body = replaced(integral.body, {slope: name})
    rest = substitute(body, {name: zero_like(name)})
    along = apply("inner", name, end - start) if is_scalar(slope.body) else name * (end - start)
    if loose_shape(along) != loose_shape(body):
        return None
    first, last = (substitute(slope.body, {slope.variable: substitute(path, {t: one})}) for one in (low, high))
    ways = (way for way in (1, -1) if scope.is_zero(body - rest - way * along))
    return next((way * (last - first) + of(integral, rest) for way in ways), None)


def _is_of_an_unknown_function(slope: Term) -> bool:
    """Such a one is as smooth as the claim needs."""
    if not isinstance(slope, Bind) or slope.op != "derivative":
        return False
    body, point = slope.body, (slope.variable,)
    is_value = body.op == "call" and isinstance(body.children[0], Symbol) and body.children[1:] == point
    return is_value or (_is_of_an_unknown_function(body) and body.children[1:] == point)
