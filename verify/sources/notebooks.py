"""The Markdown cells of a Jupyter notebook, with the line of the raw file on which each of their lines stands."""

import json
import re
from collections.abc import Iterator

from verify.sources.blocks import BadFile, Line

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<key>\s*+:)?')

_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.")


def markdown_cells(text: str, path: str) -> Iterator[list[Line]]:
    """Cells count from 1, code cells included. A code cell under `%%latex` or `%%markdown` is read too."""
    raws = text.split("\n")
    for number, cell in enumerate(_cells(text), 1):
        source = cell.get("source", [])
        parts = [_unmarked(part) for part in (source if isinstance(source, list) else [source])]
        is_magic = bool(parts) and parts[0][2].startswith(("%%latex", "%%markdown"))
        if _unmarked(cell.get("cell_type"))[2] != "markdown" and not is_magic:
            continue
        lines: list[Line] = []
        for raw, start, part in parts:
            columns = _columns(raws[raw - 1], start)
            for place, piece in enumerate(re.finditer(r"(?:^|(?<=\n)|(?<=\r)(?!\n))[^\r\n]*", part)):
                line = Line(path, raw, piece[0], number, columns[piece.start() : piece.end() + 1])
                if not place and lines and (before := lines.pop()).text:
                    line = before._replace(text=before.text + line.text, columns=() if line.text else before.columns)
                lines.append(line)
        yield lines


def _columns(line: str, start: int) -> list[int]:
    """Where each character stands in the raw line, for the string that opens there."""
    string = _STRING.match(line, start)
    return [match.start() + 1 for match in _CHARACTER.finditer(line, start + 1, string.end() if string else 0)]


def _cells(text: str) -> list[dict[str, object]]:
    """The JSON reader keeps no places, so each string goes in with its line and column in front."""
    line, counted, margin = 1, 0, 0

    def marked(string: re.Match[str]) -> str:
        nonlocal line, counted, margin
        margin = text.rfind("\n", counted, string.start()) + 1 or margin
        line, counted = line + text.count("\n", counted, string.start()), string.start()
        return string[0] if string["key"] else f'"{line} {counted - margin} {string[0][1:]}'

    try:
        json.loads(text)
        notebook = json.loads(_STRING.sub(marked, text))
    except (ValueError, RecursionError) as error:
        raise BadFile(f"the notebook is not valid JSON ({error})") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise BadFile("the notebook has no list of cells; save it in format 4")
    return cells


def _unmarked(value: object) -> tuple[int, int, str]:
    line, column, text = value.split(" ", 2) if isinstance(value, str) else ("1", "0", "")
    # A lone surrogate, which JSON allows, could not be printed later.
    return int(line), int(column), text.encode(errors="replace").decode()
