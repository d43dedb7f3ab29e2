"""Subscripts as indices: the entries of a matrix, and the members of a family."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from verify.elaborate.context import Key
from verify.elaborate.formula.reader import Reader, stop
from verify.elaborate.formula.shapes import is_column, is_vector
from verify.operators import kind_of, loose_shape
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, listed, text_of, transformed, walk
from verify.syntax.layout.nodes import ROUND
from verify.syntax.layout.vocabulary import ADDITIVE
from verify.terms import ONE, Kind, Role, Symbol, Term, apply

INDEX_LETTERS = frozenset([*"ijklmnt", r"\ell"])
_COUNT_LETTERS = INDEX_LETTERS | frozenset("dpqrsDKLMNT")
_TIMES = (r"\cdot", r"\times", "*")
_WHOLE_RANGE = (":", r"\cdot", r"\bullet", "*", ".")


def is_counter(reader: Reader, name: str) -> bool:
    """Whether the name is bound, or known, to be a whole number."""
    if name in reader.locals:
        return kind_of(reader.locals[name]) <= Kind.INTEGER
    symbol = reader.context.names.get((Role.VARIABLE, name))
    return isinstance(symbol, Symbol) and symbol.kind <= Kind.INTEGER


def may_index(reader: Reader, row: Row) -> bool:
    if is_name(row) and not row[0].has_scripts:
        return row[0].name in _COUNT_LETTERS or is_counter(reader, row[0].name)
    if not row or (len(row) == 1 and row[0].form not in (Form.NAME, Form.NUMBER, Form.BRACKET, Form.COMMAND)):
        return False
    return all(
        node.form is Form.NUMBER
        or node.form in (Form.BRACKET, Form.COMMAND)
        or node.sign in (*ADDITIVE, "/")
        or (node.sign in _TIMES and node is not row[0] and node is not row[-1])
        or node.name in _COUNT_LETTERS
        or (node.form is Form.NAME and is_counter(reader, node.name))
        for node in walk(row)
    )


def is_running(reader: Reader, row: Row) -> bool:
    """Whether the index is plainly one: it has a bound variable or arithmetic in it."""
    names = [node.name for node in walk(row) if node.name]
    if any(name in reader.locals and is_counter(reader, name) for name in names):
        return True
    if reader.context.stated and any(is_counter(reader, name) for name in names):
        return True
    # The t of β_t is one, in a formula where it has already picked from a family.
    if is_name(row) and any(
        isinstance(term, Symbol) and term.name == names[0] and one.slots for term, one in reader.indexed.items()
    ):
        return True
    return reader.in_ellipsis or (bool(names) and has_sign(row[1:], ADDITIVE))


def items(script: Row, count: int = 0) -> list[Row]:
    """The indices in a script: `ij` is two and `2i` one, unless `count` says how many there must be."""
    parts = listed(script)
    if len(parts) > 1 or count == 1 or has_sign(script, (*ADDITIVE, "/")):
        return parts
    if len(script) == 1 and script[0].form is Form.NUMBER and len(script[0].text) == count:
        return [(replace(script[0], text=digit),) for digit in script[0].text]
    is_multiple = len(script) == 2 and script[0].form is Form.NUMBER and script[0].text not in "01" and script[1].name
    return parts if is_multiple and not count else [(node,) for node in script]


def raised(node: Node) -> Row:
    """The `i` of `x^{(i)}`."""
    is_bracket = len(node.sup) == 1 and node.sup[0].bracket == ROUND and not node.sup[0].has_scripts
    return node.sup[0].inside if is_bracket else ()


class Pattern(NamedTuple):
    key: Key
    indices: tuple[Row, ...]


def patterns(reader: Reader, node: Node) -> list[Pattern]:
    """The ways to see the node as a member of a family, the likeliest first. Its superscript must be a label."""
    if len(node.sub) == 1 and not (node.sup or node.primes) and node.sub[0].latex in _COUNT_LETTERS:
        return [Pattern((Role.FAMILY, node.text + "_{#}"), (node.sub,))]  # by far the commonest
    ways = [items(node.sub), items(node.sub, 2), items(node.sub, 1)] if node.sub else [[]]
    if _is_a_product(reader, node):
        ways = [[node.sub]]
    upper = listed(raised(node)) if raised(node) else []
    found: dict[Key, Pattern] = {}
    for lower in dict.fromkeys(map(tuple, ways)):
        indices = tuple(row for row in (*lower, *upper) if may_index(reader, row))
        sub, sup = (",".join("#" if row in indices else _label(row) for row in part) for part in (lower, upper))
        name = node.text + "'" * node.primes + (f"_{{{sub}}}" if sub else "")
        name += f"^{{({sup})}}" if sup else f"^{{{text_of(node.sup)}}}" if node.sup else ""
        if indices:
            found.setdefault((Role.FAMILY, name), Pattern((Role.FAMILY, name), indices))
    return list(found.values())


def _is_a_product(reader: Reader, node: Node) -> bool:
    """Whether the sign in b_{2·k} multiplies. In y_{i·k} it stands for an index, and in I_{n×n} it gives a shape."""
    script = node.sub
    if not has_sign(script[1:-1], _TIMES) or has_sign(script, (",",)) or not is_running(reader, script):
        return False
    if has_sign(script, ADDITIVE):
        return True
    options = {"product": f"`{text_of(script)}` is a product", "indices": f"`{text_of(script)}` lists indices"}
    is_sequence = (Role.FAMILY, node.text + "_{#}") in reader.context.names
    is_likely = is_sequence or any(one.form is Form.NUMBER for one in script)
    if not is_likely and has_sign(script, (r"\times",)):
        return False
    options = options if is_likely else dict(reversed(options.items()))
    return reader.choose(f"index {text_of(script)}", options) == "product"


def _label(row: Row) -> str:
    r"""A dot for an index that is summed out. `\cdot` itself marks the indices in the name of a family."""
    return r"\bullet" if text_of(row) in (r"\cdot", ".") else text_of(row)


def pattern_of(reader: Reader, node: Node) -> Pattern | None:
    return next(iter(patterns(reader, node)), None) if node.sub or raised(node) else None


def index(reader: Reader, row: Row) -> Term:
    before, reader.in_ellipsis = reader.in_ellipsis, False
    term = reader.want(reader.formula(row), Kind.NATURAL)
    reader.in_ellipsis = before
    return term


def member(reader: Reader, family: Symbol, pattern: Pattern) -> Term:
    indices = [index(reader, row) for row in pattern.indices]
    for position, term in enumerate(indices):
        reader.indexed[term].slots.append((pattern.key[1], position))
    return apply("member", family, *indices)


def part_of(reader: Reader, whole: Term, script: Row) -> Term:
    """An entry, a row or a column."""
    rows, columns = loose_shape(whole)
    parts = items(script, 1 if is_vector(whole) else 2)
    if is_vector(whole) and len(parts) == 1:
        i = _index_into(reader, parts[0], rows if is_column(whole) else columns)
        return apply("entry", whole, i, 1) if is_column(whole) else apply("entry", whole, 1, i)
    if len(parts) != 2 or not all(parts):
        raise stop("the subscript {} names no entry; write `A_{ij}`, `A_{i,:}` or `A_{:,j}`", script)
    if parts[1][0].sign in _WHOLE_RANGE:
        return apply("row", whole, _index_into(reader, parts[0], rows))
    if parts[0][0].sign in _WHOLE_RANGE:
        return apply("column", whole, _index_into(reader, parts[1], columns))
    return apply("entry", whole, _index_into(reader, parts[0], rows), _index_into(reader, parts[1], columns))


def _index_into(reader: Reader, row: Row, size: Term) -> Term:
    term = index(reader, row)
    reader.indexed[term].extents.append((ONE, size))
    return term


def blanked(reader: Reader, row: Row) -> tuple[str, list[Row]]:
    """Its text without the bound names and the indices in it, and those. So I_k is one set, whatever k is called."""
    taken: list[Row] = []

    def blank(part: Row) -> Row:
        taken.append(part)
        return (Node(Form.NAME, r"\bullet"),)

    def script(part: Row) -> Row:
        is_index = has_sign(part[1:], ADDITIVE) and is_running(reader, part) and may_index(reader, part)
        return blank(part) if is_index else transformed(part, changed)

    def changed(node: Node) -> Row | None:
        stem = node.scripted(primes=node.primes)
        if node.name and node.latex in reader.locals:
            return blank((node,))
        is_moving = node.name and (stem.latex in reader.locals or (not node.sub and is_counter(reader, stem.latex)))
        head = blank((stem,))[0] if is_moving else replace(node, args=tuple(transformed(a, changed) for a in node.args))
        return (head.scripted(script(node.sub), script(node.sup), head.primes),)

    return text_of(transformed(row, changed)), taken
