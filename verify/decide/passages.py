"""A document as tasks. Each takes one passage, so that the verdicts on its earlier steps can inform the later ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from verify.decide.chains import decided, with_edits
from verify.decide.claims import link_result
from verify.decide.decisions import Decision
from verify.decide.ignoring import Ignore, silenced
from verify.decide.keys import key_of
from verify.decide.mending import Neighbours, mended
from verify.decide.moves import decided_move
from verify.decide.passage import Passage
from verify.decide.places import at, in_files, moved, outlined, shown, with_span
from verify.decide.theorems import Argued, with_conclusions
from verify.diagnose.rewording import Typescript
from verify.document.links import links_of
from verify.document.moves import moves_in
from verify.document.outliner import Outline
from verify.document.statements import MEMORY, Statement, Use, resting_on
from verify.elaborate.page.facts import labels_in
from verify.elaborate.page.sorts import is_declaration
from verify.elaborate.page.stated import from_the_page, stated_links
from verify.elaborate.readings import Reading
from verify.engine.checker import Checker
from verify.engine.records import Record, from_record, to_record
from verify.engine.task import Reported, Task, Unchecked
from verify.evidence.result import Result, Verdict
from verify.sources import Line
from verify.syntax.layout import Row, has_sign, names_in
from verify.syntax.tokens import Token
from verify.tactics.candidates import Candidate

_MOST_SIGNS = 150  # in one passage
_STATED_COST = 18  # a stated claim gets the judge's full effort, so it counts for many signs
_MOST_CITED, _MOST_DEFINED = 12, 60


@dataclass(frozen=True)
class PassageTask(Task):
    background: tuple[Statement, ...]
    own: tuple[Statement, ...]
    lines: Mapping[int, Line]  # those that its statements are on, in order
    content: str
    ignores: tuple[Ignore, ...] = ()

    patience: ClassVar[float] = 3

    def run(self, checker: Checker) -> Iterator[Reported]:
        return silenced(self._outputs(checker), self.ignores)

    def _outputs(self, checker: Checker) -> Iterator[Result | Unchecked]:
        """It is stored with its lines counted among its own, so that it is found again wherever it moves."""
        ranks = {line: rank for rank, line in enumerate(self.lines, 1)}
        entries: list[tuple[str, Record]] = []
        for decision in self.decisions(checker):
            if decision.is_reported or decision.is_displayed:
                role, result = "" if decision.is_reported else decision.role, decision.result
                result = Result(Verdict.OPEN, "", plain=result.plain, place=result.place) if role else result
                entries.append((role, to_record(moved(result, ranks), figures=True)))
                yield _output(role, in_files(result, self.lines))
        checker.remember(self._question(checker), entries)

    def recalled(self, checker: Checker) -> list[Reported] | None:
        if (known := checker.recall(self._question(checker))) is None:
            return None
        lines = dict(enumerate(self.lines.values(), 1))
        outputs = (_output(role, in_files(from_record(record), lines)) for role, record in known[0])
        return [*silenced(outputs, self.ignores)]

    def _question(self, checker: Checker) -> object:
        return (
            "passage",
            checker.options.repairs,
            checker.options.plots,
            self.content,
            [line.text for line in self.lines.values()],
        )

    def unfinished(self, reason: str) -> Result:
        result = Result(Verdict.OPEN, f"The passage that starts here was not checked: {reason}")
        return in_files(at(result, Token("", self.own[0].line), (self.own[0].line, self.own[-1].line)), self.lines)

    def decisions(self, checker: Checker) -> Iterator[Decision]:
        passage = Passage(self.background, self.own, checker, self._typescript)
        for cited in (statement for statement in self.background if not _needs_no_check(statement)):
            decided(list(links_of(cited)), passage)  # only to learn which of its links failed
        for statement, chain in with_conclusions(self._argued(passage), passage):
            yield from self._stated(statement, checker) if _is_stated(statement) else ()
            for link, decision in with_edits(chain, passage) if checker.options.repairs else chain:
                role = link.use if decision.role is Use.CLAIM and not decision.is_reported else decision.role
                lines = (*link.span, *decision.also)
                result = at(decision.result, link.token, (min(lines), max(lines)), link.right)
                result = outlined(result, statement, link.shown) if checker.options.plots else result
                yield replace(decision, result=result, role=role, is_displayed=statement.is_display)

    def _argued(self, passage: Passage) -> Iterator[Argued]:
        moves = {move.statement: move for move in moves_in(self.own)}
        for statement in (statement for statement in self.own if not statement.is_hint):
            if _is_stated(statement):
                yield statement, []
            else:
                moved = decided_move(moves[statement], passage) if statement in moves else None
                yield statement, decided(list(links_of(statement)), passage, moved)

    @property
    def _typescript(self) -> Typescript:
        return Typescript({number: line.text for number, line in self.lines.items()})

    def _stated(self, statement: Statement, checker: Checker) -> Iterator[Decision]:
        links = stated_links(statement, from_the_page(statement, (*self.background, *self.own)))
        results = [link_result(link.reading, checker) for link in links]
        readings = [link.reading if isinstance(link.reading, Reading) else None for link in links]
        for place, (link, result, reading) in enumerate(zip(links, results, readings, strict=True)):
            if reading is None:
                result = replace(result, reason=f"Not read: {result.reason}.")
            elif result.verdict.is_finding and checker.options.repairs:
                is_confirmed = place > 0 and results[place - 1].verdict.is_confirmed
                near = Neighbours(
                    is_confirmed, [None, *readings][place], [*readings, None][place + 1], link is links[-1]
                )
                result = with_span(mended(result, Candidate(reading, checker), near, self._typescript), reading)
            right = (reading.step.right or reading.step.left) if reading else ()
            if checker.options.plots:
                result = outlined(result, statement, reading.step if reading else None)
            yield Decision(at(result, link.sign, link.span, right), role="stated claim")


def _is_stated(statement: Statement) -> bool:
    return bool(statement.error) or (statement.is_stated and statement.use is Use.CLAIM)


def _output(role: str, result: Result) -> Result | Unchecked:
    assert result.place is not None
    return Unchecked(role, result.place.path, result.place.line, result.plain) if role else result


def passages(
    outline: Outline, lines: Sequence[Line], ignores: Sequence[tuple[int, Ignore]] = ()
) -> Iterator[PassageTask]:
    labelled: dict[str, list[Statement]] = {}
    defined: dict[str, Statement] = {}
    for own in _runs(outline):
        earlier = outline.statements[max(0, own[0].number - MEMORY) : own[0].number]
        labels = {
            label for s in own for note in ("", *(sign.note for sign in s.chain.signs)) for label in labels_in(s, note)
        }
        cited = [statement for label in sorted(labels) for statement in labelled.get(label, ())[-_MOST_CITED:]]
        needed = (other for other in resting_on(own, defined, _MOST_DEFINED) if other.holds_at(own[0]))
        background = sorted({*cited[:_MOST_CITED], *needed, *filter(_needs_no_check, earlier)}, key=lambda s: s.number)
        used = sorted({line for statement in (*background, *own) for line in statement.lines if 0 < line <= len(lines)})
        content = key_of(background, own, used)
        silencing = tuple(ignore for number, ignore in ignores if own[0].number <= number <= own[-1].number)
        yield PassageTask(tuple(background), tuple(own), {n: shown(lines[n - 1]) for n in used}, content, silencing)
        for statement in own:
            if statement.subject and statement.use is not Use.CLAIM and _needs_no_check(statement):
                defined[statement.subject] = statement
            for label in statement.labels:
                labelled.setdefault(label, []).append(statement)


def _needs_no_check(statement: Statement) -> bool:
    """Whether it can be taken over from another passage, whose verdicts are not known here."""
    chain = statement.chain
    head = chain.members[0]
    is_naming = 0 < len(head) <= 2 and head[0].name and head[0].name not in names_in(chain.members[-1])
    is_recurrence = len(head) == 1 and has_sign(head[0].sub, ("+",)) and not statement.is_display
    is_naming = bool(is_naming or is_recurrence) and not statement.cue and not statement.is_stated
    is_short = len(chain.signs) <= 1 or (statement.is_range and statement.use is Use.ASSUMPTION)
    return not statement.error and is_short and (statement.use is not Use.CLAIM or is_naming)


def _runs(outline: Outline) -> Iterator[list[Statement]]:
    """A passage ends with its section, where a name is declared anew after a display, or when it is long enough."""
    run: list[Statement] = []
    declared: dict[Row, str] = {}
    signs = 0
    for statement in outline.statements:
        subject = statement.chain.members[0][:1]
        is_new = is_declaration(statement) and declared.get(subject, statement.text) != statement.text
        is_long = signs > _MOST_SIGNS and (statement.formula == statement.number or signs > 2 * _MOST_SIGNS)
        if run and (statement.number in outline.starts or is_long or (is_new and any(s.is_display for s in run))):
            yield run
            run, declared, signs = [], {}, 0
        run.append(statement)
        signs += _STATED_COST if statement.is_stated else max(1, len(statement.chain.signs))
        if is_declaration(statement):
            declared[subject] = statement.text
    if run:
        yield run
