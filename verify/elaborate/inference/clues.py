"""What one name, or one node of a term, suggests about shapes."""

from itertools import pairwise

from verify.elaborate import context
from verify.elaborate.formula.naming.names import IDENTITIES
from verify.elaborate.formula.reader import rational
from verify.operators import LOEWNER_ORDERS, ORDERS
from verify.syntax.layout.vocabulary import words
from verify.terms import Symbol, Term, children, op_of

# Operators whose shape is that of their first argument, whose arguments have one shape, and which take only scalars.
LIKE_FIRST = words("neg div pow inverse conj matrix_power sqrt member call expectation conditional average")
LIKE_FIRST |= words("sum product integral antiderivative limit")
ALIKE = words("add hadamard eq ne inner") | {*LOEWNER_ORDERS}
OF_SCALARS = words("exp log logb sin cos tan tanh gamma factorial binomial max min floor ceil erf sign")
_OF_MATRICES = words("pow abs det trace rank inverse vec") | {*LOEWNER_ORDERS}


def letter_of(term: Term) -> str:
    return context.bare_letter(term.name) if isinstance(term, Symbol) else ""


def is_capital(term: Term) -> bool:
    return letter_of(term)[:1].isupper()


def is_bold(term: Term) -> bool:
    return isinstance(term, Symbol) and any(font in term.name for font in (r"\mathbf", r"\boldsymbol", r"\vec"))


def is_identity(term: Term) -> bool:
    return (
        isinstance(term, Symbol) and not term.role and context.letter_of(term.name) in IDENTITIES and term.name != "I_1"
    )


def head_of(term: Term) -> Term:
    """The part that decides the term's shape."""
    while op_of(term) in LIKE_FIRST:
        term = children(term)[0]
    return term


def has_capital(term: Term) -> bool:
    """Whether the term looks like a matrix. N is nearly always a count."""
    head = head_of(term)
    if op_of(head) in ("add", "mul"):
        return (all if op_of(head) == "add" else any)(map(has_capital, children(head)))
    return is_capital(head) and letter_of(head) != "N"


def shown_matrix(term: Term) -> list[Term]:
    """The symbols that have several columns, if they are not scalars."""
    op, args = op_of(term), children(term)
    if op == "mul":
        return [head_of(left) for left, right in pairwise(args) if has_capital(left) and not op_of(head_of(right))]
    return [head_of(args[0])] if op in _OF_MATRICES else []


def shown_scalar(term: Term) -> list[Term]:
    """The symbols that stand where only a scalar can."""
    op, args = op_of(term), children(term)
    has_number = any(rational(arg) is not None for arg in args) if op in ORDERS else any(map(rational, args))
    if op in OF_SCALARS or (has_number and (op == "add" or op in ORDERS)):
        return [symbol for arg in args for symbol in _scalar_parts(arg)]
    if op == "pow" and not has_capital(args[0]):
        return _scalar_parts(args[0]) + _scalar_parts(args[1])
    return _scalar_parts(args[1]) if op in ("div", "pow") else []


def _scalar_parts(term: Term) -> list[Term]:
    """The parts of a scalar that are scalars too. A product with a transpose or a bold letter may have vectors."""
    op, args = op_of(term), children(term)
    if op in ("neg", "member", "call", "div") or (op == "pow" and not has_capital(term)):
        return _scalar_parts(args[0])
    is_plain = op == "mul" and not any(op_of(arg) == "transpose" or any(map(is_bold, arg.free)) for arg in args)
    return [part for arg in args for part in _scalar_parts(arg)] if op == "add" or is_plain else [term]
