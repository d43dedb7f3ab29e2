"""The executor for a Dask cluster.

Dask only spreads the work, since it cannot stop a task that is under way. Each of its threads hands its tasks to a
worker of our own, so the limits and the verdicts are those of a local run.
"""

import logging
import os
import threading
from queue import Empty, SimpleQueue
from typing import Any

from verify.engine.cache import current_database
from verify.engine.pool import Pool
from verify.engine.task import Options, Outcome, Task, Unreachable

_local = threading.local()


class Cluster:
    def __init__(self, address: str, options: Options) -> None:
        try:
            import distributed
        except ImportError:
            raise Unreachable("--scheduler needs Dask: pip install 'lemmalint[dask]'") from None
        # Dask logs what it has recovered from, with tracebacks. What it cannot recover from is raised.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address = address
        self._options = options
        self._futures: dict[Any, tuple[int, Task]] = {}
        self._ended: SimpleQueue[Any] = SimpleQueue()
        try:
            distributed.comm.get_address_host_port(address)  # a client that meets a bad address takes a minute to end
            self._client = distributed.Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError, NotImplementedError) as error:
            raise Unreachable(f"no Dask scheduler answers at {address}: {error}") from None
        self._capacity = 0

    @property
    def has_room(self) -> bool:
        return len(self._futures) < max(self._capacity, 1)

    def submit(self, ticket: int, task: Task) -> None:
        future = self._client.submit(_run_here, task, self._options, os.getcwd(), pure=False)
        self._futures[future] = (ticket, task)
        future.add_done_callback(self._ended.put)

    def wait(self) -> list[tuple[int, Outcome]]:
        if not self._capacity:
            self._survey()
        while True:
            try:
                if (future := self._ended.get(timeout=5)) in self._futures:
                    return [self._collect(future)]
            except Empty:
                self._survey()

    def cancel(self) -> None:
        while self._futures:
            self._futures.popitem()[0].release()

    def close(self) -> None:
        self.cancel()
        self._client.close()

    def _survey(self) -> None:
        """Workers come and go. Several tasks for each thread hide the time that messages take."""
        try:
            if self._client.status != "running":
                raise OSError("its scheduler was lost")
            self._client.wait_for_workers(1, timeout=60)
            self._capacity = 4 * sum(self._client.nthreads().values())
        except (OSError, RuntimeError) as error:
            raise Unreachable(f"the Dask cluster at {self._address} cannot be used: {error}") from None

    def _collect(self, future: Any) -> tuple[int, Outcome]:
        ticket, task = self._futures.pop(future)
        if future.cancelled():
            raise Unreachable(f"the Dask scheduler at {self._address} was lost")
        try:
            return ticket, future.result()
        except Exception as error:
            reason = f"the cluster could not run this step ({type(error).__name__}: {error})"
            return ticket, Outcome((task.unfinished(reason),), is_transient=True)


def _run_here(task: Task, options: Options, folder: str) -> Outcome:
    """Runs in a thread of a Dask worker. Paths mean what they did to the caller if the folder is shared."""
    if getattr(_local, "setting", None) != (options, folder):
        if hasattr(_local, "pool"):
            _local.pool.close()
        database = current_database() if options.cache else None
        _local.pool = Pool(1, options, database, folder if os.path.isdir(folder) else None)
        _local.setting = (options, folder)
    pool: Pool = _local.pool
    pool.submit(0, task)
    return pool.wait()[0][1]
