"""Exact equality of closed terms, which balls can never certify.

A number is a quotient of polynomials whose coefficients are algebraic and whose variables are the parts that are not,
such as π or log 2. Equal quotients mean equal numbers; unequal ones mean nothing.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

from flint import fmpq
from flint.types._gr import gr_complex_qqbar_ctx

from verify.evaluate.env import Env, Run, literal
from verify.evaluate.values import value
from verify.numbers import Matrix, OverBudget, Unknown, matrices
from verify.numbers.scalars import fraction, rational
from verify.operators import is_complex, meaning_of
from verify.terms import PI, Apply, Bind, Number, Term, substitute

MAX_DEGREE = 256  # roughly, of the number field; FLINT cannot be interrupted
_FIELD = gr_complex_qqbar_ctx.new()
_Monomial = frozenset[tuple[Term, int]]
_Polynomial = dict[_Monomial, Any]
_CONSTANT: _Monomial = frozenset()


def _sum(*parts: tuple[_Monomial, Any]) -> _Polynomial:
    if len(parts) > 2000:
        raise OverBudget("an exact value is too long")
    total: _Polynomial = {}
    for monomial, coefficient in parts:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if not coefficient.is_zero()}


def _product(p: _Polynomial, q: _Polynomial) -> _Polynomial:
    return _sum(*((frozenset((Counter(dict(m)) + Counter(dict(n))).items()), p[m] * q[n]) for m in p for n in q))


@dataclass(frozen=True)
class _Quotient:
    top: _Polynomial
    bottom: _Polynomial

    def __add__(self, other: _Quotient) -> _Quotient:
        top = _sum(*_product(self.top, other.bottom).items(), *_product(other.top, self.bottom).items())
        return _Quotient(top, _product(self.bottom, other.bottom))

    def __mul__(self, other: _Quotient) -> _Quotient:
        return _Quotient(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def inverse(self) -> _Quotient:
        return _Quotient(self.bottom, self.top)

    def algebraic(self) -> Any:
        """The number, if no variable is left in it."""
        if not self.top:
            return _FIELD(0)
        monomial = next(iter(self.bottom))
        if self.top.keys() == self.bottom.keys() == {monomial}:
            return self.top[monomial] / self.bottom[monomial]
        return None


def _number(x: Any) -> _Quotient:
    return _Quotient(_sum((_CONSTANT, x)), {_CONSTANT: _FIELD(1)})


def _variable(term: Term) -> _Quotient:
    return _Quotient({frozenset({(term, 1)}): _FIELD(1)}, {_CONSTANT: _FIELD(1)})


def are_identical(left: Term, right: Term, env: Env) -> bool:
    """True only if two scalars, both known to be defined, are equal."""
    if left == right:
        return True
    if not (left.free or right.free):
        with suppress(Unknown):
            return not _reduced(_Exact(env).of(left - right).top)
    return False


def _reduced(polynomial: _Polynomial) -> _Polynomial:
    """With the powers of each `polynomial_root` brought below its degree."""
    for monomial, coefficient in polynomial.items():
        for root, power in monomial:
            if isinstance(root, Apply) and root.op == "polynomial_root" and power >= (degree := len(root.args) - 2):
                *lower, leading = (_FIELD(rational(c.value)) for c in root.args[1:] if isinstance(c, Number))
                rest = monomial - {(root, power)}
                exponents = range(power - degree, power)
                parts = [
                    (rest | {(root, k)} if k else rest, -coefficient * c / leading)
                    for k, c in zip(exponents, lower, strict=True)
                ]
                return _reduced(_sum(*polynomial.items(), (monomial, -coefficient), *parts))
    return polynomial


class _Exact:
    def __init__(self, env: Env) -> None:
        self._outer = env
        self._env = Env({}, Run(work=20_000))
        self._degree = 1
        self._done: dict[Term, _Quotient] = {}

    def of(self, term: Term) -> _Quotient:
        if term not in self._done:
            self._outer.spend(20)
            enclosure = self._enclosure(term)
            is_rational = isinstance(enclosure, fmpq)
            self._done[term] = _number(_FIELD(enclosure)) if is_rational else self._built(term) or self._atom(term)
        return self._done[term]

    def _enclosure(self, term: Term) -> Any:
        try:
            enclosure = value(term, self._env)
        except OverBudget:
            raise
        except Unknown:
            return None
        if isinstance(enclosure, Matrix) or self._env.run.is_estimate:
            raise Unknown("only scalars are compared exactly")
        return enclosure

    def _rational(self, term: Term) -> Fraction | None:
        return fraction(found) if isinstance(found := self._enclosure(term), fmpq) else None

    def _atom(self, term: Term) -> _Quotient:
        if isinstance(term, Apply):
            with suppress(Unknown):
                values = [value(arg, self._env) for arg in term.args]
                args = (literal(v) if matrices.is_exact(v) else arg for arg, v in zip(term.args, values, strict=True))
                term = Apply(term.op, tuple(args))
        return _variable(term)

    def _built(self, term: Term) -> _Quotient | None:
        match term:
            case Apply("add" | "mul" as op, args) if all(self._is_scalar(arg) for arg in args):
                return reduce(add if op == "add" else mul, map(self.of, args))
            case Apply("neg", (x,)):
                return _number(_FIELD(-1)) * self.of(x)
            case Apply("div", (x, y)):
                return self.of(x) * self._inverse(y)
            case Apply("imaginary"):
                return _number(_FIELD.i())
            case Apply("sqrt", (x,)):
                return self._power(x, Fraction(1, 2))
            case Apply("pow", (x, y)) if (exponent := self._rational(y)) is not None:
                return self._power(x, exponent)
            case Apply("root", (x, n)) if index := self._rational(n):
                if is_complex(x) or self._enclosure(x) > 0:
                    return self._power(x, 1 / index)
                negated = self._power(-x, 1 / index) if self._enclosure(x) < 0 else None
                return negated and _number(_FIELD(-1)) * negated
            case Apply("abs" | "re" | "im" | "conj" as op, (x,)) if (z := self.of(x).algebraic()) is not None:
                return _number(getattr(_FIELD, op)(z))
            case Apply("exp", (x,)) if is_complex(x) and (z := self._turn(x / Apply("imaginary"))) is not None:
                return _number(z)
            case Apply("cos" | "sin" as op, (x,)) if (z := self._turn(x)) is not None:
                return _number(_FIELD.re(z) if op == "cos" else _FIELD.im(z))
            case Apply("log", (x,)) if (q := self._rational(x)) and rational(q).height_bits() < 80:
                factors = [*rational(q).p.factor(), *((p, -k) for p, k in rational(q).q.factor())]
                logs = (_number(_FIELD(k)) * _variable(Apply("log", (literal(fmpq(p)),))) for p, k in factors)
                return reduce(add, logs, _number(_FIELD(0)))
            case Bind("sum" | "product" as op, index, body, (low, high)) if self._is_short(low, high):
                first, last = self._rational(low) or Fraction(0), self._rational(high) or Fraction(0)
                parts = (substitute(body, {index: Number(first + k)}) for k in range(int(last - first) + 1))
                return self.of(Apply("add" if op == "sum" else "mul", tuple(parts)))
        return self.of(meaning) if (meaning := meaning_of(term)) else None

    def _is_scalar(self, term: Term) -> bool:
        with suppress(Unknown):
            return not isinstance(value(term, self._env), Matrix)
        return True

    def _is_short(self, low: Term, high: Term) -> bool:
        return not any(Apply("infinity") in (end, *getattr(end, "args", ())) for end in (low, high)) and (
            (length := self._rational(high - low)) is not None and length < 32
        )

    def _inverse(self, term: Term) -> _Quotient:
        if not (quotient := self.of(term)).top:
            raise Unknown("a divisor is exactly 0")
        return quotient.inverse()

    def _power(self, base: Term, exponent: Fraction) -> _Quotient | None:
        if abs(exponent.numerator) > 64:
            return None
        quotient = self.of(base) if exponent >= 0 else self._inverse(base)
        if exponent.denominator > 1:
            if (z := quotient.algebraic()) is None or (exponent < 0 and is_complex(base)):
                return None
            self._extend(exponent.denominator)
            quotient = _number(z ** _FIELD(fmpq(1, exponent.denominator)))
        return reduce(mul, [quotient] * abs(exponent.numerator), _number(_FIELD(1)))

    def _turn(self, angle: Term) -> Any:
        """exp(i·angle), if the angle is a simple multiple of π."""
        multiple = (self.of(angle) * _variable(PI).inverse()).algebraic()
        enclosure = self._enclosure(Apply("re", (angle / PI,)))
        if multiple is None or enclosure is None or not abs(enclosure) < 2**80:
            return None
        for denominator in range(1, 25):
            whole = (enclosure * denominator + fmpq(1, 2)).floor()
            whole = whole if isinstance(enclosure, fmpq) else whole.unique_fmpz()
            if whole is not None and (multiple * denominator - _FIELD(whole)).is_zero():
                self._extend(denominator // 4 or 1)
                return _FIELD(-1) ** _FIELD(fmpq(whole % (2 * denominator), denominator))
        return None

    def _extend(self, index: int) -> None:
        self._degree *= min(index, 6)
        if index > 64 or self._degree > MAX_DEGREE:
            raise OverBudget("an algebraic number has too high a degree")
