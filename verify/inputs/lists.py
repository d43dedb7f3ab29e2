"""A `.jsonl` list of claims. Each line that is not blank gets one result, whatever is in it."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.engine.task import Item, Notice, Task
from verify.evidence.result import Place, Result, Verdict
from verify.inputs.claims import Claim, identified

if TYPE_CHECKING:
    from verify.engine.checker import Checker

# JSON reads the "\t" of "\theta" as a tab, and what is left, h·e·t·a, is still a formula.
_LOST_BACKSLASH = re.compile(
    r"[\b\f]|\t(?:heta|op|imes|ext|au|an|ilde|frac|riangle|[or]\b)|\r(?:ho|ight|angle|ank|floor|ceil|[vV]ert|m\b)"
    r"|\n(?:abla|e[gq]|ot|mid|[eu]\b)"
)
_ID = re.compile(r'"id"\s*:\s*"([^"\\]*)"')


@dataclass(frozen=True)
class Settled(Task):
    """Output that is known already, and takes its turn among the tasks."""

    output: Result | Notice

    def run(self, checker: Checker) -> Iterable[Item]:
        yield self.output

    def unfinished(self, reason: str) -> Result | Notice:
        return self.output


def claims_in(path: str, text: str) -> Iterator[Task]:
    if not text.strip():
        yield Settled(Notice(f"{path}: the list is empty"))
    elif re.match(r"\s*[\[{] *\n", text):
        yield Settled(Notice(f"{path}: this looks like indented JSON; put each claim's object on one line of its own"))
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _task(line.strip().removeprefix("\ufeff"), Place(path, number, (number, number)))


def _task(line: str, place: Place) -> Task:
    id = match[1] if (match := _ID.search(line)) else None
    try:
        entry = json.loads(line, strict=False, parse_constant=str)
    except json.JSONDecodeError as error:
        hint = r"; write each backslash twice, as in \\sum" if "escape" in error.msg else ""
        return _refused(f"the line is not JSON ({error.msg}: column {error.colno}){hint}", id, place)
    except (ValueError, RecursionError):
        return _refused("the line has a number that is too long, or is nested too deeply", id, place)
    if not isinstance(entry, dict):
        return _refused('the line is not an object such as {"id": "a", "given": [], "claim": "x = x"}', None, place)
    id = entry.get("id")
    if not isinstance(id, str | int | float | None) or id in (math.inf, -math.inf):
        id = json.dumps(id)
    claim, given = entry.get("claim"), entry.get("given")
    givens = [] if given in (None, "") else [given] if isinstance(given, str) else given
    if fault := _fault(entry, claim, givens):
        return _refused(fault, id, place)
    assert isinstance(claim, str)
    return Claim(claim, tuple(givens), id, place)


def _fault(entry: dict[str, Any], claim: object, givens: object) -> str | None:
    if not isinstance(claim, str) or not claim.strip():
        return 'the line has no "claim", which must be a LaTeX string'
    if not isinstance(givens, list) or not all(isinstance(given, str) for given in givens):
        return '"given" must be a list of LaTeX strings'
    # Without its hypotheses a true claim would be refuted.
    if misspelt := [key for key in entry if key != "given" and key.strip().lower() in ("given", "givens")]:
        return f'the key "{misspelt[0]}" is not read; name it "given"'
    for text in (claim, *givens):
        if lost := _LOST_BACKSLASH.search(text):
            return f"JSON read {json.dumps(lost[0])} as a control character; write each backslash twice"
    return None


def _refused(reason: str, id: object, place: Place) -> Task:
    return Settled(identified(Result(Verdict.OPEN, reason, place=place), id))
