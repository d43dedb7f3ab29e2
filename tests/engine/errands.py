"""Tasks that misbehave on request. Workers import this module to run them."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from verify.engine.task import GaveUp, Input, Question, Task
from verify.evidence.result import Result, Verdict


def perform(deed):
    match deed.split(":", 1):
        case ["spin"]:
            sum(range(10**15))  # one call into compiled code, which no Python handler could interrupt
        case ["crash"]:
            os.kill(os.getpid(), signal.SIGSEGV)
        case ["be killed", path] if not os.path.exists(path):
            open(path, "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        case ["hoard"]:
            bytearray(2**31)
        case ["raise"]:
            raise KeyError("oops")
        case ["print"]:
            print("chatter", flush=True)
        case ["sleep", seconds]:
            time.sleep(float(seconds))
        case ["touch", path]:
            with open(path, "a") as file:
                file.write("x")
        case ["await", path]:
            while not os.path.exists(path):
                time.sleep(0.01)
    return Result(Verdict.PROVED, deed, extra={"pid": os.getpid(), "parent": os.getppid()})


@dataclass(frozen=True)
class Errand(Task):
    """Does each deed as a step of its own, and hands on each task among them."""

    deeds: tuple
    name: str | None = None

    @property
    def key(self):
        return self.name

    def run(self, checker):
        for deed in self.deeds:
            if isinstance(deed, Task):
                yield deed
            elif isinstance(deed, Path):
                yield Input(deed)
            else:
                try:
                    yield checker.guarded(lambda deed=deed: perform(deed))
                except GaveUp as failure:
                    yield self.unfinished(failure.reason)

    def unfinished(self, reason):
        return Result(Verdict.OPEN, reason)


class Unguarded(Errand):
    def run(self, checker):
        return map(perform, self.deeds)


@dataclass(frozen=True)
class Query(Question):
    deed: str

    def answer(self, checker):
        return perform(self.deed).reason

    def unanswered(self, reason):
        return None


def errand(*deeds, name=None):
    return Errand(deeds, name)
