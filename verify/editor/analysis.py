"""Keeps the open documents checked. An edit gets a glance at once, and the whole document follows."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from verify.editor.sheets import Sheet
from verify.editor.tasks import Buffer, Glance, excerpt
from verify.engine.cache import current_database
from verify.engine.pool import Pool, core_count
from verify.engine.task import Options, Outcome, Output, Task
from verify.inputs.documents import Unsaved

_PAUSE = 0.3  # seconds without typing, before the whole document is read again
_GRACE = 1.0  # seconds for which stale work may go on, since a new worker takes about as long to start
_WARM_UP = rb"$$(a + b)^2 = (a + b)(a + b) = a^2 - 2ab + b^2 \le 2a^2 + 2b^2$$"


@dataclass(eq=False)
class Pass:
    """One check of one version of a document."""

    sheet: Sheet
    start: float
    waiting: deque[Task] = field(default_factory=deque)
    outputs: list[Output] = field(default_factory=list)
    done: int = 0
    total: int = 1
    shown: int = 0  # how many were done when its progress was last shown


class _Workers:
    """A pool, with the pass that each of its tasks belongs to."""

    def __init__(self, size: int, options: Options, niceness: int = 0) -> None:
        self.pool = Pool(size, options, current_database() if options.cache else None, niceness=niceness)
        self.passes: dict[Sheet, Pass] = {}  # those that are not stale, the latest last
        self._running: dict[int, tuple[Pass, float]] = {}
        self._tickets = count()

    @property
    def is_busy(self) -> bool:
        return bool(self.passes or self._running)

    def begin(self, sheet: Sheet, task: Task, delay: float = 0) -> None:
        self.passes.pop(sheet, None)
        self.passes[sheet] = Pass(sheet, time.monotonic() + delay, deque([task]))

    def ended(self) -> Iterator[tuple[Pass, Outcome]]:
        now = time.monotonic()
        for ticket, (owner, start) in [*self._running.items()]:
            if self.passes.get(owner.sheet) is not owner and now > start + _GRACE:
                self.pool.drop(ticket)
                del self._running[ticket]
        for ticket, outcome in self.pool.wait(0) if self._running else ():
            if self.passes.get((owner := self._running.pop(ticket)[0]).sheet) is owner:
                yield owner, outcome
        for owner in reversed([*self.passes.values()]):
            while owner.waiting and owner.start <= now and self.pool.has_room:
                self._running[ticket := next(self._tickets)] = owner, now
                self.pool.submit(ticket, owner.waiting.popleft())


class Analysis:
    """It never blocks: call `advance` again and again while it `is_busy`."""

    def __init__(self, options: Options, jobs: int | None, on_news: Callable[[Sheet], None]) -> None:
        self.sheets: dict[str, Sheet] = {}  # by URI
        self._on_news = on_news
        # A glance has a worker of its own, which the others give way to, so that it never waits.
        self._glances, self._checks = _Workers(1, options), _Workers(jobs or core_count(), options, niceness=10)
        self._glances.begin(Sheet("", "", ""), Glance("", _WARM_UP, "start.md", lines=range(1, 2)))

    @property
    def is_busy(self) -> bool:
        return self._glances.is_busy or self._checks.is_busy

    @property
    def passes(self) -> list[Pass]:
        return [*self._checks.passes.values()]

    def update(self, sheet: Sheet) -> None:
        """After it was opened or changed."""
        is_new = self.sheets.get(sheet.uri) is not sheet
        self.sheets[sheet.uri] = sheet
        self._recheck_readers(sheet)
        self._check(sheet, 0 if is_new else _PAUSE)
        if not is_new and sheet.suffix != ".ipynb":
            text, name = excerpt(sheet.lines, sheet.edited).encode(errors="replace"), sheet.path + sheet.suffix
            self._glances.begin(sheet, Glance(sheet.path, text, name, True, self._unsaved(sheet), sheet.edited))

    def forget(self, sheet: Sheet) -> None:
        self.cancel(sheet)
        del self.sheets[sheet.uri]
        self._recheck_readers(sheet)

    def cancel(self, sheet: Sheet) -> None:
        self._glances.passes.pop(sheet, None)
        self._checks.passes.pop(sheet, None)

    def refresh(self) -> None:
        """After files may have changed on the disk."""
        for sheet in [sheet for sheet in self.sheets.values() if not all(file.is_current for file in sheet.inputs)]:
            self._check(sheet, _PAUSE)

    def advance(self) -> None:
        for glance, outcome in self._glances.ended():
            del self._glances.passes[glance.sheet]
            if outcome.items and glance.sheet in self._checks.passes and not outcome.is_transient:
                glance.sheet.learn([item for item in outcome.items if not isinstance(item, Task)])
                self._on_news(glance.sheet)
        for owner, outcome in self._checks.ended():
            tasks = [item for item in outcome.items if isinstance(item, Task)]
            outputs = [item for item in outcome.items if not isinstance(item, Task)]
            owner.waiting += tasks
            owner.outputs += outputs
            owner.done, owner.total = owner.done + 1, owner.total + len(tasks)
            if owner.done == owner.total:
                owner.sheet.settle(self._checks.passes.pop(owner.sheet).outputs)
            else:
                owner.sheet.learn(outputs)
            self._on_news(owner.sheet)

    def close(self) -> None:
        self._glances.pool.close()
        self._checks.pool.close()

    def _check(self, sheet: Sheet, delay: float) -> None:
        task = Buffer(sheet.path, sheet.data, sheet.path + sheet.suffix, True, self._unsaved(sheet), sheet.edited.start)
        self._checks.begin(sheet, task, delay)

    def _recheck_readers(self, sheet: Sheet) -> None:
        for other in self.sheets.values():
            if other is not sheet and any(os.path.abspath(file.path) == sheet.path for file in other.inputs):
                self._check(other, 2 * _PAUSE)

    def _unsaved(self, sheet: Sheet) -> Unsaved:
        return tuple((os.path.realpath(other.path), other.data) for other in self.sheets.values() if other is not sheet)
