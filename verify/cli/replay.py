"""`lemmalint replay`."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from verify.cli.errors import UsageError
from verify.cli.options import add_running_options, open_runner
from verify.evidence.restating import restated
from verify.evidence.result import Result, Verdict
from verify.inputs.paths import UnreadableFile, contents, text_of
from verify.replay import Rechecked, Status, recheck
from verify.replay.rechecking import stored_problem
from verify.running.checker import Checker
from verify.running.records import VERSION
from verify.running.task import Item, Task
from verify.terms.storage import point_from_json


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
    add_running_options(parser)
    parser.set_defaults(format="text", output=None)


@dataclass(frozen=True)
class _Recheck(Task):
    record: dict[str, Any]
    patience = 6  # a chain, or a whole reduction

    def run(self, checker: Checker) -> Iterable[Item]:
        yield self._carrying(_of_reduction(self.record) or recheck(self.record))

    def unfinished(self, reason: str) -> Result:
        return self._carrying(Rechecked(Status.FAILS, reason))

    def _carrying(self, found: Rechecked) -> Result:
        extra = {"status": found.status, "solvers": found.solvers}
        return Result(Verdict(self.record["verdict"]), found.note, id=_name(self.record), extra=extra)


def _of_reduction(record: dict[str, Any]) -> Rechecked | None:
    match record:
        case {"verdict": "proved" | "refuted" as verdict, "evidence": {"data": {"reduction": _} as data}}:
            from reductions.replay import recheck

            holds, note = recheck(data, verdict, record)
            return Rechecked({True: Status.HOLDS, False: Status.FAILS, None: Status.NOT_RECHECKED}[holds], note)
    return None


def run(args: argparse.Namespace) -> int:
    records = list(_records(args.report))
    if args.sympy is not None:
        return _print_scripts([record for record in records if args.sympy in ("", _name(record))])
    counts: Counter[Status] = Counter()
    resting: dict[str, list[str]] = {}
    with open_runner(args) as runner:
        for found in runner.run(map(_Recheck, records)):
            assert isinstance(found, Result)
            counts[status := Status(found.extra["status"])] += 1
            for solver in found.extra["solvers"]:
                resting.setdefault(solver, []).append(str(found.id))
            if status in (Status.FAILS, Status.NOT_RECHECKED) or (args.verbose and status is Status.HOLDS):
                word = {Status.HOLDS: "holds", Status.FAILS: "fails"}.get(status, status)
                print(_printable(f"{found.id}: {found.verdict}: {word}: {found.reason}"))
    for solver, names in resting.items():
        print(_printable(f"{len(names)} rest on {solver}, which was run again: {', '.join(names)}"))
    print(f"{len(records)} records: " + ", ".join(f"{counts[status]} {status}" for status in Status))
    return int(counts[Status.FAILS] > 0)


def _records(path: str) -> Iterator[dict[str, Any]]:
    try:
        text = text_of(contents(path))
    except UnreadableFile as error:
        raise UsageError(f"{path}: {error}") from None
    for number, line in enumerate(text.split("\n"), 1):
        try:
            record: Any = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            raise UsageError(f"{path}:{number}: not JSON; save a report with --format jsonl") from None
        match record:
            case {"version": int(version)} if version > VERSION:
                raise UsageError(
                    f"{path}:{number}: written in format {version} by a later lemmalint; upgrade to replay it"
                )
            case {"version": int(), "verdict": str(verdict)} if verdict in list(Verdict):
                yield record
            case _ if line.strip():
                raise UsageError(f"{path}:{number}: not a record of a report; save one with --format jsonl")


def _name(record: dict[str, Any]) -> str:
    if "id" in record:
        return str(record["id"])
    return f"{record['path']}:{record.get('line')}" if "path" in record else str(record.get("plain", ""))


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def _print_scripts(records: list[dict[str, Any]]) -> int:
    from verify.replay.script import Unwritable, sympy_script

    written = 0
    for record in records:
        match record:
            case {"evidence": {"kind": "witness" | "estimate", "data": {"problem": _, "point": point} as data}}:
                written += 1
                try:
                    script = sympy_script(restated(stored_problem(data)), point_from_json(point))
                except (Unwritable, ValueError, KeyError, IndexError) as error:
                    script = f"# {_printable(str(error))}\n"
                print(f"# %%\n#\n# {_printable(_name(record))}\n{script}")
    if not written:
        raise UsageError("the report has no such counterexample")
    return 0
