"""Whether a record's evidence is about its statement, and bears out its verdict."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from verify.elaborate.readings import Reading
from verify.elaborate.statements import Unread, read_claim
from verify.engine.records import Record
from verify.evaluate import Point
from verify.evidence import verdicts
from verify.evidence.derivations import derivation_from_json, rule_from_json
from verify.evidence.examination import Outcome, examine
from verify.evidence.restating import hidden_dependence, restated
from verify.evidence.result import Verdict
from verify.kernel import Live, Rejected, Sequent, Trusted, check
from verify.kernel.sequents import require
from verify.operators import OPERATORS, latex, plain, shape_error
from verify.replay.migration import migrated
from verify.terms import Apply, Bind, Problem, subterms
from verify.terms.folding import folded
from verify.terms.storage import point_from_json, problem_from_json

_ANOTHER = "the evidence is about another statement"
_WITNESSES = ("witness", "shapes", "estimate")


class Status(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    NOT_RECHECKED = "not rechecked"
    NO_EVIDENCE = "nothing to recheck"


_WORST_FIRST = (Status.FAILS, Status.NOT_RECHECKED, Status.HOLDS, Status.NO_EVIDENCE)


@dataclass(frozen=True)
class Rechecked:
    status: Status
    note: str = ""
    solvers: tuple[str, ...] = ()  # trusted, and run again


def recheck(record: Record) -> Rechecked:
    try:
        record = migrated(record)
        return _of_chain(record) if "statement" in record or "links" in record else _of_step(record, stated=None)
    except Rejected as error:
        return Rechecked(Status.FAILS, f"the kernel rejects it: {error}")
    except (ValueError, KeyError, TypeError, IndexError, AttributeError) as error:
        return Rechecked(Status.FAILS, f"the evidence is malformed: {error}")


def _of_chain(record: Record) -> Rechecked:
    links: Sequence[Record] = record.get("links", [record])
    reread = _reread(record["statement"]) if "statement" in record else [None] * len(links)
    if Verdict(record["verdict"]) is Verdict.OPEN and "links" not in record:
        return Rechecked(Status.NO_EVIDENCE)
    if "links" in record and not _is_shown_as(record, links):
        return Rechecked(Status.FAILS, _ANOTHER)
    if len(links) != len(reread):
        return Rechecked(Status.FAILS, f"the statement has {len(reread)} links, and the record {len(links)}")
    worst = max((Verdict(link["verdict"]) for link in links), key=lambda verdict: verdict.severity)
    deciding = links[record.get("link", 0)]
    if worst != record["verdict"] or deciding["verdict"] != worst or deciding["evidence"] != record["evidence"]:
        return Rechecked(Status.FAILS, "the verdict is not that of its worst link")
    common = {"saved_as": record.get("saved_as")}
    found = [_of_step(link | common, reading) for link, reading in zip(links, reread, strict=True)]
    first = min(found, key=lambda link: _WORST_FIRST.index(link.status))
    return Rechecked(first.status, first.note, tuple(sorted({solver for link in found for solver in link.solvers})))


def _is_shown_as(record: Record, links: Sequence[Record]) -> bool:
    return record["read"] in (r",\quad ".join(link["read"] for link in links), links[record["link"]]["read"])


def _reread(statement: Record) -> Sequence[Reading | Unread]:
    return read_claim(str(statement["claim"]), [str(given) for given in statement["given"]])


def _of_step(record: Record, stated: Reading | Unread | None) -> Rechecked:
    verdict, evidence = Verdict(record["verdict"]), record.get("evidence") or {}
    is_certain = verdict in (Verdict.PROVED, Verdict.REFUTED)
    if "problem" not in evidence.get("data", {}):
        if is_certain and (stated is not None or "path" in record) and "expected" not in record:
            return Rechecked(Status.FAILS, f"it is {verdict} with no evidence")
        if is_certain:
            return Rechecked(Status.NOT_RECHECKED, "it is a Python case, and a replay runs no code that a report names")
        return Rechecked(Status.NO_EVIDENCE)
    problem = stored_problem(data := evidence["data"])
    shown = folded(problem.claim, problem.givens)
    is_cut_off = record.get("saved_as") == 1 and stated is None and "stands_for" in data
    if is_cut_off:
        is_same = data["stands_for"] == record["read"] and not _is_false_arithmetic(record["read"], verdict)
    else:
        texts = plain(shown), verdicts.in_plain_text(shown), *[data.get("shown_as")] * (stated is None)
        is_same = record["read"] == latex(shown) and record.get("plain", texts[0]) in texts
    is_meant = stated is None or (isinstance(stated, Reading) and _is_a_reading(problem, stated, verdict))
    if not is_same or not _has_the_givens(record, problem) or not (is_meant or _was_read_so(record, stated)):
        return Rechecked(Status.FAILS, _ANOTHER)
    if verdict is Verdict.PROVED:
        found = _of_proof(problem, evidence)
    elif evidence["kind"] in _WITNESSES:
        found = _of_witness(problem, evidence, verdict)
    else:
        return Rechecked(Status.FAILS, "it is refuted with no witness") if is_certain else Rechecked(Status.NO_EVIDENCE)
    if found.status is Status.HOLDS and (is_cut_off or not is_meant):
        cause = "format 1 did not save the way from the step to it" if is_cut_off else "it is now read otherwise"
        return Rechecked(Status.NOT_RECHECKED, f"its evidence holds of {plain(shown)}, but {cause}; check it again")
    return found


def _is_a_reading(problem: Problem, main: Reading, verdict: Verdict) -> bool:
    """A proof may assume less than a reading of the statement does. A witness must meet all of the likeliest."""
    if verdict.is_finding:
        return problem.claim == main.claim and {*problem.facts} >= {*main.problem.facts}
    return any(
        problem.claim == reading.claim
        and {*problem.facts}
        <= {f for g in (*reading.problem.givens, *reading.idle, *reading.conditions(reading.claim)) for f in g.facts}
        for reading in chain([main], main.rivals())
    )


def _was_read_so(record: Record, stated: Reading | Unread | None) -> bool:
    """Whether an earlier release may have read the statement as the record says, since it has the same letters."""
    if record.get("saved_as") is None or not isinstance(stated, Reading):
        return False
    names = [
        {symbol.name for symbol in claim.free}
        for claim in (stated.claim, stored_problem(record["evidence"]["data"]).claim)
    ]
    return bool(names[0]) and names[0] == names[1]


def _is_false_arithmetic(text: str, verdict: Verdict) -> bool:
    readings = read_claim(text) if verdict.is_confirmed else []
    claims = [one.claim for one in readings if isinstance(one, Reading) and not one.claim.free]
    return any(examine(Problem(claim), {}).outcome.is_counterexample for claim in claims)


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
    goal, way = verdicts.sequent_of(problem), evidence["data"].get("way", ())
    for rule in way:
        goal = rule_from_json(rule).premises(goal)[0]
    if way and verdict is Verdict.REFUTED:
        return Rechecked(Status.FAILS, "the witness is of what the step comes down to, which refutes nothing")
    again = verdicts.failed(verdicts.problem_of(goal) if way else problem, point_from_json(evidence["data"]["point"]))
    if again.evidence is None:
        return Rechecked(Status.FAILS, "the witness is no counterexample")
    if verdict is Verdict.REFUTED and again.verdict is not verdict:
        return Rechecked(Status.FAILS, f"the witness makes it only {again.verdict}")
    if [list(line) for line in again.evidence.shown] != evidence["shown"][: len(again.evidence.shown)]:
        return Rechecked(Status.FAILS, "the values shown are not those of the witness")
    return Rechecked(Status.HOLDS, "the witness meets the givens, and the step fails there")


def _of_proof(problem: Problem, evidence: Record) -> Rechecked:
    derivation = derivation_from_json(evidence["data"]["derivation"])
    theorem = check(verdicts.sequent_of(problem), derivation, _is_derived_again)
    if [*theorem.trusts] != evidence["trusts"]:
        return Rechecked(Status.FAILS, "it rests on other provers than it says")
    leaves = [*derivation.leaves()]
    if not leaves:
        return Rechecked(Status.HOLDS, "the kernel checked the whole proof")
    provers = " and ".join(dict.fromkeys(leaf.prover for leaf in leaves))
    way = "the kernel checked its rules, and " * bool(derivation.premises)
    solvers = tuple(dict.fromkeys(solver for leaf in leaves for solver in leaf.solvers))
    return Rechecked(Status.HOLDS, f"{way}the {provers} prover derived it again", solvers)


def _is_derived_again(leaf: Trusted | Live, sequent: Sequent) -> bool:
    problem, point = verdicts.problem_of(sequent), point_from_json(leaf.notes["point"])
    require(verdicts.is_live(problem, point), "the point that shows it not to be vacuous does not do so")
    return isinstance(leaf, Live) or _is_proved_again(leaf, problem, point)


def _is_proved_again(leaf: Trusted, problem: Problem, point: Point) -> bool:
    from verify.provers import prove
    from verify.provers.certificates import by_refutation

    goal = restated(problem)
    if leaf.prover == "boolean":  # format 1's name for what the kernel's own rule does
        return bool(by_refutation(verdicts.sequent_of(problem)))
    if leaf.prover == verdicts.BY_EVALUATION.method:
        return not goal.claim.free and examine(goal, point).outcome is Outcome.HOLDS
    if shape_error(goal.claim) or hidden_dependence(problem):
        return False
    proofs = (prove(goal, quick=bool(leaf.notes["quick"]), only=only) for only in (leaf.prover, None))
    return any(
        (proof.method, proof.trusts) == (leaf.prover, leaf.solvers)
        and json.loads(json.dumps(proof.certificate)) == leaf.notes["certificate"]
        for proof in proofs
        if proof
    )
