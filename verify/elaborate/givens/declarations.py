"""The sorts and definitions that givens bring into a context. Their order does not matter."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from verify.elaborate.context import Context, Definition, Key, Slot, key_of, symbol_of
from verify.elaborate.formula.dots.ellipses import Run, listing
from verify.elaborate.formula.grammar import Grammar
from verify.elaborate.formula.naming import indices, names
from verify.elaborate.formula.probability.laws import is_named_law, law
from verify.elaborate.formula.reader import stop
from verify.elaborate.formula.sets import space
from verify.elaborate.formula.shapes import holes_in
from verify.elaborate.givens.definitions import definitions_of, is_declared_member, is_entry
from verify.elaborate.givens.forms import Clause, Is, clauses_of
from verify.operators import is_scalar, latex, loose_shape
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, listed, names_in, parse, split, text_of
from verify.syntax.layout.vocabulary import ORDERS
from verify.syntax.tokens import Unreadable
from verify.terms import ONE, SCALAR, ZERO, Apply, Kind, Role, Shape, Symbol, Term, op_of

CHANCY = ("random", "rademacher", "independent", "iid", "uncorrelated", "event")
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


def _listed_names(vector: Node) -> list[Node]:
    """Those of `(X, Y)`, or of a column that lists them."""
    rows = (
        [cell.inside for line in vector.args for cell in line]
        if vector.form is Form.GRID
        else listed(vector.args[0] if vector.args else ())
    )
    return [row[0] for row in rows if is_name(row)]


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
            case Is.CLASSED:
                for head in clause.heads:
                    self._add((Role.FUNCTION, head.latex))
            case Is.DEFINITION:
                self._definition(clause)
            case Is.DRAWN:
                self._drawn(clause)
            case Is.DESCRIBED if any(word in clause.words for word in CHANCY):
                for key in self._keys(clause):
                    self._add(key, kind=Kind.BOOLEAN if "event" in clause.words else None, random=True)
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
            pattern = indices.pattern_of(self.reader, head)
            is_general = is_run or not names_in(head.sub + head.sup).isdisjoint(indices.INDEX_LETTERS)
            if pattern and (is_general or is_declared_member(self.reader, head)):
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
        if within.shape == SCALAR and all(is_entry(self.reader, head) for head in clause.heads):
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
        if not definitions and len(clause.subject) == 1 and not is_entry(self.reader, clause.subject[0]):
            for key in self._keys(clause):
                if key[0] is Role.FAMILY:
                    self._add(key)

    def _drawn(self, clause: Clause) -> None:
        keys = [*self._keys(clause)]
        term = ZERO
        with suppress(Unreadable):
            term = law(self.reader, clause.rest)[0]
        if not clause.heads and len(clause.subject) == 1 and not clause.subject[0].name:
            keys = [(Role.VARIABLE, node.latex) for node in _listed_names(clause.subject[0])]
            term = ZERO
        whole = (
            self.meanings.get((Role.VARIABLE, clause.heads[0].name)) if clause.heads and clause.heads[0].sub else None
        )
        if is_scalar(term) and isinstance(whole, Symbol) and not is_scalar(whole):
            if clause.is_independent and not (op_of(term) == "normal_law" and whole.shape[1] == ONE):
                self._of_members(whole)
                return
            keys = [(Role.VARIABLE, head.name) for head in clause.heads]
        stated = [self.meanings.get(key) for key in keys]
        for key in keys:
            self._add(key, random=True)
        if term.op == "categorical_law":
            for key in keys:
                self._add(key, kind=Kind.NATURAL)
        elif not is_named_law(clause.rest) and not self._is_vector(clause.rest):
            like = next((symbol.shape for symbol in stated if isinstance(symbol, Symbol)), None)
            for key in self._keys(replace(clause, subject=clause.rest)):
                self._add(key, None if key in self.meanings or self.base.is_declared(key) else like, random=True)
        if not is_scalar(term) and not holes_in(term):
            self._sizes(*loose_shape(term))
            for key, symbol in zip(keys, stated, strict=True):
                self._add(key, None if symbol else loose_shape(term))

    def _is_vector(self, row: Row) -> bool:
        """A small letter that is declared one, and not random, lists the chances of a variable."""
        known = self.meanings.get((Role.VARIABLE, text_of(row)))
        is_named = any(one.random and one.shape != SCALAR for one in self.meanings.values() if isinstance(one, Symbol))
        return (
            isinstance(known, Symbol)
            and known.shape != SCALAR
            and not (known.random or is_named or known.name.isupper())
        )

    def _of_members(self, whole: Symbol) -> None:
        """A vector or matrix with independent entries is defined from a random family of them."""
        name, (rows, columns) = whole.name, map(latex, whole.shape)
        is_vector = whole.shape[1] == ONE
        row = f"{name}_i" if is_vector else rf"(({name}_{{ij}})_{{j=1}}^{{{columns}}})^\top"
        self.meanings[Role.VARIABLE, name] = Definition(Role.VARIABLE, name, parse(f"({row})_{{i=1}}^{{{rows}}}"))
        key = (Role.FAMILY, name + ("_{#}" if is_vector else "_{#,#}"))
        self._add(key, random=True)
        self.extents |= {(key[1], place): (ONE, size) for place, size in enumerate(whole.shape[: 2 - is_vector])}

    def _constants(self, row: Row) -> None:
        r"""`0 < \pi < 1` makes a variable of a letter that is a constant by default."""
        members = split(row, ORDERS | {"=", r"\ne"})[0]
        letters = [text_of(member) for member in members if names_in(member)]
        if len(members) > 1 and letters in (["e"], [r"\pi"], [r"\Gamma"], ["I"], ["T"], ["E"]):
            self._add((Role.VARIABLE, letters[0]))
