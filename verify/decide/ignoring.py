"""`lemmalint: ignore` comments, and the steps that they silence."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from verify.document.outliner import Outline
from verify.engine.task import IGNORED, Notice, Unchecked
from verify.evidence.result import Result
from verify.sources import Line

_GAP = 3  # lines from the last row of a display to a comment under its closer


@dataclass(frozen=True)
class Ignore:
    path: str
    line: int  # of the comment
    reason: str
    first: int  # of the lines that it covers, by their numbers in its file
    last: int

    def covers(self, result: Result) -> bool:
        place = None if result.verdict.is_confirmed else result.place
        return place is not None and place.path == self.path and place.line <= self.last and self.first <= place.span[1]


def ignores_in(outline: Outline, lines: Sequence[Line]) -> Iterator[tuple[int, Ignore]]:
    """Each with the number of a statement near it, or -1. One on a line with no formula covers the display above."""
    written = [one for one in outline.statements if not one.is_hint] if outline.ignores else []
    rows = sorted((line, one.number) for one in written for line in one.own_lines)
    for line, reason in outline.ignores:
        last, number = rows[at - 1] if (at := bisect_right(rows, (line, len(outline.statements)))) else (-_GAP, -1)
        first = last
        if last < line <= last + _GAP and (statement := outline.statements[number]).is_display:
            first = min(outline.statements[statement.formula].own_lines)
        elif last < line:
            first, last, number = line, line, -1
        yield number, Ignore(*lines[line - 1][:2], reason, lines[first - 1].number, lines[last - 1].number)


def silenced(outputs: Iterable[Result | Unchecked], ignores: Sequence[Ignore]) -> Iterator[Result | Unchecked | Notice]:
    used: set[Ignore] = set()
    for output in outputs:
        if isinstance(output, Result) and output.place and (covering := [one for one in ignores if one.covers(output)]):
            used.update(covering)
            text = " — ".join(filter(None, (output.plain, covering[0].reason)))
            output = Unchecked(IGNORED, output.place.path, output.place.line, text)
        yield output
    for one in (one for one in ignores if one not in used):
        yield Notice(f"{one.path}:{one.line}: `lemmalint: ignore` silences nothing; remove it")
