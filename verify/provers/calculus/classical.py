"""The table of classical integrals. Each entry names its integrand, which is then compared with the piece at hand."""

from __future__ import annotations

from collections.abc import Iterator
from math import comb, prod
from typing import NamedTuple

from verify.operators import differentiate, is_complex
from verify.provers.algebra.ratios import total
from verify.provers.calculus.shapes import Shape
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import affine, depends_on
from verify.terms import INFINITY, ONE, PI, ZERO, Apply, Symbol, Term, apply, children, op_of, substitute

_MAX_LOGS = 4


class Entry(NamedTuple):
    name: str
    integrand: Term
    positive: tuple[Term, ...]  # the entry holds where these and the next are real and positive
    value: Term
    converging: tuple[Term, ...] = ()  # given the others, a real integral diverges unless these are positive


def _exp(x: Term) -> Term:
    return apply("exp", x)


def _gamma(x: Term) -> Term:
    return apply("gamma", x)


def _real_part(z: Term) -> Term:
    return apply("re", z) if is_complex(z) else z


def entries(shape: Shape, x: Symbol, ends: tuple[Term, ...], scope: Simplifier) -> Iterator[Entry]:
    table = _Table(shape, x, scope)
    if ends == (-INFINITY, INFINITY):
        yield from table.gaussian()
    elif ends == (ZERO, INFINITY):
        for family in (table.gamma, table.beta_prime, table.planck, table.waves, table.fresnel):
            yield from family()
    elif ends == (ZERO, ONE):
        yield from table.beta()
    elif ends[0] == ZERO and ends[1] != INFINITY and scope.number(ends[1] / PI * 2) == 1:
        yield from table.wallis()


class _Table:
    def __init__(self, shape: Shape, x: Symbol, scope: Simplifier) -> None:
        self.shape, self.x, self.scope = shape, x, scope
        self.s = shape.power_of(x) + 1
        self.others = {base: power for base, power in shape.powers.items() if base != x and op_of(base) != "log"}
        self.p, self.q = (
            scope.fresh(Symbol(name), x, shape.exponent, *shape.powers, *shape.powers.values()) for name in "pq"
        )

    def _with_logs(self, entry: Entry, *powers: tuple[Term, Term]) -> Entry:
        """From an entry with base^parameter in it, for each base and value: a derivative there brings in log(base)."""
        integrand, value = entry.integrand, entry.value
        at: dict[Symbol, Term] = {}
        for parameter, (base, power) in zip((self.p, self.q), powers, strict=False):
            logarithm, at[parameter] = self.scope.simplify(apply("log", base)), power
            for _ in range(min(self.shape.whole_power_of(logarithm), _MAX_LOGS)):
                integrand, value = integrand * logarithm, differentiate(value, parameter)
        positive, converging = (tuple(substitute(c, at) for c in side) for side in (entry.positive, entry.converging))
        if integrand != entry.integrand:  # a logarithm may vanish at an end, and so help convergence
            positive, converging = positive + converging, ()
        return Entry(entry.name, substitute(integrand, at), positive, substitute(value, at), converging)

    def _monomial(self, term: Term) -> tuple[Term, Term] | None:
        """As c × x^r."""
        pieces = self.scope.summands(term, depends_on(self.x))
        if len(pieces) != 1 or pieces[0][1] == ONE or not isinstance(pieces[0][1], Apply | Symbol):
            return None
        if any(op_of(atom) not in ("", "pow") for atom in self.scope.atoms(pieces[0][1])):
            return None
        degree = self.scope.simplify(self.x * differentiate(pieces[0][1], self.x) / pieces[0][1])
        return None if self.x in degree.free else (pieces[0][0], degree)

    def _binomial(self, base: Term) -> tuple[Term, Term, Term] | None:
        """As c + d × x^r."""
        constant = total(c for c, rest in self.scope.summands(base, depends_on(self.x)) if rest == ONE)
        found = self._monomial(base - constant)
        return found and (constant, *found)

    def gaussian(self) -> Iterator[Entry]:
        found, n = self.scope.coefficients(self.shape.exponent, self.x), self.shape.whole_power_of(self.x)
        if found and len(found) == 3:
            a, b, x = -found[2], found[1], self.x
            mean, variance = b / (2 * a), 1 / (2 * a)
            moment = total(
                comb(n, j) * prod(range(1, j, 2)) * variance ** (j // 2) * mean ** (n - j) for j in range(0, n + 1, 2)
            )
            value = apply("sqrt", PI / a) * _exp(b * b / (4 * a)) * moment
            yield Entry("the Gaussian integral", x**n * _exp(b * x - a * x * x), (), value, (a,))
            for base in self.others:
                if (
                    op_of(base) == "erf"
                    and (line := affine(children(base)[0], x, self.scope))
                    and not is_complex(b + base)
                ):
                    smoothed = apply("erf", (line[0] * mean + line[1]) / apply("sqrt", 1 + line[0] ** 2 / a))
                    value = apply("sqrt", PI / a) * _exp(b * b / (4 * a)) * smoothed
                    yield Entry("the Gaussian mean of erf", base * _exp(b * x - a * x * x), (a,), value)

    def gamma(self) -> Iterator[Entry]:
        if self.others or not (found := self._monomial(-self.shape.exponent)):
            return
        (b, r), s, x = found, self.p, self.x
        abs_r = r if self.scope.signs(r) == {1} else -r
        value = _gamma(s / r) / (b ** (s / r) * abs_r)
        entry = Entry("the Gamma integral", x ** (s - 1) * _exp(-b * x**r), (abs_r,), value, (_real_part(b), s / r))
        yield self._with_logs(entry, (x, self.s))

    def beta(self) -> Iterator[Entry]:
        x, p, q = self.x, self.p, self.q
        candidates: list[tuple[Term, Term]] = [(ONE, ZERO)] if not self.others else []
        for base, power in self.others.items():
            if (found := self._binomial(base)) and self.scope.number(found[0] + found[1]) == 0:
                candidates.append((found[2] * len(self.others), power))  # 1 - x² comes as two factors
        for r, power in candidates:
            rest = 1 - x**r
            value = _gamma(p / r) * _gamma(q) / (_gamma(p / r + q) * r)
            entry = Entry("the Beta integral", x ** (p - 1) * rest ** (q - 1), (r,), value, (p, q))
            yield self._with_logs(entry, (x, self.s), (rest, power + 1))

    def beta_prime(self) -> Iterator[Entry]:
        for base, power in self.others.items():
            if found := self._binomial(base):
                (c, d, r), s, q = found, self.p, -power
                value = c**power * (c / d) ** (s / r) * _gamma(s / r) * _gamma(q - s / r) / (_gamma(q) * r)
                entry = Entry("the Beta integral", self.x ** (s - 1) * base**power, (c, d, r), value, (s, q - s / r))
                yield self._with_logs(entry, (self.x, self.s))

    def planck(self) -> Iterator[Entry]:
        x, s = self.x, self.s
        for base in self.others:
            for atom in self.scope.atoms(base):
                if op_of(atom) == "exp" and (line := affine(children(atom)[0], x, self.scope)):
                    b = line[0]
                    value = _gamma(s) * apply("zeta", s) / b**s
                    name = "the integrals for zeta"
                    yield Entry(name, x ** (s - 1) / (_exp(b * x) - 1), (b, s - 1), value)
                    yield Entry(name, x ** (s - 1) / (_exp(b * x) + 1), (b, s - 1), value * (1 - 2 ** (1 - s)))

    def waves(self) -> Iterator[Entry]:
        x = self.x
        for wave in self.others:
            if (
                op_of(wave) in ("sin", "cos")
                and (line := affine(children(wave)[0], x, self.scope))
                and not is_complex(wave)
            ):
                a, size = line[0], apply("abs", line[0])
                sine, cosine = apply("sin", a * x), apply("cos", a * x)
                yield Entry("the Dirichlet integral", sine / x, (), PI / 2 * apply("sign", a))
                yield Entry("the Dirichlet integral", sine**2 / x**2, (), PI / 2 * size)
                for base in self.others:
                    if (found := self._binomial(base)) and self.scope.number(found[2]) == 2:
                        square = found[0] / found[1]
                        value = PI * _exp(-size * apply("sqrt", square)) / (2 * apply("sqrt", square))
                        yield Entry("the Laplace integral", cosine / (x * x + square), (square,), value)
                        value *= apply("sign", a) * apply("sqrt", square)
                        yield Entry("the Laplace integral", x * sine / (x * x + square), (square,), value)

    def fresnel(self) -> Iterator[Entry]:
        for wave in self.others:
            if op_of(wave) in ("sin", "cos") and (found := self._monomial(children(wave)[0])):
                (a, r), share = found, self.s / found[1]
                value = _gamma(share) * apply(op_of(wave), PI * share / 2) / (r * a**share)
                yield Entry("the Fresnel integral", self.x ** (self.s - 1) * wave, (a, r, share, 1 - share), value)

    def wallis(self) -> Iterator[Entry]:
        sine, cosine = apply("sin", self.x), apply("cos", self.x)
        p, q = ((self.shape.power_of(base) + 1) / 2 for base in (sine, cosine))
        value = _gamma(p) * _gamma(q) / (2 * _gamma(p + q))
        yield Entry("the Beta integral", sine ** (2 * p - 1) * cosine ** (2 * q - 1), (p, q), value)
