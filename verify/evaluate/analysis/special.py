"""Gamma, its logarithmic derivatives and the error function, of real expansions."""

from __future__ import annotations

from math import factorial, prod

from flint import arb, fmpq

from verify.evaluate.analysis.elementary import HALF, Elementary
from verify.evaluate.analysis.expansions import NAUGHT, Expansion, fixed
from verify.evaluate.analysis.scales import Constant
from verify.numbers import Unknown
from verify.terms import PI, apply

_MAX_RECURRENCES = 20


class Special(Elementary):
    def gamma(self, argument: Expansion) -> Expansion:
        large, constant, small = self.split(argument)
        if large and self.sign(argument) > 0:
            return self.times(self.ground.constant(apply("sqrt", 2 * PI)), self.exp(self._stirling(argument)))
        if not large and isinstance(constant, fmpq) and -_MAX_RECURRENCES < constant <= 0:
            return self.multiply(self.gamma(self.add(argument, fixed(fmpq(1)))), self.inverse(argument))
        if large or self.ground.sign(constant) <= 0:
            raise Unknown("Gamma has no expansion among its poles")
        logarithm = self._polygamma_series(-1, constant, small)
        return self.times(self.at("gamma", constant), self.exp(logarithm))

    def _stirling(self, z: Expansion) -> Expansion:
        """log Γ(z) - log √(2π)"""
        main = self.subtract(self.multiply(self.add(z, fixed(-HALF)), self.log(z)), z)
        return self.add(main, self._bernoulli_series(-1, z))

    def _bernoulli_series(self, order: int, z: Expansion) -> Expansion:
        # Σ B₂ⱼ (2j + order - 1)! / ((2j)! z^(2j + order)). For z > 0 its error is below the first term left out.
        *kept, dropped = (
            fmpq.bernoulli(2 * j) * fmpq(factorial(2 * j + order - 1), factorial(2 * j))
            for j in range(1, self.length // 2 + 2)
        )
        series = self.power_series(kept, self.power(z, fmpq(-2)), abs(arb(dropped)), arb(0))
        return self.multiply(series, self.power(z, fmpq(-2 - order)))

    def polygamma(self, order: int, argument: Expansion) -> Expansion:
        large, constant, small = self.split(argument)
        if (self.sign(argument) if large else self.ground.sign(constant)) <= 0:
            raise Unknown("the polygamma function has no expansion among its poles")
        if not large:
            return self._polygamma_series(order, constant, small)
        if order:
            first = self.times(factorial(order - 1), self.power(argument, fmpq(-order)))
        else:
            first = self.times(-1, self.log(argument))
        second = self.times(fmpq(factorial(order), 2), self.power(argument, fmpq(-order - 1)))
        return self.times((-1) ** (order + 1), self.add(first, second, self._bernoulli_series(order, argument)))

    def _polygamma_series(self, order: int, centre: Constant, small: Expansion) -> Expansion:
        """Order -1 stands for log Γ less its value at the centre."""
        *kept, dropped = (
            self.at("polygamma", fmpq(order + j), centre) * fmpq(1, factorial(j)) if order + j >= 0 else NAUGHT
            for j in range(self.length + 2)
        )
        # The coefficients are (order + j)! ζ(order + j + 1, c) / j!, and ζ(s + 1, c) ≤ ζ(s, c) / c.
        rate = (order + 2) * self.magnitude(self.reciprocal(centre))
        return self.power_series(kept, small, self.magnitude(dropped), rate)

    def erfc(self, argument: Expansion) -> Expansion:
        large, constant, small = self.split(argument)
        weight = self.ground.constant(1 / apply("sqrt", PI))
        if not large:
            hermite = [fmpq(1), constant * 2]
            for j in range(1, self.length):
                hermite.append(constant * 2 * hermite[j] + hermite[j - 1] * (-2 * j))
            height = weight * self.at("exp", -(constant * constant)) * 2
            slopes = [height * hermite[j] * fmpq((-1) ** (j + 1), factorial(j + 1)) for j in range(self.length)]
            # Cramér's bound on Hermite polynomials keeps every coefficient below 2.
            return self.power_series([self.at("erfc", constant), *slopes], small, arb(2), arb(1))
        if self.sign(argument) < 0:
            return self.subtract(fixed(fmpq(2)), self.erfc(self.times(-1, argument)))
        *kept, dropped = (prod(range(1, 2 * j, 2)) * fmpq(-1, 2) ** j for j in range(self.length + 1))
        series = self.power_series(kept, self.power(argument, fmpq(-2)), abs(arb(dropped)), arb(0))
        bell = self.exp(self.times(-1, self.multiply(argument, argument)))
        return self.times(weight, self.multiply(self.multiply(bell, self.inverse(argument)), series))
