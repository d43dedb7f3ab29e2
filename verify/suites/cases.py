"""What a Python case is, and how it gets its verdict."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, TypeVar

from flint import ctx

from verify.evidence.experiments import Check, Checks, by_chance, concluded
from verify.evidence.result import Evidence, Plot, Result, Series, Verdict

if TYPE_CHECKING:
    from numpy.random import Generator

T = TypeVar("T")

BITS = 128  # the precision of balls while a case runs
REGISTER = "__cases__"  # in a file that is being loaded, the list of its cases


class Run:
    """The randomness and the depth of one case. They depend on its name, and not on which other cases run."""

    def __init__(self, name: str, seed: int = 0, is_thorough: bool = False) -> None:
        self._entropy = int.from_bytes(sha256(f"{seed} {name}".encode()).digest())
        self.is_thorough = is_thorough

    @cached_property
    def rng(self) -> Generator:
        from numpy.random import default_rng

        return default_rng(self._entropy)

    @property
    def has_drawn(self) -> bool:
        return "rng" in vars(self)

    def depth(self, usual: T, thorough: T) -> T:
        return thorough if self.is_thorough else usual


@dataclass(frozen=True)
class Case:
    topic: str
    name: str
    expected: Verdict
    statement: str
    line: int
    function: Callable[..., Check | Checks]

    def result(self, seed: int = 0, is_thorough: bool = False) -> Result:
        """Whatever the case's code raises comes through."""
        run = Run(f"{self.topic}/{self.name}", seed, is_thorough)
        takes_run = inspect.signature(self.function, follow_wrapped=False).parameters
        with ctx.workprec(BITS):
            result = concluded(self.function(run) if takes_run else self.function())
        result = by_chance(result) if run.has_drawn else result
        return self._stated(replace(result, figures=tuple(map(_in_floats, result.figures))))

    def _stated(self, result: Result) -> Result:
        """A part that came with a statement of its own keeps it in view, since it names the bound of a proof."""
        if not self.statement:
            return replace(result, plain=result.plain or self.name.replace("_", " "))
        if result.plain:
            evidence = result.evidence or Evidence("case")
            result = replace(result, evidence=replace(evidence, shown=(("that is", result.plain), *evidence.shown)))
        return replace(result, read="", plain=self.statement)


def case(topic: str, *, expect: str) -> Callable[[Callable[..., Check | Checks]], Case]:
    """Makes a case of a function that returns or yields checks, and takes a `Run` or nothing.

    The function's name is the case's name, and the first paragraph of its docstring is the statement.
    """
    if not isinstance(topic, str):
        raise TypeError("@case takes a topic, as in @case('sums', expect='proved')")
    if expect not in list(Verdict):
        raise ValueError(f"expect must be one of {', '.join(Verdict)}, not {expect!r}")

    def made(function: Callable[..., Check | Checks]) -> Case:
        statement = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
        return _defined(topic, function.__name__, Verdict(expect), statement, function)

    return made


def cited(topic: str, name: str, statement: str, *, beyond: str) -> Case:
    """A theorem that stays `open`, since `beyond` is out of reach of a finite check.

    Its result lists the other cases of its topic, as the part that was checked.
    """
    result = Result(Verdict.OPEN, f"Cited. Beyond any finite check: {beyond}.", evidence=Evidence("citation"))
    return _defined(topic, name, Verdict.OPEN, statement, lambda: result)


def _defined(topic: str, name: str, expected: Verdict, statement: str, function: Callable[..., Check | Checks]) -> Case:
    """The case belongs to the file whose top level is running, even if a loop or an imported helper made it."""
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>" and frame.f_back:
        frame = frame.f_back
    made = Case(topic, name, expected, statement, frame.f_lineno, function)
    frame.f_globals.get(REGISTER, []).append(made)
    return made


def _in_floats(figure: T) -> T | Plot:
    """Cases plot arrays and fractions as they have them."""
    if not isinstance(figure, Plot):
        return figure
    series = (Series(one.label, (*map(float, one.x),), (*map(float, one.y),), one.style) for one in figure.series)
    return replace(figure, series=tuple(series))
