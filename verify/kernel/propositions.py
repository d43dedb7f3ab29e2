"""Propositional logic. Whatever is no connective is an atom, free to be true or false."""

from dataclasses import dataclass
from functools import reduce

from verify.kernel import drup
from verify.kernel.sequents import Rejected, Rule, Sequent
from verify.sorts import is_scalar, kind_of
from verify.terms import ONE, ZERO, Apply, Kind, Term


@dataclass(frozen=True)
class Refutation(Rule):
    """The hypotheses and the negated claim have no model, by these lines of a DRUP proof."""

    lines: tuple[str, ...]

    def premises(self, goal: Sequent) -> list[Sequent]:
        try:
            drup.check(Circuit(goal).clauses, self.lines)
        except drup.BadProof as error:
            raise Rejected(str(error)) from None
        return []


class Circuit:
    """Each formula has a literal, so that equal ones share it."""

    def __init__(self, goal: Sequent) -> None:
        self.clauses: list[tuple[int, ...]] = []
        self.variables, self._literals = 0, dict[Term, int]()
        self.clauses += [(-self._literal(goal.claim),), *[(self._literal(fact),) for fact in goal.hypotheses]]

    def _literal(self, term: Term) -> int:
        if term not in self._literals:
            self._literals[term] = self._gate(term)
        return self._literals[term]

    def _gate(self, term: Term) -> int:
        are_bits = all(is_scalar(one) and (kind_of(one) is Kind.BOOLEAN or one in (ZERO, ONE)) for one in term.children)
        if term in (ZERO, ONE):
            return self._all() if term == ONE else -self._all()
        if term.op in ("ne", "gt", "ge"):
            other = Apply({"ne": "eq", "gt": "lt", "ge": "le"}[term.op], term.children[:: 1 if term.op == "ne" else -1])
            return -self._literal(other) if term.op == "ne" else self._literal(other)
        if term.op in ("indicator", "not", "and", "or", "implies", "xor", "iff") or (
            term.op in ("eq", "le", "lt") and are_bits
        ):
            inputs = [*map(self._literal, term.children)]
            if term.op in ("xor", "iff", "eq"):
                odd = reduce(lambda a, b: self._all(-self._all(a, b), -self._all(-a, -b)), inputs)
                return odd if term.op == "xor" else -odd
            signs = {"or": [-1] * len(inputs), "implies": (1, -1), "le": (1, -1), "lt": (-1, 1)}.get(
                term.op, [1] * len(inputs)
            )
            gate = self._all(*(sign * one for sign, one in zip(signs, inputs, strict=True)))
            return -gate if term.op in ("not", "or", "implies", "le") else gate
        self.variables += 1
        return (
            self._literals.get(Apply("eq", term.children[::-1]), self.variables) if term.op == "eq" else self.variables
        )

    def _all(self, *inputs: int) -> int:
        self.variables = gate = self.variables + 1
        self.clauses += [*((-gate, one) for one in inputs), (gate, *(-one for one in inputs))]
        return gate
