"""A step whose dots follow no rule that can be written as a sum: what it says of a few terms."""

from collections.abc import Iterator
from dataclasses import replace

from verify.syntax.layout import Form, Node, Row, grouped, has_sign, names_in, split, text_of, walk
from verify.syntax.layout.vocabulary import ADDITIVE, INFIX

_DOTS = r"\dots"
_SEPARATORS = (",", "+", r"\cap", r"\cup", r"\cdot", r"\times", r"\otimes")
_COUNTS = frozenset("nkmdNKMT")
_LARGEST = 6


class _NoPattern(Exception):
    pass


def has_dots(row: Row) -> bool:
    return any(node.sign in (_DOTS, r"\vdots") for node in walk(row))


def members_of(name: Node, total: Row) -> Row:
    """The list (β₀, β₁, …, βₙ) for a bare β, if each term of the sum has just one such member."""
    if name.sub or not name.name:
        return ()
    items = [
        [one for one in term if one.sign == _DOTS or (one.name == name.name and one.sub)]
        for term in split(total, ("+",))[0]
    ]
    if any(len(item) != 1 or item[0].sup or item[0].primes for item in items):
        return ()
    if [text_of(item[0].sub) for item in items[:2]] not in (["0", "1"], ["1", "2"]):
        return ()  # in any other order, the list would be made to fit the step
    return (grouped(tuple(one for item in items for one in (Node(Form.SIGN, ","), *item))[1:], "( )"),)


def written_out(left: Row, right: Row) -> Iterator[tuple[Row, Row, str]]:
    """The two sides with no dots, and what was done to them."""
    shown = _shown(left), _shown(right)
    if shown[0] != left and shown[1] != right:
        yield *shown, "only the terms before the dots are compared"
    scripts = [node.sub for node in walk(left + right) if node.sub]
    counts = _COUNTS & frozenset().union(*map(names_in, scripts))
    size = 3 + max((int(text) for text in map(text_of, scripts) if text.isdigit() and len(text) < 3), default=1)
    for name in sorted(counts) if size <= _LARGEST else ():
        try:
            yield _expanded(left, name, size), _expanded(right, name, size), f"{name} = {size}"
        except _NoPattern:
            continue


def _shown(row: Row) -> Row:
    """Without the dots at the end of each sum."""
    row = row[:-2] if len(row) > 2 and row[-1].sign == _DOTS and row[-2].sign in ADDITIVE else row
    return tuple(replace(node, args=(_shown(node.inside),)) if node.bracket else node for node in row)


def _expanded(row: Row, count: str, size: int) -> Row:
    """With that size for the count, and all the items between those around each ellipsis."""
    at = next((place for place, node in enumerate(row) if node.sign == _DOTS), None)
    if at is None:
        return tuple(_sized(node, count, size) for node in row)
    has_before, has_after = (0 <= place < len(row) and row[place].sign in _SEPARATORS for place in (at - 1, at + 1))
    before, after = row[: at - has_before], row[at + 1 + has_after :]
    separator = (row[at - 1 if has_before else at + 1],) if has_before or has_after else ()
    first, last = (_item(before[::-1])[::-1], _item(after)) if separator else _neighbours(before, after)
    rises = count in names_in(last)
    pattern, known = (last, first) if rises else (first, last)
    start, end = (_index(_expanded(item, count, size)) for item in (known, pattern))
    if count in names_in(known) or count not in names_in(pattern) or start >= end:
        raise _NoPattern
    items = [_expanded(pattern, count, size - end + index) for index in range(start + 1, end)]
    between = tuple(node for item in items[:: 1 if rises else -1] for node in (*item, *separator))
    return (*_expanded(before, count, size), *separator, *between, *_expanded(after, count, size))


def _item(row: Row) -> Row:
    end = next((place for place, node in enumerate(row) if node.sign in INFIX or node.sign == r"\mid"), len(row))
    return row[:end]


def _neighbours(before: Row, after: Row) -> tuple[Row, Row]:
    """The longest stretches on the two sides that look alike."""
    for width in range(min(len(before), len(after), 4), 0, -1):
        first, last = before[-width:], after[:width]
        if [node.text for node in first] == [node.text for node in last] and not has_sign(first, INFIX):
            return first, last
    raise _NoPattern


def _index(item: Row) -> int:
    for text in (text_of(node.sub) for node in walk(item)):
        if text.isdigit():
            return int(text)
    raise _NoPattern


def _sized(node: Node, count: str, size: int) -> Node:
    def numbered(script: Row) -> Row:
        if len(script) == 3 and script[0].latex == count and script[1].sign in ("+", "-") and script[2].latex.isdigit():
            return (Node(Form.NUMBER, str(size + int(text_of(script[1:]))), node.token),)
        return _expanded(script, count, size)

    if node.name == count and not node.sub:
        return replace(node, form=Form.NUMBER, text=str(size), sup=numbered(node.sup))
    args = tuple(_expanded(row, count, size) for row in node.args)
    return replace(node, args=args, sub=numbered(node.sub), sup=numbered(node.sup))
