"""Taking an outer variable out of an inner integral or series, so that a double one becomes products of single ones."""

from collections.abc import Iterator
from itertools import product
from math import prod

from verify.evaluate import Env, value
from verify.evaluate.analysis.asymptotics import MEANS
from verify.evaluate.analysis.kinks import decided, deciding
from verify.numbers import Undefined, Unknown
from verify.numbers.matrices import scalar
from verify.numbers.scalars import sign
from verify.operators import differentiate, is_infinite, is_scalar
from verify.terms import (
    ONE,
    TRUE,
    ZERO,
    Apply,
    Bind,
    Number,
    Symbol,
    Term,
    apply,
    bind,
    children,
    op_of,
    substitute,
    subterms,
    with_children,
)

Pair = tuple[Term, Term]  # a factor that is free of the inner variable, and one that is free of the outer

_MAX_PAIRS = 16


def separated(term: Term, outer: Symbol, env: Env) -> Term:
    """An equal term, in which the inner integrals and series depend on `outer` only where that cannot be helped."""
    if outer not in term.free or op_of(term) in MEANS:
        return term
    if isinstance(term, Apply):
        return Apply(term.op, tuple(separated(arg, outer, env) for arg in term.args))
    if isinstance(term, Bind) and term.op == "integral" and (unkinked := _cut_at_a_kink(term, outer, env)):
        return separated(unkinked, outer, env)
    if not isinstance(term, Bind) or any(outer in end.free for end in term.args):
        return term
    if term.op != "integral" and not (term.op == "sum" and any(map(is_infinite, term.args))):
        return term
    try:
        pairs = _pairs(term.body, outer, term.variable)
        parts = [(outside, Bind(term.op, term.variable, inside, term.args)) for outside, inside in pairs]
        for _, inner in parts:
            value(inner, env)  # a piece may diverge where the whole does not
    except (Undefined, _Entangled):
        return term
    return Apply("add", tuple(outside * inner for outside, inner in parts))


def _cut_at_a_kink(inner: Bind, outer: Symbol, env: Env) -> Term | None:
    """An inner integral, cut along a line on which its body switches. Which way the line lies is a case of its own."""
    y, (low, high) = inner.variable, inner.args
    if any(map(is_infinite, inner.args)) or any(isinstance(part, Bind) for part in subterms(inner.body)):
        return None
    for node in subterms(inner.body):
        if (gap := deciding(node)) and {y, outer} <= gap.free and y != outer and _is_linear(gap, y):
            slope = differentiate(gap, y)
            if side := sign(scalar(value(slope, env))):
                point = -substitute(gap, {y: ZERO}) / slope
                before, after = (_settled(inner.body, node, way * side) for way in (-1, 1))

                both = bind("integral", y, before, low, point) + bind("integral", y, after, point, high)
                return apply(
                    "cases",
                    *(
                        Bind("integral", y, after, inner.args),
                        apply("and", apply("le", point, low), apply("le", point, high)),
                    ),
                    *(
                        Bind("integral", y, before, inner.args),
                        apply("and", apply("le", low, point), apply("le", high, point)),
                    ),
                    *(both, apply("le", low, high)),
                    *(bind("integral", y, after, low, point) + bind("integral", y, before, point, high), TRUE),
                )
    return None


def _settled(body: Term, kink: Term, side: int) -> Term:
    if body == kink:
        return decided(kink, side)
    return with_children(body, (_settled(child, kink, side) for child in children(body)))


def _is_linear(term: Term, y: Symbol) -> bool:
    """With a slope that is a number."""
    match term:
        case Apply("add" | "neg", args):
            return all(_is_linear(arg, y) for arg in args)
        case Apply("mul", (first, second)) if y in term.free:
            return any(not a.free and _is_linear(b, y) for a, b in ((first, second), (second, first)))
        case Apply("div", (top, bottom)) if y in term.free:
            return not bottom.free and _is_linear(top, y)
    return term == y or y not in term.free


class _Entangled(Unknown):
    pass


def _pairs(term: Term, outer: Symbol, inner: Symbol) -> list[Pair]:
    if outer not in term.free:
        return [(ONE, term)]
    if inner not in term.free:
        return [(term, ONE)]
    if not isinstance(term, Apply) or not all(map(is_scalar, term.args)):
        raise _Entangled
    match term.op, term.args:
        case "add", args:
            return [pair for arg in args for pair in _pairs(arg, outer, inner)]
        case "neg", (x,):
            return [(-a, b) for a, b in _pairs(x, outer, inner)]
        case "mul", args:
            parts = [_pairs(arg, outer, inner) for arg in args]
            if prod(map(len, parts)) <= _MAX_PAIRS:
                return [_product(iter(choice)) for choice in product(*parts)]
        case "div", (x, y) if len(divisor := _pairs(y, outer, inner)) == 1:
            return [(a / divisor[0][0], b / divisor[0][1]) for a, b in _pairs(x, outer, inner)]
        case "pow", (x, Number(power)) if power in (1, 2, 3, 4):
            return _pairs(Apply("mul", (x,) * int(power)), outer, inner)
        case "pow", (base, y) if outer not in base.free and inner not in base.free:
            return [_product((base**a, base**b) for a, b in _summands(y, outer, inner))]
        case "exp", (y,):
            return [_product((apply("exp", a), apply("exp", b)) for a, b in _summands(y, outer, inner))]
    raise _Entangled


def _product(pairs: Iterator[Pair]) -> Pair:
    outside, inside = zip(*pairs, strict=True)
    return Apply("mul", outside), Apply("mul", inside)


def _summands(term: Term, outer: Symbol, inner: Symbol) -> Iterator[Pair]:
    zero = Apply("add")
    for a, b in _pairs(term, outer, inner):
        if outer in a.free and inner in b.free:
            raise _Entangled
        yield (a * b, zero) if outer in a.free else (zero, a * b)
