"""Results that print, display in a notebook, and can be asserted."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.engine.records import Record, to_record
from verify.engine.task import Unchecked
from verify.evidence.result import Result
from verify.reports import FORMATS, Report, Tally, render
from verify.reports.text import block


class Step(Result):
    """The result for one step. It is true if the step is proved or tested."""

    def __bool__(self) -> bool:
        return self.verdict.is_confirmed

    def __repr__(self) -> str:
        return block(self)

    def record(self) -> Record:
        """As `--format jsonl` writes it."""
        return to_record(self)

    def _repr_html_(self) -> str:
        return Steps((self,))._repr_html_()


@dataclass(frozen=True, repr=False)
class Steps:
    """The results of a check, in order. It is true if `lemmalint check` would exit with status 0."""

    steps: tuple[Step, ...]
    errors: tuple[str, ...] = ()  # why each named file could not be read
    title: str = "lemmalint"
    unchecked: tuple[Unchecked, ...] = ()  # what the displays hold besides steps

    @property
    def findings(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.verdict.is_finding)

    @property
    def summary(self) -> str:
        return self._counted().tally.summary

    def render(self, format: str = "text") -> str:
        """The report in one of the command's formats."""
        if format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
        return "".join(render(format, self.steps, self._report()))

    def __bool__(self) -> bool:
        return not (self.findings or self.errors)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: int) -> Step:
        return self.steps[index]

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        from verify.reports.html import fragment

        return fragment(self.steps, self._counted())

    def _report(self) -> Report:
        return Report(self.title, tally=Tally(errors=[*self.errors], unchecked=[*self.unchecked]))

    def _counted(self) -> Report:
        report = self._report()
        for step in self.steps:
            report.tally.count(step)
        return report
