"""Polynomial expressions with sums and integrals, their LaTeX and their exact values. This imports nothing of ours.

An expression is an integer, a letter, or a tuple that starts with its operator:
("+" | "-" | "*", a, b), ("square", a), ("at", name, argument), and ("sum" | "int", letter, high, body).
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any

Expression = Any
Definitions = Mapping[str, tuple[str, Expression]]  # of a function or a family: its letter and its body
BINDERS = ("sum", "int")
FAMILIES = ("a", "b")
_NODES = 24  # more than the degree of any integrand


def written(expression: Expression, tight: bool = False) -> str:
    match expression:
        case int() | str():
            return str(expression)
        case ("*", left, right):
            return rf"{written(left, True)} \cdot {written(right, True)}"
        case ("square", base):
            return f"{base}^2" if isinstance(base, int | str) else f"({written(base)})^2"
        case ("at", name, argument):
            return f"{name}_{{{written(argument)}}}" if name in FAMILIES else f"{name}({written(argument)})"
        case ("sum", letter, high, body):
            text = rf"\sum_{{{letter}=1}}^{{{written(high)}}} \left({written(body)}\right)"
        case ("int", letter, high, body):
            text = rf"\int_0^{{{written(high)}}} \left({written(body)}\right) \, d{letter}"
        case (sign, left, right):
            text = f"{written(left)} {sign} {written(right, sign == '-')}"
    return f"({text})" if tight else text


def value(expression: Expression, letters: Mapping[str, Expression], definitions: Definitions) -> Fraction:
    """A letter has a number or a formula. What a formula ties to a variable of integration moves with it."""

    def of(part: Expression, bound: Mapping[str, Fraction]) -> Fraction:
        match part:
            case int() | Fraction():
                return Fraction(part)
            case str():
                return bound[part] if part in bound else of(letters[part], bound)
            case ("square", base):
                return of(base, bound) ** 2
            case ("at", name, argument):
                letter, body = definitions[name]
                return of(body, {**bound, letter: of(argument, bound)})
            case ("sum", letter, high, body):
                terms = (of(body, {**bound, letter: Fraction(k)}) for k in range(1, int(of(high, bound)) + 1))
                return sum(terms, Fraction(0))
            case ("int", letter, high, body):
                end = of(high, bound)
                return end * sum(weight * of(body, {**bound, letter: end * node}) for node, weight in _newton_cotes())
        sign, left, right = part
        a, b = of(left, bound), of(right, bound)
        return a + b if sign == "+" else a - b if sign == "-" else a * b

    return of(expression, {})


@cache
def _newton_cotes() -> list[tuple[Fraction, Fraction]]:
    """The nodes and weights that integrate a polynomial exactly over [0, 1]."""
    nodes, rule = [Fraction(k, _NODES) for k in range(_NODES + 1)], []
    for node in nodes:
        others, coefficients = [other for other in nodes if other != node], [Fraction(1)]
        for other in others:
            coefficients = [a - other * b for a, b in zip([0, *coefficients], [*coefficients, 0], strict=True)]
        area = sum(coefficient / (power + 1) for power, coefficient in enumerate(coefficients))
        rule.append((node, area / prod(node - other for other in others)))
    return rule


def operands(expression: Expression) -> range:
    """The places of a tuple that hold expressions."""
    return (
        range(2 if expression[0] in ("at", *BINDERS) else 1, len(expression)) if type(expression) is tuple else range(0)
    )


def places(expression: Expression, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Expression]]:
    yield path, expression
    for place in operands(expression):
        yield from places(expression[place], (*path, place))


def edited(expression: Expression, path: tuple[int, ...], new: Expression) -> Expression:
    if not path:
        return new
    return (*expression[: path[0]], edited(expression[path[0]], path[1:], new), *expression[path[0] + 1 :])


def pasted(expression: Expression, letter: str, new: Expression) -> Expression:
    """With `new` for the letter wherever it is written, as a careless author would: bound or not, captured or not."""
    for path, part in list(places(expression)):
        if part == letter:
            expression = edited(expression, path, new)
    return expression


def renamed(expression: Expression, old: str, new: str, is_bound: bool = False) -> Expression:
    """With another letter for the one that its binders bind."""
    if not isinstance(expression, tuple):
        return new if is_bound and expression == old else expression
    if expression[0] in BINDERS and expression[1] == old:
        return expression[0], new, renamed(expression[2], old, new, is_bound), renamed(expression[3], old, new, True)
    inside = operands(expression)
    return tuple(renamed(part, old, new, is_bound) if k in inside else part for k, part in enumerate(expression))
