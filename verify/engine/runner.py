"""Runs tasks, and the tasks that they yield, and streams the output in the order of the input."""

from __future__ import annotations

import heapq
import itertools
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from typing import Any, Self, TypeVar

from verify.engine.cache import Cache, current_database
from verify.engine.pool import Pool, core_count
from verify.engine.records import from_record, to_record
from verify.engine.task import (
    Answer,
    Executor,
    Input,
    Notice,
    Options,
    Outcome,
    Output,
    Question,
    Reported,
    Task,
    Unchecked,
)
from verify.evidence.result import Result

T = TypeVar("T")

# How many of the given tasks may be started before the earliest has ended. This bounds the output held back.
_MOST_AHEAD = 4096


class Runner:
    """Use it in a `with` block, which leaves no worker behind. One run at a time."""

    def __init__(self, options: Options | None = None, jobs: int | None = None, scheduler: str | None = None) -> None:
        self.options = options or Options()
        self.inputs: dict[str, str] = {}  # the further files that tasks have read or looked for, with their stamps
        self.included: set[str] = set()  # those of them whose steps the latest run has reported
        self._cache = Cache(current_database() if self.options.cache else None)
        self._executor: Executor
        if scheduler:
            from verify.engine.cluster import Cluster

            self._executor = Cluster(scheduler, self.options)
        else:
            self._executor = Pool(jobs or core_count(), self.options, self._cache.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._executor.close()
        self._cache.close()

    def run(self, tasks: Iterable[Task], on_done: Callable[[], object] = lambda: None) -> Iterator[Reported]:
        """`on_done` is called once for each of the given tasks, when all its output has been yielded."""
        started, self.included = time.time_ns(), set()
        schedule = self._schedule(tasks)
        while root := schedule.next_root():
            outputs = []
            for output in schedule.outputs(root):
                if isinstance(output, Input):
                    output = _as_read(output, started)
                    self.inputs[str(output.path)] = output.stamp
                    self.included.update([str(output.path)] * output.is_checked)
                elif not isinstance(output, Answer):
                    yield output
                outputs.append(output)
            if root.key and not root.is_transient:
                self._cache.put(self._full_key(root.key), [*map(_stored, outputs)])
            on_done()

    def answers(self, questions: Iterable[Question[T]]) -> Iterator[T]:
        schedule = self._schedule(questions)
        while root := schedule.next_root():
            yield from (output.value for output in schedule.outputs(root) if isinstance(output, Answer))

    def _schedule(self, tasks: Iterable[Task]) -> _Schedule:
        self._executor.cancel()  # an earlier run may have been interrupted
        return _Schedule(self._executor, tasks, self._recalled)

    def _full_key(self, key: str) -> str:
        return f"task {self.options.repairs} {self.options.plots} {key}"

    def _recalled(self, key: str) -> list[Output] | None:
        if (stored := self._cache.get(self._full_key(key))) is None:
            return None
        outputs = [*map(_restored, stored)]
        return outputs if all(output.is_current for output in outputs if isinstance(output, Input)) else None


@dataclass
class _Node:
    """A task's place in the output. Its parts are known once it has run."""

    position: tuple[int, ...]
    parts: list[Output | _Node] | None = None
    key: str | None = None  # set if its output is to be cached
    is_transient: bool = False


@dataclass
class _Schedule:
    """Keeps the executor full, always with the work that comes earliest in the output."""

    executor: Executor
    tasks: Iterable[Task]
    recalled: Callable[[str], list[Output] | None]
    roots: deque[_Node] = field(default_factory=deque)
    waiting: list[tuple[tuple[int, ...], _Node, Task]] = field(default_factory=list)
    running: dict[int, _Node] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._numbered = enumerate(self.tasks)
        self._tickets = itertools.count()

    def next_root(self) -> _Node | None:
        return self.roots.popleft() if self.roots or self._admit() else None

    def outputs(self, node: _Node) -> Iterator[Output]:
        while node.parts is None:
            self._fill()
            for ticket, outcome in self.executor.wait():
                self._settle(self.running.pop(ticket), outcome)
            self._fill()  # before the caller takes its time over the output
        for part in node.parts:
            if isinstance(part, _Node):
                yield from self.outputs(part)
                node.is_transient |= part.is_transient
            else:
                yield part

    def _admit(self) -> bool:
        """Take up the next of the given tasks, if there is one."""
        if (entry := next(self._numbered, None)) is None:
            return False
        number, task = entry
        node, key = _Node((number,)), task.key
        if key and (outputs := self.recalled(key)) is not None:
            node.parts = [*outputs]
        else:
            node.key = key
            heapq.heappush(self.waiting, (node.position, node, task))
        self.roots.append(node)
        return True

    def _fill(self) -> None:
        while self.executor.has_room:
            if self.waiting:
                _, node, task = heapq.heappop(self.waiting)
                self.running[ticket := next(self._tickets)] = node
                self.executor.submit(ticket, task)
            elif len(self.roots) >= _MOST_AHEAD or not self._admit():
                return

    def _settle(self, node: _Node, outcome: Outcome) -> None:
        node.is_transient = outcome.is_transient
        node.parts = []
        for number, item in enumerate(outcome.items):
            if isinstance(item, Task):
                child = _Node((*node.position, number))
                heapq.heappush(self.waiting, (child.position, child, item))
                node.parts.append(child)
            else:
                node.parts.append(item)


def _as_read(file: Input, started: int) -> Input:
    """A file is stamped after it is read. If it was saved during the run, the stamp may be of a later text."""
    with suppress(OSError, ValueError):
        if os.stat(file.path).st_ctime_ns >= started:
            return replace(file, stamp="in doubt")
    return file


def _stored(output: Output) -> Any:
    match output:
        case Notice(message, is_error):
            return ["notice", message, is_error]
        case Input():
            return ["input", str(output.path), output.stamp, output.is_checked]
        case Unchecked():
            return ["unchecked", *astuple(output)]
        case Result():
            return to_record(output, figures=True)
    raise TypeError("a question has no key, so its answer is never stored")


def _restored(stored: Any) -> Output:
    match stored:
        case ["notice", message, is_error]:
            return Notice(message, is_error)
        case ["input", path, stamp, is_checked]:
            return Input(path, stamp=stamp, is_checked=is_checked)
        case ["unchecked", *parts]:
            return Unchecked(*parts)
    return from_record(stored)
