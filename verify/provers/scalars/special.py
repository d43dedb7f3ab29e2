"""Factorials, binomials and the special functions.

The argument of Γ or ψ is moved by whole steps until its constant term lies in (0, 1]. A step up is always sound;
a step down needs the new argument to be off the poles.
"""

from math import ceil, factorial, prod

from flint import fmpq
from quicktions import Fraction

from verify.provers.algebra.ratios import product, total
from verify.provers.scalars.calls import by_meaning
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import ONE, PI, TRUE, TWO, ZERO, Number, Term, apply, as_term, children

MAX_STEPS = 40  # of a symbolic argument
MAX_FACTORIAL = 5000
_HALF = Fraction(1, 2)


def gamma(x: Term) -> Term:
    return apply("gamma", x)


def rising(x: Term, steps: int) -> Term:
    """Γ(x + steps) / Γ(x)."""
    if isinstance(x, Number):
        factors = [x.value + k for k in range(min(steps, 0), max(steps, 0))]
        return Number(prod(factors, start=Fraction(1))) ** (1 if steps > 0 else -1)
    return product(x + k for k in range(steps)) / product(x + k for k in range(steps, 0))


def _steps_down(x: Term, simplifier: Simplifier) -> int:
    """How far to lower an argument of Γ or ψ; negative to raise it."""
    steps = ceil(simplifier.ratio(x).offset) - 1
    if abs(steps) > (MAX_FACTORIAL if isinstance(x, Number) else MAX_STEPS):
        return 0
    while steps > 0 and not _is_off_poles(x - steps, simplifier):
        steps -= 1
    return steps


def _is_off_poles(x: Term, simplifier: Simplifier) -> bool:
    return simplifier.signs(x) == {1} or simplifier.simplify(apply("not", apply("integer", x))) == TRUE


def _gamma(term: Term, simplifier: Simplifier) -> Term | None:
    (x,) = children(term)
    if x == ONE or x == as_term(_HALF):
        return ONE if x == ONE else apply("sqrt", PI)
    if not (steps := _steps_down(x, simplifier)):
        return None
    lowered = simplifier.simplify(x - steps)
    return gamma(lowered) * rising(lowered, steps)


def polygamma_steps(order: int, x: Term, steps: int) -> Term:
    """ψ⁽ᵒʳᵈᵉʳ⁾(x + steps) - ψ⁽ᵒʳᵈᵉʳ⁾(x)."""
    parts = total(1 / (x + k) ** (order + 1) for k in range(min(steps, 0), max(steps, 0)))
    return (-1 if (steps > 0) == (order % 2 == 1) else 1) * factorial(order) * parts


def _polygamma(term: Term, simplifier: Simplifier) -> Term | None:
    written, x = children(term)
    if not isinstance(written, Number) or written.value not in range(MAX_STEPS):
        return None
    order = int(written.value)
    if x == ONE or x == as_term(_HALF):
        if order == 0:
            return -apply("euler_gamma") - (ZERO if x == ONE else 2 * apply("log", 2))
        at_one = (1 if order % 2 else -1) * factorial(order) * apply("zeta", order + 1)
        return at_one if x == ONE else at_one * (TWO ** (order + 1) - 1)
    if not (steps := _steps_down(x, simplifier)) or abs(steps) > 10 * MAX_STEPS:
        return None
    return apply("polygamma", order, x - steps) + polygamma_steps(order, x - steps, steps)


def _zeta(term: Term, simplifier: Simplifier) -> Term | None:
    s = simplifier.number(children(term)[0])
    if s is None or s.denominator > 1 or abs(s) > 100 or (s > 0 and s % 2):
        return None
    n = int(s) if s > 0 else 1 - int(s)
    bernoulli = Fraction(int(fmpq.bernoulli(n).p), int(fmpq.bernoulli(n).q))
    return abs(bernoulli) * (2 * PI) ** n / (2 * factorial(n)) if s > 0 else as_term((-1) ** (n - 1) * bernoulli / n)


def _binomial(term: Term, simplifier: Simplifier) -> Term | None:
    x, k = children(term)
    if simplifier.signs(k) == {-1}:
        return ZERO
    is_count = simplifier.is_integer(x) and -1 not in simplifier.signs(x)
    if is_count and simplifier.signs(x - k) == {-1}:
        return ZERO
    sizes = [simplifier.number(k), simplifier.number(x - k) if is_count else None]
    longest = MAX_FACTORIAL if isinstance(x, Number) else MAX_STEPS
    if short := [int(size) for size in sizes if size is not None and size.denominator == 1 and 0 <= size <= longest]:
        return rising(simplifier.simplify(x - min(short) + 1), min(short)) / factorial(min(short))
    return None


def _double_factorial(term: Term, simplifier: Simplifier) -> Term | None:
    (n,) = children(term)
    if simplifier.is_integer(n / 2):
        return 2 ** (n / 2) * gamma(n / 2 + 1)
    if simplifier.is_integer((n + 1) / 2):
        return 2 ** ((n + 1) / 2) * gamma(n / 2 + 1) / apply("sqrt", PI)
    return None


def _erf(term: Term, simplifier: Simplifier) -> Term | None:
    x = simplifier.ratio(children(term)[0])
    return ZERO if not x.top else -apply("erf", (-x).term) if x.top.leading < 0 else None


THEORY = Theory(
    early={
        **dict.fromkeys(("beta", "erfc", "normal_cdf"), by_meaning),
        "factorial": lambda term, _: gamma(children(term)[0] + 1),
    },
    rules={
        "gamma": _gamma,
        "polygamma": _polygamma,
        "zeta": _zeta,
        "binomial": _binomial,
        "double_factorial": _double_factorial,
        "erf": _erf,
    },
)
