"""Inner sums and integrals of the plainest kinds, written out, so that the outer body can be expanded and continued.

Each formula stands in a `cases` under its condition, and the binder itself is the last case.
"""

from __future__ import annotations

from functools import reduce
from itertools import product
from math import comb, factorial, prod
from typing import NamedTuple

from flint import fmpq

from verify.numbers.scalars import fraction
from verify.operators import conditions, is_complex, is_infinite, is_scalar, kind_of
from verify.terms import INFINITY, ONE, PI, TRUE, ZERO, Apply, Bind, Kind, Number, Symbol, Term, apply

_MAX_POWER, _MAX_MONOMIALS = 8, 24


class _Monomial(NamedTuple):
    """coefficient × y^power × exp(linear × y + square × y²), where None stands for 0"""

    coefficient: Term
    power: int = 0
    linear: Term | None = None
    square: Term | None = None

    def times(self, other: _Monomial) -> _Monomial:
        rates = (a + b if a and b else a or b for a, b in ((self.linear, other.linear), (self.square, other.square)))
        return _Monomial(self.coefficient * other.coefficient, self.power + other.power, *rates)


def written_out(term: Term) -> Term:
    if not isinstance(term, Bind) or term.op not in ("sum", "integral") or not term.free:
        return term
    if not is_scalar(term) or not is_scalar(term.variable) or is_complex(term):
        return term
    monomials = _monomials(term.body, term.variable) or []
    results = [found for part in monomials if (found := (_sum if term.op == "sum" else _integral)(part, *term.args))]
    if not results or len(results) < len(monomials):
        return term
    whole = Apply("add", tuple(part.coefficient * value for part, (value, _) in zip(monomials, results, strict=True)))
    needs = tuple(dict.fromkeys(condition for _, condition in results if condition != TRUE))
    if term.op == "sum" and any(term.variable in condition.free for condition in conditions(term.body)):
        needs = (*needs, apply("gt", term.args[0], 0))  # even where the index cancels from a quotient
    return apply("cases", whole, Apply("and", needs), term, TRUE) if needs else whole


def _monomials(term: Term, y: Symbol) -> list[_Monomial] | None:
    if y not in term.free or term == y:
        return [_Monomial(ONE, 1) if term == y else _Monomial(term)]
    if not isinstance(term, Apply) or not all(map(is_scalar, term.args)):
        return None
    match term.op, term.args:
        case "neg", (x,):
            return _monomials(-1 * x, y)
        case "pow", (x, Number(power)) if power.denominator == 1 and 0 < abs(power) <= _MAX_POWER:
            whole = Apply("mul", (x,) * abs(int(power)))
            return _monomials(whole if power > 0 else 1 / whole, y)
        case "pow", (x, Apply("neg", (Number() as order,))):
            return _monomials(1 / x**order, y)
        case "pow", (Number(base) as x, exponent) if base > 0:
            return _monomials(apply("exp", exponent * apply("log", x)), y)
    parts = [found for arg in term.args if (found := _monomials(arg, y))]
    if len(parts) < len(term.args) or prod(map(len, parts)) > _MAX_MONOMIALS:
        return None
    match term.op, parts:
        case "add", _:
            return [monomial for part in parts for monomial in part]
        case "mul", _:
            return [reduce(_Monomial.times, choice) for choice in product(*parts)]
        case "div", [top, [_Monomial(c, degree, linear, square)]]:
            return [part.times(_Monomial(1 / c, -degree, linear and -linear, square and -square)) for part in top]
        case "exp", [inner] if all(0 <= part.power <= 2 and not (part.linear or part.square) for part in inner):
            sums = (tuple(part.coefficient for part in inner if part.power == power) for power in range(3))
            constant, linear, square = (Apply("add", terms) if terms else None for terms in sums)
            return [_Monomial(apply("exp", constant or ZERO), 0, linear, square)]
    return None


def _integral(part: _Monomial, low: Term, high: Term) -> tuple[Term, Term] | None:
    """A formula, and where it holds."""
    n, b = part.power, part.linear
    if n < 0 or low == INFINITY or high == -INFINITY:
        return None
    if part.square:
        a, mean = -part.square, (b or ZERO) / (-2 * part.square)
        height = apply("sqrt", PI / a) * apply("exp", a * mean * mean)
        if is_infinite(low) and is_infinite(high):
            moments = (
                comb(n, j) * prod(range(1, j, 2)) * mean ** (n - j) / (2 * a) ** (j // 2) for j in range(0, n + 1, 2)
            )
            return height * Apply("add", tuple(moments)), apply("gt", a, 0)
        if low == -INFINITY:
            return _integral(part._replace(linear=b and -b), -high, INFINITY) if n == 0 else None
        first, last = (
            ZERO if end == INFINITY else apply("erfc", apply("sqrt", a) * (end - mean)) for end in (low, high)
        )
        return (height * (first - last) / 2, apply("gt", a, 0)) if n == 0 else None
    if b is None:
        return None if is_infinite(low) or is_infinite(high) else ((high ** (n + 1) - low ** (n + 1)) / (n + 1), TRUE)
    if is_infinite(low) and is_infinite(high):
        return None

    def at(end: Term) -> Term:
        terms = (factorial(n) // factorial(n - j) * end ** (n - j) / (-b) ** j for j in range(n + 1))
        return ZERO if is_infinite(end) else apply("exp", b * end) * Apply("add", tuple(terms)) / b

    return at(high) - at(low), apply("lt" if high == INFINITY else "gt" if low == -INFINITY else "ne", b, 0)


def _sum(part: _Monomial, low: Term, high: Term) -> tuple[Term, Term] | None:
    n, b, stop = part.power, part.linear, high + 1
    if part.square or (b and n) or is_infinite(low) or is_infinite(high):
        return None
    if max(kind_of(low), kind_of(high)) > Kind.INTEGER:
        return None
    has_terms = apply("le", low, high)
    if b:
        value = (apply("exp", b * stop) - apply("exp", b * low)) / (apply("exp", b) - 1)
        return value, apply("and", has_terms, apply("ne", b, 0))
    if n < 0:
        change = apply("polygamma", -n - 1, stop) - apply("polygamma", -n - 1, low)
        return (1 if n % 2 else -1) * change / factorial(-n - 1), apply("and", has_terms, apply("gt", low, 0))
    weights = (fraction(fmpq.bernoulli(j) * comb(n + 1, j) / (n + 1)) for j in range(n + 1))
    return Apply("add", tuple(w * (stop ** (n + 1 - j) - low ** (n + 1 - j)) for j, w in enumerate(weights))), has_terms
