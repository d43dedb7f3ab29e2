"""A derivation that still has open goals."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from verify.kernel import Derivation, Rule, Sequent


@dataclass(frozen=True, eq=False)
class Plan:
    goal: Sequent
    rule: Rule | None = None
    premises: tuple["Plan", ...] = ()

    @cached_property
    def open(self) -> list[Sequent]:
        """The first is what the goal comes down to, and the others are mostly side conditions."""
        return [goal for premise in self.premises for goal in premise.open] if self.rule else [self.goal]

    def way(self) -> Iterator[Rule]:
        """The rules that lead to the first open goal."""
        if self.rule:
            yield self.rule
            yield from self.premises[0].way()

    def then(self, rule: Rule) -> "Plan":
        """With the rule applied to the first open goal. Raises `Rejected`."""
        if self.rule is None:
            return Plan(self.goal, rule, tuple(map(Plan, rule.premises(self.goal))))
        return replace(self, premises=(self.premises[0].then(rule), *self.premises[1:]))

    def each(self, tactic: Callable[["Plan"], "Plan"]) -> "Plan":
        """With the tactic applied to every open goal."""
        if self.rule is None:
            return tactic(self)
        return replace(self, premises=tuple(premise.each(tactic) for premise in self.premises))

    def closed(self, proofs: Mapping[Sequent, Derivation]) -> Derivation:
        if self.rule is None:
            return proofs[self.goal]
        return Derivation(self.rule, tuple(premise.closed(proofs) for premise in self.premises))
