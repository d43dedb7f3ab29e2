"""What a document states: its chains, each with its role and the stretch of the document in which it may be used."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from verify.document.classes import FunctionClass
from verify.document.hypotheses import Hypothesis
from verify.document.narration import Says
from verify.document.prose import Trait
from verify.document.topics import Trade
from verify.evidence.result import Verdict
from verify.syntax.chains import Chain
from verify.syntax.layout import Form, Node, Row, names_in, text_of, walk
from verify.syntax.layout.vocabulary import ORDERS

INTEGRATION_CONSTANTS = ("C", "c", "K")
_WAYS = ({"<", r"\le"}, {">", r"\ge"})
MEMORY = (
    120  # how many statements back a step looks for its context, besides those that it cites or that define its names
)


class Use(StrEnum):
    """The role of a relation. That of a chain is the role of its first link; the later links are claims."""

    CLAIM = "claim"
    DEFINITION = "definition"
    ASSUMPTION = "assumption"
    EQUATION = "equation to solve"
    UPDATE = "update"
    MENTION = "mention"  # it is wanted, asked about, or only said to be equivalent to something
    SKIP = "skip"


@dataclass
class Reach:
    """The numbers of the statements in a section, a theorem with its proof, or a case."""

    first: int
    last: int = sys.maxsize
    wording: str = ""  # of a theorem, with its formulas in backticks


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
    goes_on: bool = False  # its first member is the last of the display before, whose chain it continues
    is_aside: bool = False  # a "where" or "if" clause, which also holds for what precedes it in its sentence
    is_withheld: bool = False  # the prose denies, doubts or asks it
    is_doubted: bool = False  # the prose says that it may be false on purpose
    is_inductive: bool = False  # an induction supposes it of the earlier values
    is_listed: bool = False  # the prose calls it one of a system of equations
    is_qualified: bool = False  # the words before it seem to give a reason for it
    is_self_contained: bool = False  # it concludes a theorem that states all its hypotheses
    alternatives: tuple[Chain, ...] = ()  # those that "or" joins to it
    says: frozenset[Says] = frozenset()  # what the words since the formula before do
    guess: str = ""  # why its first link is taken to be meant, where no sign says so
    is_worded: bool = False  # it puts a claim of the prose in symbols
    cue: str = ""  # the words that gave it its role
    traits: frozenset[Trait] = frozenset()  # of a hint whose chain is just a name
    varies_with: Row = ()  # the same
    function_class: FunctionClass | None = None  # the same
    modulus: Row = ()  # of that class
    particular: frozenset[str] = frozenset()  # its letters that stand for one value, and not for all
    general: frozenset[str] = frozenset()  # those of which it says "for all"
    topics: tuple[str, ...] = ()  # the subjects of its section that give its notation another meaning
    trades: frozenset[Trade] = frozenset()  # those that its document has so far spoken of
    labels: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()  # the labels that its sentence refers to
    givens: tuple[Hypothesis, ...] = ()
    headings: tuple[str, ...] = ()
    expected: Verdict | None = None
    error: str = ""  # why its formula could not be read
    scopes: tuple[Reach, ...] = field(default=())  # it holds only within each of these
    block: Reach | None = None  # the theorem, proof or example that it belongs to, outside which it must be cited
    goal_of: Reach | None = None  # it is what this theorem asserts, so that its proof may not use it

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.chain.row)

    @cached_property
    def member_names(self) -> list[frozenset[str]]:
        return [*map(names_in, self.chain.members)]

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(_spelling(node) for node in walk(self.chain.row) if node.name)

    @cached_property
    def subject(self) -> str:
        """The name that it may be giving a value, as `mentions` spells it."""
        head, signs = self.chain.members[0], self.chain.signs
        is_naming = (
            signs and signs[0].text in ("=", ":=") and head and head[0].name and all(n.bracket for n in head[1:])
        )
        return _spelling(head[0]) if is_naming else ""

    @cached_property
    def text(self) -> str:
        return text_of(self.chain.row)

    @cached_property
    def lines(self) -> tuple[int, ...]:
        """All that it and its givens are written on."""
        return tuple(sorted({*self.own_lines, *(given.line for given in self.givens)}))

    @property
    def own_lines(self) -> set[int]:
        nodes = [node for chain in (self.chain, *self.alternatives) for node in walk(chain.row)]
        ends = (line for node in nodes if node.span for line in (node.span.line, node.span.end_line))
        return {self.line, *(node.token.line for node in nodes), *ends}

    @property
    def first_link(self) -> Row:
        return self._disjunction or Chain(self.chain.members[:2], self.chain.signs[:1]).row

    @property
    def is_range(self) -> bool:
        """Whether it is a double inequality on one line."""
        signs = self.chain.signs
        return len(signs) == 2 and all(sign.text in ORDERS and not sign.starts_row for sign in signs)

    @property
    def relation(self) -> Row:
        """What it says of its unknowns. Its further links only work that out."""
        return self.chain.row if self.is_range else self.first_link

    @property
    def _disjunction(self) -> Row:
        rest = [(Node(Form.SIGN, r"\lor", other.row[0].token), *other.row) for other in self.alternatives]
        return sum(rest, self.chain.row) if rest else ()

    @property
    def last_link(self) -> Row:
        """Its first member against its last, if its links all point one way; else the whole chain."""
        chain = self.chain
        orders = [sign for sign in chain.signs if sign.text != "="]
        is_one_way = not self.is_range and any({sign.text for sign in orders} <= way for way in _WAYS)
        ends = Chain((chain.members[0], chain.members[-1]), (*chain.signs, *orders)[-1:])
        return self._disjunction or (ends.row if is_one_way else chain.row)

    @cached_property
    def seeks_an_antiderivative(self) -> bool:
        """Whether it has an integral without limits, and a member that ends with a constant of integration."""
        endings = {text_of(member[-2:]) for member in self.chain.members}
        has_constant = any(f"+{name}" in endings for name in INTEGRATION_CONSTANTS)
        return has_constant and any(node.sign == r"\int" and not node.has_scripts for node in self.chain.row)

    @property
    def theorem(self) -> str:
        """The wording of the one that it states, or helps to prove."""
        return reach.wording if (reach := self.block or self.goal_of) else ""

    @property
    def is_remark(self) -> bool:
        return bool(self.traits or self.varies_with)

    @cached_property
    def is_fact(self) -> bool:
        """An update is one if it tells the old value from the new. In a doubted text, only asides are."""
        head, *rest = self.chain.members
        if self.alternatives or self.is_withheld or self.is_worded or self.use is Use.MENTION:
            return False
        if self.use is Use.UPDATE and (self.cue == r"\gets" or any(text_of(head) in text_of(row) for row in rest)):
            return False
        is_aside = self.cue in ("where", r"\in") or bool(self.subject and head[1:] and not self.is_display)
        return self.use is not Use.SKIP and (is_aside or not self.is_doubted)

    def holds_at(self, other: "Statement", is_cited: bool = False) -> bool:
        if self.block and other.number > self.block.last and not is_cited:
            return False
        if self.goal_of and other.number <= self.goal_of.last:
            return False
        if self.number >= other.number:
            # The later rows of one argument are no reasons for the earlier.
            is_sequel = self.use is Use.CLAIM and (self.formula, self.cue) == (other.formula, other.cue)
            return self is not other and self.is_aside and self.sentence == other.sentence and not is_sequel
        return all(other.number <= scope.last for scope in self.scopes)


def _spelling(name: Node) -> str:
    """With its subscript, if that is a number."""
    return f"{name.name}_{text_of(name.sub)}" if text_of(name.sub).isdigit() else name.name


def resting_on(users: Iterable[Statement], definitions: Mapping[str, Statement], most: int) -> list[Statement]:
    """The definitions of the names that they mention, and in turn of those that these do."""
    found: dict[Statement, None] = {}
    pending = [*users]
    for user in pending:
        for name in sorted(user.mentions & definitions.keys()):
            if len(found) < most and definitions[name] not in found:
                found[definitions[name]] = None
                pending.append(definitions[name])
    return [*found]
