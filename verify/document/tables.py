"""A table of values and their probabilities, as the equations that follow from it."""

import re
from collections.abc import Iterator, Sequence

from verify.document.sentences import MARK
from verify.syntax.layout import Row, text_of

_CELL = r"(?:⟦\d+⟧|-?\d+(?:[./]\d+)?)"
_CHANCE = re.compile(r"(?:\\mathrm\{Pr\}|\\mathbb\{P\}|P)[(\[]([A-Z]) = (\w)[)\]]")


def equations_of(text: str, rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """Each in LaTeX, after the position of the formula that heads the probabilities."""
    for head in (mark for mark in re.finditer(MARK, text) if _CHANCE.fullmatch(text_of(rows[int(mark[1])]))):
        x, letter = _CHANCE.findall(text_of(rows[int(head[1])]))[0]
        before, after = _cells(text[: head.start()], rows), _cells(text[head.end() :], rows)
        values = before[len(before) - before[::-1].index(letter) :] if letter in before else []
        weights = after[: len(values)]
        is_table = not re.search(r"[A-Za-z]", text[text.rfind("⟧", 0, head.start()) : head.start()])
        if (
            is_table
            and len(weights) == len(values) > 1
            and not re.search(r"(?<![\\a-z])[a-zA-Z]", "".join(values + weights))
        ):
            place, pairs = int(head[1]), [*zip(values, weights, strict=True)]
            first, second = (
                "+".join(rf"({value}){power} \cdot {weight}" for value, weight in pairs) for power in ("", "^2")
            )
            yield place, rf"\mathbb{{E}}[{x}] = {first}"
            yield place, rf"\mathbb{{E}}[{x}^2] = {second}"
            yield place, rf"\operatorname{{Var}}({x}) = {second} - ({first})^2"
            yield from ((place, rf"\Pr({x} = {value}) = {weight}") for value, weight in pairs)


def _cells(text: str, rows: Sequence[Row]) -> list[str]:
    return [text_of(rows[int(cell[1:-1])]) if cell[0] == "⟦" else cell for cell in re.findall(_CELL, text)]
