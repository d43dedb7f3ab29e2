"""Sets: the sort of their elements, and the conditions that the sort leaves unsaid."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from verify.elaborate.formula.dots.ellipses import Run, listing
from verify.elaborate.formula.naming.indices import index
from verify.elaborate.formula.reader import Reader, joined_by, rational, stop
from verify.elaborate.formula.shapes import alike
from verify.operators import is_infinite, is_scalar, kind_of, loose_shape, same_shape
from verify.operators.regions import simplex
from verify.syntax.layout import Form, Node, Row, free_in, has_sign, is_name, listed, split, text_of, walk
from verify.syntax.layout.nodes import CURLY, GROUP, ROUND, SQUARE
from verify.syntax.layout.vocabulary import RELATIONS
from verify.terms import FALSE, INFINITY, ONE, SCALAR, TRUE, ZERO, Kind, Shape, Symbol, Term, apply, as_term

_NUMBERS = {"R": Kind.REAL, "Q": Kind.REAL, "C": Kind.COMPLEX, "Z": Kind.INTEGER, "N": Kind.NATURAL}
_KINDS = {f"\\math{font}{{{letter}}}": kind for letter, kind in _NUMBERS.items() for font in ("bb", "bf", "rm")}
_PLAIN_SETS = {letter: rf"\mathbb{{{letter}}}" for letter in "RZN"} | {r"\mathrm{Re}": r"\mathbb{R}"}
_MATRIX_SPACES = ("M", r"\mathcal{M}", r"\mathbb{M}", r"\mathrm{M}", r"\mathrm{Mat}")
_SYMMETRIC = ("S", r"\mathbb{S}", r"\mathbf{S}", r"\mathcal{S}")
_SIGNS = {"+": "ge", "++": "gt", ">0": "gt", r"\ge0": "ge", "0": "ge", "-": "le", "<0": "lt", r"\le0": "le", "*": "ne"}


@dataclass(frozen=True)
class Space:
    kind: Kind = Kind.REAL
    conditions: Callable[[Term], list[Term]] = lambda element: []
    shape: Shape = SCALAR
    extent: tuple[Term, Term] | None = None  # of a set of consecutive integers
    elements: tuple[Term, ...] = ()  # of a set that lists them all


def membership(reader: Reader, element: Term, row: Row) -> Term:
    within = space(reader, row)
    if any(node.name.endswith("{Q}") and node.name in _KINDS for node in row):
        raise stop("whether a number lies in {} is not decided", row)
    if not same_shape(loose_shape(element), within.shape) or (within.kind < kind_of(element) is Kind.COMPLEX):
        raise stop("membership in {} is read only as a given", row)
    parts = within.conditions(element)
    if kind_of(element) > within.kind and not within.elements:
        if not is_scalar(element):
            raise stop("membership in {} is read only as a given", row)
        parts = [apply("integer", element), *([apply("ge", element, 1)] if within.kind is Kind.NATURAL else []), *parts]
    elif within.kind is Kind.BOOLEAN and kind_of(element) is not Kind.BOOLEAN:
        parts = [apply("or", apply("eq", element, 0), apply("eq", element, 1))]
    return joined_by("and", parts) if parts else TRUE


def space(reader: Reader, row: Row) -> Space:
    if (matrices := _of_matrices(reader, row)) is not None:
        return matrices
    if size := _size_of_simplex(reader, row):
        return Space(conditions=lambda p: simplex(p, Symbol("k", kind=Kind.INTEGER, serial=1)), shape=(size, ONE))
    parts, signs = split(row, (r"\cup", r"\setminus", r"\cap", "-"))
    if not all(len(part) == 1 for part in parts) or len(parts) > 20:
        raise stop("the set {} was not understood", row)
    result = _simple(reader, parts[0][0])
    for sign, part in zip(signs, parts[1:], strict=True):
        result = _combined(reader, sign.sign, result, parts[0] if sign is signs[0] else row[: row.index(sign)], part)
    return result


def _size_of_simplex(reader: Reader, row: Row) -> Term | None:
    r"""`\Delta_n`, `\Delta^{n-1}` and `\Delta([n])`."""
    if not row or row[0].text != r"\Delta" or reader.knows(row[0].latex) or (row[0].sub and row[0].sup):
        return None
    if len(row) == 2 and row[1].bracket == ROUND and not row[0].has_scripts:
        extent = space(reader, row[1].inside).extent
        return extent[1] if extent and extent[0] == ONE and not is_infinite(extent[1]) else None
    script = row[0].sub or row[0].sup
    size = script[:1] if text_of(script[1:]) == "-1" else row[0].sub
    return index(reader, size) if len(row) == 1 and is_name(size) else None


def _of_matrices(reader: Reader, row: Row) -> Space | None:
    r"""`M_n(\mathbb{R})` and `M_{m \times n}(\mathbb{C})`."""
    if len(row) != 2 or row[0].text not in _MATRIX_SPACES or not row[0].sub or row[1].bracket != ROUND:
        return None
    if text_of(row[1].inside) not in _KINDS or row[0].sup or row[1].has_scripts:
        return None
    size = row[0].sub
    sizes = size if has_sign(size, (r"\times", ",")) else (*size, Node(Form.SIGN, ","), *size)
    return _simple(reader, row[1].inside[0].scripted(sup=sizes))


def _combined(reader: Reader, sign: str, left: Space, first: Row, second: Row) -> Space:
    if sign == r"\cup":
        if left.kind is Kind.NATURAL and left.extent == (ONE, INFINITY) and text_of(second) == r"\{0\}":
            return _integers(ZERO, INFINITY)
        kind = max(left.kind, space(reader, second).kind, Kind.INTEGER)
        return Space(kind, lambda x: [apply("or", membership(reader, x, first), membership(reader, x, second))])

    def conditions(x: Term) -> list[Term]:
        if sign == r"\cap":
            return [*left.conditions(x), membership(reader, x, second)]
        if elements := space(reader, second).elements:
            return [*left.conditions(x), *(apply("ne", *alike([x, element])) for element in elements)]
        return [*left.conditions(x), apply("not", membership(reader, x, second))]

    return Space(left.kind, conditions, left.shape)


def _simple(reader: Reader, node: Node) -> Space:
    if reader.context.stated and node.name in _PLAIN_SETS and not reader.knows(node.name):
        node = replace(node, text=_PLAIN_SETS[node.name])
    if node.name in _SYMMETRIC and node.sup and text_of(node.sub) in ("+", "++"):
        size, op = index(reader, node.sup), "loewner_ge" if len(node.sub) == 1 else "loewner_gt"
        return Space(conditions=lambda a: [apply(op, *alike([a, ZERO]))], shape=(size, size))
    mark = text_of(node.sup).replace(" ", "")
    entries = _of_scalars(reader, node, mark if mark in _SIGNS and node.name else "")
    if not node.sup or (mark in _SIGNS and node.name):
        return entries
    is_crossed = len(node.sup) == 3 and node.sup[1].latex in ("x", "*")  # typed for the sign ×
    parts = [node.sup[:1], node.sup[2:]] if is_crossed else split(node.sup, (r"\times", ","))[0]
    sizes = [index(reader, part) for part in parts]
    if len(sizes) > 2:
        raise stop("{} has more than two dimensions", node)
    rows, columns, *_ = *sizes, ONE

    def conditions(x: Term) -> list[Term]:
        i, j = (reader.placeholder(name, kind=Kind.INTEGER) for name in "ij")
        each = entries.conditions(apply("entry", x, i, ONE if columns == ONE else j))
        each = each if columns == ONE else [reader.close("forall", j, part, ONE, columns) for part in each]
        return [reader.close("forall", i, part, ONE, rows) for part in each]

    return Space(entries.kind, conditions, (rows, columns))


def _of_scalars(reader: Reader, node: Node, raised: str) -> Space:
    if node.name in _KINDS:
        return _numbers(reader, node, raised)
    if node.bracket == CURLY:
        return _enumerated(reader, node)
    ends = split(node.inside, (",", ";"))[0] if node.bracket else []
    if node.bracket == SQUARE and len(ends) == 1:
        return _integers(ONE, index(reader, ends[0]))
    if node.bracket in (ROUND, GROUP) and len(ends) == 1:
        return space(reader, ends[0])
    if node.bracket in (ROUND, SQUARE, "( ]", "[ )") and len(ends) == 2:
        low, high = map(reader.formula, ends)
        tests = [("gt" if node.text[0] == "(" else "ge", low), ("lt" if node.text[-1] == ")" else "le", high)]
        return Space(conditions=lambda x: [apply(op, x, end) for op, end in tests if not is_infinite(end)])
    raise stop("the set {} was not understood", node)


def _numbers(reader: Reader, node: Node, raised: str) -> Space:
    kind, lowered = _KINDS[node.name], text_of(node.sub).replace(" ", "")
    if "Q" in node.name:
        reader.guess("a rational number is read as any real one")
    if kind <= Kind.INTEGER and not raised and (least := re.fullmatch(r"(>|\\ge)(\d{1,9})", lowered)):
        return _integers(as_term(int(least[2]) + (least[1] == ">")), INFINITY)
    if lowered == "0" and raised in ("+", "-"):
        lowered, raised = r"\ge0" if raised == "+" else r"\le0", ""
    # ℝ₀ has been used both for x ≠ 0 and for x ≥ 0.
    if lowered and (lowered not in _SIGNS or (lowered == "0" and kind is not Kind.NATURAL)):
        raise stop("the set {} was not understood", node)
    # ℝ⁺ and ℤ₊ leave out 0, and ℝ₊ has it.
    op = {"+": "gt", "-": "lt"}.get(raised, _SIGNS.get(lowered or raised, ""))
    op = "gt" if lowered == "+" and kind is not Kind.REAL else op
    op = {"ge": "gt", "le": "lt"}.get(op, op) if raised == "*" else op
    if kind is Kind.COMPLEX and op not in ("", "ne"):
        raise stop("the set {} was not understood", node)
    if kind is Kind.NATURAL or (kind is Kind.INTEGER and op in ("gt", "ge")):
        return _integers(ZERO if op == "ge" else ONE, INFINITY)
    if kind is Kind.INTEGER and not op:
        return _integers(-INFINITY, INFINITY)
    return Space(kind, lambda x: [apply(op, x, 0)] if op else [])


def _integers(low: Term, high: Term) -> Space:
    is_natural = (rational(low) or 0) >= 1
    tests = [*([] if low == ONE else [("ge", low)]), ("le", high)]
    return Space(
        Kind.NATURAL if is_natural else Kind.INTEGER,
        lambda x: [apply(op, x, end) for op, end in tests if not is_infinite(end)],
        extent=(low, high),
    )


def _enumerated(reader: Reader, node: Node) -> Space:
    (head, *_), bars = split(node.inside, (":", r"\mid"))
    if bars:
        return _built(reader, head, node.inside[len(head) + 1 :])
    rows = [row for part in listed(node.inside) for row in _both_signs(part)] if node.inside else []
    elements = listing(reader, rows)
    if len(elements) == 1 and isinstance(run := elements[0], Run) and run.body == run.variable:
        return _integers(run.low, run.high)
    terms = tuple(element for element in elements if isinstance(element, Term))
    if len(terms) < len(elements):
        raise stop("the set {} was not understood", node)
    if set(terms) == {ZERO, ONE}:
        return Space(Kind.BOOLEAN, elements=terms)
    kind = max([Kind.INTEGER, *map(kind_of, terms)])
    return Space(
        kind,
        lambda x: [joined_by("or", [apply("eq", *alike([x, term])) for term in terms]) if terms else FALSE],
        loose_shape(terms[0]) if terms else SCALAR,
        elements=terms,
    )


def _built(reader: Reader, head: Row, condition: Row) -> Space:
    r"""`\{t \in S : condition\}`."""
    name, *within = split(head, (r"\in",))[0]
    if not is_name(name) or len(within) > 1 or not all(has_sign(part, RELATIONS) for part in listed(condition)):
        raise stop("the set of {} was not understood", head or condition)
    outer = space(reader, within[0]) if within else Space()

    def conditions(x: Term) -> list[Term]:
        with reader.binding({text_of(name): x}):
            return [*outer.conditions(x), *(of_each_entry(part, loose_shape(x)[0]) for part in listed(condition))]

    def of_each_entry(part: Row, size: Term) -> Term:
        part = split(part, (r"\forall",))[0][0]
        subscripts = (text_of(node.sub) for node in walk(part) if node.text == name[0].text and not name[0].sub)
        letter = next((one for one in subscripts if one in tuple("ijk") and free_in(part, one)), "")
        k = reader.placeholder(letter or "i", kind=Kind.INTEGER)
        with reader.binding({letter: k} if letter else {}):
            return reader.close("forall", k, reader.formula(part), ONE, size) if letter else reader.formula(part)

    return Space(outer.kind, conditions, outer.shape)


def _both_signs(row: Row) -> list[Row]:
    return [(replace(row[0], text="-"), *row[1:]), row[1:]] if row and row[0].sign == r"\pm" else [row]
