"""The options that the commands share. The command line outranks the settings, and those the defaults."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from verify.cli.errors import UsageError
from verify.cli.settings import ALLOWED, find_settings
from verify.engine.runner import Runner
from verify.engine.task import Options, Unreachable
from verify.reports import FORMATS

_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".html": "html", ".htm": "html", ".sarif": "sarif", ".xml": "junit"}
_DEFAULTS = {
    "format": "text",
    "strict": False,
    "repairs": Options.repairs,
    "cache": Options.cache,
    "time_limit": Options.seconds,
    "memory_limit": Options.megabytes,
}


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, help="default: as the suffix of --output suggests, or text")
    add("-o", "--output", metavar="FILE", help="write the report to this file")
    add("--strict", action=argparse.BooleanOptionalAction, help="also fail on an open step")
    add("-v", "--verbose", action="store_true", help="show every step in full")
    add("-q", "--quiet", action="store_true", help="show only what fails the run")
    add("--color", choices=("auto", "always", "never"), default="auto", help="default: on a terminal only")


def add_worker_options(parser: argparse.ArgumentParser) -> Callable[..., object]:
    """Gives the way to add more to their group."""
    add = parser.add_argument_group("running").add_argument
    add("-j", "--jobs", type=_checked("jobs", int), metavar="N", help="workers (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")
    return add


def add_running_options(parser: argparse.ArgumentParser, judges: bool = True) -> None:
    add = add_worker_options(parser)
    add(
        "--time-limit",
        type=_checked("time-limit", float),
        metavar="SECONDS",
        help=f"CPU time for one step (default: {Options.seconds})",
    )
    add(
        "--memory-limit",
        type=_checked("memory-limit", int),
        metavar="MIB",
        help=f"memory for one worker (default: {Options.megabytes})",
    )
    if not judges:
        return
    add("--cache", action=argparse.BooleanOptionalAction, help="reuse earlier verdicts (default: on)")
    add("--repairs", action=argparse.BooleanOptionalAction, help="look for a repair to each finding (default: on)")


def complete(args: argparse.Namespace) -> None:
    """Fill in the options that the command line left out."""
    args.settings = find_settings(Path.cwd())
    if getattr(args, "output", None) and not args.format:
        args.format = _FORMAT_OF_SUFFIX.get(Path(args.output).suffix.lower())
    for key, value in [*args.settings.values.items(), *_DEFAULTS.items()]:
        if getattr(args, name := key.replace("-", "_"), None) is None:
            setattr(args, name, value)


@contextmanager
def open_runner(args: argparse.Namespace) -> Iterator[Runner]:
    options = Options(args.time_limit, args.memory_limit, args.repairs, args.cache, plots=args.format == "html")
    try:
        with Runner(options, args.jobs, args.scheduler) as runner:
            yield runner
    except Unreachable as error:
        raise UsageError(str(error)) from None


def _checked(key: str, convert: Callable[[str], float]) -> Callable[[str], float]:
    expected, accepts = ALLOWED[key]

    def number(text: str) -> float:
        if not accepts(value := convert(text)):
            raise argparse.ArgumentTypeError(f"must be {expected}")
        return value

    return number
