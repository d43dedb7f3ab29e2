r"""Indicators, such as `\mathbb{1}\{x > 0\}`."""

from verify.elaborate.formula import logic
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.naming.names import ONES
from verify.elaborate.formula.reader import Cursor, Reader
from verify.elaborate.formula.sets import membership
from verify.syntax.layout import Row, has_sign
from verify.syntax.layout.nodes import ARGUMENTS, CURLY
from verify.terms import Term, apply

_INDICATORS = (*ONES, "1", "I", r"\mathbb{I}", r"\mathbf{I}", r"\mathrm{I}", r"\chi", r"\mathrm{Ind}")


def indicator(reader: Reader, cursor: Cursor) -> Term | None:
    node, following = cursor.peek(), cursor.peek(1)
    if node.text not in _INDICATORS:
        return None
    event: Row = node.sub[0].inside if len(node.sub) == 1 and node.sub[0].bracket in ARGUMENTS else node.sub
    if logic.is_logical(event):
        cursor.take()
        return scripts.scripted(reader, apply("indicator", logic.conjunction(reader, event)), node.without_sub)
    if following.bracket not in ARGUMENTS or node.sup:
        return None
    if len(node.sub) == 1 and node.sub[0].bracket and has_sign(node.sub[0].inside, (",",)):
        value = membership(reader, reader.formula(following.inside), node.sub)
    elif not node.sub and (logic.is_logical(following.inside) or (node.text in ONES and following.bracket == CURLY)):
        value = logic.conjunction(reader, following.inside)
    else:
        return None
    cursor.index += 2
    return scripts.scripted(reader, apply("indicator", value), following)
