"""Orders of growth. On a page each stands for some function of its class, of which nothing more is known."""

from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.reader import Cursor, Reader, Refused
from verify.syntax.layout import has_sign, names_in, text_of
from verify.syntax.layout.nodes import ROUND
from verify.terms import Role, Symbol, Term, apply

_ALWAYS = ("O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\tilde{\mathcal{O}}", "O_p", "o_p", "O_P", "o_P")
_OF_SIZES = (r"\Theta", r"\Omega", r"\omega")  # of other letters, these are mostly functions
_SYMBOLS = {name: Symbol(name, role=Role.FUNCTION, opaque=True) for name in (*_ALWAYS, *_OF_SIZES)}
ORDERS_OF_GROWTH = frozenset(_SYMBOLS.values())


def order(reader: Reader, cursor: Cursor) -> Term | None:
    node, bracket = cursor.peek(), cursor.peek(1)
    if node.latex not in _SYMBOLS or bracket.bracket != ROUND or not bracket.inside:
        return None
    if node.latex in _OF_SIZES:
        is_constant = text_of(bracket.inside) == "1" and node.text != r"\omega"
        if has_sign(bracket.inside, (",",)) or not (is_constant or names_in(bracket.inside) & {*"nN"}):
            return None
    if reader.context.stated:
        raise Refused(f"`{text_of((node, bracket))}` is an order of growth, not a value", node.token)
    cursor.index += 2
    return scripts.scripted(reader, apply("call", _SYMBOLS[node.latex], reader.formula(bracket.inside)), bracket)


def repeats_an_order(claim: Term) -> bool:
    """Whether the left side has one twice. On the right, the author may choose them to be the same."""
    pending, found = [*claim.children[:1]], list[Term]()
    while pending:
        if not ORDERS_OF_GROWTH.isdisjoint((part := pending.pop()).free):
            found += [part] * (part.op == "call" and part.children[0] in ORDERS_OF_GROWTH)
            pending += part.children
    return len(set(found)) < len(found)
