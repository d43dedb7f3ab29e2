"""A real scheduler and two workers, all on the loopback address."""

import json
import os
import subprocess
import sys
import time

import pytest

from tests.engine.errands import errand
from verify.engine.runner import Runner
from verify.engine.task import Options
from verify.inputs.claims import Claim

pytest.importorskip("distributed", reason="Dask is not installed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL, env=environment))
        return processes[-1]

    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    environment = os.environ | {"PYTHONPATH": root, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    try:
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        while not (tmp_path / "scheduler.json").exists() or not (text := (tmp_path / "scheduler.json").read_text()):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(text)["address"]
        yield address, [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_keeps_order_and_limits_and_survives_the_loss_of_a_worker(cluster, tmp_path):
    address, workers = cluster
    with Runner(Options(seconds=2), scheduler=address) as runner:
        used = set()
        while len(used) < 2:
            assert all(worker.poll() is None for worker in workers)
            used |= {result.extra["parent"] for result in runner.run([errand("sleep:0.05")] * 4)}
        assert used == {worker.pid for worker in workers}

        # Each worker is held inside a task when one of them is killed.
        held = [errand(f"touch:{tmp_path}/held", f"await:{tmp_path}/go") for _ in range(6)]
        results = runner.run([errand("first", *held), errand("crash"), Claim("1 + 1 = 3")])
        assert next(results).reason == "first"
        while not (tmp_path / "held").exists():
            time.sleep(0.01)
        workers[0].kill()
        workers[0].wait()
        (tmp_path / "go").touch()
        rest = [*results]
    assert [result.verdict for result in rest] == ["proved"] * 12 + ["open", "refuted"]
    assert {result.extra["parent"] for result in rest[:12]} == {workers[1].pid}
