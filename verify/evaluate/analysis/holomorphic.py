"""Integrands as functions on complex balls, for Arb's rigorous quadrature.

A real function is continued from the part of the line where it is defined, so a finite value also shows that it is
defined there. A kink is continued from the side that the real part is on.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import add, mul

from flint import acb, arb, fmpq

from verify.evaluate import Env, value
from verify.evaluate.analysis.asymptotics import MAX_UNROLLED, MEANS, unrolled
from verify.evaluate.analysis.kinks import RELATION_SIGNS
from verify.numbers import OverBudget, Undefined, Unknown
from verify.numbers.matrices import scalar
from verify.numbers.scalars import integer, integer_power
from verify.operators import is_complex, is_infinite, is_scalar, meaning_of
from verify.terms import TRUE, Apply, Bind, Symbol, Term, apply, fresh, op_of, substitute

Function = Callable[[], acb]
Condition = Callable[[], bool | None]

_MAX_EVALUATIONS = 12_000
_NAN = acb(arb.nan(), arb.nan())


class _Singular(Exception):
    """The function is not known to be defined, or analytic if that was asked, on the whole ball."""


def _finite(z: acb) -> acb:
    if not z.is_finite():
        raise _Singular
    return z


def _off_cut(z: acb) -> acb:
    if not z.real > 0 and z.imag.contains(0):
        raise _Singular
    return z


def _inside_unit(z: acb) -> acb:
    _off_cut(1 - z), _off_cut(1 + z)
    return z


def _off_imaginary_cuts(z: acb) -> acb:
    _inside_unit(z * acb(0, 1))
    return z


_FUNCTIONS: dict[str, Callable[..., acb]] = {
    **{
        name: getattr(acb, name)
        for name in ["exp", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "sech", "erf", "erfc", "gamma", "zeta"]
    },
    "neg": acb.__neg__,
    "div": acb.__truediv__,
    "log": lambda z: _off_cut(z).log(),
    "sqrt": lambda z: _off_cut(z).sqrt(),
    "pow": lambda z, w: _off_cut(z) ** w,
    "arcsin": lambda z: _inside_unit(z).asin(),
    "arccos": lambda z: _inside_unit(z).acos(),
    "artanh": lambda z: _inside_unit(z).atanh(),
    "arctan": lambda z: _off_imaginary_cuts(z).atan(),
    "arsinh": lambda z: _off_imaginary_cuts(z).asinh(),
    "arcosh": lambda z: (_off_cut(z - 1) + 1).acosh(),
    "normal_cdf": lambda z: (-z / arb(2).sqrt()).erfc() / 2,
}
_KINKS = {"abs": "real_abs", "sign": "real_sgn", "floor": "real_floor", "ceil": "real_ceil"}


class Integrand:
    def __init__(self, body: Term, variable: Symbol, env: Env, bits: int) -> None:
        self._env, self._bits, self._variable = env, bits, variable
        self._at = {variable: _NAN}
        self._is_strict = True  # whether the function must be analytic, and not only defined
        self._size = self._evaluations = 0
        self._most = _MAX_EVALUATIONS
        self._function = self._compiled(body)

    def is_analytic_at(self, point: acb) -> bool:
        return bool(self._call(self._function, self._variable, point, True).is_finite())

    def integral(self, low: acb, high: acb) -> acb:
        # A quadrature cannot be left by an exception, so it is cut short where its budget would end.
        self._evaluations, self._most = 0, min(_MAX_EVALUATIONS, 3 * self._env.run.work // (2 * self._size + 6) + 200)
        total = self._quadrature(self._function, self._variable, low, high)
        self._env.spend(100 + self._evaluations * (self._size + 3) * 2 // 3)
        return total

    def _call(self, function: Function, variable: Symbol, point: acb, is_strict: bool) -> acb:
        self._at[variable], self._is_strict = point, is_strict
        self._evaluations += 1
        try:
            return function() if self._evaluations < self._most else _NAN
        except _Singular:
            return _NAN

    def _quadrature(self, function: Function, variable: Symbol, low: acb, high: acb) -> acb:
        return acb.integral(
            lambda z, is_strict: self._call(function, variable, z, is_strict),
            low,
            high,
            rel_tol=arb(2) ** -self._bits,
            abs_tol=arb(2) ** (-2 * self._bits - 20),
            deg_limit=self._bits + 30,
            eval_limit=_MAX_EVALUATIONS // 3,
            depth_limit=400,
            use_heap=True,
        )

    def _varies(self, term: Term) -> bool:
        return not term.free.isdisjoint(self._at)

    def _constant(self, term: Term) -> fmpq | arb | acb:
        return scalar(value(term, self._env))

    def _compiled(self, term: Term) -> Function:
        if not is_scalar(term):
            raise Unknown("an integrand with matrices in it cannot be enclosed")
        if not self._varies(term):
            constant = acb(self._constant(term))
            return lambda: constant
        self._size += 1
        at = self._at
        match term:
            case Symbol():
                return lambda: at[term]
            case Apply("add" | "mul" as op, args):
                operation = add if op == "add" else mul
                return reduce(lambda f, g: lambda: operation(f(), g()), map(self._compiled, args))
            case Apply("pow", (base, exponent)) if not self._varies(exponent) and self._is_whole(exponent):
                inner, power = self._compiled(base), integer(self._constant(exponent))
                return lambda: _finite(acb(integer_power(inner() if power >= 0 else _finite(1 / inner()), abs(power))))
            case Apply("sqrt", (Apply("abs") as size,)):
                return self._cusp(self._compiled(size))
            case Apply(op, args) if op in _FUNCTIONS:
                function, parts = _FUNCTIONS[op], [self._compiled(arg) for arg in args]
                return lambda: _finite(function(*[part() for part in parts]))
            case Apply("polygamma", (order, x)) if not self._varies(order) and integer(self._constant(order)) >= 0:
                inner, count = self._compiled(x), integer(self._constant(order))
                return lambda: _finite(inner().polygamma(count))
            case Apply(op, args) if not any(map(is_complex, args)) and (kinked := self._kinked(op, args)):
                return kinked
            case Apply("cases", args):
                return self._cases(args)
            case Bind("sum" | "product", _, _, ends) if not any(is_infinite(end) or self._varies(end) for end in ends):
                low, high = (integer(self._constant(end)) for end in ends)
                if high - low < MAX_UNROLLED:
                    return self._compiled(unrolled(term, low, high))
            case Bind("integral", _, _, ends) if not any(map(is_infinite, ends)):
                return self._nested(term)
        if isinstance(term, Apply) and term.op not in MEANS and (meaning := meaning_of(term)):
            return self._compiled(meaning)
        raise Unknown(f"an integral over {op_of(term)} cannot be enclosed")

    def _cusp(self, size: Function) -> Function:
        def root() -> acb:
            z = size()
            return _off_cut(z).sqrt() if self._is_strict or z.real > 0 else acb(arb(0, z.abs_upper().sqrt().upper()))

        return root

    def _is_whole(self, constant: Term) -> bool:
        return isinstance(number := self._constant(constant), fmpq) and number.q == 1

    def _kinked(self, op: str, args: tuple[Term, ...]) -> Function | None:
        if op in _KINKS:
            method, inner = getattr(acb, _KINKS[op]), self._compiled(args[0])
            return lambda: _finite(method(inner(), analytic=self._is_strict))
        if op in ("max", "min"):
            method = getattr(acb, f"real_{op}")
            parts = map(self._compiled, args)
            return reduce(lambda f, g: lambda: _finite(method(f(), g(), analytic=self._is_strict)), parts)
        if op == "root" and not self._varies(args[1]) and (index := integer(self._constant(args[1]))) > 0:
            x, power = args[0], 1 / args[1]
            return self._compiled(apply("sign", x) * apply("abs", x) ** power if index % 2 else x**power)
        return self._cases((Apply("mul"), args[0], Apply("add"), TRUE)) if op == "indicator" else None

    def _cases(self, args: tuple[Term, ...]) -> Function:
        if not args:
            return lambda: _finite(_NAN)
        if not self._varies(args[1]):
            return self._compiled(args[0]) if self._constant(args[1]) else self._cases(args[2:])
        holds = self._condition(args[1])
        chosen, otherwise = self._branch(args[0]), self._branch(Apply("cases", args[2:]))

        def select() -> acb:
            if (truth := holds()) is not None:
                return chosen() if truth else otherwise()
            return _finite(_NAN if self._is_strict else chosen().union(otherwise()))

        return select

    def _branch(self, term: Term) -> Function:
        """One that cannot be enclosed does no harm unless it is taken."""
        try:
            return self._cases(term.args) if isinstance(term, Apply) and term.op == "cases" else self._compiled(term)
        except OverBudget:
            raise
        except (Undefined, Unknown):
            return self._cases(())

    def _condition(self, term: Term) -> Condition:
        if not self._varies(term):
            truth = bool(self._constant(term))
            return lambda: truth
        match term:
            case Apply(op, (left, right)) if op in RELATION_SIGNS and not is_complex(left - right):
                gap, signs = self._compiled(left - right), RELATION_SIGNS[op]
                return lambda: 1 in signs if (x := gap().real) > 0 else -1 in signs if x < 0 else None
            case Apply("and" | "or" as op, args):
                parts, decisive = [self._condition(arg) for arg in args], op == "or"

                def combined() -> bool | None:
                    truths = [part() for part in parts]
                    return decisive if decisive in truths else None if None in truths else not decisive

                return combined
            case Apply("not", (arg,)):
                inner = self._condition(arg)
                return lambda: None if (found := inner()) is None else not found
        raise Unknown("a condition in the integrand cannot be enclosed")

    def _nested(self, binder: Bind) -> Function:
        """An inner integral, moved to [0, 1]. It is analytic in the outer variables if its body is, all along."""
        t, (low, high) = fresh(binder.variable, binder.body.free | binder.free | set(self._at)), binder.args
        self._at[t] = _NAN
        try:
            body = self._compiled((high - low) * substitute(binder.body, {binder.variable: low + (high - low) * t}))
        except Undefined:
            raise Unknown("an inner integrand is undefined") from None
        outer = [variable for variable in self._at if variable in binder.free]
        quarters = [acb(arb(fmpq(k, 8), fmpq(1, 8))) for k in (1, 3, 5, 7)]

        def inner() -> acb:
            is_strict = self._is_strict
            if is_strict or any(self._at[variable].rad() > arb(2) ** (-2 * self._bits) for variable in outer):
                total = sum(self._call(body, t, quarter, is_strict) for quarter in quarters) / 4
            else:
                total = self._quadrature(body, t, acb(0), acb(1))
            self._is_strict = is_strict
            return _finite(total)

        return inner
