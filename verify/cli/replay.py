"""`lemmalint replay`."""

import argparse
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from verify.cli.errors import UsageError
from verify.cli.options import add_running_options, open_runner
from verify.evidence.result import Result, Verdict
from verify.inputs.paths import UnreadableFile, contents, text_of
from verify.replay import BadReport, Rechecked, Status, name_of, recheck, records_in
from verify.reports.report import counted
from verify.reports.wording import one_line
from verify.running.checker import Checker
from verify.running.records import Record
from verify.running.task import Item, Task

_TOTALS = {
    Status.HOLDS: "hold",
    Status.FAILS: "fail",
    Status.NOT_RECHECKED: "not rechecked",
    Status.NO_EVIDENCE: "with nothing to recheck",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", metavar="REPORT", help="a report that was saved with --format jsonl, or -")
    parser.add_argument("-v", "--verbose", action="store_true", help="say how each record was rechecked")
    parser.add_argument(
        "--sympy",
        nargs="?",
        const="",
        metavar="NAME",
        help="print the counterexamples as SymPy instead; NAME is an id or PATH:LINE, to print just one",
    )
    add_running_options(parser, judges=False)


@dataclass(frozen=True)
class _Recheck(Task):
    record: Record
    patience = 6  # a chain, or a whole reduction

    def run(self, checker: Checker) -> Iterable[Item]:
        yield self._carrying(_rechecked(self.record))

    def unfinished(self, reason: str) -> Result:
        return self._carrying(Rechecked(Status.FAILS, reason))

    def _carrying(self, found: Rechecked) -> Result:
        extra = {"status": found.status, "solvers": found.solvers}
        return Result(Verdict(self.record["verdict"]), found.note, id=name_of(self.record), extra=extra)


def _rechecked(record: Record) -> Rechecked:
    match record:
        case {"verdict": "proved" | "refuted", "evidence": {"data": {"reduction": _}}}:
            from reductions.replay import recheck_reduction

            return recheck_reduction(record)
    return recheck(record)


def run(args: argparse.Namespace) -> int:
    try:
        records = [*records_in(text_of(contents(args.report)))]
    except UnreadableFile as error:
        raise UsageError(f"{args.report}: {error}") from None
    except BadReport as error:
        raise UsageError(f"{args.report}:{error.line}: {error.cause}") from None
    if args.sympy is not None:
        return _print_scripts([record for record in records if args.sympy in ("", name_of(record))])
    counts: Counter[Status] = Counter()
    resting: dict[str, list[str]] = {}
    with open_runner(args) as runner:
        for found in runner.run(map(_Recheck, records)):
            assert isinstance(found, Result)
            counts[status := Status(found.extra["status"])] += 1
            for solver in found.extra["solvers"]:
                resting.setdefault(solver, []).append(one_line(str(found.id)))
            if status in (Status.FAILS, Status.NOT_RECHECKED) or (args.verbose and status is Status.HOLDS):
                print(one_line(f"{found.id}: {found.verdict}: {status}: {found.reason}", 1000))
    for solver, names in resting.items():
        print(f"{len(names)} rest on {solver}, which was run again: {', '.join(names)}")
    totals = ", ".join(f"{counts[status]} {words}" for status, words in _TOTALS.items())
    print(f"{counted(len(records), 'record')}: {totals}")
    return int(counts[Status.FAILS] > 0)


def _print_scripts(records: list[Record]) -> int:
    from verify.replay.script import script_of

    if not (scripts := [*filter(None, map(script_of, records))]):
        raise UsageError("the report has no such counterexample")
    print(*scripts, sep="\n")
    return 0
