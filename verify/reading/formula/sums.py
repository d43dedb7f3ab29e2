"""Sums, products and extremes over a range, and how far they reach."""

from verify.operators import is_scalar, loose_shape
from verify.reading.context import Slot
from verify.reading.formula import atoms, densities, logic
from verify.reading.formula.ranges import Index, free_in, ranges_of
from verify.reading.formula.reader import Cursor, Reader, joined_by, stop
from verify.reading.formula.shapes import alike, total, with_shape
from verify.reading.layout import Node, Row, listed, names_in, split, text_of
from verify.reading.layout.nodes import SQUARE
from verify.reading.layout.vocabulary import ADDITIVE, BIG, ORDERS
from verify.terms import INFINITY, ONE, TRUE, ZERO, Kind, Symbol, Term, apply, substitute

_OPERATORS = {r"\sum": "sum", r"\prod": "product", r"\bigwedge": "forall", r"\bigvee": "maximum", r"\bigoplus": "sum"}
_OPTIMA = {
    "max": "supremum",
    "sup": "supremum",
    "min": "infimum",
    "inf": "infimum",
    "argmax": "argmax",
    "argmin": "argmin",
}
_LISTED = {"sum": "add", "product": "mul", "forall": "and", "maximum": "max", "minimum": "min"}


def big_operator(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    if node.sign not in _OPERATORS:
        raise stop("{} is not read", node)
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
    members, signs = split(node.sub, (*ORDERS, "=", r"\in", r"\ne", ":"))
    if any(sign.sign == r"\in" for sign in signs) and members[-1] and members[-1][0].bracket == r"\{ \}":
        return True
    letters = {part[0].name for member in members for part in listed(member) if len(part) == 1}
    return bool(letters & set("ijkl")) or any(names_in(inner.sub) & letters for inner in body if inner.name)


def _interval(reader: Reader, node: Node) -> tuple[Row, list[Term]]:
    """The variables of an optimum, and its two limits if it has any."""
    members, signs = split(node.sub, (*ORDERS, r"\in"))
    match [sign.sign for sign in signs], members:
        case [], [subject]:
            return subject, []
        case [r"\le", r"\le"], [low, subject, high]:
            return subject, [reader.formula(low), reader.formula(high)]
        case [">" | r"\ge"], [subject, low] if _is_name(subject):
            return subject, [reader.formula(low), INFINITY]
        case [r"\in"], [subject, (region,)] if (
            region.name == r"\mathbb{R}" and not region.sub and "+" not in region.latex
        ):
            return subject, []
        case [r"\in"], [subject, (region,)] if (
            region.bracket == SQUARE and len(listed(region.inside)) == 2 and not region.sup
        ):
            return subject, [reader.formula(end) for end in listed(region.inside)]
        case [r"\in"], [subject, region]:
            return subject, [*atoms.ends_of(reader, region)]
    raise stop("the range of {} was not understood", node)


def _is_name(row: Row) -> bool:
    return len(row) == 1 and bool(row[0].name)


def _optimum(reader: Reader, cursor: Cursor, node: Node) -> Term:
    subject, limits = _interval(reader, node)
    parts = listed(subject)
    if not all(map(_is_name, parts)) or (len(parts) > 1 and node.word.startswith("arg")):
        raise stop("the variable of {} was not understood", node)
    variables = {text_of(part): reader.placeholder(text_of(part), loose_shape(reader.formula(part))) for part in parts}
    with reader.binding(variables, moving=True):
        body = _body(reader, cursor, list(variables), node)
    for variable in reversed(variables.values()):
        body = reader.close(_OPTIMA[node.word], variable, body, *limits)
    return body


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
    r"""Where `\prod_i a_i \prod_i b_i` ends. Unlike a sum, it matters whether a constant factor is inside."""
    row = cursor.term_at(cursor.index)
    for at, inner in enumerate(row):
        is_sign = inner.sign in (r"\cdot", r"\times", "/")
        starts_operator = inner.sign in BIG or (inner.word in _OPTIMA and bool(inner.sub))
        if not at or not (is_sign or starts_operator) or any(free_in(row[at:], name) for name in letters):
            continue
        head = row[at + 1] if is_sign and row[at + 1 :] else inner
        is_operator = head.sign in BIG or (head.word in _OPTIMA and bool(head.sub))
        if is_operator and names_in(head.sub) & set(letters):
            return cursor.index + at
        if is_operator or not reader.context.stated:
            text, rest = node.latex, text_of(row[at:])
            options = {"narrow": f"`{text}` ends before `{rest}`", "wide": f"`{text}` takes in `{rest}`"}
            return cursor.index + at if reader.choose(f"reach {text} {rest}", options) == "narrow" else None
    return None


def _over_ranges(reader: Reader, cursor: Cursor, node: Node, op: str) -> Term:
    indices, conditions = ranges_of(reader, node, cursor.term_at(cursor.index + (cursor.peek().sign in ADDITIVE)))
    with reader.binding({index.name: index.value for index in indices}):
        body = _body(reader, cursor, [index.name for index in indices], node)
        if conditions:
            condition = joined_by("and", [logic.conjunction(reader, row) for row in conditions])
            body = apply("cases", body, condition, _neutral(op, body, node), TRUE)
    for index in reversed(indices):
        if index.elements:
            terms = [substitute(body, {index.variable: element}) for element in index.elements]
            reader.spend(len(terms) * len(cursor.row))
            body = joined_by(_LISTED[op], alike(terms))
            continue
        limits = _limits(reader, index)
        if op == "sum" and index.is_whole:
            densities.marginals(reader, op, index.variable, index.value, body, limits)
        body = reader.close(op, index.variable, body, *limits)
    return body


def _neutral(op: str, body: Term, node: Node) -> Term:
    if op in ("maximum", "minimum"):
        raise stop("a condition under {} is not read", node)
    if op == "sum":
        return with_shape(ZERO, loose_shape(body))
    return ONE if is_scalar(body) else apply("identity", loose_shape(body)[0])


def _limits(reader: Reader, index: Index) -> tuple[Term, Term]:
    """An index without limits runs over what it indexes."""
    uses = reader.indexed.get(index.variable, [])
    if index.low is not None and index.high is not None:
        if index.low == ONE and not any("#" in symbol.name for symbol in index.high.free):
            reader.uses.ranges.append(("", [*uses, (index.low, index.high)]))
        return index.low, index.high
    low, high = extent(reader, index.name, uses)
    return index.low or low, index.high or high


def extent(reader: Reader, letter: str, uses: list[Slot | tuple[Term, Term]]) -> tuple[Term, Term]:
    reader.uses.ranges.append((letter, [*uses] or [(letter, 0)]))
    if not uses:
        reader.guess(f"`{letter}` runs from 1 to some number")
    for low, high in uses or [(letter, 0)]:
        if isinstance(low, Term) and isinstance(high, Term):
            return low, high
        if (low, high) in reader.context.extents:
            return reader.context.extents[low, high]
    return ONE, Symbol(f"N_{{{letter}}}", kind=Kind.NATURAL)
