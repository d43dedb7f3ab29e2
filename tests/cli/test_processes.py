"""The command as a process: signals, pipes, a terminal, and what it loads."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "verify.cli"]


@pytest.fixture
def start(tmp_path):
    processes = []

    def start(*words, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        # A shell starts its background jobs with Ctrl-C ignored, and the command would inherit that.
        listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        processes.append(subprocess.Popen([*COMMAND, *words], cwd=tmp_path, text=True, preexec_fn=listen, **streams))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.terminate()


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
def test_an_interrupted_run_is_silent_and_leaves_no_worker(start, tmp_path, ending):
    (tmp_path / "many.jsonl").write_text("".join(json.dumps({"claim": f"x + {n} > x"}) + "\n" for n in range(1, 2000)))
    process = start("check", "many.jsonl", "--format", "jsonl", "--jobs", "1", "--no-cache")
    process.stdout.readline()
    [worker] = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    if ending == signal.SIGPIPE:
        process.stdout.close()
    else:
        process.send_signal(ending)
        process.stdout.read()
    assert (process.wait(), process.stderr.read()) == (128 + ending, "")
    assert not Path("/proc", worker).exists()


@pytest.mark.parametrize(("closing", "records"), [("<&-", 1), (">&-", 0), ("2>&-", 1)])
def test_a_closed_stream_counts_as_an_empty_one(tmp_path, closing, records):
    (tmp_path / "list.jsonl").write_text('{"claim": "1 + 1 = 2"}')
    command = ["sh", "-c", f'"$@" {closing}', "sh", *COMMAND, "check", "list.jsonl", "-", "--format", "jsonl"]
    run = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True)
    assert (run.returncode, len(run.stdout.splitlines())) == (0, records)


def test_watch_checks_again_after_a_save(start, tmp_path):
    (tmp_path / "list.jsonl").write_text('{"claim": "1 + 1 = 2"}')
    process = start("check", "list.jsonl", "--watch", "--format", "jsonl")
    assert json.loads(process.stdout.readline())["verdict"] == "proved"
    (tmp_path / "list.jsonl").write_text('{"claim": "1 + 1 = 11"}')
    assert json.loads(process.stdout.readline())["verdict"] == "refuted"


def test_a_terminal_gets_colour_and_a_progress_bar(start, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    (tmp_path / "list.jsonl").write_text('{"claim": "1 + 1 = 11"}')
    screen, terminal = pty.openpty()
    start("check", "list.jsonl", stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as file:  # Linux ends a terminal with an error
        while chunk := file.read(4096):
            shown += chunk
    assert b"\x1b[1;31mrefuted" in shown
    assert b"checking" in shown


def test_the_commands_own_process_loads_no_mathematics():
    script = "import sys, verify.cli; verify.cli.main(['claim', 'x = x']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert "verify.cli.claim" in loaded
    assert not {"flint", "sympy", "numpy", "z3", "jinja2", "rich", "bs4", "verify.elaborate"} & set(loaded)


def test_a_full_disk_gets_a_message(tmp_path):
    (tmp_path / "report.jsonl").write_text(
        subprocess.getoutput(f"{sys.executable} -m verify.cli claim 1=1 --format jsonl 2>&-")
    )
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "verify.cli", "replay", tmp_path / "report.jsonl"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (
        2,
        "lemmalint: error: cannot write standard output: no space left on device\n",
    )
