"""Limits of Riemann sums."""

from verify.operators import is_scalar
from verify.provers.calculus.smoothness import is_smooth
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, at, is_finite, of, outer_binders, outer_parts, replaced
from verify.terms import INFINITY, ONE, ZERO, Bind, Kind, Symbol, Term, op_of


def riemann_sum(limit: Bind, simplifier: Simplifier) -> Term | None:
    """lim (1/n) Σ g(k/n), over k from 0 or 1 to n - 1 or n, is the integral of a g that is smooth on [0, 1]."""
    n, sums = limit.variable, outer_binders(limit.body, "sum")
    if limit.args[0] != INFINITY or n.kind > Kind.INTEGER or len(sums) != 1 or not is_scalar(limit):
        return None
    (inner,), scope = sums, simplifier.inside(limit)
    if not is_finite(inner) or not is_scalar(inner) or inner.variable == n:
        return None
    if scope.number(inner.args[0]) not in (0, 1) or scope.number(inner.args[1] - n) not in (-1, 0):
        return None
    t, name = (scope.fresh(Symbol(name), limit.body, inner.body) for name in ("t", "s"))
    line = affine(replaced(limit.body, {inner: name}), name, scope)
    if not line or line[1] != ZERO or any(op_of(part) in ("entry", "member") for part in outer_parts(inner.body)):
        return None
    integral = Bind("integral", t, n * line[0] * at(inner, n * t), (ZERO, ONE))
    body = scope.inside(integral).simplify(integral.body)
    is_plain = n not in body.free and is_smooth(body, t, simplifier.inside(integral))
    return of(integral, body) if is_plain else None
