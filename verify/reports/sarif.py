"""SARIF 2.1.0, for code scanning and editors. It lists what fails the run, and with `--verbose` every step."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from verify.evidence.result import Place, Result, Verdict
from verify.reports.locations import fingerprint, path_in_repository, region_of
from verify.reports.report import Report, is_unexpected
from verify.reports.wording import message, one_line

_MEND = "Mend the step, or state what it rests on with a `given:` comment. `lemmalint: ignore` silences its row."
_RULES = {
    "refuted": ("error", "The step is false at a certified counterexample.", _MEND),
    "suspect": ("warning", "The step is probably wrong.", _MEND),
    "open": ("note", "The step was not decided.", "The message says why. A `given:` comment may settle it."),
    "tested": ("none", "The step has no proof, and no counterexample at many varied points.", "Nothing is to be done."),
    "proved": ("none", "The step holds by an exact argument.", "Nothing is to be done."),
    "unexpected": ("error", "A case of a suite did not get its expected verdict.", "Mend the case or its `expect:`."),
}


def render(results: Iterable[Result], report: Report) -> Iterator[str]:
    seen: Counter[tuple[str, str]] = Counter()
    listed = [_result(result, report, seen) for result in results if report.is_failure(result) or report.verbosity > 0]
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": text},
            "fullDescription": {"text": f"{text} {advice}"},
            "help": {"text": advice},
            "defaultConfiguration": {"level": level},
        }
        for rule, (level, text, advice) in _RULES.items()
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


def _result(result: Result, report: Report, seen: Counter[tuple[str, str]]) -> dict[str, Any]:
    rule = "unexpected" if is_unexpected(result) else result.verdict.value
    entry: dict[str, Any] = {"ruleId": rule, "ruleIndex": [*_RULES].index(rule), "message": _text(message(result))}
    if report.is_failure(result):
        entry["level"] = _RULES[rule][0]
    else:
        entry |= {"level": "none", "kind": "open" if result.verdict is Verdict.OPEN else "pass"}
    where: dict[str, Any] = {"logicalLocations": [{"name": one_line(result.id)}]} if result.id else {}
    # Code scanning drops a result with no file, so one from the command line is put on the top folder.
    place = result.place or Place(".", 1, (1, 1))
    uri, mark = quote(os.fsencode(path_in_repository(place.path))), fingerprint(result)
    region = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), region_of(result, place), strict=True))
    where["physicalLocation"] = {"artifactLocation": {"uri": uri}, "region": region}
    seen[uri, mark] += 1
    return entry | {
        "locations": [where],
        "partialFingerprints": {"primaryLocationLineHash": f"{mark}:{seen[uri, mark]}"},
    }


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, `[x](y)` is a link and `{0}` a placeholder."""
    return {"text": text.replace("](", "] (").replace("{", "{{").replace("}", "}}")}
