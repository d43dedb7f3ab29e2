"""A SAT solver's proof that a claim of propositional logic cannot fail."""

from contextlib import suppress

from verify.evidence.cnf import Cnf, Undecided
from verify.evidence.sat import Unsatisfiable, solve
from verify.kernel import Derivation, Refutation, Sequent
from verify.kernel.propositions import Circuit

_CONFLICTS = 20_000


def by_refutation(goal: Sequent) -> Derivation | None:
    circuit, cnf = Circuit(goal), Cnf()
    cnf.variables, cnf.clauses = circuit.variables, [*circuit.clauses]
    with suppress(Undecided):
        if isinstance(answer := solve(cnf, _CONFLICTS), Unsatisfiable):
            return Derivation(Refutation(answer.proof))
    return None
