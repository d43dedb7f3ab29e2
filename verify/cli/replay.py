"""`lemmalint replay`."""

import argparse
from collections import Counter
from dataclasses import dataclass

from verify.cli.errors import UsageError
from verify.cli.options import add_running_options, open_runner
from verify.engine.checker import Checker
from verify.engine.records import Record
from verify.engine.task import Question
from verify.inputs.paths import UnreadableFile, contents, text_of
from verify.replay import BadReport, Rechecked, Status, name_of, recheck, records_in
from verify.reports.report import counted
from verify.reports.wording import one_line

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
class _Recheck(Question[Rechecked]):
    record: Record
    patience = 6  # a chain, or a whole reduction

    def answer(self, checker: Checker) -> Rechecked:
        match self.record:
            case {"verdict": "proved" | "refuted", "evidence": {"data": {"reduction": _}}}:
                from reductions.replay import recheck_reduction

                return recheck_reduction(self.record)
        return recheck(self.record)

    def unanswered(self, reason: str) -> Rechecked:
        return Rechecked(Status.FAILS, reason)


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
        for record, found in zip(records, runner.answers(map(_Recheck, records)), strict=True):
            name, status = one_line(name_of(record)), found.status
            counts[status] += 1
            for solver in found.solvers:
                resting.setdefault(solver, []).append(name)
            if status in (Status.FAILS, Status.NOT_RECHECKED) or (args.verbose and status is Status.HOLDS):
                print(f"{name}: {record['verdict']}: {status}: {one_line(found.note)}")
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
