"""A document that is open in the editor, and what is known of it so far."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from verify.engine.task import Input, Notice, Output, Unchecked
from verify.evidence.result import Result, Verdict
from verify.terms import Span

_HALF_TYPED = re.compile(r"never closed|has no partner|lacks an argument|out of place|not read to its end|not checked:")


@dataclass(eq=False)
class Sheet:
    uri: str
    path: str
    suffix: str
    lines: list[str] = field(default_factory=list)
    version: int | None = None
    edited: range = range(1, 2)  # the lines of the latest change, from 1
    steps: list[Result] = field(default_factory=list)  # also those of the files that it includes
    notices: list[Notice] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    _flaws: int | None = None  # how many parts could not be read before the typing started

    @property
    def data(self) -> bytes:
        return "\n".join(self.lines).encode(errors="replace")

    def change(self, text: str, version: int | None) -> None:
        """The results on the lines that changed are dropped, and the later ones move with their lines."""
        old, new = self.lines, re.split(r"\r\n?|\n", text)
        same = _common(old, new)
        tail = _common(old[same:][::-1], new[same:][::-1])
        self.lines, self.version, self.edited = new, version, range(same + 1, max(len(new) - tail, same + 1) + 1)
        kept = []
        for step in self.steps:
            if not step.place or step.place.path != self.path or step.place.span[1] <= same:
                kept.append(step)
            elif step.place.span[0] > len(old) - tail:
                kept.append(_shifted(step, len(new) - len(old)))
        self.steps = kept

    def learn(self, outputs: Sequence[Output]) -> None:
        """From a part of a check. They take the place of what was known of their lines."""
        self.steps = self._merged(outputs, self.steps)

    def settle(self, outputs: Sequence[Output]) -> None:
        """From a whole check. A finding that half-typed TeX only hides is kept."""
        self.notices = [output for output in outputs if isinstance(output, Notice)]
        self.inputs = [output for output in outputs if isinstance(output, Input)]
        texts = [*(notice.message for notice in self.notices), *(o.reason for o in outputs if isinstance(o, Result))]
        flaws = sum(bool(_HALF_TYPED.search(text)) for text in texts)
        self._flaws = flaws if self._flaws is None else min(flaws, self._flaws)
        self.steps = self._merged(outputs, [s for s in self.steps if s.verdict.is_finding and flaws > self._flaws])

    def _merged(self, outputs: Sequence[Output], old: Iterable[Result]) -> list[Result]:
        results = [output for output in outputs if isinstance(output, Result)]
        seen = {_row(result) for result in results}
        decided = {_row(result) for result in results if result.verdict is not Verdict.OPEN}
        decided.update((output.path, output.line) for output in outputs if isinstance(output, Unchecked))
        return [*(step for step in old if _row(step) not in (decided if step.verdict.is_finding else seen)), *results]


def _row(step: Result) -> tuple[str, int] | None:
    return (step.place.path, step.place.line) if step.place else None


def _common(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((count for count, (one, other) in pairs if one != other), min(len(first), len(second)))


def _shifted(step: Result, by: int) -> Result:
    def moved(span: Span | None) -> Span | None:
        return span and span._replace(line=span.line + by, end_line=span.end_line + by)

    if not (by and (place := step.place)):
        return step
    place = replace(
        place, line=place.line + by, span=(place.span[0] + by, place.span[1] + by), region=moved(place.region)
    )
    return replace(step, place=place, repair=step.repair and replace(step.repair, span=moved(step.repair.span)))
