"""The ways that operators are written, in LaTeX and for a terminal."""

from collections.abc import Callable
from enum import IntEnum
from typing import Protocol

from verify.terms import Apply, Bind, Term


class Level(IntEnum):
    """How tightly a form holds together, from loose to tight."""

    IFF = 0
    IMPLIES = 1
    OR = 2
    AND = 3
    NOT = 4
    RELATION = 5
    SUM = 6
    PREFIX = 7  # a large operator, which reaches as far right as it can
    PRODUCT = 8
    POWER = 9
    ATOM = 10


class Printer(Protocol):
    is_latex: bool

    def __call__(self, term: Term, at_least: int = 0) -> str:
        """The term, in brackets if it holds together less tightly than that."""


Printed = tuple[str, int]
Printing = Callable[[Printer, Apply | Bind], Printed]


def pick(show: Printer, latex: str, plain: str) -> str:
    return latex if show.is_latex else plain


def template(latex: str, plain: str, level: Level = Level.ATOM) -> Printing:
    """`#1` is the first part. `@1` brackets it unless it is an atom, and `%1` unless it is at least a product."""

    def printing(show: Printer, term: Apply | Bind) -> Printed:
        parts = term.args if isinstance(term, Apply) else (term.variable, term.body, *term.args)
        needs = {"#": 0, "%": Level.PRODUCT, "@": Level.ATOM}
        marks = iter(pick(show, latex, plain))
        return "".join(show(parts[int(next(marks)) - 1], needs[c]) if c in needs else c for c in marks), level

    return printing


def function(latex: str, plain: str) -> Printing:
    def printing(show: Printer, term: Apply | Bind) -> Printed:
        return f"{pick(show, latex, plain)}({', '.join(map(show, term.args))})", Level.POWER

    return printing


def named(name: str) -> Printing:
    return function(rf"\operatorname{{{name}}}", name)


def infix(latex: str, plain: str, level: Level, empty: str = "") -> Printing:
    def printing(show: Printer, term: Apply | Bind) -> Printed:
        if not term.args:
            return empty, Level.ATOM
        return f" {pick(show, latex, plain)} ".join(show(arg, level + 1) for arg in term.args), level

    return printing
