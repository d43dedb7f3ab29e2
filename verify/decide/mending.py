"""The smallest edit to the author's own text that makes a failed step hold."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from itertools import islice, starmap

from verify.decide.readings import settled
from verify.diagnose import triage
from verify.diagnose.rewording import Edit, Typescript, edits_by_size, turned
from verify.elaborate.readings import Reading
from verify.engine.task import GaveUp
from verify.evidence.result import Repair, Result, Verdict
from verify.operators import ORDERS, latex, shape_error
from verify.syntax.layout import Form, Row, text_of, walk
from verify.syntax.steps import Step
from verify.syntax.tokens import Unreadable
from verify.tactics.candidates import Candidate
from verify.tactics.screening import is_costly
from verify.terms import Problem

_MOST_EDITS, _MOST_COSTLY_EDITS = 160, 24  # of one side
_MOST_JUDGED = 8  # edits that survive a glance; if more do, the glance cannot see the slip
_OF_LETTERS = 3  # the size of the edits that change a letter, which may be one that has no meaning there
_CONTEXT = 60  # characters


@dataclass(frozen=True)
class Neighbours:
    """The links that share a member with the step."""

    is_left_confirmed: bool = False
    preceding: Reading | None = None
    following: Reading | None = None
    is_last: bool = True
    orders: frozenset[str] = frozenset()  # the other inequality signs of the chain


@dataclass(frozen=True)
class _Fit:
    edit: Edit
    reading: Reading
    verdict: Verdict
    is_plain: bool = True  # the whole step was confirmed, and no letter was changed


def mended(finding: Result, failed: Candidate, neighbours: Neighbours, page: Typescript) -> Result:
    """The finding with such an edit for its repair, if there is one."""
    with suppress(GaveUp):
        if repair := failed.checker.guarded(_Mender(finding, failed, neighbours, page).repair):
            return replace(finding, repair=repair)
    return finding


class _Mender:
    def __init__(self, finding: Result, failed: Candidate, neighbours: Neighbours, page: Typescript) -> None:
        self._finding, self._failed, self._neighbours, self._page = finding, failed, neighbours, page
        self._step, self._judged = failed.reading.step, 0
        self._fits = cache(self._search)
        self._forms = [(trial.form, trial.is_rough) for trial in triage.failures(failed)[:2]] or [(failed.start, False)]

    def repair(self) -> Repair | None:
        step, near = self._step, self._neighbours
        if step.sign is None:
            return None
        if self._failed.reading.claim.op in ORDERS:
            turns = (self._fit(edit, replace(step, sign=edit.row[0])) for edit in turned(step.sign, self._page))
            if not (fit := next(filter(None, turns), None)):
                return None
            # Turned round, it may be true and of no use to its chain.
            return self._repair(fit, near.orders == {fit.edit.row[0].sign})
        # A slip in the left member may have left the link before it only open.
        lefts = self._fits(is_right=False) if near.preceding and not near.is_left_confirmed else []
        if joined := [fit for fit in lefts if self._holds(near.preceding, right=fit.edit.row)]:
            return self._repair(joined[0], len(joined) == 1)
        if not (fits := self._fits(is_right=True)):
            lefts = lefts if near.preceding or near.is_left_confirmed else self._fits(is_right=False)
            return self._repair(lefts[0], False) if lefts else None
        if joined := [fit for fit in fits if self._holds(near.following, left=fit.edit.row)]:
            return self._repair(joined[0], len(joined) == 1)
        is_answer = not self._failed.claim.free and [node.form for node in step.right] == [Form.NUMBER]
        is_anchored = (
            near.is_left_confirmed
            or is_answer
            or (self._failed.reading.context.stated and not self._fits(is_right=False))
        )
        return self._repair(fits[0], near.is_last and len(fits) == 1 and is_anchored)

    def _search(self, is_right: bool) -> list[_Fit]:
        """All those of the least size that has any. The one that makes the sides look most alike is first."""
        step = self._step
        row, other = (step.right, step.left) if is_right else (step.left, step.right)
        if not is_right and self._failed.reading.claim.op == "implies":
            return []
        left = (
            _MOST_COSTLY_EDITS
            if any(is_costly(Problem(form.claim)) and not rough for form, rough in self._forms)
            else _MOST_EDITS // (1 if is_right else 2)
        )
        for size, edits in enumerate(edits_by_size(row, other, self._page, [*islice(self._numbers(), 4)])):
            steps = [(e, replace(step, right=e.row) if is_right else replace(step, left=e.row)) for e in edits[:left]]
            if fits := [fit for edit, new in steps if edit.row != other and (fit := self._fit(edit, new))]:
                fits.sort(key=lambda fit: -SequenceMatcher(None, text_of(other), text_of(fit.edit.row), False).ratio())
                return [replace(fit, is_plain=fit.is_plain and size < _OF_LETTERS) for fit in fits]
            left -= len(steps)
        return []

    def _numbers(self) -> Iterator[str]:
        """Those that the search among terms has found, and then those of the left side."""
        old = {node.text for node in walk(self._step.row) if node.form is Form.NUMBER}
        found = re.findall(r"\d+(?:\.\d+)?", self._finding.repair.read if self._finding.repair else "")
        lefts = [node.text for node in walk(self._step.left) if node.form is Form.NUMBER]
        return iter(dict.fromkeys(text for text in (*(one for one in found if one not in old), *lefts) if text != "0"))

    def _fit(self, edit: Edit, step: Step) -> _Fit | None:
        old = self._failed.reading
        if self._judged >= _MOST_JUDGED:
            return None
        try:
            reading = Reading(step, old.scope, old.setting)
        except Unreadable:
            return None
        candidate = Candidate(reading, self._failed.checker)
        goals = () if shape_error(reading.claim) else filter(None, starmap(candidate.likely_goal, self._forms))
        if not ((goal := next(iter(goals), None)) or step.is_approximate):
            return None
        self._judged += bool(goal)
        if (result := settled(candidate)) and result.verdict.is_confirmed:
            return _Fit(edit, reading, result.verdict)
        is_tested = goal is not None and self._failed.checker.judge(goal).verdict.is_confirmed
        return _Fit(edit, reading, Verdict.TESTED, is_plain=False) if is_tested else None

    def _holds(self, old: Reading | None, left: Row = (), right: Row = ()) -> bool:
        """Whether a neighbour is confirmed with that member."""
        if old is not None:
            with suppress(Unreadable):
                step = replace(old.step, left=left or old.step.left, right=right or old.step.right)
                result = settled(Candidate(Reading(step, old.scope, old.setting), self._failed.checker))
                return result is not None and result.verdict.is_confirmed
        return False

    def _repair(self, fit: _Fit, is_sure: bool) -> Repair:
        is_sure = is_sure and fit.is_plain and self._judged < _MOST_JUDGED
        confirmation = Result(fit.verdict, "", latex(fit.reading.claim))
        return replace(repair_by(fit.edit, confirmation, self._page), is_sure=is_sure)


def repair_by(edit: Edit, confirmation: Result, page: Typescript) -> Repair:
    span, new = edit.span, edit.text
    before, old, after = page.line(span)[: span.column - 1], page.at(span), page.after(span)
    summary = f"write `{new.strip()}` for `{old}`" if old else f"insert `{new.strip()}`"
    line = "…" * (len(before) > _CONTEXT) + before[-_CONTEXT:] + new + after[:_CONTEXT] + "…" * (len(after) > _CONTEXT)
    summary = summary if new.strip() else f"delete `{old}`"
    return Repair(summary, confirmation.read, "", confirmation.verdict, old, span, new, line.strip())
