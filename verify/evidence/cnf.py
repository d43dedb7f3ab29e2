"""Formulas for a SAT solver. A literal is a variable's number, from 1, or its negative."""

from collections.abc import Iterable, Sequence
from itertools import combinations

MOST_LITERALS = 5_000_000

Model = frozenset[int]  # the true literals: one for each variable


class Undecided(Exception):
    """No checked answer was reached. The message says why."""


class Cnf:
    """Clauses under construction. A gate returns a literal that is true exactly when the gate is."""

    def __init__(self) -> None:
        self.variables = 0
        self.clauses: list[Sequence[int]] = []
        self.choices: list[int] = []
        self._literals = 0

    def choice(self) -> int:
        """A new variable that is part of the answer: two models differ only if their choices do."""
        self.choices.append(self.helper())
        return self.variables

    def helper(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, *literals: int) -> None:
        """Require one of the literals to be true."""
        self._literals += len(literals)
        if self._literals > MOST_LITERALS:
            raise Undecided(f"the encoding has more than {MOST_LITERALS:,} literals")
        self.clauses.append(literals)

    def all_of(self, literals: Iterable[int]) -> int:
        inputs = list(literals)
        gate = self.helper()
        for literal in inputs:
            self.add(-gate, literal)
        self.add(gate, *(-literal for literal in inputs))
        return gate

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def differ(self, a: int, b: int) -> int:
        gate = self.helper()
        self.add(-gate, a, b)
        self.add(-gate, -a, -b)
        self.add(gate, -a, b)
        self.add(gate, a, -b)
        return gate

    def exactly_one(self, literals: Sequence[int]) -> None:
        self.add(*literals)
        for a, b in combinations(literals, 2):
            self.add(-a, -b)

    def at_least(self, count: int, literals: Sequence[int]) -> None:
        """Require `count` of the literals to be true, by a sequential counter."""
        if count > len(literals):
            self.add()
            return
        # reached[j] may be true only if j of the literals so far are.
        reached = [self.all_of(()), *[self.any_of(())] * count]
        for literal in literals:
            before, reached = reached, [reached[0], *(self.helper() for _ in range(count))]
            for j in range(1, count + 1):
                self.add(-reached[j], before[j], literal)
                self.add(-reached[j], before[j], before[j - 1])
        self.add(reached[-1])

    def dimacs(self) -> str:
        lines = (" ".join(map(str, (*clause, 0))) for clause in self.clauses)
        return "\n".join((f"p cnf {self.variables} {len(self.clauses)}", *lines, ""))
