"""Real and complex constants in a form where the usual cancellations are exact, as those of balls never are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from math import prod

from flint import acb, arb, fmpq

from verify.evaluate.analysis.scales import Constant
from verify.numbers import Undefined, Unknown, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import fraction, integer_power, rational
from verify.operators import is_complex, is_scalar, meaning_of
from verify.terms import IMAGINARY, ONE, PI, Apply, Number, Term, apply, op_of

# Atoms with their exponents. An exponent is whole, except on a prime, on an exponential and on a positive atom.
Monomial = frozenset[tuple[Term, fmpq]]

_MAX_FACTORED_BITS = 64
_MAX_EXPANDED_POWER = 8
_MAX_MONOMIALS = 400
_ARITHMETIC = ("add", "mul", "neg", "div", "pow", "sqrt", "re", "im")
_FUNCTIONS = ("exp", "log", "sin", "cos", "arctan", "gamma", "polygamma", "erfc")


class Exact:
    """A rational combination of monomials that is not plainly rational."""

    def __init__(self, weights: Mapping[Monomial, fmpq]) -> None:
        self.weights = weights

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.weights))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exact) and self.weights == other.weights

    def __add__(self, other: Constant) -> Constant:
        return _combined([*self.weights.items(), *_weights(other).items()])

    def __mul__(self, other: Constant) -> Constant:
        pairs = ((first, second, a * b) for first, a in self.weights.items() for second, b in _weights(other).items())
        return _combined(_reduced([*x, *y], weight) if x and y else (x or y, weight) for x, y, weight in pairs)

    def __neg__(self) -> Constant:
        return self * -1

    __radd__ = __add__
    __rmul__ = __mul__


def _weights(constant: Constant) -> Mapping[Monomial, fmpq]:
    return constant.weights if isinstance(constant, Exact) else {frozenset(): fmpq(constant)}


def _combined(terms: Iterable[tuple[Monomial, fmpq]]) -> Constant:
    total: dict[Monomial, fmpq] = {}
    for monomial, weight in terms:
        total[monomial] = total.get(monomial, 0) + weight
    total = {monomial: weight for monomial, weight in total.items() if weight}
    if len(total) > _MAX_MONOMIALS:
        raise Unknown("the coefficients of an expansion grew too long")
    return Exact(total) if any(total) else total.get(frozenset(), fmpq(0))


def _reduced(powers: Iterable[tuple[Term, fmpq]], weight: fmpq) -> tuple[Monomial, fmpq]:
    exponents: dict[Term, fmpq] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
    for atom, exponent in exponents.items():
        if atom == IMAGINARY:
            exponents[atom], weight = fmpq(exponent.p % 2), -weight if exponent.p % 4 > 1 else weight
        elif isinstance(atom, Number) and isinstance(
            whole := integer_power(rational(atom.value), int(exponent.floor())), fmpq
        ):
            exponents[atom], weight = exponent - exponent.floor(), weight * whole
    return frozenset((atom, exponent) for atom, exponent in exponents.items() if exponent), weight


def _monomial(*powers: tuple[Term, fmpq]) -> Constant:
    return _combined([_reduced(powers, fmpq(1))])


def _primes(positive: fmpq) -> list[tuple[Term, fmpq]]:
    if positive.height_bits() > _MAX_FACTORED_BITS:
        return [(Number(fraction(positive)), fmpq(1))]
    factors = [*positive.p.factor(), *((prime, -count) for prime, count in positive.q.factor())]
    return [(Number(fraction(fmpq(prime))), fmpq(count)) for prime, count in factors]


class Exacts:
    """The ground of the evaluator's expansions. `value` gives the value of a term that does not vary."""

    def __init__(self, value: Callable[[Term], Value]) -> None:
        self._value = value
        self._constants: dict[Term, Constant] = {}
        self._balls: dict[Exact, acb] = {}

    def constant(self, term: Term) -> Constant:
        if isinstance(term, Number):
            return rational(term.value)
        if term not in self._constants:
            self._constants[term] = self._converted(term)
        return self._constants[term]

    def term(self, constant: Constant) -> Term:
        if not isinstance(constant, Exact):
            return Number(fraction(fmpq(constant)))
        parts = [_product(monomial, weight) for monomial, weight in constant.weights.items()]
        term = parts[0] if len(parts) == 1 else Apply("add", tuple(sorted(parts, key=hash)))
        self._constants[term] = constant
        return term

    def ball(self, constant: Constant) -> acb:
        if not isinstance(constant, Exact):
            return acb(constant)
        if constant not in self._balls:
            terms = (prod(map(self._power, monomial), start=acb(w)) for monomial, w in constant.weights.items())
            self._balls[constant] = sum(terms, acb(0))
        return self._balls[constant]

    def _power(self, power: tuple[Term, fmpq]) -> acb:
        atom, exponent = power
        if isinstance(atom, Apply) and atom.op == "exp":
            return (self.ball(self.constant(atom.args[0])) * exponent).exp()
        base = acb(scalar(self._value(atom)))
        return acb(integer_power(base, int(exponent.p))) if exponent.q == 1 else base ** acb(exponent)

    def sign(self, constant: Constant) -> int:
        if not isinstance(constant, Exact):
            return int(constant > 0) - int(constant < 0)
        ball = self.ball(constant)
        if not ball.imag.is_zero() or not (ball.real > 0 or ball.real < 0):
            raise Unknown("could not tell the sign of a coefficient in an expansion")
        return 1 if ball.real > 0 else -1

    def is_nonzero(self, constant: Constant) -> bool:
        return bool(abs(self.ball(constant)) > arb(0))

    def _converted(self, term: Term) -> Constant:
        op, args = op_of(term), term.args if isinstance(term, Apply) else ()
        if op in ("tan", "cot", "sec", "csc", "logb"):
            return self.constant(meaning_of(term) or term)
        if op not in (*_ARITHMETIC, *_FUNCTIONS) or not all(map(is_scalar, args)):
            return self._atom(term)
        parts = [self.constant(arg) for arg in args]
        if op in ("add", "mul", "neg"):
            return sum(parts, fmpq(0)) if op == "add" else prod(parts, start=fmpq(-1 if op == "neg" else 1))
        if op == "div":
            return parts[0] * self._raised(parts[1], fmpq(-1))
        if op == "exp":
            return self._exp(parts[0])
        if op in ("re", "im"):
            return self._component(op, parts[0])
        if op == "pow" and isinstance(parts[1], fmpq) and parts[1].q == 1:
            return self._raised(parts[0], parts[1])
        if any(map(is_complex, args)):
            return self._atom(term)
        if op in ("sqrt", "pow") and self._is_positive(parts[0]):
            return self._exp(self._log(parts[0]) * (fmpq(1, 2) if op == "sqrt" else parts[1]))
        if op == "log" and self._is_positive(parts[0]):
            return self._log(parts[0])
        if op in ("sin", "cos") and isinstance(turns := parts[0] * _monomial((PI, fmpq(-1))), fmpq) and turns.q <= 4:
            return self._sine(turns + (fmpq(1, 2) if op == "cos" else 0))
        if op == "arctan" and parts[0] in (1, -1):
            return _monomial((PI, fmpq(1))) * parts[0] * fmpq(1, 4)
        return self._atom(Apply(op, tuple(map(self.term, parts))))

    def _atom(self, term: Term) -> Constant:
        value = scalar(self._value(term))
        return value if isinstance(value, fmpq) else _monomial((term, fmpq(1)))

    def _is_positive(self, constant: Constant) -> bool:
        return bool(self.ball(constant).real > 0)

    def _raised(self, base: Constant, power: fmpq) -> Constant:
        """To a whole power."""
        if power < 0 and not self.is_nonzero(base):
            raise Undefined("division by zero") if base == 0 else Unknown("could not tell a divisor from 0")
        (monomial, weight), *others = _weights(base).items()
        if not others and isinstance(factor := integer_power(weight, int(power.p)), fmpq):
            return _monomial(*((atom, exponent * power) for atom, exponent in monomial)) * factor
        if 0 <= power <= _MAX_EXPANDED_POWER:
            return prod([base] * int(power.p), start=fmpq(1))
        return _monomial((self.term(base), power))

    def _log(self, positive: Constant) -> Constant:
        (monomial, weight), *others = _weights(positive).items()
        if others or not all(not is_complex(atom) and self._power((atom, fmpq(1))).real > 0 for atom, _ in monomial):
            return _monomial((apply("log", self.term(positive)), fmpq(1)))
        return sum((self._log_of_atom(atom) * power for atom, power in [*monomial, *_primes(weight)]), fmpq(0))

    def _log_of_atom(self, atom: Term) -> Constant:
        if isinstance(atom, Apply) and atom.op == "exp":
            return self.constant(atom.args[0])
        return _monomial((apply("log", atom), fmpq(1)))

    def _exp(self, exponent: Constant) -> Constant:
        powers = []
        for monomial, weight in _weights(exponent).items():
            match _product(monomial, fmpq(1)):
                case Apply("log", (inner,)) if not is_complex(inner):
                    powers.append((inner, weight))
                case argument:
                    powers.append((apply("exp", argument), weight))
        return _monomial(*powers)

    def _component(self, op: str, constant: Constant) -> Constant:
        parts = []
        for monomial, weight in _weights(constant).items():
            rest = monomial - {(IMAGINARY, fmpq(1))}
            if any(is_complex(atom) for atom, _ in rest):
                return self._atom(apply(op, self.term(constant)))
            if (rest == monomial) == (op == "re"):
                parts.append((rest, weight))
        return _combined(parts)

    def _sine(self, turns: fmpq) -> Constant:
        """sin(π × turns), at a multiple of 30° or 45°."""
        twelfths = int((turns * 12).p % 24)
        square = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}[min(twelfths % 12, 12 - twelfths % 12)]
        return self.constant(apply("sqrt", square)) * fmpq(1 if twelfths < 12 else -1, 2)


def _product(monomial: Monomial, weight: fmpq) -> Term:
    factors = [_power_term(atom, power) for atom, power in sorted(monomial, key=hash)]
    factors = factors if weight == 1 else [Number(fraction(weight)), *factors]
    return Apply("mul", tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def _power_term(atom: Term, power: fmpq) -> Term:
    if power == 1:
        return atom
    if isinstance(atom, Apply) and atom.op == "exp":
        return apply("exp", fraction(power) * atom.args[0])
    return atom ** fraction(power)
