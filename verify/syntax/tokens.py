"""LaTeX as TeX sees it: commands and single characters, each with its place in the file."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Token(NamedTuple):
    r"""A command (`\frac`, `\\`, `\,`), one character, or " " for a run of white space. Places count from 1."""

    text: str
    line: int = 1
    column: int = 1
    end: tuple[int, int] = (0, 0)  # just past it; of a token that a macro made, just past that macro's arguments

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column


class Unreadable(Exception):
    """Why a formula was not read, and the token at which the reader stopped."""

    def __init__(self, reason: str, token: Token | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.token = token


_TOKEN = re.compile(r"(?P<comment>%[^\n]*)|(?P<space>\s+)|\\[A-Za-z]+|\\.|.", re.DOTALL)
_TOKEN_WITH_AT = re.compile(_TOKEN.pattern.replace("a-z", "a-z@"), re.DOTALL)
_COMMAND = re.compile(r"\\[A-Za-z]+")


def tokenize(text: str, line: int = 1, column: int = 1, has_at: bool = False) -> list[Token]:
    """The tokens of `text`, which starts at that place, without comments. If it `has_at`, @ is a letter."""
    tokens = []
    margin = -column  # the offset just before the first column of the current line
    for match in (_TOKEN_WITH_AT if has_at else _TOKEN).finditer(text):
        piece = match.group()
        if match.lastgroup != "comment":
            spelling = " " if match.lastgroup == "space" else "\\ " if piece[1:].isspace() else piece
            tokens.append(Token(spelling, line, match.start() - margin, (line, match.end() - margin)))
        if "\n" in piece:
            line += piece.count("\n")
            margin = match.start() + piece.rindex("\n")
    return tokens


def joined(pieces: Iterable[str]) -> str:
    """The pieces of LaTeX in a row, with a space where a letter would run into a command."""
    out: list[str] = []
    for piece in filter(None, pieces):
        if out and piece[0].isalpha() and _COMMAND.fullmatch(out[-1], max(out[-1].rfind("\\"), 0)):
            out.append(" ")
        out.append(piece)
    return "".join(out)


def untokenize(tokens: Iterable[Token]) -> str:
    return joined(token.text for token in tokens)
