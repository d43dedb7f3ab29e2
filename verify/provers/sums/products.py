"""Products over symbolic ranges, factor by factor."""

from quicktions import Fraction

from verify.operators import is_complex
from verify.provers.algebra.ratios import product
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, at, count, has_terms, in_order, is_defined, is_finite, of
from verify.terms import Apply, Bind, Number, Term, apply, bind


def factored(binder: Bind, simplifier: Simplifier) -> Term | None:
    """For a finite product of scalars."""
    inside, number = simplifier.inside(binder), Fraction(1)
    factors: list[tuple[Term, int]] = []
    for factor, times in inside.factors(binder.body):
        if isinstance(factor, Number):
            number *= factor.value**times
        elif inside.signs(factor) in ({-1}, {-1, 0}):
            number, factors = number * (-1) ** (times % 2), [*factors, (inside.simplify(-factor), times)]
        else:
            factors.append((factor, times))
    factors += [(Number(number), 1)] if number != 1 else []
    if [times for _, times in factors] == [1]:
        return _of_one_factor(binder, simplifier) if factors[0][0] == binder.body else of(binder, factors[0][0])
    return product(of(binder, factor) ** times for factor, times in factors)


def _of_one_factor(binder: Bind, simplifier: Simplifier) -> Term | None:
    k, body, inside = binder.variable, binder.body, simplifier.inside(binder)

    def is_outside(part: Term) -> bool:
        return k not in part.free and (has_terms(binder, simplifier) or is_defined(part, simplifier))

    if is_outside(body):
        return body ** count(binder, simplifier)
    match body:
        case Apply("exp", (exponent,)):
            return apply("exp", bind("sum", k, exponent, *binder.args))
        case Apply("pow", (base, exponent)) if is_outside(base) and _exponents_add(base, exponent, inside):
            return base ** bind("sum", k, exponent, *binder.args)
        case Apply("pow", (base, exponent)) if is_outside(exponent) and not is_complex(body):
            if inside.is_integer(exponent) or inside.holds(apply("ge", base, 0)):
                return of(binder, base) ** exponent
        case Apply("abs", (x,)):
            return apply("abs", of(binder, x))
    return _rising(binder, simplifier) if k in body.free else None


def _exponents_add(base: Term, exponent: Term, inside: Simplifier) -> bool:
    """A power of 0 that is defined has an exponent of at least 0, and one of a negative base has a whole exponent."""
    return not is_complex(exponent) or inside.is_nonzero(base)


def _rising(binder: Bind, simplifier: Simplifier) -> Term | None:
    """An arithmetic progression that stays on one side of 0, as a quotient of Gamma functions."""
    low, high = binder.args
    line = affine(binder.body, binder.variable, simplifier.inside(binder))
    if not line or not in_order(low, high + 1, simplifier):
        return None
    if not (all(is_defined(part, simplifier) for part in line) and simplifier.is_nonzero(line[0])):
        return None
    size = high - low + 1
    for step, end in ((line[0], low), (-line[0], high)):
        least = at(binder, end) / step
        if not is_complex(least) and simplifier.holds(apply("gt", least, 0)):
            return step**size * apply("gamma", least + size) / apply("gamma", least)
    return None


def sum_of_logs(binder: Bind, simplifier: Simplifier) -> Term | None:
    match binder.body:
        case Apply("log", (x,)) if is_finite(binder) and not is_complex(x):
            whole = _rising(Bind("product", binder.variable, x, binder.args), simplifier)
            return whole and apply("log", whole)
    return None


def log_of_product(term: Term, simplifier: Simplifier) -> Term | None:
    assert isinstance(term, Apply)
    (argument,) = term.args
    binder = argument.args[0] if isinstance(argument, Apply) and argument.op == "abs" else argument
    if not isinstance(binder, Bind) or binder.op != "product" or is_complex(binder) or not is_finite(binder):
        return None
    return bind("sum", binder.variable, apply("log", apply("abs", binder.body)), *binder.args)


def exp_of_logs(term: Term, simplifier: Simplifier) -> Term | None:
    assert isinstance(term, Apply)
    match simplifier.factors(term.args[0]):
        case [*others, (Bind("sum", k, Apply("log", (x,)), ends) as logs, 1)] if is_finite(logs) and not is_complex(x):
            return bind("product", k, x, *ends) ** product(factor**times for factor, times in others)
    return None
