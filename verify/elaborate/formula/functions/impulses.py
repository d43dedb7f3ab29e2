"""Dirac's impulse and the unit step, in a document that speaks of them, or shifts δ under a sum or integral."""

from verify.document.topics import Trade
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.reader import Cursor, Reader
from verify.syntax.layout import has_sign
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.terms import Kind, Role, Symbol, Term, apply

IMPULSE = Symbol(r"\delta", role=Role.FUNCTION, opaque=True)
_LETTERS = {r"\delta": Trade.IMPULSES, "u": Trade.STEPS}


def signal(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if node.latex not in _LETTERS or bracket.bracket not in (ROUND, SQUARE):
        return None
    is_shifted = node.text in reader.applied and has_sign(bracket.inside[1:], ("-",)) and bool(reader.locals)
    is_evident = node.text == r"\delta" and is_shifted and not reader.context.stated
    if not (is_evident or _LETTERS[node.latex] in reader.context.trades):
        return None
    if not bracket.inside or has_sign(bracket.inside, (",",)):
        return None
    title = "the unit step" if node.text == "u" else "the unit impulse"
    options = {"signal": f"`{node.text}` is {title}", "name": f"`{node.text}` is only a name"}
    if reader.choose(node.text, options, special="name") == "name":
        return None
    cursor.index += 2
    argument = reader.formula(bracket.inside)
    argument = reader.want(argument, Kind.INTEGER) if bracket.bracket == SQUARE else argument
    if node.text == "u" or bracket.bracket == SQUARE:
        value = apply("indicator", apply("ge" if node.text == "u" else "eq", argument, 0))
    else:
        value = apply("call", IMPULSE, argument)
    return scripts.scripted(reader, value, bracket)
