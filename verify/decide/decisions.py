"""What was decided of a link, with the trials that led there."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.document.links import Link
from verify.document.statements import Use
from verify.evidence import verdicts
from verify.evidence.result import Result
from verify.tactics.candidates import Candidate


@dataclass(frozen=True)
class Decision:
    result: Result
    role: str = Use.CLAIM
    is_reported: bool = True  # a relation that is no claim gets no record
    candidates: Sequence[Candidate] = ()  # the likeliest reading in each setting that was tried
    is_displayed: bool = False
    also: tuple[int, ...] = ()  # further lines that a finding is about


Decided = tuple[Link, Decision]


def left_open(candidate: Candidate, reason: str) -> Result:
    problem = next((trial.problem for trial in candidate.trials if not trial.form.used), candidate.reading.problem)
    return verdicts.undecided(problem, reason)
