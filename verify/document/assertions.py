r"""Claims that are made in words: "2 is a root of p" becomes `p(2) = 0`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.document.sentences import MARK
from verify.syntax.layout import (
    Form,
    Node,
    Row,
    grouped,
    has_sign,
    is_name,
    listed,
    names_in,
    parse,
    split,
    text_of,
    transformed,
    walk,
)
from verify.syntax.layout.nodes import ROUND
from verify.syntax.layout.vocabulary import RELATIONS

_VALUE = r"(?:⟦\d+⟧|(?<![\w.])-?\d+(?!\w|[.,]\d))"
_VALUES = rf"(?P<values>{_VALUE}(?:(?: ?,| ?,? and) {_VALUE}){{0,5}})"
_OF = r"(?: (?:of|to|for) (?:the (?:\w+ )?(?:polynomial|equation|matrix) )?(?P<of>⟦\d+⟧))"
_ROOTS = (
    re.compile(rf"{_VALUES} (?:is an?|are(?: the| both)?) (?:double |real )?(?:root|zero|solution)s?{_OF}"),
    re.compile(rf"\b(?:root|zero|solution)s?{_OF} (?:is|are) {_VALUES}(?! ?(?:times|and|,))"),
)
_EIGENVALUES = (
    re.compile(rf"{_VALUES} (?:is an|are(?: the| both)?) eigenvalues?{_OF}?"),
    re.compile(rf"\bthe eigenvalues{_OF}? are {_VALUES}(?! ?(?:times|and|,))", re.IGNORECASE),
)
_BELONGS = rf"eigenvector{_OF}? (?:for|with|corresponding to)(?: the)?(?: eigenvalue)? (?P<value>{_VALUE})"
_EIGENVECTORS = (re.compile(rf"{_BELONGS} is (?P<vector>⟦\d+⟧)"), re.compile(rf"(?P<vector>⟦\d+⟧) is an {_BELONGS}"))
_DIVIDES = r"(?P<verb>divides|is (?:not )?(?:divisible by|a multiple of))"
_DIVISIBLE = re.compile(rf"(?P<first>{_VALUE}) {_DIVIDES} (?P<second>{_VALUE})(?! ?[-+*/^×!])")
_RIGHT_SIDE = re.compile(
    r"\b(?:the right(?:.hand)? side|the RHS|th(?:is|e last|e) bound)"
    r" (?:equals|is equal to|becomes|is(?P<most> at most)?) ⟦(?P<value>\d+)⟧"
    r" ,? ?(?:for|when|if|at|with) (?:we (?:take|choose|set) )?⟦(?P<choice>\d+)⟧",
    re.IGNORECASE,
)
_PARTS = re.compile(r"\b(?:of|(?<=⟧ )and|(?<=\d )and|by|or|plus|minus|times|mod\w*)\W*$|[-+*/^×]\s*$")


class Assertion(NamedTuple):
    start: int  # in the sentence
    latex: str
    words: str


def assertions_in(text: str, rows: Sequence[Row], matrix: str) -> Iterator[Assertion]:
    """Those about explicit values. `matrix` is the latest that was written out and named."""
    return (one for one in _found(text, rows, matrix) if not _PARTS.search(text[: one.start]))


def about_a_bound(text: str, rows: Sequence[Row], bound: Row) -> Iterator[Assertion]:
    """What the right side of the display before is said to be, for some value of a letter."""
    for match in _RIGHT_SIDE.finditer(text) if bound else ():
        value, (letter, *choice) = rows[int(match["value"])], split(rows[int(match["choice"])], ("=",))[0]
        if (
            len(choice) == 1
            and is_name(letter)
            and letter[0].name in names_in(bound)
            and not has_sign(value, RELATIONS)
        ):
            sign = r"\le" if match["most"] else "="
            yield Assertion(match.start(), f"{text_of(bound)} {sign} {text_of(value)}", "the last right side is meant")


def _found(text: str, rows: Sequence[Row], matrix: str) -> Iterator[Assertion]:
    def subject(match: re.Match[str]) -> str:
        return text_of(split(rows[int(match["of"][1:-1])], ("=",))[0][0]) if match["of"] else matrix

    for match in (match for pattern in _ROOTS for match in pattern.finditer(text)):
        for value in _explicit(match["values"], rows):
            if latex := _at(rows[int(match["of"][1:-1])], value):
                yield Assertion(match.start(), latex, f"`{value}` is said to be a root")
    for match in (match for pattern in _EIGENVALUES for match in pattern.finditer(text) if subject(match)):
        for value in _explicit(match["values"], rows):
            latex = rf"\det({subject(match)} - ({value}) I) = 0"
            yield Assertion(match.start(), latex, f"`{value}` is said to be an eigenvalue")
    for match in (match for pattern in _EIGENVECTORS for match in pattern.finditer(text) if subject(match)):
        for value, vector in zip(_explicit(match["value"], rows), _explicit(match["vector"], rows, True), strict=False):
            latex = rf"{subject(match)} \, {vector} = ({value}) \, {vector}"
            yield Assertion(match.start(), latex, f"`{vector}` is said to be an eigenvector")
    for match in _DIVISIBLE.finditer(text):
        for pair in zip(_explicit(match["first"], rows), _explicit(match["second"], rows), strict=False):
            multiple, divisor = pair[::-1] if match["verb"] == "divides" else pair
            sign = r"\ne" if "not" in match["verb"] else "="
            yield Assertion(
                match.start(), rf"({multiple}) \bmod ({divisor}) {sign} 0", "divisibility is a remainder of 0"
            )
    for mark in re.finditer(MARK, text):
        sides = split(rows[int(mark[1])], (r"\mid",))[0]
        if len(sides) == 2 and all(map(_is_number, sides)):
            latex = rf"({text_of(sides[1])}) \bmod ({text_of(sides[0])}) = 0"
            yield Assertion(mark.start(), latex, "divisibility is a remainder of 0")


def _is_number(row: Row) -> bool:
    is_plain = all(node.form not in (Form.TEXT, Form.BROKEN) and node.sign not in (",", r"\dots") for node in walk(row))
    return bool(row) and is_plain and not has_sign(row, RELATIONS) and names_in(row) <= {r"\pi"}


def _explicit(values: str, rows: Sequence[Row], are_vectors: bool = False) -> list[str]:
    """The numbers in those words and formulas, each without an `x =` before it."""
    found = []
    for word in re.findall(_VALUE, values):
        row = rows[int(word[1:-1])] if word[0] == "⟦" else None
        parts = [] if row is None else [part for some in listed(row) for part in _alternatives(some)]
        lasts = [split(part, ("=",))[0][-1] for part in parts]
        found += [text_of(last) for last in lasts if (not names_in(last) - {"T"} if are_vectors else _is_number(last))]
        found += [word] * (row is None)
    return found


def _alternatives(row: Row) -> list[Row]:
    cuts = [place for place, node in enumerate(row) if node.form is Form.TEXT and node.text in ("or", "and")]
    return [row[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(row)], strict=True)]


def _at(row: Row, value: str) -> str:
    """That the function, expression or equation vanishes or holds at the value. Nothing if it has several letters."""
    sides = split(row, ("=",))[0]
    is_call = (
        len(sides[0]) == 2 and is_name(sides[0][:1]) and sides[0][1].bracket == ROUND and is_name(sides[0][1].inside)
    )
    if (is_call or is_name(row)) and len(sides) == 1:
        return f"{row[0].latex}({value}) = 0"
    sides = sides[is_call:]
    letters = {node.name for side in sides for node in walk(side) if node.name and not node.word} - {"e", r"\pi"}
    if (
        len(letters) != 1
        or not 0 < len(sides) <= 2
        or has_sign(row, RELATIONS - {"="})
        or any(node.sub for node in walk(row) if node.name in letters)
    ):
        return ""
    put = (_put(side, min(letters), grouped(parse(value), ROUND)) for side in sides)
    return " = ".join([*map(text_of, put), "0"][:2])


def _put(row: Row, letter: str, value: Node) -> Row:
    return transformed(row, lambda n: (value.scripted(sup=_put(n.sup, letter, value)),) if n.name == letter else None)
