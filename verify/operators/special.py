"""Factorials and the special functions of statistics."""

from math import prod

from flint import acb, arb, ctx, fmpq, fmpz

from verify.numbers import OverBudget, Scalar, Undefined, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import ball, integer, is_integer, is_zero, sign
from verify.operators.differentials import chain
from verify.operators.elementary import analytic
from verify.operators.notation import Level, Printed, Printer, function, named, template
from verify.operators.record import Operator, define
from verify.sorts.shapes import size_sum
from verify.terms import ONE, PI, ZERO, Apply, Bind, Term, apply

_MAX_EXACT_FACTORIAL = 10_000
_MAX_SLOW_BITS = 1024  # for the functions that take seconds beyond it


def _factorial(n: int) -> Scalar:
    if n < 0:
        raise Undefined("the factorial of a negative number")
    return fmpq(fmpz.fac_ui(n)) if n <= _MAX_EXACT_FACTORIAL else arb(n + 1).gamma()


def _double_factorial(n: int) -> Scalar:
    if n < -1:
        raise Undefined("the double factorial of a number below -1")
    if n > _MAX_EXACT_FACTORIAL:
        raise OverBudget("a double factorial is too large")
    return fmpq(prod(range(n, 0, -2)))


def _binomial(x: Scalar, k: int) -> Scalar:
    if k < 0:
        return fmpq(0)
    if isinstance(x, fmpq) and x.q == 1:
        n = int(x.p)
        if n < 0:
            return (-1) ** (k % 2) * _binomial(fmpq(k - n - 1), k)
        if k > n:
            return fmpq(0)
        k = min(k, n - k)
        if n > 2**40 or k > _MAX_EXACT_FACTORIAL:
            return _falling(x, k) if k <= 100 else _factorial(n) / (_factorial(k) * _factorial(n - k))
        return fmpq(fmpz.bin_uiui(n, k))
    return _falling(x, k)


def _falling(x: Scalar, k: int) -> Scalar:
    if k > 200 or (isinstance(x, fmpq) and x.height_bits() > 200):
        return ball(x - k + 1).rising(k) / _factorial(k)
    return prod(((x - j) / (j + 1) for j in range(k)), start=fmpq(1))


def _off_poles(x: Value) -> Scalar:
    x = scalar(x)
    if not ball(x).real > 0 and is_integer(x) and sign(x) <= 0:
        raise Undefined("a pole of the Gamma function")
    return x


def _gamma(x: Value) -> Scalar:
    x = _off_poles(x)
    return _factorial(int(x.p) - 1) if isinstance(x, fmpq) and x.q == 1 else ball(x).gamma()


def _polygamma(k: Value, x: Value) -> Scalar:
    order, x = integer(scalar(k)), _off_poles(x)
    if order < 0:
        raise Undefined("a negative order")
    _afford(order)
    result = acb(x).polygamma(order) if order else acb(x).digamma()
    return result if isinstance(x, acb) else result.real


def _zeta(s: Value) -> Scalar:
    if is_zero(scalar(s) - 1):
        raise Undefined("the pole of the zeta function")
    _afford(s)
    return ball(s).zeta()


def _afford(argument: Scalar) -> None:
    if ctx.prec > _MAX_SLOW_BITS or not abs(argument) < 10**4:
        raise OverBudget("a special function would take too long to compute")


def _print_polygamma(show: Printer, term: Apply | Bind) -> Printed:
    if term.args[0] == ZERO:
        return template(r"\psi(#2)", "ψ(#2)", Level.POWER)(show, term)
    return template(r"\psi^{(#1)}(#2)", "ψ^(#1)(#2)", Level.POWER)(show, term)


def _bell(x: Term) -> Term:
    return 2 * apply("exp", -(x**2)) / apply("sqrt", PI)


define(
    Operator("factorial", template("@1!", "@1!", Level.POWER), value=lambda n: _factorial(integer(scalar(n)))),
    Operator(
        "double_factorial", template("@1!!", "@1!!", Level.POWER), value=lambda n: _double_factorial(integer(scalar(n)))
    ),
    Operator(
        "binomial",
        template(r"\binom{#1}{#2}", "C(#1, #2)", Level.POWER),
        value=lambda x, k: _binomial(scalar(x), integer(scalar(k))),
    ),
    Operator("gamma", function(r"\Gamma", "Γ"), _gamma, chain(lambda x: apply("gamma", x) * apply("polygamma", 0, x))),
    Operator(
        "beta",
        function(r"\mathrm{B}", "B"),
        meaning=lambda a, b: apply("gamma", a) * apply("gamma", b) / apply("gamma", a + b),
    ),
    Operator(
        "polygamma", _print_polygamma, _polygamma, chain(None, lambda k, x: apply("polygamma", size_sum(k, ONE), x))
    ),
    Operator("zeta", function(r"\zeta", "ζ"), _zeta),
    analytic("erf", named("erf"), "erf", _bell),
    Operator("erfc", named("erfc"), value=lambda x: ball(scalar(x)).erfc(), meaning=lambda x: 1 - apply("erf", x)),
    Operator(
        "normal_cdf",
        function(r"\Phi", "Φ"),
        value=lambda x: (-ball(scalar(x)) / arb(2).sqrt()).erfc() / 2,
        derivative=chain(lambda x: apply("exp", -(x**2 / 2)) / apply("sqrt", 2 * PI)),
        meaning=lambda x: (1 + apply("erf", x / apply("sqrt", 2))) / 2,
    ),
)
