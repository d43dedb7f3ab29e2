"""A bound that the page gives, but with another constant or power than the one that is written."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from verify.decide.links import confirmation_of
from verify.decide.mending import repair_by
from verify.decide.passage import Passage
from verify.diagnose.rewording import Edit, rescalings
from verify.document.links import Link
from verify.elaborate.readings import Reading
from verify.evidence.result import Repair
from verify.operators import is_scalar
from verify.syntax.layout import Row
from verify.syntax.tokens import Unreadable
from verify.tactics.candidates import Candidate
from verify.tactics.screening import is_provable
from verify.terms import Bind, Problem, Term, apply, letters

_MOST_EDITS = 6


def from_its_bounds(link: Link, main: Candidate, passage: Passage) -> Repair | None:
    """The edit of the right side with which earlier bounds prove the step."""
    if main.claim.op not in ("le", "ge") or not main.has_bounds_for_all_its_letters:
        return None
    new = {symbol.name for symbol in main.start.lonely & main.claim.children[1].free if is_scalar(symbol)}
    for edit in _edits(link.right, passage, new):
        edited = replace(link, right=edit.row)
        with suppress(Unreadable):
            reading = Reading(edited.step, passage.scope_of(edited), main.reading.setting)
            other = Candidate(reading, passage.checker)
            # Any bound can be loosened by a constant, so the new one must be exact, and the written one stronger.
            is_power = not edit.text.strip("{ }").isdigit()
            if (result := other.by_bounds()) and (
                is_power
                or (
                    _is_tight(other.trials[-1].goal, passage)
                    and confirmation_of(replace(edited, left=link.right), passage)
                )
            ):
                return repair_by(edit, result, passage.page)
    return None


def _is_tight(goal: Problem, passage: Passage) -> bool:
    """Whether the bounds, all turned round, give the claim turned round."""
    givens = tuple(replace(given, facts=tuple(map(_turned, given.facts))) for given in goal.givens)
    return is_provable(replace(goal, claim=_turned(goal.claim), givens=givens), passage.checker)


def _turned(fact: Term) -> Term:
    if isinstance(fact, Bind):
        return replace(fact, body=_turned(fact.body))
    is_bound = fact.op in ("le", "ge") and len(letters(fact)) > 1
    return apply(fact.op, *fact.children[::-1]) if is_bound else fact


def is_rescaled(link: Link, passage: Passage) -> bool:
    """Whether an inequality says just what the line before it does, but for one constant."""
    return any(
        confirmation_of(replace(link, right=edit.row), passage)
        and confirmation_of(replace(link, left=edit.row, right=link.left), passage)
        for edit in _edits(link.right, passage, set())
    )


def _edits(row: Row, passage: Passage, names: set[str]) -> Iterator[Edit]:
    return islice(rescalings(row, passage.page, names), _MOST_EDITS)
