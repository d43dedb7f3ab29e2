"""Formulas for a SAT solver. A literal is a variable's number, from 1, or its negative."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from operator import neg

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

    def several(self, count: int, are_choices: bool = True) -> range:
        self.variables += count
        new = range(self.variables - count + 1, self.variables + 1)
        self.choices += new if are_choices else ()
        return new

    def helper(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, *literals: int) -> None:
        """Require one of the literals to be true."""
        self.extend((literals,))

    def extend(self, clauses: Sequence[tuple[int, ...]]) -> None:
        self._literals += sum(map(len, clauses))
        if self._literals > MOST_LITERALS:
            raise Undecided(f"the encoding has more than {MOST_LITERALS:,} literals")
        self.clauses += clauses

    def all_of(self, literals: Iterable[int]) -> int:
        inputs = list(literals)
        gate = self.helper()
        self.extend([*((-gate, literal) for literal in inputs), (gate, *map(neg, inputs))])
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
        self.extend([tuple(literals), *combinations(map(neg, literals), 2)])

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
