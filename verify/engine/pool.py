"""Worker processes on this machine, started when they are needed and replaced when they die."""

import os
import selectors
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from verify.engine.channel import Channel
from verify.engine.limits import cause_of_death
from verify.engine.task import Options, Outcome, Task, Unreachable

# A task whose calls end this many workers is given up as a whole.
_MOST_DEATHS = 16

_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT)
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class _Job:
    ticket: int
    task: Task
    fatal: dict[str, str] = field(default_factory=dict)
    was_killed: bool = False  # once, from outside


class _Worker:
    """A fresh interpreter, not a fork: the caller may have threads, and its main script is not imported again."""

    def __init__(self, folder: str | None) -> None:
        (incoming, theirs_out), (theirs_in, outgoing) = os.pipe(), os.pipe()
        # The worker finds modules where this process does, but never in the folder that is being checked.
        start = "import sys; sys.path[:] = sys.argv[1:]; from verify.engine.worker import serve"
        paths = [path for path in sys.path if path and path != os.getcwd()] + [str(Path(__file__).parents[2])]
        self._slate = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the worker)
        ends = theirs_in, theirs_out, self._slate.fileno()
        chatter = None if os.environ.get("LEMMALINT_DEBUG") else subprocess.DEVNULL
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"{start}; serve{ends}", *paths],
            stdin=subprocess.DEVNULL,
            stdout=chatter or 2,
            stderr=chatter,
            pass_fds=ends,
            cwd=folder,
            env=os.environ | _ENVIRONMENT,
            process_group=0,  # Ctrl-C reaches only the pool, which then ends its workers
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self.channel = Channel(incoming, outgoing)

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError):  # its death shows when its answer is read
            self.channel.send(message)

    @property
    def call(self) -> str:
        """The call on the checker that is under way, if any. It is written down, as a message would wake the pool."""
        return os.pread(self._slate.fileno(), 1 << 10, 0).partition(b"\n")[0].decode()

    def end(self) -> int:
        self.process.kill()
        self._slate.close()
        self.channel.close()
        return self.process.wait()


class Pool:
    """The executor for one machine."""

    def __init__(
        self, size: int, options: Options, database: Path | None, folder: str | None = None, niceness: int = 0
    ) -> None:
        self._niceness = niceness
        self._size = size
        self._options = options
        self._database = database
        self._folder = folder
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Job] = {}

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def submit(self, ticket: int, task: Task) -> None:
        self._start(_Job(ticket, task))

    def wait(self, seconds: float | None = None) -> list[tuple[int, Outcome]]:
        """With `seconds`, it may give up sooner."""
        ended: list[tuple[int, Outcome]] = []
        while not ended:
            with selectors.PollSelector() as selector:
                for worker in self._busy:
                    selector.register(worker.channel.incoming, selectors.EVENT_READ, worker)
                if not (ready := [key.data for key, _ in selector.select(seconds)]):
                    break
            for worker in ready:
                job = self._busy[worker]
                if outcome := self._hear(worker, job):
                    ended.append((job.ticket, outcome))
        return ended

    def drop(self, ticket: int) -> None:
        for worker in [worker for worker, job in self._busy.items() if job.ticket == ticket]:
            del self._busy[worker]
            worker.end()

    def cancel(self) -> None:
        while self._busy:
            self._busy.popitem()[0].end()

    def close(self) -> None:
        self.cancel()
        while self._idle:
            self._idle.pop().end()

    def _start(self, job: _Job) -> None:
        while self._idle and self._idle[-1].process.poll() is not None:
            self._idle.pop().end()
        is_new = not self._idle
        try:
            worker = _Worker(self._folder) if is_new else self._idle.pop()
        except OSError as error:
            raise Unreachable(f"cannot start a worker ({error.strerror}); try fewer --jobs") from None
        self._busy[worker] = job
        if is_new:
            with suppress(OSError):  # it has ended, or this process is nicer still
                os.setpriority(os.PRIO_PROCESS, worker.process.pid, os.nice(0) + self._niceness)
            worker.send((self._options, self._database))
        worker.send((job.task, job.fatal))

    def _hear(self, worker: _Worker, job: _Job) -> Outcome | None:
        try:
            message = worker.channel.receive()
        except EOFError:
            del self._busy[worker]
            return self._after_death(job, worker.call, worker.end())
        outcome: Outcome = message[0]
        is_bloated: bool = message[1]
        del self._busy[worker]
        if is_bloated:
            worker.end()
        else:
            self._idle.append(worker)
        return outcome

    def _after_death(self, job: _Job, call: str, status: int) -> Outcome | None:
        if -status in _FROM_OUTSIDE and not job.was_killed:
            self._start(replace(job, was_killed=True))
            return None
        reason = cause_of_death(status, self._options)
        if not call or len(job.fatal) == _MOST_DEATHS:
            return Outcome((job.task.unfinished(reason),), is_transient=True)
        self._start(replace(job, fatal=job.fatal | {call: reason}))
        return None
