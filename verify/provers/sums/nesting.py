"""One way to write each piece of a sum: which index is outermost, and where it starts."""

from collections.abc import Iterator
from dataclasses import replace
from zlib import crc32

from verify.provers.algebra.ratios import product
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, at, is_defined, is_finite, outer_parts
from verify.terms import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Symbol,
    Term,
    apply,
    bind,
    children,
    op_of,
    subterms,
)

_INDEXING = ("entry", "member", "call", "row", "column")
_COMMUTING = ("add", "mul", "max", "min", "and", "or", "eq", "ne")


def inner_sums(binder: Bind, simplifier: Simplifier) -> Iterator[Bind]:
    """Each finite sum that is a factor of the body, over a fresh index, with the other factors taken into it."""
    if not any(op_of(part) == "sum" for part in outer_parts(binder.body)):
        return
    factors = simplifier.inside(binder).factors(binder.body)
    for factor, power in factors:
        if isinstance(factor, Bind) and factor.op == "sum" and power > 0 and is_finite(factor):
            index = simplifier.fresh(replace(factor.variable, name="j"), binder.body, binder.variable, *binder.args)
            others = product(other ** (times - (other == factor)) for other, times in factors)
            yield Bind("sum", index, others * at(factor, index), factor.args)


def swapped(outer: Bind, inner: Bind, simplifier: Simplifier) -> Term | None:
    """The inner finite sum brought outside. One of its limits may be the outer index plus a constant."""
    i, j = outer.variable, inner.variable
    (a, b), (c, d) = outer.args, inner.args
    lines = [affine(end, i, simplifier) for end in (c, d)]
    # The inner limits need not be integers, or even defined, if the outer range is empty.
    if not all(line and simplifier.is_integer(line[1]) and is_defined(line[1], simplifier) for line in lines):
        return None
    if i not in c.free | d.free:
        return bind("sum", j, Bind(outer.op, i, inner.body, outer.args), c, d)
    if outer.op != "sum" or not is_finite(outer):
        return None
    match lines:
        case [(slope, _), (rise, shift)] if slope == ZERO and rise == ONE:
            return bind("sum", j, bind("sum", i, inner.body, apply("max", a, j - shift), b), c, b + shift)
        case [(rise, shift), (slope, _)] if slope == ZERO and rise == ONE:
            return bind("sum", j, bind("sum", i, inner.body, a, apply("min", b, j - shift)), a + shift, d)
    return None


def reordered(binder: Bind, simplifier: Simplifier) -> Term | None:
    """Finite sums go outside integrals and series. Among finite sums, the index of least `_role` is outermost."""
    for inner in inner_sums(binder, simplifier):
        is_wanted = binder.op != "sum" or not is_finite(binder) or _outranks(inner, binder, simplifier)
        if is_wanted and (result := swapped(binder, inner, simplifier)):
            return result
    return None


def _outranks(inner: Bind, outer: Bind, simplifier: Simplifier) -> bool:
    """Whether the inner index, or one further in, belongs outside the outer one."""
    indices, ranges = [outer.variable], [outer.args]
    level: Bind | None = inner
    scope, body = simplifier.inside(outer), inner.body
    while level:
        indices.append(level.variable)
        ranges.append(level.args)
        found = next(inner_sums(level, scope), None)
        scope, body, level = scope.inside(level), level.body, found
    body = scope.simplify(body)
    is_box = all(end.free.isdisjoint(indices) for ends in ranges for end in ends)
    roles = [_role(index, body, ends if is_box else (), indices) for index, ends in zip(indices, ranges, strict=True)]
    if not is_box and roles[0] == roles[1]:
        return outer.variable in inner.args[0].free  # a symmetric body is summed below the diagonal
    return min(roles[1:]) < roles[0]


def _role(index: Symbol, body: Term, ends: tuple[Term, ...], indices: list[Symbol]) -> tuple[bool, int]:
    """How an index occurs, whatever the indices are called. One that indexes nothing is the easier to sum over."""

    def mark(term: Term) -> int:
        if term in indices:
            return int(term == index)
        if term.free.isdisjoint(indices):
            return hash(term) if not isinstance(term, Bind) else crc32(term.op.encode())
        parts = [mark(child) for child in children(term)]
        return hash((crc32(op_of(term).encode()), *(sorted(parts) if op_of(term) in _COMMUTING else parts)))

    is_subscript = any(op_of(part) in _INDEXING and index in part.free for part in subterms(body))
    return not is_subscript, hash((mark(body), *map(hash, ends)))


def reindexed(binder: Bind, simplifier: Simplifier) -> Term | None:
    """Shift or reverse a finite range so that the first subscript in the body is the bare index."""
    k, (low, high) = binder.variable, binder.args
    inner, anchors = simplifier.inside(binder), []
    for node in subterms(binder.body):
        if isinstance(node, Apply) and node.op in _INDEXING and k in node.free:
            for slot, subscript in enumerate(node.args[1:]):
                if k not in subscript.free or not subscript.free <= binder.free | {k}:
                    continue
                line = affine(subscript, k, inner)
                if line and (slope := inner.number(line[0])) in (1, -1) and simplifier.is_integer(line[1]):
                    anchors.append(((hash(node.args[0]), slot), slope, line[1]))
    if not anchors or not is_finite(binder):
        return None
    rivals = [anchor for anchor in anchors if anchor[0] == min(key for key, _, _ in anchors)]
    _, slope, offset = rivals[0]
    gaps = [simplifier.number(other - offset) if tilt == slope else None for _, tilt, other in rivals]
    if None in gaps:
        return None
    offset = simplifier.simplify(offset + min(gap for gap in gaps if gap is not None))
    if slope == 1:
        return None if offset == ZERO else bind(binder.op, k, at(binder, k - offset), low + offset, high + offset)
    return bind(binder.op, k, at(binder, offset - k), offset - high, offset - low)
