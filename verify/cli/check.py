"""`lemmalint check`."""

import argparse
import re
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from verify.cli.baseline import without_accepted, write_baseline
from verify.cli.errors import UsageError, complain
from verify.cli.fixing import fix, print_diff
from verify.cli.options import add_output_options, add_running_options, open_runner
from verify.cli.output import emit, progress, tally_of
from verify.engine.runner import Runner
from verify.engine.task import Notice, Reported, stamp_of
from verify.evidence.result import Result
from verify.inputs.documents import ARCHIVE_SUFFIXES, Explanation
from verify.inputs.paths import (
    DOCUMENT_SUFFIXES,
    Exclusions,
    Source,
    UnreadableFile,
    checked,
    contents,
    sources_in,
)
from verify.reports import Report
from verify.reports.wording import printable

_WATCH_SECONDS = 0.25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a .md .qmd .Rmd .txt .tex .ipynb .jsonl .zip or .tar.gz file, a folder, or -",
    )
    add("--explain", metavar="FILE:LINE", help="show the context of that line and the readings that were tried")
    add("--watch", action="store_true", help="check again whenever a file is saved")
    add("--exclude", action="append", metavar="PATTERN", help="leave these files or folders out of a folder")
    add("--force-exclude", action="store_true", help="leave out what is excluded even if it is named")
    add("--diff", action="store_true", help="print the repairs as a patch, in place of the report")
    add("--fix", action="store_true", help="apply the repairs that are sure, and report what is left")
    add("--baseline", metavar="FILE", help="accept the findings in this file")
    add("--write-baseline", metavar="FILE", help="save today's findings there, and accept them")
    add("--stdin-name", metavar="NAME", help="a file name whose suffix says what kind of text - is")
    add_output_options(parser)
    add_running_options(parser)


def run(args: argparse.Namespace) -> int:
    if not args.paths and not args.explain:
        raise UsageError("name a file or folder to check, or - for standard input")
    if args.watch and "-" in args.paths:
        raise UsageError("--watch needs files, not standard input")
    if (args.fix or args.diff) and (args.watch or not args.repairs or (args.fix and args.diff)):
        raise UsageError("--fix and --diff go with neither each other, --watch nor --no-repairs")
    if (args.fix or args.diff) and any(path == "-" or path.lower().endswith(ARCHIVE_SUFFIXES) for path in args.paths):
        raise UsageError("--fix and --diff need files, not standard input or an archive")
    with open_runner(args) as runner:
        if args.explain:
            return _explain(args, runner)
        return _watch(args, runner) if args.watch else _check(args, runner, _sources(args))


@dataclass(frozen=True)
class _FilesRead:
    """The sources, and the files that they have so far been found to include."""

    sources: list[Source]
    runner: Runner

    def __iter__(self) -> Iterator[str]:
        yield from (source.path for source in self.sources)
        yield from self.runner.inputs


def _sources(args: argparse.Namespace) -> list[Source]:
    exclusions = Exclusions(args.exclude or (), str(args.settings.folder))
    return sources_in((path for path in args.paths if not (args.force_exclude and exclusions.holds(path))), exclusions)


def _check(args: argparse.Namespace, runner: Runner, sources: list[Source]) -> int:
    if not sources and not args.force_exclude:
        complain("warning", f"no documents in {', '.join(args.paths)}")
    names = [Path.cwd().name if Path(path) == Path() else path for path in args.paths]
    title = ", ".join(names) if len(names) <= 3 else f"{len(sources)} files"
    with progress(args, "checking", len(sources) if len(sources) > 1 else None) as advance:
        items: Iterable[Reported] = checked(sources, runner, args.stdin_name, advance)
        fails = Report(strict=args.strict).is_failure
        if args.write_baseline:
            items = [*items]
            write_baseline(args.write_baseline, (item for item in items if isinstance(item, Result) and fails(item)))
        baseline = args.write_baseline or args.baseline

        def accepting(found: Iterable[Reported]) -> Iterable[Reported]:
            return without_accepted(found, baseline, fails) if baseline else found

        items = accepting(items)
        if args.fix and fix(items := [*items], lambda edited: accepting(checked(sources, runner, unsaved=edited))):
            items = accepting(checked(sources, runner))
        if args.diff:
            print_diff(items := [*items])
            return tally_of(items).status(args.strict)
        documents = [source.path for source in sources if source.path.lower().endswith(DOCUMENT_SUFFIXES)]
        return emit(args, items, title, _FilesRead(sources, runner), documents=documents).status(args.strict)


def _watch(args: argparse.Namespace, runner: Runner) -> NoReturn:
    def stamps(sources: list[Source]) -> dict[str, str]:
        return {path: stamp_of(path) for path in _FilesRead(sources, runner)}

    while True:
        sources = _sources(args)
        before = stamps(sources)  # taken first, so that a save during the check is not missed
        _check(args, runner, sources)
        before = runner.inputs | before
        print("Watching for changes. Ctrl-C stops.", file=sys.stderr)
        while stamps(_sources(args)) == before:
            time.sleep(_WATCH_SECONDS)
        time.sleep(_WATCH_SECONDS / 2)  # an editor may save in several steps
        print("\x1b[2J\x1b[H" if sys.stderr.isatty() else "", end="", file=sys.stderr, flush=True)


def _explain(args: argparse.Namespace, runner: Runner) -> int:
    match = re.fullmatch(r"(.+?):([1-9]\d{0,8})(:\d*)?", args.explain)
    if not match or not match[1].lower().endswith(DOCUMENT_SUFFIXES):
        raise UsageError("--explain takes a document and a line, such as notes.md:14")
    if args.output or args.watch:
        raise UsageError("--explain prints its answer once; it takes neither --output nor --watch")
    try:
        task = Explanation(match[1], contents(match[1]), int(match[2]))
    except UnreadableFile as error:
        raise UsageError(f"{match[1]}: {error}") from None
    [account] = runner.answers([task])
    if isinstance(account, Notice):
        raise UsageError(account.message)
    print(printable(account.rstrip()))
    return 0
