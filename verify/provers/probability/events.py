"""Indicators of events, as polynomials in two kinds of atom: 1{0 < d} and 1{d = 0}."""

from functools import reduce

from verify.operators import conditions, is_complex, is_random, is_scalar
from verify.provers.algebra.ratios import product as times
from verify.provers.probability.means import Mean, Product
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, TRUE, ZERO, Apply, Term, apply, children, op_of


def indicator(event: Term) -> Term:
    return apply("indicator", event)


def _without_connective(base: Term, simplifier: Simplifier) -> Term | None:
    match base:
        case Apply("indicator", (Apply("ne", sides),)) if not all(map(is_scalar, sides)):
            return 1 - indicator(apply("eq", *sides))
        case Apply("indicator", (Apply("and" | "or" | "not" | "xor" | "iff" as op, events),)):
            parts = [*map(indicator, events)]
            if op in ("xor", "iff"):
                odd = reduce(lambda p, q: p + q - 2 * p * q, parts)
                return odd if op == "xor" else 1 - odd
            none = times(1 - part for part in parts)
            return times(parts) if op == "and" else 1 - none if op == "or" else none
        case Apply("indicator") if (found := comparison(base)) and found[0] in ("lt", "le"):
            order, gap = found
            for rate, top in simplifier.summands(gap, is_random):
                if op_of(top) in ("max", "min") and (signs := simplifier.signs(rate)) in ({1}, {-1}):
                    rest = simplifier.simplify(gap - rate * top)
                    each = (apply(order, 0, rest + rate * x) for x in children(top))
                    return indicator(apply("or" if (op_of(top) == "max") == (signs == {1}) else "and", *each))
        case Apply("cases", args) if args[-1] == TRUE and is_scalar(base):
            if all(simplifier.holds(need) for arg in args for need in conditions(arg)):
                pairs = reversed(list(zip(args[:-2:2], args[1:-2:2], strict=True)))
                return reduce(
                    lambda rest, pair: indicator(pair[1]) * pair[0] + (1 - indicator(pair[1])) * rest, pairs, args[-2]
                )
    return None


def rewritten(product: Product, mean: Mean, new: dict[Term, Term | None]) -> Term | None:
    if not any(new.values()):
        return None
    return mean.of(times([*((new.get(base) or base) ** k for base, k in product.powers), *product.word]))


def without_connectives(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    return rewritten(
        product, mean, {base: _without_connective(base, simplifier) for base, k in product.powers if k > 0}
    )


def comparison(base: Term) -> tuple[str, Term] | None:
    """(op, d) for the indicator of `0 op d`, between real scalars."""
    match base:
        case Apply("indicator", (Apply("lt" | "le" | "eq" | "ne" as op, (left, right)),)):
            if is_scalar(left) and is_scalar(right) and not is_complex(left - right):
                return op, right - left
    return None


def _standard(base: Term, simplifier: Simplifier) -> Term | None:
    if (found := comparison(base)) is None:
        return None
    op, gap = found
    if not (varying := [c for c, rest in simplifier.summands(gap, is_random) if rest != ONE]):
        return None
    signs = simplifier.signs(scale := varying[0])
    if signs not in ({1}, {-1}):
        leading = simplifier.ratio(scale).top.leading
        signs, scale = frozenset({1 if leading > 0 else -1}), ONE * leading
    above, level = indicator(apply("lt", 0, gap / scale)), indicator(apply("eq", gap / scale, 0))
    strict = above if signs == {1} else 1 - above - level
    result = simplifier.simplify({"lt": strict, "le": strict + level, "eq": level, "ne": 1 - level}[op])
    return None if result == base else result


def standardised(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """An event may also decide another, or whether the other factors vanish."""
    events = [base for base, k in product.powers if k > 0 and op_of(base) == "indicator"]
    for event in events if len(product.powers) > 1 else ():
        rest, case = product.without(event), simplifier.in_case(*children(event))
        for other in events:
            if other != event and (known := case.simplify(other)) in (ZERO, ONE):
                return rewritten(product, mean, {other: known})
        if case.signs(scalar := Product(rest.powers).term) == {0}:
            return ZERO * rest.term
        if len(events) == 1 and simplifier.in_case(apply("not", *children(event))).signs(scalar) == {0}:
            return mean.of(rest.term)
    return rewritten(product, mean, {base: _standard(base, simplifier) for base in events})


def by_pieces(base: Term) -> Term | None:
    """An absolute value, a sign or an extreme, written with indicators."""
    match base:
        case Apply("abs" | "sign" as op, (x,)) if not is_complex(x):
            sign = indicator(apply("lt", 0, x)) - indicator(apply("lt", x, 0))
            return sign * x if op == "abs" else sign
        case Apply("max" | "min" as op, (x, *others)):
            y = others[0] if len(others) == 1 else apply(op, *others)
            low, high = (y, x) if op == "max" else (x, y)
            return x * indicator(apply("lt", low, high)) + y * indicator(apply("le", high, low))
    return None
