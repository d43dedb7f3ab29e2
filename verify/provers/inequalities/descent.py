"""The sign of a function from the signs of simpler ones: its derivatives, and its values at single points."""

from collections.abc import Iterator

from quicktions import Fraction

from verify.operators import conditions, differentiate, is_infinite
from verify.provers.inequalities.boxes import is_positive_by_intervals
from verify.provers.inequalities.pieces import branches
from verify.provers.inequalities.region import TRANSCENDENTAL, End, Region, Section
from verify.search.ranges import approximately, rough_value
from verify.search.solving import isolate
from verify.terms import (
    INFINITY,
    ONE,
    ZERO,
    Number,
    Symbol,
    Term,
    apply,
    bind,
    children,
    mentions,
    op_of,
    substitute,
    subterms,
)

_DEPTHS = (3, 6)
_MOST_GOALS = 60
_MOST_TERMS = 24  # derivatives that have grown past this only grow on


class Descent:
    """Every goal reads: the gap is positive, or not negative, wherever in the region it is defined."""

    def __init__(self) -> None:
        self._means: dict[str, None] = {}
        self._known: dict[tuple[Term, bool, tuple[Term, ...]], float] = {}  # the depth that failed, or -1 once shown
        self._goals = 0

    def means(self) -> str:
        *first, last = self._means or ["its algebra"]
        return f"{', '.join(first)} and {last}" if first else last

    def orders(self, low: Term, high: Term, is_strict: bool, region: Region) -> bool:
        region = region.where(*(need for need in (*conditions(low), *conditions(high)) if need.free))
        if options := branches((low, high)):
            return all(self.orders(a, b, is_strict, region.where(*selected)) for (a, b), selected in options)
        return any(self._orders(low, high, is_strict, region, depth) for depth in _DEPTHS)

    def _orders(self, low: Term, high: Term, is_strict: bool, region: Region, depth: int) -> bool:
        gaps = [(high - low, region)]
        if mentions(low - high, "exp", "pow") and region.glance.holds(apply("gt", high, 0)):
            # Where the lesser side is not positive there is nothing to show.
            by_logs = apply("log", high) - apply("log", low), region.where(apply("gt", low, 0))
            gaps.insert(0 if _is_exponential(low) or _is_exponential(high) else 1, by_logs)
        return any(self._is_positive(gap, is_strict, within, depth) for gap, within in gaps)

    def _is_positive(self, written: Term, is_strict: bool, region: Region, depth: int) -> bool:
        if not region.is_plausible(_sign(written, is_strict)):
            return False
        if isinstance(gap := region.glance.simplify(written), Number):
            return gap.value > 0 or (gap.value == 0 and not is_strict)
        if len(region.glance.ratio(gap).top) > _MOST_TERMS:
            return False
        key = gap, is_strict, region.facts
        if key not in self._known or 0 <= self._known[key] < depth:
            is_new, self._known[key] = key not in self._known, depth
            if (is_new and self._is_plain(gap, is_strict, region)) or self._descends(gap, is_strict, region, depth):
                self._known[key] = -1
        return self._known[key] < 0

    def _is_plain(self, gap: Term, is_strict: bool, region: Region) -> bool:
        if region.glance.holds(_sign(gap, is_strict)):
            return True
        if is_positive_by_intervals(gap, region):
            return self._by("interval arithmetic")
        if mentions(gap, *TRANSCENDENTAL):
            return False  # z3 knows too little of these to repay asking
        return bool(region.work.attempt(lambda: region.simplifier.holds(_sign(gap, is_strict)), share=0.15))

    def _descends(self, gap: Term, is_strict: bool, region: Region, depth: int) -> bool:
        self._goals += 1
        if depth == 0 or self._goals > _MOST_GOALS:
            return False
        if options := branches((gap,)):
            return all(self._is_positive(g, is_strict, region.where(*selected), depth) for (g,), selected in options)
        for x in sorted(gap.free, key=lambda x: (_involvement(gap, x), x.name)):
            section = region.section(x, gap.free)
            for form in _forms(gap, x, region):
                if section.is_smooth(form) and self._along(form, is_strict, section, region, depth - 1):
                    return True
        # Halving the range doubles the work, so it waits until a shallow search has failed.
        return depth > _DEPTHS[0] and len(gap.free) == 1 and self._in_halves(gap, is_strict, region, depth - 1)

    def _along(self, gap: Term, is_strict: bool, section: Section, region: Region, depth: int) -> bool:
        slope = section.inside().glance.simplify(differentiate(gap, section.x))
        for anchor in _anchors(slope, section):
            if self._from_anchor(gap, slope, anchor, is_strict, section, region, depth):
                return self._by("monotony")
        return self._is_arched(gap, slope, is_strict, section, depth) and self._by("concavity")

    def _is_arched(self, gap: Term, slope: Term, is_strict: bool, section: Section, depth: int) -> bool:
        """A concave gap is least at an end."""
        ends, bend = (section.low.at, section.high.at), -differentiate(slope, section.x)
        if any(map(is_infinite, ends)) or not section.inside().is_plausible(_sign(bend, False)):
            return False
        goals = [(least, is_strict, section.others) for end in ends if (least := self._value(gap, end, section))]
        if len(goals) < 2 or not section.is_smooth(slope):
            return False
        return self._all([*goals, (bend, False, section.inside())], depth)

    def _from_anchor(
        self, gap: Term, slope: Term, anchor: Term, is_strict: bool, section: Section, region: Region, depth: int
    ) -> bool:
        """The gap falls up to the anchor and rises after it, so that it is least there."""
        slopes = []
        if anchor != section.high.at:
            slopes.append((slope, section.inside(low=anchor)))
        if anchor != section.low.at:
            slopes.append((-slope, section.inside(high=anchor)))
        if not all(side.is_plausible(_sign(rate, False)) for rate, side in slopes):
            return False
        if len(slopes) == 2 and not _is_within(anchor, section):
            return False
        if (least := self._value(gap, anchor, section)) is None:
            return False
        least = ZERO if section.others.glance.is_zero(least) else least
        if self._all([(least, is_strict, section.others), *((rate, False, side) for rate, side in slopes)], depth):
            return True
        is_open_end = any(end.at == anchor and end.is_open for end in (section.low, section.high))
        is_avoided = is_strict and (is_open_end or region.shows(apply("ne", section.x, anchor)))
        return is_avoided and self._all(
            [(least, False, section.others), *((r, True, side) for r, side in slopes)], depth
        )

    def _all(self, goals: list[tuple[Term, bool, Region]], depth: int) -> bool:
        if not all(region.is_plausible(_sign(gap, is_strict)) for gap, is_strict, region in goals):
            return False
        return all(self._is_positive(*goal, depth) for goal in goals)

    def _value(self, gap: Term, at: Term, section: Section) -> Term | None:
        """The limit of the gap at a point of the section, or at an end from within."""
        if not is_infinite(at) and section.is_continuous_at(gap, at):
            return substitute(gap, {section.x: at})
        if at not in (section.low.at, section.high.at):
            return None
        limit = bind("limit", section.x, gap, at, 0 if is_infinite(at) else 1 if at == section.low.at else -1)
        found = section.others.work.attempt(lambda: section.others.simplifier.simplify(limit), share=0.2)
        return None if found is None or mentions(found, "limit", "infinity") else found

    def _in_halves(self, gap: Term, is_strict: bool, region: Region, depth: int) -> bool:
        (x,) = gap.free
        section = region.section(x, gap.free)
        if (middle := _middle(section)) is None:
            return False
        cut = End(middle, is_open=False)
        halves = (section.piece(section.low, cut), section.piece(cut, section.high))
        return all(self._is_positive(gap, is_strict, half.where(*_exclusions(region)), depth) for half in halves)

    def _by(self, means: str) -> bool:
        self._means[means] = None
        return True


def _sign(gap: Term, is_strict: bool) -> Term:
    return apply("gt" if is_strict else "ge", gap, 0)


def _is_exponential(side: Term) -> bool:
    """Whether it has a factor whose derivatives only grow, and whose logarithm is simpler."""
    if op_of(side) in ("mul", "div"):
        return any(map(_is_exponential, children(side)))
    return op_of(side) in ("exp", "pow") and bool(children(side)[-1].free)


def _exclusions(region: Region) -> list[Term]:
    return [fact for fact in region.facts if op_of(fact) == "ne"]


def _involvement(gap: Term, x: Symbol) -> int:
    return sum(x in part.free for part in subterms(gap))


def _forms(gap: Term, x: Symbol, region: Region) -> list[Term]:
    """Terms of the same sign as the gap, whose derivatives may be simpler than its own."""
    glance = region.glance
    core: Term = ONE
    for factor, power in glance.factors(gap):
        signs = glance.signs(factor**power)
        core = core if signs == {1} else -core if signs == {-1} else core * factor**power
    core = glance.simplify(core)
    forms = [gap, core]
    # A logarithm that stands alone is gone after one derivative.
    for atom in glance.atoms(core):
        line = (
            glance.coefficients(core, atom) if x in atom.free and op_of(atom) not in ("", "exp", "sin", "cos") else None
        )
        if line and len(line) == 2 and x in line[1].free and (signs := glance.signs(line[1])) in ({1}, {-1}):
            forms.insert(0, glance.simplify(core / line[1] if signs == {1} else -core / line[1]))
    return [form for form in dict.fromkeys(forms) if x in form.free]


def _anchors(slope: Term, section: Section) -> Iterator[Term]:
    x, glance = section.x, section.others.glance
    factors = [factor for factor, power in section.inside().glance.factors(slope) if power > 0]
    roots = [root for factor in factors for root in isolate(factor, ZERO, x)]
    roots += [-line[0] / line[1] for factor in factors if (line := glance.coefficients(factor, x)) and len(line) == 2]
    usable = [root for root in roots if all(map(section.others.shows, conditions(root)))]
    others = sorted(slope.free - {x}, key=lambda symbol: symbol.name)
    inner = map(glance.simplify, (ZERO, ONE, *usable, *others, Number(Fraction(1, 2))))
    yield from dict.fromkeys([section.low.at, section.high.at, *inner])


def _is_within(anchor: Term, section: Section) -> bool:
    ends = ((section.low.at, "ge"), (section.high.at, "le"))
    return all(is_infinite(end) or section.others.shows(apply(order, anchor, end)) for end, order in ends)


def _middle(section: Section) -> Term | None:
    """Any number would do, since the two halves cover the section whatever it is."""
    low, high = (
        None if is_infinite(end.at) else approximately(rough_value(end.at, {})) for end in (section.low, section.high)
    )
    if (low is None and section.low.at != -INFINITY) or (high is None and section.high.at != INFINITY):
        return None
    if (low is None or low < 0) and (high is None or high > 0):
        return ZERO
    if low is None or high is None:
        return Number(Fraction(round(4 * (low or 0) + 1)) if high is None else Fraction(round(4 * high - 1)))
    return Number(((low + high) / 2).limit_denominator(int(8 / max(high - low, Fraction(1, 10**9))) + 1))
