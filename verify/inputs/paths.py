"""Files, folders and standard input."""

import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from verify.engine.runner import Runner
from verify.engine.task import Notice, Task
from verify.evidence.result import Result
from verify.inputs.documents import Document, unread_file
from verify.inputs.lists import Settled, claims_in

DOCUMENT_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".txt", ".tex", ".ipynb")
MOST_MEBIBYTES = 64


class UnreadableFile(Exception):
    """The message gives the cause, without the path."""


@dataclass(frozen=True)
class Source:
    path: str
    is_named: bool = True  # by the user, and not found in a folder


@dataclass(frozen=True)
class Exclusions:
    """Patterns for what to leave out of a folder: a name, or a path from the root."""

    patterns: Sequence[str] = ()
    root: str = "."

    def covers(self, path: str) -> bool:
        names = (os.path.basename(path), os.path.relpath(path, self.root))
        return any(fnmatch(name, os.path.normpath(pattern)) for pattern in self.patterns for name in names)


def sources_in(paths: Iterable[str], exclusions: Exclusions) -> list[Source]:
    """Each file once, in the order given, and a folder's documents in the order of their names."""
    sources: dict[str, Source] = {}
    for path in paths:
        is_folder = path != "-" and os.path.isdir(path)
        for source in _documents_under(path, exclusions) if is_folder else [Source(path)]:
            sources.setdefault(os.path.abspath(source.path), source)
    return [*sources.values()]


def checked(
    sources: Sequence[Source],
    runner: Runner,
    stdin_name: str | None = None,
    on_done: Callable[[], object] = lambda: None,
) -> Iterator[Result | Notice]:
    """The output for all the sources. A file that several of them include is reported by the first alone."""
    under_way: deque[Source] = deque()  # the source of each task that has not ended
    reporters: dict[str, Source] = {}
    real_path = cache(os.path.realpath)

    def tasks() -> Iterator[Task]:
        for source in sources:
            for task in _tasks_of(source, stdin_name):
                under_way.append(source)
                yield task

    def end_task() -> None:
        if (source := under_way.popleft()) not in ended:
            ended.add(source)
            on_done()

    ended: set[Source] = set()
    for output in runner.run(tasks(), end_task):
        place = output.place if isinstance(output, Result) else None
        if not place or reporters.setdefault(real_path(place.path), under_way[0]) == under_way[0]:
            yield output


def _tasks_of(source: Source, stdin_name: str | None) -> Iterable[Task]:
    try:
        data = contents(source.path)
        name = (stdin_name or _name_for(text_of(data))) if source.path == "-" else source.path
        return tasks_in(source, data, name)
    except UnreadableFile as error:
        if source.is_named:
            return [Settled(Notice(f"{source.path}: {error}", is_error=True))]
        return [Settled(unread_file(source.path, str(error)))]


def tasks_in(source: Source, data: bytes, name: str) -> Iterable[Task]:
    suffix = Path(name).suffix.lower()
    if suffix == ".jsonl":
        return claims_in(source.path, text_of(data))
    if suffix in DOCUMENT_SUFFIXES:
        return [Document(source.path, data, name, source.is_named)]
    kinds = " ".join(DOCUMENT_SUFFIXES)
    raise UnreadableFile(f"not a kind of file that can be checked ({kinds} .jsonl)")


def contents(path: str) -> bytes:
    most = MOST_MEBIBYTES << 20
    try:
        if path == "-":
            data = sys.stdin.buffer.read(most + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(most + 1)
    except OSError as error:
        raise UnreadableFile(str(error.strerror).lower()) from None
    if len(data) > most:
        raise UnreadableFile(f"larger than the limit of {MOST_MEBIBYTES} MiB; split it")
    return data


def _name_for(text: str) -> str:
    """A name whose suffix says what kind of text this seems to be."""
    for pattern, suffix in (
        (r'\A\s*\{.*"claim"\s*:', "jsonl"),
        (r'(?s)\A\s*\{.*"cells"\s*:', "ipynb"),
        (r"(?m)^[ \t]*(\\documentclass|\\begin\{document\}|\\(sub)*section\b|% *(given|role|expect):)", "tex"),
    ):
        if re.search(pattern, text):
            return f"stdin.{suffix}"
    return "stdin.md"


def text_of(data: bytes) -> str:
    from verify.sources.blocks import BadFile
    from verify.sources.decoding import decoded

    try:
        return decoded(data)
    except BadFile as error:
        raise UnreadableFile(str(error)) from None


def files_under(top: str, suffixes: tuple[str, ...], exclusions: Exclusions | None = None) -> Iterator[str]:
    """The project's own files of those kinds, in the order of their names."""
    exclusions = exclusions or Exclusions()
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if _is_own_folder(os.path.join(folder, name), exclusions))
        for name in sorted(names):
            path = os.path.join(folder, name).removeprefix("./")
            is_wanted = name.lower().endswith(suffixes) and not name.startswith(".")
            if is_wanted and os.path.isfile(path) and not exclusions.covers(path):
                yield path


def _documents_under(top: str, exclusions: Exclusions) -> list[Source]:
    paths = sorted(files_under(top, DOCUMENT_SUFFIXES, exclusions), key=_is_no_root)
    return [Source(path, is_named=False) for path in paths]


def _is_no_root(path: str) -> bool:
    """A LaTeX file that includes others goes first, since its chapters are best read with its macros."""
    with suppress(UnreadableFile):
        text = text_of(contents(path)) if path.lower().endswith(".tex") else ""
        return not (r"\documentclass" in text and (r"\input" in text or r"\include{" in text))
    return True


def _is_own_folder(path: str, exclusions: Exclusions) -> bool:
    name = os.path.basename(path)
    is_foreign = name.startswith(".") or name == "node_modules" or os.path.exists(os.path.join(path, "pyvenv.cfg"))
    return not is_foreign and not exclusions.covers(path)
