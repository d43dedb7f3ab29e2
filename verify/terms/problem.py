"""One reading of one step, with all that may be assumed: what the judge takes."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from verify.terms.tree import Symbol, Term


class Basis(StrEnum):
    """Where a given comes from."""

    STATED = "stated"
    DEFINED = "defined"
    CITED = "cited"  # an earlier equation or an assumption of the page
    GUESSED = "guessed"  # forbids `refuted`
    UNREAD = "unread"  # forbids `refuted`


@dataclass(frozen=True)
class Given:
    """A line of the context, as the user is shown it.

    `facts` are the relations that it adds. A declaration has none, since symbols carry their sorts, and nor has a
    definition, since the reader expands it. A fact that holds for every index is a `forall`.
    """

    text: str
    basis: Basis = Basis.STATED
    facts: tuple[Term, ...] = ()
    line: int | None = None
    abbreviation: tuple[Term, Term] | None = None  # of a definition: the name, or its `call` or `member`, and the body


class Effort(StrEnum):
    QUICK = "quick"  # for the many readings of a document: a short search and the cheap provers
    SEARCH = "search"  # every kind of search, and the cheap provers: for repairs, and after a time-out
    FULL = "full"


@dataclass(frozen=True)
class Problem:
    claim: Term
    givens: tuple[Given, ...] = ()
    effort: Effort = Effort.FULL

    @cached_property
    def facts(self) -> tuple[Term, ...]:
        return tuple(fact for given in self.givens for fact in given.facts)

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        return self.claim.free.union(*(fact.free for fact in self.facts))

    @property
    def is_certain(self) -> bool:
        """Whether the context is fully known, as `refuted` requires."""
        doubted = any(given.basis in (Basis.GUESSED, Basis.UNREAD) for given in self.givens)
        return not doubted and not any(symbol.opaque for symbol in self.symbols)
