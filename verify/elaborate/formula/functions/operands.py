"""How far a standard function reaches, where no bracket settles it."""

from verify.elaborate.formula.naming import scripts
from verify.elaborate.formula.naming.names import IDENTITIES
from verify.elaborate.formula.reader import Cursor, Reader, stop
from verify.elaborate.formula.shapes import multiplied
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, names_in, text_of
from verify.syntax.layout.nodes import ARGUMENTS, GROUP, ROUND
from verify.syntax.layout.vocabulary import ADDITIVE, BIG, CIRCULAR
from verify.terms import Term

_ANGLES = (r"\theta", r"\vartheta", r"\phi", r"\varphi")  # `\cos\theta x` is x cos θ, unlike `\cos\omega t`
OF_MATRICES = {"tr": "trace", "det": "det", "rank": "rank", "vec": "vec", "Re": "re", "Im": "im"}


def operand(reader: Reader, cursor: Cursor, owner: Node) -> Term:
    r"""The argument of `\sin 2x` or `\log \det A`: one factor, and the letters that run on from it."""
    if cursor.peek().sign == "-" and cursor.peek(1).sign not in ADDITIVE and owner.word in CIRCULAR:
        cursor.take()
        return -operand(reader, cursor, owner)
    if cursor.peek().sign in ADDITIVE:
        return reader.addend(cursor)
    start, first = cursor.index, cursor.peek()
    if not cursor.at_factor:
        raise stop("{} lacks an argument", owner)
    factors = [reader.factor(cursor)]
    if first.word or first.sign in BIG:
        return factors[0]
    short = cursor.index
    while runs_on(reader, cursor):
        factors.append(reader.factor(cursor))
    if owner.word == "tr" and cursor.peek().bracket == ROUND and reader.reaches((owner, first), (cursor.peek(),), True):
        while cursor.peek().bracket == ROUND or runs_on(reader, cursor):
            factors.append(reader.factor(cursor))
    is_multiple = first.form is Form.NUMBER and len(factors) <= 3
    is_complete = owner.word in CIRCULAR and first.name in _ANGLES
    is_angle = (
        owner.word in CIRCULAR and not is_complete and not any(node.sup for node in cursor.row[start : cursor.index])
    )
    head, tail = (owner, *cursor.row[start:short]), cursor.row[short : cursor.index]
    scales_identity = owner.word in OF_MATRICES and not is_multiple and any(node.text in IDENTITIES for node in tail)
    is_doubtful = len(factors) > 1 and not (is_multiple or is_angle or owner.word in OF_MATRICES)
    if (is_doubtful or scales_identity) and not reader.reaches(
        head, tail, usually=not (scales_identity or is_complete)
    ):
        cursor.index = short
        return factors[0]
    usually = _takes_next(owner, cursor.row[start : cursor.index], cursor.peek()) if cursor.at_factor else None
    if usually is not None and reader.reaches(head + tail, (cursor.peek(),), usually):
        return multiplied([*factors, reader.factor(cursor)])
    slash, divisor = cursor.peek(), cursor.peek(1)
    if slash.sign == "/" and divisor.form in (Form.NAME, Form.NUMBER) and not divisor.word:
        is_half_angle = owner.word in CIRCULAR and divisor.form is Form.NUMBER
        if reader.reaches(head + tail, (slash, divisor), usually=is_half_angle):
            cursor.take()
            return multiplied(factors) / reader.factor(cursor)
    return multiplied(factors)


def _takes_next(owner: Node, taken: Row, node: Node) -> bool | None:
    r"""Whether the factor after an unbracketed argument is likely part of it, or None if it surely is not.

    It is in `\cos 2\pi (x + 1)` and `\log \frac1n \sum_i x_i`, and is not in `\log p (1 - p)`.
    """
    is_coefficient = taken[-1].form in (Form.NUMBER, Form.COMMAND)
    is_function = len(node.word) > 1 or (node.text in ("e", r"\mathrm{e}") and bool(node.sup))
    if node.spaced or taken[0].bracket or owner.word in OF_MATRICES or node.sign == r"\dots":
        return None
    if is_function and (not is_coefficient or owner.word in CIRCULAR or node.word == owner.word):
        return None
    if owner.word in CIRCULAR:
        return taken[-1].form is Form.NUMBER or taken[-1].name in (r"\pi", r"\omega")
    return taken[-1].command == r"\frac" and text_of(taken[-1].inside) == "1" and node.sign in (*BIG, r"\int")


def runs_on(reader: Reader, cursor: Cursor) -> bool:
    node = cursor.peek()
    if not node.name or len(node.word) > 1 or node.spaced or (node.text in ("e", r"\mathrm{e}") and node.sup):
        return False
    is_call = cursor.peek(1).bracket in ARGUMENTS and not reader.knows(node.text) and node.text != r"\pi"
    return not is_call


def goes_on(reader: Reader, node: Node, bracket: Node, following: Node) -> bool:
    r"""Whether the bracket is only the first factor of the argument: `\sin(n+1)x`, `\operatorname{tr}(A-B)^T C`."""
    if node.word in ("tr", "det", "rank") and scripts.is_transpose_mark(bracket.sup):
        return True
    if bracket.bracket != ROUND or bracket.sup or following.spaced or not has_sign(bracket.inside[1:], ADDITIVE):
        return False
    if node.word in CIRCULAR and following.name and not following.word and not following.sup:
        return reader.reaches((node, bracket), (following,), usually=names_in(bracket.inside) <= set("nmk"))
    return node.word == "tr" and following.bracket == ROUND and reader.reaches((node, bracket), (following,), False)


def takes_scripts(reader: Reader, node: Node, bracket: Node, following: Node) -> bool:
    r"""Whether the power in `\log (a/b)^n`, or the `!` in `\log (n-k)!`, is inside the function."""
    if not bracket.sup:
        return node.word in ("log", "ln", "lg") and following.sign == "!"
    is_trace = node.word == "tr" and (has_sign(bracket.inside, ADDITIVE) or text_of(bracket.sup) == "-1")
    if is_trace or (node.word in CIRCULAR and bracket.bracket == GROUP and is_name(bracket.inside)):
        return reader.reaches((node, bracket.bare), (Node(Form.SIGN, "{}", sup=bracket.sup),), usually=False)
    if node.word not in ("log", "ln", "lg") or (
        len(bracket.inside) == 1 and bracket.inside[0].form is not Form.COMMAND
    ):
        return False
    power = Node(Form.SIGN, "{}", sup=bracket.sup)
    return reader.reaches((node, bracket.bare), (power,), usually=not reader.context.stated)
