"""Opaque atoms: what could not be read stands for an unknown value, the same wherever the same text does."""

from dataclasses import replace

from verify.elaborate.formula.naming.indices import blanked
from verify.elaborate.formula.reader import Cursor, Reader, Refused
from verify.syntax.layout import Form, Node, Row, names_in, text_of, walk
from verify.syntax.tokens import Unreadable
from verify.terms import Role, Symbol, Term, apply

# These do not stand for one value, so two of them need not be equal.
_VAGUE = (r"\dots", r"\vdots", r"\ddots", r"\pm", r"\mp", r"\infty", "?")


def atom(reader: Reader, cursor: Cursor, error: Unreadable) -> Term:
    """Take the factor at the cursor as an atom. What may be an operator takes the rest of its product along."""
    node, following = cursor.peek(), cursor.peek(1)
    if node.form in (Form.BRACKET, Form.GRID) or (node.form is Form.COMMAND and not _is_operator(node)):
        row: Row = (node,)
    elif node.name and following.bracket:
        row = (node, following)
    else:
        row = cursor.term_at(cursor.index)
    is_stray = node.form is Form.SIGN and node.sign not in (r"\sum", r"\prod", r"\int", r"\nabla", r"\partial", r"\#")
    if not row or is_stray or _is_vague(row[:1] if node.sign else row) or any(map(_is_damaged, walk(row))):
        raise Refused(error.reason, error.token)
    cursor.index += len(row)
    reader.atoms[error.reason] = None
    return opaque(reader, row)


def _is_operator(fraction: Node) -> bool:
    top = fraction.inside
    return len(top) == 1 and top[0].text in ("d", r"\mathrm{d}", r"\partial")


def _is_vague(row: Row) -> bool:
    return any(node.sign in _VAGUE or (node.form is Form.TEXT and "const" in node.text) for node in walk(row))


def _is_damaged(node: Node) -> bool:
    return node.form is Form.BROKEN and "unknown" not in node.text


def ends_of(reader: Reader, region: Row) -> tuple[Term, Term]:
    """Limits that stand for a region of which nothing is known."""
    reader.atoms[f"the range `{text_of(region)}` is not known"] = None
    low, high = (opaque(reader, (Node(Form.SIGN, end), *region)) for end in (r"\inf", r"\sup"))
    return low, high


def opaque(reader: Reader, row: Row) -> Term:
    """It depends on each bound variable that it names, and on all of them if it may hide one."""
    named = names_in(row)
    may_hide = any(node.form is Form.BROKEN for node in walk(row))
    may_expand = any((Role.VARIABLE, name) in reader.context.names for name in named)
    bound = [
        name
        for name in reader.locals
        if may_hide or any(name.startswith(other) for other in named) or (may_expand and name in reader.moving)
    ]
    reader.spend(len(row))
    is_chancy = any(symbol.random and symbol.name.partition("_")[0] in named for symbol in reader.context.symbols)
    name = text_of(row)
    if not bound:
        return Symbol(name, random=is_chancy, opaque=True)
    name, places = blanked(reader, row)
    hidden = [
        one for one in bound if may_hide or (may_expand and one in reader.moving) or one not in map(text_of, places)
    ]
    function = Symbol(rf"[{', '.join(hidden)} \mapsto {name}]", role=Role.FUNCTION, random=is_chancy, opaque=True)
    values = [*map(reader.formula, places), *map(reader.local, hidden)]
    return apply("call", function, *values) if values else replace(function, role=Role.VARIABLE)
