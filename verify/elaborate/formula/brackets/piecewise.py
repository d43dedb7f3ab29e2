"""A value that is given by cases."""

from verify.elaborate.formula import logic
from verify.elaborate.formula.reader import Reader, stop
from verify.elaborate.formula.shapes import alike
from verify.syntax.layout import Form, Node, Row
from verify.terms import TRUE, Term, apply

_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w.", "o/w")


def cases(reader: Reader, node: Node) -> Term:
    values, conditions = [], []
    for line in node.args:
        row = tuple(part for cell in line for part in cell.inside)
        cut = next((k for k, part in enumerate(row) if part.form is Form.TEXT), len(row))
        cut = min(cut, len(line[0].inside))
        values.append(reader.formula(_unpunctuated(row[:cut])))
        conditions.append(_condition(reader, _unpunctuated(row[cut:]), node))
    if not values:
        raise stop("{} has no case", node)
    return apply("cases", *(part for pair in zip(alike(values), conditions, strict=True) for part in pair))


def _unpunctuated(row: Row) -> Row:
    kept = [index for index, node in enumerate(row) if node.sign not in (",", ".", ";", ":")]
    return row[kept[0] : kept[-1] + 1] if kept else ()


def _condition(reader: Reader, row: Row, owner: Node) -> Term:
    words = row[0].text.lower().strip(", ").removesuffix(".") if row and row[0].form is Form.TEXT else ""
    if len(row) == 1 and (words in _OTHERWISE or f"{words}." in _OTHERWISE):
        return TRUE
    row = row[1:] if words in ("if", "for", "when", "whenever") else row
    if not row:
        raise stop("a line of {} has no condition", owner)
    return logic.conjunction(reader, row)
