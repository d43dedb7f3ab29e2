"""The statement of a theorem against the calculations of its proof."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.decide.decisions import Decided, Decision, left_open
from verify.decide.links import confirmation_of
from verify.decide.passage import Passage
from verify.diagnose import triage
from verify.diagnose.copying import marks_of
from verify.diagnose.excuses import excuse
from verify.document import cues
from verify.document.links import Link, line_mark
from verify.document.statements import Statement, Use
from verify.elaborate.readings import Reading
from verify.engine.task import GaveUp
from verify.evidence import verdicts
from verify.evidence.result import Result, Verdict
from verify.kernel import Derivation, Hypothesis, Rejected, Transitivity, check
from verify.syntax.layout import Row, walk
from verify.syntax.tokens import Unreadable
from verify.tactics.candidates import Candidate
from verify.terms import Basis, Given, Problem, Term

Argued = tuple[Statement, list[Decided]]
_WITHIN = {
    "=": {"="},
    r"\le": {"=", r"\le", "<"},
    r"\ge": {"=", r"\ge", ">"},
    "<": {"=", r"\le", "<"},
    ">": {"=", r"\ge", ">"},
}


def with_conclusions(argued: Iterable[Argued], passage: Passage) -> Iterator[Argued]:
    """In the same order, so a theorem is held back until its proof ends."""
    held: list[Argued] = []
    for statement, chain in argued:
        if held and (reach := held[0][0].goal_of) and statement.number > reach.last:
            yield from _concluded(held, passage)
            held = []
        if held or (statement.goal_of and statement.goal_of.wording):
            held.append((statement, chain))
        else:
            yield statement, chain
    yield from _concluded(held, passage)


def _concluded(theorem: Sequence[Argued], passage: Passage) -> Iterator[Argued]:
    proof = theorem[
        1 + max((k for k, (one, _) in enumerate(theorem) if one.goal_of and one.goal_of.wording), default=0) :
    ]
    for statement, chain in theorem:
        if (
            statement.goal_of
            and len(chain) == 1
            and chain[0][1].result.verdict is Verdict.OPEN
            and chain[0][1].candidates
        ):
            with suppress(GaveUp):
                result = passage.checker.guarded(partial(_against_its_proof, chain[0], proof, passage))
                chain = [(chain[0][0], replace(chain[0][1], result=result, is_reported=True))] if result else chain
        yield statement, chain


def _against_its_proof(goal: Decided, proof: Sequence[Argued], passage: Passage) -> Result | None:
    link, decision = goal
    starting = [
        chain
        for statement, chain in proof
        if statement.use is Use.CLAIM
        and statement.is_fact
        and chain
        and marks_of(chain[0][0].left) == marks_of(link.left)
        if {other.sign for other, _ in chain} <= _WITHIN.get(link.sign, set()) and not chain[0][0].premise
    ]
    is_supposing = any(one.use is Use.ASSUMPTION and cues.opens_a_case(one.cue) for one, _ in proof)
    for chain in starting:
        if marks_of(chain[-1][0].right) == marks_of(link.right):
            return None if is_supposing else _reached(decision, chain)
    alike = [chain[-1][0] for chain in starting if _letters(chain[-1][0].right) == _letters(link.right)]
    lasts = [replace(last, left=last.right, sign=link.sign, right=link.right, index=last.index + 1) for last in alike]
    if not lasts or is_supposing or any(confirmation_of(last, passage) for last in lasts):
        return None
    return _differing(decision, lasts[-1], passage)


def _letters(row: Row) -> list[str]:
    return [node.name + "'" * node.primes for node in walk(row) if node.name]


def _reached(goal: Decision, chain: Sequence[Decided]) -> Result | None:
    """It stands or falls with the links."""
    main, end = goal.candidates[-1], line_mark(chain[-1][0].token.line)
    if wanting := [link.token.line for link, one in chain if not one.result.verdict.is_confirmed]:
        lines = " and ".join(map(line_mark, dict.fromkeys(wanting)))
        return left_open(main, f"Its proof reaches it on {end}, so it holds on the condition of {lines}.")
    links = [
        Given(link.text, Basis.CITED, (one.candidates[-1].claim,), link.token.line)
        for link, one in chain
        if one.candidates
    ]
    problem, reason = Problem(main.claim, tuple(links)), f"Its proof reaches it on {end}, and each link is confirmed."
    try:
        theorem = check(verdicts.sequent_of(problem), _by_links(main.claim.op, problem.facts), lambda *_: False)
    except Rejected:
        return None  # a member was read in two ways
    if all(one.result.verdict is Verdict.PROVED for _, one in chain):
        return verdicts.proved(problem, theorem, reason)
    return replace(verdicts.undecided(problem, reason), verdict=Verdict.TESTED)


def _by_links(relation: str, links: Sequence[Term]) -> Derivation:
    if len(links) < 2:
        return Derivation(Hypothesis())
    rest = next((link.op for link in links[1:] if link.op != "eq"), "eq")
    rule = Transitivity(links[0].op, links[0].children[-1], rest)
    return Derivation(rule, (Derivation(Hypothesis()), _by_links(rest, links[1:])))


def _differing(goal: Decision, last: Link, passage: Passage) -> Result | None:
    """The proof ends in the same letters, and that does not give the statement."""
    with suppress(Unreadable):
        main = Candidate(
            Reading(last.step, passage.scope_of(last), goal.candidates[-1].reading.setting), passage.checker
        )
        if not main.confirmation and (failed := triage.failures(main)) and not excuse(main, failed[0]):
            reason = (
                f"Its proof ends on {line_mark(last.token.line)} with another constant or rate, which does not give it."
            )
            return replace(goal.result, verdict=Verdict.SUSPECT, reason=reason, evidence=None)
    return None
