"""A checker of DRUP proofs, on the standard library alone.

A proof is a list of clauses. Each must follow from those before it by unit propagation: assume that all its literals
are false, and propagation reaches a conflict. A line that starts with `d` deletes a clause, which only saves time.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence


class BadProof(ValueError):
    """The proof does not show that the clauses are unsatisfiable. They may be, all the same."""


def check(clauses: Iterable[Sequence[int]], proof: Iterable[str]) -> None:
    """Return only if the clauses have no model. The proof's own word that it has reached the end is never taken."""
    known = _Clauses()
    for clause in clauses:
        known.add(clause)
    for number, line in enumerate(proof, 1):
        if known.is_contradictory:
            return
        words = line.split()
        if not words or words[0] == "c":
            continue
        if words[0] == "d":
            known.delete(_clause(words[1:], number))
        elif known.implies(lemma := _clause(words, number)):
            known.add(lemma)
        else:
            raise BadProof(f"line {number} of the proof does not follow by unit propagation")
    if not known.is_contradictory:
        raise BadProof("the proof ends before it reaches a contradiction")


def _clause(words: list[str], number: int) -> list[int]:
    try:
        *literals, end = map(int, words)
    except ValueError:
        raise BadProof(f"line {number} of the proof is not a list of integers") from None
    if end != 0 or 0 in literals:
        raise BadProof(f"line {number} of the proof must have one 0, at its end")
    return literals


class _Clauses:
    """Clauses with the literals that they force. The first two literals of each stored clause are watched."""

    def __init__(self) -> None:
        self.is_contradictory = False
        self._true: set[int] = set()
        self._watching: defaultdict[int, list[list[int]]] = defaultdict(list)
        self._copies: defaultdict[frozenset[int], list[list[int]]] = defaultdict(list)

    def add(self, clause: Sequence[int]) -> None:
        if self.is_contradictory or not self._true.isdisjoint(clause):
            return
        open_literals = [literal for literal in dict.fromkeys(clause) if -literal not in self._true]
        if len(open_literals) >= 2:
            self._watching[open_literals[0]].append(open_literals)
            self._watching[open_literals[1]].append(open_literals)
            self._copies[frozenset(clause)].append(open_literals)
        elif not open_literals or self._conflicts(open_literals):
            self.is_contradictory = True

    def delete(self, clause: Sequence[int]) -> None:
        # What the clause has already forced stays true: it is still a consequence of the original clauses.
        if copies := self._copies.get(frozenset(clause)):
            copies.pop().clear()

    def implies(self, clause: Sequence[int]) -> bool:
        literals = dict.fromkeys(clause)
        if any(literal in self._true or -literal in literals for literal in literals):
            return True
        trail = [-literal for literal in literals if -literal not in self._true]
        found = self._conflicts(trail)
        self._true.difference_update(trail)
        return found

    def _conflicts(self, trail: list[int]) -> bool:
        """Make the unassigned literals of `trail` true, and append all that they force."""
        true, watching = self._true, self._watching
        true.update(trail)
        for literal in trail:
            false = -literal
            visiting, staying = iter(watching[false]), list[list[int]]()
            watching[false] = staying
            for clause in visiting:
                if not clause:  # deleted
                    continue
                if clause[0] == false:
                    clause[0], clause[1] = clause[1], false
                other = clause[0]
                if other in true:
                    staying.append(clause)
                    continue
                for place in range(2, len(clause)):
                    if -clause[place] not in true:
                        clause[1], clause[place] = clause[place], false
                        watching[clause[1]].append(clause)
                        break
                else:
                    staying.append(clause)
                    if -other in true:
                        staying.extend(visiting)
                        return True
                    true.add(other)
                    trail.append(other)
        return False
