"""Files, folders and standard input."""

import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from verify.engine.runner import Runner
from verify.engine.task import IGNORED, Notice, Reported, Task, Unchecked
from verify.evidence.result import Result
from verify.inputs.documents import ARCHIVE_SUFFIXES, Document, Unsaved, unread_file
from verify.inputs.lists import Settled, claims_in

DOCUMENT_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".txt", ".tex", ".ipynb")
MOST_MEBIBYTES = 64


class UnreadableFile(Exception):
    """The message gives the cause, without the path."""


@dataclass(frozen=True)
class Source:
    path: str
    is_named: bool = True  # by the user, and not found in a folder
    is_root: bool = False  # it was found in a folder, and includes other files
    obstacle: str = ""  # why it is a folder that was not looked into


@dataclass(frozen=True)
class Exclusions:
    """Patterns for what to leave out of a folder: a name, or a path from the root."""

    patterns: Sequence[str] = ()
    root: str = "."

    def covers(self, path: str) -> bool:
        names = (os.path.basename(path), os.path.relpath(path, self.root))
        return any(fnmatch(name, os.path.normpath(pattern)) for pattern in self.patterns for name in names)

    def holds(self, path: str) -> bool:
        """Whether it covers the path, or a folder between the root and that."""
        inner = Path(os.path.relpath(path, self.root))
        return any(self.covers(os.path.join(self.root, part)) for part in (inner, *inner.parents[:-1]))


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
    unsaved: Mapping[str, bytes] | None = None,
) -> Iterator[Reported]:
    """The output for all the sources. A file that several of them include is reported by the first alone.

    The `unsaved` contents stand in for those of their files.
    """
    edited = tuple((os.path.realpath(path), data) for path, data in (unsaved or {}).items())
    reporters: dict[str, Source] = {}
    included: set[str] = set()
    real_path = cache(os.path.realpath)
    # The roots of a folder end before the rest start, so that no chapter is read a second time.
    for _, batch in groupby(sources, key=lambda source: source.is_root):
        wanted = []
        for source in batch:
            if real_path(source.path) in included:
                on_done()
            else:
                wanted.append(source)
        for source, output in _outputs(wanted, runner, partial(_tasks_of, stdin_name, edited), on_done):
            place = output.place if isinstance(output, Result) else output if isinstance(output, Unchecked) else None
            if not place or reporters.setdefault(real_path(place.path), source) == source:
                yield output
        included.update(map(real_path, runner.included))


def _outputs(
    sources: Sequence[Source],
    runner: Runner,
    tasks_of: Callable[[Source], Iterable[Task]],
    on_done: Callable[[], object],
) -> Iterator[tuple[Source, Reported]]:
    under_way: deque[Source] = deque()  # the source of each task that has not ended
    ended: set[Source] = set()

    def tasks() -> Iterator[Task]:
        for source in sources:
            for task in tasks_of(source):
                under_way.append(source)
                yield task

    def end_task() -> None:
        if (source := under_way.popleft()) not in ended:
            ended.add(source)
            on_done()

    outputs = ((under_way[0], output) for output in runner.run(tasks(), end_task))
    for source, own in groupby(outputs, key=itemgetter(0)):
        kinds = set()
        for _, output in own:
            kinds.add(Result if isinstance(output, Unchecked) and output.role == IGNORED else type(output))
            yield source, output
        if Unchecked in kinds and Result not in kinds:
            yield (
                source,
                Notice(f"{source.path}: NOTHING WAS CHECKED: no display in it is a step; -v lists their roles"),
            )


def _tasks_of(stdin_name: str | None, unsaved: Unsaved, source: Source) -> Iterable[Task]:
    if source.obstacle:
        return [Settled(Notice(f"{source.path}: the folder was not read: {source.obstacle}"))]
    try:
        data = (unsaved and dict(unsaved).get(os.path.realpath(source.path))) or contents(source.path)
        name = (stdin_name or _name_for(text_of(data))) if source.path == "-" else source.path
        return tasks_in(source, data, name, unsaved)
    except UnreadableFile as error:
        if source.is_named:
            return [Settled(Notice(f"{source.path}: {error}", is_error=True))]
        return [Settled(unread_file(source.path, str(error)))]


def tasks_in(source: Source, data: bytes, name: str, unsaved: Unsaved = ()) -> Iterable[Task]:
    suffix = Path(name).suffix.lower()
    if suffix == ".jsonl":
        return claims_in(source.path, text_of(data))
    if name.lower().endswith((*DOCUMENT_SUFFIXES, *ARCHIVE_SUFFIXES)):
        return [Document(source.path, data, name, source.is_named, unsaved)]
    kinds = " ".join((*DOCUMENT_SUFFIXES, *ARCHIVE_SUFFIXES))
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


def files_under(
    top: str,
    suffixes: tuple[str, ...],
    exclusions: Exclusions | None = None,
    on_missed: Callable[[str, str], object] = lambda folder, cause: None,
) -> Iterator[str]:
    """The project's own files of those kinds, in the order of their names."""
    exclusions = exclusions or Exclusions()
    for folder, folders, names in os.walk(top, onerror=lambda error: on_missed(error.filename, str(error.strerror))):
        folders[:] = sorted(name for name in folders if _is_own_folder(os.path.join(folder, name), exclusions))
        for path in filter(os.path.islink, (os.path.join(folder, name) for name in folders)):
            if not Path(path).resolve().is_relative_to(Path(top).resolve()):
                on_missed(path.removeprefix("./"), "it is a link; name it to have it checked")
        for name in sorted(names):
            path = os.path.join(folder, name).removeprefix("./")
            is_wanted = name.lower().endswith(suffixes) and not name.startswith(".")
            if is_wanted and os.path.isfile(path) and not exclusions.covers(path):
                yield path


def _documents_under(top: str, exclusions: Exclusions) -> list[Source]:
    """The roots go first, since their chapters are best read with their macros."""
    sources: list[Source] = []
    paths = files_under(top, DOCUMENT_SUFFIXES, exclusions, lambda at, why: sources.append(Source(at, obstacle=why)))
    sources += [Source(path, is_named=False, is_root=_is_root(path)) for path in paths]
    return sorted(sources, key=lambda source: not source.is_root)


def _is_root(path: str) -> bool:
    with suppress(UnreadableFile):
        text = contents(path) if path.lower().endswith(".tex") else b""
        return bool(
            re.search(rb"\\documentclass(?!.*\{subfiles)", text) and re.search(rb"input|include|import|subfile", text)
        )
    return False


def _is_own_folder(path: str, exclusions: Exclusions) -> bool:
    name = os.path.basename(path)
    is_foreign = name.startswith(".") or name == "node_modules" or os.path.exists(os.path.join(path, "pyvenv.cfg"))
    return not is_foreign and not exclusions.covers(path)
