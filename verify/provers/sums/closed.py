"""Closed forms of sums."""

from math import comb

from flint import fmpq

from verify.numbers.scalars import fraction
from verify.provers.algebra.ratios import total
from verify.provers.simplifier import Simplifier
from verify.provers.sums.classical import entries, named_series, rational_series
from verify.provers.sums.gosper import MAX_DEGREE
from verify.provers.sums.hypergeometric import hypergeometric
from verify.provers.sums.ranges import count, depends_on, has_terms, is_defined, is_finite, of, outer_parts, replaced
from verify.provers.sums.telescoping import telescoped
from verify.terms import INFINITY, ONE, TRUE, ZERO, Apply, Bind, Term, apply, op_of

_HYPERGEOMETRIC = ("add", "mul", "div", "neg", "pow", "exp", "gamma", "factorial", "binomial", "")


def closed_form(binder: Bind, simplifier: Simplifier) -> Term | None:
    """Of a sum with a simplified scalar body. An infinite one is shown to converge."""
    k = binder.variable
    if any(k in part.free and op_of(part) not in _HYPERGEOMETRIC for part in outer_parts(binder.body)):
        return None
    polynomial = simplifier.inside(binder).coefficients(binder.body, k)
    if polynomial is not None:
        is_safe = has_terms(binder, simplifier) or all(is_defined(part, simplifier) for part in polynomial)
        return _faulhaber(polynomial, binder, simplifier) if is_finite(binder) and is_safe else None
    return (
        named_series(binder, simplifier)
        or _hypergeometric(binder, simplifier)
        or _by_cases_on_a_base(binder, simplifier)
    )


def _faulhaber(polynomial: list[Term], binder: Bind, simplifier: Simplifier) -> Term | None:
    if len(polynomial) > 2 * MAX_DEGREE:
        return None
    low = binder.args[0]
    stop = low + count(binder, simplifier)
    return total(
        fraction(fmpq.bernoulli(j) * comb(n, j) / n) * coefficient * (stop ** (n - j) - low ** (n - j))
        for n, coefficient in enumerate(polynomial, 1)
        for j in range(n)
        if coefficient != ZERO
    )


def _hypergeometric(binder: Bind, simplifier: Simplifier) -> Term | None:
    inside = simplifier.inside(binder)
    pieces = inside.summands(binder.body, depends_on(binder.variable))
    if not pieces or not (term := hypergeometric(pieces[0][1], binder.variable, inside)):
        return None
    if found := telescoped(binder, [], simplifier):
        return found[1]
    if binder.args[1] == INFINITY and term.kernel == ONE:
        return rational_series(binder, simplifier)
    known = list(entries(binder, term, simplifier)) if has_terms(binder, simplifier) else []
    if not known or not (found := telescoped(binder, [body for _, body, _ in known], simplifier)):
        return None
    for name, _, _ in known:
        simplifier.uses(name)
    return found[1] - total(weight * value for weight, (_, _, value) in zip(found[0], known, strict=True))


def _by_cases_on_a_base(binder: Bind, simplifier: Simplifier) -> Term | None:
    """Where a closed form divides by the base of a power, the sum at base 0 is taken apart."""
    for part in outer_parts(binder.body):
        if isinstance(part, Apply) and part.op == "pow" and binder.variable in part.args[1].free:
            base, exponent = part.args
            if binder.variable not in base.free and not simplifier.is_nonzero(base):
                is_nonzero = apply("ne", base, 0)
                scope = simplifier.in_case(is_nonzero)
                if general := closed_form(of(binder, scope.inside(binder).simplify(binder.body)), scope):
                    rest = replaced(binder.body, {part: apply("indicator", apply("eq", exponent, 0))})
                    return apply("cases", general, is_nonzero, of(binder, rest), TRUE)
                return None
    return None
