"""The verdicts on a problem. `proved` needs a theorem of the kernel, and `refuted` a witness that is examined anew."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from verify.evaluate import Point
from verify.evidence.atoms import with_atoms
from verify.evidence.derivations import derivation_to_json, rule_to_json
from verify.evidence.examination import Examination, Outcome, examine
from verify.evidence.explaining import lemmas_of, steps_of, summary
from verify.evidence.proof import Proof
from verify.evidence.restating import restated
from verify.evidence.result import Evidence, Result, Verdict
from verify.evidence.showing import error_bar, shown_witness
from verify.evidence.sizes import large_sizes
from verify.kernel import Derivation, Live, Rejected, Rule, Sequent, Theorem, Trusted, check
from verify.kernel.sequents import require
from verify.operators import RELATIONS, ShapeError, is_infinite, latex, plain, shape_error, zero_like
from verify.terms import TRUE, Basis, Effort, Given, Number, Problem, Symbol, Term, apply, children, op_of, rewrite
from verify.terms.folding import folded
from verify.terms.storage import point_to_json, problem_to_json

BY_EVALUATION = Proof("evaluation", "Both sides were computed exactly, or to enclosures that settle it.")


def _result(problem: Problem, verdict: Verdict, reason: str, evidence: Evidence | None = None) -> Result:
    claim = folded(problem.claim, problem.givens)
    return Result(verdict, reason, latex(claim), in_plain_text(claim), problem.givens, evidence)


def in_plain_text(claim: Term) -> str:
    return plain(rewrite(claim, _as_decimal))


def _as_decimal(term: Term) -> Term:
    """A fraction is read as a quotient, so a number that is not whole was written as a decimal."""
    is_decimal = isinstance(term, Number) and term.value.denominator > 1 and 10**12 % term.value.denominator == 0
    if not (isinstance(term, Number) and is_decimal and 0 < term.value < 10**12):
        return term
    return Symbol(f"{Decimal(term.value.numerator) / term.value.denominator:f}")


def _evidence(problem: Problem, kind: str, shown: tuple[tuple[str, str], ...], data: Mapping[str, Any]) -> Evidence:
    return Evidence(kind, shown, {"problem": problem_to_json(problem), **data})


def undecided(problem: Problem, reason: str) -> Result:
    return _result(problem, Verdict.OPEN, reason)


def being_defined(claim: Term) -> Term:
    """A claim that is true wherever this one is defined."""
    return (
        apply("or", claim, TRUE) if op_of(claim) not in RELATIONS else apply("and", *map(_is_itself, children(claim)))
    )


def _is_itself(side: Term) -> Term:
    return TRUE if is_infinite(side) else apply("eq", 0 * side, zero_like(side))


def is_live(problem: Problem, point: Point) -> bool:
    """Whether the point meets the givens with the claim defined, if need be with atoms for its hard parts."""
    goal = restated(problem)
    if point.keys() >= goal.symbols and examine(goal, point, is_thorough=False).outcome.is_support:
        return True
    relaxed = with_atoms(goal)
    if relaxed == goal or not point.keys() >= relaxed.symbols:
        return False
    return examine(replace(relaxed, claim=being_defined(relaxed.claim)), point, is_thorough=False).outcome.is_support


def sequent_of(problem: Problem) -> Sequent:
    return Sequent(tuple(dict.fromkeys(problem.facts)), problem.claim)


def problem_of(sequent: Sequent, effort: Effort = Effort.FULL) -> Problem:
    """A goal that the kernel has left. Its hypotheses are no stated ranges, since some only bound an index."""
    return Problem(sequent.claim, (Given("", Basis.DEFINED, sequent.hypotheses),), effort)


def on_its_word(problem: Problem, proof: Proof, live: Point, quick: bool) -> Result:
    """One prover has the whole proof. `live` is a point where the claim holds, so that the proof is not vacuous."""
    notes = {"lemmas": [*proof.lemmas], "certificate": proof.certificate, "point": point_to_json(live), "quick": quick}
    leaf = Derivation(Trusted(proof.method, proof.trusts, notes))
    return proved(problem, check(sequent_of(problem), leaf, lambda *_: True), proof.summary)


def by_the_kernel(problem: Problem, derivation: Derivation, live: Point) -> Result:
    try:
        whole = Derivation(Live({"point": point_to_json(live)}), (derivation,))
        theorem = check(sequent_of(problem), whole, lambda rule, _: rule is whole.rule)
    except Rejected as error:
        return undecided(problem, f"A proof was found, but the kernel rejects it: {error}.")
    return proved(problem, theorem, summary(derivation))


def proved(problem: Problem, theorem: Theorem, reason: str) -> Result:
    require(theorem.sequent == sequent_of(problem), "the theorem is about another statement")
    solvers = dict.fromkeys(solver for leaf in theorem.derivation.leaves() for solver in leaf.solvers)
    lists = (("lemmas", lemmas_of(theorem.derivation)), ("trusts", solvers))
    shown = (*steps_of(theorem), *((label, ", ".join(names)) for label, names in lists if names))
    evidence = _evidence(problem, "proof", shown, {"derivation": derivation_to_json(theorem.derivation)})
    return _result(problem, Verdict.PROVED, reason, replace(evidence, trusts=theorem.trusts))


def following(problem: Problem, way: Sequence[Rule], result: Result, reason: str) -> Result:
    """The verdict on a problem, from a weaker one than `proved` on the goal that some rules leave of it.

    A point where that goal fails need not meet the equations that were put in, so it refutes nothing.
    """
    evidence = result.evidence
    if evidence and "problem" in evidence.data:
        evidence = _evidence(problem, evidence.kind, evidence.shown, {"point": evidence.data["point"]})
        evidence = replace(evidence, data={**evidence.data, "way": [*map(rule_to_json, way)]})
    verdict = {Verdict.REFUTED: Verdict.SUSPECT, Verdict.PROVED: Verdict.TESTED}.get(result.verdict, result.verdict)
    shown = _result(problem, verdict, reason, evidence)
    return replace(
        result,
        verdict=verdict,
        reason=reason,
        read=shown.read,
        plain=shown.plain,
        givens=problem.givens,
        evidence=evidence,
    )


def tested(problem: Problem, support: Sequence[Examination]) -> Result:
    where = "the one point tried" if len(support) == 1 else f"{len(support)} points"
    reason = f"No proof was found, but it holds at {where}" + (" that met the givens" if problem.facts else "")
    if estimates := [found for found in support if found.is_estimate]:
        reason += ", by estimates that are not certified" + error_bar(estimates[0])
    return _result(problem, Verdict.TESTED, reason + ".", Evidence("samples", data={"points": len(support)}))


def failed(problem: Problem, point: Point) -> Result:
    """The verdict on a point where the search saw the claim fail. The point is examined anew."""
    if large_sizes(problem):
        return too_large(problem, "It fails for smaller matrices")
    goal = restated(problem)
    found = examine(goal, point)
    if not found.outcome.is_counterexample and found.outcome is not Outcome.SEEMS_TO_FAIL:
        return undecided(problem, "A failure that the search saw could not be confirmed.")
    kind = {Outcome.FAILS: "witness", Outcome.MISFIT: "shapes"}.get(found.outcome, "estimate")
    evidence = _evidence(problem, kind, shown_witness(goal, point, found), {"point": point_to_json(point)})
    failure = _failure(goal, found, is_restated=goal.claim != problem.claim and goal.givens == problem.givens)
    if unread := [given.text for given in problem.givens if given.basis is Basis.UNREAD]:
        return _result(problem, Verdict.OPEN, f"{failure}, but the given {unread[0]} could not be read.", evidence)
    if found.outcome is Outcome.SEEMS_TO_FAIL:
        return _result(
            problem, Verdict.SUSPECT, f"{failure}, by numerics that are not certified{error_bar(found)}.", evidence
        )
    if not problem.is_certain:
        return _result(problem, Verdict.SUSPECT, f"{failure}, in a context that is partly guessed.", evidence)
    return _result(problem, Verdict.REFUTED, f"{failure}.", evidence)


def too_large(problem: Problem, found: str) -> Result:
    """What points of other dimensions show is no verdict on these."""
    if error := shape_error(problem.claim):
        return _result(problem, Verdict.SUSPECT, f"{_clash(error)}.", Evidence("sizes"))
    return undecided(problem, f"{found}, and a side of {plain(large_sizes(problem)[-1])} is too long to compute with.")


def _clash(error: ShapeError) -> str:
    first, second = ("×".join(map(plain, shape)) for shape in (error.first, error.second))
    return f"The shapes {first} and {second} do not fit"


def _failure(goal: Problem, found: Examination, is_restated: bool) -> str:
    if found.outcome is not Outcome.MISFIT:
        subject = "The derivatives of the two sides differ" if is_restated else "It is false"
        cause = f": {found.note}" if found.note and not found.sides else ""
        return (f"{subject} at the point shown" if goal.symbols else subject) + cause
    if error := shape_error(goal.claim):
        return f"{_clash(error)}: {found.note}"
    return f"The shapes do not fit: {found.note}"


def defined_nowhere(problem: Problem, cause: str) -> Result:
    reason = f"It is undefined at every point tried that meets the givens: {cause}."
    return _result(
        problem, Verdict.SUSPECT, reason if problem.symbols else f"It is undefined: {cause}.", Evidence("nowhere")
    )


def disproved(problem: Problem) -> Result:
    reason = "It is false by algebra, though its sides are too close for a computation to tell them apart."
    return _result(problem, Verdict.SUSPECT, reason, Evidence("negation"))


def contradictory(problem: Problem) -> Result:
    return _result(problem, Verdict.SUSPECT, "The givens contradict each other.", Evidence("contradiction"))
