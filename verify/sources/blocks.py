"""A document as a run of blocks, the same for every kind of file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.syntax.tokens import Token

MAX_FORMULA_TOKENS = 50_000
MAX_DOCUMENT_TOKENS = 3_000_000

DISPLAYS = re.compile(
    r"(?:equation|(?:fl)?align|x?alignat|aligned(?:at)?|gather(?:ed)?|multline|split"
    r"|(?:IEEE|sub)?eqnarray|displaymath|d(?:math|group)|empheq|multlined|xxalignat)\*?"
)
DIRECTIVE = re.compile(r"\s*(given|role|expect|lemmalint)\s*:(.*)")


class BadFile(Exception):
    """Why a whole file cannot be read."""


class Line(NamedTuple):
    """A line of a file. In a notebook, `number` counts lines of the raw file and `text` is as its cell shows it."""

    path: str
    number: int
    text: str
    cell: int | None = None
    columns: Sequence[int] = ()  # in a notebook: that of each character in the raw file, and of the end, if known


class Heading(NamedTuple):
    level: int
    title: str


class Text(NamedTuple):
    r"""Prose without its markup. A reference to an equation is spelled `\eqref{label}`."""

    words: str
    line: int


class Break(NamedTuple):
    """The end of a paragraph or an item. It `closes` if it also ends a theorem, a proof or the like."""

    closes: bool = False


class Formula(NamedTuple):
    """Mathematics with its macros expanded, or the `error` that kept it from being read."""

    tokens: tuple[Token, ...]
    is_display: bool
    line: int
    label: str = ""
    error: str = ""


class Directive(NamedTuple):
    name: str
    text: str
    formula: Formula


Block = Heading | Text | Break | Formula | Directive


@dataclass
class Document:
    """The `line` of a block or a token is a position in `lines`, from 1. Included files follow the main one there."""

    blocks: list[Block] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # the other files that were read or looked for
    read: list[str] = field(default_factory=list)  # those whose text is in it
    size: int = 0

    def add_lines(self, path: str, text: str) -> int:
        """The position of the first of them."""
        first = len(self.lines) + 1
        self.lines += (Line(path, number, line) for number, line in enumerate(text.split("\n"), 1))
        return first

    def add(self, block: Block) -> None:
        if isinstance(block, Formula):
            self.size += len(block.tokens)
            if self.size > MAX_DOCUMENT_TOKENS:
                raise BadFile(f"it has more than {MAX_DOCUMENT_TOKENS:,} tokens of mathematics; check it in parts")
        self.blocks.append(block)

    def warn(self, line: int, message: str) -> None:
        origin = self.lines[line - 1]
        self.warnings.append(f"{origin.path}:{origin.number}: {message}")
