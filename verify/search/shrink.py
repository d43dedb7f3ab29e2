"""A smaller witness: low dimensions, and small integers where they will do."""

from collections.abc import Iterator
from math import trunc

from quicktions import Fraction

from verify.evidence.examination import Outcome
from verify.numbers import Matrix, matrices
from verify.numbers.scalars import fraction
from verify.operators import plain
from verify.search.choices import Choices, Key, Mood
from verify.search.plan import dimensions
from verify.search.ranges import approximately, rough_value
from verify.search.structures import ANY_SHAPE, constant
from verify.search.survey import Survey, Trial
from verify.terms import children, from_digits

_SIMPLEST = tuple(map(from_digits, ["0", "1", "-1", "2", "0.5", "-2", "3", "-0.5"]))


def shrink(survey: Survey, trial: Trial, work: int) -> Trial:
    survey.run.work = work
    return _Shrinker(survey, trial).result()


class _Shrinker:
    def __init__(self, survey: Survey, trial: Trial) -> None:
        self._survey, self._best = survey, trial
        self._sizes = sorted(dimensions(survey.problem.symbols), key=lambda symbol: symbol.name)
        # A failure in the far digits is seen only at a high precision.
        self._is_subtle = survey.examine(trial.point).outcome is Outcome.AGREES

    def result(self) -> Trial:
        # With givens to meet, the structure that meets them is worth keeping until it has been shrunk.
        if self._best.choices is None or not self._survey.problem.facts:
            self._as_plain_numbers()
        self._lower_dimensions()
        self._level_long_vectors()
        for _ in range(3):
            before = self._best
            self._simplify_choices()
            self._as_plain_numbers()
            if self._best.point == before.point:
                break
        return self._best

    def _attempt(self, choices: Choices, tries: int = 1) -> bool:
        if self._survey.run.work < 0:
            return False
        trial = self._survey.retry(choices, tries, self._is_subtle)
        if trial is None or trial.found.outcome is not self._best.found.outcome:
            return False
        if self._cost(trial) > self._cost(self._best):
            return False
        self._best = trial
        return True

    def _cost(self, trial: Trial) -> tuple[Fraction, int]:
        size = sum((approximately(rough_value(s, trial.point)) or Fraction(0) for s in self._sizes), Fraction(0))
        return size, sum(len(plain(term)) for term in trial.point.values())

    def _as_plain_numbers(self) -> None:
        """Choose the entries themselves, rather than a structure or a root that gave them."""
        numbers: dict[Key, Fraction] = {}
        picks: dict[Key, int] = {"aim": 0}
        for symbol in self._best.point:
            found = None if symbol.role or symbol.random else rough_value(symbol, self._best.point)
            key = symbol.identity
            if isinstance(found, Matrix) and matrices.is_exact(found):
                numbers |= {(key, i, j): fraction(x) for i, row in enumerate(found.rows) for j, x in enumerate(row)}
                numbers[key, "scale"], picks[key, "structure"] = Fraction(1), 0
            elif (x := approximately(found)) is not None:
                numbers[key], numbers[key, 0, 0], numbers[key, "scale"] = x, x, Fraction(1)
                picks[key, "π"] = picks[key, "structure"] = 0
        start = self._best.choices or self._survey.sampler.choices(0, Mood.SMALL)
        self._attempt(start.edited(numbers, picks))

    def _lower_dimensions(self) -> None:
        """Other entries may fail in a dimension where these do not, so each is tried afresh a few times."""
        for symbol in self._sizes:
            key = symbol.identity
            for size in range(1, 5):
                if not (choices := self._best.choices) or size >= choices.numbers.get(key, 0):
                    break
                if self._attempt(choices.edited({key: Fraction(size)})):
                    break
                for seed in range(8):
                    fresh = self._survey.sampler.choices(seed, Mood.GENERIC if seed % 3 == 2 else Mood.SMALL)
                    keys = [other.identity for other in self._sizes]
                    fresh.numbers = {k: choices.numbers[k] for k in keys if k in choices.numbers} | {
                        key: Fraction(size)
                    }
                    fresh.picks["aim"] = choices.picks["aim"]
                    if self._attempt(fresh, tries=6):
                        break

    def _level_long_vectors(self) -> None:
        """Too many entries to shrink one by one."""
        for symbol, term in self._best.point.items():
            if self._best.choices and len(children(term)) > 8:
                key = symbol.identity
                level: dict[Key, int] = {(key, "structure"): ANY_SHAPE.index(constant)}
                self._attempt(self._best.choices.edited({(key, 0, 0): Fraction(1)}, level))

    def _simplify_choices(self) -> None:
        for key in list(self._best.choices.used) if self._best.choices else ():
            choices = self._best.choices
            if choices is None or key not in choices.used:
                continue
            if key in choices.picks:
                any(self._attempt(choices.edited(picks={key: k})) for k in range(min(choices.picks[key], 4)))
            else:
                any(self._attempt(choices.edited({key: x})) for x in _simpler(choices.numbers[key], choices.used[key]))
                self._bisect(key)

    def _bisect(self, key: Key) -> None:
        """The least integer that fails, if those that do form a range."""
        choices = self._best.choices
        if choices is None or not choices.used.get(key):
            return
        good, bad = 0, int(choices.numbers[key])
        while abs(bad - good) > 1 and abs(bad) > 3:
            middle = (good + bad) // 2
            good, bad = (good, middle) if self._attempt(choices.edited({key: Fraction(middle)})) else (middle, bad)


def _simpler(x: Fraction, whole: bool) -> Iterator[Fraction]:
    near = [Fraction(trunc(x)), Fraction(trunc(x) + (1 if x > 0 else -1))]
    rounded = [from_digits(f"{float(x):.{digits}g}") for digits in range(1, 8)] if abs(x) < 10**100 else []
    options = [*_SIMPLEST, *near, x.limit_denominator(4), x.limit_denominator(10), *rounded, abs(x)]
    simpler = {y for y in options if _height(y) < _height(x) and (y.denominator == 1 or not whole)}
    return iter(sorted(simpler, key=_height))


def _height(x: Fraction) -> tuple[int, bool, Fraction]:
    return abs(x.numerator) + x.denominator + (x.denominator > 1), x < 0, x
