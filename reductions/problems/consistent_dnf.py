"""Does some DNF of at most k terms fit a sample?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from reductions.framework import Decoder, Problem
from reductions.instances import subsets
from reductions.instances.formulas import DnfFormula, Point, consistent_sets, literals, true_literals
from reductions.instances.samples import Sample, samples
from verify.evidence.cnf import Cnf, Model


class UnknownDnf:
    """A DNF of k terms whose contents are variables: `uses[t][literal]` says that term t has the literal.

    A term with a literal and its negation is false, so fewer than k terms are covered too.
    """

    def __init__(self, cnf: Cnf, variables: int, k: int) -> None:
        self.variables = variables
        self._terms = tuple(cnf.several(2 * variables) for _ in range(k))
        self.uses = _uses(self._terms)

    def blockers(self, point: Point) -> Sequence[tuple[int, ...]]:
        """For each term, the variables of which any one makes it reject the point."""
        return _blockers(self._terms, point)

    def accepting(self, point: Point, flags: range) -> Sequence[tuple[int, ...]]:
        """Clauses by which some flag is up, and its term accepts the point."""
        return _accepting(self._terms, point, flags)

    def decode(self, model: Model) -> DnfFormula:
        return _decoded(self._terms, self.variables, model)


# The instances of one size have the same variables, and share most of their examples and models.
@lru_cache(maxsize=1 << 6)
def _uses(terms: tuple[range, ...]) -> list[dict[int, int]]:
    return [dict(zip(literals(len(term) // 2), term, strict=True)) for term in terms]


@lru_cache(maxsize=1 << 10)
def _blockers(terms: tuple[range, ...], point: Point) -> Sequence[tuple[int, ...]]:
    return [tuple(uses[-literal] for literal in true_literals(point)) for uses in _uses(terms)]


@lru_cache(maxsize=1 << 6)
def _accepting(terms: tuple[range, ...], point: Point, flags: range) -> Sequence[tuple[int, ...]]:
    pairs = zip(flags, _blockers(terms, point), strict=True)
    return [tuple(flags), *((-flag, -blocker) for flag, blockers in pairs for blocker in blockers)]


@lru_cache(maxsize=1 << 8)
def _decoded(terms: tuple[range, ...], variables: int, model: Model) -> DnfFormula:
    found = (tuple(literal for literal, used in uses.items() if used in model) for uses in _uses(terms))
    return DnfFormula(variables, tuple(term for term in found if len(set(map(abs, term))) == len(term)))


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
            cnf.extend(formula.accepting(point, cnf.several(self.k, are_choices=False)))
        cnf.extend([blockers for point in instance.negatives for blockers in formula.blockers(point)])
        return formula.decode

    def instances(self, size: int) -> Iterator[Sample]:
        return samples(size)

    def count(self, size: int) -> int:
        return int(3 ** (1 << size))
