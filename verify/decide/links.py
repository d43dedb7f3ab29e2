"""The verdicts on the links of a chain on a page."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from verify.decide.mending import Neighbours, mended
from verify.decide.passage import Passage
from verify.decide.places import with_span
from verify.decide.readings import settled
from verify.diagnose import triage
from verify.diagnose.advice import advice
from verify.diagnose.rewording import Typescript
from verify.diagnose.slip_evidence import UNRELATED, lonely
from verify.document.links import Link, line_mark
from verify.document.statements import Use
from verify.elaborate.context import Context, Key
from verify.elaborate.conventions.proposals import Variant, worded
from verify.elaborate.equations import is_plain_name
from verify.elaborate.formula.functions.orders import ORDERS_OF_GROWTH
from verify.elaborate.page import PageScope
from verify.elaborate.readings import Reading
from verify.elaborate.spelling import is_internal
from verify.engine.task import GaveUp
from verify.evidence import verdicts
from verify.evidence.result import Result, Verdict
from verify.kernel.forms import flattened
from verify.operators import RELATIONS, shape_error
from verify.operators.printing import plain_name
from verify.syntax.ellipses import written_out
from verify.syntax.layout import walk
from verify.syntax.tokens import Unreadable
from verify.tactics.candidates import Candidate
from verify.terms import ONE, Symbol, size_of, subterms

_ONLY_NAMES = "No value was found for its left side, so it is taken as the definition of that."
_SAME_SLIP = "Its left side has the slip that is reported for the step before; the members around that one agree."


@dataclass(frozen=True)
class Decision:
    result: Result
    role: str = Use.CLAIM
    is_reported: bool = True  # a relation that is no claim gets no record
    candidates: Sequence[Candidate] = ()  # the likeliest reading in each setting that was tried
    is_displayed: bool = False


Decided = tuple[Link, Decision]


def decided(links: Sequence[Link], passage: Passage, moved: Decided | None = None) -> list[Decided]:
    """The move from the line before takes the place of the links that it is about."""
    done = [moved] if moved else []
    _note(done, passage)
    links = [link for link in links if not moved or (link.index and not link.statement.is_range)]
    for link in links:
        done.append((link, decision_on(link, passage)))
        _note(done[-1:], passage)
        if len(done) > 1:
            with suppress(GaveUp):
                done[-2:] = _around_a_member(done[-2], done[-1], passage)
            _note(done[-2:], passage)
    return done


def with_edits(chain: Sequence[Decided], page: Typescript) -> Iterator[Decided]:
    """Each finding with a repair in the author's own text, where one is found."""
    for place, (link, decision) in enumerate(chain):
        if (
            decision.result.verdict.is_finding
            and decision.candidates
            and not (link.written or link.statement.is_worded)
        ):
            before = [one for other, one in chain[:place] if other.right is link.left]
            after = [one.candidates for other, one in chain[place + 1 : place + 2] if other.left is link.right]
            near = Neighbours(
                any(one.result.verdict.is_confirmed for one in before),
                before[0].candidates[-1].reading if before and before[0].candidates else None,
                after[0][-1].reading if after and after[0] else None,
                place == len(chain) - 1,
                frozenset(other.sign for other, _ in chain if other is not link and other.sign != "="),
            )
            decision = replace(decision, result=mended(decision.result, decision.candidates[-1], near, page))
        yield link, decision


def _note(done: Sequence[Decided], passage: Passage) -> None:
    for link, decision in done:
        verdict = decision.result.verdict
        is_noted = verdict.is_finding or (link.is_claim and decision.role is Use.CLAIM)
        if is_noted and not passage.facts.has_failed(link.statement, link.index):
            passage.facts.verdicts[link.statement, link.index] = verdict
        if verdict.is_finding:
            passage.slips.setdefault(link.statement, link.token.line)


def _around_a_member(before: Decided, after: Decided, passage: Passage) -> tuple[Decided, Decided]:
    """A member that breaks both of its links, while its neighbours agree with each other, holds one slip."""
    (into, first), (out, second) = before, after
    if not (first.candidates and second.candidates) or any(one.result.verdict.is_confirmed for one in (first, second)):
        return before, after
    broken = first.candidates[0]
    is_adjacent = into.right is out.left and into.sign == out.sign == "="
    is_balanced = any(not lonely(trial) for trial in triage.failures(broken))
    if not (is_adjacent and triage.failures(second.candidates[0]) and (is_balanced or first.result.verdict.is_finding)):
        return before, after

    def found() -> Result | str:
        across = replace(into, right=out.right)
        with suppress(Unreadable):
            reading = Reading(across.step, passage.scope_of(across), broken.reading.setting)
            if Candidate(reading, passage.checker).confirmation:
                return first.result if first.result.verdict.is_finding else finding_in(into, broken, passage, True)
        return ""

    if not isinstance(result := passage.checker.guarded(found), Result):
        return before, after
    if second.result.verdict is not Verdict.REFUTED:
        second = replace(second, result=_open(second.candidates[0], _SAME_SLIP))
    return (into, replace(first, result=result, is_reported=True)), (out, second)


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


def _in_its_notation(link: Link, decision: Decision) -> Decision:
    """A step is shown as it was read, unless that takes names which the author never wrote, or is far longer."""
    is_other = bool(link.written) or len(decision.result.plain) > 3 * len(link.text) + 30
    if is_other or link.statement.is_worded:
        decision = replace(decision, result=replace(decision.result, repair=None, extra={}))
    if not (is_other or any(is_internal(symbol) for one in decision.candidates for symbol in one.claim.free)):
        return decision
    return replace(decision, result=replace(decision.result, plain=plain_name(link.text)))


def _decision(link: Link, passage: Passage, is_thorough: bool) -> Decision:
    tried: list[Candidate] = []
    errors: list[str] = []
    for reading in _readings(link, passage.scope_of(link), errors):
        quadratures = 1 + (link.is_continued or link.opens_row)
        tried.append(main := Candidate(reading, passage.checker, quadratures, is_thorough=is_thorough))
        if _only_names(link, main):
            # Where a calculation starts, the name mostly has a meaning already, which was not found.
            is_reported = link.opens_row and link.is_claim
            return Decision(_open(main, _ONLY_NAMES), Use.DEFINITION, is_reported, [main])
        if result := settled(main):
            result = (
                result.verdict is Verdict.TESTED and not link.premise and triage.hidden_slip(link, main)
            ) or result
            return Decision(result, is_reported=link.is_owed or result.verdict is not Verdict.OPEN, candidates=tried)
        is_misfit = bool(shape_error(main.claim))
        # A reading whose shapes fit is likelier to be meant than one with a slip in its shapes.
        is_outdone = is_misfit and bool(main.rivals)
        found = "" if link.premise or is_outdone else finding_in(link, main, passage)
        if isinstance(found, Result):
            return Decision(found, candidates=tried)
        if not is_misfit:
            return Decision(_open(main, found or advice(main)), is_reported=link.is_owed, candidates=tried)
    for last in (main.rival(reading) for main in tried[:1] for reading in main.reading.last_resorts()):
        if (result := settled(last, has_rivals=False)) and result.verdict.is_confirmed:
            return Decision(result, candidates=[*tried, last])
    if tried:
        return Decision(_open(tried[0], advice(tried[0])), is_reported=link.is_owed, candidates=tried)
    unread = Result(Verdict.OPEN, f"Not read: {errors[0]}.", link.text, link.text)
    return Decision(next(_at_a_few_terms(link, passage), unread) if link.is_owed else unread, is_reported=link.is_owed)


def _at_a_few_terms(link: Link, passage: Passage) -> Iterator[Result]:
    """The confirmations of a step whose dots could not be read, with those written out or left out."""
    has_dots = any(node.sign == r"\dots" for node in walk(link.step.row))
    for left, right, words in written_out(link.left, link.right) if has_dots else ():
        case = replace(link, left=left, right=right)
        scope, setting = passage.scope_of(case), passage.sorts.of_a_row(link.statement, case.step.row)
        with suppress(Unreadable):
            reading = Reading(case.step, scope, setting, Variant(worded(words), is_model=True))
            if (result := settled(Candidate(reading, passage.checker))) and result.verdict.is_confirmed:
                yield replace(
                    result,
                    read=link.text,
                    plain=plain_name(link.text),
                    givens=tuple(dict.fromkeys((*worded(words), *result.givens))),
                )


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
        return replace(_open(main, reason), extra={"carried": True})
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
    if not link.statement.is_display and min(size_of(left), size_of(right)) < 3:
        is_bare = max(size_of(left), size_of(right)) < 2  # `0 = 1` is how a contradiction ends
        is_computed = any(one.is_worked_out and one.left == left for one in candidate.reading.equations)
        return (is_bare or bool(candidate.claim.free)) and not is_computed and len(link.statement.chain.signs) == 1
    head = (*left.children, left)[0]
    is_naming = (
        link.sign == "=" and is_plain_name(left) and head not in ORDERS_OF_GROWTH and head in candidate.start.lonely
    )
    return is_naming and all(head in form.lonely for form in candidate.forms)


def _open(candidate: Candidate, reason: str) -> Result:
    problem = next((trial.problem for trial in candidate.trials if not trial.form.used), candidate.reading.problem)
    return verdicts.undecided(problem, reason)
