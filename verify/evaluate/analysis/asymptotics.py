"""The expansion of a term as its variable tends to +∞."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from math import factorial

from flint import arb, fmpq

from verify.evaluate.analysis.elementary import BOUNDED, HALF
from verify.evaluate.analysis.expansions import Expansion, Part, TooShort, fixed
from verify.evaluate.analysis.kinks import RELATION_SIGNS
from verify.evaluate.analysis.scales import LINEAR, UNIT, Constant, Ground, Scale
from verify.evaluate.analysis.special import Special
from verify.numbers import Undefined, Unknown
from verify.operators import is_complex, is_infinite, is_scalar, kind_of, meaning_of
from verify.terms import (
    INFINITY,
    PI,
    Apply,
    Bind,
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    as_term,
    fresh,
    op_of,
    substitute,
)

LENGTHS = (3, 6, 10, 16)  # how many scales to keep, on each attempt
MAX_UNROLLED = 64
MEANS = ("expectation", "probability", "variance", "covariance", "conditional")


def _exp(x: Term) -> Term:
    return apply("exp", x)


def _arcsin(x: Term) -> Term:
    return 2 * apply("arctan", x / (1 + apply("sqrt", 1 - x * x)))


_FOR_REAL_ARGUMENTS: dict[str, Callable[..., Term]] = {
    "sinh": lambda x: (_exp(x) - _exp(-x)) / 2,
    "cosh": lambda x: (_exp(x) + _exp(-x)) / 2,
    "arcsin": _arcsin,
    "arccos": lambda x: PI / 2 - _arcsin(x),
    "arsinh": lambda x: apply("log", x + apply("sqrt", x * x + 1)),
    "arcosh": lambda x: apply("log", x + apply("sqrt", x - 1) * apply("sqrt", x + 1)),
    "artanh": lambda x: (apply("log", 1 + x) - apply("log", 1 - x)) / 2,
    "erf": lambda x: 1 - apply("erfc", x),
    "normal_cdf": lambda x: apply("erfc", -x / apply("sqrt", 2)) / 2,
    "re": lambda x: x,
    "conj": lambda x: x,
}


def towards(body: Term, variable: Symbol, point: Term, side: int) -> Term:
    """The body in a variable of the same name that tends to +∞ as the old one tends to the point from that side."""
    if point == INFINITY:
        return body
    return substitute(body, {variable: -variable if point == -INFINITY else point + side / variable})


def unrolled(binder: Bind, low: int, high: int) -> Term:
    terms = (substitute(binder.body, {binder.variable: as_term(k)}) for k in range(low, high + 1))
    return Apply("add" if binder.op == "sum" else "mul", tuple(terms))


def attempts(variable: Symbol, ground: Ground, spend: Callable[[int], None]) -> Iterator[Expander]:
    return (Expander(variable, ground, length, None, spend) for length in LENGTHS)


class Expander(Special):
    """An expansion also shows that the term is defined. `Undefined` means that it is so for no large x."""

    def __init__(
        self, variable: Symbol, ground: Ground, length: int, start: arb | None, spend: Callable[[int], None]
    ) -> None:
        super().__init__(ground, length, start, spend)
        self.variable = variable
        self._done: dict[Term, Expansion] = {variable: Expansion((Part(LINEAR, fmpq(1)),))}

    def expand(self, term: Term) -> Expansion:
        if term not in self._done:
            if not is_scalar(term):
                raise Unknown("a matrix has no expansion")
            self._done[term] = self._varying(term) if self.variable in term.free else fixed(self.ground.constant(term))
        return self._done[term]

    def _varying(self, term: Term) -> Expansion:
        match term:
            case Apply("add", args):
                return self.add(*map(self.expand, args))
            case Apply("neg", (arg,)):
                return self.times(-1, self.expand(arg))
            case Apply("mul", args):
                return reduce(self.multiply, map(self.expand, args))
            case Apply("div", (top, bottom)):
                return self.multiply(self.expand(top), self.inverse(self.expand(bottom)))
            case Apply("pow", (base, exponent)):
                return self._power(base, exponent)
            case Apply("sqrt", (base,)):
                return self._power(base, as_term(1) / 2)
            case Apply("exp", (arg,)):
                return self.exp(self.expand(arg))
            case Apply("log", (arg,)):
                return self.log(self._positive(arg))
            case Apply("cases", args):
                for branch, condition in zip(args[::2], args[1::2], strict=True):
                    if self._holds(condition):
                        return self.expand(branch)
                raise Undefined("no case applies")
            case Apply("indicator", (condition,)):
                return fixed(fmpq(self._holds(condition)))
            case Apply("call", (function, *args)) if self.scales.start is None and is_smooth_function(function):
                return self._taylor(function, args)
            case Apply(op, args) if not any(map(is_complex, args)) and (found := self._real_function(op, args)):
                return found
            case Bind("sum" | "product", _, _, (low, high)) if self.variable not in low.free | high.free:
                return self.expand(self._unrolled(term))
            case Bind("integral") if self.scales.start is None:
                return self._short_integral(term)
        if isinstance(term, Apply) and term.op not in MEANS and (meaning := meaning_of(term)):
            return self.expand(meaning)
        raise Unknown(f"there is no rule to expand {op_of(term)}")

    def _real_function(self, op: str, args: tuple[Term, ...]) -> Expansion | None:
        if op in _FOR_REAL_ARGUMENTS:
            return self.expand(_FOR_REAL_ARGUMENTS[op](*args))
        if op in ("sin", "cos", "arctan", "gamma", "erfc"):
            function: Callable[[Expansion], Expansion] = getattr(self, op)
            return function(self.expand(args[0]))
        match op, args:
            case "abs", (x,):
                return self._abs(self.expand(x))
            case "sign", (x,):
                return fixed(fmpq(self.sign(self.expand(x))))
            case "max" | "min", _:
                wins = 1 if op == "max" else -1
                return reduce(lambda a, b: a if self.sign(self.subtract(a, b)) == wins else b, map(self.expand, args))
            case "floor", (x,):
                return self._floor(self.expand(x))
            case "ceil", (x,):
                return self.times(-1, self._floor(self.expand(-x)))
            case "root", (x, Number(n)) if n.denominator == 1 and n > 0:
                is_flipped = n % 2 == 1 and self.sign(self.expand(x)) < 0
                return self.expand(-((-x) ** (1 / n)) if is_flipped else x ** (1 / n))
            case "root", (x, n) if kind_of(n) <= Kind.INTEGER and self.sign(self.expand(x)) > 0:
                return self.expand(x ** (1 / n)) if self.sign(self.expand(n)) > 0 else None
            case "factorial", (n,) if kind_of(n) <= Kind.INTEGER:
                return self.gamma(self._positive(n + 1))
            case "double_factorial", (n,) if kind_of(n) <= Kind.INTEGER:
                parity = self._alternating(n)
                if parity.remainder is None and parity.parts[0].frequency == 0 and self.sign(self.expand(n)) > 0:
                    odd = as_term(1) if parity.parts[0].coefficient == 1 else apply("sqrt", 2 / PI)
                    is_known = parity.parts[0].coefficient in (1, -1)
                    return self.expand(odd * 2 ** (n / 2) * apply("gamma", n / 2 + 1)) if is_known else None
            case "binomial", (x, k) if kind_of(k) <= Kind.INTEGER:
                return self._binomial(x, k)
            case "polygamma", (Number(order), x) if order.denominator == 1 and order >= 0:
                return self.polygamma(int(order), self.expand(x))
        return None

    def _positive(self, term: Term) -> Expansion:
        if self.sign(self.expand(term)) <= 0:
            raise (Unknown if is_complex(term) else Undefined)("an argument is not positive")
        return self.expand(term)

    def _power(self, base: Term, exponent: Term) -> Expansion:
        expansion = self.expand(base)
        if expansion.is_zero:
            return fixed(self.ground.constant(0 ** as_term(self.sign(self.expand(exponent)))))
        is_whole = kind_of(exponent) <= Kind.INTEGER
        if self.variable not in exponent.free and not is_complex(exponent):
            power = self.ground.constant(exponent)
            if is_whole or (isinstance(power, fmpq) and power.q == 1):
                return self.power(expansion, power)
            if isinstance(power, fmpq):
                return self.power(self._positive(base), power)
        if self.sign(expansion) < 0:
            if not is_whole:
                raise Unknown("a negative base needs an integer exponent")
            return self.multiply(self._alternating(exponent), self._power(-base, exponent))
        if self.variable not in exponent.free and not is_complex(exponent):
            return self.power(expansion, self.ground.constant(exponent))
        return self.exp(self.multiply(self.expand(exponent), self.log(expansion)))

    def _alternating(self, exponent: Term) -> Expansion:
        """(-1)^exponent, for an integer exponent."""
        large, constant, small = self.split(self.expand(exponent))
        if not small.is_zero or any(part.scale != LINEAR or not isinstance(part.coefficient, fmpq) for part in large):
            return BOUNDED
        step = large[0].coefficient if large else fmpq(0)
        if step.q != 1 or (large and self.variable.kind > Kind.INTEGER):
            return BOUNDED
        return Expansion((Part(UNIT, self.at("pow", fmpq(-1), constant), self.ground.constant(PI) * (step.p % 2)),))

    def _abs(self, expansion: Expansion) -> Expansion:
        try:
            return self.times(self.sign(expansion), expansion)
        except (TooShort, Unknown):
            return Expansion((), self.envelope(expansion))

    def _floor(self, expansion: Expansion) -> Expansion:
        large, constant, _ = self.split(expansion)
        if large or not isinstance(constant, fmpq):
            return self.add(expansion, BOUNDED)
        for whole in (fmpq(constant.floor()), fmpq(constant.floor() - 1)):
            if self.sign(self.add(expansion, fixed(-whole))) >= 0 > self.sign(self.add(expansion, fixed(-whole - 1))):
                return fixed(whole)
        raise TooShort

    def _binomial(self, x: Term, k: Term) -> Expansion:
        if self.sign(self.expand(k)) < 0:
            return Expansion()
        if isinstance(k, Number) and k.value <= MAX_UNROLLED:
            return self.expand(Apply("mul", tuple((x - j) / (j + 1) for j in range(int(k.value))) or (as_term(1),)))
        if self.sign(self.expand(x - k + 1)) > 0:
            return self.expand(apply("gamma", x + 1) / (apply("gamma", k + 1) * apply("gamma", x - k + 1)))
        top = None if self.variable in x.free else self.ground.constant(x)
        is_negative = self.sign(self.expand(x)) < 0
        if (top.q == 1 if isinstance(top, fmpq) else kind_of(x) <= Kind.INTEGER) and not is_negative:
            return Expansion()
        if top is None or not (is_negative or isinstance(top, fmpq)):
            raise Unknown("there is no rule to expand this binomial coefficient")
        return self.expand(as_term(-1) ** k * apply("gamma", k - x) / (apply("gamma", -x) * apply("gamma", k + 1)))

    def _holds(self, condition: Term) -> bool:
        match condition:
            case Apply(op, (left, right)) if op in RELATION_SIGNS:
                return self.sign(self.expand(left - right)) in RELATION_SIGNS[op]
            case Apply("and" | "or" as op, args):
                return (all if op == "and" else any)(list(map(self._holds, args)))
            case Apply("not", (arg,)):
                return not self._holds(arg)
        if self.variable in condition.free or not isinstance(truth := self.ground.constant(condition), fmpq):
            raise Unknown("could not tell which case applies in the limit")
        return bool(truth)

    def _unrolled(self, binder: Bind) -> Term:
        if not any(map(is_infinite, binder.args)):
            low, high = map(self.ground.constant, binder.args)
            if all(isinstance(end, fmpq) and end.q == 1 for end in (low, high)) and high - low < MAX_UNROLLED:
                return unrolled(binder, int(low.p), int(high.p))
        raise Unknown("there is no rule to expand a long sum or product")

    def _short_integral(self, binder: Bind) -> Expansion:
        """Between ends that tend to one finite point, of a body that is free of x."""
        if any(map(is_infinite, binder.args)) or self.variable in binder.body.free - {binder.variable}:
            raise Unknown("there is no rule to expand this integral")
        (far, centre, low), (further, other, high) = (self.split(self.expand(end)) for end in binder.args)
        if far or further or centre != other:
            raise Unknown("there is no rule to expand an integral over a range that does not shrink")
        return self.subtract(*(self._from_centre(binder, self.ground.term(centre), offset) for offset in (high, low)))

    def _from_centre(self, binder: Bind, centre: Term, offset: Expansion) -> Expansion:
        """The integral up to centre + offset, power by power of the distance from the centre."""
        if not (side := self.sign(offset)):
            return Expansion()
        y, distance = fresh(Symbol("y"), binder.body.free | centre.free), self.times(side, offset)
        inner = Expander(y, self.ground, self.length, None, self.spend)
        body = inner.expand(substitute(binder.body, {binder.variable: centre + side / y}))

        def primitive(scale: Scale) -> Expansion:
            exponent = dict(scale).get(0, 0)
            if any(base != 0 for base, _ in scale) or not isinstance(exponent, int | fmpq) or exponent >= 1:
                raise Unknown("there is no rule to integrate this expansion")
            return self.times(side / fmpq(1 - exponent), self.power(distance, fmpq(1 - exponent)))

        if any(part.frequency != 0 for part in body.parts):
            raise Unknown("there is no rule to integrate this expansion")
        rest = Expansion((), body.remainder and self.envelope(primitive(body.remainder.scale)))
        return self.add(rest, *(self.times(part.coefficient, primitive(part.scale)) for part in body.parts))

    def _taylor(self, function: Term, args: list[Term]) -> Expansion:
        slot, *others = (index for index, arg in enumerate(args) if self.variable in arg.free)
        large, centre, small = self.split(self.expand(args[slot]))
        if others or large or is_complex(args[slot]):
            raise Unknown("an unknown function has no expansion here")
        args[slot] = self.ground.term(centre)
        coefficients: list[Constant] = []
        for order in range(self.length + 1):
            coefficients.append(self.ground.constant(apply("call", function, *args)) * fmpq(1, factorial(order)))
            function = apply("partial", function, slot + 1)
        return self.power_series(coefficients, small, arb(1), arb(HALF))


def is_smooth_function(function: Term) -> bool:
    while isinstance(function, Apply) and function.op == "partial":
        function = function.args[0]
    return isinstance(function, Symbol) and not function.opaque
