"""Sums, products and extremes over a range, and how far they reach."""

from collections.abc import Callable

from verify.elaborate.formula import logic
from verify.elaborate.formula.binders.ranges import Index, Ranges
from verify.elaborate.formula.binders.regions import Region
from verify.elaborate.formula.probability import densities
from verify.elaborate.formula.reader import Cursor, Reader, has_placeholder, joined_by, stop
from verify.elaborate.formula.shapes import alike, total, with_shape
from verify.elaborate.formula.uses import Indexed
from verify.operators import is_scalar, loose_shape
from verify.syntax.layout import Node, Row, free_in, has_sign, listed, names_in, split
from verify.syntax.layout.nodes import CURLY, SQUARE
from verify.syntax.layout.scope import is_binder
from verify.syntax.layout.vocabulary import ADDITIVE, ORDERS
from verify.terms import ONE, TRUE, ZERO, Kind, Symbol, Term, apply

_OPERATORS = {r"\sum": "sum", r"\prod": "product", r"\bigwedge": "forall", r"\bigvee": "maximum", r"\bigoplus": "sum"}
_OPTIMA = {
    "max": "supremum",
    "sup": "supremum",
    "min": "infimum",
    "inf": "infimum",
    "argmax": "argmax",
    "argmin": "argmin",
}
LETTERS = {r"\Pi": r"\prod", r"\Sigma": r"\sum"}
_LISTED = {"sum": "add", "product": "mul", "forall": "and", "maximum": "max", "minimum": "min"}


def is_spelled_with_a_letter(reader: Reader, cursor: Cursor) -> bool:
    r"""`\Sigma_{i=1}^n`, or a `\Pi_i` whose index nothing else binds and the next factor has."""
    node = cursor.peek()
    if node.text not in LETTERS or not node.sub or node.sub[0].latex not in tuple("ijk") or reader.knows(node.text):
        return False
    index, body = node.sub[0].latex, cursor.term_at(cursor.index + 1)
    if node.sub[1:]:
        return node.sub[1].sign == "=" and bool(body)
    is_loose = node.text == r"\Pi" and not reader.knows(index) and free_in(body, index)
    options = {"name": f"`{node.text}` is a name", "product": f"`{node.text}` is a product"}
    return is_loose and not reader.context.stated and reader.choose(node.text, options) == "product"


def big_operator(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    if node.sign not in _OPERATORS:
        raise stop("{} is not read", node)
    if not node.has_scripts and cursor.peek().sign == node.sign and len(names_in(cursor.peek().sub) & {*"ijkl"}) > 1:
        node = cursor.take()  # a double sum, with one range under both signs
    term = _over_ranges(reader, cursor, node, _OPERATORS[node.sign])
    return apply("mod", term, 2) if node.sign == r"\bigoplus" else term


def extreme(reader: Reader, cursor: Cursor) -> Term | None:
    node = cursor.peek()
    if node.word not in _OPTIMA or not node.sub:
        return None
    cursor.take()
    if not node.word.startswith("arg") and _is_discrete(reader, node, cursor.term_at(cursor.index)):
        return _over_ranges(reader, cursor, node, "maximum" if _OPTIMA[node.word] == "supremum" else "minimum")
    return _optimum(reader, cursor, node)


def _is_discrete(reader: Reader, node: Node, body: Row) -> bool:
    members, signs = split(split(node.sub, (";",))[0][0], (*ORDERS, "=", r"\in", r"\ne", ":"))
    if any(sign.sign == r"\in" for sign in signs) and (region := members[-1]) and region[0].bracket:
        if region[0].bracket == CURLY and has_sign(region[0].inside, (":", r"\mid")):
            return False
        if region[0].bracket == CURLY or (region[0].bracket == SQUARE and len(listed(region[0].inside)) == 1):
            return True
    if members[-1] and members[-1][0].name == r"\Delta":
        return False
    subjects = members[:1] if len(members) == 2 else members  # not the bound of `x \ge a_0`
    letters = {part[0].name for member in subjects for part in listed(member) if len(part) == 1} - {""}
    return bool(letters & set("ijkl")) or any(names_in(inner.sub) & letters for inner in body if inner.name)


def _optimum(reader: Reader, cursor: Cursor, node: Node) -> Term:
    region = Region(reader, node)
    with reader.binding(region.variables, moving=True):
        body = _body(reader, cursor, list(region.variables), node)
    return region.closed(_OPTIMA[node.word], body)


def _body(reader: Reader, cursor: Cursor, letters: list[str], node: Node) -> Term:
    """To the next sign that adds or subtracts, and further while an index occurs."""
    if not cursor.at_factor and cursor.peek().sign not in ADDITIVE:
        raise stop("nothing follows {}", node)
    if node.sign != r"\sum" and (end := _early_end(reader, cursor, letters, node)):
        row, cursor.index = cursor.row[cursor.index : end], end
        return reader.formula(row)
    terms = [reader.addend(cursor)]
    while cursor.peek().sign in ADDITIVE and any(free_in(cursor.term_at(cursor.index + 1), name) for name in letters):
        terms.append(reader.addend(cursor))
    return total(terms)


def _early_end(reader: Reader, cursor: Cursor, letters: list[str], node: Node) -> int | None:
    r"""Where `\prod_i a_i \prod_i b_i` ends. Unlike in a sum, it matters whether a constant factor is inside."""
    row = cursor.term_at(cursor.index)
    for at in range(1, len(row)):
        is_sign = row[at].sign in (r"\cdot", r"\times", "/")
        if not (is_sign or is_binder(row[at])) or any(free_in(row[at:], name) for name in letters):
            continue
        head = row[min(at + is_sign, len(row) - 1)]
        if is_binder(head) and not names_in(head.sub).isdisjoint(letters):
            return cursor.index + at
        if is_binder(head) or not reader.context.stated:
            return None if reader.reaches((node, *row[:at]), row[at:], usually=False) else cursor.index + at
    return None


def _over_ranges(reader: Reader, cursor: Cursor, node: Node, op: str) -> Term:
    ranges = Ranges(reader, node, cursor.term_at(cursor.index + (cursor.peek().sign in ADDITIVE)))
    reader.spend(len(ranges.indices) ** 3, node.token)
    values = {index.name: index.value for index in ranges.indices} | ranges.others
    with reader.binding(values):
        body = _body(reader, cursor, [*values], node)
        if ranges.conditions:
            condition = joined_by("and", [logic.conjunction(reader, row) for row in ranges.conditions])
            body = apply("cases", body, condition, _neutral(op, body, node), TRUE)
    for index in reversed(ranges.indices):
        if index.elements:
            terms = [reader.substituted(body, {index.variable: element}) for element in index.elements]
            body = joined_by(_LISTED[op], alike(terms))
            continue
        limits = _limits(reader, index)
        if op == "sum" and index.is_whole:
            densities.marginals(reader, op, index.variable, index.value, body, limits)
        body = reader.close(op, index.variable, body, *limits)
    return body


def for_each(reader: Reader, node: Node, row: Row, read: Callable[[], Term]) -> Term:
    """That what is read of the row holds at each index of the node's range."""
    ranges = Ranges(reader, node, row)
    if len(ranges.indices) != 1 or ranges.conditions or (index := ranges.indices[0]).elements:
        raise stop("the range under {} was not understood", node)
    with reader.binding({index.name: index.value} | ranges.others):
        body = read()
    return reader.close("forall", index.variable, body, *_limits(reader, index))


def _neutral(op: str, body: Term, node: Node) -> Term:
    if op in ("maximum", "minimum"):
        raise stop("a condition under {} is not read", node)
    if op == "sum":
        return with_shape(ZERO, loose_shape(body))
    return ONE if is_scalar(body) else apply("identity", loose_shape(body)[0])


def _limits(reader: Reader, index: Index) -> tuple[Term, Term]:
    """An index without limits runs over what it indexes."""
    indexed = reader.indexed[index.variable]
    if index.low is not None and index.high is not None:
        if index.low == ONE and not has_placeholder(index.high):
            reader.uses.ranges.append(("", Indexed(indexed.slots, [*indexed.extents, (ONE, index.high)])))
        return index.low, index.high
    if not indexed.slots and not indexed.extents:
        reader.guess(f"`{index.name}` runs from 1 to some number")
        indexed = Indexed([(index.name, 0)])
    reader.uses.ranges.append((index.name, indexed))
    known = [*indexed.extents, *filter(None, map(reader.context.extents.get, indexed.slots))]
    low, high = known[0] if known else unknown_extent(index.name)
    return index.low or low, index.high or high


def unknown_extent(letter: str) -> tuple[Term, Term]:
    return ONE, Symbol(f"N_{{{letter}}}", kind=Kind.NATURAL)
