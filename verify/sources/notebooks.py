"""The Markdown cells of a Jupyter notebook, with the line of the raw file on which each of their lines stands."""

import json
import re
from collections.abc import Iterator

from verify.sources.blocks import BadFile, Line

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<key>\s*+:)?')


def markdown_cells(text: str, path: str) -> Iterator[list[Line]]:
    """Cells count from 1, code cells included. A code cell under `%%latex` or `%%markdown` is read too."""
    for number, cell in enumerate(_cells(text), 1):
        source = cell.get("source", [])
        parts = [_unmarked(part) for part in (source if isinstance(source, list) else [source])]
        is_magic = bool(parts) and parts[0][1].startswith(("%%latex", "%%markdown"))
        if _unmarked(cell.get("cell_type"))[1] != "markdown" and not is_magic:
            continue
        lines: list[Line] = []
        for raw, part in parts:
            first, *rest = re.split(r"\r\n?|\n", part)
            before = lines.pop() if lines else Line(path, raw, "")
            lines.append(Line(path, before.number if before.text else raw, before.text + first, number))
            lines += (Line(path, raw, line, number) for line in rest)
        yield lines


def _cells(text: str) -> list[dict[str, object]]:
    """The JSON reader keeps no places, so each string goes in with its line number in front."""
    line, counted = 1, 0

    def marked(string: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, string.start()), string.start()
        return string[0] if string["key"] else f'"{line} {string[0][1:]}'

    try:
        json.loads(text)
        notebook = json.loads(_STRING.sub(marked, text))
    except (ValueError, RecursionError) as error:
        raise BadFile(f"the notebook is not valid JSON ({error})") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise BadFile("the notebook has no list of cells; save it in format 4")
    return cells


def _unmarked(value: object) -> tuple[int, str]:
    line, _, text = value.partition(" ") if isinstance(value, str) else ("1", "", "")
    # A lone surrogate, which JSON allows, could not be printed later.
    return int(line), text.encode(errors="replace").decode()
