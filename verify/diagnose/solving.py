"""What a failed move between two lines of a solution shows."""

from dataclasses import replace

from verify.evidence.result import Result
from verify.operators import plain
from verify.search import Survey
from verify.tactics import rounding
from verify.tactics.candidates import Candidate
from verify.tactics.screening import Outlook, screened
from verify.tactics.trials import Trial
from verify.terms import apply, letters, mentions
from verify.terms.storage import point_from_json

_POINTS, _MOST_SOLUTIONS = 12, 4


def contradicts(trial: Trial) -> bool:
    """Whether what is assumed leaves a few values, and the line fails at each. No further fact could mend that."""
    goal = trial.goal
    survey = Survey(replace(goal, claim=apply("not", goal.claim)))
    survey.extend(_POINTS, 8_000)
    solutions = {tuple(one.point[symbol] for symbol in sorted(letters(goal.claim), key=hash)) for one in survey.support}
    is_settled = len(solutions) <= _MOST_SOLUTIONS and not any(symbol.role for symbol in goal.symbols)
    is_pinned = all(
        any(symbol in fact.free and mentions(fact, "eq") for fact in goal.facts) for symbol in goal.claim.free
    )
    return bool(solutions) and is_settled and is_pinned and not survey.failure and not is_periodic(trial)


def is_periodic(trial: Trial) -> bool:
    """Such an equation has many solutions, of which the text mostly wants some."""
    return any(mentions(fact, "sin", "cos", "tan") for fact in trial.goal.facts)


def is_rounded(candidate: Candidate, trial: Trial) -> bool:
    """Whether one of the lines has a decimal that may be rounded, and they nearly agree."""
    near = rounding.nearly(trial.goal.claim) if rounding.decimals(candidate.reading.step) else None
    return near is not None and screened(replace(trial.goal, claim=near), False, points=8)[0] is not Outlook.FAILS


def values_in(finding: Result) -> str:
    point = (
        point_from_json(finding.evidence.data["point"]) if finding.evidence and "point" in finding.evidence.data else {}
    )
    values = sorted(f"{plain(symbol)} = {plain(value)}" for symbol, value in point.items() if not symbol.role)
    return ", ".join(values) if 0 < len(values) <= 3 and len(str(values)) < 80 else "the point shown"
