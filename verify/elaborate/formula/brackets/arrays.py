"""Vectors and matrices that list their entries."""

from dataclasses import replace

from verify.elaborate.formula.dots.ellipses import Run, column, is_dots, listing, stacked
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.reader import Reader, stop
from verify.elaborate.formula.shapes import blocks
from verify.operators import is_scalar, loose_shape
from verify.syntax.layout import Form, Node, Row, listed, split, text_of
from verify.syntax.layout import nodes as brackets
from verify.terms import ONE, Kind, Term, apply


def matrix(reader: Reader, node: Node) -> Term:
    lines = [[_without_stop(cell.inside) for cell in line] for line in node.args]
    if not lines or not all(cell for line in lines for cell in line):
        raise stop("the matrix {} has an empty entry", node)
    if not any(is_dots(cell) or text_of(cell) == r"\ddots" for line in lines for cell in line):
        return blocks(reader, [[reader.formula(cell) for cell in line] for line in lines])
    if len(lines) == 1:
        return _side_by_side(reader, listing(reader, lines[0]))
    rows = [
        line[0] if is_dots(line[0]) else (Node(Form.GRID, node.text, node.token, (cells,)),)
        for line, cells in zip(lines, node.args, strict=True)
    ]
    return column(reader, listing(reader, rows))


def _without_stop(cell: Row) -> Row:
    """The punctuation of the sentence often lands in the last entry."""
    return cell[:-1] if cell and cell[-1].sign in (".", ",") else cell


def from_tuple(reader: Reader, node: Node) -> Term:
    """Transposed, it was a row. Otherwise a list of scalars is a vector, and so a column."""
    items = listing(reader, listed(node.inside))
    row = _side_by_side(reader, items)
    if node.primes or scripts.is_transpose_mark(node.sup):
        return row
    text = node.bare.latex
    if loose_shape(row)[0] != ONE:
        reader.guess(f"`{text}` is its blocks side by side")
        return row
    options = {"column": f"`{text}` is a column", "row": f"`{text}` is a row"}
    return column(reader, items) if reader.choose(f"tuple {text}", options) == "column" else row


def tabulated(reader: Reader, node: Node) -> Term:
    """`(x_i)_{i=1}^n`."""
    (name, *start), _ = split(node.sub, ("=",))
    if len(name) != 1 or not name[0].name or len(start) != 1 or node.bracket == brackets.CURLY:
        raise stop("the sequence {} was not understood", node)
    k = reader.placeholder(name[0].name, kind=Kind.INTEGER)
    with reader.binding({name[0].name: k}):
        body = reader.formula(node.inside)
    return stacked(reader, Run(k, body, reader.formula(start[0]), reader.want(reader.formula(node.sup), Kind.NATURAL)))


def _side_by_side(reader: Reader, items: list[Term | Run]) -> Term:
    parts = [
        apply(
            "transpose",
            stacked(reader, item if is_scalar(item.body) else replace(item, body=apply("transpose", item.body))),
        )
        if isinstance(item, Run)
        else item
        for item in items
    ]
    return blocks(reader, [parts])
