"""Congruences, remainders and divisibility."""

from verify.elaborate.formula.reader import Reader, rational, stop
from verify.syntax.layout import Form, Node, Row, has_sign, split, text_of, without_modulus
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.syntax.layout.vocabulary import ADDITIVE, BIG, MODULI
from verify.terms import Kind, Term, apply, children, op_of, subterms


def congruence(reader: Reader, left: Row, sign: Node, right: Row, op: str) -> Term | None:
    r"""None unless a modulus governs the relation: `a \equiv b \pmod m`, or `a \equiv b \bmod m`."""
    is_equivalence = sign.sign == r"\equiv" and not has_sign(left, MODULI)
    second, modulus = _parted(right, is_equivalence)
    first, own = _parted(left, False)
    if not modulus:
        _doubt_equality(reader, left, sign, right)
    if not modulus or (own and own != modulus):
        return None
    if op not in ("eq", "ne"):
        raise stop("{} has no meaning in a congruence", sign)
    difference = reader.want(reader.formula(first) - reader.formula(second), Kind.INTEGER)
    if any(map(_divides_by, subterms(difference))):
        reader.guess("a quotient is one of real numbers, and not taken modulo anything")
    return apply(op, apply("mod", difference, reader.want(reader.formula(modulus), Kind.NATURAL)), 0)


def _parted(side: Row, is_equivalence: bool) -> tuple[Row, Row]:
    """The side without its modulus, and the modulus."""
    if is_equivalence and side[-1].bracket == SQUARE and side[-1].spaced:
        return side[:-1], side[-1].inside
    plain = split(side, MODULI)[0][0] if is_equivalence and has_sign(side, MODULI) else without_modulus(side)
    tail = side[len(plain) :]
    modulus = tail[1:] if not tail or tail[0].sign else tail[0].inside[1:]
    return (side, ()) if has_sign(modulus, MODULI) else (plain, modulus)


def _doubt_equality(reader: Reader, left: Row, sign: Node, right: Row) -> None:
    r"""`a = b \bmod m` and `a \equiv b \; (m)` may be congruences too."""
    is_reduced = has_sign(right, MODULI) and not has_sign(left, MODULI) and not has_sign(right[-3:], ADDITIVE)
    is_marked = right[-1].bracket in (ROUND, SQUARE) and len(right) > 1 and len(right[-1].inside) == 1
    is_marked = is_marked and (right[-2].form is Form.NUMBER or right[-1].spaced or right[-1].bracket == SQUARE)
    if (sign.sign == "=" and is_reduced) or (sign.sign == r"\equiv" and is_marked):
        reader.guess(f"`{text_of((*left, sign, *right))}` is an equality, not a congruence")


def _divides_by(term: Term) -> bool:
    return op_of(term) == "div" or (op_of(term) == "pow" and (rational(children(term)[1]) or 0) < 0)


def remainder(reader: Reader, row: Row) -> Term | None:
    r"""None unless a closing `\bmod m` reduces a whole sum, and not only its last term."""
    (dividend, *rest), signs = split(row, MODULI)
    if len(signs) != 1 or not has_sign(dividend, ADDITIVE | BIG) or has_sign(rest[0], ADDITIVE):
        return None
    options = [("narrow", "only the last term is reduced"), ("wide", f"all of `{text_of(dividend)}` is reduced")]
    is_signed = not has_sign(dividend[1:], ADDITIVE) and not has_sign(dividend, BIG)
    is_likely = has_sign(dividend, BIG) or signs[0].sign == r"\pmod"
    if is_signed or reader.choose(r"reach \bmod", dict(options[::-1] if is_likely else options)) == "wide":
        return apply("mod", reader.formula(dividend), reader.formula(rest[0]))
    return None


def divides(reader: Reader, row: Row) -> Term | None:
    r"""`a \mid b`, where both are whole numbers."""
    sides = split(row, (r"\mid",))[0]
    if len(sides) != 2 or not all(sides) or has_sign(row, (",", ";")):
        return None
    divisor, multiple = map(reader.formula, sides)
    letters = divisor.free | multiple.free
    if reader.context.stated and not divisor.free and letters <= reader.uses.seen.keys():
        return apply("eq", apply("mod", reader.want(multiple, Kind.INTEGER), divisor), 0)
    is_whole = all(symbol.kind <= Kind.INTEGER and not symbol.random for symbol in letters)
    return apply("eq", apply("mod", multiple, divisor), 0) if is_whole else None


def with_remainder(reader: Reader, left: Row, right: Row) -> Term | None:
    """`17 ÷ 5 = 3 R 2`."""
    numbers = [node.latex for node in (*left[::2], *right[::2])]
    if len(left) != 3 or len(right) != 3 or left[1].sign != "/" or not all(map(str.isdigit, numbers)):
        return None
    if (right[1].word or right[1].text).lower() not in ("r", "rem", "remainder"):
        return None
    dividend, divisor, quotient, rest = (reader.formula((node,)) for node in (*left[::2], *right[::2]))
    return apply("eq", dividend, divisor * quotient + rest)
