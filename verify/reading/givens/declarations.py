"""The sorts and definitions that givens bring into a context. Their order does not matter."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from verify.operators import is_scalar, loose_shape
from verify.reading.context import Context, Definition, Key, Slot, key_of, symbol_of
from verify.reading.formula import calls, densities, indices, names
from verify.reading.formula.ellipses import Run, listing
from verify.reading.formula.grammar import Grammar
from verify.reading.formula.laws import is_named_law, law
from verify.reading.formula.ranges import free_in
from verify.reading.formula.reader import Reader, stop
from verify.reading.formula.sets import space
from verify.reading.formula.shapes import holes_in
from verify.reading.givens.forms import Clause, Is, clauses_of
from verify.reading.layout import Form, Node, Row, has_sign, listed, names_in, split, text_of, walk
from verify.reading.layout.nodes import ROUND, SQUARE
from verify.reading.layout.vocabulary import ORDERS
from verify.reading.tokens import Unreadable
from verify.terms import SCALAR, ZERO, Apply, Kind, Role, Shape, Symbol, Term

CHANCY = ("random", "independent", "iid")
_ROUNDS = 4  # a size may rest on a declaration that rests on another


def declare(rows: Iterable[Row], context: Context) -> Context:
    """What cannot be read is passed over here; `read_given` says why."""
    clauses: list[Clause] = []
    for row in rows:
        with suppress(Unreadable):
            clauses += clauses_of(row)
    base = current = context
    for _ in range(_ROUNDS):
        found = _Declarations(base, current)
        for clause in sorted(clauses, key=lambda clause: clause.form.value):
            with suppress(Unreadable):
                found.take(clause)
        before, current = current, found.context
        if before.names == current.names:
            break
    return current


def define(left: Row, right: Row, context: Context) -> Context:
    if not (definitions := definitions_of(Grammar(context), left, right)):
        raise stop("{} is not a name, an indexed name or a function of names", left)
    return context.defining(*definitions)


def definitions_of(reader: Reader, left: Row, right: Row) -> list[Definition]:
    """None if the left side is no head, or is better taken as a fact: a recurrence, or an entry of a vector."""
    if not left or not left[0].name or not right or len(left) > 2:
        return []
    head, name = left[0], left[0].latex
    parameters = (
        [text_of(part) for part in listed(left[1].inside)] if left[1:] and left[1].bracket in (ROUND, SQUARE) else []
    )
    if left[1:]:
        parts = split(left[1].inside, (",", ";", r"\mid"))[0] if parameters and not left[1].has_scripts else [()]
        parameters = [text_of(part) for part in parts]
        if not all(len(part) == 1 and part[0].name for part in parts) or len(set(parameters)) < len(parts):
            return []
        # A density is another function for each list of variables, and an entropy is no function of a number.
        is_density = head.text in densities.NAMES and (
            has_sign(left[1].inside, (r"\mid",)) or not reader.context.stated
        )
        if is_density or not (reader.context.stated or any(free_in(right, name) for name in parameters)):
            return []
        name = calls.barred(name, left[1].inside)
    role = Role.FUNCTION if parameters else Role.VARIABLE
    pattern = next(iter(indices.patterns(reader, head)), None) if head.sub or indices.raised(head) else None
    if (
        pattern
        and not parameters
        and (
            _is_entry(reader, head)
            or (reader.context.is_declared(pattern.key) and isinstance(reader.context.names[pattern.key], Symbol))
        )
    ):
        return []
    letters = [text_of(row) for row in pattern.indices] if pattern else []
    kin = (
        [node for node in walk(right) if node.name == head.name and (node.sub or indices.raised(node))]
        if pattern
        else []
    )
    if any(names_in(node.sub + indices.raised(node)) for node in kin) and reader.context.stated:
        return []
    found = [Definition(role, name, right, tuple(parameters))]
    is_general = (
        pattern and len(set(letters)) == len(letters) and all(_is_index(reader, letter, right) for letter in letters)
    )
    if pattern and is_general and not kin:
        found = [
            Definition(Role.FUNCTION if parameters else Role.FAMILY, pattern.key[1], right, (*letters, *parameters))
        ]
    if text_of(head.sup) == "2" and not parameters:
        root = head.without_sup
        if reader.knows(root.latex):
            return []
        found += definitions_of(reader, (root,), (Node(Form.COMMAND, r"\sqrt", head.token, (right,)),))
    elif head.sup and not names.has_label(reader, head):
        return []
    return found


def _is_index(reader: Reader, letter: str, body: Row) -> bool:
    if (len(letter) > 1 and letter != r"\ell") or not letter[-1].isalpha():
        return False
    return free_in(body, letter) or (reader.context.stated and letter in tuple("ijk"))


def _is_entry(reader: Reader, head: Node) -> bool:
    whole = reader.context.names.get((Role.VARIABLE, head.without_sub.latex))
    is_indexed = reader.context.stated or names_in(head.sub) <= set("ijkl")
    return (
        bool(head.sub)
        and isinstance(whole, Symbol)
        and not is_scalar(whole)
        and is_indexed
        and text_of(head.sub) != "0"
    )


def _letters(size: Term) -> list[Key]:
    return sorted((symbol.role, symbol.name) for symbol in size.free if not symbol.role and "#" not in symbol.name)


class _Declarations:
    """One round. Sizes and laws are read under `known`, the outcome of the round before."""

    def __init__(self, base: Context, known: Context) -> None:
        self.base, self.known = base, known
        self.meanings: dict[Key, Symbol | Definition] = {}
        self.extents: dict[Slot, tuple[Term, Term]] = {}
        self.domains: dict[str, Shape] = {}
        self.limits: list[Key] = []  # natural, unless they are declared to be something else
        self.reader = Grammar(known)

    @property
    def context(self) -> Context:
        limits = {key: Symbol(key[1], kind=Kind.NATURAL) for key in self.limits if not self.base.is_declared(key)}
        known = self.base.meaning(limits | self.meanings)
        return replace(known, extents={**known.extents, **self.extents}, domains={**known.domains, **self.domains})

    def take(self, clause: Clause) -> None:
        self.reader = Grammar(self.known)
        match clause.form:
            case Is.MEMBER:
                self._member(clause)
            case Is.FUNCTION:
                self._function(clause)
            case Is.DEFINITION:
                self._definition(clause)
            case Is.DRAWN:
                self._drawn(clause)
            case Is.DESCRIBED if any(word in clause.words for word in CHANCY):
                for key in self._keys(clause):
                    self._add(key, random=True)
            case Is.INDEPENDENT:
                for part in split(clause.subject, (r"\perp",))[0]:
                    for key in self._keys(replace(clause, subject=part)):
                        symbol = self.meanings.get(key) or self.base.names.get(key)
                        if symbol is None or (isinstance(symbol, Symbol) and is_scalar(symbol)):
                            self._add(key, random=True)
            case Is.RELATION:
                self._constants(clause.subject)

    def _add(self, key: Key, shape: Shape | None = None, kind: Kind | None = None, random: bool = False) -> None:
        old = self.meanings.get(key)
        if isinstance(old, Definition):
            return
        if old is not None and kind is not None:
            kind = min(kind, old.kind) if Kind.COMPLEX not in (kind, old.kind) or old.kind < Kind.REAL else kind
        earlier = self.base.names.get(key) if self.base.is_declared(key) else None
        old = old or (earlier if isinstance(earlier, Symbol) else symbol_of(key))
        self.meanings[key] = replace(
            old, shape=shape or old.shape, kind=old.kind if kind is None else kind, random=random or old.random
        )

    def _sizes(self, *sizes: Term) -> None:
        for key in (key for size in sizes for key in _letters(size)):
            self._add(key, kind=Kind.NATURAL)

    def _keys(self, clause: Clause) -> Iterator[Key]:
        heads, is_run = clause.heads, has_sign(clause.subject, (r"\dots",))
        for head in heads:
            pattern = (
                next(iter(indices.patterns(self.reader, head)), None) if head.sub or indices.raised(head) else None
            )
            is_family = pattern and (is_run or any(names_in(row) & indices.INDEX_LETTERS for row in pattern.indices))
            if pattern and (
                is_family or (self.known.is_declared(pattern.key) and isinstance(self.known.names[pattern.key], Symbol))
            ):
                yield pattern.key
            elif not head.sup or names.has_label(self.reader, head):
                yield Role.VARIABLE, head.latex
        for run in listing(self.reader, listed(clause.subject)) if is_run and heads else ():
            match run:
                case Run(k, Apply("member", (Symbol() as family, index)), low, high) if index == k:
                    self.extents[key_of(family)[1], 0] = low, high
                    self.limits += _letters(high)

    def _member(self, clause: Clause) -> None:
        within = space(self.reader, clause.rest)
        self._sizes(*within.shape)
        self.limits += _letters(within.extent[1]) if within.extent else []
        if within.shape == SCALAR and all(_is_entry(self.reader, head) for head in clause.heads):
            return
        for key in self._keys(clause):
            self._add(key, within.shape, within.kind)

    def _function(self, clause: Clause) -> None:
        domain, target = split(clause.rest, (r"\to",))[0]
        within = space(self.reader, target)
        self._sizes(*within.shape)
        for _, name in self._keys(clause):
            self._add((Role.FUNCTION, name), within.shape, within.kind)
        shapes = [space(self.reader, part).shape for part in split(domain, (r"\times",))[0]]
        self._sizes(*(size for shape in shapes for size in shape))
        self.domains |= {name: shapes[0] for _, name in self._keys(clause) if len(shapes) == 1}

    def _definition(self, clause: Clause) -> None:
        definitions = definitions_of(self.reader, clause.subject, clause.rest)
        for definition in definitions:
            if not isinstance(self.meanings.get(key := (definition.role, definition.name)), Definition):
                self.meanings[key] = definition
        if not definitions and len(clause.subject) == 1 and not _is_entry(self.reader, clause.subject[0]):
            for key in self._keys(clause):
                if key[0] is Role.FAMILY:
                    self._add(key)

    def _drawn(self, clause: Clause) -> None:
        keys = [*self._keys(clause)]
        term = ZERO
        with suppress(Unreadable):
            term = law(self.reader, clause.rest)[0]
        if is_scalar(term) and any(_is_entry(self.reader, head) for head in clause.heads):
            keys = [(Role.VARIABLE, head.name) for head in clause.heads]
        stated = [self.meanings.get(key) for key in keys]
        for key in keys:
            self._add(key, random=True)
        if not is_named_law(clause.rest):
            like = next((symbol.shape for symbol in stated if isinstance(symbol, Symbol)), None)
            for key in self._keys(replace(clause, subject=clause.rest)):
                self._add(key, None if key in self.meanings or self.base.is_declared(key) else like, random=True)
        if not is_scalar(term) and not holes_in(term):
            self._sizes(*loose_shape(term))
            for key, symbol in zip(keys, stated, strict=True):
                self._add(key, None if symbol else loose_shape(term))

    def _constants(self, row: Row) -> None:
        r"""`0 < \pi < 1` makes a variable of a letter that is a constant by default."""
        members = split(row, ORDERS | {"=", r"\ne"})[0]
        letters = [text_of(member) for member in members if names_in(member)]
        if len(members) > 1 and letters in (["e"], [r"\pi"], [r"\Gamma"], ["I"], ["T"], ["E"]):
            self._add((Role.VARIABLE, letters[0]))
