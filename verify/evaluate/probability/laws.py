"""The named laws of a scalar.

Each formula is written once, for terms and for values alike: `do(op, …)` applies an operator to either, and
`do("number", k)` makes a constant.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from math import comb, perm
from operator import mul
from typing import Any, ClassVar

from flint import fmpq

from verify.numbers import Unknown
from verify.numbers.scalars import rational
from verify.terms import Number, Term, TermLike, apply, as_term

Quantity = Any  # a term, or a value that may be random
MAX_ORDER = 64


@dataclass(frozen=True)
class Law:
    do: Callable[..., Quantity]
    is_discrete: ClassVar[bool] = False

    @property
    def parameters(self) -> tuple[Quantity, ...]:
        return tuple(value for name, value in vars(self).items() if name != "do")

    def conditions(self) -> list[Quantity]:
        """What the parameters must meet."""
        raise NotImplementedError

    def support(self) -> tuple[Quantity | None, Quantity | None]:
        """The least and the greatest value, or None where there is no end."""
        raise NotImplementedError

    def density(self, x: Quantity) -> Quantity:
        """Within the support. For a discrete law, the probability of x."""
        raise NotImplementedError

    def moment(self, k: int) -> Quantity:
        raise NotImplementedError

    def tilted(self, t: Quantity) -> tuple[Quantity, Law] | None:
        """(c, L) such that E[exp(tX) g(X)] = c E[g(Y)], where Y has the law L, if L meets its conditions."""
        return None

    def above(self, k: int, u: Quantity | None) -> Quantity | None:
        """E[Xᵏ 1{X > u}] for u within the support, in closed form. The whole moment if u is None."""
        return None

    def number(self, k: int) -> Quantity:
        return self.do("number", k)

    def product(self, factors: list[Quantity]) -> Quantity:
        return reduce(mul, factors, self.number(1))


@dataclass(frozen=True)
class Normal(Law):
    """Only `moment` and `tilted` allow a variance of 0."""

    mean: Quantity
    variance: Quantity

    def conditions(self) -> list[Quantity]:
        return [self.do("ge", self.variance, 0)]

    def support(self) -> tuple[None, None]:
        return None, None

    def density(self, x: Quantity) -> Quantity:
        height = self.do("sqrt", 2 * self.do("pi")) * self.do("sqrt", self.variance)
        return self.do("exp", -((x - self.mean) * (x - self.mean) / (2 * self.variance))) / height

    def moment(self, k: int) -> Quantity:
        return self._by_parts(k, self.number(1), lambda j: 0)

    def tilted(self, t: Quantity) -> tuple[Quantity, Law]:
        return self.do("exp", t * self.mean + t * t * self.variance / 2), replace(
            self, mean=self.mean + t * self.variance
        )

    def above(self, k: int, u: Quantity | None) -> Quantity:
        if u is None:
            return self.moment(k)
        tail = self.do("normal_cdf", (self.mean - u) / self.do("sqrt", self.variance))
        return self._by_parts(k, tail, lambda j: self.product([u] * j) * self.density(u))

    def _by_parts(self, k: int, mass: Quantity, at_the_end: Callable[[int], Quantity]) -> Quantity:
        before, current = mass, mass
        for j in range(k):
            before, current = current, self.mean * current + self.variance * (j * before + at_the_end(j))
        return current


@dataclass(frozen=True)
class Gamma(Law):
    shape: Quantity
    rate: Quantity

    def conditions(self) -> list[Quantity]:
        return [self.do("gt", self.shape, 0), self.do("gt", self.do("re", self.rate), 0)]

    def support(self) -> tuple[Quantity, None]:
        return self.number(0), None

    def density(self, x: Quantity) -> Quantity:
        decay = self.do("exp", -(self.rate * x))
        if _whole(self.shape) == 1:
            return self.rate * decay
        scale = self.do("pow", self.rate, self.shape) / self.do("gamma", self.shape)
        return scale * self.do("pow", x, self.shape - 1) * decay

    def moment(self, k: int) -> Quantity:
        return self.product([(self.shape + j) / self.rate for j in range(k)])

    def tilted(self, t: Quantity) -> tuple[Quantity, Law]:
        return self.do("pow", self.rate / (self.rate - t), self.shape), replace(self, rate=self.rate - t)

    def above(self, k: int, u: Quantity | None) -> Quantity | None:
        if u is None:
            return self.moment(k)
        if (shape := _whole(self.shape)) is None:
            return None
        # The waiting time of a Poisson process outlasts u if too few events come before it.
        counts = self.number(1)
        for j in reversed(range(1, shape + k)):
            counts = 1 + counts * self.rate * u / j
        return self.moment(k) * self.do("exp", -(self.rate * u)) * counts


@dataclass(frozen=True)
class Beta(Law):
    a: Quantity
    b: Quantity

    def conditions(self) -> list[Quantity]:
        return [self.do("gt", self.a, 0), self.do("gt", self.b, 0)]

    def support(self) -> tuple[Quantity, Quantity]:
        return self.number(0), self.number(1)

    def density(self, x: Quantity) -> Quantity:
        return self.do("pow", x, self.a - 1) * self.do("pow", 1 - x, self.b - 1) / self.do("beta", self.a, self.b)

    def moment(self, k: int) -> Quantity:
        return self.product([(self.a + j) / (self.a + self.b + j) for j in range(k)])

    def above(self, k: int, u: Quantity | None) -> Quantity | None:
        if u is None:
            return self.moment(k)
        if (a := _whole(self.a)) is None or (b := _whole(self.b)) is None:
            return None
        # The a-th smallest of n uniform variables exceeds u if fewer than a of them lie below it.
        n = a + k + b - 1
        return self.moment(k) * sum(comb(n, j) * self.product([u] * j + [1 - u] * (n - j)) for j in range(a + k))


@dataclass(frozen=True)
class Uniform(Law):
    low: Quantity
    high: Quantity

    def conditions(self) -> list[Quantity]:
        return [self.do("lt", self.low, self.high)]

    def support(self) -> tuple[Quantity, Quantity]:
        return self.low, self.high

    def density(self, x: Quantity) -> Quantity:
        return 1 / (self.high - self.low)

    def moment(self, k: int) -> Quantity:
        return self.above(k, self.low)

    def above(self, k: int, u: Quantity | None) -> Quantity:
        start = self.low if u is None else u
        gained = self.product([self.high] * (k + 1)) - self.product([start] * (k + 1))
        return gained / ((k + 1) * (self.high - self.low))


@dataclass(frozen=True)
class Binomial(Law):
    n: Quantity
    p: Quantity
    is_discrete = True

    def conditions(self) -> list[Quantity]:
        return [
            self.do("integer", self.n),
            self.do("ge", self.n, 0),
            self.do("ge", self.p, 0),
            self.do("le", self.p, 1),
        ]

    def support(self) -> tuple[Quantity, Quantity]:
        return self.number(0), self.n

    def density(self, x: Quantity) -> Quantity:
        return self.do("binomial", self.n, x) * self.do("pow", self.p, x) * self.do("pow", 1 - self.p, self.n - x)

    def moment(self, k: int) -> Quantity:
        return _from_factorial_moments(k, lambda r: self.product([(self.n - j) * self.p for j in range(r)]))

    def tilted(self, t: Quantity) -> tuple[Quantity, Law]:
        success = self.p * self.do("exp", t)
        return self.do("pow", 1 - self.p + success, self.n), replace(self, p=success / (1 - self.p + success))


@dataclass(frozen=True)
class Poisson(Law):
    mean: Quantity
    is_discrete = True

    def conditions(self) -> list[Quantity]:
        return [self.do("ge", self.mean, 0)]

    def support(self) -> tuple[Quantity, None]:
        return self.number(0), None

    def density(self, x: Quantity) -> Quantity:
        return self.do("exp", -self.mean) * self.do("pow", self.mean, x) / self.do("factorial", x)

    def moment(self, k: int) -> Quantity:
        return _from_factorial_moments(k, lambda r: self.product([self.mean] * r))

    def tilted(self, t: Quantity) -> tuple[Quantity, Law]:
        mean = self.mean * self.do("exp", t)
        return self.do("exp", mean - self.mean), replace(self, mean=mean)


@dataclass(frozen=True)
class Geometric(Law):
    """The number of trials up to the first success, with that one."""

    p: Quantity
    is_discrete = True

    def conditions(self) -> list[Quantity]:
        return [self.do("gt", self.p, 0), self.do("le", self.p, 1)]

    def support(self) -> tuple[Quantity, None]:
        return self.number(1), None

    def density(self, x: Quantity) -> Quantity:
        return self.p * self.do("pow", 1 - self.p, x - 1)

    def moment(self, k: int) -> Quantity:
        def falling(r: int) -> Quantity:
            return self.product([j / self.p for j in range(1, r + 1)] + [1 - self.p] * (r - 1))

        return _from_factorial_moments(k, falling)


@dataclass(frozen=True)
class Laplace(Law):
    """Half of the time an exponential step up from its centre, and half of the time one down."""

    centre: Quantity
    scale: Quantity

    def conditions(self) -> list[Quantity]:
        return [self.do("gt", self.scale, 0)]

    def support(self) -> tuple[None, None]:
        return None, None

    def density(self, x: Quantity) -> Quantity:
        return self.do("exp", -self.do("abs", x - self.centre) / self.scale) / (2 * self.scale)

    def moment(self, k: int) -> Quantity:
        return sum(perm(k, j) * self.product([self.scale] * j + [self.centre] * (k - j)) for j in range(0, k + 1, 2))


@dataclass(frozen=True)
class Unspecified(Law):
    """Of a variable that may be any real number, and is never averaged over."""

    is_discrete = True

    def support(self) -> tuple[None, None]:
        return None, None

    def moment(self, k: int) -> Quantity:
        raise Unknown("an expectation could not be written as a function of a variable")

    def density(self, x: Quantity) -> Quantity:
        return self.moment(0)


def named_law(op: str, parameters: list[Quantity], do: Callable[..., Quantity]) -> Law | None:
    """The law that an operator such as `normal_law` names."""
    special = {"exponential_law": Gamma, "bernoulli_law": Binomial}
    if op in special:
        return special[op](do, do("number", 1), *parameters)
    law = {
        f"{law.__name__.lower()}_law": law
        for law in (Normal, Gamma, Beta, Uniform, Binomial, Poisson, Geometric, Laplace)
    }.get(op)
    return law(do, *parameters) if law else None


def on_terms(op: str, *args: TermLike) -> Term:
    """The `do` of a law whose parameters are terms."""
    return as_term(*args) if op == "number" else apply(op, *args)


def _from_factorial_moments(k: int, factorial_moment: Callable[[int], Quantity]) -> Quantity:
    stirling = [1]
    for _ in range(k):
        stirling = [
            r * same + fewer for r, (same, fewer) in enumerate(zip([*stirling, 0], [0, *stirling], strict=True))
        ]
    return sum(count * factorial_moment(r) for r, count in enumerate(stirling) if count)


def _whole(x: Quantity) -> int | None:
    """The value, if it is plainly a small natural number."""
    x = rational(x.value) if isinstance(x, Number) else x
    return int(x.p) if isinstance(x, fmpq) and x.q == 1 and 1 <= x <= MAX_ORDER else None
