"""Results in the terms of the protocol: diagnostics, hovers, hints and quick fixes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsprotocol import types
from pygls.workspace import PositionCodec

from verify.engine.task import Notice
from verify.evidence.result import Place, Result, Verdict
from verify.reports.locations import region_of
from verify.reports.wording import details, one_line, statement
from verify.terms import Span

_SOURCE = "lemmalint"
_SEVERITIES = {Verdict.REFUTED: types.DiagnosticSeverity.Error, Verdict.SUSPECT: types.DiagnosticSeverity.Warning}
_MARKS = {Verdict.PROVED: "✓", Verdict.TESTED: "(✓)"}


@dataclass(frozen=True)
class View:
    """The steps of one file. If that is not open, its `lines` are not at hand, and each step brings its own."""

    uri: str
    steps: Sequence[tuple[Result, Place]]
    lines: Sequence[str]
    codec: PositionCodec
    suffix: str = ""

    def diagnostics(self) -> list[types.Diagnostic]:
        return [self._diagnostic(step, place) for step, place in self.steps if step.verdict.is_finding]

    def warning(self, notice: Notice, path: str) -> types.Diagnostic:
        """On its line, if it names one of this file."""
        own = re.match(rf"{re.escape(path)}:(?:(\d+):)? (.*)", notice.message, re.DOTALL)
        line = min(int(own[1] or 1), len(self.lines)) if own else 1
        where = self._range(Span(line, 1, line, len(self.lines[line - 1]) + 1))
        text = one_line(own[2] if own else notice.message)
        return types.Diagnostic(where, text, types.DiagnosticSeverity.Information, source=_SOURCE)

    def hover(self, position: types.Position) -> types.Hover | None:
        """Of the step whose sign is the last before the position; on a first member, of the step that follows."""
        here = position.line, position.character
        near = [one for one in self.steps if one[1].span[0] <= position.line + 1 <= one[1].span[1]]
        ranges = sorted(((self._range(_whole(place), place), step) for step, place in near), key=_start)
        ranges = [one for one in ranges if one[0].start.line <= position.line <= one[0].end.line] or ranges
        if not ranges:
            return None
        where, step = [ranges[0], *(one for one in ranges if _start(one) <= here)][-1]
        rows = [(step.verdict.value, statement(step)), *details(step)]
        text = "\n".join(f"{label:7} {one_line(line, 300)}" for label, lines in rows for line in lines.split("\n"))
        fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}"), where)

    def hints(self, shown: types.Range) -> list[types.InlayHint]:
        return [
            types.InlayHint(
                self._range(_whole(place)).end, _MARKS[step.verdict], tooltip=step.verdict.value, padding_left=True
            )
            for step, place in self.steps
            if step.verdict in _MARKS and shown.start.line <= place.span[1] - 1 and place.line - 1 <= shown.end.line
        ]

    def actions(self, chosen: types.Range) -> Iterator[types.CodeAction]:
        for step, place in self.steps:
            region = region_of(step, place)
            first, last = min(place.line, region.line) - 1, place.span[1] - 1
            if step.verdict.is_finding and first <= chosen.end.line and chosen.start.line <= last:
                for title, span, text, is_sure in self._fixes(step, place):
                    edit = types.WorkspaceEdit({self.uri: [types.TextEdit(self._range(span), text)]})
                    found = [self._diagnostic(step, place)]
                    yield types.CodeAction(title, types.CodeActionKind.QuickFix, found, is_sure, edit=edit)

    def _fixes(self, step: Result, place: Place) -> Iterator[tuple[str, Span, str, bool]]:
        repair = step.repair
        if repair and repair.span and repair.new is not None:
            yield one_line(repair.summary[0].upper() + repair.summary[1:]), repair.span, repair.new, repair.is_sure
        if place.cell is not None:
            return
        start = next((k for k in range(place.span[0], 1, -1) if _ends_block(self.lines[k - 2])), 1)
        if repair and repair.given:
            comment = f"% given: {repair.given}" if self.suffix == ".tex" else f"<!-- given: {repair.given} -->"
            yield one_line(f"Add `given: {repair.given}`"), Span(start, 1, start, 1), f"{comment}\n", False
        row, text = self.lines[place.line - 1], "\n".join(self.lines[start - 1 : place.line])
        is_in_display = text.count("$$") % 2 or len(re.findall(r"(?<!\\)\\\[|\\begin", text)) > len(
            re.findall(r"\\\]|\\end", text)
        )
        if self.suffix == ".tex" or is_in_display:
            end = len(re.split(r"\s*(?<!\\)%", row.rstrip(), maxsplit=1)[0]) + 1
            yield "Ignore this row", Span(place.line, end, place.line, end), " % lemmalint: ignore", False
        else:
            end = len(row.rstrip()) + 1
            yield "Ignore this row", Span(place.line, end, place.line, end), " <!-- lemmalint: ignore -->", False

    def _diagnostic(self, step: Result, place: Place) -> types.Diagnostic:
        witness = [f"{label} {text}" for label, text in details(step) if label in ("at", "left", "right")]
        words = f"Try: {step.repair.summary}." if step.repair else step.reason
        message = one_line(f"{words} It fails: {'; '.join(witness)}." if witness else words)
        where = self._range(region_of(step, place), place)
        return types.Diagnostic(where, message, _SEVERITIES[step.verdict], step.verdict.value, source=_SOURCE)

    def _range(self, span: Span, place: Place | None = None) -> types.Range:
        def position(line: int, column: int) -> types.Position:
            text = (
                self.lines[line - 1]
                if line <= len(self.lines)
                else place.source
                if place and line == place.line
                else ""
            )
            units = self.codec.client_num_units(text[: column - 1]) + max(0, column - 1 - len(text))
            return types.Position(line - 1, units)

        return types.Range(position(span.line, span.column), position(span.end_line, span.end_column))


def _whole(place: Place) -> Span:
    return place.region or Span(place.line, 1, place.line, 1)


def _start(found: tuple[types.Range, Result]) -> tuple[int, int]:
    return found[0].start.line, found[0].start.character


def _ends_block(line: str) -> bool:
    """Whether a comment after it is outside any display, and still under the same heading."""
    return not line.strip() or bool(re.match(r"#{1,6} |\s*\\(?:chapter|(?:sub)*section|begin\{document)", line))
