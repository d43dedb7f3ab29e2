"""What a document states: its chains, each with its role and the stretch of the document in which it may be used."""

import sys
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from verify.evidence.result import Verdict
from verify.reading.chains import Chain
from verify.reading.layout import Row, names_in, split, text_of

MEMORY = 120  # how many statements back a step looks for its context, besides those that it cites


class Use(StrEnum):
    """The role of a relation. That of a chain is the role of its first link; the later links are claims."""

    CLAIM = "claim"
    DEFINITION = "definition"
    ASSUMPTION = "assumption"
    EQUATION = "equation to solve"
    UPDATE = "update"
    SKIP = "skip"


@dataclass
class Reach:
    """The numbers of the statements in a section, a theorem with its proof, or a case."""

    first: int
    last: int = sys.maxsize


@dataclass(frozen=True)
class Hypothesis:
    """A `given:` comment."""

    text: str
    row: Row
    line: int

    @cached_property
    def subject(self) -> str:
        """The name that it defines with `:=`, or else all of it."""
        (head, *rest), _ = split(self.row, (":=",))
        return f"{text_of(head)} :=" if len(rest) == 1 and len(head) <= 2 else self.text


@dataclass(frozen=True, eq=False)
class Statement:
    number: int
    chain: Chain
    line: int
    use: Use
    formula: int  # the number of the first statement of its display or inline formula
    sentence: int  # the same for its sentence
    is_display: bool = False
    is_stated: bool = False  # a comment gave its role
    is_hint: bool = False  # it puts a phrase of the prose in symbols
    is_aside: bool = False  # a "where" or "if" clause, which also holds for what precedes it in its sentence
    is_doubted: bool = False  # the prose says that it may be false on purpose
    is_listed: bool = False  # the prose calls it one of a system of equations
    is_qualified: bool = False  # the words before it seem to give a reason for it
    cue: str = ""  # the words that gave it its role
    labels: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()  # the labels that its sentence refers to
    givens: tuple[Hypothesis, ...] = ()
    headings: tuple[str, ...] = ()
    expected: Verdict | None = None
    error: str = ""  # why its formula could not be read
    scopes: tuple[Reach, ...] = field(default=())  # it holds only within each of these
    goal_of: Reach | None = None  # it is what this theorem asserts, so that its proof may not use it

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.chain.row)

    @cached_property
    def text(self) -> str:
        return text_of(self.chain.row)

    @property
    def first_link(self) -> Row:
        return Chain(self.chain.members[:2], self.chain.signs[:1]).row

    @property
    def last_link(self) -> Row:
        """Its first member beside its last, if they are equal; else the whole chain."""
        chain = self.chain
        is_equality = all(sign.text == "=" for sign in chain.signs)
        return Chain((chain.members[0], chain.members[-1]), chain.signs[-1:]).row if is_equality else chain.row

    def holds_at(self, other: "Statement") -> bool:
        if self.goal_of and other.number <= self.goal_of.last:
            return False
        if self.number >= other.number:
            return self is not other and self.is_aside and self.sentence == other.sentence
        return all(other.number <= scope.last for scope in self.scopes)
