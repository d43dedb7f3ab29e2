"""Constants, the four operations, powers and roots."""

import re
from functools import reduce

from flint import acb, arb, fmpq, fmpq_poly

from verify.numbers import Undefined, Unknown, Value, matrices, scalars
from verify.numbers.matrices import scalar
from verify.operators.differentials import chain, linear, times, total
from verify.operators.notation import Level, Printed, Printer, pick, template
from verify.operators.record import Changes, Operator, define
from verify.terms import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Number,
    Symbol,
    Term,
    apply,
    as_term,
    children,
    op_of,
)


def _infinity() -> Value:
    raise Undefined("∞ is not a number")


def _print_sum(show: Printer, term: Apply | Bind) -> Printed:
    text = ""
    for arg in term.args:
        if not text:
            text = show(arg, Level.SUM)
        elif isinstance(arg, Apply) and arg.op == "neg":
            text += " - " + show(arg.args[0], Level.PREFIX)
        elif isinstance(arg, Number) and arg.value < 0:
            text += " - " + show(Number(-arg.value))
        else:
            text += " + " + show(arg, Level.PREFIX)
    return text or "0", Level.SUM


def _print_product(show: Printer, term: Apply | Bind) -> Printed:
    text, level = "", Level.PRODUCT
    for k, arg in enumerate(term.args):
        is_open = k == len(term.args) - 1 and isinstance(arg, Bind)
        is_loose = op_of(arg) in ("kron", "hadamard", "mod")
        part = show(arg, Level.ATOM if is_loose else Level.PREFIX if is_open else Level.PRODUCT)
        if is_open:
            level = Level.PREFIX
        # A name before a bracket could be taken for a function, and digits would run together.
        looks_called = part.startswith(("(", r"\left(")) and k > 0 and _ends_in_a_name(term.args[k - 1])
        if text and (part[0].isdigit() or (looks_called and show.is_latex) or (text[-1].isdigit() and "frac" in part)):
            text += r" \cdot " if show.is_latex else "·"
        elif text and (show.is_latex or not re.fullmatch(r"\d+|.*\)", text) or re.match(r"[A-Za-z]{2}", part)):
            text += " "
        text += part
    return text or "1", level


def _ends_in_a_name(factor: Term) -> bool:
    if op_of(factor) == "mul":
        return any(map(_ends_in_a_name, children(factor)[-1:]))
    return not isinstance(factor, Number) and op_of(factor) not in ("add", "neg", "div", "transpose", "sqrt")


def _print_quotient(show: Printer, term: Apply | Bind) -> Printed:
    top, bottom = term.args
    if show.is_latex:
        return rf"\frac{{{show(top)}}}{{{show(bottom)}}}", Level.POWER
    return f"{show(top, Level.PRODUCT)}/{show(bottom, Level.POWER)}", Level.PREFIX


def print_power(show: Printer, term: Apply | Bind) -> Printed:
    base, exponent = show(term.args[0], Level.ATOM), term.args[1]
    if show.is_latex:
        return f"{base}^{{{show(exponent)}}}", Level.POWER
    if isinstance(exponent, Number) and re.fullmatch(r"-?\d", digits := show(exponent)):
        return base + digits.translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")), Level.POWER
    return f"{base}^{show(exponent, Level.ATOM)}", Level.POWER


def _product_rule(term: Term, changes: Changes) -> Term:
    args = children(term)
    return total(times(*args[:k], change, *args[k + 1 :]) for k, change in enumerate(changes) if change)


def _quotient_rule(term: Term, changes: Changes) -> Term:
    (top, bottom), (of_top, of_bottom) = children(term), changes
    return total(
        [*([of_top / bottom] if of_top else []), *([-(times(of_bottom, top) / bottom**2)] if of_bottom else [])]
    )


def _quotient(a: Value, b: Value) -> Value:
    return matrices.each(lambda x: scalars.divide(x, scalar(b)), a)


def _power_slope(x: Term, y: Term) -> Term:
    if not isinstance(y, Number):
        return y * x ** (y - 1)
    return ZERO if y.value == 0 else ONE if y.value == 1 else y * (x if y.value == 2 else x ** Number(y.value - 1))


def _polynomial_root(k: Value, *coefficients: Value) -> Value:
    if not all(isinstance(c, fmpq) for c in coefficients):
        raise Unknown("the coefficients of a polynomial are not rational")
    roots = [z.real for z, _ in fmpq_poly(list(coefficients)).complex_roots() if z.imag == 0]  # in rising order
    if not 1 <= (place := scalars.integer(scalar(k))) <= len(roots):
        raise Undefined("the polynomial has fewer real roots")
    return roots[place - 1]


def _print_polynomial_root(show: Printer, term: Apply | Bind) -> Printed:
    k, *coefficients = term.args
    t = Symbol("t")
    powers = [(c, t**n if n > 1 else t if n else ONE) for n, c in enumerate(coefficients) if c != ZERO]
    polynomial = total(-power if c == as_term(-1) else times(c, power) for c, power in reversed(powers))
    name = pick(show, r"\operatorname{realroot}", "real root")
    return f"{name}_{show(k)}({show(polynomial)})", Level.POWER


define(
    Operator("polynomial_root", _print_polynomial_root, _polynomial_root),
    Operator("pi", template(r"\pi", "π"), arb.pi),
    Operator("euler_gamma", template(r"\gamma", "γ"), arb.const_euler),
    Operator("imaginary", template("i", "i"), lambda: acb(0, 1)),
    Operator("infinity", template(r"\infty", "∞"), _infinity),
    Operator(
        "add",
        _print_sum,
        value=lambda *args: reduce(matrices.add, args) if args else fmpq(0),
        derivative=lambda term, changes: total(change for change in changes if change),
    ),
    Operator("neg", template("-%1", "-%1", Level.SUM), matrices.negate, derivative=linear),
    Operator(
        "mul",
        _print_product,
        value=lambda *args: reduce(matrices.multiply, args) if args else fmpq(1),
        derivative=_product_rule,
    ),
    Operator("div", _print_quotient, value=_quotient, derivative=_quotient_rule),
    Operator(
        "pow",
        print_power,
        value=lambda x, y: scalars.power(scalar(x), scalar(y)),
        derivative=chain(_power_slope, lambda x, y: x**y * apply("log", x)),
    ),
    Operator(
        "sqrt",
        template(r"\sqrt{#1}", "√@1", Level.POWER),
        value=lambda x: scalars.root(scalar(x), 2),
        derivative=chain(lambda x: 1 / (2 * apply("sqrt", x))),
    ),
    Operator(
        "root",
        template(r"\sqrt[#2]{#1}", "root(#1, #2)", Level.POWER),
        value=lambda x, n: scalars.root(scalar(x), scalars.integer(scalar(n))),
        derivative=chain(lambda x, n: apply("root", x, n) / (n * x), None),
    ),
)
