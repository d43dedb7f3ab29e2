"""The set of points over which a sign is claimed, and its cross-sections along one variable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import tee

from flint import ctx
from quicktions import Fraction

from verify.evaluate import Env, Point, Run, is_true
from verify.numbers import NO_VALUE
from verify.operators import ORDERS, is_infinite
from verify.provers.assembly import StandardSimplifier
from verify.provers.inequalities.smoothness import needs_for_continuity, needs_for_smoothness
from verify.provers.simplifier import Simplifier
from verify.provers.work import Work
from verify.search.choices import Mood
from verify.search.sampler import Sampler
from verify.terms import INFINITY, Apply, Given, Number, Problem, Symbol, Term, apply, op_of, substitute, subterms

TRANSCENDENTAL: tuple[str, ...] = ("exp", "log", "logb", "erf", "erfc", "normal_cdf")
TRANSCENDENTAL += ("sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan")
TRANSCENDENTAL += ("sinh", "cosh", "tanh", "coth", "sech", "csch", "arsinh", "arcosh", "artanh")
ELEMENTARY = ("add", "neg", "mul", "div", "pow", "sqrt", "root", "pi", *TRANSCENDENTAL)
PIECEWISE = ("abs", "max", "min", "cases", "indicator", "sign")

_MOODS = (Mood.GENERIC, Mood.EDGE, Mood.TINY, Mood.LARGE, Mood.POSITIVE, Mood.MIXED) * 2


class Region:
    def __init__(self, facts: tuple[Term, ...], work: Work) -> None:
        self.facts, self.work = tuple(dict.fromkeys(facts)), work
        self._samples: dict[frozenset[Symbol], Iterator[Point]] = {}
        self._children: dict[tuple[Term, ...], Region] = {}

    @cached_property
    def simplifier(self) -> Simplifier:
        return self.glance if self.work.quick else self._simplifier(quick=False)

    @cached_property
    def glance(self) -> Simplifier:
        """Without the solver."""
        return self._simplifier(quick=True)

    def _simplifier(self, quick: bool) -> Simplifier:
        """Regions differ in their last facts, so each starts from what the region before those knows."""
        wider = (self._children.get(self.facts[:k]) for k in range(len(self.facts) - 1, 0, -1))
        if known := next(filter(None, wider), None):
            return (known.glance if quick else known.simplifier).assuming(*self.facts)
        simplifier = StandardSimplifier(self.facts, quick)
        simplifier.work = self.work
        return simplifier

    def shows(self, relation: Term) -> bool:
        return self.glance.holds(relation) or (self.is_plausible(relation) and self.simplifier.holds(relation))

    def where(self, *facts: Term) -> Region:
        return self._with((*self.facts, *facts))

    def _with(self, facts: tuple[Term, ...]) -> Region:
        if facts not in self._children:
            self._children[facts] = Region(facts, self.work)
            self._children[facts]._children = self._children
        return self._children[facts]

    def is_plausible(self, relation: Term) -> bool:
        """Whether it holds at a few points. This only spares the work of trying to prove what is false."""
        self.work.spend(30)
        with ctx.workprec(128):
            for point in self._points(relation.free):
                try:
                    if not is_true(relation, Env(point, Run(work=2000))):
                        return False
                except NO_VALUE:
                    continue
        return True

    def _points(self, symbols: frozenset[Symbol]) -> Iterator[Point]:
        """Drawn on demand, since the first point or two dispose of most false goals."""
        symbols = symbols.union(*(fact.free for fact in self.facts))
        if symbols not in self._samples:
            self.work.spend(200)
            problem = Problem(apply("and", *symbols), (Given("", facts=self.facts),))
            sampler = Sampler(problem, Run(work=10_000), is_guided=False)
            drawn = (sampler.point(sampler.choices(seed, mood), tries=3) for seed, mood in enumerate(_MOODS))
            self._samples[symbols] = (point for point in drawn if point is not None)
        self._samples[symbols], points = tee(self._samples[symbols])
        return points

    def section(self, x: Symbol, among: frozenset[Symbol]) -> Section:
        """An interval in `x` that holds the region. Facts about `x` that are not bounds on it are forgotten."""
        others = self._with(tuple(fact for fact in self.facts if x not in fact.free))
        lows, highs = list[End](), list[End]()
        for fact in self.facts:
            for end, is_low in _ends(fact, x, others.glance) if x in fact.free else ():
                # A bound in a variable that is not `among` those of the gap says no more than its own range does.
                if end.at.free <= among:
                    (lows if is_low else highs).append(end)
                elif isinstance(edge := getattr(others.glance.range(end.at), "low" if is_low else "high"), Fraction):
                    (lows if is_low else highs).append(End(Number(edge), end.is_open))
        low = _tightest(lows, "ge", self) or End(-INFINITY, is_open=True)
        high = _tightest(highs, "le", self) or End(INFINITY, is_open=True)
        between = [
            apply("lt" if a.is_open or b.is_open else "le", a.at, b.at)
            for a in lows
            for b in highs
            if a.at.free or b.at.free
        ]
        return Section(x, low, high, others.where(*between))


@dataclass(frozen=True)
class End:
    at: Term
    is_open: bool


def _ends(fact: Term, x: Symbol, others: Simplifier) -> Iterator[tuple[End, bool]]:
    match fact:
        case Apply("lt" | "le" as order, (Apply("abs", (inner,)), bound)):
            yield from _ends(apply(order, inner, bound), x, others)
            yield from _ends(apply(order, -bound, inner), x, others)
        case Apply("and", parts):
            yield from (found for part in parts for found in _ends(part, x, others))
        case Apply(order, (left, right)) if order in ORDERS:
            gap = left - right if order in ("gt", "ge") else right - left
            line = others.coefficients(gap, x)
            if line and len(line) == 2 and (signs := others.signs(line[1])) in ({1}, {-1}):
                yield End(others.simplify(-line[0] / line[1]), order in ("lt", "gt")), signs == {1}


def _tightest(ends: list[End], beats: str, region: Region) -> End | None:
    best = None
    for end in ends:
        if (
            best is None
            or (end.at == best.at and end.is_open)
            or (end.at != best.at and region.glance.holds(apply(beats, end.at, best.at)))
        ):
            best = end
    return best


@dataclass(frozen=True)
class Section:
    x: Symbol
    low: End
    high: End
    others: Region

    def inside(self, low: Term | None = None, high: Term | None = None) -> Region:
        """The open interval, or the part of it between two points."""
        low, high = low or self.low.at, high or self.high.at
        bounds = [apply(order, self.x, end) for order, end in (("gt", low), ("lt", high)) if not is_infinite(end)]
        return self.others.where(*bounds)

    def piece(self, low: End, high: End) -> Region:
        ends = ((low, "gt" if low.is_open else "ge"), (high, "lt" if high.is_open else "le"))
        return self.others.where(*(apply(order, self.x, end.at) for end, order in ends if not is_infinite(end.at)))

    def is_smooth(self, term: Term) -> bool:
        """Whether the term is defined and differentiable all along the open interval."""
        inside = self.inside()
        for part in subterms(term):
            if self.x in part.free and part != self.x and op_of(part) not in ELEMENTARY:
                return False
        return all(inside.shows(need) for need in needs_for_smoothness(term, self.x))

    def is_continuous_at(self, term: Term, at: Term) -> bool:
        needs = needs_for_continuity(term, self.x)
        return all(self.others.shows(substitute(need, {self.x: at})) for need in needs)
