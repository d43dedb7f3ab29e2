"""What a marker needs to know of each file: its first wrong step, and what the rest makes of it."""

from dataclasses import dataclass

from verify.evidence.result import Result
from verify.reports.report import counted


@dataclass
class Marks:
    steps: int = 0
    confirmed: int = 0
    first_wrong: int | None = None  # its line
    carried: int = 0  # later steps that follow from a wrong one
    wrong: int = 0

    def count(self, result: Result) -> None:
        self.steps += 1
        self.confirmed += result.verdict.is_confirmed
        self.carried += bool(result.extra.get("carried"))
        if result.verdict.is_finding and result.place:
            self.wrong += 1
            self.first_wrong = min(self.first_wrong or result.place.line, result.place.line)

    def line(self, path: str) -> str:
        if self.first_wrong is None:
            checked = f"{self.confirmed} of {counted(self.steps, 'step')} confirmed"
            return f"{path}: {f'no slip found, {checked}' if self.steps else 'no step was checked'}"
        parts = ["first wrong step"]
        parts += [f"{counted(self.carried, 'later step')} follow{'s' * (self.carried == 1)} from a slip"] * bool(
            self.carried
        )
        parts += [f"{counted(self.wrong - 1, 'more finding')}"] * (self.wrong > 1)
        return f"{path}:{self.first_wrong}: {'; '.join(parts)}"
