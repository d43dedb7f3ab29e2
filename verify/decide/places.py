"""From a document's own count of lines to places in files."""

import json
from collections.abc import Mapping
from dataclasses import replace

from verify.document.links import LINE_MARK, line_mark
from verify.document.statements import Statement
from verify.elaborate.formula import spans_in
from verify.elaborate.readings import Reading
from verify.evidence.result import Place, Repair, Result
from verify.operators import latex
from verify.sources import Line
from verify.syntax.layout import Row, text_of, walk
from verify.syntax.steps import Step
from verify.syntax.tokens import Token
from verify.terms import Span

_SHOWN = 2000  # characters of a line


def shown(line: Line) -> Line:
    return line._replace(text=line.text[:_SHOWN], columns=line.columns[: _SHOWN + 1])


def at(result: Result, sign: Token, span: tuple[int, int], right: Row = ()) -> Result:
    """With its place in the document's own count."""
    end = max((sign.end, sign.start, *(node.span[2:] for node in walk(right) if node.span)))
    return replace(result, place=Place("", sign.line, span, sign.column, region=Span(*sign.start, *end)))


def outlined(result: Result, statement: Statement, step: Step | None) -> Result:
    """With what a report needs in order to set the step as the document has it."""
    left, sign, right = (
        map(text_of, (step.left, step.row[len(step.left) :][:1], step.right)) if step else (result.read, "", "")
    )
    outline = {
        "headings": [*statement.headings],
        "theorem": statement.theorem,
        "left": left,
        "sign": sign,
        "right": right,
    }
    return replace(result, extra={**result.extra, "outline": outline})


def with_span(result: Result, reading: Reading) -> Result:
    """With the place of the part that its repair edits, if the author wrote that just once."""
    if not (result.repair and result.repair.old) or result.repair.span:
        return result
    spans = {span for term, span in spans_in(reading.step, reading.context) if latex(term) == result.repair.old}
    return replace(result, repair=replace(result.repair, span=spans.pop())) if len(spans) == 1 else result


def moved(result: Result, numbers: Mapping[int, int]) -> Result:
    """With each line that it names numbered anew."""

    def number(line: int) -> int:
        return numbers.get(line) or next(iter(numbers.values()))

    def shifted(span: Span | None) -> Span | None:
        return span and span._replace(line=number(span.line), end_line=number(span.end_line))

    place, repair = result.place, result.repair
    if place:
        span = number(place.span[0]), number(place.span[1])
        place = replace(place, line=number(place.line), span=span, region=shifted(place.region))
    repair = repair and replace(repair, span=shifted(repair.span))
    givens = tuple(replace(given, line=number(given.line)) if given.line else given for given in result.givens)
    reason = LINE_MARK.sub(lambda mark: line_mark(number(int(mark[1]))), result.reason)
    return replace(result, place=place, repair=repair, givens=givens, reason=reason)


def in_files(result: Result, lines: Mapping[int, Line]) -> Result:
    own = result.place
    assert own is not None
    line = lines.get(own.line) or next(iter(lines.values()))
    numbers = [line.number, *(lines[end].number for end in own.span if end in lines and lines[end].path == line.path)]
    end = own.region.end_column - 1 if own.region and own.region.end_line == own.line else None
    region, written = _raw(own.region, line.path, lines), line.text[own.column - 1 : end] if own.region else ""
    span = min(numbers), max(numbers)
    place = Place(line.path, line.number, span, own.column, shown(line).text, line.cell, region, written * bool(region))
    repair = result.repair and _in_its_file(result.repair, line, lines)
    result = moved(result, {key: other.number for key, other in lines.items()})
    return replace(result, place=place, repair=repair, reason=LINE_MARK.sub(r"line \1", result.reason))


def _in_its_file(repair: Repair, line: Line, lines: Mapping[int, Line]) -> Repair:
    span, new = _raw(repair.span, line.path, lines), repair.new
    if new is not None and line.cell is not None:
        old, new = (json.dumps(text, ensure_ascii=False)[1:-1] for text in (repair.old, new))
        repair = replace(repair, old=old)
    return replace(repair, span=span, new=new if span else None, is_sure=repair.is_sure and span is not None)


def _raw(span: Span | None, path: str, lines: Mapping[int, Line]) -> Span | None:
    """By the lines and columns of that file."""
    ends: list[int] = []
    for number, column in (span[:2], span[2:]) if span else ():
        if (line := lines.get(number)) and line.path == path and (line.cell is None or 0 < column <= len(line.columns)):
            ends += line.number, column if line.cell is None else line.columns[column - 1]
    return Span(*ends) if len(ends) == 4 else None
