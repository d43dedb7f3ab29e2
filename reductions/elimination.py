"""The improper learner of k-term DNF. It outputs a CNF of width k, the complement of the conjunctions that survive."""

from collections.abc import Iterator
from itertools import product
from math import comb

from reductions.distribution import distribute
from reductions.instances import subsets
from reductions.instances.formulas import (
    CnfFormula,
    DnfFormula,
    Literals,
    Point,
    consistent_sets,
    points,
    true_literals,
)
from reductions.instances.samples import Sample, labelled
from verify.evidence.bounded import Failure, for_all
from verify.evidence.result import Result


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


def lost_terms(target: DnfFormula, hypothesis: CnfFormula) -> list[Literals]:
    """The conjunctions of the target's complement that the learner has removed. The target has at least one term."""
    terms = (tuple(sorted(set(term), key=abs)) for term in distribute(target).complement().terms)
    survivors = set(hypothesis.complement().terms)
    return [term for term in terms if len(set(map(abs, term))) == len(term) and term not in survivors]


def check_keeps_true_terms(n: int, k: int = 3) -> Result:
    """The whole truth table removes all that any sample can, so it stands for every sample."""

    def examine(target: DnfFormula) -> Failure | None:
        lost = lost_terms(target, learn(labelled(n, points(n), target), k))
        return Failure(f"It removes {DnfFormula(n, tuple(lost))}.", (("target", str(target)),)) if lost else None

    statement = f"elimination keeps each conjunction of the complement of a {k}-term DNF on {n} variables"
    return for_all(statement, _targets(n, k), examine)


def check_fits(n: int, k: int = 3) -> Result:
    """On every set of points, so this is for n up to 3."""

    def examine(case: tuple[DnfFormula, tuple[Point, ...]]) -> Failure | None:
        target, examples = case
        sample = labelled(n, examples, target)
        mistake = next(sample.mistakes(learn(sample, k)), None)
        return Failure(f"The output does not fit: {mistake}.", (("sample", str(sample)),)) if mistake else None

    statement = f"elimination fits every sample that a {k}-term DNF on {n} variables labels"
    return for_all(statement, product(_targets(n, k), subsets(points(n))), examine)


def check_class_size(most: int, k: int = 3) -> Result:
    def examine(n: int) -> Failure | None:
        found = len(set(conjunctions(n, k)))
        return None if found == conjunction_count(n, k) <= (2 * n) ** k else Failure(f"There are {found} at n = {n}.")

    statement = f"elimination has at most (2n)^{k} conjunctions to keep or remove, for n from 1 to {most}"
    return for_all(statement, range(1, most + 1), examine)


def _targets(n: int, k: int) -> Iterator[DnfFormula]:
    return (DnfFormula(n, terms) for terms in subsets(consistent_sets(n), 1, k))
