"""A solver for a run of like formulas. Most have the model of an earlier one, or the clauses that refuted one."""

from collections import defaultdict
from collections.abc import Sequence

from reductions.checking.deciding import Solver
from verify.evidence.cnf import Cnf
from verify.evidence.sat import Answer, Satisfied, Unsatisfiable, at_a_glance

_MOST_KEPT = 256  # answers of each kind, for formulas in one number of variables


class Recalling:
    """A model is evaluated on each formula. A proof was checked on its core, and so refutes whatever has that."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._models: defaultdict[int, list[Satisfied]] = defaultdict(list)
        self._cores: defaultdict[int, list[tuple[frozenset[Sequence[int]], Unsatisfiable]]] = defaultdict(list)

    def __call__(self, cnf: Cnf) -> Answer:
        models, cores = self._models[cnf.variables], self._cores[cnf.variables]
        latest = cnf.clauses[::-1]  # those that tell instances apart tend to come last
        if models and not any(map(models[0].model.isdisjoint, latest)):
            return models[0]
        clauses = set(latest) if cores else set()
        for needed, refutation in cores:
            if needed <= clauses:
                return refutation
        for place, known in enumerate(models):
            if not any(map(known.model.isdisjoint, latest)):
                models.insert(0, models.pop(place))
                return known
        if isinstance(found := at_a_glance(cnf), Satisfied):
            models[:] = [found, *models[:_MOST_KEPT]]
            return found
        if isinstance(answer := self._solver(found), Satisfied):
            return answer if found is cnf else self._solver(cnf)
        cores[:] = [(frozenset(found.clauses), answer), *cores[:_MOST_KEPT]]
        return answer
