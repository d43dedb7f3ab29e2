"""One try at a step: a problem, a plan for it, and what the judge says of the plan's open goals."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from verify.elaborate.spelling import is_internal
from verify.engine.checker import Checker
from verify.evidence import verdicts
from verify.evidence.coverage import may_hold_by_luck
from verify.evidence.derivations import derivation_from_json
from verify.evidence.result import Result, Verdict
from verify.kernel import Sequent, check
from verify.operators import plain
from verify.tactics.plans import Plan
from verify.tactics.rewriting import Form
from verify.tactics.screening import Outlook, is_costly
from verify.terms import Effort, Problem


@dataclass(frozen=True)
class Trial:
    problem: Problem  # the step as it was read, with all that is assumed
    form: Form
    plan: Plan
    goal: Problem  # the open goal that was looked at
    outlook: Outlook = Outlook.HOLDS
    note: str = ""
    result: Result | None = None  # the judge's on that goal, if the outlook was good
    is_part: bool = False  # the goal only suffices for the step, so its failure says nothing
    is_rough: bool = False  # the goal is only of the step's integrands, or of its slopes
    has_relations: bool = False  # equations of the page are among its facts

    @property
    def fails(self) -> bool:
        return self.result.verdict.is_finding if self.result else self.outlook is Outlook.FAILS

    def about_the_step(self, result: Result) -> Result:
        """From a result on the goal that is not `proved`."""
        if self.goal is self.problem:
            return result
        if self.is_rough and result.evidence:
            result = replace(result, evidence=replace(result.evidence, kind="integrands", data={}))
        return verdicts.following(self.problem, [*self.plan.way()], result, self._reason(result))

    def confirmed(self, results: Mapping[Sequent, Result]) -> Result:
        """From the confirmations of all the open goals."""
        worst = max(results.values(), key=lambda result: result.verdict.severity)
        if self.goal is self.problem or worst.verdict is not Verdict.PROVED:
            return self.about_the_step(worst)
        proofs = {
            goal: derivation_from_json(r.evidence.data["derivation"]) for goal, r in results.items() if r.evidence
        }
        theorem = check(self.plan.goal, self.plan.closed(proofs), lambda leaf, goal: proofs[goal].rule is leaf)
        conditions = tuple(dict.fromkeys(condition for result in results.values() for condition in result.conditions))
        return replace(verdicts.proved(self.problem, theorem, self._reason(worst)), conditions=conditions)

    def _reason(self, result: Result) -> str:
        if not (self.form.used or self.is_rough or self.is_part) or result.plain == plain(self.problem.claim):
            return result.reason
        if any(map(is_internal, self.goal.claim.free)):
            return result.reason
        return f"It comes down to {result.plain[:159]}{'…' * (len(result.plain) > 159)}. {result.reason}"


def judged(goal: Problem, checker: Checker, known: Result | None = None) -> Result:
    """A false inequality may hold at most points, so the few of a quick search do not test it."""
    result = known or checker.judge(goal)
    is_thin = result.verdict is Verdict.TESTED and goal.effort is Effort.QUICK and may_hold_by_luck(goal.claim)
    return checker.judge(replace(goal, effort=Effort.SEARCH)) if is_thin and not is_costly(goal) else result
