"""A glance at a few points, which spares the judge most of the readings of a step. It decides no verdict."""

from dataclasses import replace
from enum import StrEnum
from functools import lru_cache

from verify import provers
from verify.elaborate.equations import indices_in
from verify.engine.checker import Checker, described
from verify.engine.records import Record, from_record, to_record
from verify.engine.task import GaveUp
from verify.evidence.proof import Proof
from verify.evidence.restating import restated
from verify.evidence.result import Result, Verdict
from verify.judge import unless_it_fails
from verify.operators import ORDERS, is_infinite
from verify.search import Survey
from verify.search.ranges import approximately
from verify.terms import Bind, Problem, Symbol, Term, apply, mentions, one_sided, rewrite, substitute, subterms
from verify.terms.storage import fingerprint

_WORK, _MOST_WORK = 500, 8_000  # for a point
_LINEAR = ("signs", "combination")
_SUMMED = ("sums.bounded", *_LINEAR, "sums.termwise")
_MEANS = ("integral", "average")
_SLOW = (*_MEANS, "limit", "supremum", "infimum", "argmax", "argmin")


class Outlook(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    UNKNOWN = "unknown"


def glance(problem: Problem, checker: Checker, tries_proof: bool = True) -> tuple[Outlook, str]:
    """`screened`, cached and under a limit of its own."""
    question = ("glance", tries_proof, *map(fingerprint, (problem.claim, *problem.facts)))
    try:
        outlook, note = checker.query(question, lambda: screened(problem, tries_proof), patience=0.5)
    except GaveUp as failure:
        return Outlook.UNKNOWN, failure.reason
    return Outlook(outlook), note


def glance_and_verdict(problem: Problem, checker: Checker) -> tuple[Outlook, str, Result | None]:
    """If the outlook is good, the judge goes on from the points and the proof of the glance."""

    def look() -> tuple[Outlook, str, Record | None]:
        start = _Start(problem)
        outlook, note = start.outlook(tries_proof=True)
        if outlook is not Outlook.HOLDS:
            return outlook, note, None
        result = unless_it_fails(problem, start.survey, start.proof)
        return (outlook, note, to_record(result)) if result else (Outlook.FAILS, note, None)

    try:
        outlook, note, record = checker.query(("look", described(problem)), look, patience=0.5)
    except GaveUp as failure:
        return Outlook.UNKNOWN, failure.reason, None
    return Outlook(outlook), note, replace(from_record(record), givens=problem.givens) if record else None


def is_provable(problem: Problem, checker: Checker) -> bool:
    """Whether a short try finds a proof."""
    question = ("proof", *map(fingerprint, (problem.claim, *problem.facts)))
    try:
        return checker.query(question, lambda: bool(_short_proof(problem)), patience=0.5)
    except GaveUp:
        return False


def proved(problem: Problem, checker: Checker) -> Result | None:
    """By that proof, once the judge has cross-checked it."""

    def look() -> Record | None:
        result = unless_it_fails(problem, Survey(restated(problem)), _short_proof(problem))
        return to_record(result) if result and result.verdict is Verdict.PROVED else None

    try:
        record = checker.query(("proved", described(problem)), look)
    except GaveUp:
        return None
    return replace(from_record(record), givens=problem.givens) if record else None


def _short_proof(problem: Problem) -> Proof | None:
    is_indexed = any(fact.op == "forall" and mentions(fact, "member", "call") for fact in problem.facts)
    is_last = any(one.name.isupper() for one in indices_in(problem.claim))
    is_summed = is_indexed and (is_last or any(mentions(one, "sum") for one in (problem.claim, *problem.facts)))
    only, share = (
        ((*_SUMMED, *["sums.recurrences"] * is_last), 2)
        if is_summed
        else (_LINEAR if problem.claim.op in ORDERS else None, 1 / 3)
    )
    return provers.prove(restated(problem), True, only, share)


def screened(problem: Problem, tries_proof: bool = True, points: int = 2) -> tuple[Outlook, str]:
    """With what kept the points from being checked, if anything did."""
    return _Start(problem).outlook(tries_proof, points)


def ratios_of_sides(problem: Problem) -> list[float]:
    """Of an equation, at a few points where neither side vanishes."""
    left, right = problem.claim.children
    survey = Survey(replace(problem, claim=apply("ne", left / right, 0)), work_at_a_point=_MOST_WORK)
    survey.extend(4, 4 * _WORK, most_unknown=2)
    ratios = (approximately(trial.found.sides[0]) for trial in survey.support if trial.found.sides)
    return [float(ratio) for ratio in ratios if ratio is not None]


class _Start:
    def __init__(self, problem: Problem) -> None:
        self.survey = Survey(restated(problem), work_at_a_point=_MOST_WORK)
        self.proof: Proof | None = None
        self._lonely = one_sided(self.survey.problem.claim).difference(*(fact.free for fact in problem.facts))

    def outlook(self, tries_proof: bool, points: int = 2) -> tuple[Outlook, str]:
        survey, goal = self.survey, self.survey.problem
        # An unknown function on one side only all but never cancels.
        is_unmatched = any(symbol.role or symbol.opaque for symbol in self._lonely)
        if tries_proof and not is_unmatched and is_costly(goal) and self._is_proved():
            return Outlook.HOLDS, ""
        survey.extend(points, (points + 1) * _WORK, most_unknown=2 if is_costly(goal) or is_unmatched else 4)
        if survey.failure or (survey.doubts and not survey.support):
            return Outlook.FAILS, ""
        if survey.support or (tries_proof and not is_costly(goal) and self._is_proved()):
            return Outlook.HOLDS, ""
        return Outlook.UNKNOWN, next(filter(None, survey.notes.values()), "no point was found that meets the givens")

    def _is_proved(self) -> bool:
        """Most proofs are short, while a failure spends all that it is given."""
        goal = self.survey.problem
        self.proof = provers.prove(
            goal, True, share=1 / 12 if self._lonely else 1 / 6 if one_sided(goal.claim) else 1 / 4
        )
        return self.proof is not None


def is_costly(problem: Problem) -> bool:
    """Whether its value at a point takes a quadrature or the like."""
    return any(map(_is_costly, (problem.claim, *problem.facts)))


@lru_cache(maxsize=1 << 12)
def _is_costly(term: Term) -> bool:
    return mentions(term, "distributed", "iid") or any(
        isinstance(one, Bind) and _is_slow(one) for one in subterms(term)
    )


def _is_slow(binder: Bind) -> bool:
    return binder.op in _SLOW or (binder.op in ("sum", "product") and any(map(is_infinite, binder.args)))


def integrands(problem: Problem) -> Problem:
    """Each integral, limit or series as its body at one point, the same wherever the range is.

    A step that only rearranges bodies and moves constants still holds. Nothing else follows from this form.
    """
    points: dict[tuple[object, ...], Symbol] = {}

    def bare(term: Term) -> Term:
        if not isinstance(term, Bind) or not _is_slow(term):
            return term
        variable = term.variable
        key = (variable.name, variable.shape, *term.args)
        point = points.setdefault(key, replace(variable, name=variable.name + "'" * (1 + len(points))))
        return substitute(term.body, {variable: point})

    givens = [replace(g, facts=tuple(f for f in g.facts if not is_costly(Problem(f)))) for g in problem.givens]
    return replace(problem, claim=rewrite(problem.claim, bare), givens=tuple(givens))
