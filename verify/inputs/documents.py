"""A document as a task. Only a worker loads the code that reads it, so a run from the cache loads none."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, ClassVar

from verify.engine.task import Item, Notice, Question, Task
from verify.evidence.result import Place, Result, Verdict

if TYPE_CHECKING:
    from verify.engine.checker import Checker

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")

Unsaved = tuple[tuple[str, bytes], ...]  # real paths, with what stands in for their contents


@dataclass(frozen=True)
class Document(Task):
    path: str
    data: bytes
    name: str  # its suffix gives the kind; it differs from the path for text that is not in a file
    is_named: bool = True  # by the user, and not found in a folder
    unsaved: Unsaved = ()

    patience: ClassVar[float] = 12

    @property
    def key(self) -> str | None:
        if self.unsaved:
            return None
        return repr(("document", os.getcwd(), self.path, self.name, self.is_named, sha256(self.data).hexdigest()))

    def run(self, checker: Checker) -> Iterable[Item]:
        from verify.decide.documents import check_archive, check_document
        from verify.sources.files import Edited

        is_archive = self.name.lower().endswith(ARCHIVE_SUFFIXES)
        path, data, files = self.path, self.data, Edited(self.unsaved)
        for item in (
            check_archive(path, data, checker) if is_archive else check_document(path, data, checker, self.name, files)
        ):
            if isinstance(item, Notice) and item.is_error and not self.is_named:
                yield unread_file(self.path, item.message)
            else:
                yield item

    def unfinished(self, reason: str) -> Result:
        return unread_file(self.path, f"the document was not read to its end: {reason}")


@dataclass(frozen=True)
class Explanation(Question[str | Notice]):
    """The context of a line and the readings that were tried."""

    path: str
    data: bytes
    line: int

    patience: ClassVar[float] = 12

    def answer(self, checker: Checker) -> str:
        from verify.decide.documents import explain

        return explain(self.path, self.data, self.line, checker)

    def unanswered(self, reason: str) -> Notice:
        return Notice(f"{self.path}:{self.line}: {reason}", is_error=True)


def unread_file(path: str, reason: str) -> Result:
    return Result(Verdict.OPEN, reason.removeprefix(f"{path}: "), place=Place(path, 1, (1, 1)))
