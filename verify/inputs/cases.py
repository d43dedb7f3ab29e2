"""A display with an `expect:` comment, as a task."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from verify.engine.task import Item, Task
from verify.evidence.result import Result, Verdict

if TYPE_CHECKING:
    from verify.decide.displays import StatedDisplay
    from verify.engine.checker import Checker


@dataclass(frozen=True)
class MarkdownCase(Task):
    """It gets one result, that of its worst step. Its last heading names it, and the others are its group."""

    display: StatedDisplay

    @property
    def name(self) -> str:
        return self.display.headings[-1] if self.display.headings else f"line {self.display.place.line}"

    def run(self, checker: Checker) -> Iterable[Item]:
        from verify.decide.claims import decided
        from verify.decide.places import at, in_files

        links = self.display.links()
        # A failure that was expected needs no repair, but a page still wants the plot that comes with one.
        mends = checker.options.plots or not self.display.expected.is_finding
        worst, result = decided([link.reading for link in links], checker, mends)
        yield self._labelled(in_files(at(result, links[worst].sign, links[worst].span), self.display.lines))

    def unfinished(self, reason: str) -> Result:
        return self._labelled(Result(Verdict.OPEN, reason, place=self.display.place))

    def _labelled(self, result: Result) -> Result:
        extra = {**result.extra, "group": [*self.display.headings[:-1]], "title": self.name}
        return replace(result, id=self.name, expected=self.display.expected, extra=extra)
