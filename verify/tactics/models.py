"""A counterexample to a claim with givens for all values. Its functions are shown to meet those at every point."""

from contextlib import suppress
from dataclasses import replace

from verify.engine.checker import Checker, described
from verify.engine.records import Record, from_record, to_record
from verify.engine.task import GaveUp
from verify.evidence import verdicts
from verify.evidence.restating import restated
from verify.evidence.result import Result
from verify.search.plan import dimensions
from verify.search.shrink import shrink
from verify.search.survey import Survey
from verify.tactics.instances import is_general
from verify.terms import Basis, Given, Problem, apply

_POINTS, _WORK, _SHRINKING = 150, 500_000, 60_000


def refutation(problem: Problem, checker: Checker) -> Result | None:
    """Such functions are too tame to confirm anything, so a search that finds nothing says nothing."""
    if not any(map(is_general, problem.facts)) or any(given.basis is Basis.UNREAD for given in problem.givens):
        return None
    with suppress(GaveUp):
        if record := checker.query(("model", described(problem)), lambda: _search(problem)):
            return replace(from_record(record), givens=problem.givens)
    return None


def _search(problem: Problem) -> Record | None:
    """On the line and then in the plane, since the givens cost much more to check in a larger space."""
    sizes = sorted(dimensions(problem.symbols), key=hash)
    for size in (1, 2)[: 1 + bool(sizes)]:
        small = Given("", facts=tuple(apply(order, one, size) for one in sizes for order in ("le", "ge")))
        survey = Survey(restated(replace(problem, givens=(*problem.givens, small))))
        survey.extend(_POINTS, _WORK)
        if survey.failure:
            result = verdicts.failed(problem, shrink(survey, survey.failure, _SHRINKING).point)
            return to_record(result) if result.verdict.is_finding else None
    return None
