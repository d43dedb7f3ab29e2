"""The look at many varied points, which either finds a failure or supports `tested`."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from verify.evaluate import Point, Run
from verify.evidence.examination import Examination, Outcome, examine
from verify.search.choices import Choices, Mood
from verify.search.ranges import approximately, rough_value
from verify.search.sampler import Sampler
from verify.terms import Kind, Number, Problem, Role, apply

_FIRST_MOODS = (Mood.SMALL, Mood.GENERIC, Mood.POSITIVE, Mood.GENERIC, Mood.MIXED, Mood.EDGE)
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
)
_TRIES = 12
WORK_AT_A_POINT = 60_000


@dataclass(frozen=True)
class Trial:
    point: Point
    found: Examination
    choices: Choices | None = None


class Survey:
    """It can be resumed, so that a short look before the provers counts toward the long one after them."""

    def __init__(self, problem: Problem, is_guided: bool = True) -> None:
        self.problem = problem
        self.run = Run(work=0)
        self.sampler = Sampler(problem, self.run, is_guided)
        self.support: list[Trial] = []
        self.failure: Trial | None = None
        self.doubts: list[Trial] = []  # failures by uncertified numerics
        self.outcomes: Counter[Outcome] = Counter()
        self.notes: dict[Outcome, str] = {}
        self._seeds = count()
        self._seen: set[frozenset[object]] = set()

    def extend(self, points: int, work: int, is_thorough: bool = False) -> None:
        """Go on until that many points support the claim, or one refutes it, or the work is spent."""
        self.run.work = work
        for _ in range(4 * points + 20 if self.problem.symbols else 1):
            if self.failure or len(self.support) >= points or self.run.work < 0:
                return
            seed = next(self._seeds)
            mood = _FIRST_MOODS[seed] if seed < len(_FIRST_MOODS) else _LATER_MOODS[seed % len(_LATER_MOODS)]
            aims = len(self.sampler.aims)
            aim = 1 + seed // 4 % aims if aims and seed % 4 == 3 else 0
            choices = self.sampler.choices(seed, mood, aim)
            if (point := self.sampler.point(choices, 3 if aim else _TRIES)) is not None:
                # Most slips show at once. The few that hide in far digits show at any point.
                self.visit(point, choices, is_thorough and (len(self.support) < 16 or seed % 8 == 0))
                if aim:
                    self._visit_beside(point, choices)

    def visit(self, point: Point, choices: Choices | None = None, is_thorough: bool = False) -> None:
        identity = frozenset({*point.items(), is_thorough})
        if identity in self._seen or self.failure:
            return
        is_new = identity ^ {True, False} not in self._seen
        self._seen.add(identity)
        trial = Trial(point, self.examine(point, is_thorough), choices)
        outcome = trial.found.outcome
        self.outcomes[outcome] += 1
        self.notes.setdefault(outcome, trial.found.note)
        if outcome.is_counterexample:
            self.failure = trial
        elif outcome is Outcome.SEEMS_TO_FAIL:
            self.doubts.append(trial)
        elif outcome.is_support and (is_new or not self.support):
            self.support.append(trial)

    def visit_completed(self, partial: Point) -> None:
        """Visit values that were found elsewhere, with some drawn for the symbols that they leave out."""
        missing = self.problem.symbols - partial.keys()
        rest = Sampler(Problem(apply("and", *missing)), self.run, is_guided=False)
        if (drawn := rest.point(rest.choices(0, Mood.SMALL))) is not None:
            point = {**drawn, **partial}
            self.visit({symbol: point[symbol] for symbol in self.problem.symbols}, is_thorough=True)

    def examine(self, point: Point, is_thorough: bool = False) -> Examination:
        allowed = WORK_AT_A_POINT if self.problem.symbols else 10 * WORK_AT_A_POINT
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
