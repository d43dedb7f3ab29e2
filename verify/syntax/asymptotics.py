"""A stated claim with an order of growth, as claims about the limit of a ratio."""

from collections.abc import Sequence

from verify.syntax.layout import Form, Node, Row, grouped, is_name, parse, split, text_of, unmarked
from verify.syntax.layout.nodes import BARS, ROUND

_ORDERS = {"O": "O", r"\mathcal{O}": "O", r"\mathrm{O}": "O", "o": "o", r"\Theta": "Θ"}


def is_approach(row: Row) -> bool:
    r"""`x \to 0`."""
    sides = split(row, (r"\to",))[0]
    return len(sides) == 2 and is_name(sides[0]) and bool(sides[1])


def as_limits(claim: Row, approaches: Sequence[Row]) -> Row | None:
    """For `f = g + O(h)`, where the claim or just one of the givens says what tends where."""
    row = tuple(node for node in unmarked(claim) if node.sign not in (",", "."))
    cut = next((k for k, node in enumerate(row) if node.form is Form.TEXT and node.text in ("as", "for")), len(row))
    sides, approaches = split(row[:cut], ("=",))[0], [row[cut + 1 :]] if row[cut:] else approaches
    if len(sides) != 2 or len(approaches) != 1 or not is_approach(approaches[0]) or len(right := sides[1]) < 2:
        return None
    rest, order, scale = right[:-2], _ORDERS.get(right[-2].latex), right[-1]
    if not order or scale.bracket != ROUND or scale.has_scripts or (rest and rest[-1].sign != "+"):
        return None
    error = (*sides[0], *((Node(Form.SIGN, "-"), grouped(rest[:-1], ROUND)) if rest[:-1] else ()))
    if any(node.latex in _ORDERS for node in error) or not text_of(error):
        return None

    def limit(top: Row, bottom: Row, ending: str) -> Row:
        ratio = (Node(Form.COMMAND, r"\frac", claim[0].token, (top, bottom)),)
        operator = parse(r"\lim")[0].scripted(approaches[0])
        return (operator, *(ratio if order == "o" else (grouped(ratio, BARS),)), *parse(ending))

    bounded = limit(error, scale.inside, "= 0" if order == "o" else r"< \infty")
    return (*parse("0 <"), *bounded) if order == "Θ" else bounded
