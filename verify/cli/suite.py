"""`lemmalint suite`."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from verify.cli.errors import UsageError, complain
from verify.cli.options import add_output_options, add_running_options, open_runner
from verify.cli.output import emit, progress
from verify.evidence.result import Result
from verify.reports.report import counted
from verify.suites.finding import BUNDLED, selected, suite_in
from verify.suites.running import results_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths", nargs="*", metavar="PATH", help="a page, a .py file, which is run, or a folder (default: the lectures)"
    )
    add("-k", action="append", default=[], metavar="WORDS", help="only cases whose id has these words; takes not, or")
    add("--seed", type=int, default=0, metavar="N", help="for the random draws of Python cases (default: 0)")
    add("--thorough", action="store_true", help="more examples, more draws and larger bounds")
    add("--list", action="store_true", help="print the ids, and run no case")
    add_output_options(parser)
    add_running_options(parser)


def run(args: argparse.Namespace) -> int:
    with open_runner(args) as runner:
        with progress(args, "finding cases", None):
            suite = suite_in(args.paths or [_bundled()], runner, args.seed, args.thorough)
        cases = selected(suite.cases, args.k)
        if not cases and not suite.errors:
            raise UsageError(f"none of the {len(suite.cases)} ids matches -k; --list prints them")
        if args.list or not cases:
            for error in suite.errors:
                complain("error", error.message)
            sys.stdout.writelines(f"{case.id}\n" for case in cases)
            return 2 if suite.errors else 0
        chances: list[float] = []
        with progress(args, "running cases", len(cases)) as advance:
            results = _noting(results_of(cases, runner, advance), chances)
            tally = emit(args, chain(suite.errors, results), ", ".join(args.paths) or "The lectures", suite.files)
    if chances and not args.quiet:
        note = f"{counted(len(chances), 'statistical case')}, with seed {args.seed}"
        print(f"{note}: the chance of any false alarm is about {sum(chances):.2g}", file=sys.stderr)
    return 2 if tally.errors else int(tally.unexpected > 0)


def _bundled() -> str:
    return os.path.relpath(BUNDLED) if BUNDLED.is_relative_to(os.getcwd()) else str(BUNDLED)


def _noting(results: Iterable[Result], chances: list[float]) -> Iterator[Result]:
    for result in results:
        if "false_alarm" in result.extra:
            chances.append(result.extra["false_alarm"])
        yield result
