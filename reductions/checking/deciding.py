"""Whether one instance has a witness. A yes has passed the plain checker; a no has a DRUP proof or tried everything."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from reductions.checking.blame import Defect, call
from reductions.framework import Decoder, Problem, Spurious
from verify.evidence.cnf import Cnf, Undecided
from verify.evidence.sat import Answer, Unsatisfiable, solve

MOST_CANDIDATES = 1_000_000
MOST_CROSS_CHECKED = 5_000
MOST_REFINEMENTS = 500

Solver = Callable[[Cnf], Answer]


@dataclass
class Decision:
    problem: Problem[Any, Any]
    instance: Any
    witnesses: list[Any] = field(default_factory=list)
    cnf: Cnf | None = None  # None if brute force decided
    answer: Answer | None = None  # the model of the first witness, or the refutation
    answers: list[Answer] = field(default_factory=list)  # all that the solver gave, in order
    trusts_encoding: bool = False  # a no that neither brute force nor the tests of a bundled problem confirm

    @property
    def is_yes(self) -> bool:
        return bool(self.witnesses)

    @property
    def refutation(self) -> Unsatisfiable | None:
        return self.answer if isinstance(self.answer, Unsatisfiable) else None


def decide(problem: Problem[Any, Any], instance: Any, witnesses: int = 1, solver: Solver = solve) -> Decision:
    """Find up to `witnesses` witnesses, or show that there is none. Raises `Undecided` or `Defect`."""
    decision, cnf = Decision(problem, instance), Cnf()
    decoder = call(f"the encoding of {problem.name}", problem.encode, instance, cnf)
    if decoder is None:
        decision.witnesses, is_complete = _brute_force(problem, instance, witnesses, MOST_CANDIDATES)
        if not decision.is_yes and not is_complete:
            raise Undecided(f"{problem.name} has no encoding, and over {MOST_CANDIDATES:,} candidates to try")
        return decision
    decision.cnf = cnf
    _search(decision, cnf, decoder, witnesses, solver)
    # A proof speaks of the clauses, so an encoding that loses witnesses would go unnoticed without this.
    if not decision.is_yes and not type(problem).__module__.startswith("reductions.problems."):
        missed, is_complete = _brute_force(problem, instance, 1, MOST_CROSS_CHECKED)
        if missed:
            raise Defect(f"the encoding of {problem.name} has no model, though {missed[0]} is a witness")
        decision.trusts_encoding = not is_complete
    return decision


def first_fault(problem: Problem[Any, Any], instance: Any, witness: Any, origin: str) -> str | None:
    """What the plain checker has against a witness that came from `origin`."""
    what = f"the checker of {problem.name}, given what {origin} returned,"
    return call(what, lambda: next(map(str, problem.faults(instance, witness)), None))


def _search(decision: Decision, cnf: Cnf, decoder: Decoder[Any], wanted: int, solver: Solver) -> None:
    problem, refinements, decisive_clauses = decision.problem, 0, 0
    while len(decision.witnesses) < wanted:
        decision.answers.append(answer := solver(cnf))
        if not decision.is_yes:
            decision.answer, decisive_clauses = answer, len(cnf.clauses)
        if isinstance(answer, Unsatisfiable):
            break
        try:
            witness = call(f"the decoder of {problem.name}", decoder, answer.model)
        except Spurious as spurious:
            if (refinements := refinements + 1) > MOST_REFINEMENTS * wanted:
                raise Undecided(f"the encoding of {problem.name} needs over {MOST_REFINEMENTS} refinements") from None
            for clause in spurious.clauses:
                cnf.add(*clause)
            continue
        if (fault := first_fault(problem, decision.instance, witness, "its decoder")) is not None:
            raise Defect(
                f"the encoding of {problem.name} has a model that gives {witness}, which is no witness: {fault}"
            )
        decision.witnesses.append(witness)
        if len(decision.witnesses) < wanted:
            cnf.add(*(-choice if choice in answer.model else choice for choice in cnf.choices))
    del cnf.clauses[decisive_clauses:]  # those that only ruled out the witnesses already found


def _brute_force(problem: Problem[Any, Any], instance: Any, wanted: int, most: int) -> tuple[list[Any], bool]:
    """The witnesses found, and whether every candidate was tried."""

    def run() -> tuple[list[Any], bool]:
        candidates = iter(problem.candidates(instance))
        passing = (candidate for candidate in islice(candidates, most) if problem.accepts(instance, candidate))
        return list(islice(passing, wanted)), not list(islice(candidates, 1))

    return call(f"brute force on {problem.name}", run)
