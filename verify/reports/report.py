"""What a report knows besides its results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from verify.engine.task import Unchecked
from verify.evidence.result import Result, Verdict

SUMMARY_ORDER = (Verdict.PROVED, Verdict.TESTED, Verdict.REFUTED, Verdict.SUSPECT, Verdict.OPEN)


@dataclass
class Tally:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    cases: int = 0  # results that have an expected verdict
    unexpected: int = 0
    errors: list[str] = field(default_factory=list)  # why each named file could not be read
    unchecked: list[Unchecked] = field(default_factory=list)

    def count(self, result: Result) -> None:
        self.verdicts[result.verdict] += 1
        self.cases += result.expected is not None
        self.unexpected += is_unexpected(result)

    def counting(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.count(result)
            yield result

    def status(self, strict: bool = False) -> int:
        """The exit status of `check`."""
        if self.errors:
            return 2
        return int(any(verdict.is_finding or (strict and verdict is Verdict.OPEN) for verdict in +self.verdicts))

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{self.verdicts[verdict]} {verdict}" for verdict in SUMMARY_ORDER)
        parts = [f"{counted(self.verdicts.total(), 'case' if self.cases else 'step')}: {counts}"]
        if self.cases:
            parts.append(f"{self.unexpected} not as expected" if self.unexpected else "all as expected")
        if self.errors:
            parts.append(f"{counted(len(self.errors), 'file')} could not be read")
        return "; ".join([*parts, *[f"not checked: {self.passed_over}"] * bool(self.unchecked)])

    @property
    def passed_over(self) -> str:
        return ", ".join(
            counted(number, role) for role, number in Counter(one.role for one in self.unchecked).most_common()
        )


@dataclass(frozen=True)
class Report:
    title: str = "lemmalint"
    strict: bool = False
    verbosity: int = 0  # -1 for failures alone, 1 for every step in full
    colour: bool = False
    tally: Tally = field(default_factory=Tally)
    documents: Sequence[str] = ()  # the paths that were named or found, even if they have no step

    def is_failure(self, result: Result) -> bool:
        """Whether this result fails the run."""
        if result.expected is not None:
            return is_unexpected(result)
        return result.verdict.is_finding or (self.strict and result.verdict is Verdict.OPEN)


def is_unexpected(result: Result) -> bool:
    return result.expected not in (None, result.verdict)


def counted(number: int, noun: str) -> str:
    head, to, rest = noun.partition(" to ")
    return f"{number} {head}{'' if number == 1 else 's'}{to}{rest}"
