"""Sums of hypergeometric terms by an antidifference, whose certificate is checked as an identity of polynomials.

The antidifference is meromorphic in the index, so poles between the ends do no harm. Only the ends are examined.
"""

from collections.abc import Sequence

from verify.operators import is_infinite
from verify.provers.algebra.ratios import total
from verify.provers.calculus.limits import limit_at
from verify.provers.simplifier import Simplifier
from verify.provers.sums.gosper import Field, certificate
from verify.provers.sums.hypergeometric import Hypergeometric, hypergeometric
from verify.provers.sums.ranges import depends_on, has_terms, in_order, is_defined
from verify.terms import INFINITY, ZERO, Bind, Term, apply, substitute


def telescoped(binder: Bind, others: Sequence[Term], simplifier: Simplifier) -> tuple[list[Term], Term] | None:
    """Weights for some other bodies, and the sum of the binder's body and the weighted others over its range.

    Each body must be defined all over the range. If the range is infinite, the combination is shown to converge.
    """
    k, (low, high), inside = binder.variable, binder.args, simplifier.inside(binder)
    if is_infinite(low):
        return None
    kernel: Hypergeometric | None = None
    parts = []
    for body in (binder.body, *others):
        multiples = []
        for coefficient, piece in inside.summands(body, depends_on(k)):
            term = hypergeometric(piece, k, inside)
            if not term or (multiple := term.over(kernel := kernel or term, inside)) is None:
                return None
            multiples.append(coefficient * multiple)
        parts.append(total(multiples))
    if kernel is None:
        return None
    simplifier.spend(50)
    ratio = inside.simplify(kernel.rate) * kernel.ratio
    field = Field(k, [ratio, *parts])
    quotients = [field.quotient(part) for part in parts]
    if field.quotient(ratio).top == 0 or not (found := certificate(field.quotient(ratio), quotients)):
        return None
    weights = [field.term(weight.top) / field.term(weight.bottom) for weight in found[0][1:]]
    multiplier = field.term(found[1].top) / field.term(found[1].bottom)
    if not all(is_defined(weight, simplifier) for weight in weights):
        return None
    combined = total([binder.body, *(weight * body for weight, body in zip(weights, others, strict=True))])
    is_filled = has_terms(binder, simplifier)

    def antidifference(point: Term) -> Term | None:
        """At an end of the range, or beside one."""
        value = substitute(multiplier, {k: point})
        is_regular = (is_filled and point in binder.args) or kernel.is_regular_at(point, simplifier)
        return value * kernel.kernel_at(point) if is_regular and is_defined(value, simplifier) else None

    if (first := antidifference(low)) is None and is_filled and (second := antidifference(low + 1)):
        first = second - substitute(combined, {k: low})
    if first is None:
        return None
    if high == INFINITY:
        last = _at_infinity(multiplier, kernel, simplifier)
    elif is_filled and (before := antidifference(high)):
        last = before + substitute(combined, {k: high})
    else:
        last = antidifference(high + 1) if in_order(low, high + 1, simplifier) else None
    return None if last is None else (weights, last - first)


def _at_infinity(multiplier: Term, kernel: Hypergeometric, simplifier: Simplifier) -> Term | None:
    growth = sum(gamma.slope * gamma.power for gamma in kernel.gammas)
    is_plain = all(gamma.slope in (0, 1) for gamma in kernel.gammas)
    is_rising = all(gamma.slope >= 0 for gamma in kernel.gammas)
    if (is_rising and growth < 0) or (is_plain and growth == 0 and is_small(kernel.rate, simplifier)):
        return ZERO  # the ratio test
    return limit_at(multiplier * kernel.kernel, kernel.index, INFINITY, 1, simplifier)


def is_small(rate: Term, simplifier: Simplifier) -> bool:
    return simplifier.holds(apply("lt", apply("abs", rate), 1))
