"""The worker process: it runs tasks one at a time until its pipe closes."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from verify.engine.cache import Cache
from verify.engine.channel import Channel
from verify.engine.checker import Checker, fault_reason
from verify.engine.limits import OUT_OF_MEMORY, limit_memory, peak_megabytes, time_limit
from verify.engine.task import Item, Options, Outcome, Sealed, Task
from verify.evidence.result import Result
from verify.terms import Given


def serve(incoming: int, outgoing: int, slate: int) -> None:
    def announce(call: str | None) -> None:
        os.pwrite(slate, f"{call or ''}\n".encode(), 0)

    channel = Channel(incoming, outgoing)
    for alarm in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(alarm, signal.SIG_DFL)
    sys.setrecursionlimit(5000)
    gc.set_threshold(50_000, 500, 100)  # what outlives a first look is mostly cached, and in no cycle
    try:
        options: Options
        database: Path | None
        options, database = channel.receive()
        limit_memory(options.megabytes)
        cache = Cache(database)
        while True:
            task: Task
            fatal: Mapping[str, str]
            task, fatal = channel.receive()
            announce(None)
            outcome = _attempt(task, Checker(options, cache, fatal, announce))
            # What earlier tasks left in memory must not count against a later one.
            channel.send((outcome, peak_megabytes() > options.megabytes / 2))
    except (EOFError, BrokenPipeError):
        os._exit(0)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _attempt(task: Task, checker: Checker) -> Outcome:
    if isinstance(task, Sealed):
        task = task.opened()
    items: list[Item] = []
    try:
        with time_limit(task.patience * checker.options.seconds):
            items.extend(_for_sending(task.run(checker)))
    except MemoryError:
        raise
    except Exception as error:
        return Outcome((*items, task.unfinished(fault_reason(error))), is_transient=True)
    is_transient = checker.has_given_up or any(isinstance(item, Result) and item.is_transient for item in items)
    return Outcome(tuple(items), is_transient)


def _for_sending(items: Iterable[Item]) -> Iterable[Item]:
    """The pool's process has no use for terms, and all the workers wait on it."""
    for item in items:
        if isinstance(item, Task):
            yield Sealed(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
        elif isinstance(item, Result):
            yield replace(item, givens=tuple(Given(given.text, given.basis, line=given.line) for given in item.givens))
        else:
            yield item
