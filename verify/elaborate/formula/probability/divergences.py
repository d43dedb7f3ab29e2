"""The Kullback-Leibler divergence of two named laws, vectors or densities, and the total variation of vectors."""

import re
from collections.abc import Callable

from verify.elaborate.formula.probability.densities import NAMES
from verify.elaborate.formula.probability.laws import is_named_law, law, spelled
from verify.elaborate.formula.reader import Cursor, Reader, stop
from verify.elaborate.formula.shapes import is_column
from verify.operators import is_scalar, loose_shape
from verify.syntax.layout import Form, Node, Row, grouped, is_name, listed, parse, split, text_of
from verify.syntax.layout.nodes import ROUND
from verify.terms import ONE, Kind, Role, Term, apply

VARIATION = re.compile(r"\\mathrm\{TV\}|[dD]_\{(?:\\mathrm\{TV\}|\\text\{ TV \}|TV)\}")
_NAME = re.compile(r"\\mathrm\{KL\}|(?:D|\\mathrm\{D\})_\{(?:\\mathrm\{KL\}|\\text\{ KL \}|KL)\}")
_GIVEN = (r"\mid", ";")


def _log(x: Term) -> Term:
    return apply("log", x)


_OF_LAWS: dict[str, Callable[..., Term]] = {
    "normal_law": lambda m, v, n, w: (_log(w / v) + (v + (m - n) ** 2) / w - 1) / 2,
    "bernoulli_law": lambda p, q: p * _log(p / q) + (1 - p) * _log((1 - p) / (1 - q)),
    "exponential_law": lambda a, b: _log(a / b) + b / a - 1,
    "poisson_law": lambda a, b: a * _log(a / b) + b - a,
}


def divergence(reader: Reader, cursor: Cursor) -> Term | None:
    """In nats. On a page, any other is an unknown quantity."""
    node, bracket = cursor.peek(), cursor.peek(1)
    if VARIATION.fullmatch(node.latex) and reader.context.stated and bracket.bracket and not bracket.has_scripts:
        parts = listed(bracket.inside)
        if len(parts) == 2 and (pair := _columns(reader, *parts)):
            cursor.index += 2
            reader.guess("the total variation is half the sum of the gaps")
            return apply("norm", pair[0] - pair[1], 1) / 2
    if not (_NAME.fullmatch(node.latex) and bracket.bracket) or reader.context.is_declared((Role.FUNCTION, node.latex)):
        return None
    sides = split(bracket.inside, (r"\|",))[0]
    found = _between(reader, *sides) if len(sides) == 2 and all(sides) and not bracket.has_scripts else None
    if found is None and reader.context.stated and node.sub:
        raise stop("the divergence {} is read only between two named laws of one kind, or two vectors", (node, bracket))
    cursor.index += 2 * (found is not None)
    return found


def _between(reader: Reader, first: Row, second: Row) -> Term | None:
    first, second = spelled(reader, first), spelled(reader, second)
    if all(
        is_named_law(row) and row[-1].bracket and (row[0].word or row[0].name[:1] == "\\") for row in (first, second)
    ):
        (p, _), (q, _) = law(reader, first), law(reader, second)
        is_known = p.op == q.op and p.op in _OF_LAWS and all(map(is_scalar, (*p.children, *q.children)))
        return _OF_LAWS[p.op](*p.children, *q.children) if is_known else None
    if not (pair := _columns(reader, first, second)):
        return None if reader.context.stated else _of_densities(reader, first, second)
    (p, q), k = pair, reader.placeholder("i", kind=Kind.INTEGER)
    share, other = apply("entry", p, k, 1), apply("entry", q, k, 1)
    return reader.close("sum", k, share * _log(share / other), ONE, loose_shape(p)[0])


def _of_densities(reader: Reader, first: Row, second: Row) -> Term | None:
    """An integral where the page has such, or else a sum. Without the variable, it stays an unknown quantity."""
    shown = [split(row[1].inside, _GIVEN)[0][0] for row in (first, second) if len(row) == 2 and row[1].bracket]
    names = [text_of(row) for row in shown if is_name(row)] or [reader.context.arguments.get(first[0].latex, "")]
    pair = [_at(row, parse(names[0])) for row in (first, second)] if len({*names}) == 1 and names[0] else []
    if not (pair and all(pair)):
        return None
    sign, variable = reader.context.integrated.get(names[0]), parse(names[0])
    text = f"the divergence of `{text_of(first)}` from `{text_of(second)}`"
    options = {"written": f"{text} is {'an integral' if sign else 'a sum'}", "whole": f"{text} is kept whole"}
    if reader.choose("divergence", options) == "whole":
        return None
    body = parse(rf"{text_of(pair[0])} \log \frac{{{text_of(pair[0])}}}{{{text_of(pair[1])}}}")
    whole = (
        (sign, grouped(body), *parse(rf"\mathrm{{d}} {names[0]}"))
        if sign
        else (Node(Form.SIGN, r"\sum", sub=variable), grouped(body))
    )
    return reader.formula(whole)


def _at(density: Row, variable: Row) -> Row:
    """Of `q`, `q(z | x)` or `q(· | x)`."""
    if density[0].text not in NAMES or density[2:] or (density[1:] and not density[1].bracket):
        return ()
    inside = density[1].inside if density[1:] else variable
    inside = (*variable, *inside[1:]) if inside[:1] and inside[0].sign == r"\cdot" else inside
    return (density[0], grouped(inside, ROUND)) if inside[:1] == variable else ()


def _columns(reader: Reader, first: Row, second: Row) -> tuple[Term, Term] | None:
    """One that is a vector shows that the other is."""
    if not (reader.context.stated and len(first) == len(second) == 1):
        return None
    p, q = reader.formula(first), reader.formula(second)
    if all(map(is_scalar, (p, q))) or not all(is_scalar(one) or is_column(one) for one in (p, q)):
        return None
    for one in (p, q):
        reader.describe(one, "vector")
    return p, q
