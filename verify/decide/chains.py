"""The verdicts on a chain. The rest of it may show the slip in a link that stays open by itself."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from verify.decide.constants import from_its_bounds
from verify.decide.decisions import Decided, Decision, left_open
from verify.decide.links import confirmation_of, decision_on, finding_in
from verify.decide.mending import Neighbours, mended, repair_by
from verify.decide.passage import Passage
from verify.diagnose import triage
from verify.diagnose.copying import Variance, marks_of, variances
from verify.diagnose.rewording import edits_by_size, turned
from verify.diagnose.slip_evidence import is_misread, lonely
from verify.document.links import Link, line_mark
from verify.document.statements import Use
from verify.elaborate.readings import Reading
from verify.engine.task import GaveUp
from verify.evidence.result import Repair, Result, Verdict
from verify.syntax.layout import Row
from verify.syntax.tokens import Unreadable
from verify.tactics.candidates import Candidate

_SAME_SLIP = "Its left side has the slip that is reported for the step before."
_WAYS = {"<": -1, r"\le": -1, r"\prec": -1, r"\preceq": -1, ">": 1, r"\ge": 1, r"\succ": 1, r"\succeq": 1}
_MOST_UNDONE = 2
_Sign = Callable[[Sequence[Decided], int, Passage], Decision | None]


def decided(links: Sequence[Link], passage: Passage, moved: Decided | None = None) -> list[Decided]:
    """The move from the line before takes the place of the links that it is about."""
    done = [moved] if moved else []
    _note(done, passage)
    for link in (link for link in links if not moved or (link.index and not link.statement.is_range)):
        done.append((link, decision_on(link, passage)))
        _note(done[-1:], passage)
        if len(done) > 1:
            with suppress(GaveUp):
                done[-2:] = _around_a_member(done[-2], done[-1], passage)
            _note(done[-2:], passage)
    for sign in (_holds_turned, _against_its_chain, _miscopied, _misbounded):
        for place in range(len(done)):
            if _is_suspicious(done, place):
                with suppress(GaveUp):
                    _apply(sign, done, place, passage)
    return done


def with_edits(chain: Sequence[Decided], passage: Passage) -> Iterator[Decided]:
    """Each finding with a repair in the author's own text, where one is found."""
    for place, (link, decision) in enumerate(chain):
        is_typed = not (link.written or link.statement.is_worded)
        if decision.result.verdict.is_finding and decision.candidates and is_typed:
            before = [one for other, one in chain[:place] if other.right is link.left]
            after = [one.candidates for other, one in chain[place + 1 : place + 2] if other.left is link.right]
            near = Neighbours(
                any(one.result.verdict.is_confirmed for one in before),
                before[0].candidates[-1].reading if before and before[0].candidates else None,
                after[0][-1].reading if after and after[0] else None,
                place == len(chain) - 1,
                frozenset(other.sign for other, _ in chain if other is not link and other.sign != "="),
            )
            decision = replace(decision, result=mended(decision.result, decision.candidates[-1], near, passage.page))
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
        second = replace(second, result=left_open(second.candidates[0], _SAME_SLIP))
    return (into, replace(first, result=result, is_reported=True)), (out, second)


def _is_suspicious(chain: Sequence[Decided], place: int) -> bool:
    """Whether it is an open link of a calculation, and no slip beside it is reported."""
    link, decision = chain[place]
    is_calculation = link.statement.is_display and (link.is_continued or link.opens_row or bool(chain[1:]))
    is_plain = not (link.premise or link.written or link.constant_in or link.is_supposed or link.statement.topics)
    is_beside = any(other.result.verdict.is_finding for _, other in chain[max(0, place - 1) : place + 2])
    is_open = decision.result.verdict is Verdict.OPEN and not (decision.result.extra or decision.result.is_transient)
    return is_calculation and is_plain and is_open and not (is_beside or link.statement.is_doubted)


def _is_misread(link: Link, decision: Decision) -> bool:
    return any(is_misread(link, one.claim) for one in decision.candidates)


def _apply(sign: _Sign, chain: list[Decided], place: int, passage: Passage) -> None:
    if decision := passage.checker.guarded(partial(sign, chain, place, passage)):
        chain[place] = chain[place][0], decision
        _note(chain[place : place + 1], passage)


def _suspect(decision: Decision, reason: str, repair: Repair | None = None) -> Decision:
    """The sign is in the text, so there is no witness."""
    result = replace(decision.result, verdict=Verdict.SUSPECT, reason=reason, repair=repair, evidence=None)
    return replace(decision, result=result, role=Use.CLAIM, is_reported=True)


def _holds_turned(chain: Sequence[Decided], place: int, passage: Passage) -> Decision | None:
    """An inequality that has no proof, while its opposite has one and the rest of the chain does not need it."""
    link, decision = chain[place]
    ways = [_WAYS.get(other.sign, 0) for other, _ in chain]
    if (
        not (way := ways[place])
        or ways.count(way) > 1
        or not (link.is_claim and decision.candidates)
        or _is_misread(link, decision)
        or not (-way in ways or triage.failures(decision.candidates[-1]))
    ):
        return None
    for edit in islice(turned(link.statement.chain.signs[link.index].node, passage.page), 1):
        other = confirmation_of(replace(link, sign=edit.row[0].sign), passage)
        if other and other.verdict is Verdict.PROVED:
            return _suspect(decision, "It holds the other way round.", repair_by(edit, other, passage.page))
    return None


def _against_its_chain(chain: Sequence[Decided], place: int, passage: Passage) -> Decision | None:
    """Links that point both ways say nothing of the ends. Of two that are open, either may be to blame."""
    ways = [_WAYS.get(link.sign, 0) for link, _ in chain]
    opposed = [k for k, way in enumerate(ways) if way and way == -ways[place]]
    is_whole = all(link.sign == "=" or link.sign in _WAYS for link, _ in chain)
    if not (opposed and is_whole and ways.count(ways[place]) == 1 and any(link.opens_row for link, _ in chain)):
        return None
    if any(chain[k][1].result.verdict.is_finding for k in opposed):
        return None
    line = chain[min(opposed, key=lambda k: abs(k - place))][0].token.line
    found = _suspect(
        chain[place][1], f"It points against the inequality of {line_mark(line)}, so the chain proves nothing."
    )
    return replace(found, also=(line,) * (not opposed[1:] and not chain[opposed[0]][1].result.verdict.is_confirmed))


def _miscopied(chain: Sequence[Decided], place: int, passage: Passage) -> Decision | None:
    """Its right side differs from a member beside it in one mark, and either holds without that or changes it back."""
    link, decision = chain[place]
    following = next((other for other, _ in chain[place + 1 : place + 2] if other.left is link.right), None)
    copy = marks_of(link.right)
    earlier = {one.change: one for one in variances(copy, marks_of(link.left))}
    later = {one.change: one for one in variances(copy, marks_of(following.right))} if following else {}
    is_broken = following is not None and not chain[place + 1][1].result.verdict.is_confirmed
    if not (decision.result.reason or is_broken):
        return None  # it was never tried, so it may hold as it stands
    pairs = chain[place : place + 1 + is_broken]
    hopeful = [other for other, one in pairs if not (one.candidates and one.candidates[-1].lacks_context)]
    telling = [one for one in (*earlier.values(), *(later.values() if is_broken else ())) if one.is_telling]
    likeliest = {one.change: one for one in sorted(telling, key=lambda one: -one.context)}
    for one in islice(likeliest.values(), 0 if not hopeful or _is_misread(link, decision) else _MOST_UNDONE):
        if found := _undone(one, link, hopeful, passage):
            return _suspect(decision, "One small edit makes it true.", found)
    for change in earlier.keys() & later.keys() if following and is_broken else ():
        if earlier[change].is_changed_back(later[change]):
            return _suspect(decision, f"{earlier[change].wording}, in a stretch that is otherwise copied.")
    return None


def _misbounded(chain: Sequence[Decided], place: int, passage: Passage) -> Decision | None:
    link, decision = chain[place]
    is_asserted = link.is_claim and bool(decision.candidates) and not _is_misread(link, decision)
    is_asserted = is_asserted and not decision.candidates[-1].confirmation  # then its edits would be confirmed too
    repair = from_its_bounds(link, decision.candidates[-1], passage) if is_asserted else None
    return _suspect(decision, "The bounds before it give it with another constant.", repair) if repair else None


def _undone(variance: Variance, link: Link, beside: Sequence[Link], passage: Passage) -> Repair | None:
    """The edit that undoes it, if an equation on either side is then confirmed and is more than a repetition."""
    wanted = variance.undone(marks_of(link.right))
    sizes = islice(edits_by_size(link.right, (), passage.page, [variance.meant.lstrip("^")]), 2)
    if not (edit := next((edit for edits in sizes for edit in edits if marks_of(edit.row) == wanted), None)):
        return None
    steps = [replace(one, right=edit.row) if one is link else replace(one, left=edit.row) for one in beside]
    results = (confirmation_of(step, passage) for step in steps if step.sign == "=" and _differ(step.left, step.right))
    return next((repair_by(edit, result, passage.page) for result in results if result), None)


def _differ(left: Row, right: Row) -> bool:
    return marks_of(left) != marks_of(right)
