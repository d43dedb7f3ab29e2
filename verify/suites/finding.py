"""From paths to cases, named and in the order in which they are reported."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.engine.runner import Runner
from verify.engine.task import Notice
from verify.evidence.result import Verdict
from verify.inputs.cases import MarkdownCase
from verify.inputs.paths import DOCUMENT_SUFFIXES, UnreadableFile, contents, files_under
from verify.suites.listing import Entry, ListCases, Listing, slug
from verify.suites.modules import PythonCase, imports_suites

_INSTALLED = Path(__file__).resolve().parents[1] / "lectures"  # where a wheel puts the checkout's `cases`
BUNDLED = _INSTALLED if _INSTALLED.exists() else _INSTALLED.parents[1] / "cases"
SUFFIXES = (*DOCUMENT_SUFFIXES, ".py")


@dataclass(frozen=True)
class Found:
    """A case. Its id is folder/topic/name, and its group is the first two of those as titles."""

    id: str
    group: tuple[str, str]
    task: MarkdownCase | PythonCase


@dataclass
class Suite:
    cases: list[Found] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    errors: list[Notice] = field(default_factory=list)


def suite_in(paths: Sequence[str], runner: Runner, seed: int = 0, is_thorough: bool = False) -> Suite:
    """Runs the Python files, but none of their cases. A path with no cases is an error."""
    suite, listings = Suite(), dict[str, Listing]()
    for path in paths:
        errors, tasks = len(suite.errors), []
        for file, source in _sources(path, suite.errors):
            tasks.append(ListCases(file, source, seed, is_thorough))
            suite.files.append(file)
        has_cases = False
        for task, listing in zip(tasks, runner.answers(tasks), strict=True):
            if isinstance(listing, Notice):
                suite.errors.append(listing)
            else:
                has_cases |= bool(listings.setdefault(os.path.realpath(task.path), listing).entries)
        if not has_cases and errors == len(suite.errors):
            advice = "a case is a display under <!-- expect: VERDICT -->, or a function under @case"
            suite.errors.append(Notice(f"{path}: no cases; {advice}", is_error=True))
    suite.cases = [*_arranged([*listings.values()])]
    return suite


def selected(cases: Iterable[Found], patterns: Sequence[str]) -> list[Found]:
    """Those whose id matches some pattern: words that must be in it, with `not`, `and` and `or` as in pytest."""
    alternatives = [part for pattern in patterns or [""] for part in pattern.lower().replace("_", "-").split(" or ")]
    wanted = [re.findall(r"(?:and\s+)?(not\s+)?(\S+)", alternative) for alternative in alternatives]
    return [case for case in cases if any(all((word in case.id) != bool(no) for no, word in words) for words in wanted)]


def _sources(path: str, errors: list[Notice]) -> Iterator[tuple[str, bytes]]:
    is_folder = os.path.isdir(path)
    for file in files_under(path, SUFFIXES) if is_folder else [path]:
        try:
            source = contents(os.path.abspath(file))
            if not file.lower().endswith(SUFFIXES):
                raise UnreadableFile(f"not a kind of file that holds cases ({' '.join(SUFFIXES)})")
        except UnreadableFile as error:
            errors.append(Notice(f"{file}: {error}", is_error=True))
            continue
        if not (is_folder and file.lower().endswith(".py")) or imports_suites(source):
            yield file, source


def _arranged(listings: Sequence[Listing]) -> Iterator[Found]:
    """By folder, then by topic in the order of the pages' headings. In a topic, what stays open comes last."""
    seen: Counter[str] = Counter()
    for folder in dict.fromkeys(listing.folder for listing in listings):
        own = [listing for listing in listings if listing.folder == folder]
        entries = [entry for listing in own for entry in listing.entries]
        titles: dict[str, str] = {}
        for title in (*(heading for listing in own for heading in listing.headings), *(e.topic for e in entries)):
            titles.setdefault(slug(title), title)
        places = {topic: place for place, topic in enumerate(titles)}
        for entry in sorted(entries, key=lambda entry: (places[slug(entry.topic)], _rank(entry))):
            id = "/".join(map(slug, (folder.name, entry.topic, entry.name)))
            seen[id] += 1
            group = (folder.name.replace("_", " ").capitalize(), titles[slug(entry.topic)])
            yield Found(id + f"~{seen[id]}" * (seen[id] > 1), group, entry.task)


def _rank(entry: Entry) -> int:
    return 0 if isinstance(entry.task, MarkdownCase) else 1 + (entry.task.expected is Verdict.OPEN)
