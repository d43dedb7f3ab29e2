"""The Kullback-Leibler divergence of two named laws of one kind or two vectors, and the total variation of vectors."""

import re
from collections.abc import Callable

from verify.elaborate.formula.probability.laws import is_named_law, law
from verify.elaborate.formula.reader import Cursor, Reader, stop
from verify.elaborate.formula.shapes import is_column
from verify.operators import is_scalar, loose_shape
from verify.syntax.layout import Row, listed, split
from verify.terms import ONE, Kind, Role, Term, apply

VARIATION = re.compile(r"\\mathrm\{TV\}|[dD]_\{(?:\\mathrm\{TV\}|\\text\{ TV \}|TV)\}")
_NAME = re.compile(r"\\mathrm\{KL\}|(?:D|\\mathrm\{D\})_\{(?:\\mathrm\{KL\}|\\text\{ KL \}|KL)\}")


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
    if all(
        is_named_law(row) and row[-1].bracket and (row[0].word or row[0].name[:1] == "\\") for row in (first, second)
    ):
        (p, _), (q, _) = law(reader, first), law(reader, second)
        is_known = p.op == q.op and p.op in _OF_LAWS and all(map(is_scalar, (*p.children, *q.children)))
        return _OF_LAWS[p.op](*p.children, *q.children) if is_known else None
    if not (pair := _columns(reader, first, second)):
        return None
    (p, q), k = pair, reader.placeholder("i", kind=Kind.INTEGER)
    share, other = apply("entry", p, k, 1), apply("entry", q, k, 1)
    return reader.close("sum", k, share * _log(share / other), ONE, loose_shape(p)[0])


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
