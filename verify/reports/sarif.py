"""SARIF 2.1.0, for code scanning and editors. It lists what fails the run, and with `--verbose` every step."""

import json
import os
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify.evidence.result import Result, Verdict
from verify.reports.report import Report, is_unexpected
from verify.reports.wording import message, one_line

_RULES = {
    "refuted": ("error", "The step is false at a certified counterexample."),
    "suspect": ("warning", "The step is probably wrong."),
    "open": ("note", "The step was not decided."),
    "tested": ("none", "The step has no proof, and no counterexample at many varied points."),
    "proved": ("none", "The step holds by an exact argument."),
    "unexpected": ("error", "A case of a suite did not get its expected verdict."),
}


def render(results: Iterable[Result], report: Report) -> Iterator[str]:
    listed = [_result(result, report) for result in results if report.is_failure(result) or report.verbosity > 0]
    rules = [
        {"id": rule, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}
        for rule, (level, text) in _RULES.items()
    ]
    errors = [{"level": "error", "message": _text(one_line(error))} for error in report.tally.errors]
    run = {
        "tool": {"driver": {"name": "lemmalint", "version": version("lemmalint"), "rules": rules}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": errors}],
        "columnKind": "unicodeCodePoints",
        "results": listed,
        "properties": {"summary": report.tally.summary},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    yield json.dumps(log, indent=2) + "\n"


def _result(result: Result, report: Report) -> dict[str, Any]:
    rule = "unexpected" if is_unexpected(result) else result.verdict.value
    entry: dict[str, Any] = {"ruleId": rule, "ruleIndex": [*_RULES].index(rule), "message": _text(message(result))}
    if report.is_failure(result):
        entry["level"] = _RULES[rule][0]
    else:
        entry |= {"level": "none", "kind": "open" if result.verdict is Verdict.OPEN else "pass"}
    where: dict[str, Any] = {"logicalLocations": [{"name": one_line(result.id)}]} if result.id else {}
    if place := result.place:
        region = {"startLine": place.line, "startColumn": max(place.column, 1)}
        where["physicalLocation"] = {"artifactLocation": {"uri": _uri(place.path)}, "region": region}
    return entry | ({"locations": [where]} if where else {})


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, `[x](y)` is a link and `{0}` a placeholder."""
    return {"text": text.replace("](", "] (").replace("{", "{{").replace("}", "}}")}


def _uri(path: str) -> str:
    return Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(os.path.normpath(path)))
