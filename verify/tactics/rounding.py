"""Decimals in a document are often rounded."""

from quicktions import Fraction

from verify.operators import ORDERS, is_scalar
from verify.syntax.layout import Form, walk
from verify.syntax.steps import Step
from verify.terms import Number, Term, apply, children, from_digits, op_of, rewrite


def decimals(step: Step) -> dict[Fraction, Fraction]:
    """Each decimal that may be rounded, with one unit in its last place. An operand such as 0.05 is exact."""
    sides = [[node.text for node in walk(side) if node.form is Form.NUMBER] for side in (step.left, step.right)]
    texts = [text for side in sides for text in side if len(text.lstrip("0.")) > 1 or len(side) == 1]
    texts = [text for text in texts if "." in text and len(text) < 200]
    units = {from_digits(text): Fraction(1, 10 ** len(text.partition(".")[2])) for text in texts}
    for text in sides[1] if step.is_approximate and len(sides[1]) == 1 and sides[1][0].isdigit() else ():
        units[from_digits(text)] = Fraction(10 ** (len(text) - len(text.rstrip("0") or "0")))
    return units


def within_rounding(claim: Term, units: dict[Fraction, Fraction], share: Fraction) -> Term | None:
    """That the sides differ by no more than moving each decimal by that share of its last unit would explain."""
    if claim.op in ("and", "or"):
        parts = [within_rounding(part, units, share) for part in claim.children]
        return apply(claim.op, *filter(None, parts)) if all(parts) else None
    if op_of(claim) != "eq" or not units or not all(map(is_scalar, children(claim))):
        return None
    left, right = children(claim)

    def effect(value: Fraction) -> Term:
        old, new = Number(value), Number(value + share * units[value])
        return apply("abs", rewrite(left - right, lambda part: new if part == old else part) - (left - right))

    return apply("le", apply("abs", left - right), apply("add", 0, *map(effect, units)))


def nearly(claim: Term) -> Term:
    """With each relation between numbers loosened by a fiftieth."""

    def loosened(part: Term) -> Term:
        if part.op not in ("eq", *ORDERS) or not all(map(is_scalar, part.children)):
            return part
        left, right = part.children
        return apply("or", part, apply("le", 50 * apply("abs", left - right), apply("max", apply("abs", right), 1)))

    return rewrite(claim, loosened)


def roughly(claim: Term, has_percent: bool) -> list[Term]:
    """The loose senses in which a number may be said to be its right side."""
    if op_of(claim) != "eq" or claim.free or not all(map(is_scalar, children(claim))):
        return []
    left, right = children(claim)
    gap = apply("abs", left - right)
    factor = children(right)[-1] if op_of(right) == "mul" else right
    is_power = op_of(factor) == "pow" and children(factor)[0] == Number(Fraction(10))
    is_round = is_power or (isinstance(right, Number) and right.value % 1000 == 0)
    is_whole = isinstance(left, Number) and isinstance(right, Number) and left.value % 1 and not right.value % 1
    prefixes = [apply("eq", left, unit**power * right) for unit in (1000, 1024) for power in (1, 2, 3)]
    senses = {
        apply("or", *prefixes): isinstance(right, Number),  # 4 · 1024 = 4, with "kB" in the prose
        apply("le", 20 * gap, apply("abs", right)): is_round,  # 1024 = 10³
        apply("lt", gap, 1): is_whole,  # 61.47 = 62
        apply("le", 100 * apply("abs", left - 100 * right), apply("abs", left)): has_percent,  # 45/50 · 100 = 90%
    }
    return [sense for sense, applies in senses.items() if applies]
