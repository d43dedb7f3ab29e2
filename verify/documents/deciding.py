"""From the trials of a chain's steps to their verdicts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from verify.documents import doubts
from verify.documents.advice import advice
from verify.documents.links import APPROXIMATE, Step
from verify.documents.rewriting import is_name
from verify.documents.slips import size_of
from verify.documents.statements import Use
from verify.documents.trials import Inquiry, Passage
from verify.evidence.result import Result, Verdict
from verify.operators import latex, plain, shape_error
from verify.reading.tokens import Unreadable
from verify.running.task import GaveUp
from verify.terms import children


@dataclass(frozen=True)
class Decision:
    result: Result
    role: str = Use.CLAIM
    is_reported: bool = True  # a relation that is no claim gets no record
    inquiries: Sequence[Inquiry] = field(default=())


def decided(following: Step | None, steps: Sequence[Step], passage: Passage) -> list[tuple[Step, Decision]]:
    """The move from the equation before takes the place of the chain's first link, if it is reported."""
    moved = _guarded(following, passage) if following else None
    own = [step for step in steps if step.index or not (moved and moved.is_reported)]
    if following and moved and moved.result.verdict.is_finding:
        passage.facts.failed.add((following.statement, 0))
    decisions = []
    for step in own:
        decisions.append(_guarded(step, passage))
        if len(decisions) > 1 and (found := _isolated(decisions[-2], decisions[-1])):
            decisions[-2] = replace(decisions[-2], result=found, is_reported=True)
        for earlier, decision in list(zip(own, decisions, strict=False))[-2:]:
            if decision.result.verdict.is_finding:
                passage.facts.failed.add((earlier.statement, earlier.index))
    first = [(following, moved)] if following and moved and moved.is_reported else []
    return [*first, *zip(own, decisions, strict=True)]


def _isolated(first: Decision, second: Decision) -> Result | None:
    """A member that breaks both of its links, while its neighbours agree with each other, has a slip in it."""
    if not (first.inquiries and second.inquiries) or first.result.verdict is not Verdict.OPEN:
        return None
    into, out = first.inquiries[0], second.inquiries[0]
    if second.result.verdict.is_confirmed or (into.step.sign, out.step.sign) != ("=", "=") or into.step.right is not out.step.left:
        return None

    def found() -> Result | str:
        if not any(not doubts.lonely(trial) for trial in doubts.failures(into)) or not doubts.failures(out):
            return ""
        around = Inquiry(replace(into.step, right=out.step.right), into.context, into.passage)
        return doubts.finding(into, is_isolated=True) if around.confirmation() else ""

    with suppress(GaveUp):
        if isinstance(result := into.passage.checker.guarded(found), Result):
            return result
    return None


def _guarded(step: Step, passage: Passage) -> Decision:
    try:
        return passage.checker.guarded(partial(_decision, step, passage))
    except GaveUp as failure:
        return Decision(Result(Verdict.OPEN, failure.reason, step.text, step.text, is_transient=True))


def _decision(step: Step, passage: Passage) -> Decision:
    statement = step.statement
    is_claim = step.is_continued or statement.use is Use.CLAIM or bool(step.premise)
    is_owed = step.is_continued or (
        statement.is_display and is_claim and (not step.premise or bool(statement.chain.lead))
    )
    is_opening = step.opens_row and not statement.is_stated
    if not is_claim and not (is_opening and statement.cue not in (":=", "=:")) and (step.names or statement.is_stated):
        return Decision(Result(Verdict.OPEN, "", step.text, step.text), statement.use, is_reported=False)
    inquiries: list[Inquiry] = []
    unread = ""
    for context in passage.sorts.contexts(statement):
        try:
            inquiry = Inquiry(step, context, passage)
        except Unreadable as error:
            unread = unread or error.reason
            continue
        if inquiries and inquiry.claim == inquiries[0].claim:
            break
        inquiries.append(inquiry)
        if _only_names(inquiry):
            return Decision(_open(inquiry, "It gives a name to a value."), Use.DEFINITION, False, inquiries)
        if result := inquiry.confirmation():
            return Decision(result, inquiries=inquiries)
        if not shape_error(inquiry.claim):
            break
        if isinstance(found := doubts.finding(inquiry), Result) and not list(inquiry.rivals()):
            return Decision(found, inquiries=inquiries)
    if not inquiries:
        return Decision(Result(Verdict.OPEN, f"Not read: {unread}.", step.text, step.text), is_reported=is_owed)
    main = inquiries[-1]
    for rival in main.rivals():
        inquiries.append(rival)
        if result := rival.confirmation():
            return Decision(result, inquiries=inquiries)
    found = doubts.finding(main) if step.sign not in APPROXIMATE else ""
    if isinstance(found, Result):
        return Decision(found, inquiries=inquiries)
    return Decision(_open(main, found or advice(main)), is_reported=is_owed, inquiries=inquiries)


def _only_names(inquiry: Inquiry) -> bool:
    """Whether the step opens with a name that the page has not yet given a value."""
    step = inquiry.step
    if step.index or step.premise or not inquiry.has_sides:
        return False
    left, right = children(inquiry.claim)
    if not step.statement.is_display and min(size_of(left), size_of(right)) < 3:
        return bool(inquiry.claim.free) and len(step.statement.chain.signs) == 1
    head = (*children(left), left)[0]
    return is_name(left) and all(head in form.lonely for form in (inquiry.start, *inquiry.forms))


def _open(inquiry: Inquiry, reason: str) -> Result:
    givens = next((trial.problem.givens for trial in inquiry.trials if not trial.form.used), ())
    return Result(Verdict.OPEN, reason, latex(inquiry.reading.term), plain(inquiry.reading.term), givens)


