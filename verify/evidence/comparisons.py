"""Comparisons of values that a Python case computed. The kinds of the values decide how much a comparison is worth.

Integers and fractions are exact, and Arb balls are enclosures: only these prove or refute. Floats, NumPy's
fixed-width numbers and SymPy's expressions can do no more than agree, or seem to fail.
"""

import cmath
import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any

from flint import acb, arb, fmpq, fmpz

# Inexact values agree if they differ by less than this share of the largest value in their comparison.
ROUNDING = 1e-9
# Balls around 0 have no size to take a share of.
NARROW = 1e-30

_RELATIONS = {"=": operator.eq, "≤": operator.le, "<": operator.lt}
_NEGATIONS = {"=": operator.ne, "≤": operator.gt, "<": operator.ge}


class Standing(IntEnum):
    """From best to worst."""

    HOLDS = 0
    AGREES = 1
    UNDECIDED = 2
    SEEMS_TO_FAIL = 3
    FAILS = 4


@dataclass(frozen=True)
class Comparison:
    left: Any
    relation: str
    right: Any
    about: str
    at: Mapping[str, Any]
    standing: Standing
    fault: str = ""  # of many entries, the first that fails

    def __bool__(self) -> bool:
        raise TypeError("a comparison is not a truth value; return or yield it")

    @property
    def shown(self) -> tuple[tuple[str, str], ...]:
        check = f"{self.about}: " * bool(self.about) + f"left {self.relation} right"
        sides = (("left", written(self.left)), ("right", written(self.right)))
        return (("check", check), *shown_point(self.at), *sides, *[("entry", self.fault)] * bool(self.fault))


def equal(left: Any, right: Any, about: str = "", /, *, within: float = 0, **at: Any) -> Comparison:
    """Numbers, or nested sequences, arrays or matrices of them, entry by entry. `at` names the instance.

    `within` allows an absolute error, and makes the comparison an inexact one.
    """
    return _compared(left, "=", right, about, within, at)


def at_most(left: Any, right: Any, about: str = "", /, *, within: float = 0, **at: Any) -> Comparison:
    return _compared(left, "≤", right, about, within, at)


def below(left: Any, right: Any, about: str = "", /, **at: Any) -> Comparison:
    return _compared(left, "<", right, about, 0, at)


def shown_point(point: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    return (("at", ", ".join(f"{name} = {written(value)}" for name, value in point.items())),) if point else ()


def written(value: Any) -> str:
    value = _unpacked(value)
    if isinstance(value, list):
        most = 4 if value and isinstance(value[0], float | complex) else 16
        return f"[{', '.join(map(written, value[:most]))}{', …' * (len(value) > most)}]"
    if isinstance(value, arb | acb):
        return str(value.str(10))
    return f"{value:.10g}" if isinstance(value, float | complex) else str(value)


def _compared(left: Any, relation: str, right: Any, about: str, within: float, at: Mapping[str, Any]) -> Comparison:
    pairs = list(_paired(left, right, is_exact=not within))
    if not pairs:
        raise ValueError("there is nothing to compare")
    inexact = (value for pair in pairs if not _is_exact(*pair) for value in pair if not _is_symbolic(value))
    slack = within + ROUNDING * max(filter(cmath.isfinite, (abs(complex(value)) for value in inexact)), default=0)
    standings = [_standing(a, relation, b, slack) for a, b in pairs]
    worst, fault = max(standings), ""
    if worst > Standing.AGREES and len(pairs) > 1:
        a, b = pairs[place := standings.index(worst)]
        fault = f"number {place + 1} is {written(a)} on the left and {written(b)} on the right"
    return Comparison(left, relation, right, about, at, worst, fault)


def _unpacked(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, tuple | range) else value


def _paired(left: Any, right: Any, is_exact: bool) -> Iterator[tuple[Any, Any]]:
    """A number is paired with every entry of the other side."""
    # NumPy's integers overflow in silence, and its truth values mostly come from floats.
    is_exact &= all(getattr(side, "dtype", "O") == "O" for side in (left, right))
    left, right = _unpacked(left), _unpacked(right)
    if not isinstance(left, list) and not isinstance(right, list):
        is_exact &= not any(isinstance(side, float | complex) for side in (left, right))
        yield _number(left, is_exact), _number(right, is_exact)
        return
    lefts = left if isinstance(left, list) else [left] * len(right)
    rights = right if isinstance(right, list) else [right] * len(lefts)
    if len(lefts) != len(rights):
        raise ValueError(f"{len(lefts)} entries are compared with {len(rights)}")
    for a, b in zip(lefts, rights, strict=True):
        yield from _paired(a, b, is_exact)


def _number(value: Any, is_exact: bool) -> Any:
    if isinstance(value, int | Fraction | fmpz):
        value = fmpq(value.numerator, value.denominator)
    if not (isinstance(value, fmpq | arb | acb | float | complex) or _is_symbolic(value)):
        raise TypeError(f"a {type(value).__name__} is not a number")
    if is_exact or getattr(value, "free_symbols", None):
        return value
    return complex(value) if complex(value).imag else complex(value).real


def _is_exact(a: Any, b: Any) -> bool:
    return isinstance(a, fmpq) and isinstance(b, fmpq)


def _is_symbolic(value: Any) -> bool:
    return hasattr(value, "free_symbols")


def _standing(a: Any, relation: str, b: Any, slack: float) -> Standing:
    if _is_exact(a, b):
        return Standing.HOLDS if _RELATIONS[relation](a, b) else Standing.FAILS
    if _is_symbolic(a) or _is_symbolic(b):
        return _of_formulas(a, relation, b)
    if relation != "=" and any(isinstance(side, complex | acb) for side in (a, b)):
        raise TypeError("complex numbers have no order")
    if isinstance(a, float | complex):
        gap = 0 if a == b else a - b
        agrees = {"=": abs(gap) <= slack, "≤": gap.real <= slack, "<": gap.real < 0}[relation]
        return Standing.AGREES if agrees else Standing.SEEMS_TO_FAIL
    return _of_ball(a - b, relation, max(slack, NARROW))


def _of_formulas(a: Any, relation: str, b: Any) -> Standing:
    import sympy

    a, b = (sympy.Rational(int(side.p), int(side.q)) if isinstance(side, fmpq) else side for side in (a, b))
    gap = sympy.S.Zero if a == b else sympy.simplify(b - a)
    agrees = {"=": bool(gap.is_zero), "≤": gap.is_nonnegative, "<": gap.is_positive}[relation]
    return {True: Standing.AGREES, False: Standing.SEEMS_TO_FAIL, None: Standing.UNDECIDED}[agrees]


def _of_ball(difference: Any, relation: str, slack: float) -> Standing:
    """Of balls, only a comparison that comes out true says anything."""
    if not difference.is_finite():
        return Standing.UNDECIDED
    if _RELATIONS[relation](difference, 0):
        return Standing.HOLDS
    if _NEGATIONS[relation](difference, 0):
        return Standing.FAILS
    return Standing.AGREES if relation != "<" and abs(difference) <= slack else Standing.UNDECIDED
