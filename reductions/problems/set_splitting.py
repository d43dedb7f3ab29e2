"""Can the elements be put in two parts so that no set lies inside one part?"""

from collections.abc import Collection, Iterator

from reductions.framework import Decoder, Problem
from reductions.instances import braces, subsets
from reductions.instances.files import read_sets, write_sets
from reductions.instances.graphs import SetSystem
from verify.evidence.cnf import Cnf

Part = Collection[int]


class SetSplitting(Problem[SetSystem, Part]):
    """A witness is one of the two parts. The size is the number of elements."""

    @property
    def name(self) -> str:
        return "set splitting"

    def faults(self, instance: SetSystem, witness: Part) -> Iterator[str]:
        part = set(witness)
        if not part.issubset(instance.elements):
            yield "it holds something that is not an element"
        for members in instance.sets:
            if part.issuperset(members) or part.isdisjoint(members):
                yield f"it does not split {braces(members)}"

    def candidates(self, instance: SetSystem) -> Iterator[Part]:
        return subsets(instance.elements)

    def encode(self, instance: SetSystem, cnf: Cnf) -> Decoder[Part]:
        inside = {element: cnf.choice() for element in instance.elements}
        for members in instance.sets:
            cnf.add(*(inside[element] for element in members))
            cnf.add(*(-inside[element] for element in members))
        return lambda model: tuple(element for element in inside if inside[element] in model)

    def instances(self, size: int) -> Iterator[SetSystem]:
        return (SetSystem(size, sets) for sets in subsets(subsets(range(1, size + 1), least=1)))

    def count(self, size: int) -> int:
        return 1 << ((1 << size) - 1)

    def read(self, text: str, suffix: str) -> SetSystem:
        return read_sets(text, suffix)

    def write(self, instance: SetSystem) -> str:
        return write_sets(instance)

    def show(self, instance: SetSystem, witness: Part) -> str:
        return f"{braces(sorted(witness))} | {braces(e for e in instance.elements if e not in witness)}"
