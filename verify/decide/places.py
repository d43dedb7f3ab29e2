"""From a document's own count of lines to places in files."""

from collections.abc import Mapping
from dataclasses import replace

from verify.document.links import LINE_MARK, line_mark
from verify.elaborate.formula import spans_in
from verify.elaborate.readings import Reading
from verify.evidence.result import Place, Result
from verify.operators import latex
from verify.sources import Line
from verify.syntax.tokens import Token

_SHOWN = 2000  # characters of a line


def shown(line: Line) -> Line:
    return line._replace(text=line.text[:_SHOWN])


def at(result: Result, sign: Token, span: tuple[int, int]) -> Result:
    """With its place in the document's own count."""
    return replace(result, place=Place("", sign.line, span, sign.column))


def with_span(result: Result, reading: Reading) -> Result:
    """With the place of the part that its repair edits, if the author wrote that just once."""
    if not (result.repair and result.repair.old):
        return result
    spans = {span for term, span in spans_in(reading.step, reading.context) if latex(term) == result.repair.old}
    return replace(result, repair=replace(result.repair, span=spans.pop())) if len(spans) == 1 else result


def moved(result: Result, numbers: Mapping[int, int]) -> Result:
    """With each line that it names numbered anew."""

    def number(line: int) -> int:
        return numbers.get(line) or next(iter(numbers.values()))

    place, repair = result.place, result.repair
    if place:
        place = replace(place, line=number(place.line), span=(number(place.span[0]), number(place.span[1])))
    if repair and (span := repair.span):
        repair = replace(repair, span=span._replace(line=number(span.line), end_line=number(span.end_line)))
    givens = tuple(replace(given, line=number(given.line)) if given.line else given for given in result.givens)
    reason = LINE_MARK.sub(lambda mark: line_mark(number(int(mark[1]))), result.reason)
    return replace(result, place=place, repair=repair, givens=givens, reason=reason)


def in_files(result: Result, lines: Mapping[int, Line]) -> Result:
    own = result.place
    assert own is not None
    line = lines.get(own.line) or next(iter(lines.values()))
    numbers = [line.number, *(lines[end].number for end in own.span if end in lines and lines[end].path == line.path)]
    place = Place(line.path, line.number, (min(numbers), max(numbers)), own.column, shown(line).text, line.cell)
    result = moved(result, {key: other.number for key, other in lines.items()})
    return replace(result, place=place, reason=LINE_MARK.sub(r"line \1", result.reason))
