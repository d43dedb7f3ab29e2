"""A document as tasks. Each takes one passage, so that the verdicts on its earlier steps can inform the later ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from verify.documents.deciding import Decision, decided
from verify.documents.facts import Facts
from verify.documents.links import Step, consequence, links_of
from verify.documents.outline import Outline
from verify.documents.places import place_of
from verify.documents.sorts import Sorts, is_declaration, subject_of
from verify.documents.stated import stated_links
from verify.documents.statements import MEMORY, Statement, Use
from verify.documents.trials import Passage
from verify.evidence.result import Result, Verdict
from verify.reading.layout import Row, lines_of
from verify.reading.sources import Line
from verify.reading.tokens import Token
from verify.running.checker import Checker
from verify.running.task import GaveUp, Task
from verify.terms import Problem

_MOST_SIGNS = 150  # in one passage
_MOST_STATED = 8


@dataclass(frozen=True)
class PassageTask(Task):
    background: tuple[Statement, ...]
    own: tuple[Statement, ...]
    lines: Mapping[int, Line]

    patience: ClassVar[float] = 3

    def run(self, checker: Checker) -> Iterator[Result]:
        return (decision.result for decision in self.decisions(checker) if decision.is_reported)

    def unfinished(self, reason: str) -> Result:
        start = self.own[0].line
        place = place_of(Token("", start), (start, self.own[-1].line), self.lines)
        return Result(Verdict.OPEN, f"The passage that starts here was not checked: {reason}", place=place)

    def decisions(self, checker: Checker) -> Iterator[Decision]:
        statements = (*self.background, *self.own)
        passage = Passage(Sorts(self.background, self.own), Facts(self.background, self.own, self.lines), checker)
        previous = None
        for statement in self.own:
            if statement.error or (statement.is_stated and statement.use is Use.CLAIM):
                yield from self._stated(statement, statements, checker)
            elif not statement.is_hint:
                steps = list(links_of(statement))
                following = consequence(previous, statement) if previous else None
                for step, decision in decided(following, steps, passage):
                    place = place_of(step.token, step.span, self.lines)
                    yield replace(decision, result=replace(decision.result, place=place))
                previous = (
                    statement
                    if statement.is_display
                    or not statement.is_aside
                    and not (previous and previous.is_display and len(statement.chain.row) < 4)
                    else previous
                )
                if statement.is_aside and previous is statement and statement.formula != statement.number:
                    previous = next(
                        (s for s in reversed(self.own) if s.number < statement.number and not s.is_aside), None
                    )

    def _stated(self, statement: Statement, nearby: Sequence[Statement], checker: Checker) -> Iterator[Decision]:
        for link in stated_links(statement, nearby, self.lines):
            if isinstance(link.outcome, Problem):
                result = checker.repaired(link.outcome, checker.judge(link.outcome))
            else:
                result = Result(Verdict.OPEN, f"Not read: {link.outcome.reason}.", link.outcome.text, link.outcome.text)
            yield Decision(replace(result, place=place_of(link.sign, link.span, self.lines)), role="stated claim")


def passages(outline: Outline, lines: Sequence[Line]) -> Iterator[PassageTask]:
    labelled: dict[str, list[Statement]] = {}
    for own in _runs(outline):
        first = own[0].number
        earlier = outline.statements[max(0, first - MEMORY) : first]
        notes = " ".join(sign.note for statement in own for sign in statement.chain.signs)
        cites = {label for statement in own for label in statement.cites} | {*notes.replace("}", "{").split("{")}
        cited = [statement for label in sorted(cites - {""}) for statement in labelled.get(label, ())[-20:]]
        background = sorted({*cited, *filter(_needs_no_check, earlier)}, key=lambda statement: statement.number)
        used = {line for statement in (*background, *own) for line in _lines_of(statement)}
        yield PassageTask(
            tuple(background),
            tuple(own),
            {
                line: lines[line - 1]._replace(text=lines[line - 1].text[:2000])
                for line in sorted(used)
                if 0 < line <= len(lines)
            },
        )
        for statement in own:
            for label in statement.labels:
                labelled.setdefault(label, []).append(statement)


def _needs_no_check(statement: Statement) -> bool:
    """Whether it can be taken over from another passage, whose verdicts are not known here."""
    chain = statement.chain
    return (
        not statement.error and len(chain.signs) <= 1 and (statement.use is not Use.CLAIM or len(chain.members[0]) <= 2)
    )


def _lines_of(statement: Statement) -> set[int]:
    ends = lines_of(statement.chain.row)
    signs = [sign.token.line for sign in statement.chain.signs]
    return {statement.line, *range(ends[0], ends[1] + 1)[:500], *signs, *(given.line for given in statement.givens)}


def _runs(outline: Outline) -> Iterator[list[Statement]]:
    """A passage ends with its section, where a name is declared anew, or when it is long enough."""
    run: list[Statement] = []
    declared: dict[Row, str] = {}
    signs = stated = 0
    for statement in outline.statements:
        is_new = is_declaration(statement) and declared.get(subject_of(statement), statement.text) != statement.text
        is_long = (signs > _MOST_SIGNS or stated >= _MOST_STATED) and statement.formula == statement.number
        if run and (statement.number in outline.starts or is_long or (is_new and any(s.is_display for s in run[-40:]))):
            yield run
            run, declared, signs, stated = [], {}, 0, 0
        run.append(statement)
        signs, stated = signs + max(1, len(statement.chain.signs)), stated + statement.is_stated
        if is_declaration(statement):
            declared[subject_of(statement)] = statement.text
    if run:
        yield run
