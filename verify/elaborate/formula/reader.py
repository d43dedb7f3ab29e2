"""The state of one reading: the names in scope, what was guessed, and how the undeclared names were used."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from quicktions import Fraction

from verify.elaborate.context import Context, Definition, Key, symbol_of
from verify.elaborate.formula.uses import Indexed, Uses
from verify.syntax.layout import MAX_NESTING, Form, Node, Row, text_of
from verify.syntax.layout.nodes import span_of
from verify.syntax.layout.vocabulary import ADDITIVE, INFIX
from verify.syntax.tokens import Token, Unreadable
from verify.terms import SCALAR, Apply, Kind, Number, Role, Shape, Span, Symbol, Term, bind, children, fresh, substitute

Part = TypeVar("Part")
Read = TypeVar("Read")
MAX_WORK = 20_000  # nodes, with all definitions expanded
HOLE = "?"  # names a size that is still to be settled
SLOT = Node(Form.NAME, "#")  # a name that no formula has, under which a term can be put back into a row
END = Node(Form.SIGN, "end")


class Refused(Unreadable):
    """No atom may stand in for what was not read."""


class TooLarge(Refused):
    """A stated limit was passed."""


def stop(reason: str, at: Node | Row) -> Unreadable:
    """`{}` in the reason stands for the text at fault."""
    row = (at,) if isinstance(at, Node) else at
    text = text_of(row)
    shown = f"`{text if len(text) <= 60 else text[:57] + '…'}`"
    return Unreadable(reason.replace("{}", shown), row[0].token if row else None)


@dataclass(frozen=True)
class Guess:
    """A reading that the notation does not settle. `options` are the values of the choice `key`, the default first."""

    text: str
    key: str = ""
    options: tuple[str, ...] = ()
    is_instance: bool = False  # it is a case of each other reading, so a counterexample to it holds for them all
    is_special: bool = False  # it is a special case that the page gives no ground for, so it confirms nothing
    is_partial: bool = False  # a given may say more than was read, so a failure shows nothing


class Cursor:
    def __init__(self, row: Row) -> None:
        self.row = row
        self.index = 0

    def peek(self, ahead: int = 0) -> Node:
        at = self.index + ahead
        return self.row[at] if at < len(self.row) else END

    def take(self) -> Node:
        node = self.peek()
        self.index += 1
        return node

    def replace(self, *nodes: Node) -> None:
        """Put those in the place of the next node."""
        self.row = (*self.row[: self.index], *nodes, *self.row[self.index + 1 :])

    @property
    def at_factor(self) -> bool:
        node = self.peek()
        return node is not END and node.sign not in INFIX and node.sign != r"\rvert"

    def term_at(self, start: int) -> Row:
        """From there to the next sign that adds or subtracts."""
        end = start
        while end < len(self.row) and (self.row[end].sign not in ADDITIVE or self.row[end - 1].sign in INFIX):
            end += 1
        return self.row[start:end]


class Reader(ABC):
    def __init__(self, context: Context, uses: Uses | None = None) -> None:
        self.context = context
        self.uses = uses or Uses()
        self.locals: dict[str, Term] = {}
        self.moving: dict[str, Term] = {}  # the variables of derivatives and integrals, which reach into definitions
        self.guesses: dict[str, Guess] = {}
        self.atoms: dict[str, None] = {}
        self.facts: dict[Term, None] = {}
        self.used: set[Key] = set()
        self.indexed: defaultdict[Term, Indexed] = defaultdict(Indexed)
        self.arities: dict[Symbol, int] = {}
        self.densities: dict[Term, tuple[str, dict[str, Term], dict[str, Term]]] = {}
        self.measure: Row = ()  # the subscript that an expectation or a probability has had
        self.space = ""  # the same for a norm or an inner product
        self.abbreviation: tuple[Term, Term] | None = None
        self.applied: frozenset[str] = frozenset()  # the names that the step has only before brackets
        self.spans: list[tuple[Term, Span]] = []
        self.written: set[int] = set()  # the nodes, by address, whose terms go in `spans`
        self.in_ellipsis = False
        self.branch = context.choices.get(r"\pm", "")  # which sign of ± is being read: "upper" or "lower"
        self._expansions: dict[tuple[object, ...], tuple[Term, int]] = {}
        self._expanding: list[Key] = []
        self._work = self._depth = self._count = 0

    @abstractmethod
    def formula(self, row: Row) -> Term:
        """The whole row: an expression, a relation or a logical formula."""

    @abstractmethod
    def product(self, cursor: Cursor) -> Term:
        """Up to the next sign that adds or subtracts."""

    @abstractmethod
    def factor(self, cursor: Cursor) -> Term: ...

    @abstractmethod
    def addend(self, cursor: Cursor) -> Term:
        """A product with the signs before it."""

    def spend(self, work: int, token: Token | None = None) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooLarge(f"with its definitions expanded, the formula has more than {MAX_WORK:,} parts", token)

    def nested(self, token: Token, read: Callable[[Part], Read], part: Part) -> Read:
        if self._depth > 2 * MAX_NESTING + 1:  # a bracket is both a factor and a formula
            raise TooLarge(f"the formula is nested more than {MAX_NESTING} deep", token)
        self.spend(1, token)
        self._depth += 1
        try:
            return read(part)
        finally:
            self._depth -= 1

    def guess(self, text: str, is_partial: bool = False) -> None:
        self.guesses.setdefault(text, Guess(text, is_partial=is_partial))

    def placed(self, term: Term, row: Row, start: int = 0, end: int | None = None) -> Term:
        """Note that the term was read from that stretch of the row."""
        if self.written and (nodes := row[start:end]) and id(nodes[0]) in self.written and (span := span_of(nodes)):
            self.spans.append((term, span))
        return term

    def choose(self, key: str, options: Mapping[str, str], is_instance: bool = False, special: str = "") -> str:
        """The option that the context names, or else the first. Each comes with the words that tell the user of it."""
        chosen = self.context.choices.get(key, "")
        chosen = chosen if chosen in options else next(iter(options))
        guess = Guess(options[chosen], key, tuple(options), is_instance, is_special=chosen == special)
        self.guesses.setdefault(options[chosen], guess)
        return chosen

    def reaches(self, operator: Row, doubtful: Row, usually: bool) -> bool:
        """Whether the operator takes in the doubtful part that follows it."""
        first, second = text_of(operator), text_of(doubtful)
        options = [("wide", f"`{first}` takes in `{second}`"), ("narrow", f"`{first}` ends before `{second}`")]
        return self.choose(f"reach {first} {second}", dict(options if usually else options[::-1])) == "wide"

    def lookup(self, key: Key) -> Symbol | Definition | None:
        meaning = self.context.names.get(key)
        if meaning is not None:
            self.used.add(key)
        if isinstance(meaning, Symbol) and key in self.context.inferred:
            self.uses.seen[meaning] = key
        elif meaning is not None and key in self.context.inferred:
            self.uses.definitions.add(key)
        return meaning

    def knows(self, name: str) -> bool:
        """Whether the name is bound, or stated to be a variable."""
        return name in self.locals or self.context.is_declared((Role.VARIABLE, name))

    def undeclared(self, key: Key) -> Symbol:
        self.used.add(key)
        self.uses.seen[symbol := symbol_of(key)] = key
        return symbol

    def describe(self, term: Term, *words: str) -> None:
        for symbol in term.free & self.uses.seen.keys():
            if symbol.kind >= Kind.REAL:
                self.uses.described.setdefault(symbol, set()).update(words)

    def shape_for(self, name: str) -> Shape:
        """That of a bound variable, which is the shape of the letter outside."""
        like = self.lookup(key := (Role.VARIABLE, name)) or self.undeclared(key)
        return like.shape if isinstance(like, Symbol) else SCALAR

    def want(self, term: Term, kind: Kind) -> Term:
        """Note that the undeclared letters of a limit, an index or a size are whole numbers."""
        pending = [term]
        while pending:
            match part := pending.pop():
                case Symbol() if part in self.uses.seen:
                    key = self.uses.seen[part]
                    self.uses.kinds[key] = min(kind, self.uses.kinds.get(key, kind))
                case Apply("add" | "neg" | "mul" | "pow" | "min" | "max", args) if kind is not Kind.BOOLEAN:
                    pending += args
                case Apply("floor" | "ceil", (Apply("div", (Symbol(name) as count, _)),)) if name in tuple("nmkN"):
                    pending.append(count)
                case Apply("div" | "logb", (Symbol(name) as count, Number())) if name in tuple("nmN"):
                    pending.append(count)
                case Apply("member", (family, *_)):
                    pending.append(family)
        return term

    def placeholder(self, name: str, shape: Shape = SCALAR, kind: Kind = Kind.REAL) -> Symbol:
        """A variable that is like no other, until `close` binds it."""
        self._count += 1
        return Symbol(f"{name}#{self._count}", shape, kind)

    def close(self, op: str, variable: Symbol, body: Term, *args: Term) -> Term:
        named = fresh(replace(variable, name=variable.name.rpartition("#")[0]), body.free - {variable})
        self.spans = [(substitute(term, {variable: named}), span) for term, span in self.spans]
        return bind(op, named, substitute(body, {variable: named}), *args)

    @contextmanager
    def binding(self, values: Mapping[str, Term], moving: bool = False) -> Iterator[None]:
        before = self.locals, self.moving
        self.locals = {**self.locals, **values}
        self.moving = {**self.moving, **values} if moving else self.moving
        try:
            yield
        finally:
            self.locals, self.moving = before

    def local(self, name: str) -> Term:
        return self.counted(self.locals[name])

    def substituted(self, term: Term, values: Mapping[Symbol, Term]) -> Term:
        return self.counted(substitute(term, values))

    def counted(self, term: Term) -> Term:
        """A term that is used again costs its whole size, since others walk it as a tree."""
        pending = [term]
        while pending:
            self.spend(1)
            pending += children(pending.pop())
        return term

    def is_expanding(self, key: Key) -> bool:
        return key in self._expanding

    @contextmanager
    def expanding(self, key: Key, values: Mapping[str, Term], at: Node) -> Iterator[None]:
        """The scope of a definition's body."""
        if self.is_expanding(key):
            raise Refused(f"the definition of `{at.latex}` refers to itself", at.token)
        before = self.locals, self.in_ellipsis
        self.locals, self.in_ellipsis = {**self.moving, **values}, False
        self._expanding.append(key)
        try:
            yield
        finally:
            self.locals, self.in_ellipsis = before
            self._expanding.pop()

    def expand(self, definition: Definition, values: Mapping[str, Term], at: Node) -> Term:
        key = (definition.role, definition.name, *values.values(), *self.moving.values(), self.branch)
        if key in self._expansions:
            term, work = self._expansions[key]
            self.spend(work, at.token)
            return term
        before = self._work
        with self.expanding((definition.role, definition.name), values, at):
            term = self.formula(definition.body)
        if not any(symbol.name.startswith(HOLE) for symbol in term.free):
            self._expansions[key] = term, self._work - before
        return term


def is_placeholder(symbol: Symbol) -> bool:
    return symbol.name.rpartition("#")[2].isdigit() and "#" in symbol.name and not symbol.opaque


def has_placeholder(term: Term) -> bool:
    return any(map(is_placeholder, term.free))


def rational(term: Term) -> Fraction | None:
    """The value of a number that is written with a sign or as a fraction."""
    match term:
        case Number(value):
            return value
        case Apply("neg", (inner,)) if (size := rational(inner)) is not None:
            return -size
        case Apply("div", (top, Number(bottom))) if bottom and (size := rational(top)) is not None:
            return size / bottom
    return None


def shifted(term: Term, step: int) -> Term:
    if isinstance(term, Number):
        return Number(term.value + step)
    return term if step == 0 else term + step if step > 0 else term - -step


def joined_by(op: str, terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Apply(op, tuple(terms))
