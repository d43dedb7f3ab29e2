"""From a document's own count of lines to places in files."""

from collections.abc import Mapping

from verify.evidence.result import Place
from verify.sources import Line
from verify.syntax.tokens import Token

_SHOWN = 2000  # characters of a line


def shown(line: Line) -> Line:
    return line._replace(text=line.text[:_SHOWN])


def place_of(sign: Token, span: tuple[int, int], lines: Mapping[int, Line]) -> Place:
    line = lines.get(sign.line) or next(iter(lines.values()))
    numbers = [line.number, *(lines[end].number for end in span if end in lines and lines[end].path == line.path)]
    return Place(line.path, line.number, (min(numbers), max(numbers)), sign.column, shown(line).text, line.cell)
