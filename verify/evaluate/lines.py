"""A term in one real variable as rational functions, one on each stretch between its kinks and poles."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from operator import add, mul
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_poly

from verify.evaluate.env import Env
from verify.evaluate.values import value
from verify.numbers import Undefined, Unknown
from verify.numbers.scalars import Scalar, integer
from verify.operators import ORDERS, is_infinite, meaning_of, plain
from verify.terms import ZERO, Apply, Bind, Symbol, Term, as_term, substitute

End: TypeAlias = fmpq | None  # None is the infinity on that side
_SIGNS = {**ORDERS, "eq": (0,), "ne": (-1, 1)}
_MOST_DEGREE, _MOST_TERMS = 64, 12


class Quotient(NamedTuple):
    top: Any
    bottom: Any = fmpq_poly([1])

    def __add__(self, other: Quotient) -> Quotient:  # type: ignore[override]
        return _reduced(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Quotient) -> Quotient:  # type: ignore[override]
        return _reduced(self.top * other.top, self.bottom * other.bottom)

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def at(self, x: Scalar) -> Scalar:
        top, bottom = (reduce(lambda rest, c: rest * x + c, part.coeffs()[::-1], fmpq(0)) for part in self)
        return top / bottom

    def limit(self, end: End, probe: fmpq, side: int) -> fmpq | float:
        """At an end of a stretch that has the probe in it: the lower for a `side` of -1. A float is an infinity."""
        if end is not None:
            near = self.top(end) * self.bottom(probe)
            return self.at(end) if self.bottom(end) != 0 else float("inf" if near > 0 else "-inf")
        excess, ratio = (
            self.top.degree() - self.bottom.degree(),
            self.top.leading_coefficient() / self.bottom.leading_coefficient(),
        )
        return fmpq(0) if excess < 0 else ratio if excess == 0 else float("inf" if ratio * side**excess > 0 else "-inf")


def _reduced(top: Any, bottom: Any) -> Quotient:
    if max(top.degree(), bottom.degree()) > _MOST_DEGREE:
        raise Unknown("a polynomial has too high a degree")
    common = top.gcd(bottom)
    return Quotient(top // common, bottom // common)


class Stretch(NamedTuple):
    """An open interval, with a point in it."""

    low: End
    high: End
    probe: fmpq
    function: Quotient | None  # None where the term is undefined


def stretches(body: Term, x: Symbol, low: End, high: End, env: Env) -> Iterator[Stretch]:
    """Of a body that has been specialised. Raises Unknown."""
    probe = (0 if high is None else high - 1) if low is None else low + 1 if high is None else (low + high) / 2
    line = _Line(x, fmpq(probe), env)
    try:
        function: Quotient | None = line.of(body)
    except Undefined:
        function = None
    cuts = [root for guard in line.guards for root in roots(guard, low, high)]
    if not all(isinstance(cut, fmpq) for cut in cuts):
        raise Unknown("a kink lies at an irrational place")
    if not cuts:
        yield Stretch(low, high, line.probe, function)
    for start, end in pairwise([low, *sorted(cuts), high]) if cuts else ():
        yield from stretches(body, x, start, end, env) if start is None or end is None or start < end else ()


def roots(polynomial: Any, low: End, high: End) -> Iterator[Scalar]:
    """The real ones that lie strictly between the ends."""
    for factor, _ in polynomial.factor()[1] if polynomial.degree() > 0 else ():
        is_linear = factor.degree() == 1
        for root in (
            [-factor[0] / factor[1]] if is_linear else [z.real for z, _ in factor.complex_roots() if z.imag == 0]
        ):
            if not ((low is not None and root <= low) or (high is not None and root >= high)):
                yield root


class _Line:
    """It reads a term as it is near the probe, and notes the polynomials whose signs that rests on."""

    def __init__(self, x: Symbol, probe: fmpq, env: Env) -> None:
        self._x, self.probe, self._env = x, probe, env
        self.guards: list[Any] = []

    def of(self, term: Term) -> Quotient:
        self._env.spend(4)
        if self._x not in term.free:
            if not isinstance(constant := value(term, self._env), fmpq):
                raise Unknown(f"{plain(term)} is no rational number")
            return _constant(constant)
        match term:
            case Symbol():
                return Quotient(fmpq_poly([0, 1]))
            case Apply("add" | "mul" | "inner" as op, args):
                return reduce(add if op == "add" else mul, map(self.of, args))
            case Apply("neg", (a,)):
                return -self.of(a)
            case Apply("transpose" | "entry" | "indicator" | "vstack", (a, *rest)) if term.op == "entry" or not rest:
                return self.of(a)
            case Apply("div", (a, b)):
                return self.of(a) * self._inverse(b)
            case Apply("pow", (a, k)) if self._x not in k.free and (power := self._whole(k)) is not None:
                return reduce(mul, [self.of(a) if power >= 0 else self._inverse(a)] * abs(power), _constant(1))
            case Apply("abs" | "norm", (a, *_)):
                return self.of(a) * _constant(self._sign(a))
            case Apply("sign", (a,)):
                return _constant(self._sign(a))
            case Apply("max" | "min" as op, args):
                return self.of(reduce(lambda a, b: a if (self._sign(a - b) > 0) == (op == "max") else b, args))
            case Apply(op, (a, b)) if op in _SIGNS and not (is_infinite(a) or is_infinite(b)):
                return _constant(self._sign(a if b == ZERO else a - b) in _SIGNS[op])
            case Apply("and" | "or" | "not" | "implies" as op, args):
                holds = [self._sign(arg) != 0 for arg in args]
                return _constant(
                    {"and": all(holds), "or": any(holds), "not": not holds[0]}.get(op, holds[0] <= holds[-1])
                )
            case Apply("cases", args):
                for branch, condition in zip(args[::2], args[1::2], strict=True):
                    if self._sign(condition):
                        return self.of(branch)
                raise Undefined("no case applies")
            case Bind("sum" | "forall" as op, index, body, ends) if ends and all(self._x not in e.free for e in ends):
                low, high = (integer(self.of(end).at(self.probe)) for end in ends)
                if 0 <= high - low < _MOST_TERMS:
                    parts = (substitute(body, {index: as_term(k)}) for k in range(low, high + 1))
                    return self.of(Apply("add" if op == "sum" else "and", tuple(parts)))
            case _ if meaning := meaning_of(term):
                return self.of(meaning)
        raise Unknown(f"{plain(term)} is no rational function")

    def _whole(self, term: Term) -> int | None:
        found = self.of(term).at(self.probe)
        return int(found.p) if found.q == 1 and abs(found) <= _MOST_DEGREE else None

    def _inverse(self, term: Term) -> Quotient:
        if not self._sign(term):
            raise Undefined("division by zero")
        return Quotient(*self.of(term)[::-1])

    def _sign(self, term: Term) -> int:
        """It is known of more terms than are rational."""
        if self._x in term.free and term.op == "sqrt":
            if (sign := self._sign(term.children[0])) < 0:
                raise Undefined("an even root of a negative number")
            return sign
        if self._x in term.free and term.op == "mul":
            return reduce(mul, map(self._sign, term.children))
        top, bottom = self.of(term)
        self.guards.append(top)
        height = top(self.probe) * bottom(self.probe)
        return (height > 0) - (height < 0)  # type: ignore[no-any-return]


def _constant(number: fmpq | int) -> Quotient:
    return Quotient(fmpq_poly([int(number) if isinstance(number, bool) else number]))
