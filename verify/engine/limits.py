"""The limits on a worker. The kernel enforces them by ending the process, so they stop compiled solvers too."""

import math
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from verify.engine.task import Options

OUT_OF_MEMORY = 75  # the status with which a worker exits when an allocation fails

# Code that is mapped from files counts towards a process's size, but not towards the limit on its data.
_CODE_MEGABYTES = 128


def limit_memory(megabytes: int) -> None:
    for kind, size in ((resource.RLIMIT_DATA, (megabytes - _CODE_MEGABYTES) << 20), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # a lower limit is in force, or the system has none of this kind
            resource.setrlimit(kind, (size, resource.getrlimit(kind)[1]))


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    with suppress(OSError), open("/proc/self/status") as status:  # on Linux, getrusage starts at the parent's peak
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """End the process after this much CPU time. The clock of an enclosing limit stands still meanwhile."""
    # Work that waits uses no CPU time, so the wall clock backs that up, far enough off for a loaded machine.
    allowed = {signal.ITIMER_PROF: seconds, signal.ITIMER_REAL: 30 * seconds}
    left = {clock: signal.setitimer(clock, 0 if math.isinf(time) else time)[0] for clock, time in allowed.items()}
    try:
        yield
    finally:
        for clock, time in left.items():
            signal.setitimer(clock, time)


def cause_of_death(status: int, options: Options) -> str:
    if status in (-signal.SIGPROF, -signal.SIGALRM):
        return "ran out of time; split the step, or raise --time-limit"
    if status == OUT_OF_MEMORY:
        return f"needed more than {options.megabytes} MiB of memory; split the step, or raise --memory-limit"
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"the worker crashed on this step ({cause}); it may have run out of memory"
