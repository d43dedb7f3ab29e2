"""One problem → one result: a short search, the provers, and then a long search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify import provers
from verify.evaluate import Point
from verify.evidence import verdicts
from verify.evidence.atoms import with_atoms
from verify.evidence.examination import Outcome
from verify.evidence.proof import Proof
from verify.evidence.restating import hidden_dependence, restated
from verify.evidence.result import Result
from verify.operators import conditions, plain, shape_error
from verify.search import Survey, hunt, shrink
from verify.terms import FALSE, Apply, Effort, Problem, Term, apply, op_of


@dataclass(frozen=True)
class Budget:
    """Points that must support a claim, and work in the evaluator's units."""

    first_points: int
    first_work: int
    points: int
    work: int
    hunting: int
    shrinking: int


BUDGETS = {
    Effort.QUICK: Budget(4, 8_000, 16, 25_000, 0, 8_000),
    Effort.FULL: Budget(8, 20_000, 160, 300_000, 120_000, 100_000),
}
_FEWEST_POINTS = 3


def judge(problem: Problem) -> Result:
    if variable := hidden_dependence(problem):
        return verdicts.undecided(problem, f"The law of a random symbol varies with {plain(variable)}.")
    result = _Case(problem).result()
    return replace(result, conditions=_one_sided_conditions(problem)) if result.verdict.is_confirmed else result


class _Case:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.goal = problem, restated(problem)
        self.budget, self.is_quick = BUDGETS[problem.effort], problem.effort is Effort.QUICK
        self.survey = Survey(self.goal)

    def result(self) -> Result:
        survey, budget = self.survey, self.budget
        survey.extend(budget.first_points, budget.first_work, is_thorough=not self.goal.claim.free)
        proof = None if survey.failure else self._proof()
        if proof and (live := self._live_point()) is not None and not survey.failure:
            if len(survey.doubts) > len(survey.support):
                return verdicts.undecided(self.problem, "A proof was found, but numerical estimates disagree with it.")
            return verdicts.proved(self.problem, proof, live)
        if not survey.failure and self.goal.symbols:
            survey.extend(budget.points, budget.work, is_thorough=True)
            hunt(survey, budget.hunting)
            if not survey.failure and not self.is_quick:
                self._visit_a_model([*self.goal.facts, *conditions(self.goal.claim), apply("not", self.goal.claim)])
        if survey.failure:
            return verdicts.failed(self.problem, shrink(survey, survey.failure, budget.shrinking).point)
        return self._without_a_decision()

    def _proof(self) -> Proof | None:
        if not self.goal.claim.free and self.survey.outcomes[Outcome.HOLDS]:
            return verdicts.BY_EVALUATION
        return None if shape_error(self.goal.claim) else provers.prove(self.goal, self.is_quick)

    def _live_point(self) -> Point | None:
        survey = self.survey
        is_hard = survey.outcomes[Outcome.UNKNOWN] or any(symbol.role for symbol in self.goal.symbols)
        if not survey.support and is_hard and (relaxed := with_atoms(self.goal)) != self.goal:
            # The claim may be false of free atoms, so only its being defined is asked.
            other = Survey(replace(relaxed, claim=verdicts.being_defined(relaxed.claim)))
            other.extend(1, self.budget.work)
            if other.support:
                return other.support[0].point
        survey.extend(1, self.budget.work)
        if not survey.support:
            self._visit_a_model([*self.goal.facts, *conditions(self.goal.claim)])
        return survey.support[0].point if survey.support else None

    def _visit_a_model(self, facts: Sequence[Term]) -> None:
        """A solver finds points in regions that are too thin to sample."""
        if model := provers.suggest(facts):
            self.survey.visit_completed(model)

    def _without_a_decision(self) -> Result:
        survey, problem = self.survey, self.problem
        if len(survey.doubts) > min(1, len(survey.support)):
            return verdicts.failed(problem, survey.doubts[0].point)
        if not survey.support:
            return self._without_a_live_point()
        is_varied = len(survey.support) >= _FEWEST_POINTS or (
            survey.run.work > 0 and not survey.outcomes[Outcome.UNKNOWN]
        )
        if not is_varied or survey.doubts:
            return verdicts.undecided(
                problem, f"No proof was found, and too few points could be checked{self._cause()}."
            )
        if op_of(self.goal.claim) in ("iff", "implies") and all(
            t.found.sides and t.found.sides[0] == 0 for t in survey.support
        ):
            return verdicts.undecided(problem, "No proof was found, nor a point where the left side holds.")
        return verdicts.tested(problem, [trial.found for trial in survey.support])

    def _without_a_live_point(self) -> Result:
        if self.survey.outcomes[Outcome.UNKNOWN]:
            return verdicts.undecided(
                self.problem, f"No proof was found, and no point could be checked{self._cause()}."
            )
        if self.goal.facts and provers.prove(replace(self.goal, claim=FALSE), self.is_quick):
            return verdicts.contradictory(self.problem)
        unguided = Survey(self.goal, is_guided=False)
        unguided.extend(1, self.budget.work)
        # An unknown function may well be one for which the claim is defined.
        is_fair = not any(symbol.role or symbol.opaque or symbol.random for symbol in self.goal.symbols)
        if (
            is_fair
            and unguided.outcomes[Outcome.UNDEFINED]
            and not (unguided.support or unguided.outcomes[Outcome.UNKNOWN])
        ):
            return verdicts.defined_nowhere(self.problem, unguided.notes[Outcome.UNDEFINED])
        return verdicts.undecided(self.problem, "No point was found that meets the givens with both sides defined.")

    def _cause(self) -> str:
        note = self.survey.notes.get(Outcome.UNKNOWN)
        return f": {note}" if note else ""


def _one_sided_conditions(problem: Problem) -> tuple[str, ...]:
    """What one side needs in order to be defined, and neither the other side nor the givens ensure."""
    claim = problem.claim
    if not isinstance(claim, Apply) or len(claim.args) != 2:
        return ()
    left, right = (conditions(side) for side in claim.args)
    lonely = [(c, other) for own, other in ((left, right), (right, left)) for c in own if c.free and c not in other]
    return tuple(plain(c) for c, other in lonely if not _follows(c, (*problem.facts, *other)))


def _follows(condition: Term, facts: Sequence[Term]) -> bool:
    try:
        return condition in facts or provers.Simplifier(facts, quick=True).holds(condition)
    except provers.Exhausted:
        return False
