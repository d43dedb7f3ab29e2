"""Exact equality of closed terms, which balls can never certify."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from operator import add, mul
from typing import Any

from flint import fmpq
from quicktions import Fraction

from verify.evaluate.env import Env, Run, literal
from verify.evaluate.quotients import FIELD, Quotient, number, reduced, variable
from verify.evaluate.values import value
from verify.numbers import Matrix, OverBudget, Unknown, matrices
from verify.numbers.scalars import ball, fraction, nearby_rational
from verify.operators import is_complex, meaning_of
from verify.terms import PI, Apply, Bind, Number, Term, apply, children, op_of, substitute

MAX_DEGREE = 256  # roughly, of the number field; FLINT cannot be interrupted
_HIGHEST_ROOT = 24
_E = apply("exp", 1)
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "tanh": "artanh", "exp": "log"}


def are_identical(left: Term, right: Term, env: Env) -> bool:
    """True only if two scalars, both known to be defined, are equal."""
    if left == right:
        return True
    if not (left.free or right.free):
        with suppress(Unknown):
            return not reduced(_Exact(env).of(left - right).top)
    return False


class _Exact:
    def __init__(self, env: Env) -> None:
        self._outer = env
        self._env = Env({}, Run(work=20_000))
        self._degree = 1
        self._done: dict[Term, Quotient] = {}

    def of(self, term: Term) -> Quotient:
        if term not in self._done:
            self._outer.spend(20)
            enclosure = self._enclosure(term)
            is_rational = isinstance(enclosure, fmpq)
            self._done[term] = number(FIELD(enclosure)) if is_rational else self._built(term) or self._atom(term)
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

    def _atom(self, term: Term) -> Quotient:
        if isinstance(term, Apply):
            with suppress(Unknown):
                values = [value(arg, self._env) for arg in term.args]
                args = (literal(v) if matrices.is_exact(v) else arg for arg, v in zip(term.args, values, strict=True))
                term = Apply(term.op, tuple(args))
        return variable(term)

    def _built(self, term: Term) -> Quotient | None:
        match term:
            case Apply("add" | "mul" as op, args) if all(self._is_scalar(arg) for arg in args):
                return reduce(add if op == "add" else mul, map(self.of, args))
            case Apply("neg", (x,)):
                return number(FIELD(-1)) * self.of(x)
            case Apply("div", (x, y)):
                return self.of(x) * self._inverse(y)
            case Apply(op, (Apply(inner, (x,)),)) if _INVERSES.get(op) == inner:
                return self.of(x)
            case Apply("imaginary"):
                return number(FIELD.i())
            case Apply("sqrt", (x,)):
                return self._power(x, Fraction(1, 2))
            case Apply("pow", (x, y)) if (exponent := self._rational(y)) is not None:
                return self._power(x, exponent)
            case Apply("root", (x, n)) if index := self._rational(n):
                if is_complex(x) or self._enclosure(x) > 0:
                    return self._power(x, 1 / index)
                negated = self._power(-x, 1 / index) if self._enclosure(x) < 0 else None
                return negated and number(FIELD(-1)) * negated
            case Apply("abs", (x,)) if not is_complex(x) and (size := self._enclosure(x)) is not None and size != 0:
                return self.of(x if size > 0 else -x)
            case Apply("abs" | "re" | "im" | "conj" as op, (x,)) if (z := self.of(x).algebraic()) is not None:
                return number(getattr(FIELD, op)(z))
            case Apply("exp", (x,)) if is_complex(x) and (z := self._turn(x / Apply("imaginary"))) is not None:
                return number(z)
            case Apply("cos" | "sin" as op, (x,)) if (z := self._turn(x)) is not None:
                return number(FIELD.re(z) if op == "cos" else FIELD.im(z))
            case Apply("exp", (x,)) if term != _E:
                return self._exponential(x)
            case Apply("log", (x,)) if not is_complex(x):
                return self._logarithm(x)
            case Apply("arcsin" | "arccos" | "arctan" as op, (x,)) if not is_complex(x):
                return self._angle(term, op.removeprefix("arc"), x)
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

    def _inverse(self, term: Term) -> Quotient:
        if not (quotient := self.of(term)).top:
            raise Unknown("a divisor is exactly 0")
        return quotient.inverse()

    def _power(self, base: Term, exponent: Fraction) -> Quotient | None:
        if abs(exponent.numerator) > 64 or exponent.denominator > _HIGHEST_ROOT:
            return None
        quotient = self.of(base) if exponent >= 0 else self._inverse(base)
        if exponent.denominator == 1:
            return quotient ** abs(exponent.numerator)
        z, powers = quotient.as_monomial() or (FIELD(0), {})
        is_monomial = not quotient.top or not z.is_zero()
        # e and π are positive, so their roots may be taken apart from the rest.
        has_root = all(term in (_E, PI) and k % exponent.denominator == 0 for term, k in powers.items())
        if not (is_monomial and has_root) or (exponent < 0 and is_complex(base)):
            return None
        self._extend(exponent.denominator)
        # A high root of a sum of roots takes FLINT far longer than its degree suggests.
        if exponent.denominator > 3 and self._degree > 24 and self._rational(base) is None:
            return None
        top = abs(exponent.numerator)
        roots = [variable(term) ** (k // exponent.denominator * top) for term, k in powers.items()]
        return reduce(mul, roots, number((z ** FIELD(fmpq(1, exponent.denominator))) ** top))

    def _exponential(self, x: Term) -> Quotient | None:
        """Of an integer plus whole multiples of logarithms."""
        result = number(FIELD(1))
        for term, coefficient in (self.of(x).as_line() or {x: None}).items():
            k = next(
                (k for k in range(-32, 33) if coefficient is not None and (coefficient - FIELD(k)).is_zero()), None
            )
            if k is None or (term is not None and op_of(term) != "log"):
                return None
            result *= (variable(_E) if term is None else self.of(children(term)[0])) ** k
        return result

    def _logarithm(self, x: Term) -> Quotient | None:
        """Of a rational times a power of e."""
        z, powers = self.of(x).as_monomial() or (None, {})
        enclosure = self._enclosure(x / _E ** powers.get(_E, 0))
        q = enclosure if enclosure is None or isinstance(enclosure, fmpq) else nearby_rational(enclosure)
        if (
            z is None
            or powers.keys() - {_E}
            or q is None
            or not (q > 0 and q.height_bits() < 80 and (z - FIELD(q)).is_zero())
        ):
            return None
        factors = [*q.p.factor(), *((p, -k) for p, k in q.q.factor())]
        logs = (number(FIELD(k)) * variable(apply("log", int(p))) for p, k in factors)
        return reduce(add, logs, number(FIELD(powers.get(_E, 0))))

    def _angle(self, angle: Term, function: str, x: Term) -> Quotient | None:
        """An inverse trigonometric value that is a simple multiple of π. Near it, the function is one to one."""
        enclosure = self._enclosure(angle / PI)
        if enclosure is None or (multiple := nearby_rational(ball(enclosure))) is None or multiple.q > 24:
            return None
        guess = literal(multiple) * PI
        return None if self.of(apply(function, guess) - x).top else self.of(guess)

    def _turn(self, angle: Term) -> Any:
        """exp(i·angle), if the angle is a simple multiple of π."""
        multiple = (self.of(angle) * variable(PI).inverse()).algebraic()
        enclosure = self._enclosure(Apply("re", (angle / PI,)))
        if multiple is None or enclosure is None or not abs(enclosure) < 2**80:
            return None
        for denominator in range(1, 25):
            whole = (enclosure * denominator + fmpq(1, 2)).floor()
            whole = whole if isinstance(enclosure, fmpq) else whole.unique_fmpz()
            if whole is not None and (multiple * denominator - FIELD(whole)).is_zero():
                self._extend(denominator // 4 or 1)
                return FIELD(-1) ** FIELD(fmpq(whole % (2 * denominator), denominator))
        return None

    def _extend(self, index: int) -> None:
        self._degree *= min(index, 6)
        if index > 64 or self._degree > MAX_DEGREE:
            raise OverBudget("an algebraic number has too high a degree")
