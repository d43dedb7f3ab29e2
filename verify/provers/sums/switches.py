"""Cutting a range where a condition, an absolute value or a maximum in its body switches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verify.evaluate.analysis.kinks import decided, deciding
from verify.operators import is_infinite, is_scalar
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, at, in_order, is_defined, joined, of, outer_parts, over, replaced
from verify.terms import TRUE, Bind, Term, apply


class Switch(NamedTuple):
    """The binder with its body as it is before the point, at it, and after it."""

    point: Term
    before: Bind
    level: Bind
    after: Bind


def switches(binder: Bind, simplifier: Simplifier) -> Iterator[Switch]:
    for node in outer_parts(binder.body):
        if binder.variable not in node.free or (gap := deciding(node)) is None:
            continue
        if not (line := affine(gap, binder.variable, simplifier.inside(binder))):
            continue
        slope, offset = line
        if not (is_defined(slope, simplifier) and is_defined(offset, simplifier)):
            continue
        if (signs := simplifier.signs(slope)) in ({1}, {-1}):
            forms = (of(binder, replaced(binder.body, {node: decided(node, s * min(signs))})) for s in (-1, 0, 1))
            yield Switch(simplifier.simplify(-offset / slope), *forms)


def cut_range(binder: Bind, simplifier: Simplifier) -> Term | None:
    """For a sum or a product."""
    low, high = binder.args
    for point, before, level, after in switches(binder, simplifier):
        if not simplifier.is_integer(point):
            continue
        if before == after and (result := _one_exception(point, level, after, simplifier)):
            return result
        # The point itself goes with the side that it resembles, so that j < i and j ≤ i - 1 give the same sums.
        last = point - 1 if level == after and before != after else point
        is_twofold = before != after and level in (before, after)
        if is_twofold and in_order(low, last + 1, simplifier) and in_order(last, high, simplifier):
            return joined(binder.op, [over(before, low, last), over(after, last + 1, high)])
        if in_order(low, point, simplifier) and in_order(point, high, simplifier):
            return joined(binder.op, [over(before, low, point - 1), at(level, point), over(after, point + 1, high)])
    return None


def _one_exception(point: Term, level: Bind, usual: Bind, simplifier: Simplifier) -> Term | None:
    low, high = usual.args
    within = apply(
        "and", *(apply("le", a, b) for a, b in ((low, point), (point, high)) if not is_infinite(a) | is_infinite(b))
    )
    there = simplifier.in_case(within)
    if usual.op == "product":
        is_neutral = is_scalar(usual) and simplifier.inside(usual).number(usual.body) == 1
        return apply("cases", at(level, point), within, 1, TRUE) if is_neutral else None
    if not is_defined(at(usual, point), there):
        return None
    excess = at(level, point) - at(usual, point)
    return usual + (excess if simplifier.holds(within) else apply("cases", excess, within, 0 * usual, TRUE))
