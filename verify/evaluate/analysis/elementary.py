"""Powers, exponentials, logarithms and circular functions of expansions."""

from __future__ import annotations

from math import factorial

from flint import arb, fmpq

from verify.evaluate.analysis.expansions import NAUGHT, Arithmetic, Expansion, Part, Remainder, fixed
from verify.evaluate.analysis.scales import LINEAR, UNIT, Constant, exponential, logarithm, plain, raised
from verify.numbers import Unknown
from verify.terms import IMAGINARY, PI, apply

HALF = fmpq(1, 2)
BOUNDED = Expansion((), Remainder(UNIT, arb(1)))
_MAX_MULTIPLIED = 40


class Elementary(Arithmetic):
    def at(self, op: str, *constants: Constant) -> Constant:
        return self.ground.constant(apply(op, *map(self.ground.term, constants)))

    def power(self, base: Expansion, exponent: Constant) -> Expansion:
        """For a real exponent, which is an integer unless the base is positive."""
        is_small = isinstance(exponent, fmpq) and exponent.q == 1 and 0 <= exponent <= _MAX_MULTIPLIED
        if is_small:
            result = fixed(fmpq(1))
            for bit in bin(int(exponent.p))[2:]:
                result = self.multiply(result, result)
                result = self.multiply(result, base) if bit == "1" else result
            return result
        lead, small = self.factor(base)
        binomials: list[Constant] = [fmpq(1)]
        for j in range(0 if small.is_zero else self.length):
            binomials.append(binomials[-1] * (exponent + -j) * fmpq(1, j + 1))
        size = self.magnitude(binomials[-1])
        series = self.power_series(binomials[: self.length], small, size, self.magnitude(exponent).max(1))
        return self.times(self.at("pow", lead.coefficient, exponent), series, raised(lead.scale, exponent))

    def inverse(self, expansion: Expansion) -> Expansion:
        return self.power(expansion, fmpq(-1))

    def exp(self, argument: Expansion) -> Expansion:
        large, constant, small = self.split(argument)
        scale, waves = UNIT, fixed(fmpq(1))
        for part in large:
            if (rate := self._real(part.coefficient)) != 0:
                scale = self.scales.product(scale, ((exponential(part.scale), plain(rate)),))
            if rate != part.coefficient:
                is_linear = part.scale == LINEAR
                wave = Expansion((Part(UNIT, fmpq(1), self.at("im", part.coefficient)),)) if is_linear else BOUNDED
                waves = self.multiply(waves, wave)
        coefficients = [fmpq(1, factorial(j)) for j in range(self.length)]
        series = self.power_series(coefficients, small, 1 / arb.fac_ui(self.length), arb(1))
        return self.times(self.at("exp", constant), self.multiply(series, waves), scale)

    def _real(self, constant: Constant) -> Constant:
        return constant if isinstance(constant, fmpq) else self.at("re", constant)

    def log(self, positive: Expansion) -> Expansion:
        lead, small = self.factor(positive)
        coefficients = [NAUGHT, *(fmpq((-1) ** j, j + 1) for j in range(self.length))]
        large = Expansion(tuple(Part(logarithm(base), exponent * fmpq(1)) for base, exponent in lead.scale))
        series = self.power_series(coefficients, small, arb(1), arb(1))
        return self.add(large, fixed(self.at("log", lead.coefficient)), series)

    def sin(self, argument: Expansion) -> Expansion:
        """Of a real argument."""
        try:
            large, constant, small = self.split(argument)
        except Unknown:
            return BOUNDED
        if any(part.scale != LINEAR for part in large):
            return BOUNDED
        if not large:
            return self._shifted_sine(constant, small, 0)
        frequency, half_i = large[0].coefficient, self.ground.constant(IMAGINARY) * HALF
        sine = Expansion((Part(UNIT, -half_i, frequency), Part(UNIT, half_i, -frequency)))
        cosine = Expansion((Part(UNIT, HALF, frequency), Part(UNIT, HALF, -frequency)))
        return self.add(
            self.multiply(sine, self._shifted_sine(constant, small, 1)),
            self.multiply(cosine, self._shifted_sine(constant, small, 0)),
        )

    def cos(self, argument: Expansion) -> Expansion:
        return self.sin(self.add(argument, fixed(self.ground.constant(PI) * HALF)))

    def _shifted_sine(self, constant: Constant, small: Expansion, quarter_turns: int) -> Expansion:
        sine, cosine, count = self.at("sin", constant), self.at("cos", constant), self.length + 1
        cycle = (sine, cosine, -sine, -cosine)
        coefficients = [cycle[(j + quarter_turns) % 4] * fmpq(1, factorial(j)) for j in range(count)]
        return self.power_series(coefficients, small, 1 / arb.fac_ui(count), arb(1))

    def at_integers(self, expansion: Expansion) -> Expansion:
        """With the waves merged that differ by whole turns."""
        if all(part.frequency == 0 for part in expansion.parts):
            return expansion
        turn = self.ground.constant(2 * PI)

        def reduced(part: Part) -> Part:
            turns = part.frequency * self.reciprocal(turn)
            return part._replace(frequency=plain(turn * (turns - turns.floor()))) if isinstance(turns, fmpq) else part

        return self.collect(map(reduced, expansion.parts), [expansion.remainder])

    def arctan(self, argument: Expansion) -> Expansion:
        """Of a real argument."""
        large, constant, small = self.split(argument)
        if large:
            value = self.ground.constant(PI) * fmpq(self.sign(argument), 2)
            small = self.times(-1, self.inverse(argument))
        else:
            # The subtraction formula, whose denominator stays positive from the start because it can be inverted.
            value = self.at("arctan", constant)
            small = self.multiply(small, self.inverse(self.add(fixed(fmpq(1)), self.times(constant, argument))))
        odd = [fmpq((-1) ** (j // 2), j) if j % 2 else NAUGHT for j in range(1, self.length + 1)]
        return self.power_series([value, *odd], small, arb(1), arb(1))
