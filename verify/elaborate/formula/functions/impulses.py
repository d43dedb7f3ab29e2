"""Dirac's impulse and the unit step, in a document that speaks of them."""

from verify.document.topics import Trade
from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.reader import Cursor, Reader, joined_by
from verify.kernel.forms import flattened, parts_of
from verify.operators import is_infinite
from verify.syntax.layout import has_sign
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.terms import ONE, ZERO, Role, Symbol, Term, apply

_IMPULSE = Symbol(r"\delta", role=Role.FUNCTION, opaque=True)
_LETTERS = {r"\delta": Trade.IMPULSES, "u": Trade.STEPS}


def signal(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if _LETTERS.get(node.latex) not in reader.context.trades or bracket.bracket not in (ROUND, SQUARE):
        return None
    if not bracket.inside or has_sign(bracket.inside, (",",)):
        return None
    title = "the unit step" if node.text == "u" else "the unit impulse"
    options = {"signal": f"`{node.text}` is {title}", "name": f"`{node.text}` is only a name"}
    if reader.choose(node.text, options, special="name") == "name":
        return None
    cursor.index += 2
    argument = reader.formula(bracket.inside)
    if node.text == "u" or bracket.bracket == SQUARE:
        value = apply("indicator", apply("ge" if node.text == "u" else "eq", argument, 0))
    else:
        value = apply("call", _IMPULSE, argument)
    return scripts.scripted(reader, value, bracket)


def sifted(reader: Reader, variable: Symbol, body: Term, limits: tuple[Term, Term]) -> Term | None:
    """The integral of δ(x − a) g(x), which is g(a) if a lies between the limits."""
    if _IMPULSE not in body.free:
        return None
    factors = parts_of(flattened(body), "mul")
    places = [k for k, factor in enumerate(factors) if _IMPULSE in factor.free]
    if places[1:] or factors[places[0]].children[:1] != (_IMPULSE,):
        return None
    addends = parts_of(factors[places[0]].children[1], "add")
    moving = [addend for addend in addends if variable in addend.free]
    if moving not in ([variable], [-variable]):
        return None
    rest = [addend for addend in addends if addend not in moving]
    rest = [_negated(addend) for addend in rest] if moving == [variable] else rest
    root, (low, high) = joined_by("add", rest or [ZERO]), limits
    inside = [apply("lt", *pair) for pair in ((low, root), (root, high)) if not any(map(is_infinite, pair))]
    reader.facts |= dict.fromkeys(inside)
    others = [factor for k, factor in enumerate(factors) if k not in places]
    return reader.substituted(joined_by("mul", others or [ONE]), {variable: root})


def _negated(term: Term) -> Term:
    return term.children[0] if term.op == "neg" else -term
