"""What the variable of a supremum, an infimum or an optimum ranges over: all values, an interval, or a condition."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.kernel.forms import alike
from verify.kernel.logic import within
from verify.sorts import is_scalar, loose_shape, zero_like
from verify.terms import INFINITY, ONE, TWO, Apply, Bind, Kind, Symbol, Term, apply, bind, fresh, substitute

OPTIMA = {"supremum": 1, "argmax": 1, "infimum": -1, "argmin": -1}  # with the way in which each looks


class Ball(NamedTuple):
    """The points whose distance from the centre, in the norm of that order or matrix, is the radius or less."""

    centre: Term
    radius: Term
    norm: Term
    is_hollow: bool  # only those at the radius


def conditions_on(binder: Bind, x: Term) -> Sequence[Term]:
    """That x is in its range."""
    match binder.args:
        case [Bind("lambda", variable, condition)]:
            return [substitute(part, {variable: x}) for part in _conjuncts(condition)]
    return within(x, binder.args)


def _conjuncts(condition: Term) -> list[Term]:
    return [one for part in condition.children for one in _conjuncts(part)] if condition.op == "and" else [condition]


def ball_of(conditions: Sequence[Term], x: Symbol) -> Ball | None:
    match conditions:
        case [Apply("le" | "eq" as op, (length, radius))] if x not in radius.free:
            if length.op == "pow" and length.children[1] == TWO and length.children[0].op in ("norm", "sqrt"):
                length, radius = length.children[0], apply("sqrt", radius)
            if (found := _distance(length, x)) and (centre := _centre(found[0], x)):
                return Ball(centre, radius, found[1], op == "eq")
    return None


def _distance(length: Term, x: Symbol) -> tuple[Term, Term] | None:
    match length:
        case Apply("norm", (vector, order)) if order in (ONE, TWO, INFINITY):
            return vector, order
        case Apply("sqrt", (Apply("mul", (Apply("transpose", (vector,)), weight, again)),)) if again == vector:
            return None if x in weight.free or is_scalar(weight) else (vector, weight)
    return None


def _centre(vector: Term, x: Symbol) -> Term | None:
    match vector:
        case Apply("add", (first, Apply("neg", (second,)))) if x in (first, second):
            centre = second if first == x else first
            return None if x in centre.free else centre
    return zero_like(x) if vector == x else None


def simplex(x: Term, index: Symbol) -> list[Term]:
    """That the column lies in it. The index must be new."""
    entry, size = apply("entry", x, index, 1), loose_shape(x)[0]
    return [bind("forall", index, apply("ge", entry, 0), 1, size), apply("eq", bind("sum", index, entry, 1, size), 1)]


def is_simplex(conditions: Sequence[Term], x: Symbol) -> bool:
    wanted = simplex(x, fresh(Symbol("i", kind=Kind.INTEGER), x.free))
    return len(conditions) == 2 and all(any(alike(one, other) for other in conditions) for one in wanted)
