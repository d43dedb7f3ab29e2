"""What the workers do for an editor."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from verify.engine.task import Item, Task
from verify.evidence.result import Result
from verify.inputs.documents import Document

if TYPE_CHECKING:
    from verify.engine.checker import Checker

_BEFORE, _AFTER = 20, 60  # the most lines of an excerpt, besides those that set something up
_SETS_UP = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|def|let|Declare\w+|NewDocumentCommand|newenvironment)\b|(?:%|<!--) *given:"
)
_HEADING = re.compile(r"#{1,6} |\s*\\(?:part|chapter|(?:sub)*section)\b")


@dataclass(frozen=True)
class Buffer(Document):
    """A document, with its passages in the order of their distance from a line."""

    near: int = 1

    def run(self, checker: "Checker") -> Iterable[Item]:
        from verify.decide.passages import PassageTask

        def distance(item: Item) -> float:
            lines = item.lines.values() if isinstance(item, PassageTask) else ()
            return min((abs(line.number - self.near) + 1e9 * (line.path != self.path) for line in lines), default=-1)

        return sorted(super().run(checker), key=distance)


@dataclass(frozen=True)
class Glance(Document):
    """The findings on the lines that were just edited, in an excerpt of the document."""

    lines: range = range(0)

    def run(self, checker: "Checker") -> Iterator[Item]:
        for item in super().run(checker):
            for output in item.run(checker) if isinstance(item, Task) else [item]:
                if isinstance(output, Result) and (place := output.place) and place.path == self.path:
                    if place.span[0] >= self.lines.stop:
                        return
                    yield from [output] * (output.verdict.is_finding and place.span[1] >= self.lines.start)


def excerpt(lines: list[str], edited: range) -> str:
    """With every line blank but the preamble, the paragraphs near the edit, and what sets up macros and givens."""
    body = next((k for k, line in enumerate(lines) if line.lstrip().startswith(r"\begin{document}")), 0)
    starts = [0, *(k + 1 for k, line in enumerate(lines) if not line.strip()), len(lines)]
    kept = [line if k <= body or _HEADING.match(line) else "" for k, line in enumerate(lines)]
    for start, end in pairwise(starts):
        is_near = edited.start - _BEFORE <= start < edited.stop or start < edited.start <= end
        if is_near or (start < edited.start and (not start or _SETS_UP.search("\n".join(lines[start:end])))):
            kept[start:end] = lines[start:end]
    return "\n".join(kept[: edited.stop + _AFTER])
