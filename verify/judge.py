"""One problem → one result: searches and provers take turns, the cheapest first."""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from verify import provers
from verify.evaluate import Point
from verify.evaluate.values import is_against_infinity
from verify.evidence import verdicts
from verify.evidence.atoms import with_atoms
from verify.evidence.coverage import shortfall
from verify.evidence.examination import Outcome
from verify.evidence.proof import Proof
from verify.evidence.ranges import partial_parts
from verify.evidence.restating import hidden_dependence, restated
from verify.evidence.result import Result, Verdict
from verify.evidence.sizes import large_sizes
from verify.kernel import Derivation
from verify.operators import ORDERS, conditions, plain, shape_error, solving_conditions
from verify.operators.seams import has_kink
from verify.provers.certificates import certified, normalised
from verify.search import Survey, hunt, shrink
from verify.search.survey import WORK_AT_A_POINT
from verify.terms import FALSE, Apply, Basis, Bind, Effort, Given, Kind, Problem, Term, apply, mentions, subterms
from verify.terms.folding import folded


class Look(NamedTuple):
    """How many points must support a claim, and the work allowed for it in the evaluator's units."""

    points: int
    work: int


class Budget(NamedTuple):
    first: Look
    second: Look
    shrinking: int
    certifying: int  # in the normaliser's units
    last: Look = Look(0, 0)
    sweeping: int = 0
    hunting: int = 0


_BUDGETS = {
    Effort.QUICK: Budget(Look(2, 4_000), Look(16, 12_000), 0, 1_500),
    Effort.SEARCH: Budget(Look(8, 15_000), Look(48, 25_000), 8_000, 1_500, Look(80, 25_000), 10_000, 20_000),
    Effort.FULL: Budget(Look(8, 15_000), Look(48, 40_000), 60_000, 10_000, Look(200, 200_000), 40_000, 100_000),
}
_FEWEST_POINTS = 3
_SIDE_WORK = 600  # to spare the reader a condition that goes without saying


def judge(problem: Problem) -> Result:
    survey = Survey(restated(problem))
    if result := unless_it_fails(problem, survey):
        return result
    assert survey.failure
    return verdicts.failed(problem, shrink(survey, survey.failure, _BUDGETS[problem.effort].shrinking).point)


def unless_it_fails(problem: Problem, survey: Survey, proof: Proof | None = None) -> Result | None:
    """It goes on from a survey of the restated problem, which keeps any failure, and from a quick proof of that."""
    if variable := hidden_dependence(problem):
        return verdicts.undecided(problem, f"The law of a random symbol varies with {plain(variable)}.")
    interruptions = provers.Meter.interruptions
    if (result := _Case(problem, survey, proof).result()) is None:
        return None
    if provers.Meter.interruptions > interruptions and result.verdict not in (Verdict.PROVED, Verdict.REFUTED):
        result = replace(result, is_transient=True)
    return replace(result, conditions=_one_sided_conditions(problem)) if result.verdict.is_confirmed else result


class _Case:
    def __init__(self, problem: Problem, survey: Survey, proof: Proof | None) -> None:
        self.problem, self.goal, self.sequent = problem, survey.problem, verdicts.sequent_of(problem)
        self.is_quick = problem.effort is Effort.QUICK
        self.budget = _BUDGETS[problem.effort]
        self.survey, self.proof = survey, proof
        survey.work_at_a_point = WORK_AT_A_POINT // (2 if problem.effort is Effort.QUICK else 1)

    def result(self) -> Result | None:
        survey, budget = self.survey, self.budget
        # A proof that fails costs more than many points, and a false bound holds at most of them.
        is_bound = self.is_quick and self.goal.claim.op in (*ORDERS, "ne")
        is_doubtful = _has_seams(self.goal.claim) or (is_bound and not (self.proof or self._normal_form_proof))
        stages: list[Callable[[], Result | None]] = [
            self._past_the_domain,
            lambda: survey.extend(*(budget.second if is_doubtful else budget.first)),
            lambda: self._by_proof(quick=True),
            lambda: survey.extend(*budget.second, is_thorough=True),
            self._by_evaluation,
        ]
        is_full = self.problem.effort is Effort.FULL
        if not self.is_quick:
            stages += [
                # A short try at an elementary inequality costs less than the searches that it would spare.
                lambda: self._by_proof(quick=False) if is_full else self._by_proof(quick=True, only=["inequalities"]),
                lambda: survey.sweep(budget.sweeping),
                lambda: survey.extend(*budget.last, is_thorough=True),
                lambda: hunt(survey, budget.hunting),
                lambda: self._visit_a_model(apply("not", self.goal.claim)) if is_full else None,
            ]
        for stage in stages:
            result = stage()
            if survey.failure:
                return None
            if result:
                return result
        return self._without_a_decision()

    def _past_the_domain(self) -> Result | None:
        """The usual search keeps to where the claim is defined, and so would miss these failures."""
        if partial_parts(self.goal):
            unguided = Survey(self.goal, is_guided=False)
            unguided.extend(*self.budget.first)
            unguided.extend(2 * self.budget.first.points, self.budget.first.work)
            if unguided.failure:
                return verdicts.failed(self.problem, shrink(unguided, unguided.failure, self.budget.shrinking).point)
        for condition in solving_conditions(self.goal.claim):
            premise, needed = condition.children
            outside = Problem(needed, (*self.goal.givens, Given("", Basis.DEFINED, (premise,))))
            survey = Survey(outside)
            survey.extend(*self.budget.second)
            if survey.failure:
                self.survey.visit_completed(shrink(survey, survey.failure, self.budget.shrinking).point)
        return None

    def _by_evaluation(self) -> Result | None:
        exact = [trial for trial in self.survey.support if trial.found.outcome is Outcome.HOLDS]
        return (
            self._proved(verdicts.BY_EVALUATION, exact[0].point, True) if exact and not self.goal.claim.free else None
        )

    def _proved(self, proof: Proof | Derivation, live: Point, quick: bool) -> Result:
        """A prover's word is taken only if no certificate is found."""
        if isinstance(proof, Proof):
            proof = certified(self.sequent, self.budget.certifying) or proof
        if isinstance(proof, Proof):
            return verdicts.on_its_word(self.problem, proof, live, quick)
        return verdicts.by_the_kernel(self.problem, proof, live)

    def _by_proof(self, quick: bool, only: Container[str] | None = None) -> Result | None:
        # The provers take a series to converge, which is just what a comparison with ∞ asks.
        if (result := self._by_evaluation()) or shape_error(self.goal.claim) or is_against_infinity(self.goal.claim):
            return result
        share = 1 / 3 if self.is_quick else 1
        if (proof := self._normal_form_proof or self.proof or provers.prove(self.goal, quick, only, share)) is None:
            return None
        if (live := self._live_point()) is None:
            return self._without_a_live_point()
        if len(self.survey.doubts) > len(self.survey.support):
            return verdicts.undecided(self.problem, "A proof was found, but numerical estimates disagree with it.")
        if self._has_no_solution():
            return verdicts.undecided(self.problem, "Its left side has no real solution, so anything follows from it.")
        return self._proved(proof, live, quick)

    def _has_no_solution(self) -> bool:
        """Whether it is a step of solving that holds only because it starts from what never does."""
        claim = self.goal.claim
        if claim.op not in ("iff", "implies") or not all(side.free for side in claim.children):
            return False
        if all(symbol.kind is Kind.BOOLEAN for symbol in claim.free):
            return False
        if any(trial.found.sides and trial.found.sides[0] == 1 for trial in self.survey.support):
            return False
        start = Given("", facts=(claim.children[0], *conditions(claim)))
        return bool(provers.prove(Problem(FALSE, (*self.goal.givens, start)), self.is_quick))

    def _live_point(self) -> Point | None:
        survey = self.survey
        is_hard = survey.outcomes[Outcome.UNKNOWN] or any(symbol.role for symbol in self.goal.symbols)
        if not survey.support and is_hard and (relaxed := with_atoms(self.goal)) != self.goal:
            # An atom may stand for what can only be 0, and so hide that the claim is defined nowhere.
            needs = Given("", Basis.DEFINED, tuple(conditions(self.goal.claim)))
            if provers.prove(replace(self.goal, claim=FALSE, givens=(*self.goal.givens, needs)), self.is_quick):
                return None
            # The claim may be false of free atoms, so only its being defined is asked.
            other = Survey(replace(relaxed, claim=verdicts.being_defined(relaxed.claim)))
            other.extend(1, self.budget.second.work)
            if other.support:
                return other.support[0].point
        survey.extend(1, self.budget.second.work)
        if not survey.support:
            self._visit_a_model()
        return survey.support[0].point if survey.support else None

    def _visit_a_model(self, *wishes: Term) -> None:
        """A solver finds points in regions that are too thin to sample."""
        if self.goal.symbols and (model := provers.suggest([*self.goal.facts, *conditions(self.goal.claim), *wishes])):
            self.survey.visit_completed(model)

    def _without_a_decision(self) -> Result:
        survey, problem = self.survey, self.problem
        if large_sizes(problem):
            return verdicts.too_large(problem, "No proof was found")
        if len(survey.doubts) > min(1, len(survey.support)):
            return verdicts.failed(problem, survey.doubts[0].point)
        if not survey.support:
            return self._without_a_live_point()
        if self._is_false_by_algebra():
            return verdicts.disproved(problem)
        is_easy = survey.run.work > 0 and not survey.outcomes[Outcome.UNKNOWN] and survey.outcomes[Outcome.OUTSIDE] < 8
        is_all_there_is = not self.goal.symbols or is_easy
        if (len(survey.support) < _FEWEST_POINTS and not is_all_there_is) or survey.doubts:
            return verdicts.undecided(
                problem, f"No proof was found, and too few points could be checked{self._cause()}."
            )
        if survey.outcomes[Outcome.UNKNOWN] and mentions(self.goal.claim, "argmax", "argmin"):
            return verdicts.undecided(problem, "No proof was found, and at some points an optimum is not one point.")
        if reason := shortfall(self.goal, [(trial.point, trial.found) for trial in survey.support]):
            return verdicts.undecided(problem, f"No proof was found, and {reason}.")
        return verdicts.tested(problem, [trial.found for trial in survey.support])

    def _is_false_by_algebra(self) -> bool:
        """The sides of N = N + 1 agree as far as they can be computed, if N is large enough."""
        is_unsure = all(trial.found.outcome is Outcome.AGREES for trial in self.survey.support)
        denial = replace(self.goal, claim=apply("not", self.goal.claim))
        return is_unsure and bool(provers.prove(denial, quick=True, share=1 / 12 if self.is_quick else 1))

    def _without_a_live_point(self) -> Result:
        if self._is_contradictory:
            return verdicts.contradictory(self.problem)
        if self.survey.outcomes[Outcome.UNKNOWN] or large_sizes(self.problem):
            return verdicts.undecided(self.problem, f"No point could be checked{self._cause()}.")
        unguided = Survey(self.goal, is_guided=False)
        unguided.extend(1, self.budget.second.work)
        # An unknown function may well be one for which the claim is defined.
        is_fair = not any(symbol.role or symbol.opaque or symbol.random for symbol in self.goal.symbols)
        if (
            is_fair
            and unguided.outcomes[Outcome.UNDEFINED]
            and not (unguided.support or unguided.outcomes[Outcome.UNKNOWN])
        ):
            return verdicts.defined_nowhere(self.problem, unguided.notes[Outcome.UNDEFINED])
        return verdicts.undecided(self.problem, "No point was found that meets the givens with both sides defined.")

    @cached_property
    def _normal_form_proof(self) -> Derivation | None:
        return normalised(self.sequent, self.budget.certifying)

    @cached_property
    def _is_contradictory(self) -> bool:
        return bool(self.goal.facts and provers.prove(replace(self.goal, claim=FALSE), self.is_quick))

    def _cause(self) -> str:
        note = self.survey.notes.get(Outcome.UNKNOWN)
        return f": {note}" if note else ""


def _has_seams(claim: Term) -> bool:
    """The provers leave out the points where the pieces of a function meet, so the search must see to those."""
    return any(isinstance(part, Bind) and part.op == "derivative" and has_kink(part) for part in subterms(claim))


def _one_sided_conditions(problem: Problem) -> tuple[str, ...]:
    """What one side needs in order to be defined, and neither the other side nor the givens ensure."""
    claim = problem.claim
    if not isinstance(claim, Apply) or len(claim.args) != 2:
        return ()
    left, right = (conditions(side) for side in claim.args)
    lonely = [(c, other) for own, other in ((left, right), (right, left)) for c in own if c.free and c not in other]
    simplifiers = {other: provers.StandardSimplifier((*problem.facts, *other), quick=True) for _, other in lonely}
    return tuple(plain(folded(c, problem.givens)) for c, other in lonely if not _follows(c, simplifiers[other]))


def _follows(condition: Term, simplifier: provers.Simplifier) -> bool:
    simplifier.work.left = _SIDE_WORK
    try:
        return simplifier.holds(condition)
    except provers.Exhausted:
        return False
