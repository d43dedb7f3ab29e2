"""The table of classical sums. Gosper's algorithm reduces a sum to the entry that has its kernel."""

from __future__ import annotations

from collections.abc import Iterator
from math import factorial

from quicktions import Fraction

from verify.operators import differentiate, is_complex
from verify.provers.algebra.ratios import product, total
from verify.provers.calculus.fractions import partial_fractions
from verify.provers.simplifier import Simplifier
from verify.provers.sums.hypergeometric import Gamma, Hypergeometric, hypergeometric
from verify.provers.sums.ranges import affine, at, in_order, is_defined
from verify.provers.sums.telescoping import is_small
from verify.terms import INFINITY, ONE, ZERO, Apply, Bind, Number, Term, apply, children, op_of, substitute

_MAX_OFFSET = 8

Entry = tuple[str, Term, Term]  # the name of the fact, a body, and its sum over the range


def entries(binder: Bind, term: Hypergeometric, simplifier: Simplifier) -> Iterator[Entry]:
    """Bodies with the kernel of the term whose sums are known, and converge. The range must have terms."""
    gammas = sorted((gamma for gamma in term.gammas if gamma.slope), key=lambda gamma: (gamma.power, -gamma.slope))
    table = _Table(binder, term, simplifier)
    is_series = binder.args[1] == INFINITY
    match gammas:
        case [Gamma(1, first, -1), Gamma(-1, last, -1)]:
            yield from table.binomial(1 - first, last - 1)
        case [Gamma(1, first, -1)] if is_series:
            yield from table.from_start("the exponential series", ONE, 1 - first, apply("exp", term.rate))
        case [Gamma(1, first, -1), Gamma(1, top, 1)] if is_series and is_small(term.rate, simplifier):
            yield from table.from_start("the binomial series", ONE, 1 - first, (1 - term.rate) ** (first - top - 1))
        case [Gamma(2, first, -1)] if is_series:
            yield from table.hyperbolic(first)
        case [] if is_series and term.powers:
            yield from table.logarithmic()


class _Table:
    def __init__(self, binder: Bind, term: Hypergeometric, simplifier: Simplifier) -> None:
        self.term, self.simplifier, self.k = term, simplifier, binder.variable
        self.low, self.high = binder.args

    def _missing(self, weight: Term, start: Term, gap: Term, step: int) -> Term | None:
        """The terms from an end of the natural range, inward, that the sum at hand leaves out."""
        if (count := self.simplifier.number(gap)) is None or count.denominator > 1 or count > _MAX_OFFSET:
            return ZERO if self.simplifier.holds(apply("le", gap, 0)) else None
        points = [start + step * j for j in range(int(count))]
        if not all(self.term.is_regular_at(point, self.simplifier) for point in points):
            return None
        return total(substitute(weight, {self.k: point}) * self.term.kernel_at(point) for point in points)

    def from_start(self, name: str, weight: Term, start: Term, multiple: Term) -> Iterator[Entry]:
        """A series that vanishes before `start`, and whose sum from there is a multiple of the kernel there."""
        simplifier = self.simplifier
        if simplifier.is_integer(start) and self.term.is_regular_at(start, simplifier):
            missing = self._missing(weight, start, self.low - start, 1)
            if missing is not None and is_defined(multiple, simplifier):
                yield name, weight * self.term.kernel, self.term.kernel_at(start) * multiple - missing

    def binomial(self, start: Term, stop: Term) -> Iterator[Entry]:
        simplifier, term = self.simplifier, self.term
        slopes = [simplifier.number(power.slope) for power in term.powers]
        if not all(map(simplifier.is_integer, (start, stop))) or not in_order(start, stop, simplifier):
            return
        head = self._missing(ONE, start, self.low - start, 1)
        tail = ZERO if self.high == INFINITY else self._missing(ONE, stop, stop - self.high, -1)
        if head is None or tail is None:
            return
        # Powers that fall are taken at the far end, so that nothing is divided by a base, which may be 0.
        rising: list[Term] = []
        falling: list[Term] = []
        corner = []
        for (base, slope, offset), number in zip(term.powers, slopes, strict=True):
            is_falling = number is not None and number < 0
            (falling if is_falling else rising).append(base ** (-slope if is_falling else slope))
            corner.append(base ** (slope * (stop if is_falling else start) + offset))
        constants = (apply("gamma", gamma.offset) ** gamma.power for gamma in term.gammas if not gamma.slope)
        size = stop - start
        whole = product([*constants, *corner]) * (product(rising) + product(falling)) ** size / apply("factorial", size)
        if is_defined(whole, simplifier):
            yield "the binomial theorem", term.kernel, whole - head - tail

    def hyperbolic(self, offset: Term) -> Iterator[Entry]:
        if not (found := _square_root(self.term.rate, self.simplifier)):
            return
        root, is_real = found
        even, odd = (apply(op, root) for op in (("cosh", "sinh") if is_real else ("cos", "sin")))
        name = "the series of sine and cosine"
        start = (1 - offset) / 2
        yield from self.from_start(name, ONE, start, even)
        yield from self.from_start(name, 2 * (self.k - start), start, (root if is_real else -root) * odd)
        start = 1 - offset / 2
        yield from self.from_start(name, ONE, start, odd / root)
        yield from self.from_start(name, 2 * (self.k - start) + 1, start, even)

    def logarithmic(self) -> Iterator[Entry]:
        simplifier, z = self.simplifier, self.term.rate
        for factor, power in simplifier.factors(self.term.rational):
            line = affine(factor, self.k, simplifier)
            if power >= 0 or not line or line[0] == ZERO:
                continue
            pole = simplifier.simplify(-line[1] / line[0])
            if not in_order(pole, self.low, simplifier, "lt"):
                continue
            if simplifier.holds(apply("and", apply("le", -1, z), apply("lt", z, 1))):
                weight = 1 / (self.k - pole)
                yield from self.from_start("the logarithmic series", weight, pole + 1, -apply("log", 1 - z) / z)
                if found := _square_root(z, simplifier):
                    root, is_real = found
                    inverse = apply("artanh" if is_real else "arctan", root)
                    yield from self.from_start("the arctangent series", weight, pole + ONE / 2, 2 * inverse / root)
            if power < -1 and simplifier.number(z) == -1:
                eta = (1 - Fraction(2) ** (1 + power)) * apply("zeta", -power)
                yield from self.from_start("the values of zeta", (self.k - pole) ** power, pole + 1, eta)


def _square_root(square: Term, simplifier: Simplifier) -> tuple[Term, bool] | None:
    """A w with w² = ±square, and whether the sign is +."""
    factors = simplifier.factors(square)
    number = next((factor.value for factor, _ in factors if isinstance(factor, Number)), Fraction(1))
    others = [(factor, power) for factor, power in factors if not isinstance(factor, Number)]
    if all(power % 2 == 0 for _, power in others):
        return apply("sqrt", abs(number)) * product(factor ** (power // 2) for factor, power in others), number > 0
    return None


def named_series(binder: Bind, simplifier: Simplifier) -> Term | None:
    """Those with a real parameter in a place where Gosper's algorithm needs an integer."""
    k, inside, start = binder.variable, simplifier.inside(binder), simplifier.number(binder.args[0])
    if binder.args[1] != INFINITY or start is None or start not in range(_MAX_OFFSET) or is_complex(binder):
        return None
    atoms = inside.atoms(binder.body)
    if start > 0 and all(atom == k or (op_of(atom) == "pow" and children(atom)[0] == k) for atom in atoms):
        order = inside.simplify(-k * differentiate(binder.body, k) / binder.body)
        if k not in order.free and simplifier.holds(apply("gt", order, 1)):
            simplifier.uses("the values of zeta")
            return at(binder, 1) * apply("zeta", order) - total(at(binder, j) for j in range(1, int(start)))
    for atom in atoms:
        match atom:
            case Apply("binomial", (top, low)) if low == k and k not in top.free:
                rest = hypergeometric(inside.simplify(binder.body / atom), k, inside)
                is_geometric = rest and not rest.gammas and k not in rest.rational.free
                if rest and is_geometric and is_small(rest.rate, simplifier) and is_defined(at(binder, 0), simplifier):
                    simplifier.uses("the binomial series")
                    return at(binder, 0) * (1 + rest.rate) ** top - total(at(binder, j) for j in range(int(start)))
    return None


def rational_series(binder: Bind, simplifier: Simplifier) -> Term | None:
    """By partial fractions and the Hurwitz zeta function."""
    found = partial_fractions(binder.body, binder.variable, simplifier)
    if not found or found.polynomial or found.quadratic:
        return None
    if not all(is_defined(part.weight + part.pole, simplifier) for part in found.linear):
        return None
    if not simplifier.is_zero(total(part.weight for part in found.linear if part.order == 1)):
        return None
    starts = [simplifier.simplify(binder.args[0] - part.pole) for part in found.linear]
    if not all(simplifier.holds(apply("gt", start, 0)) for start in starts):
        return None
    simplifier.uses("the values of zeta")
    return total(part.weight * _hurwitz(part.order, start) for part, start in zip(found.linear, starts, strict=True))


def _hurwitz(order: int, start: Term) -> Term:
    """Σ (start + j)^-order over j ≥ 0. For order 1, with the divergent Σ 1/(1 + j) taken off."""
    value = Fraction(-1 if order % 2 else 1, factorial(order - 1)) * apply("polygamma", order - 1, start)
    return value - apply("euler_gamma") if order == 1 else value
