"""The verdict on a move from one line of a solution to the next, and on its answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from verify.decide.constants import is_rescaled
from verify.decide.decisions import Decided, Decision
from verify.decide.links import decision_on, finding_in
from verify.decide.passage import Passage
from verify.diagnose import solving, triage
from verify.diagnose.excuses import excuse
from verify.document.links import Link, line_mark
from verify.document.moves import Move, Way, letters_in
from verify.document.narration import Says
from verify.document.statements import Statement
from verify.engine.task import GaveUp
from verify.evidence.result import Result, Verdict
from verify.syntax.layout.vocabulary import ORDERS
from verify.tactics.trials import Trial

_NOT_IMPLIED = "It is false at {}, where the line before it holds."


def decided_move(move: Move, passage: Passage) -> Decided | None:
    """None if nothing was found, so that the line is taken by itself."""
    marker = _Marker(move, passage)
    with suppress(GaveUp):
        return passage.checker.guarded(marker.decided, patience=3)
    return None


class _Marker:
    def __init__(self, move: Move, passage: Passage) -> None:
        self._move, self._passage = move, passage
        self._decisions: dict[tuple[object, ...], Decided] = {}
        self._before = move.earlier[0]
        # An earlier slip in the same solution takes it away from its problem.
        is_sound = not any(passage.slips.get(line) for line in move.earlier)
        self._problem = move.problem if is_sound else None

    def decided(self) -> Decided | None:
        main = self._decided(self._move.from_(self._before))
        found = next((one for one in map(self._decided, self._links()) if one[1].result.verdict.is_confirmed), None)
        if self._problem and (failure := self._against_the_problem(self._problem, found)):
            return failure
        if found:
            return self._noted(found)
        return self._slip(main) or (main if main[1].is_reported else None)

    def _decided(self, link: Link) -> Decided:
        if (key := (link.left, link.sign, link.right)) not in self._decisions:
            self._decisions[key] = link, decision_on(link, self._passage, self._move.is_elementary)
        return self._decisions[key]

    def _links(self) -> Iterator[Link]:
        """From the line before, then from it with the others, and then from each other line."""
        move = self._move
        yield move.from_(self._before)
        if (move.is_elementary and move.way is not Way.UNSAID) or self._problem:
            yield from (move.from_(*lines) for lines in self._systems())
            # The rows of one display follow from each other.
            is_apart = move.statement.formula != self._before.formula
            yield from (move.from_(one) for one in move.earlier[1:4] if is_apart or one.formula == self._before.formula)

    def _systems(self) -> list[list[Statement]]:
        """The line before with the problem, and with the latest line for each other set of letters."""
        move, kinds = self._move, dict[frozenset[str], Statement]()
        for line in move.earlier:
            kinds.setdefault(letters_in(move.source(line)), line)
        latest = [*kinds.values()][:4]
        systems = [latest, [*latest, self._problem]] if self._problem else [latest, [*move.earlier[:4]]]
        found = [[*dict.fromkeys(lines)] for lines in systems]
        return [lines for place, lines in enumerate(found) if lines[1:] and lines not in found[:place]]

    def _noted(self, found: Decided) -> Decided:
        (link, decision), passage = found, self._passage
        passage.derived.add(link.statement)
        if not (link.premise and (line := passage.slips.get(link.premise))):
            return found
        passage.slips[link.statement] = line
        reason = f"It follows from {line_mark(line)}, where a slip is reported."
        return link, replace(decision, result=replace(decision.result, reason=reason, extra={"carried": True}))

    def _failure(self, link: Link, is_whole: bool = False) -> Trial | None:
        """The trial that fails, if no other reading excuses it. A problem `is_whole`: nothing goes unsaid."""
        for candidate in self._decided(link)[1].candidates[-1:]:
            failed = [] if candidate.confirmation else triage.failures(candidate)
            if failed and not (
                (not is_whole and excuse(candidate, failed[0])) or solving.is_rounded(candidate, failed[0])
            ):
                return failed[0]
        return None

    def _finding(self, link: Link, trial: Trial, words: str, is_answer: bool = False) -> Decided | None:
        decision = self._decided(link)[1]
        if link.statement.is_doubted or not (result := triage.reported(link, decision.candidates[-1], trial, "")):
            return None
        reason = words.format(solving.values_in(result))
        # No small edit stands in for a root that was lost or kept.
        result = replace(result, reason=reason, repair=None if is_answer else result.repair)
        return link, Decision(result, candidates=() if is_answer else decision.candidates)

    def _against_the_problem(self, problem: Statement, found: Decided | None) -> Decided | None:
        """An answer has just the solutions of its problem. So has each line of an inequality, unless it is squared."""
        move, says, where = self._move, self._move.statement.says, line_mark(problem.line)
        is_order = all(sign.text != "=" for line in (problem, move.statement) for sign in line.chain.signs)
        is_kept = is_order and move.way is Way.NEXT and self._before in self._passage.derived | {problem}
        if letters_in(move.relation) != letters_in(problem.relation) or not (Says.ANSWER in says or is_kept):
            return None
        back = move.back_to(problem if Says.ANSWER in says else self._before)
        if trial := self._failure(back, is_whole=True):
            words = f"It has the solution {{}}, which {where if Says.ANSWER in says else 'the line before'} has not."
            return self._finding(back, trial, words, is_answer=True)
        if found or Says.NARROWS in says or Says.ANSWER not in says:
            return None
        for link in (move.from_(problem), *(move.from_(*lines) for lines in self._systems() if problem in lines)):
            if (trial := self._failure(link, is_whole=True)) and not solving.is_periodic(trial):
                return self._finding(link, trial, f"It loses the solution {{}} of {where}.", is_answer=True)
        return None

    def _slip(self, main: Decided) -> Decided | None:
        move, (link, decision) = self._move, main
        if move.way is Way.UNSAID or not decision.candidates or self._passage.slips.get(self._before):
            return None
        is_bound = move.is_a_rewriting and move.way is Way.REWRITTEN and move.statement.chain.signs[0].text in ORDERS
        if is_bound and (trial := self._failure(link)) and is_rescaled(link, self._passage):
            return self._finding(link, trial, _NOT_IMPLIED)
        if not move.is_elementary:
            found = finding_in(link, decision.candidates[-1], self._passage)
            return (link, Decision(found, candidates=decision.candidates)) if isinstance(found, Result) else None
        is_drawn = move.way is not Way.NEXT or self._is_in_a_derivation()
        if not is_drawn or move.may_be_new or any(self._narrows(line) for line in move.earlier[:4]):
            return None
        systems = [move.from_(*lines) for lines in self._systems()]
        for one in (link, *systems) if move.way is not Way.COMBINED else (*systems, link):
            if (trial := self._failure(one)) and solving.contradicts(trial):
                return self._finding(one, trial, "It is false at {}, which the lines before it give.")
        is_alone = move.is_a_rewriting and all(
            self._failure(one) for one in systems[:1] if self._decided(one)[1].candidates
        )
        if is_alone and (trial := self._failure(link)):
            return self._finding(link, trial, _NOT_IMPLIED)
        return None

    def _is_in_a_derivation(self) -> bool:
        """Lines with no word between them may as well stand side by side, unless the one before was derived."""
        before, passage = self._before, self._passage
        is_announced = Says.REWRITES in before.says and before.says.isdisjoint({Says.COMBINES, Says.TURNS})
        is_same_side = not {*before.chain.members[-1:]}.isdisjoint(self._move.statement.chain.members[-1:])
        return bool(self._move.problem) or before in passage.derived or (is_announced and is_same_side)

    def _narrows(self, line: Statement) -> bool:
        """Whether it may pick some of the solutions of that line, as a case or for a reason that was not read."""
        back = self._move.back_to(line)
        is_comparable = letters_in(back.right) <= letters_in(back.left)
        return is_comparable and self._decided(back)[1].result.verdict is not Verdict.OPEN
