"""The verdict on one link of a chain on a page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from verify.decide.decisions import Decision, left_open
from verify.decide.dots import at_a_few_terms, by_its_lists
from verify.decide.passage import Passage
from verify.decide.places import with_span
from verify.decide.readings import settled
from verify.diagnose import triage
from verify.diagnose.advice import advice
from verify.diagnose.pins import pinned_by
from verify.diagnose.slip_evidence import UNRELATED
from verify.document.links import Link, line_mark
from verify.document.statements import Use
from verify.elaborate.context import Context, Key
from verify.elaborate.equations import is_name, is_plain_name
from verify.elaborate.formula.functions.orders import ORDERS_OF_GROWTH
from verify.elaborate.page import PageScope
from verify.elaborate.readings import Reading
from verify.elaborate.spelling import is_internal
from verify.engine.task import GaveUp
from verify.evidence.result import Result, Verdict
from verify.kernel.forms import flattened
from verify.operators import RELATIONS, shape_error
from verify.operators.printing import plain_name
from verify.syntax.tokens import Unreadable
from verify.tactics.candidates import Candidate
from verify.terms import ONE, Symbol, letters, size_of, subterms

_ONLY_NAMES = "No value was found for its left side, so it is taken as the definition of that."
_PINNED = "It holds only at the value that {} gives to a term which the step keeps."
_WORKED = 7  # parts. A side as long as that, in the letters of the other, is a calculation


def decision_on(link: Link, passage: Passage, is_thorough: bool = False) -> Decision:
    """A move is only confirmed here, or left open."""
    if not (link.is_claim or link.is_worth_a_try):
        return Decision(Result(Verdict.OPEN, "", link.text, link.text), link.use, is_reported=False)
    if link.obstacle:
        return Decision(Result(Verdict.OPEN, link.obstacle, link.text, link.text), is_reported=link.is_owed)
    try:
        return _in_its_notation(link, passage.checker.guarded(partial(_decision, link, passage, is_thorough)))
    except GaveUp as failure:
        result = Result(Verdict.OPEN, failure.reason, link.text, link.text, is_transient=True)
        return Decision(result, is_reported=link.is_owed)


def confirmation_of(link: Link, passage: Passage) -> Result | None:
    """Of a link that the author did not write, but may have meant."""
    for reading in _readings(link, passage.scope_of(link), []):
        main = Candidate(reading, passage.checker)
        if result := settled(main, has_rivals=False):
            return result if result.verdict.is_confirmed else None
        if not shape_error(main.claim):
            break
    return None


def _in_its_notation(link: Link, decision: Decision) -> Decision:
    """A step is shown as it was read, unless that takes names which the author never wrote, or is far longer."""
    is_other = bool(link.written) or len(decision.result.plain) > 3 * len(link.text) + 30
    if is_other or link.statement.is_worded:
        decision = replace(decision, result=replace(decision.result, repair=None, extra={}))
    if not (is_other or any(is_internal(symbol) for one in decision.candidates for symbol in one.claim.free)):
        return decision
    text, evidence = plain_name(link.text), decision.result.evidence
    evidence = evidence and replace(evidence, data={**evidence.data, "shown_as": text})
    return replace(decision, result=replace(decision.result, plain=text, evidence=evidence))


def _decision(link: Link, passage: Passage, is_thorough: bool) -> Decision:
    if link.is_owed and (listed := by_its_lists(link, passage)):
        return Decision(listed)
    tried: list[Candidate] = []
    errors: list[str] = []
    for reading in _readings(link, passage.scope_of(link), errors):
        quadratures = 1 + (link.is_continued or link.opens_row)
        tried.append(main := Candidate(reading, passage.checker, quadratures, is_thorough=is_thorough))
        if _only_names(link, main):
            # Where a calculation starts, the name mostly has a meaning already, which was not found.
            is_reported = link.opens_row and link.is_claim
            return Decision(left_open(main, _ONLY_NAMES), Use.DEFINITION, is_reported, [main])
        if result := settled(main):
            line = pinned_by(link, main) if result.verdict.is_confirmed else None
            if (line or result.verdict is Verdict.TESTED) and not link.premise:
                result = triage.hidden_slip(link, main) or (left_open(main, _PINNED.format(line)) if line else result)
            return Decision(result, is_reported=link.is_owed or result.verdict is not Verdict.OPEN, candidates=tried)
        is_misfit = bool(shape_error(main.claim))
        # A reading whose shapes fit is likelier to be meant than one with a slip in its shapes.
        is_outdone = is_misfit and bool(main.rivals)
        found = "" if link.premise or is_outdone else finding_in(link, main, passage)
        if isinstance(found, Result):
            return Decision(found, candidates=tried)
        if not is_misfit:
            return Decision(left_open(main, found or advice(main)), is_reported=link.is_owed, candidates=tried)
    for last in (main.rival(reading) for main in tried[:1] for reading in main.reading.last_resorts()):
        if (result := settled(last, has_rivals=False)) and result.verdict.is_confirmed:
            return Decision(result, candidates=[*tried, last])
    if tried:
        return Decision(left_open(tried[0], advice(tried[0])), is_reported=link.is_owed, candidates=tried)
    unread = Result(Verdict.OPEN, f"Not read: {errors[0]}.", link.text, link.text)
    return Decision(next(at_a_few_terms(link, passage), unread) if link.is_owed else unread, is_reported=link.is_owed)


def finding_in(link: Link, main: Candidate, passage: Passage, is_isolated: bool = False) -> Result | str:
    """None is made of a step that opens a chain with a bracket which came in with a finding just above."""
    is_near = partial(passage.is_just_above, link)
    if not isinstance(found := triage.finding(link, main, is_near, is_isolated), Result):
        return found
    if found.reason.endswith(UNRELATED) and (line := passage.equation_in_the_letter_of(link)):
        return f"It does not hold for all values, so it may rest on the equation of {line_mark(line)}."
    if line := _carried_from(link, main, passage):
        passage.slips[link.statement] = line
        reason = f"It follows from {line_mark(line)}, where a slip is reported."
        return replace(left_open(main, reason), extra={"carried": True})
    sides = [set(subterms(side)) for side in flattened(main.claim).children]
    new = {part for part in sides[-1] - sides[0] if part.op == "add" and part.free}
    lines = [line for part in new if (line := passage.suspected.get(part)) and line < link.token.line and is_near(line)]
    if lines and not link.index:
        return f"It fails, but takes a part from {line_mark(min(lines))}, where a slip is reported."
    passage.suspected.update(dict.fromkeys(new, link.token.line))
    return with_span(found, main.reading)


def _carried_from(link: Link, main: Candidate, passage: Passage) -> int | None:
    """The line of an earlier slip which, if it is taken for true, makes the step hold."""
    slips = {
        line: start for other, start in passage.slips.items() for line in other.lines if other is not link.statement
    }
    if not any(passage.is_just_above(link, line) for line in slips):
        return None
    trusting = main.rival(Reading(link.step, passage.scope_of(link, trusts_slips=True), main.reading.setting))
    givens = trusting.confirmation[0].givens if trusting.confirmation else ()
    return next((slips[given.line] for given in givens if given.line in slips), None)


def _readings(link: Link, scope: PageScope, errors: list[str]) -> Iterator[Reading]:
    """In each setting that can read it. A later one may not take two matrices for numbers, which would commute."""
    matrices: set[Key] | None = None
    claims = set()
    for setting in islice(scope.settings(), None if link.is_owed or link.premise else 1):
        matrices = _matrices(setting.context) if matrices is None else matrices
        try:
            reading = Reading(link.step, scope, setting)
        except Unreadable as error:
            errors.append(error.reason)
            continue
        used = matrices & reading.meaning.used
        if reading.claim not in claims and (len(used) < 2 or used <= _matrices(setting.context)):
            claims.add(reading.claim)
            yield reading


def _matrices(context: Context) -> set[Key]:
    return {key for key, meaning in context.names.items() if isinstance(meaning, Symbol) and ONE not in meaning.shape}


def _only_names(link: Link, candidate: Candidate) -> bool:
    """Whether the step gives a letter a passing value, or opens with a name that the page has given none."""
    if (
        link.is_continued
        or link.index
        or link.premise
        or link.statement.is_worded
        or candidate.claim.op not in RELATIONS
    ):
        return False
    left, right = candidate.claim.children
    short, long = sorted((left, right), key=size_of)
    is_value = (is_name(short) or not short.free) and not (letters(short) and letters(short) == letters(long))
    if not link.statement.is_display and size_of(short) < 3 and (is_value or size_of(long) < _WORKED):
        is_bare = max(size_of(left), size_of(right)) < 2  # `0 = 1` is how a contradiction ends
        is_computed = any(one.is_worked_out and one.left == left for one in candidate.reading.equations)
        return (is_bare or bool(candidate.claim.free)) and not is_computed and len(link.statement.chain.signs) == 1
    head = (*left.children, left)[0]
    is_naming = (
        link.sign == "=" and is_plain_name(left) and head not in ORDERS_OF_GROWTH and head in candidate.start.lonely
    )
    return is_naming and all(head in form.lonely for form in candidate.forms) and not candidate.recurrences
