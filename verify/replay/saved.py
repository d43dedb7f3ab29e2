"""The records of a saved report."""

import json
from collections.abc import Iterator

from verify.engine.records import VERSION, Record
from verify.evidence.result import Verdict


class BadReport(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


def records_in(text: str) -> Iterator[Record]:
    """Each has a version that can be read and a verdict; the rest of it may be anything. Raises BadReport."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            raise BadReport(number, "not JSON; save a report with --format jsonl") from None
        match record:
            case {"version": int(version)} if version > VERSION:
                raise BadReport(number, f"written in format {version} by a later lemmalint; upgrade to replay it")
            case {"version": int(), "verdict": str(verdict)} if verdict in list(Verdict):
                yield record
            case _:
                raise BadReport(number, "not a record of a report; save one with --format jsonl")


def name_of(record: Record) -> str:
    if "id" in record:
        return str(record["id"])
    return f"{record['path']}:{record.get('line')}" if "path" in record else str(record.get("plain", ""))
