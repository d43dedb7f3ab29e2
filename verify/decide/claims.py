"""The verdict on a stated claim, which is read to the letter."""

from collections.abc import Sequence
from dataclasses import replace

from verify.decide.readings import settled
from verify.diagnose.excuses import excuse
from verify.diagnose.repairs import repaired
from verify.elaborate.readings import Reading
from verify.elaborate.statements import Unread
from verify.engine.checker import Checker
from verify.engine.records import evidence_record
from verify.evidence import verdicts
from verify.evidence.result import Result, Verdict
from verify.operators import ORDERS
from verify.tactics.candidates import Candidate
from verify.tactics.instances import is_general
from verify.tactics.models import refutation
from verify.tactics.trials import Trial
from verify.terms.storage import point_from_json

_ONLY_INSTANCES = "A given for all values was used at the terms of the step, and that did not settle it."


def decided(links: Sequence[Reading | Unread], checker: Checker, mends: bool = True) -> tuple[int, Result]:
    """The index of the worst link of a chain, and the one result for the whole chain."""
    results = [link_result(link, checker, mends=False) for link in links]
    worst = max(range(len(results)), key=lambda index: results[index].verdict.severity)
    link, result = links[worst], results[worst]
    if mends and isinstance(link, Reading):
        result = repaired(link.problem, result, checker)
    return worst, _as_chain(result, worst, results) if len(results) > 1 else result


def link_result(link: Reading | Unread, checker: Checker, mends: bool = True) -> Result:
    if isinstance(link, Unread):
        return Result(Verdict.OPEN, link.reason, link.text, link.text)
    candidate = Candidate(link, checker)
    result = settled(candidate) or _unconfirmed(candidate)
    if result.verdict in (Verdict.OPEN, Verdict.TESTED) and not link.obstacle:
        is_thin = (
            result.verdict is Verdict.TESTED and link.claim.op in ORDERS and any(map(is_general, link.problem.facts))
        )
        result = refutation(link.problem, checker) or (
            verdicts.undecided(link.problem, _ONLY_INSTANCES) if is_thin else result
        )
    if link.step.hides_a_factor and result.verdict is not Verdict.PROVED:
        result = verdicts.undecided(link.problem, "No constant factor was found with which it can be proved.")
    if link.step.is_of_growth and result.evidence and result.evidence.kind == "nowhere":
        result = verdicts.undecided(link.problem, "The ratio of its terms has no limit, which settles nothing.")
    result = repaired(link.problem, result, checker) if mends else result
    return replace(result, givens=(*link.idle, *result.givens))


def _unconfirmed(candidate: Candidate) -> Result:
    problem, first = candidate.reading.problem, candidate.trials[0]
    if first.is_part or first.result is None:
        return verdicts.undecided(problem, _ONLY_INSTANCES)
    if not first.result.verdict.is_finding:
        return first.result
    last = [trial for trial in candidate.trials if not (trial.is_part or trial.is_rough)][-1]
    if not last.fails:
        usual = ", ".join(given.text for given in last.problem.givens if given not in problem.givens)
        return verdicts.undecided(problem, f"It fails as it is written, but may hold under `given: {usual}`.")
    reason = excuse(candidate, last)
    return verdicts.undecided(problem, reason) if reason else _with_usual_witness(first.result, first, last)


def _with_usual_witness(result: Result, first: Trial, last: Trial) -> Result:
    """A point that keeps to the conventions too is the more convincing."""
    evidence = last.result.evidence if last.result and last is not first else None
    if evidence is None or "point" not in evidence.data:
        return result
    usual = verdicts.failed(first.problem, point_from_json(evidence.data["point"]))
    return usual if usual.verdict is result.verdict else result


def _as_chain(result: Result, worst: int, results: Sequence[Result]) -> Result:
    """The worst link decides. A confirmed chain rests on what all its links do."""
    links = [
        {"verdict": link.verdict.value, "read": link.read, "evidence": evidence_record(link.evidence)}
        for link in results
    ]
    result = replace(result, extra={**result.extra, "link": worst, "links": links})
    if not result.verdict.is_confirmed:
        return replace(result, reason=f"link {worst + 1} of {len(results)}: {result.reason}")
    scope = "every link" if result.verdict is Verdict.PROVED else "the weakest link"
    return replace(
        result,
        reason=f"{scope} is {result.verdict}; link {worst + 1} of {len(results)}: {result.reason}",
        read=r",\quad ".join(link.read for link in results),
        plain=",  ".join(link.plain for link in results),
        givens=tuple({given.text: given for link in results for given in link.givens}.values()),
        conditions=tuple(dict.fromkeys(condition for link in results for condition in link.conditions)),
    )
