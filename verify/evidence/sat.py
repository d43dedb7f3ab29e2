"""SAT answers that do not rest on the solver: a model is evaluated, and a refutation's DRUP proof is checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from verify.evidence.cnf import Cnf, Model, Undecided
from verify.kernel import drup

CONFLICTS, _CORE_CONFLICTS = 50_000, 1_000


@dataclass(frozen=True)
class Satisfied:
    model: Model

    def stored(self) -> dict[str, Any]:
        return {"true": sorted(literal for literal in self.model if literal > 0)}


@dataclass(frozen=True)
class Unsatisfiable:
    proof: tuple[str, ...]  # DRUP lines, the last of them the empty clause

    @property
    def lemmas(self) -> int:
        return sum(not line.startswith("d") for line in self.proof)

    def stored(self) -> dict[str, Any]:
        return {"drup": list(self.proof)}


Answer = Satisfied | Unsatisfiable


def solve(cnf: Cnf, conflicts: int = CONFLICTS, hints: Sequence[Sequence[int]] = ()) -> Answer:
    """Raises `Undecided` when the budget of conflicts runs out, or the solver's answer fails its check.

    `hints` are clauses that follow by unit propagation. They open the proof, and are checked with it.
    """
    from pysat.solvers import Cadical195, pysolvers

    solver = Cadical195(with_proof=True)
    try:
        for clause in chain(_well_formed(cnf), hints):
            solver.add_clause(clause)
        solver.conf_budget(conflicts)
        outcome = solver.solve_limited()
        if outcome is None:
            raise Undecided(f"the solver found no answer within {conflicts:,} conflicts")
        if outcome:
            return _satisfied(cnf, solver.get_model())
        return _unsatisfiable(cnf, [*(" ".join(map(str, (*hint, 0))) for hint in hints), *solver.get_proof()])
    except pysolvers.error as error:
        # The library takes over Ctrl-C while it solves, and reports it as an error of its own.
        if "interrupt" in str(error):
            raise KeyboardInterrupt from None
        raise Undecided(f"the solver failed: {error}") from None
    finally:
        solver.delete()


def at_a_glance(cnf: Cnf) -> Satisfied | Cnf:
    """A model that a short search finds; or else the clauses that are left to decide, which may be just a core."""
    from pysat.solvers import Minisat22

    switches = range(cnf.variables + 1, cnf.variables + 1 + len(cnf.clauses))
    with Minisat22() as solver:
        for switch, clause in zip(switches, _well_formed(cnf), strict=True):
            solver.add_clause((*clause, -switch))
        solver.conf_budget(_CORE_CONFLICTS)
        if (outcome := solver.solve_limited(switches)) is not False:
            return _satisfied(cnf, solver.get_model()) if outcome else cnf
        core = Cnf()
        core.variables, core.clauses = cnf.variables, [cnf.clauses[one - switches[0]] for one in solver.get_core()]
    return core


def restore(cnf: Cnf, stored: Any) -> Answer:
    """Check a stored answer against the clauses, with no solver. Raises `Undecided` if it does not hold."""
    match stored:
        case {"true": list(true)} if all(isinstance(literal, int) for literal in true):
            return _satisfied(cnf, true)
        case {"drup": list(proof)} if all(isinstance(line, str) for line in proof):
            return _unsatisfiable(cnf, proof)
    raise Undecided("the stored answer is neither a model nor a proof")


def _well_formed(cnf: Cnf) -> Iterable[Iterable[int]]:
    # The solver would abort the whole process on a 0, and allocate every variable up to a huge one.
    for literal in set(chain.from_iterable(cnf.clauses)):
        if type(literal) is not int or not 0 < abs(literal) <= cnf.variables:
            raise Undecided(
                f"the clauses hold {literal!r}, which is no literal of a variable from `choice` or `helper`"
            )
    return cnf.clauses


def _satisfied(cnf: Cnf, literals: Iterable[int]) -> Satisfied:
    true = set(literals)
    model = frozenset([variable if variable in true else -variable for variable in range(1, cnf.variables + 1)])
    if any(map(model.isdisjoint, cnf.clauses)):
        raise Undecided("the model leaves a clause false")
    return Satisfied(model)


def _unsatisfiable(cnf: Cnf, lines: list[str]) -> Unsatisfiable:
    # Outside checkers want the empty clause last, which the solver omits when propagation alone refutes.
    proof = (*(lines[: lines.index("0")] if "0" in lines else lines), "0")
    try:
        drup.check(cnf.clauses, proof)
    except drup.BadProof as error:
        raise Undecided(str(error)) from None
    return Unsatisfiable(proof)
