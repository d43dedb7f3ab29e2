"""Derivatives of terms, wherever each part has one."""

from collections.abc import Callable

from verify.kernel.forms import joined
from verify.kernel.sequents import Rejected
from verify.sorts import is_infinite, is_scalar, zero_like
from verify.terms import Bind, Symbol, Term, apply, with_children

_ADDITIVE = ("neg", "transpose", "trace", "conj", "entry", "sum")  # in the first argument


def change(term: Term, variable: Symbol, direction: Term, slope: Callable[[Term], Term | None]) -> Term:
    """As the variable moves in that direction. `slope` gives the derivative of a function of one number."""

    def of(node: Term) -> Term:
        moving = [place for place, part in enumerate(node.children) if variable in part.free]
        if variable not in node.free or node == variable:
            return direction if node == variable else zero_like(node)
        first, *rest = node.children
        is_finite = not (isinstance(node, Bind) and (any(map(is_infinite, rest)) or node.variable in direction.free))
        if node.op in ("add", "vstack", "hstack"):
            return with_children(node, map(of, node.children))
        if node.op in ("mul", "inner") or (node.op in _ADDITIVE and moving == [0] and is_finite):
            parts = ((*node.children[:k], of(node.children[k]), *node.children[k + 1 :]) for k in moving)
            return joined("add", [with_children(node, one) for one in parts])
        if node.op == "div":
            return of(first) / rest[0] - of(rest[0]) * first / rest[0] ** 2
        if node.op == "pow":
            rates = rest[0] * first ** (rest[0] - 1), node * apply("log", first)
            return joined("add", [rates[k] * of(node.children[k]) for k in moving])
        if node.op in ("inverse", "det"):
            return (
                -(node * of(first) * node)
                if node.op == "inverse"
                else node * apply("trace", apply("inverse", first) * of(first))
            )
        if node.op == "call" and 0 not in moving:
            pairs = ((apply("call", apply("partial", first, k), *rest), of(node.children[k])) for k in moving)
            return joined("add", [apply("inner", a, b) if is_scalar(node) else a * b for a, b in pairs])
        if not rest and (rate := slope(node)):
            return rate * of(first)
        raise Rejected(f"no rule gives the derivative of {node.op}")

    return of(term)
