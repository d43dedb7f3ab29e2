"""A step of row reduction, as an equation between matrices."""

import re
from collections.abc import Iterator

from verify.syntax.chains import Chain
from verify.syntax.layout import Form, Node, Row, grouped, listed, parse, split, text_of, transformed, unmarked
from verify.syntax.layout.nodes import ROUND, SQUARE

CUE = "row reduction"
SIGNS = (r"\to", r"\sim", r"\mapsto")
_ROW = re.compile(r"(?:\\mathrm\{)?[RrL]\}?_(\d)")
_ARROWS = (r"\to", r"\gets", r"\iff", "=", ":=", r"\mapsto")


def is_reduction(chain: Chain, is_spoken_of: bool) -> bool:
    """Whether arrows join its matrices. Only words, or a note on an arrow, show that rows are meant."""
    steps = [k for k, sign in enumerate(chain.signs) if sign.text in SIGNS]
    are_matrices = bool(steps) and all(_grid(member) for k in steps for member in chain.members[k : k + 2] if member)
    return are_matrices and (is_spoken_of or any(_ROW.search(chain.signs[k].note) for k in steps))


def as_equation(left: Row, note: str, right: Row) -> tuple[Row, Row, str] | None:
    """Its two sides, and what it was taken to say. None if the note is not understood."""
    if not (grid := _grid(left)) or not _grid(right):
        return None
    if not note.strip():
        rank, twice = parse(r"\operatorname{rank}"), parse("2")
        apart = (*rank, grouped(left, ROUND), Node(Form.SIGN, "+"), *rank, grouped(right, ROUND))
        return (*twice, *rank, grouped(_stacked([left, right], grid), ROUND)), apart, "the matrices have one row space"
    lines = enumerate(grid.args, 1)
    rows: dict[str, Row] = {str(k): (Node(Form.GRID, "pmatrix", grid.token, (line,)),) for k, line in lines}
    done = [_operate(rows, operation) for operation in _operations(note)]
    return (_stacked([*rows.values()], grid), right, f"`{note}` is done to the rows") if done and all(done) else None


def is_matrix(row: Row) -> bool:
    return (grid := _grid(row)) is not None and len(grid.args[0]) > 1


def _grid(row: Row) -> Node | None:
    inner = row[0].inside if len(row) == 1 and row[0].bracket in (ROUND, SQUARE) else row
    return inner[0] if len(inner) == 1 and inner[0].form is Form.GRID and not row[0].has_scripts else None


def _stacked(blocks: list[Row], like: Node) -> Row:
    return (Node(Form.GRID, "pmatrix", like.token, tuple((grouped(block),) for block in blocks)),)


def _operations(note: str) -> Iterator[Row]:
    yield from filter(None, listed(unmarked(parse(re.sub(r";|\\\\|\\q?quad", ",", note.replace(r"\substack", ""))))))


def _number(row: Row) -> str:
    return match[1] if (match := _ROW.fullmatch(text_of(row))) else ""


def _operate(rows: dict[str, Row], operation: Row) -> bool:
    """`R_2 - 3R_1`, with or without an arrow that names the row, or a swap. False if it is none of these."""
    sides, arrows = split(operation, _ARROWS)
    named = [_number(side) for side in sides if _number(side)]
    values = [side for side in sides if not _number(side)]
    used = [number for side in values for node in side if (number := _number((node,)))]
    if len(sides) > 2 or not {*named, *used} <= rows.keys():
        return False
    if len(named) == 2 and arrows[0].sign == r"\iff":
        rows[named[0]], rows[named[1]] = rows[named[1]], rows[named[0]]
        return True
    # Without an arrow, the first row is the one that changes, unless a factor shows that it is only added.
    is_plain = bool(values) and (len(used) == 1 or bool(_number(values[0][:1])))
    if len(values) != 1 or not used or not (named or is_plain):
        return False
    new = transformed(values[0], lambda node: (grouped(rows[k], ROUND),) if (k := _number((node,))) in rows else None)
    rows[(*named, *used)[0]] = new
    return True
