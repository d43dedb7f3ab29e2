"""`check --diff` and `check --fix`."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from verify.cli.errors import complain
from verify.cli.saving import replacing
from verify.engine.task import Reported
from verify.evidence.result import Repair, Result
from verify.inputs.patches import Patch
from verify.inputs.paths import UnreadableFile, contents
from verify.reports.report import counted

Check = Callable[[Mapping[str, bytes]], Iterable[Reported]]  # of the files as they would be with those contents


def print_diff(items: Sequence[Reported]) -> None:
    sys.stdout.flush()
    for patch in _patches(items, lambda repair: True):
        sys.stdout.buffer.writelines(patch.diff())


def fix(items: Sequence[Reported], check: Check) -> bool:
    """Apply the sure repairs that hold up when the whole is checked again. Whether any file has changed."""
    patches = _patches(items, lambda repair: repair.is_sure)
    offered = sum(len(patch.repairs) for patch in _patches(items, lambda repair: True))
    while patches:
        after = [*check({patch.path: patch.result for patch in patches})]
        kept = [_without_failures(patch, items, after) for patch in patches]
        if kept == patches:
            break
        patches = [patch for patch in kept if patch.repairs]
    for patch in patches:
        if _contents(patch.path) != patch.data or not os.access(patch.path, os.W_OK):
            complain("warning", f"{patch.path}: not fixed: it is read-only, or has changed meanwhile")
            continue
        with replacing(patch.path) as file:
            file.write(patch.result)
        for repair in patch.repairs:
            complain("fixed", f"{patch.path}:{_line(repair)}: {repair.summary}")
    if left := offered - sum(len(patch.repairs) for patch in patches):
        complain("note", f"{counted(left, 'repair')} not applied, since another may be meant; --diff prints them")
    return bool(patches)


def _patches(items: Sequence[Reported], is_wanted: Callable[[Repair], bool]) -> list[Patch]:
    repairs: dict[str, list[Repair]] = {}
    for item in items:
        if isinstance(item, Result) and item.place and item.repair and item.repair.new is not None:
            repairs.setdefault(item.place.path, []).extend([item.repair] * is_wanted(item.repair))
    patches = (Patch(path, _contents(path)).taking(own) for path, own in repairs.items())
    return [patch for patch in patches if patch.repairs]


def _contents(path: str) -> bytes:
    try:
        return contents(path)
    except UnreadableFile:
        return b""


def _line(repair: Repair) -> int:
    return repair.span.line if repair.span else 0


def _without_failures(patch: Patch, before: Sequence[Reported], after: Sequence[Reported]) -> Patch:
    """A repair fails if a line from its own to that of the next one is worse off, or if its own is no better."""
    old, new = _marks(patch.path, before), _marks(patch.path, after)
    worse = [line for line in old | new if new.get(line, 0) < old.get(line, 0)]
    blamed = {max((own for own in map(_line, patch.repairs) if own <= line), default=0) for line in worse}
    is_better = sum(new.values()) > sum(old.values())
    return replace(patch, repairs=tuple(one for one in patch.repairs if is_better and _line(one) not in blamed))


def _marks(path: str, items: Sequence[Reported]) -> dict[int, int]:
    """For each line, its confirmed steps less its findings."""
    marks: dict[int, int] = {}
    for item in items:
        if isinstance(item, Result) and item.place and item.place.path == path:
            marks[item.place.line] = marks.get(item.place.line, 0) + item.verdict.is_confirmed - item.verdict.is_finding
    return marks
