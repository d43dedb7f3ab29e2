"""Subgoals of a method. Most are false, and a few sample points show that far sooner than the provers fail."""

from verify.provers import prove_goal
from verify.provers.deciding import holds_plainly
from verify.provers.simplifier import Simplifier
from verify.search import Survey
from verify.terms import Given, Problem, Term

_POINTS, _WORK = 6, 4000


def follows(goal: Term, simplifier: Simplifier) -> bool:
    if holds_plainly(goal, simplifier):
        return True
    return is_plausible(goal, simplifier) and bool(simplifier.work.attempt(lambda: prove_goal(goal, simplifier), 0.9))


def is_plausible(goal: Term, simplifier: Simplifier) -> bool:
    """This only steers the effort. The provers may give up early because of it, and never conclude anything."""
    survey = Survey(Problem(goal, (Given("", facts=simplifier.facts),)))
    survey.extend(_POINTS, _WORK)
    simplifier.spend((_WORK - survey.run.work) // 12)
    return survey.failure is None
