"""Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

from collections.abc import Iterable, Iterator

from verify.evidence.result import Result, Verdict
from verify.reports.locations import path_in_repository, region_of
from verify.reports.report import Report
from verify.reports.wording import message, printable

_IN_MESSAGE = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_IN_PROPERTY = {ord(character): f"%{ord(character):02X}" for character in "%\r\n:,"}


def render(results: Iterable[Result], report: Report) -> Iterator[str]:
    for result in results:
        if report.is_failure(result):
            level = "warning" if result.verdict is Verdict.SUSPECT and result.expected is None else "error"
            yield _command(level, message(result), _properties(result))
        elif report.verbosity > 0 and result.verdict is Verdict.OPEN:
            yield _command("notice", message(result), _properties(result))
    for error in report.tally.errors:
        yield _command("error", error, {"title": "lemmalint"})


def _properties(result: Result) -> dict[str, object]:
    title = " ".join(filter(None, ("lemmalint:", result.id, result.verdict)))
    if place := result.place:
        line, column, end_line, end_column = region_of(result, place)
        # An annotation may have columns only if it is on one line, and its last column is included.
        columns = {"col": column, "endColumn": end_column - 1} if line == end_line else {}
        return {"file": path_in_repository(place.path), "line": line, "endLine": end_line, **columns, "title": title}
    return {"title": title}


def _command(level: str, text: str, properties: dict[str, object]) -> str:
    listed = ",".join(f"{key}={printable(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{printable(text).translate(_IN_MESSAGE)}\n"
