"""Forward differentiation on terms, and the patterns that the records' rules follow."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from verify.numbers import Unknown
from verify.operators.record import OPERATORS, Changes, meaning_of
from verify.operators.seams import is_jumpy_in
from verify.sorts import AVERAGES, zero_like
from verify.terms import ONE, ZERO, Apply, Bind, Symbol, Term, apply, children, fresh, substitute, with_children


class NotDifferentiable(Unknown):
    """No rule is known to be valid here. The derivative may still exist."""


def differential(term: Term, variable: Symbol, direction: Term) -> Term:
    """The rate of change of `term` as `variable` moves in `direction`. It has the shape of `term`.

    The result is right wherever both it and `term` are defined. It is undefined at kinks and jumps of the parts.
    The laws of random symbols must not depend on `variable`.
    """
    done: dict[Term, Term | None] = {variable: direction}

    def change(node: Term) -> Term | None:
        if node not in done:
            done[node] = of_node(node) if variable in node.free and isinstance(node, Apply | Bind) else None
        return done[node]

    def of_node(node: Apply | Bind) -> Term | None:
        record = OPERATORS[node.op]
        if record.derivative is None or (node.op == "call" and meaning_of(node)):
            if (meaning := meaning_of(node)) is None:
                raise NotDifferentiable(f"there is no rule for the derivative of {node.op}")
            return change(meaning)
        if isinstance(node, Bind) and node.variable in direction.free | {variable}:
            index = fresh(node.variable, node.body.free | direction.free | {variable})
            node = Bind(node.op, index, substitute(node.body, {node.variable: index}), node.args)
        if (node.op in (*AVERAGES, "integral", "conditional")) and is_jumpy_in(children(node)[0], variable):
            raise NotDifferentiable("a derivative may not pass an integral over a jump")
        changes = [change(child) for child in children(node)]
        return record.derivative(node, changes) if any(changes) else None

    return change(term) or zero_like(term)


def differentiate(term: Term, variable: Symbol) -> Term:
    return differential(term, variable, ONE)


def total(parts: Iterable[Term]) -> Term:
    first, *rest = parts
    return Apply("add", (first, *rest)) if rest else first


def times(*factors: Term) -> Term:
    kept = tuple(factor for factor in factors if factor != ONE) or (ONE,)
    return Apply("mul", kept) if len(kept) > 1 else kept[0]


def only_where(condition: Term, term: Term) -> Term:
    return apply("cases", term, condition)


Rule = Callable[[Term, Changes], Term]


def chain(*slopes: Callable[..., Term] | None) -> Rule:
    """For a function of scalars: its partial derivative in each argument, or None where that must be constant."""

    def rule(term: Term, changes: Changes) -> Term:
        parts = []
        for slope, change in zip(slopes, changes, strict=True):
            if change:
                if slope is None:
                    raise NotDifferentiable("an argument that must be an integer varies")
                parts.append(times(slope(*children(term)), change))
        return total(parts)

    return rule


def linear(term: Term, changes: Changes) -> Term:
    """For an operator that is linear in all its arguments together."""
    return with_children(term, (change or zero_like(arg) for arg, change in zip(children(term), changes, strict=True)))


def multilinear(term: Term, changes: Changes) -> Term:
    """The product rule."""
    args = children(term)
    return total(with_children(term, (*args[:k], d, *args[k + 1 :])) for k, d in enumerate(changes) if d)


def in_first(rule: Callable[..., Term]) -> Rule:
    """`rule` takes the change of the first child, then the children. The others must be constant."""

    def checked(term: Term, changes: Changes) -> Term:
        if any(changes[1:]):
            raise NotDifferentiable("an index or a limit varies")
        return rule(changes[0], *children(term))

    return checked


def linear_in_first(term: Term, changes: Changes) -> Term:
    return in_first(lambda change, _, *rest: with_children(term, (change, *rest)))(term, changes)


def flat_where(condition: Callable[..., Term]) -> Rule:
    """For a step function: 0, away from its jumps."""
    return lambda term, changes: only_where(condition(*children(term)), ZERO)
