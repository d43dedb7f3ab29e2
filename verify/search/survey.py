"""The look at many varied points, which either finds a failure or supports `tested`."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import count, product
from math import inf

from quicktions import Fraction

from verify.evaluate import Point, Run
from verify.evidence.examination import Examination, Outcome, examine
from verify.operators import is_scalar
from verify.search.choices import Choices, Mood
from verify.search.ranges import approximately, rough_value
from verify.search.sampler import Sampler
from verify.terms import Kind, Number, Problem, Role, Term, apply, as_term

_FIRST_MOODS = (Mood.GENERIC, Mood.POSITIVE, Mood.SMALL, Mood.GENERIC, Mood.MIXED, Mood.EDGE)
_LATER_MOODS = (
    Mood.SMALL,
    Mood.MIXED,
    Mood.EDGE,
    Mood.GENERIC,
    Mood.LARGE,
    Mood.MIXED,
    Mood.TINY,
    Mood.POSITIVE,
    Mood.EDGE,
    Mood.SPARSE,
    Mood.SPARSE,
)
_TRIES = 12
_SWEPT = (0, 1000, 24, 9, 5)  # values for each symbol, by the number of symbols
WORK_AT_A_POINT = 60_000


@dataclass(frozen=True)
class Trial:
    point: Point
    found: Examination
    choices: Choices | None = None


class Survey:
    """It can be resumed, so that a short look before the provers counts toward the long one after them."""

    def __init__(self, problem: Problem, is_guided: bool = True, work_at_a_point: int = WORK_AT_A_POINT) -> None:
        self.problem, self.work_at_a_point = problem, work_at_a_point
        self.run = Run(work=0)
        self.sampler = Sampler(problem, self.run, is_guided)
        self.support: list[Trial] = []
        self.failure: Trial | None = None
        self.doubts: list[Trial] = []  # failures by uncertified numerics
        self.outcomes: Counter[Outcome] = Counter()
        self.notes: dict[Outcome, str] = {}
        self._seeds = count()
        self._seen: set[frozenset[object]] = set()

    def extend(self, points: int, work: int, is_thorough: bool = False, most_unknown: float = inf) -> None:
        """Go on until that many points support the claim, or one refutes it, or the work is spent."""
        self.run.work = work
        points = points if self.problem.symbols else 2  # the one point may be looked at again, more closely
        for _ in range(4 * points + 20 if self.problem.symbols else 1):
            if self.failure or len(self.support) >= points or self.run.work < 0:
                return
            if not self.support and self.outcomes[Outcome.UNKNOWN] + self.outcomes[Outcome.OUTSIDE] / 2 >= most_unknown:
                return
            seed = next(self._seeds)
            mood = _FIRST_MOODS[seed] if seed < len(_FIRST_MOODS) else _LATER_MOODS[seed % len(_LATER_MOODS)]
            aims = len(self.sampler.aims)
            aim = 1 + seed // 4 % aims if aims and seed % 4 == 3 else 0
            choices = self.sampler.choices(seed, mood, aim)
            if (point := self.sampler.point(choices, 3 if aim else _TRIES)) is not None:
                # Most slips show at once. The few that hide in far digits show at any point.
                self.visit(point, choices, is_thorough and (len(self.support) < points // 3 or seed % 8 == 0))
                if aim:
                    self._visit_beside(point, choices)
            elif not aim:
                self.outcomes[Outcome.OUTSIDE] += 1

    def sweep(self, work: int) -> None:
        """Every combination of simple values, for a few numbers: a failure may need each to be just so."""
        symbols = sorted(self.problem.symbols, key=lambda symbol: symbol.name)
        if not 0 < len(symbols) < len(_SWEPT) or not all(is_scalar(s) and not (s.role or s.random) for s in symbols):
            return
        self.run.work = work
        columns = [_simple_values(symbol.kind)[: _SWEPT[len(symbols)]] for symbol in symbols]
        for places in sorted(product(*(range(len(column)) for column in columns)), key=sum):
            point = {symbol: column[k] for symbol, column, k in zip(symbols, columns, places, strict=True)}
            if self.run.work < 0:
                return
            if (found := self.examine(point)).outcome.is_counterexample:
                self.failure = Trial(point, found)
                return

    def visit(self, point: Point, choices: Choices | None = None, is_thorough: bool = False) -> None:
        identity = frozenset({*point.items(), is_thorough})
        if identity in self._seen or self.failure:
            return
        is_new = identity ^ {True, False} not in self._seen
        self._seen.add(identity)
        is_wild = bool(self.support and choices and any(abs(x) > 50 for x in choices.numbers.values()))
        trial = Trial(point, self.examine(point, is_thorough, is_wild), choices)
        outcome = trial.found.outcome
        self.outcomes[outcome] += 1
        self.notes.setdefault(outcome, trial.found.note)
        if outcome.is_counterexample:
            self.failure = trial
        elif outcome is Outcome.SEEMS_TO_FAIL:
            self.doubts.append(trial)
        elif outcome.is_support and (is_new or (outcome is Outcome.HOLDS and not self.problem.symbols)):
            self.support.append(trial)

    def visit_completed(self, partial: Point) -> None:
        """Visit values that were found elsewhere, with some drawn for the symbols that they leave out."""
        missing = self.problem.symbols - partial.keys()
        rest = Sampler(Problem(apply("and", *missing)), self.run, is_guided=False)
        if (drawn := rest.point(rest.choices(0, Mood.SMALL))) is not None:
            point = {**drawn, **partial}
            self.visit({symbol: point[symbol] for symbol in self.problem.symbols}, is_thorough=True)

    def examine(self, point: Point, is_thorough: bool = False, is_wild: bool = False) -> Examination:
        """A wild point, with large numbers, may cost any amount; so it gets less."""
        allowed = self.work_at_a_point // (8 if is_wild else 1) if self.problem.symbols else 10 * WORK_AT_A_POINT
        run = Run(work=allowed)
        found = examine(self.problem, point, run, is_thorough)
        self.run.work -= allowed - max(run.work, 0) + 20
        return found

    def retry(self, choices: Choices, tries: int = 1, is_thorough: bool = False) -> Trial | None:
        """The trial of edited choices. It does not count toward the survey."""
        point = self.sampler.point(choices, tries)
        return None if point is None else Trial(point, self.examine(point, is_thorough), choices)

    def _visit_beside(self, point: Point, choices: Choices) -> None:
        """Just off a tie, on either side: a range where the claim fails often starts at one."""
        moved = sorted(self.sampler.aims[choices.picks["aim"] - 1].free, key=lambda symbol: symbol.name)
        symbol = choices.random.choice(moved)
        if symbol.role is Role.VARIABLE and (x := approximately(rough_value(symbol, point))) is not None:
            step = Fraction(1, choices.random.choice((1, 10, 1000, 10**6)) if symbol.kind > Kind.INTEGER else 1)
            for beside in (x + step, x - step):
                self.visit({**point, symbol: Number(beside)})


@cache
def _simple_values(kind: Kind) -> list[Term]:
    if kind is Kind.BOOLEAN:
        return [as_term(0), as_term(1)]
    if kind is Kind.NATURAL:
        return [as_term(n) for n in range(1, 1001)]
    denominators = (1,) if kind is Kind.INTEGER else (1, 2, 3, 4, 5)
    numbers = {Fraction(p, q) for p in range(-150, 151) for q in denominators}
    return [as_term(x) for x in sorted(numbers, key=lambda x: (abs(x.numerator) + x.denominator, x.denominator, -x))]
