"""What is to be shown, and what a rule of inference is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from verify.terms import Symbol, Term


@dataclass(frozen=True)
class Sequent:
    """The claim is true wherever the hypotheses are, and its terms are defined. A random relation holds surely.

    A hypothesis is about its own free symbols. One that holds for all values of a letter binds it with `forall`.
    """

    hypotheses: tuple[Term, ...]
    claim: Term

    @property
    def symbols(self) -> frozenset[Symbol]:
        return self.claim.free.union(*(hypothesis.free for hypothesis in self.hypotheses))

    def asking(self, claim: Term, *more: Term) -> "Sequent":
        return Sequent(tuple(dict.fromkeys((*self.hypotheses, *more))), claim)


class Rejected(Exception):
    """The rule does not apply to the goal. The message says why."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


class Rule(ABC):
    @abstractmethod
    def premises(self, goal: Sequent) -> list[Sequent]:
        """Sequents that together give the goal. Raises `Rejected`."""
