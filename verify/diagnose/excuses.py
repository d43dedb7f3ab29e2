"""A finding must survive every plausible reading."""

from dataclasses import replace
from itertools import pairwise

from quicktions import Fraction

from verify.elaborate.formula.functions.orders import ORDERS_OF_GROWTH
from verify.elaborate.readings import Reading
from verify.syntax.layout import Row, text_of, walk
from verify.syntax.layout.nodes import ROUND
from verify.tactics import rounding
from verify.tactics.candidates import Candidate
from verify.tactics.screening import Outlook, screened
from verify.tactics.trials import Trial
from verify.terms import Basis, Given, one_sided

_ORDERS = {order.name for order in ORDERS_OF_GROWTH}
_MOST_SINGLED_OUT = 6


def excuse(candidate: Candidate, trial: Trial) -> str:
    """Why the trial's failure may not be one of the step that the author meant. Nothing if no reason is found."""
    reading = candidate.reading
    if unread := [given.text for given in trial.problem.givens if given.basis is Basis.UNREAD]:
        return f"It fails, but the given {unread[0]} could not be read."
    if candidate.claim.free & ORDERS_OF_GROWTH or (not reading.context.stated and _applies_an_order(reading.step.row)):
        return "Its orders of growth could not be compared."
    for subject in () if _has_twins(trial) else reading.topics:
        return f"It fails for ordinary numbers, but the text speaks of {subject}."
    if not reading.context.stated and _is_rounded(reading, trial):
        return "The sides differ, but by no more than rounding or a percentage may explain."
    for rival in candidate.rivals:
        if rival.reading.variant.givens and not _fails(rival):
            return _may_hold(rival.reading, reading)
    for special in map(candidate.rival, reading.special_cases(trial.form.claim)):
        if not special.reading.variant.is_decidable:
            return _may_hold(special.reading, reading)
        if special.confirmation and special.confirmation[1].used and candidate.confirmation:
            continue  # the page's equations confirm it in any case, and this step was tried without them
        if special.confirmation:
            return _question(special, candidate, trial)
        if not _fails(special):
            return _may_hold(special.reading, reading)
    return ""


def _has_twins(trial: Trial) -> bool:
    """Whether the sides differ in no letter but a family and a number of one name, which no arithmetic explains."""
    lonely = one_sided(trial.goal.claim)
    return len(lonely) == 2 and len({one.name for one in lonely}) == 1


def _applies_an_order(row: Row) -> bool:
    """Also where the letter was read as a factor."""
    return any(one.name in _ORDERS and after.bracket == ROUND for one, after in pairwise(walk(row)))


def _fails(other: Candidate) -> bool:
    """On a page, a reading that cannot be looked at is too common to excuse anything."""
    whole = [trial for trial in other.trials if not trial.is_part]
    if other.reading.context.stated:
        return bool(whole) and whole[-1].fails
    return all(trial.fails or trial.outlook is Outlook.UNKNOWN for trial in whole)


def _difference(other: Reading, main: Reading) -> list[Given]:
    own = {given.text for given in main.problem.givens}
    guesses = [Given(guess.text) for guess in other.meaning.guesses if guess.text not in own]
    return [*other.variant.givens] or guesses


def _may_hold(other: Reading, main: Reading) -> str:
    return f"It fails as it was read, but may hold if {_listed(_difference(other, main))}."


def _question(special: Candidate, main: Candidate, trial: Trial) -> str:
    """Advice is tried first, and is the least that was found to be enough."""
    givens = _difference(special.reading, main.reading)
    if not all(given.facts for given in givens):
        return f"It fails as it was read, but holds if {_listed(givens)}. If that is meant, say so with `given:`."
    conditions, alone = main.reading.conditions(trial.form.claim), main.rival(main.reading)
    singles = ([given] for given in givens[:_MOST_SINGLED_OUT] if givens[1:])
    needed = next((single for single in singles if alone.tried(trial.form, [*conditions, *single])), givens)
    return f"It fails in general, but holds under `given: {', '.join(given.text for given in needed)}`."


def _listed(givens: list[Given]) -> str:
    return " and ".join(given.text for given in givens) or "its notation is read otherwise"


def _is_rounded(reading: Reading, trial: Trial) -> bool:
    claim, step = trial.goal.claim, reading.step
    loose = rounding.roughly(claim, has_percent="%" in text_of(step.right))
    senses = filter(None, (rounding.within_rounding(claim, rounding.decimals(step), Fraction(1)), *loose))
    return any(screened(replace(trial.goal, claim=sense), False, points=8)[0] is Outlook.HOLDS for sense in senses)
