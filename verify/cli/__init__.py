"""The commands. Each is a module with `add_arguments(parser)` and `run(args)`, imported only when it is chosen."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from verify.cli.errors import UsageError, complain
from verify.cli.options import complete

COMMANDS = {
    "check": "check the steps of documents, folders and .jsonl lists of claims",
    "claim": "check one claim or chain",
    "suite": "run cases against their expected verdicts",
    "reduce": "check a reduction on all small instances, or on one",
    "lsp": "serve an editor, on standard input and output",
    "replay": "recheck the evidence in a saved report",
}


def main(argv: Sequence[str] | None = None) -> int:
    _prepare_streams()
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is signal.SIG_DFL:
            signal.signal(ending, _end)
    try:
        status = _run([*(sys.argv[1:] if argv is None else argv)])
        sys.stdout.flush()
        return status
    except UsageError as error:
        complain("error", str(error))
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again as it exits
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        complain("error", f"{error.filename or 'cannot write standard output'}: {str(error.strerror).lower()}")
        return 2


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _end(number: int, frame: object) -> NoReturn:
    """Leave through the `with` blocks, which end the workers."""
    sys.exit(128 + number)


def _run(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        return _run_without_command(words)
    name, *rest = words
    command = import_module(f"verify.cli.{name}")
    parser = argparse.ArgumentParser(
        f"lemmalint {name}", description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}."
    )
    command.add_arguments(parser)
    args = parser.parse_intermixed_args([*map(getattr(command, "protected", str), rest)])
    complete(args)
    status: int = command.run(args)
    return status


def _run_without_command(words: list[str]) -> NoReturn:
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        "lemmalint",
        description="Checks mathematics as people write it.",
        epilog="`lemmalint COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"lemmalint {version('lemmalint')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(words)
    parser.error("the command must come first")
