"""A proof as a tree of rules, and its check."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import InitVar, dataclass, field
from typing import Any

from verify.kernel.sequents import Rule, Sequent, require

_SEAL = object()


@dataclass(frozen=True)
class Trusted(Rule):
    """A leaf where the word of a prover is taken, and of the solvers that it used. `notes` are that prover's own."""

    prover: str
    solvers: tuple[str, ...] = ()
    notes: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def premises(self, goal: Sequent) -> list[Sequent]:
        return []


@dataclass(frozen=True)
class Live(Rule):
    """Changes nothing. Its notes give a point that meets the hypotheses, so that the proof is not vacuous."""

    notes: Mapping[str, Any] = field(compare=False)

    def premises(self, goal: Sequent) -> list[Sequent]:
        return [goal]


@dataclass(frozen=True)
class Derivation:
    rule: Rule
    premises: tuple["Derivation", ...] = ()

    def leaves(self) -> Iterator[Trusted]:
        if isinstance(self.rule, Trusted):
            yield self.rule
        for premise in self.premises:
            yield from premise.leaves()


@dataclass(frozen=True)
class Theorem:
    sequent: Sequent
    derivation: Derivation
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        require(seal is _SEAL, "only the kernel makes a theorem")

    @property
    def trusts(self) -> tuple[str, ...]:
        """The provers and solvers whose word it takes."""
        names = (name for leaf in self.derivation.leaves() for name in (leaf.prover, *leaf.solvers))
        return tuple(dict.fromkeys(names))


def check(sequent: Sequent, derivation: Derivation, vouches: Callable[[Trusted | Live, Sequent], bool]) -> Theorem:
    """`vouches` says whether the notes of a rule, and the word of its prover, are good there. Raises `Rejected`."""
    pending = [(sequent, derivation)]
    while pending:
        goal, node = pending.pop()
        if isinstance(node.rule, Trusted | Live):
            require(vouches(node.rule, goal), "its prover does not prove what is left")
        premises = node.rule.premises(goal)
        require(len(premises) == len(node.premises), "a premise has no proof")
        pending += zip(premises, node.premises, strict=True)
    return Theorem(sequent, derivation, _SEAL)
