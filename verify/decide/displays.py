"""The displays under an `expect:` comment, which are the cases of a suite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.decide.places import at, in_files, shown
from verify.document.outliner import outline_of
from verify.document.statements import MEMORY, Statement, Use
from verify.elaborate.page.stated import from_the_page, stated_links
from verify.elaborate.statements import StatedLink
from verify.evidence.result import Place, Result, Verdict
from verify.sources import BadFile, Line, read_file
from verify.syntax.layout import Row, lines_of
from verify.syntax.steps import Step
from verify.syntax.tokens import Token
from verify.terms import Given


@dataclass(frozen=True)
class StatedDisplay:
    statement: Statement
    expected: Verdict
    said: Sequence[tuple[Row, Given]]  # what the page adds to its comments
    lines: Mapping[int, Line]

    @property
    def headings(self) -> tuple[str, ...]:
        return self.statement.headings

    @property
    def place(self) -> Place:
        row, line = self.statement.chain.row, self.statement.line
        start = (Step(row).token, lines_of(row)) if row else (Token("", line), (line, line))
        place = in_files(at(Result(Verdict.OPEN, ""), *start), self.lines).place
        assert place is not None
        return place

    def links(self) -> list[StatedLink]:
        return stated_links(self.statement, self.said)


def stated_displays(path: str | Path) -> list[StatedDisplay]:
    """Raises BadFile, also for a comment that makes no sense."""
    document = read_file(path)
    outline, displays = outline_of(document), []
    for line, message in outline.mistakes:
        raise BadFile(f"line {document.lines[line - 1].number}: {message}")
    for number, statement in enumerate(outline.statements):
        if statement.expected and statement.use is Use.CLAIM:
            said = from_the_page(statement, outline.statements[max(0, number - MEMORY) : number])
            used = (*statement.lines, *(given.line for _, given in said if given.line))
            lines = {line: shown(document.lines[line - 1]) for line in used}
            displays.append(StatedDisplay(statement, statement.expected, said, lines))
    return displays
