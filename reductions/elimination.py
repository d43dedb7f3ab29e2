"""The improper learner of k-term DNF. It outputs a CNF of width k, the complement of the conjunctions that survive."""

from math import comb

from reductions.instances.formulas import CnfFormula, DnfFormula, Literals, Point, consistent_sets, true_literals
from reductions.instances.samples import Sample


def conjunctions(n: int, k: int) -> list[Literals]:
    """Every conjunction of one to k literals on distinct variables."""
    return list(consistent_sets(n, 1, k))


def conjunction_count(n: int, k: int) -> int:
    """At most (2n)^k. A hypothesis is a subset of the conjunctions, so there are at most 2 to this power."""
    return sum(comb(n, length) << length for length in range(1, k + 1))


class Eliminator:
    """Predicts true where no surviving conjunction is. It starts by rejecting everything and errs only that way."""

    def __init__(self, n: int, k: int = 3) -> None:
        self.survivors = DnfFormula(n, tuple(conjunctions(n, k)))
        self.mistakes = 0

    def observe(self, point: Point, label: bool) -> None:
        """A conjunction that is true at a positive example is not part of the target's complement."""
        wrong = self.survivors(point) == label
        self.mistakes += wrong
        if wrong and label:
            true = set(true_literals(point))
            kept = tuple(term for term in self.survivors.terms if not true.issuperset(term))
            self.survivors = DnfFormula(self.survivors.variables, kept)

    @property
    def hypothesis(self) -> CnfFormula:
        return self.survivors.complement()


def learn(sample: Sample, k: int = 3) -> CnfFormula:
    """A CNF of width k that fits the sample, if any does. So it fits the labels of every k-term DNF."""
    learner = Eliminator(sample.dimension, k)
    for point in sample.positives:
        learner.observe(point, True)
    return learner.hypothesis
