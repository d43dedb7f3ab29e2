"""Does some DNF of at most k terms fit a sample?"""

from collections.abc import Iterator
from dataclasses import dataclass

from reductions.framework import Decoder, Problem
from reductions.instances import subsets
from reductions.instances.formulas import DnfFormula, Point, consistent_sets, literals
from reductions.instances.samples import Sample, samples
from verify.evidence.cnf import Cnf, Model


class UnknownDnf:
    """A DNF of k terms whose contents are variables: `uses[t][literal]` says that term t has the literal.

    A term with a literal and its negation is false, so fewer than k terms are covered too.
    """

    def __init__(self, cnf: Cnf, variables: int, k: int) -> None:
        self.variables = variables
        self.uses = [{literal: cnf.choice() for literal in literals(variables)} for _ in range(k)]

    def blockers(self, point: Point) -> list[list[int]]:
        """For each term, the variables of which any one makes it reject the point."""
        false = [-variable if bit else variable for variable, bit in enumerate(point, 1)]
        return [[uses[literal] for literal in false] for uses in self.uses]

    def decode(self, model: Model) -> DnfFormula:
        terms = (tuple([literal for literal, used in uses.items() if used in model]) for uses in self.uses)
        return DnfFormula(self.variables, tuple(term for term in terms if len(set(map(abs, term))) == len(term)))


@dataclass(frozen=True)
class ConsistentDnf(Problem[Sample, DnfFormula]):
    """A witness is a `DnfFormula`. The size is the dimension."""

    k: int = 3

    @property
    def name(self) -> str:
        return f"consistent {self.k}-term DNF"

    def faults(self, instance: Sample, witness: DnfFormula) -> Iterator[str]:
        if not isinstance(witness, DnfFormula) or witness.variables != instance.dimension:
            yield f"it is not a DnfFormula on {instance.dimension} variables"
        elif len(witness.terms) > self.k:
            yield f"it has {len(witness.terms)} terms"
        else:
            yield from instance.mistakes(witness)

    def candidates(self, instance: Sample) -> Iterator[DnfFormula]:
        n = instance.dimension
        return (DnfFormula(n, terms) for terms in subsets(consistent_sets(n), most=self.k))

    def encode(self, instance: Sample, cnf: Cnf) -> Decoder[DnfFormula]:
        formula = UnknownDnf(cnf, instance.dimension, self.k)
        for point in instance.positives:
            accepting = [cnf.helper() for _ in range(self.k)]
            cnf.add(*accepting)
            for accepts, blockers in zip(accepting, formula.blockers(point), strict=True):
                for blocker in blockers:
                    cnf.add(-accepts, -blocker)
        for point in instance.negatives:
            for blockers in formula.blockers(point):
                cnf.add(*blockers)
        return formula.decode

    def instances(self, size: int) -> Iterator[Sample]:
        return samples(size)

    def count(self, size: int) -> int:
        return int(3 ** (1 << size))
