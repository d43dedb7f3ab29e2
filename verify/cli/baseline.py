"""A file of the findings that a project has accepted for now."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from verify.cli.errors import UsageError, complain
from verify.cli.saving import replacing
from verify.engine.task import Reported, Unchecked
from verify.evidence.result import Result
from verify.inputs.paths import UnreadableFile, contents
from verify.reports.locations import fingerprint
from verify.reports.report import counted

_VERSION = 1
_KEY = "lemmalint-baseline"

Entry = tuple[str, str]  # the path from the baseline's folder, and the fingerprint


def write_baseline(path: str, failures: Iterable[Result]) -> None:
    """Only a baseline is overwritten, so that a slip of the hand costs no document."""
    if os.path.isfile(path) and os.path.getsize(path):
        read_baseline(path)
    entries = sorted((*_entry(result, path), result.plain[:200]) for result in failures)
    findings = [dict(zip(("path", "fingerprint", "step"), entry, strict=True)) for entry in entries]
    with replacing(path) as file:
        file.write(json.dumps({_KEY: _VERSION, "findings": findings}, indent=2).encode() + b"\n")
    complain("note", f"{path} accepts {counted(len(findings), 'finding')}")


def read_baseline(path: str) -> Counter[Entry]:
    try:
        saved = json.loads(contents(path))
        if saved[_KEY] != _VERSION:
            raise UsageError(f"{path}: this baseline is of a later version of lemmalint")
        return Counter((str(finding["path"]), str(finding["fingerprint"])) for finding in saved["findings"])
    except UnreadableFile as error:
        raise UsageError(f"{path}: {error}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UsageError(f"{path}: it is not a baseline, as --write-baseline makes one") from None


def without_accepted(items: Iterable[Reported], path: str, fails: Callable[[Result], bool]) -> Iterator[Reported]:
    """Each entry accepts one finding, so that a new copy of an old slip is still reported."""
    accepted = read_baseline(path)

    def accepting(item: Reported) -> Reported:
        if not (isinstance(item, Result) and item.place and fails(item) and accepted[entry := _entry(item, path)]):
            return item
        accepted[entry] -= 1
        return Unchecked("accepted finding", item.place.path, item.place.line, item.plain)

    return map(accepting, items)


def _entry(result: Result, baseline: str) -> Entry:
    path = os.path.relpath(result.place.path if result.place else "-", os.path.dirname(os.path.abspath(baseline)))
    return Path(path).as_posix(), fingerprint(result)
