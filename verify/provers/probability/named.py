"""Closed forms for the mean of a function of one variable with a named law."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product as choices

from verify.evaluate.probability.laws import MAX_ORDER, Beta, Binomial, Gamma, Geometric, Laplace, Law, Normal, Uniform
from verify.operators import conditions, differentiate, is_complex
from verify.provers.algebra.ratios import product as times
from verify.provers.algebra.ratios import total
from verify.provers.probability.events import by_pieces, comparison
from verify.provers.probability.growth import is_tame
from verify.provers.probability.means import has_one_sign
from verify.provers.probability.solving import simpler_event
from verify.provers.simplifier import Simplifier
from verify.terms import (
    IMAGINARY,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Kind,
    Symbol,
    Term,
    apply,
    as_term,
    bind,
    children,
    mentions,
    op_of,
    substitute,
    subterms,
)

MAX_LISTED = 12


def support(x: Term, law: Law) -> list[Term]:
    """What a variable with that law meets almost surely."""
    low, high = law.support()
    order = "le" if law.is_discrete else "lt"
    return [apply(order, a, b) for a, b in ((low, x), (x, high)) if a is not None and b is not None]


@dataclass
class Integrand:
    """xᵖ (1 − x)^q exp(tx + sx²) times logarithms, waves and the indicator of an interval."""

    factor: Term = ONE
    power: Term = ZERO
    other_power: Term = ZERO
    tilt: Term = ZERO
    curvature: Term = ZERO
    logs: int = 0
    other_logs: int = 0
    waves: list[Term] = field(default_factory=list)
    lower: list[Term] = field(default_factory=list)
    upper: list[Term] = field(default_factory=list)


class Averager:
    """`is_finite` says that the mean asked for is known to exist, which spares a proof of convergence."""

    def __init__(self, law: Law, simplifier: Simplifier, avoid: Term, is_finite: bool) -> None:
        self.x = simplifier.fresh(
            Symbol("x", kind=Kind.INTEGER if law.is_discrete else Kind.REAL), avoid, *law.parameters
        )
        self.law, self._outer, self._is_finite = law, simplifier, is_finite
        self._inner = simplifier.assuming(*support(self.x, law))

    def mean(self, g: Term) -> Term | None:
        """E g(x), with no mean or binder left that was not in g."""
        if isinstance(self.law, Laplace):
            return self._by_halves(g, self.law)
        parts = self._inner.summands(g, self._varies)
        is_finite = self._is_finite and len(parts) == 1 and self._outer.is_nonzero(parts[0][0])
        found = []
        for coefficient, rest in parts:
            if (own := self._of_product(rest, is_finite)) is None:
                return None
            found.append(coefficient * own)
        return total(found)

    def _by_halves(self, g: Term, law: Laplace) -> Term | None:
        step = Averager(Gamma(law.do, ONE, ONE), self._outer, g + law.centre * law.scale, is_finite=False)
        up, down = (step.mean(substitute(g, {self.x: law.centre + sign * law.scale * step.x})) for sign in (1, -1))
        return (up + down) / 2 if up and down else None

    def _varies(self, term: Term) -> bool:
        return self.x in term.free

    def _of_product(self, g: Term, is_finite: bool) -> Term | None:
        powers = [] if g == ONE else self._inner.factors(g)
        for base, k in powers:
            pieces = None if self.law.is_discrete else by_pieces(base) or simpler_event(base, self._varies, self._inner)
            if k > 0 and pieces:
                return self.mean(times(pieces**k if other == base else other**j for other, j in powers))
        integrand = self._parsed(powers)
        found = integrand and self._of_integrand(integrand, is_finite)
        return found or self._listed(g, powers) or self._by_symmetry(g) or self._by_density(g)

    def _line(self, term: Term, degree: int = 1) -> list[Term] | None:
        found = self._inner.coefficients(term, self.x)
        return None if found is None or len(found) > degree + 1 else [*found, *[ZERO] * degree][: degree + 1]

    def _parsed(self, powers: list[tuple[Term, int]]) -> Integrand | None:
        x, it, inner = self.x, Integrand(), self._inner
        for base, k in powers:
            exponent: Term = as_term(k)
            match base:
                case Apply("pow", (inside, power)) if x not in power.free and not is_complex(inside):
                    base, exponent = inside, k * power
                case Apply("pow", (constant, power)) if x not in constant.free and inner.signs(constant) == {1}:
                    base = apply("exp", power * apply("log", constant))
            is_plain = exponent == as_term(k) and k > 0
            if x not in base.free:
                it.factor *= base**exponent
            elif base == x:
                it.power += exponent
            elif op_of(base) == "exp" and (line := self._line(children(base)[0], 2)):
                it.factor *= apply("exp", exponent * line[0])
                it.tilt, it.curvature = it.tilt + exponent * line[1], it.curvature + exponent * line[2]
            elif isinstance(self.law, Beta) and (line := self._line(base)) and inner.is_zero(line[0] + line[1]):
                it.factor, it.other_power = it.factor * line[0] ** exponent, it.other_power + exponent
            elif not is_plain:
                return None
            elif op_of(base) == "log" and children(base)[0] == x:
                it.logs += k
            elif op_of(base) == "log" and isinstance(self.law, Beta) and inner.is_zero(children(base)[0] + x - 1):
                it.other_logs += k
            elif op_of(base) in ("sin", "cos") and self._line(children(base)[0]) and not is_complex(base):
                it.waves += [base] * k
            elif not self._limit(base, it):
                return None
        return it

    def _limit(self, base: Term, it: Integrand) -> bool:
        law = self.law
        is_continuous = not law.is_discrete and (not isinstance(law, Normal) or self._outer.signs(law.variance) == {1})
        if not is_continuous or not (found := comparison(base)) or not (line := self._line(found[1])):
            return False
        if (signs := self._outer.signs(line[1])) not in ({1}, {-1}):
            return False
        if found[0] == "eq":
            it.factor = ZERO
        elif found[0] != "ne":
            (it.lower if signs == {1} else it.upper).append(-line[0] / line[1])
        return True

    def _of_integrand(self, it: Integrand, is_finite: bool) -> Term | None:
        simplifier = self._outer
        if it.waves:
            return None if it.lower or it.upper or len(it.waves) > 4 else self._of_waves(it)
        if it.logs or it.other_logs:
            return None if it.lower or it.upper else self._of_logs(it, is_finite)
        if (changed := self._changed_law(it)) is None:
            return None
        factor, law, k = changed
        needs = [] if law == self.law or law.is_discrete else law.conditions()
        if isinstance(law, Normal) and law != self.law:
            needs = [apply("lt", 2 * it.curvature * _variance(self.law), 1)]
        if is_finite and not it.lower and not it.upper:
            if any(simplifier.holds(apply("not", need)) for need in needs):
                return None  # the mean exists nowhere, and a formula for it would only mislead
        elif not all(map(simplifier.holds, needs)):
            return None
        simplifier.uses(f"the moments of the {type(law).__name__} law")
        if not it.lower and not it.upper:
            return times([it.factor, factor, law.moment(k)])
        low, high = law.support()
        start, end = _extreme("max", [*it.lower, low]), _extreme("min", [*it.upper, high])
        start = start and _extreme("min", [start, high])
        end = end and _extreme("max", [end, start])
        gained, lost = (
            law.above(k, start and simplifier.simplify(start)),
            law.above(k, simplifier.simplify(end)) if end else ZERO,
        )
        return None if gained is None or lost is None else it.factor * factor * (gained - lost)

    def _changed_law(self, it: Integrand) -> tuple[Term, Law, int] | None:
        """(c, L, k) such that the mean is c times that of xᵏ under L."""
        simplifier, law, factor = self._outer, self.law, ONE
        power, other_power, tilt, curvature = map(
            simplifier.simplify, (it.power, it.other_power, it.tilt, it.curvature)
        )
        k = simplifier.number(power)
        order = int(k) if k is not None and k.denominator == 1 and 0 <= k <= MAX_ORDER else None
        if isinstance(law, Uniform) and order is None and law.low == ZERO:
            if it.lower or it.upper or tilt != ZERO or curvature != ZERO:
                return None
            return law.high**power / (power + 1), Beta(law.do, power + 1, ONE), 0
        if any(map(is_complex, (power, other_power, curvature))) or (is_complex(tilt) and (it.lower or it.upper)):
            return None
        if curvature != ZERO:
            if not isinstance(law, Normal):
                return None
            shrink = 1 - 2 * curvature * law.variance
            factor = apply("exp", curvature * law.mean**2 / shrink) / apply("sqrt", shrink)
            law = replace(law, mean=law.mean / shrink, variance=law.variance / shrink)
        if isinstance(law, Beta) and (order is None or other_power != ZERO):
            a, b = law.a + power, law.b + other_power
            factor, law, order = apply("beta", a, b) / apply("beta", law.a, law.b), Beta(law.do, a, b), 0
        elif isinstance(law, Gamma) and order is None:
            factor = apply("gamma", law.shape + power) / apply("gamma", law.shape) / law.rate**power
            law, order = replace(law, shape=simplifier.simplify(law.shape + power)), 0
        if tilt != ZERO:
            if (found := law.tilted(tilt)) is None or (isinstance(law, Binomial) and is_complex(tilt) and order):
                return None
            factor, law = factor * found[0], found[1]
        return None if order is None else (factor, law, order)

    def _of_waves(self, it: Integrand) -> Term | None:
        def exponentials(wave: Term) -> Iterator[tuple[Term, Term]]:
            start, rate = self._line(children(wave)[0]) or (ZERO, ZERO)
            for side in (1, -1):
                weight = ONE / 2 if op_of(wave) == "cos" else side / (2 * IMAGINARY)
                yield weight * apply("exp", side * IMAGINARY * start), side * IMAGINARY * rate

        found = []
        for picked in choices(*map(exponentials, it.waves)):
            weights, rates = zip(*picked, strict=True)
            if (own := self._of_integrand(replace(it, waves=[], tilt=total([it.tilt, *rates])), False)) is None:
                return None
            found.append(times(weights) * own)
        return total(found)

    def _of_logs(self, it: Integrand, is_finite: bool) -> Term | None:
        """A logarithm is the derivative of a power in its exponent."""
        s = self._outer.fresh(Symbol("s"), it.factor, it.power, it.other_power, it.tilt, self.x, *self.law.parameters)
        if it.logs:
            raised = replace(it, logs=it.logs - 1, power=it.power + s)
        else:
            raised = replace(it, other_logs=it.other_logs - 1, other_power=it.other_power + s)
        is_positive = isinstance(self.law, Gamma | Beta) or (isinstance(self.law, Uniform) and self.law.low == ZERO)
        if not is_positive or self._of_integrand(replace(it, logs=0, other_logs=0), is_finite) is None:
            return None
        found = self._of_integrand(raised, True)
        return found and substitute(differentiate(found, s), {s: ZERO})

    def _listed(self, g: Term, powers: list[tuple[Term, int]]) -> Term | None:
        """A discrete variable that has few values, or that an event confines to few."""
        law, simplifier = self.law, self._outer
        if not law.is_discrete:
            return None
        if isinstance(law, Geometric):
            return self._after_failures(powers, law)
        limits = [law.support()[1]]
        for base, k in powers:
            if (
                k > 0
                and (found := comparison(base))
                and (line := self._line(found[1]))
                and simplifier.is_nonzero(line[1])
            ):
                edge, rest = simplifier.simplify(-line[0] / line[1]), times(b**j for b, j in powers if b != base)
                if found[0] == "eq" and all(
                    simplifier.holds(need) for need in (apply("integer", edge), *support(edge, law))
                ):
                    return self._at(rest, [edge])
                if found[0] in ("lt", "le") and simplifier.signs(line[1]) == {-1}:
                    limits.append(edge)
                elif (
                    found[0] != "eq"
                    and simplifier.number(edge) is not None
                    and not simplifier.number(limits[0] or self.x)
                ):
                    opposite = apply("indicator", apply("not", *children(base)))
                    if found[0] == "ne" or simplifier.signs(line[1]) == {1}:
                        return self.mean(rest - opposite * rest)
        ends = [end for high in limits if high and (end := simplifier.number(high)) is not None and end <= MAX_LISTED]
        return self._at(g, [as_term(k) for k in range(int(min(ends) // 1) + 1)]) if ends else None

    def _after_failures(self, powers: list[tuple[Term, int]], law: Geometric) -> Term | None:
        """The chance of one event. The wait exceeds k if the first k trials fail."""
        found = comparison(powers[0][0]) if len(powers) == 1 and powers[0][1] > 0 else None
        if not (found and (line := self._line(found[1])) and (way := self._outer.number(line[1])) in (1, -1)):
            return None
        edge, order = self._outer.simplify(-line[0] / line[1]), found[0]
        last = edge if order in ("lt", "le") and (order == "lt") == (way == 1) else edge - 1
        if not (self._outer.is_integer(edge) and self._outer.holds(apply("ge", last, 0))):
            return None
        longer = (1 - law.p) ** last
        return {"eq": law.p * longer, "ne": 1 - law.p * longer}.get(order, longer if way == 1 else 1 - longer)  # type: ignore[no-any-return]

    def _at(self, g: Term, values: list[Term]) -> Term | None:
        """Σ g(k) P(x = k). Where a value has probability 0, g need not be defined."""
        parts = [substitute(g, {self.x: k}) * self.law.density(k) for k in values]
        needs = (need for part, k in zip(parts, values, strict=True) for need in conditions(part))
        chances = (apply("gt", self.law.density(k), 0) for k in values)
        self._outer.uses(f"the probabilities of the {type(self.law).__name__} law")
        return total(parts) if all(map(self._outer.holds, needs)) or all(map(self._outer.holds, chances)) else None

    def _by_symmetry(self, g: Term) -> Term | None:
        """Under a symmetric law, only the even part of g counts."""
        law = self.law
        twice = 2 * law.mean if isinstance(law, Normal) else law.low + law.high if isinstance(law, Uniform) else None
        if twice is None or not self._exists(g):
            return None
        even = self._inner.simplify((g + substitute(g, {self.x: twice - self.x})) / 2)
        return None if self._inner.coefficients(even, self.x) is None else self.mean(even)

    def _exists(self, g: Term) -> bool:
        return is_tame(g, lambda part: [self.law] * (self.x in part.free), self._inner)

    def written_out(self, g: Term) -> Term | None:
        """The mean as an integral or a sum."""
        law, holds = self.law, self._outer.holds
        if isinstance(law, Normal) and not holds(apply("gt", law.variance, 0)):
            return None
        if law.is_discrete and not all(map(self._inner.holds, conditions(g))):
            return None
        low, high = law.support()
        return bind(
            "sum" if law.is_discrete else "integral",
            self.x,
            g * law.density(self.x),
            low or -INFINITY,
            high or INFINITY,
        )

    def _by_density(self, g: Term) -> Term | None:
        is_safe = not self.law.is_discrete and has_one_sign(g, self._inner)  # an integral with a value converges
        if mentions(g, "call") or not (is_safe or self._exists(g)):
            return None
        if (whole := self.written_out(g)) is None:
            return None
        found = self._outer.work.attempt(lambda: self._outer.simplify(whole), 0.25)
        if found is None or any(op_of(part) == op_of(whole) for part in subterms(found)):
            return None
        self._outer.uses(f"the density of the {type(self.law).__name__} law")
        return found


def _variance(law: Law) -> Term:
    return law.variance if isinstance(law, Normal) else ZERO


def _extreme(op: str, ends: list[Term | None]) -> Term | None:
    known = [end for end in ends if end is not None]
    return apply(op, *known) if len(known) > 1 else known[0] if known else None
