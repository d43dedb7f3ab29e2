"""The cases of one file. They are listed in a worker, since that reads formulas or runs the file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from verify.engine.task import Notice, Question
from verify.evidence.result import Place
from verify.inputs.cases import MarkdownCase
from verify.suites.modules import PATIENCE, PythonCase, cases_of, raised

if TYPE_CHECKING:
    from verify.engine.checker import Checker


def slug(title: str) -> str:
    """`Maurey, signed` and `maurey_signed` both give `maurey-signed`."""
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", title).lower())) or "case"


@dataclass(frozen=True)
class Entry:
    folder: Path
    topic: str
    name: str
    task: MarkdownCase | PythonCase


@dataclass(frozen=True)
class Listing:
    folder: Path
    entries: tuple[Entry, ...]
    headings: tuple[str, ...] = ()  # they give the topics their order and their titles


@dataclass(frozen=True)
class ListCases(Question[Listing | Notice]):
    path: str
    source: bytes
    seed: int
    is_thorough: bool
    patience = PATIENCE

    def answer(self, checker: Checker) -> Listing | Notice:
        folder = Path(self.path).absolute().parent.resolve()
        return self._of_module(folder) if self.path.lower().endswith(".py") else self._of_page(folder)

    def unanswered(self, reason: str) -> Notice:
        return Notice(f"{self.path}: {reason}", is_error=True)

    def _of_page(self, folder: Path) -> Listing | Notice:
        from verify.decide.displays import stated_displays
        from verify.sources import BadFile, Heading, read_file

        try:
            tasks = [MarkdownCase(display) for display in stated_displays(self.path)]
            headings = tuple(block.title for block in read_file(self.path).blocks if isinstance(block, Heading))
        except BadFile as error:
            return self.unanswered(str(error))
        topics = ((Path(self.path).stem, *task.display.headings[:-1])[-1] for task in tasks)
        entries = (Entry(folder, topic, task.name, task) for topic, task in zip(topics, tasks, strict=True))
        return Listing(folder, tuple(entries), headings)

    def _of_module(self, folder: Path) -> Listing | Notice:
        try:
            with cases_of(self.path, self.source) as cases:
                entries = []
                for number, case in enumerate(cases):
                    place = Place(self.path, case.line, (case.line, case.line))
                    task = PythonCase(
                        self.source, number, case.statement, case.expected, place, self.seed, self.is_thorough
                    )
                    entries.append(Entry(folder, case.topic, case.name, task))
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            return self.unanswered(f"running it raised {raised(error, self.path)}")
        return Listing(folder, tuple(entries))
