r"""TeX's groups, which end the definitions made in them, and its conditionals, which choose what is read."""

from verify.sources.definitions import Macros
from verify.sources.stream import FILE_END, Stream
from verify.syntax.tokens import Token

_CLOSERS = {"{": "}", r"\begingroup": r"\endgroup", r"\bgroup": r"\egroup"}


class Groups:
    r"""Braces after a command that is not expanded here are its argument, as in `\AtBeginDocument{…}`, and no group."""

    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._open: list[tuple[str, Macros | None]] = []  # each closer, with what to restore; None for an argument
        self._local: list[set[str]] = []  # the names that each has defined
        self._takes_argument = False

    def define(self, found: Macros, is_global: bool) -> None:
        groups = [
            (saved, names) for (_, saved), names in zip(self._open, self._local, strict=True) if saved is not None
        ]
        for name in found:
            for saved, names in groups if is_global else ():
                saved.pop(name, None)
                names.discard(name)
            if groups and not is_global and name not in groups[-1][1]:
                groups[-1][1].add(name)
                groups[-1][0].update({name: self._macros[name]} if name in self._macros else {})
        self._macros |= found

    def see(self, text: str) -> None:
        was_argument = False
        if text in _CLOSERS or (text.startswith(r"\begin{") and text != r"\begin{document}"):
            closer = _CLOSERS.get(text) or text.replace("begin", "end", 1)
            self._open.append((closer, None if text == "{" and self._takes_argument else {}))
            self._local.append(set())
        elif self._open and self._open[-1][0] == text:
            saved = self._open.pop()[1]
            for name in self._local.pop():
                del self._macros[name]
            self._macros |= saved or {}
            was_argument = saved is None
        if text != " ":
            is_command = text[0] == "\\" and text[1:].isalpha() and text not in (r"\par", r"\begingroup", r"\endgroup")
            self._takes_argument = is_command or was_argument or text in ("]", "@")


class Conditionals:
    r"""`\iftrue` and `\iffalse`, to which the switches of `\newif` come down. Of any other, both branches are read."""

    def __init__(self) -> None:
        self._open: list[bool] = []  # whether each is known to be true

    def obey(self, token: Token, stream: Stream) -> bool:
        """False if a branch that is skipped never ends."""
        if token.text == r"\fi":
            del self._open[-1:]
        elif token.text == r"\else" and self._open and self._open[-1]:
            self._open.pop()
            return bool(_skip(stream, (r"\fi",)))
        elif token.text == r"\iffalse":
            closer = _skip(stream, (r"\else", r"\fi"))
            self._open += [False] * (closer == r"\else")
            return bool(closer)
        elif _opens(token, stream):
            self._open.append(token.text == r"\iftrue")
        return True


def _opens(token: Token, stream: Stream) -> bool:
    r"""Unlike `\iff`, and the tests of packages, which take their branches as arguments."""
    if token.text in (r"\iftrue", r"\iffalse"):
        return True
    return token.text.startswith(r"\if") and token.text != r"\iff" and stream.peek().text != "{"


def _skip(stream: Stream, closers: tuple[str, ...]) -> str:
    depth, previous = 0, ""
    while stream.peek().text not in ("", FILE_END):
        token = stream.take()
        if not depth and token.text in closers:
            return token.text
        depth += (previous != r"\newif" and _opens(token, stream)) - (token.text == r"\fi")
        previous = token.text
    return ""
