"""Exponentials, logarithms, and the trigonometric and hyperbolic functions with their inverses."""

from collections.abc import Callable

from flint import acb, fmpq

from verify.numbers import Undefined, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import ball, compare, is_zero
from verify.operators.differentials import chain
from verify.operators.notation import Level, Printed, Printer, Printing, function, named, template
from verify.operators.record import Operator, define
from verify.sorts import ORDERS
from verify.terms import ONE, Apply, Bind, Term, apply


def analytic(
    name: str,
    printing: Printing,
    method: str,
    slope: Callable[[Term], Term],
    bounds: tuple[tuple[str, int], ...] = (),
    poles: tuple[complex, ...] = (),
) -> Operator:
    """A function that Arb computes by `method`, within `bounds` on the real line and off `poles` in the plane."""

    def value(x: Value) -> Value:
        x = scalar(x)
        if isinstance(x, acb):
            is_outside = any(is_zero(x - acb(pole)) for pole in poles)
        else:
            is_outside = any(compare(x, fmpq(bound)) not in ORDERS[relation] for relation, bound in bounds)
        if is_outside:
            raise Undefined(f"{name} is taken outside its domain")
        return getattr(ball(x), method)()

    return Operator(name, printing, value, chain(slope))


def _ratio(name: str, top: str | None, bottom: str, slope: Callable[[Term], Term]) -> Operator:
    return Operator(
        name,
        _command(name),
        derivative=chain(slope),
        meaning=lambda x: (apply(top, x) if top else ONE) / apply(bottom, x),
    )


def _command(name: str) -> Printing:
    return named(name) if name in ("sech", "csch") else function("\\" + name, name)


def _print_exp(show: Printer, term: Apply | Bind) -> Printed:
    return ("e", Level.ATOM) if term.args == (ONE,) else _command("exp")(show, term)


def _sqrt(x: Term) -> Term:
    return apply("sqrt", x)


_UNIT = (("ge", -1), ("le", 1))

define(
    analytic("exp", _print_exp, "exp", lambda x: apply("exp", x)),
    analytic("log", _command("log"), "log", lambda x: 1 / x, (("gt", 0),), (0,)),
    Operator(
        "logb",
        template(r"\log_{#2}(#1)", "log_@2(#1)", Level.POWER),
        meaning=lambda x, b: apply("log", x) / apply("log", b),
    ),
    analytic("sin", _command("sin"), "sin", lambda x: apply("cos", x)),
    analytic("cos", _command("cos"), "cos", lambda x: -apply("sin", x)),
    _ratio("tan", "sin", "cos", lambda x: 1 / apply("cos", x) ** 2),
    _ratio("cot", "cos", "sin", lambda x: -(1 / apply("sin", x) ** 2)),
    _ratio("sec", None, "cos", lambda x: apply("sin", x) / apply("cos", x) ** 2),
    _ratio("csc", None, "sin", lambda x: -(apply("cos", x) / apply("sin", x) ** 2)),
    analytic("arcsin", _command("arcsin"), "asin", lambda x: 1 / _sqrt(1 - x**2), _UNIT),
    analytic("arccos", _command("arccos"), "acos", lambda x: -(1 / _sqrt(1 - x**2)), _UNIT),
    analytic("arctan", _command("arctan"), "atan", lambda x: 1 / (1 + x**2), poles=(1j, -1j)),
    analytic("sinh", _command("sinh"), "sinh", lambda x: apply("cosh", x)),
    analytic("cosh", _command("cosh"), "cosh", lambda x: apply("sinh", x)),
    _ratio("tanh", "sinh", "cosh", lambda x: 1 / apply("cosh", x) ** 2),
    _ratio("coth", "cosh", "sinh", lambda x: -(1 / apply("sinh", x) ** 2)),
    _ratio("sech", None, "cosh", lambda x: -(apply("sinh", x) / apply("cosh", x) ** 2)),
    _ratio("csch", None, "sinh", lambda x: -(apply("cosh", x) / apply("sinh", x) ** 2)),
    analytic("arsinh", named("arsinh"), "asinh", lambda x: 1 / _sqrt(x**2 + 1)),
    analytic("arcosh", named("arcosh"), "acosh", lambda x: 1 / (_sqrt(x - 1) * _sqrt(x + 1)), (("ge", 1),)),
    analytic("artanh", named("artanh"), "atanh", lambda x: 1 / (1 - x**2), (("gt", -1), ("lt", 1)), (1, -1)),
)
