"""`lemmalint reduce`."""

import argparse
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from reductions.catalogue import BUNDLED, COLOURS, NotFound, find
from reductions.checking.blame import described
from reductions.checking.deciding import Solver
from reductions.checking.trial import Trial
from reductions.checking.verdicts import MOST_INSTANCES, Refused, Tally, check_instance, check_up_to, count_up_to
from reductions.export import export_decision, export_proof
from reductions.framework import Reduction
from reductions.instances.files import Malformed
from reductions.symbolic import check_all_graphs
from verify.cli.errors import UsageError
from verify.cli.options import add_output_options, add_worker_options
from verify.cli.output import emit, progress
from verify.engine.pool import core_count
from verify.engine.runner import Runner
from verify.engine.task import Options, Unreachable
from verify.evidence.result import Result
from verify.evidence.sat import CONFLICTS, solve
from verify.inputs.paths import UnreadableFile, contents, text_of

MOST_MEBIBYTES = 2
_FEWEST_SPREAD = 10_000  # instances; fewer are done before workers have started


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help=f"FILE.py:NAME, which runs that file, or one of: {', '.join(BUNDLED)}")
    add("file", metavar="FILE", nargs="?", help="one instance: DIMACS .col or .cnf, an edge list, or - to read it")
    add("--up-to", type=_positive, metavar="N", help="check every instance of size 1 to N")
    add("--symbolic", action="store_true", help="with --up-to, for pitt-valiant: one proof for all graphs of a size")
    add("--witnesses", type=_positive, default=1, metavar="N", help="witnesses to carry each way (default: 1)")
    add("--export", type=Path, metavar="FOLDER", help="write each CNF, with its proof or model, to a new folder")
    add(
        "--max-instances",
        type=_positive,
        default=MOST_INSTANCES,
        metavar="N",
        help=f"refuse a check of more instances (default: {MOST_INSTANCES})",
    )
    add(
        "--conflicts",
        type=_positive,
        default=CONFLICTS,
        metavar="N",
        help=f"budget of one SAT call (default: {CONFLICTS})",
    )
    add_worker_options(parser)
    add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    if (args.file is None) == (args.up_to is None):
        raise UsageError("give either --up-to N or the FILE of one instance")
    if args.symbolic and (args.file or args.name not in COLOURS):
        raise UsageError("--symbolic needs --up-to, and is only for pitt-valiant")
    check = _symbolic if args.symbolic else _exhaustive if args.file is None else _single
    try:
        # What a user's maps print must not end up in the report.
        with redirect_stdout(sys.stderr), _ending_at_once():
            result = check(args, find(args.name))
    except (NotFound, Refused, Unreachable) as error:
        raise UsageError(str(error)) from None
    inputs = filter(None, (args.file, args.name.rpartition(":")[0]))
    result = replace(_signed(result, args.name), id=args.name)
    return emit(args, [result], title="Reduction", inputs=list(inputs), show_all=True).status(args.strict)


def _signed(result: Result, name: str) -> Result:
    """Name the reduction in the evidence, and say whether a replay can recheck it."""
    if result.evidence is None:
        return result
    data = {"reduction": name, "recheckable": name in BUNDLED, **result.evidence.data}
    return replace(result, evidence=replace(result.evidence, data=data))


def _single(args: argparse.Namespace, reduction: Reduction) -> Result:
    instance = _read(args.file, reduction)
    with _exporting(args.export):
        observe = partial(_export, args.export, "")
        return check_instance(reduction, instance, witnesses=args.witnesses, solver=_solver(args), observe=observe)


def _exhaustive(args: argparse.Namespace, reduction: Reduction) -> Result:
    total, numbers = count_up_to(reduction.source, args.up_to, args.max_instances), count(1)
    with _exporting(args.export), progress(args, args.name, total) as advance:

        def observe(trial: Trial) -> None:
            _export(args.export, f"{next(numbers):0{len(str(total))}}-", trial)
            advance()

        def spread(batches: Iterable[Sequence[Any]]) -> Iterator[Tally | None]:
            from reductions.checking.batches import tallies

            with Runner(Options(cache=False), args.jobs, args.scheduler) as runner:
                for tally in tallies(runner, args.name, args.witnesses, args.conflicts, batches):
                    advance(tally.instances if tally else 0)
                    yield tally

        is_spread = not args.export and (args.scheduler or (total > _FEWEST_SPREAD and (args.jobs or core_count()) > 1))
        options = {"witnesses": args.witnesses, "most": args.max_instances, "solver": _solver(args)}
        return check_up_to(reduction, args.up_to, observe=observe, spread=spread if is_spread else None, **options)


def _symbolic(args: argparse.Namespace, reduction: Reduction) -> Result:
    with _exporting(args.export), progress(args, args.name, args.up_to) as advance:

        def observe(n: int, result: Result) -> None:
            if args.export:
                export_proof(args.export / f"graphs-{n:02}", result)
            advance()

        return check_all_graphs(args.up_to, COLOURS[args.name], args.conflicts, observe)


def _read(path: str, reduction: Reduction) -> Any:
    try:
        if len(data := contents(path)) > MOST_MEBIBYTES << 20:
            raise UnreadableFile(f"larger than the limit of {MOST_MEBIBYTES} MiB for an instance")
        return reduction.source.read(text_of(data), Path(path).suffix)
    except Malformed as error:
        raise UsageError(f"{path}:{error.line}: {error.cause}") from None
    except (UnreadableFile, NotImplementedError) as error:
        raise UsageError(f"{path}: {error}") from None
    except Exception as error:  # from a user's own reader
        raise UsageError(f"{path}: reading it raised {described(error)}") from None


@contextmanager
def _ending_at_once() -> Iterator[None]:
    """A handler written in Python would have to wait for the solver, and a worker ends when its pipe closes."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    for number, handler in handlers.items():
        signal.signal(number, signal.SIG_DFL if callable(handler) else handler)
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def _exporting(folder: Path | None) -> Iterator[None]:
    """The folder must be empty, so that no file is overwritten and no old proof lies beside a new formula."""
    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise UsageError(f"{folder} is not empty; export to a new folder")
        yield
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or folder}: {str(error.strerror).lower()}") from None


def _export(folder: Path | None, prefix: str, trial: Trial) -> None:
    if folder:
        for name, decision in trial.sides.items():
            export_decision(folder / f"{prefix}{name}", decision)


def _solver(args: argparse.Namespace) -> Solver:
    return partial(solve, conflicts=args.conflicts)


def _positive(text: str) -> int:
    if not text.isdecimal() or len(text) > 9 or not int(text):
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 999999999")
    return int(text)
