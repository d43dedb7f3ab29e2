"""Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

from collections.abc import Iterable, Iterator

from verify.evidence.result import Result, Verdict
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
        return {"file": place.path, "line": place.line, "col": place.column, "title": title}
    return {"title": title}


def _command(level: str, text: str, properties: dict[str, object]) -> str:
    listed = ",".join(f"{key}={printable(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{printable(text).translate(_IN_MESSAGE)}\n"
