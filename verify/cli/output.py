"""Sends a run's results to the chosen format and place."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from verify.cli.errors import UsageError, complain
from verify.cli.saving import replacing, writing
from verify.engine.task import Reported, Unchecked
from verify.evidence.result import Result
from verify.reports import Report, Tally, render


def emit(
    args: argparse.Namespace,
    items: Iterable[Reported],
    title: str = "lemmalint",
    inputs: Iterable[str | Path] = (),
    show_all: bool = False,
    documents: Sequence[str] = (),
) -> Tally:
    """`inputs` are files that the report must not replace. It is read again at the end, so it may grow meanwhile."""
    path = None if args.output == "-" else args.output
    verbosity = -1 if args.quiet else int(args.verbose or show_all)
    report = Report(title, args.strict, verbosity, _wants_colour(args.color, path), documents=documents)
    pieces = render(args.format, _results(items, report.tally), report)
    if path:
        _save(pieces, path, inputs)
    else:
        _print(pieces)
    if path or args.format != "text":
        print(report.tally.summary, file=sys.stderr)
    return report.tally


def tally_of(items: Iterable[Reported]) -> Tally:
    """Only the notices and the summary are printed, on standard error."""
    tally = Tally()
    for result in _results(items, tally):
        tally.count(result)
    print(tally.summary, file=sys.stderr)
    return tally


@contextmanager
def progress(args: argparse.Namespace, label: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Gives `advance(amount=1)`, which moves a bar on a terminal and does nothing elsewhere."""
    if args.quiet or not sys.stderr.isatty():
        yield lambda amount=1: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True, soft_wrap=True, no_color=args.color == "never" or None)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount=1: bar.advance(task, amount)


def _results(items: Iterable[Reported], tally: Tally) -> Iterator[Result]:
    for item in items:
        if isinstance(item, Result):
            yield item
        elif isinstance(item, Unchecked):
            tally.unchecked.append(item)
        else:
            complain("error" if item.is_error else "warning", item.message)
            tally.errors += [item.message] * item.is_error


def _wants_colour(choice: str, path: str | None) -> bool:
    if choice != "auto":
        return choice == "always"
    return not path and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _print(pieces: Iterable[str]) -> None:
    for piece in pieces:
        with writing("standard output"):
            sys.stdout.write(piece)
            sys.stdout.flush()


def _save(pieces: Iterable[str], path: str, inputs: Iterable[str | Path]) -> None:
    _refuse_input(path, inputs)
    with replacing(path) as file:
        file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
        _refuse_input(path, inputs)


def _refuse_input(path: str, inputs: Iterable[str | Path]) -> None:
    for source in inputs:
        with suppress(OSError, ValueError):
            read = os.fstat(0) if source == "-" else os.stat(source)
            if os.path.isfile(path) and os.path.samestat(os.stat(path), read):
                raise UsageError(f"{path} is an input of this run; choose another --output")
