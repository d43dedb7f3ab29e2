"""Units after numbers."""

import re
from dataclasses import replace

from verify.syntax.layout import Form, Node, Row, text_of, walk
from verify.syntax.layout.vocabulary import ADDITIVE, MARKS, MULTIPLICATIVE, PROSE, RELATIONS, WORDS

_SYMBOLS = re.compile(r"[kcmμnM]?(?:[mgsLlJWN]|Hz|Pa|mol)|ft|feet|foot|inch|mi|yd|lbs?|oz|hr?|min|sec|mph|[a-z]{3,}s")
_MULTIPLES = re.compile(r"\b(?:hundred|thousand|[a-z]+illion|dozen|percent|tenth|degree|radian|time|term|digit)s?\b")
_AFTER = RELATIONS | ADDITIVE | MULTIPLICATIVE | MARKS | {".", ","}


def without_units(row: Row) -> Row:
    """One unit that the whole formula shares is left out. Different ones stay, as names."""
    units = {node.latex for inner in _rows(row) for place, node in enumerate(inner) if _is_unit(inner, place)}
    # A word after another number may be a unit that is not known.
    others = {inner[k].latex for inner in _rows(row) for k in range(1, len(inner)) if _is_word_after_number(inner, k)}
    return _changed(row, len(units | others) == 1) if units else row


def _rows(row: Row) -> list[Row]:
    return [row, *(inner for node in walk(row) if not node.name for inner in node.args)]


def _changed(row: Row, is_shared: bool) -> Row:
    nodes = []
    for place, node in enumerate(row):
        if not (_is_unit(row, place) or (not is_shared and _is_word_after_number(row, place))):
            args = node.args if node.name else tuple(_changed(inner, is_shared) for inner in node.args)
            nodes.append(node if args == node.args else replace(node, args=args))
        elif not is_shared or (row[place + 1 :] and row[place + 1].sign == "/"):
            name = node.name or rf"\mathrm{{{node.text.replace(' ', '')}}}"
            nodes.append(Node(Form.NAME, name, node.token, sup=node.sup))
    return tuple(nodes)


def _is_unit(row: Row, place: int) -> bool:
    words = _words(row[place])
    is_named = any(map(_SYMBOLS.fullmatch, words.split()[:2])) and not _MULTIPLES.search(words)
    return is_named and _is_word_after_number(row, place)


def _is_word_after_number(row: Row, place: int) -> bool:
    node, before, words = row[place], row[place - 1], _words(row[place])
    is_number = before.form is Form.NUMBER or (before.command == r"\frac" and text_of(before.inside).isdigit())
    if not (words and place and is_number) or node.args or node.sub or words in WORDS:
        return False
    is_last = place + 1 == len(row) or row[place + 1].sign in _AFTER
    return is_last and len(words.split()) <= 3 and not PROSE.intersection(words.split())


def _words(node: Node) -> str:
    return node.text.rstrip(".,") if node.form is Form.TEXT else node.word
