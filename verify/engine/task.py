"""A unit of work, and what it may hand back."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

from verify.evidence.result import Result

if TYPE_CHECKING:
    from verify.engine.checker import Checker

T = TypeVar("T")

LEAST_MEGABYTES = 256  # a worker needs this much to start
IGNORED = "ignored step"  # the role of one that a comment has silenced


@dataclass(frozen=True)
class Options:
    """How tasks are run. The limits hold for each step on its own."""

    seconds: float = 10  # of CPU time, so that a loaded machine gives the same verdicts
    megabytes: int = 1024
    repairs: bool = True
    cache: bool = True
    plots: bool = True  # of findings, and the outline of the document, which only HTML shows

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.megabytes >= LEAST_MEGABYTES):
            raise ValueError(f"seconds must be positive, and megabytes at least {LEAST_MEGABYTES}")


@dataclass(frozen=True)
class Notice:
    """A message for standard error. An error is a named file that cannot be read."""

    message: str
    is_error: bool = False


@dataclass(frozen=True)
class Unchecked:
    """What a display holds that is no step, with the role that excuses it."""

    role: str
    path: str
    line: int
    text: str


def stamp_of(path: str | Path) -> str:
    """A text that changes whenever the file is written, made or removed."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return "missing"
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"


@dataclass(frozen=True)
class Input:
    """A further file that a task read or looked for. What the task found is good only until that file changes."""

    path: str | Path
    stamp: str = field(default="", kw_only=True)
    is_checked: bool = field(default=False, kw_only=True)  # its steps are among the task's own

    def __post_init__(self) -> None:
        object.__setattr__(self, "stamp", self.stamp or stamp_of(self.path))

    @property
    def is_current(self) -> bool:
        return self.stamp == stamp_of(self.path)


class GaveUp(Exception):
    """A call ran out of time or memory, or crashed."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Task:
    """Work for a worker. It must pickle, and do the same things each time that it is run."""

    # How many time limits the task may use for its own work, outside its calls on the checker.
    patience: ClassVar[float] = 1

    @property
    def key(self) -> str | None:
        """All that the output depends on, apart from the code and any `Input`. With no key it is not cached."""
        return None

    def run(self, checker: Checker) -> Iterable[Item]:
        """A task that is yielded runs on any free core, and its output takes its place."""
        raise NotImplementedError

    def unfinished(self, reason: str) -> Output:
        """What to report if the task itself runs out of time or crashes."""
        raise NotImplementedError


@dataclass(frozen=True)
class Answer:
    value: Any


class Question(Task, Generic[T]):
    """Work that gives one value, and no step of a report. `Runner.answers` runs it, and never caches it."""

    def answer(self, checker: Checker) -> T:
        raise NotImplementedError

    def unanswered(self, reason: str) -> T:
        """The value if the work runs out of time or crashes."""
        raise NotImplementedError

    def run(self, checker: Checker) -> Iterable[Item]:
        yield Answer(self.answer(checker))

    def unfinished(self, reason: str) -> Answer:
        return Answer(self.unanswered(reason))


@dataclass(frozen=True)
class Sealed(Task):
    """A task that one worker made for another. The process between them need not load its code."""

    pickled: bytes

    def opened(self) -> Task:
        task: Task = pickle.loads(self.pickled)
        return task

    def unfinished(self, reason: str) -> Output:
        return self.opened().unfinished(reason)


Reported = Result | Notice | Unchecked
Output = Reported | Input | Answer
Item = Output | Task


@dataclass(frozen=True)
class Outcome:
    """What one task yielded. A transient outcome met a time-out or a crash, so it must not be remembered."""

    items: tuple[Item, ...]
    is_transient: bool = False


class Unreachable(Exception):
    """The executor cannot be used. The message says why."""


class Executor(Protocol):
    """Somewhere to run tasks: this machine's cores, or a cluster."""

    @property
    def has_room(self) -> bool: ...

    def submit(self, ticket: int, task: Task) -> None: ...

    def wait(self) -> list[tuple[int, Outcome]]:
        """The tasks that have ended, by ticket. It waits for at least one. Each task ends, and ends once."""

    def cancel(self) -> None:
        """Drop the tasks that have not ended."""

    def close(self) -> None: ...
