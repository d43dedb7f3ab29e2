"""Connectives and relations, from loose to tight."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from verify.elaborate.formula.congruences import congruence, with_remainder
from verify.elaborate.formula.dots.ellipses import DOTS, Run, listing
from verify.elaborate.formula.reader import SLOT, Reader, Refused, joined_by, stop
from verify.elaborate.formula.sets import membership, space
from verify.elaborate.formula.shapes import alike
from verify.operators import is_infinite, is_scalar, kind_of, loose_shape
from verify.syntax.layout import (
    Form,
    Node,
    Row,
    grouped,
    has_sign,
    is_name,
    listed,
    names_in,
    split,
    text_of,
    walk,
)
from verify.syntax.layout.nodes import BARS, CURLY
from verify.syntax.layout.vocabulary import ARROWS, CONNECTIVES, ORDERS, RELATIONS
from verify.syntax.tokens import Unreadable
from verify.terms import FALSE, ONE, TRUE, ZERO, Kind, Role, Symbol, Term, apply, children, op_of, subterms

COMPARING = {"=": "eq", ":=": "eq", "=:": "eq", r"\equiv": "eq", r"\ne": "ne", "<": "lt", r"\le": "le", ">": "gt"} | {
    r"\ge": "ge",
    r"\prec": "loewner_lt",
    r"\preceq": "loewner_le",
    r"\succ": "loewner_gt",
    r"\succeq": "loewner_ge",
}
LOGICAL = RELATIONS | ARROWS | CONNECTIVES | {r"\oplus", r"\forall"}
_WORDS = {"and": r"\land", "or": r"\lor", "not": r"\neg"}
_CONSTANTS = {r"\top": TRUE, r"\perp": FALSE} | {
    font % letter: value for letter, value in (("T", TRUE), ("F", FALSE)) for font in (r"\mathrm{%s}", r"\mathbf{%s}")
}
_DOUBLE_SIGNS = (r"\pm", r"\mp")
_PARITIES = {"even": 0, "is even": 0, "odd": 1, "is odd": 1}
_UP_TO_A_FACTOR = {r"\lesssim": 1, r"\gtrsim": -1}
_HIDDEN_FACTOR = 1000
_MAX_CHAIN = 40  # of a connective that nests

Expression = Callable[[Row], Term]


def is_logical(row: Row) -> bool:
    return any(node.sign in LOGICAL or (node.form is Form.TEXT and node.text in (*_WORDS, *_PARITIES)) for node in row)


def formula(reader: Reader, row: Row, expression: Expression) -> Term:
    row = tuple(
        replace(node, form=Form.SIGN, text=_WORDS[node.text])
        if node.form is Form.TEXT and node.text in _WORDS
        else node
        for node in row
    )
    if row[0].sign == r"\forall":
        return _for_all(reader, row)
    for signs in ((r"\iff",), (r"\implies", r"\to", r"\impliedby"), (r"\lor", r"\oplus"), (r"\land",)):
        parts, between = split(row, signs)
        if between:
            return _connected(reader, parts, between)
    if row[0].sign == r"\neg":
        return apply("not", _truth(reader, row[1:], row[0]))
    if row[-1].form is Form.TEXT and row[-1].text in _PARITIES:
        return apply(
            "eq", apply("mod", reader.want(reader.formula(row[:-1]), Kind.INTEGER), 2), _PARITIES[row[-1].text]
        )
    return _relations(reader, row) if has_sign(row, RELATIONS) else expression(row)


def _truth(reader: Reader, row: Row, beside: Node) -> Term:
    if not row:
        raise stop("{} lacks an operand", beside)
    return truth(reader, row)


def truth(reader: Reader, row: Row) -> Term:
    r"""A condition, or a quantity that is 0 or 1. In `a_n \to 0` and in `s \wedge t` for real times there is none."""
    term = _constant(reader, row) or reader.formula(row)
    for factor in children(term) if op_of(term) == "mul" else (term,):
        reader.want(factor, Kind.BOOLEAN)
    is_open = op_of(term) in ("", "member", "call", "mul") and term.free <= reader.uses.seen.keys() | _counters(term)
    is_open = is_open or any(symbol.opaque for symbol in term.free)
    is_binary = is_open or all(symbol.kind is Kind.BOOLEAN for symbol in term.free - _counters(term))
    if kind_of(term) is Kind.BOOLEAN or term in (ZERO, ONE) or (term.free and is_binary):
        return term
    raise stop("{} is neither true nor false", row)


def _counters(term: Term) -> set[Symbol]:
    """The letters in its indices and arguments."""
    picks = [part for part in subterms(term) if op_of(part) in ("member", "entry", "call")]
    return {symbol for pick in picks for index in children(pick)[1:] for symbol in index.free}


def _constant(reader: Reader, row: Row) -> Term | None:
    return _CONSTANTS.get(text_of(row)) if not reader.knows(text_of(row)) else None


def _connected(reader: Reader, parts: list[Row], signs: list[Node]) -> Term:
    kinds = {sign.sign for sign in signs}
    if kinds in ({r"\land"}, {r"\lor"}):
        op, binder = ("and", "forall") if kinds == {r"\land"} else ("or", "maximum")
        items = listing(reader, parts, lambda part: _truth(reader, part, signs[0]))
        return joined_by(op, [item.bound(reader, binder) if isinstance(item, Run) else item for item in items])
    if signs[-1].sign == r"\to" and not names_in(parts[-1]) and not _constant(reader, parts[-1]):
        raise stop(r"{} is read only as an implication; write a limit with `\lim`", signs[-1])
    terms = [_truth(reader, part, signs[0]) for part in parts]
    if len(signs) > _MAX_CHAIN:
        raise Refused(f"more than {_MAX_CHAIN} connectives stand in a row", signs[0].token)
    if kinds <= {r"\implies", r"\to"}:
        return reduce(lambda conclusion, premise: apply("implies", premise, conclusion), reversed(terms))
    if kinds == {r"\iff"} and len(terms) > 2:
        reader.guess(r"a row of `\iff` says that all its members agree")
        return apply("and", *(apply("iff", *pair) for pair in pairwise(terms)))
    result = terms[0]
    for sign, term in zip(signs, terms[1:], strict=True):
        op = {r"\iff": "iff", r"\lor": "or", r"\oplus": "xor"}.get(sign.sign, "implies")
        result = apply(op, term, result) if sign.sign == r"\impliedby" else apply(op, result, term)
    return result


def _for_all(reader: Reader, row: Row) -> Term:
    (head, *_), colons = split(row[1:], (":", ","))
    if not colons or len(head) < 3 or not head[0].name or head[1].sign != r"\in":
        raise stop(r"{} is read only as `\forall i \in \{1, \dots, n\}: …`", row[0])
    if (extent := space(reader, head[2:]).extent) is None:
        raise stop("{} is not a range of integers", head[2:])
    variable = reader.placeholder(head[0].name, kind=Kind.INTEGER)
    with reader.binding({head[0].name: variable}):
        return reader.close("forall", variable, reader.formula(row[len(head) + 2 :]), *extent)


def _relations(reader: Reader, row: Row) -> Term:
    members, signs = split(row, RELATIONS)
    links = [link(reader, *parts) for parts in zip(members, signs, members[1:], strict=False)]
    return joined_by("and", links)


def link(reader: Reader, left: Row, sign: Node, right: Row) -> Term:
    if not left or not right:
        raise stop("{} lacks a side", sign)
    if sign.sign in (r"\in", r"\notin"):
        term = joined_by("and", [_within(reader, reader.formula(part), right) for part in listed(left)])
        return term if sign.sign == r"\in" else apply("not", term)
    if sign.sign in _UP_TO_A_FACTOR and reader.context.stated and names_in(left) and names_in(right):
        low, high = map(reader.formula, (left, right)[:: _UP_TO_A_FACTOR[sign.sign]])
        reader.guess(f"`{sign.text}` hides a factor of {_HIDDEN_FACTOR} at most", is_partial=True)
        return compared(reader, "le", low, _HIDDEN_FACTOR * high)
    if sign.sign not in COMPARING or sign.has_scripts:
        raise Refused(f"`{sign.text}` is not a relation that can be decided", sign.token)
    if sign.sign == "=" and (division := with_remainder(reader, left, right)) is not None:
        return division
    if (congruent := congruence(reader, left, sign, right, COMPARING[sign.sign])) is not None:
        return congruent
    if sign.sign in ("=", r"\ne") and is_name(left) and has_sign(right, (",",)) and not has_sign(right, (DOTS,)):
        return link(
            reader, left, replace(sign, text=r"\in" if sign.sign == "=" else r"\notin"), (grouped(right, CURLY),)
        )
    if any(map(_is_doubled, (left, right))) and not reader.branch:
        op = "or" if sign.sign == "=" and _is_choice(reader, left, right) else "and"
        return apply(op, *(_on_branch(reader, branch, left, sign, right) for branch in ("upper", "lower")))
    return compared(reader, COMPARING[sign.sign], reader.formula(left), _right_side(reader, left, right))


def _right_side(reader: Reader, left: Row, right: Row) -> Term:
    r"""The F of `p \land \neg p \equiv F` is no letter."""
    if has_sign(left, CONNECTIVES) and text_of(right) in ("T", "F") and not reader.knows(text_of(right)):
        reader.guess(f"`{text_of(right)}` is a truth value")
        return TRUE if text_of(right) == "T" else FALSE
    return (has_sign(left, CONNECTIVES) and _constant(reader, right)) or reader.formula(right)


def _is_doubled(row: Row) -> bool:
    return any(node.sign in _DOUBLE_SIGNS for node in walk(row))


def _is_choice(reader: Reader, left: Row, right: Row) -> bool:
    r"""`y = \pm 1` says that one sign is right. `(\pm y)^2 = y^2`, or signs on both sides, make two claims."""
    is_root = len(left) == 1 and (left[0].command == r"\sqrt" or left[0].bracket == BARS) and not names_in(left)
    if is_root and not _is_doubled(left):
        return False  # √4 is one number, so ±2 says that it is both
    if not _is_doubled(left) or _is_doubled(right):
        return not _is_doubled(left)
    if has_sign(left, _DOUBLE_SIGNS) or left[0].command == r"\frac":
        return True
    reader.guess(r"the claim is for both signs of `\pm`")
    return False


def _within(reader: Reader, element: Term, row: Row) -> Term:
    """On a page, lying in a set of which nothing is known is an unknown property."""
    try:
        return membership(reader, element, row)
    except Unreadable as error:
        if reader.context.stated or len(row) > 2 or not row[0].name:
            raise
        reader.atoms[error.reason] = None
    bound = [reader.local(name) for name in sorted(names_in(row) & reader.locals.keys())]
    test = Symbol(rf"\mathbb{{1}}_{{{text_of(row)}}}", kind=Kind.BOOLEAN, role=Role.FUNCTION, opaque=True)
    return apply("eq", apply("call", test, element, *bound), 1)


def _on_branch(reader: Reader, branch: str, left: Row, sign: Node, right: Row) -> Term:
    if not reader.context.stated:
        reader.guess(r"`\pm` stands for each sign in turn")
    reader.branch = branch
    try:
        return link(reader, left, sign, right)
    finally:
        reader.branch = ""


def compared(reader: Reader, op: str, left: Term, right: Term) -> Term:
    left, right = alike([left, right])
    if op in ("lt", "le", "gt", "ge") and not is_scalar(left) and not is_infinite(right) and _is_square(left):
        reader.guess("an order between square matrices holds entry by entry")
    return apply(op, left, right)


def _is_square(term: Term) -> bool:
    rows, columns = loose_shape(term)
    return rows == columns


def conjunction(reader: Reader, row: Row) -> Term:
    """Conditions with commas between them, or one on several subjects: `x, y > 0`."""
    terms: list[Term] = []
    waiting: list[Row] = []
    for part in listed(row):
        members, signs = split(part, RELATIONS)
        if not signs and not is_logical(part) and has_sign(row, RELATIONS):
            waiting.append(part)
            continue
        if not waiting:
            terms.append(truth(reader, part))
        for item in listing(reader, [*waiting, members[0]]) if waiting else ():
            with reader.binding({SLOT.text: item.body if isinstance(item, Run) else item}):
                term = reader.formula((SLOT, *part[len(members[0]) :]))
            terms.append(replace(item, body=term).bound(reader, "forall") if isinstance(item, Run) else term)
        waiting = []
    bound = listed(row)[0] if len(listed(row)) == len(waiting) + 1 else ()
    for part in waiting:  # the b of `0 < a, b`
        if len(bound) < 3 or bound[-2].sign not in ORDERS or not (bound[-1].name and is_name(part)):
            raise stop("{} is not a condition", part or row)
        terms.append(truth(reader, (*bound[:-1], *part)))
    return joined_by("and", terms)


def step(reader: Reader, left: Row, sign: Node, right: Row) -> Term:
    return _connected(reader, [left, right], [sign]) if sign.sign in ARROWS else link(reader, left, sign, right)
