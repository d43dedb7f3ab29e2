"""A function that is built from others before it is applied."""

from dataclasses import replace

from verify.elaborate.formula.functions import standard
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.reader import SLOT, Cursor, Reader
from verify.operators import is_scalar
from verify.syntax.layout import Row, has_sign, split
from verify.syntax.layout.nodes import ROUND
from verify.terms import Role, Term


def composed(reader: Reader, cursor: Cursor) -> Term | None:
    r"""`(f \circ g)(x)`, and `(f + g)(x)` or `(fg)'(x)` of declared functions."""
    node, bracket = cursor.peek(), cursor.peek(1)
    if node.bracket != ROUND or bracket.bracket != ROUND or node.sub:
        return None
    functions = [
        inner for inner in node.inside if inner.name and reader.context.is_declared((Role.FUNCTION, inner.name))
    ]
    is_composition = has_sign(node.inside, (r"\circ",)) and all(
        len(part) == 1 and part[0].name and not reader.knows(part[0].name)
        for part in split(node.inside, (r"\circ",))[0]
    )
    if not is_composition and (not functions or any(inner.bracket for inner in node.inside)):
        return None
    cursor.index += 2

    def rule(x: Term) -> Term:
        with reader.binding({SLOT.text: x}):
            if not is_composition:
                around = replace(bracket.bare, args=((SLOT,),))
                return reader.formula(
                    tuple(n for inner in node.inside for n in ((inner, around) if inner in functions else (inner,)))
                )
            row: Row = (SLOT,)
            for part in reversed(split(node.inside, (r"\circ",))[0]):
                row = (*part, replace(bracket.bare, args=(row,)))
            return reader.formula(row)

    value = standard.differentiated(reader, node, rule, reader.formula(bracket.inside))
    return scripts.scripted(reader, value, bracket) if is_scalar(value) or bracket.has_scripts else value
