"""The commands that read another LaTeX file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from verify.sources.blocks import BadFile, Document
from verify.sources.lexing import tokens_of
from verify.sources.project import NoFile, Project
from verify.sources.stream import FILE_END, Stream
from verify.syntax.tokens import Token

_IMPORTS = (r"\import", r"\inputfrom", r"\includefrom")
_SUBIMPORTS = (r"\subimport", r"\subinputfrom", r"\subincludefrom")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\subfileinclude", r"\includestandalone", r"\InputIfFileExists")
TEXTS = (*_INPUTS, *_IMPORTS, *_SUBIMPORTS)
COMMANDS = dict.fromkeys(TEXTS, ".tex") | dict.fromkeys((r"\usepackage", r"\RequirePackage"), ".sty")
COMMANDS |= dict.fromkeys((r"\documentclass", r"\LoadClass"), ".cls")


class Opened(NamedTuple):
    path: str
    folder: Path  # where its own includes are looked for first


class Includer:
    def __init__(self, document: Document, project: Project) -> None:
        self._document, self._project = document, project
        self.open: list[Opened] = []
        self._packages: set[Path] = set()

    def enter(self, file: Opened, text: str, stream: Stream) -> None:
        self.open.append(file)
        self._document.read.append(file.path)
        first = self._document.add_lines(file.path, text)
        stream.open([Token(FILE_END)])
        stream.open(tokens_of(text, first, is_package=file.path.endswith((".sty", ".cls", ".def"))))

    def obey(self, command: Token, stream: Stream, expanded: Callable[[list[Token]], str]) -> None:
        """Raises Unreadable if the command lacks its arguments."""
        suffix, folder = COMMANDS[command.text], self.open[-1].folder
        stream.skips("*")
        stream.option()
        if command.text in (*_IMPORTS, *_SUBIMPORTS):
            folder = (folder if command.text in _SUBIMPORTS else self._project.root.parent) / expanded(
                stream.argument()
            )
        names = expanded(_name(stream)).replace('"', "")
        is_optional = command.text == r"\InputIfFileExists"
        branches = [stream.argument(), stream.argument()] if is_optional else [[], []]
        for name in reversed(names.split(",")) if suffix != ".tex" else [names]:
            try:
                self._follow(name.strip(), suffix, folder, stream)
                stream.put_back(branches[0])
            except BadFile as error:
                stream.put_back(branches[1])
                # A package that is not here is one of the system's.
                if not (isinstance(error, NoFile) and (is_optional or suffix != ".tex")):
                    self._document.warn(command.line, f"{name} was not read: {error}")

    def _follow(self, name: str, suffix: str, folder: Path, stream: Stream) -> None:
        names = [name] if name.endswith(suffix) else [name + suffix, name] if suffix == ".tex" else [name + suffix]
        folders = (folder, self._project.root.parent, Path(self.open[-1].path).parent)
        others = [Path(file.path) for file in self.open] if suffix == ".tex" else []
        if (path := self._project.find(names, folders, others)) not in self._packages:
            self._packages.update([path] if suffix != ".tex" else [])
            self.enter(Opened(str(path), folder), self._project.files.text(path), stream)


def _name(stream: Stream) -> list[Token]:
    r"""TeX's own `\input` needs no braces."""
    stream.skips_spaces()
    if stream.peek().text == "{":
        return stream.argument()
    if stream.skips('"'):
        return stream.until('"')
    tokens: list[Token] = []
    while re.fullmatch(r"[^\s{}$]|\\[A-Za-z]+(?<!\\par)(?<!\\relax)", stream.peek().text) and len(tokens) < 500:
        tokens.append(stream.take())
    return tokens
