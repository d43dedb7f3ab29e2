"""Is there a point at which a CNF formula is true?"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

from reductions.framework import Decoder, Problem
from reductions.instances import subsets
from reductions.instances.files import read_formula, write_formula
from reductions.instances.formulas import CnfFormula, Point, consistent_sets, points, true_literals
from verify.evidence.cnf import Cnf


@dataclass(frozen=True)
class Satisfiability(Problem[CnfFormula, Point]):
    """A witness is the bits x1, x2, … in order.

    The instances of size n have n variables and at most n distinct clauses, each on 1 to `width` distinct variables.
    """

    width: int = 3

    @property
    def name(self) -> str:
        return f"{self.width}-SAT"

    def faults(self, instance: CnfFormula, witness: Point) -> Iterator[str]:
        if not isinstance(witness, tuple | list) or len(witness) != instance.variables or set(witness) - {0, 1}:
            yield f"it is not a row of {instance.variables} bits"
            return
        true = set(true_literals(witness))
        for clause in instance.clauses:
            if true.isdisjoint(clause):
                yield f"it leaves the clause {CnfFormula(instance.variables, (clause,))} false"

    def candidates(self, instance: CnfFormula) -> Iterator[Point]:
        return points(instance.variables)

    def encode(self, instance: CnfFormula, cnf: Cnf) -> Decoder[Point]:
        bits = [cnf.choice() for _ in range(instance.variables)]
        for clause in instance.clauses:
            cnf.add(*(bits[literal - 1] if literal > 0 else -bits[-literal - 1] for literal in clause))
        return lambda model: tuple(int(bit in model) for bit in bits)

    def instances(self, size: int) -> Iterator[CnfFormula]:
        return (CnfFormula(size, clauses) for clauses in subsets(consistent_sets(size, 1, self.width), most=size))

    def count(self, size: int) -> int:
        clauses = sum(comb(size, length) << length for length in range(1, self.width + 1))
        return sum(comb(clauses, taken) for taken in range(size + 1))

    def read(self, text: str, suffix: str) -> CnfFormula:
        return read_formula(text, self.width)

    def write(self, instance: CnfFormula) -> str:
        return write_formula(instance)

    def show(self, instance: CnfFormula, witness: Point) -> str:
        return ", ".join(f"x{variable} = {int(bit)}" for variable, bit in enumerate(witness, 1)) or "no variables"
