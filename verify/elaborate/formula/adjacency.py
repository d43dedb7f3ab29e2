"""What stands side by side is a product, but for these forms, which are or may be something else."""

from verify.elaborate.formula.reader import END, Cursor, Reader
from verify.syntax.layout import Form, Node, Row, has_sign, text_of
from verify.syntax.layout.nodes import CURLY, ROUND, SQUARE
from verify.syntax.layout.vocabulary import ADDITIVE, INFIX, RELATIONS, WORDS
from verify.terms import Role


def is_mixed(reader: Reader, whole: Node, fraction: Node) -> bool:
    parts = [text_of(part) for part in (*fraction.args, (whole,))]
    if fraction.command != r"\frac" or fraction.has_scripts or not all(part.isdigit() for part in parts):
        return False
    text = text_of((whole, fraction))
    options = [("mixed", f"`{text}` is a mixed number"), ("product", f"`{text}` is a product, not a mixed number")]
    is_proper = (len(parts[0]), parts[0]) < (len(parts[1]), parts[1]) and not fraction.spaced
    return reader.choose("mixed", dict(options if is_proper and reader.context.stated else options[::-1])) == "mixed"


def is_spelled_out(reader: Reader, cursor: Cursor) -> bool:
    r"""Whether the letters of a bare `tr`, `Re` or `\Delta x` are names that multiply."""
    node, following = cursor.peek(), cursor.peek(1)
    if not node.word:
        is_known = r"\Delta" in reader.locals or (Role.VARIABLE, r"\Delta") in reader.context.names
        if not is_known and reader.context.stated:
            reader.guess(f"`{node.bare.latex}` is one name")
        return is_known
    if node.word not in WORDS.values() and node.word != "pi":
        return False
    if node.word == "pi":
        return not reader.context.stated or reader.knows("p") or reader.knows("i")
    is_short = len(node.inside) == 2 and node.word not in ("ln", "tr")
    takes_nothing = (
        following is END or following.sign in INFIX - ADDITIVE or (following.sign in ADDITIVE and len(node.inside) == 2)
    )
    takes_nothing = takes_nothing or (is_short and (bool(node.sup) or not following.bracket))
    return takes_nothing or all(reader.knows(letter.text) for letter in node.inside)


def is_odd_product(first: Node, second: Node) -> bool:
    """`x2`, `e^2x` and `x(x > 0)` are products to TeX, but seldom to those who type them."""
    is_numbered = len(first.latex) == len(first.name) == 1 and second.latex.isdigit()
    power = first.sup[-1] if first.name == "e" and first.sup else END
    is_touching = (power.token.line, power.token.column + 1) == second.token.start
    is_cut_short = is_touching and second.name not in ("", "e") and not second.word
    is_condition = second.bracket == ROUND and has_sign(second.inside, RELATIONS)
    is_label = second.bracket == ROUND and second.spaced and text_of(second.inside).isdigit()
    return (
        is_numbered
        or is_condition
        or is_label
        or (is_cut_short and (power.form is Form.NUMBER or power.name in tuple("ij")))
    )


def may_round(row: Row, at: int) -> bool:
    """Whether `[x/2]` or `{2.5}` is a whole term that needs no bracket, and so may be a whole or fractional part."""
    node = row[at]
    is_term = not at or row[at - 1].sign in ADDITIVE
    if node.bracket not in (SQUARE, CURLY) or node.has_scripts or not is_term:
        return False
    is_single = len(row) == 1 or not has_sign(node.inside, ADDITIVE)
    return is_single and not has_sign(node.inside, RELATIONS | {","}) and Form.GRID not in {n.form for n in node.inside}
