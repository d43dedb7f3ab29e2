"""From the trials of a chain's steps to their verdicts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from verify.document.statements import Use
from verify.document.steps import APPROXIMATE, Step
from verify.documents.deciding import doubts
from verify.documents.deciding.advice import advice
from verify.documents.deciding.signs import lonely
from verify.documents.deciding.slips import size_of
from verify.documents.deciding.trials import Inquiry, Passage
from verify.documents.forms.rewriting import is_plain_name
from verify.elaborate.context import Context, Key
from verify.engine.task import GaveUp
from verify.evidence.result import Result, Verdict
from verify.operators import latex, plain, shape_error
from verify.syntax.tokens import Unreadable
from verify.terms import ONE, Symbol, children

_SAME_SLIP = "Its left side has the slip that is reported for the step before; the members around that one agree."


@dataclass(frozen=True)
class Decision:
    result: Result
    role: str = Use.CLAIM
    is_reported: bool = True  # a relation that is no claim gets no record
    inquiries: Sequence[Inquiry] = ()


def decided(following: Step | None, steps: Sequence[Step], passage: Passage) -> list[tuple[Step, Decision]]:
    """The move from the equation before takes the place of the chain's first link, if it is reported."""
    done: list[tuple[Step, Decision]] = []
    premise = following.premise if following else None
    is_sound = premise and not any((premise, k) in passage.facts.failed for k in range(len(premise.chain.signs)))
    if following and is_sound and (moved := _guarded(following, passage)).is_reported:
        done, steps = [(following, moved)], [step for step in steps if step.index]
        _note_failures(done, passage)
    for step in steps:
        done.append((step, _guarded(step, passage)))
        _note_failures(done[-1:], passage)
        if len(done) > 1:
            (before, first), (_, second) = done[-2:]
            with suppress(GaveUp):
                first, second = _around_a_member(first, second)
            done[-2:] = (before, first), (step, second)
            _note_failures(done[-2:], passage)
    return done


def _note_failures(done: Sequence[tuple[Step, Decision]], passage: Passage) -> None:
    passage.facts.failed.update((step.statement, step.index) for step, one in done if one.result.verdict.is_finding)


def _around_a_member(first: Decision, second: Decision) -> tuple[Decision, Decision]:
    """A member that breaks both of its links, while its neighbours agree with each other, holds one slip."""
    if not (first.inquiries and second.inquiries) or any(one.result.verdict.is_confirmed for one in (first, second)):
        return first, second
    into, out = first.inquiries[0], second.inquiries[0]
    is_adjacent = into.step.right is out.step.left and into.step.sign == out.step.sign == "="
    is_balanced = any(not lonely(trial) for trial in doubts.failures(into))
    if not (is_adjacent and doubts.failures(out) and (is_balanced or first.result.verdict.is_finding)):
        return first, second

    def found() -> Result | str:
        with suppress(Unreadable):
            if Inquiry(replace(into.step, right=out.step.right), into.context, into.passage).confirmation():
                return first.result if first.result.verdict.is_finding else doubts.finding(into, is_isolated=True)
        return ""

    if not isinstance(result := into.passage.checker.guarded(found), Result):
        return first, second
    if second.result.verdict is not Verdict.REFUTED:
        second = replace(second, result=_open(out, _SAME_SLIP))
    return replace(first, result=result, is_reported=True), second


def _guarded(step: Step, passage: Passage) -> Decision:
    if not (step.is_claim or step.is_worth_a_try):
        return Decision(Result(Verdict.OPEN, "", step.text, step.text), step.statement.use, is_reported=False)
    try:
        return passage.checker.guarded(partial(_decision, step, passage))
    except GaveUp as failure:
        result = Result(Verdict.OPEN, failure.reason, step.text, step.text, is_transient=True)
        return Decision(result, is_reported=step.is_owed)


def _decision(step: Step, passage: Passage) -> Decision:
    inquiries: list[Inquiry] = []
    errors: list[str] = []
    found: Result | str = ""
    for main in _readings(step, passage, errors):
        if _only_names(main):
            return Decision(_open(main, "It gives a name to a value."), Use.DEFINITION, False, [main])
        for inquiry in (main, *main.rivals()):
            inquiries.append(inquiry)
            if result := inquiry.confirmation():
                return Decision(result, inquiries=inquiries)
        is_misfit = bool(shape_error(main.claim))
        # A reading whose shapes fit is likelier to be meant than one with a slip in its shapes.
        is_outdone = is_misfit and inquiries[-1] is not main
        found = "" if step.sign in APPROXIMATE or is_outdone else doubts.finding(main)
        if isinstance(found, Result):
            return Decision(found, inquiries=inquiries)
        if not is_misfit:
            return Decision(_open(main, found or advice(main)), is_reported=step.is_owed, inquiries=inquiries)
    if inquiries:
        return Decision(_open(inquiries[0], advice(inquiries[0])), is_reported=step.is_owed, inquiries=inquiries)
    return Decision(Result(Verdict.OPEN, f"Not read: {errors[0]}.", step.text, step.text), is_reported=step.is_owed)


def _readings(step: Step, passage: Passage, errors: list[str]) -> Iterator[Inquiry]:
    """In each context that can read the step. A later one may not take a matrix for a number, which would commute."""
    matrices: set[Key] | None = None
    claims = set()
    for context in passage.sorts.contexts(step.statement):
        matrices = _matrices(context) if matrices is None else matrices
        try:
            inquiry = Inquiry(step, context, passage)
        except Unreadable as error:
            errors.append(error.reason)
            continue
        if inquiry.claim not in claims and (matrices & inquiry.reading.used) <= _matrices(context):
            claims.add(inquiry.claim)
            yield inquiry


def _matrices(context: Context) -> set[Key]:
    return {key for key, meaning in context.names.items() if isinstance(meaning, Symbol) and ONE not in meaning.shape}


def _only_names(inquiry: Inquiry) -> bool:
    """Whether the step gives a letter a passing value, or opens with a name that the page has given none."""
    step = inquiry.step
    if step.index or step.premise or not inquiry.has_sides:
        return False
    left, right = children(inquiry.claim)
    if not step.statement.is_display and min(size_of(left), size_of(right)) < 3:
        is_bare = max(size_of(left), size_of(right)) < 2  # `0 = 1` is how a contradiction ends
        return (is_bare or bool(inquiry.claim.free)) and len(step.statement.chain.signs) == 1
    head = (*children(left), left)[0]
    return step.sign == "=" and is_plain_name(left) and all(head in f.lonely for f in (inquiry.start, *inquiry.forms))


def _open(inquiry: Inquiry, reason: str) -> Result:
    givens = next((trial.problem.givens for trial in inquiry.trials if not trial.form.used), ())
    return Result(Verdict.OPEN, reason, latex(inquiry.reading.term), plain(inquiry.reading.term), givens)
