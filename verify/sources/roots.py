"""The root file of a chapter, and the macros that the chapter gets from it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from verify.sources import includes
from verify.sources.blocks import BadFile, Document
from verify.sources.definitions import DEFINERS, Macros
from verify.sources.files import Files
from verify.sources.includes import Includer, Opened
from verify.sources.macros import Expander
from verify.sources.project import Project
from verify.sources.stream import Stream

_HINT = re.compile(
    r"""^%+\s*!\s*TEX\s+root\s*=\s*(\S.*)|^%+\s*TeX-master:\s*"(.+)"|^\\documentclass\[(.+)\]\{subfiles\}""",
    re.MULTILINE | re.IGNORECASE,
)
_CLASS = re.compile(r"^[^%\n]{0,80}\\documentclass(?!.*\{subfiles\})", re.MULTILINE)
_INCLUDE = re.compile("|".join(map(re.escape, includes.TEXTS)))
_LEVELS, _LEVELS_IN_A_REPOSITORY = 3, 6  # folders, from the file's own up


class Setting(NamedTuple):
    """The state of TeX where it starts to read a file."""

    root: Path
    macros: Macros
    folder: Path
    inputs: int = 0  # how many of the survey's inputs it depends on


@dataclass
class _Survey:
    """A root, read only for its macros."""

    stamps: dict[str, object] = field(default_factory=dict)
    settings: dict[Path, Setting] = field(default_factory=dict)  # under its own path, that after its preamble


def is_root(text: str) -> bool:
    return bool(_CLASS.search(text))


def setting_of(file: Path, text: str, files: Files, document: Document) -> Setting | None:
    """That in the root which the file names, or else in the nearest that includes it or something beside it."""
    real, beside = files.real(file), None
    named = _named_root(file, text, files)
    for root in [named] if named else _roots_above(file, files):
        try:
            survey = _survey(root, files)
        except BadFile as error:
            document.warnings += [f"{file}: its root file {root} was not read: {error}"] * bool(named)
            continue
        if setting := survey.settings.get(real):
            document.inputs += [*survey.stamps][: setting.inputs]
            return setting
        document.inputs += survey.stamps
        own = files.real(root)
        if named or (own.parent != real.parent and any(path.parent == real.parent for path in survey.settings)):
            beside = beside or survey.settings[own]
    return beside


def _named_root(file: Path, text: str, files: Files) -> Path | None:
    if not (hint := _HINT.search(text)):
        return None
    name = (hint[1] or hint[2] or hint[3]).strip().removesuffix(".tex")
    root = Path(os.path.normpath(file.parent / f"{name}.tex"))
    is_above = files.stamp(root) and files.real(root).parent in map(files.real, _folders_above(file, files))
    return root if is_above else None


def _folders_above(file: Path, files: Files) -> Iterator[Path]:
    top = files.repository(files.real(file).parent)
    for level in range(_LEVELS_IN_A_REPOSITORY if top else _LEVELS):
        yield (folder := Path(os.path.normpath(file.parent.joinpath(*[".."] * level))))
        if files.real(folder) == top:
            return


def _roots_above(file: Path, files: Files) -> Iterator[Path]:
    paths = (path for folder in _folders_above(file, files) for path in files.tex_in(folder))
    return (path for path in paths if (stamp := files.stamp(path)) and _may_include(path, files, stamp))


@lru_cache(maxsize=1 << 12)
def _may_include(path: Path, files: Files, stamp: object) -> bool:
    with suppress(BadFile):
        return is_root(text := files.text(path)) and bool(_INCLUDE.search(text))
    return False


def _survey(root: Path, files: Files) -> _Survey:
    """One serves all the chapters that a worker reads, until a file changes. Raises BadFile."""
    survey = _kept(root, files, os.getcwd())
    if not survey.stamps or any(files.stamp(Path(path)) != stamp for path, stamp in survey.stamps.items()):
        survey.stamps, survey.settings = {}, {}
        surveyor = _Surveyor(root, files)
        survey.settings = surveyor.settings()
        survey.stamps = {path: files.stamp(Path(path)) for path in surveyor.inputs}
    return survey


@lru_cache(maxsize=8)
def _kept(root: Path, files: Files, folder: str) -> _Survey:
    return _Survey()


class _Surveyor(Includer):
    def __init__(self, root: Path, files: Files) -> None:
        self.inputs = [str(root)]
        super().__init__(Document(), Project(root, files, self.inputs))
        self._expander = Expander(self)
        self._settings: dict[Path, Setting] = {}
        self._has_begun = False

    def settings(self) -> dict[Path, Setting]:
        root, files, stream = self._project.root, self._project.files, Stream(())
        self.enter(Opened(str(root), root.parent), files.text(root), stream)
        for token in self._expander.expanded(stream):
            if token.text == r"\begin{document}" and not self._has_begun:
                self._has_begun, self._settings[files.real(root)] = True, self._setting(root.parent)
        return self._settings

    def enter(self, file: Opened, text: str, stream: Stream) -> None:
        self._settings.setdefault(self._project.files.real(Path(file.path)), self._setting(file.folder))
        # Most chapters define nothing and include nothing, so they can be passed over.
        if not self._has_begun or any(map(self._matters, set(re.findall(r"\\[A-Za-z]+", text)))):
            super().enter(file, text, stream)

    def _matters(self, command: str) -> bool:
        macro = self._expander.macros.get(command)
        names = (command, *(token.text for token in (macro.body if macro else ())))
        return any(name in DEFINERS or name in includes.TEXTS for name in names)

    def _setting(self, folder: Path) -> Setting:
        return Setting(self._project.root, dict(self._expander.macros), folder, len({*self.inputs}))
