"""What to write instead of a failed step. Only what the judge confirms is offered."""

from dataclasses import replace

from verify.diagnose.repairs import edits
from verify.diagnose.repairs.plots import plot_through
from verify.diagnose.repairs.search import RepairSearch
from verify.engine.checker import Checker, described
from verify.engine.records import Record, from_record, to_record
from verify.engine.task import GaveUp
from verify.evaluate import Point
from verify.evidence.restating import restated
from verify.evidence.result import Judge, Repair, Result
from verify.judge import judge
from verify.operators import ORDERS, plain
from verify.terms import Effort, Problem, Term, children, op_of
from verify.terms.folding import folded
from verify.terms.storage import point_from_json

_WORK = {Effort.QUICK: 40_000, Effort.SEARCH: 40_000, Effort.FULL: 60_000}


def repaired(problem: Problem, result: Result, checker: Checker) -> Result:
    """`with_repair`, if the options ask for it. It is cached, and a time-out loses only the repair."""
    if not (checker.options.repairs and result.verdict.is_finding):
        return result
    finding, draws = replace(result, givens=()), checker.options.plots

    def search() -> Record:
        return to_record(with_repair(problem, finding, judge, draws), figures=True)

    try:
        record = checker.query(("repair", draws, described(problem), to_record(finding)), search)
    except GaveUp:
        return result
    return replace(from_record(record), givens=result.givens, is_transient=result.is_transient)


def with_repair(problem: Problem, result: Result, judge: Judge, draws: bool = True) -> Result:
    """A finding with its repair, the parts where its sides differ, and a plot, as far as there are any."""
    if not result.verdict.is_finding or result.evidence is None or "point" not in result.evidence.data:
        return result
    witness = point_from_json(result.evidence.data["point"])
    if parting := _parting(folded(problem.claim, problem.givens)):
        result = replace(result, extra={**result.extra, "parting": [plain(part) for part in parting]})
    if draws and (plot := plot_through(restated(problem), witness)):
        result = replace(result, figures=(*result.figures, plot))
    return replace(result, repair=_repair(problem, judge, witness))


def _repair(problem: Problem, judge: Judge, witness: Point) -> Repair | None:
    work, is_equation = _WORK[problem.effort], op_of(problem.claim) == "eq"
    if problem.effort is Effort.FULL and op_of(problem.claim) in (*ORDERS, "eq"):
        # A repair that survives the whole search is not worth the seconds that a slow prover may take over it.
        problem = replace(problem, effort=Effort.SEARCH)
    editor, assumer = (RepairSearch(problem, judge, witness, work) for _ in range(2))
    if is_equation:
        return editor.by_edit(edits.ALL_EDITS) or editor.by_missing_term() or assumer.by_hypothesis()
    return editor.by_relation() or assumer.by_hypothesis() or editor.by_edit(edits.EDITS_OF_A_BOUND)


def _parting(claim: Term) -> tuple[Term, ...] | None:
    """The smallest parts outside which the two sides are written alike."""
    sides = pair = children(claim)
    while len(pair) == 2 and op_of(pair[0]) == op_of(pair[1]) and len(children(pair[0])) == len(children(pair[1])):
        differing = [parts for parts in zip(*map(children, pair), strict=True) if parts[0] != parts[1]]
        if len(differing) != 1:
            break
        pair = differing[0]
    return pair if pair != sides else None
