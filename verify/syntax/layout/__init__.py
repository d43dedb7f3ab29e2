"""The layout of a formula: what stands beside, above and inside what. It does not depend on any context."""

from collections.abc import Sequence

from verify.syntax.layout.brackets import unmarked
from verify.syntax.layout.builder import MAX_NESTING, Builder, too_deep
from verify.syntax.layout.lettering import with_words
from verify.syntax.layout.nodes import (
    Form,
    Node,
    Row,
    grouped,
    has_sign,
    is_name,
    lines_of,
    listed,
    names_in,
    split,
    text_of,
    transformed,
    walk,
    without_modulus,
)
from verify.syntax.layout.scope import free_in
from verify.syntax.layout.spelling import normalised
from verify.syntax.tokens import Token, Unreadable, tokenize

__all__ = [
    "MAX_NESTING",
    "Form",
    "Node",
    "Row",
    "free_in",
    "grouped",
    "has_sign",
    "is_name",
    "layout",
    "lines_of",
    "listed",
    "names_in",
    "parse",
    "split",
    "text_of",
    "transformed",
    "unmarked",
    "walk",
    "with_words",
    "without_modulus",
]

MAX_TOKENS = 20_000
_TOO_LONG = f"the formula is longer than {MAX_TOKENS:,} tokens"


def layout(tokens: Sequence[Token]) -> Row:
    """What cannot be read becomes a broken node. The marks that arrange a display stay, at the top level only."""
    try:
        if len(tokens) > MAX_TOKENS:
            raise Unreadable(_TOO_LONG, tokens[0])
        row = Builder(normalised(tokens)).row()
        level = row
        for _ in range(MAX_NESTING + 1):
            level = tuple(inner for node in level for part in node.rows for inner in part)
            if not level:
                return row
        raise too_deep(level[0].token)
    except Unreadable as error:
        return (Node(Form.BROKEN, error.reason, error.token or tokens[0]),)


def parse(latex: str) -> Row:
    if len(latex) > 10 * MAX_TOKENS:
        return (Node(Form.BROKEN, _TOO_LONG, Token(latex[0])),)
    return layout(tokenize(latex))
