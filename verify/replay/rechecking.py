"""Whether a record's evidence is about its statement, and bears out its verdict."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from verify.engine.records import Record
from verify.evidence import verdicts
from verify.evidence.examination import Outcome, examine
from verify.evidence.restating import hidden_dependence, restated
from verify.evidence.result import Verdict
from verify.operators import OPERATORS, latex, shape_error
from verify.terms import Apply, Bind, Problem, subterms
from verify.terms.folding import folded
from verify.terms.storage import point_from_json, problem_from_json, problem_to_json

_WITNESSES = ("witness", "shapes", "estimate")


class Status(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    NOT_RECHECKED = "not rechecked"
    NO_EVIDENCE = "nothing to recheck"


@dataclass(frozen=True)
class Rechecked:
    status: Status
    note: str = ""
    solvers: tuple[str, ...] = ()  # trusted, and run again


def recheck(record: Record) -> Rechecked:
    try:
        return _of_chain(record) if "statement" in record or "links" in record else _of_step(record, stated=None)
    except (ValueError, KeyError, TypeError, IndexError, AttributeError) as error:
        return Rechecked(Status.FAILS, f"the evidence is malformed: {error}")


def _of_chain(record: Record) -> Rechecked:
    links: Sequence[Record] = record.get("links", [record])
    reread = _reread(record["statement"]) if "statement" in record else [None] * len(links)
    if Verdict(record["verdict"]) is Verdict.OPEN and "links" not in record:
        return Rechecked(Status.NO_EVIDENCE)
    if len(links) != len(reread):
        return Rechecked(Status.FAILS, f"the statement has {len(reread)} links, and the record {len(links)}")
    worst = max((Verdict(link["verdict"]) for link in links), key=lambda verdict: verdict.severity)
    deciding = links[record.get("link", 0)]
    if worst != record["verdict"] or deciding["verdict"] != worst or deciding["evidence"] != record["evidence"]:
        return Rechecked(Status.FAILS, "the verdict is not that of its worst link")
    found = [_of_step(link, problem) for link, problem in zip(links, reread, strict=True)]
    first = min(found, key=lambda link: (link.status is not Status.FAILS, link.status is not Status.HOLDS))
    return Rechecked(first.status, first.note, tuple(sorted({solver for link in found for solver in link.solvers})))


def _reread(statement: Record) -> Sequence[object]:
    from verify.elaborate.statements import read_statement

    return read_statement(str(statement["claim"]), [str(given) for given in statement["given"]])


def _of_step(record: Record, stated: object) -> Rechecked:
    verdict, evidence = Verdict(record["verdict"]), record.get("evidence") or {}
    is_certain = verdict in (Verdict.PROVED, Verdict.REFUTED)
    if "problem" not in evidence.get("data", {}):
        if is_certain and (stated is not None or "path" in record) and "expected" not in record:
            return Rechecked(Status.FAILS, f"it is {verdict} with no evidence")
        if is_certain:
            return Rechecked(Status.NOT_RECHECKED, "it is a Python case, and a replay runs no code that a report names")
        return Rechecked(Status.NO_EVIDENCE)
    problem = stored_problem(evidence["data"])
    is_same = stated is None or (isinstance(stated, Problem) and problem_to_json(stated) == problem_to_json(problem))
    # In a document, the evidence may be about what the step comes down to, once the page's equations are put in.
    subject = evidence["data"].get("stands_for") if stated is None else None
    subject = subject or latex(folded(problem.claim, problem.givens))
    if not is_same or subject != record["read"] or not _has_the_givens(record, problem):
        return Rechecked(Status.FAILS, "the evidence is about another statement")
    if verdict is Verdict.PROVED:
        return _of_proof(problem, evidence["data"])
    if evidence["kind"] in _WITNESSES:
        return _of_witness(problem, evidence, verdict)
    return Rechecked(Status.FAILS, "it is refuted with no witness") if is_certain else Rechecked(Status.NO_EVIDENCE)


def stored_problem(data: Record) -> Problem:
    problem = problem_from_json(data["problem"])
    for part in (part for term in (problem.claim, *problem.facts) for part in subterms(term)):
        if isinstance(part, Apply | Bind) and part.op not in OPERATORS:
            raise ValueError("it uses an unknown operator")
    return problem


def _has_the_givens(record: Record, problem: Problem) -> bool:
    """The evidence may assume nothing that the record does not list."""
    listed = {(given["text"], given["basis"]) for given in record.get("given", ())}
    return "given" not in record or all((given.text, given.basis) in listed for given in problem.givens if given.facts)


def _of_witness(problem: Problem, evidence: Record, verdict: Verdict) -> Rechecked:
    again = verdicts.failed(problem, point_from_json(evidence["data"]["point"]))
    if again.evidence is None:
        return Rechecked(Status.FAILS, "the witness is no counterexample")
    if verdict is Verdict.REFUTED and again.verdict is not verdict:
        return Rechecked(Status.FAILS, f"the witness makes it only {again.verdict}")
    if [list(line) for line in again.evidence.shown] != evidence["shown"][: len(again.evidence.shown)]:
        return Rechecked(Status.FAILS, "the values shown are not those of the witness")
    return Rechecked(Status.HOLDS, "the witness meets the givens, and the step fails there")


def _of_proof(problem: Problem, data: Record) -> Rechecked:
    goal, point = restated(problem), point_from_json(data["point"])
    if not verdicts.is_live(problem, point):
        return Rechecked(Status.FAILS, "the point that shows it not to be vacuous does not do so")
    if data["method"] == verdicts.BY_EVALUATION.method:
        holds = not goal.claim.free and examine(goal, point).outcome is Outcome.HOLDS
        return (
            Rechecked(Status.HOLDS, "it was computed again")
            if holds
            else Rechecked(Status.FAILS, "it does not compute")
        )
    from verify.provers import prove

    is_fit = not (shape_error(goal.claim) or hidden_dependence(problem))
    for only in (str(data["method"]), None) if is_fit else ():
        proof = prove(goal, quick=bool(data["quick"]), only=only)
        if (
            proof
            and proof.method == data["method"]
            and json.loads(json.dumps(proof.certificate)) == data["certificate"]
        ):
            return Rechecked(Status.HOLDS, f"the {proof.method} prover derived it again", proof.trusts)
    return Rechecked(Status.FAILS, "the proof could not be derived again")
