"""What stands under and over a large operator: its indices, their ranges, and conditions on them."""

from dataclasses import dataclass

from verify.elaborate.formula.dots.ellipses import DOTS
from verify.elaborate.formula.naming.indices import INDEX_LETTERS, blanked, is_counter
from verify.elaborate.formula.reader import Reader, has_placeholder, shifted, stop
from verify.elaborate.formula.sets import space
from verify.syntax.layout import Form, Node, Row, free_in, grouped, has_sign, is_name, listed, names_in, split
from verify.syntax.layout.nodes import CURLY, text_of, walk
from verify.syntax.layout.vocabulary import RELATIONS
from verify.syntax.tokens import Unreadable
from verify.terms import INFINITY, ONE, Kind, Role, Symbol, Term, apply

_RISING = ("<", r"\le")
_TURNED = {">": "<", r"\ge": r"\le"}
_COMMA = Node(Form.SIGN, ",")
_MAX_LISTED = 20  # elements of a set that is summed term by term


@dataclass
class Index:
    name: str
    variable: Symbol
    value: Term  # what the name stands for: the variable, or the element of a set that the variable counts to
    low: Term | None = None
    high: Term | None = None
    elements: tuple[Term, ...] = ()
    is_whole: bool = False  # it takes every value that it can


class Ranges:
    """The scripts of one operator, read. `body` is the product that follows it."""

    def __init__(self, reader: Reader, node: Node, body: Row) -> None:
        self.reader, self.node, self.body = reader, node, body
        self.indices: list[Index] = []
        self.conditions: list[Row] = []
        self.others: dict[str, Term] = {}  # the further letters of a tuple, which the one index counts too
        script = node.sub[1:] if node.sub and node.sub[0].latex == r"\text{ all }" else node.sub
        if len(script) <= 1 and not is_name(script):
            self._add(self._unwritten()).low = self._low(script) if script else None
        else:
            try:
                self._read(script)
            except Unreadable:
                if reader.context.stated or node.sup or not self._over_anything(script):
                    raise
        for index in self.indices if node.sup else ():
            if index.elements:
                raise stop("{} has both a list of values and an upper limit", node)
            if index.high in (None, INFINITY):
                end = node.sup[2:] if text_of(node.sup[:2]) == f"{index.name} =" else node.sup
                index.low, index.high, index.is_whole = index.low or ONE, self._high(end), False

    def _read(self, script: Row) -> None:
        (head, *_), colons = split(script, (":", r"\mid"))
        if colons:
            condition = script[len(head) + 1 :]
            if is_name(head) and colons[0].sign == r"\mid" and not has_sign(condition, RELATIONS):
                divisor = self._add(text_of(head))
                divisor.low, divisor.high = ONE, self._high(condition)
                self.conditions.append(script)
                return
            self.conditions.append(condition)
        for clause in _clauses(head):
            with self.reader.binding({index.name: index.value for index in self.indices}):
                self._clause(clause)

    def _over_anything(self, script: Row) -> bool:
        r"""`(i, j) \in E`, `S \subseteq [n]` or `\|k\|_1 = n`: its letters run over a set known only by that text."""
        head = split(script, RELATIONS | {":", r"\mid"})[0][0]
        written = _names(head[0].inside if len(head) == 1 and head[0].bracket else head)
        names = [name for name in dict.fromkeys(written) if name not in self.reader.locals]
        if not names or any(node.sup for node in walk(head)) or not any(free_in(self.body, name) for name in names):
            return False
        self.indices, self.conditions = [], []
        index = self._over_set(names[0], (grouped(script, CURLY),))
        family, *places = index.value.children
        assert isinstance(family, Symbol)
        for name in names[1:]:
            self.others[name] = apply("member", self._elements(name, f"{family.name}_{{{name}}}"), *places)
        return True

    def _clause(self, row: Row) -> None:
        members, between = split(row, RELATIONS)
        signs = [sign.sign for sign in between]
        known = {index.name for index in self.indices}
        subjects = _names(members[0]) if known.isdisjoint(_names(members[0])) else []
        if known and (names_in(row) <= known | {"n"} or (not subjects and len(signs) < 2)):
            self.conditions.append(row)
        elif not signs and (subjects or all(node.latex in INDEX_LETTERS for node in row)) and row:
            for name in subjects or [node.name for node in row]:
                self._over_all(name)
        elif subjects and signs in (["="], [r"\in"]):
            for name in subjects:
                self._ranging(name, signs[0], members[1])
        elif subjects and signs == [r"\ne"]:
            self._unequal(subjects, text_of(members[1]))
            self.conditions.append(row)
        elif len(signs) == 3 and signs[1] == r"\ne" and signs[0] in _RISING and signs[2] in _RISING:
            self._ordered([members[0], (*members[1], _COMMA, *members[2]), members[3]], signs[::2])
            self.conditions.append((*members[1], between[1], *members[2]))
        elif signs and all(sign in _RISING for sign in signs):
            self._ordered(members, signs)
        elif signs and all(sign in _TURNED for sign in signs):
            self._ordered(members[::-1], [_TURNED[sign] for sign in reversed(signs)], subject=1)
        else:
            raise stop("the range under {} was not understood", self.node)

    def _add(self, name: str) -> Index:
        variable = self.reader.placeholder(name, kind=Kind.INTEGER)
        self.indices.append(Index(name, variable, variable))
        return self.indices[-1]

    def _low(self, row: Row) -> Term:
        return self.reader.want(self.reader.formula(row), Kind.INTEGER)

    def _high(self, row: Row) -> Term:
        return self.reader.want(self.reader.formula(row), Kind.NATURAL)

    def _indexed_by(self, name: str) -> list[Node]:
        return [node for node in walk(self.body) if not node.sign and name in names_in(node.sub)]

    def _is_loose(self, name: str) -> bool:
        return name in INDEX_LETTERS and not self.reader.knows(name) and free_in(self.body, name)

    def _unwritten(self) -> str:
        loose = [name for name in sorted(INDEX_LETTERS) if self._is_loose(name)]
        letters = [name for name in loose if self._indexed_by(name)]
        if not letters and self.node.sub and self.node.sup:
            letters = [name for name in loose if name not in names_in(self.node.sub + self.node.sup)]
        if len(letters) != 1:
            raise stop("{} has no index", self.node)
        return letters[0]

    def _over_all(self, name: str) -> None:
        if name in INDEX_LETTERS or self.node.sup or self._indexed_by(name):
            self._add(name).is_whole = True
        else:
            self._over_set(name, (Node(Form.NAME, rf"\mathcal{{V}}_{{{name}}}"),)).is_whole = True

    def _unequal(self, subjects: list[str], other: str) -> None:
        r"""`j \ne i`, where either letter may be bound outside, or neither."""
        names = [name for name in subjects if name not in self.reader.locals] or [other]
        if other not in names and self._is_loose(other):
            options = {"both": f"`{self.node.latex}` runs over both letters", "first": f"`{other}` is fixed"}
            names += [other] if self.reader.choose(f"range {self.node.latex}", options) == "both" else []
        for name in names:
            self._over_all(name)

    def _ranging(self, name: str, sign: str, row: Row) -> None:
        if sign == "=" and not has_sign(row, (DOTS, ",")):
            self._add(name).low = self._low(row)
            return
        try:
            within = space(self.reader, (grouped(row, CURLY),) if sign == "=" else row)
        except Unreadable:
            if sign == "=" or not (row and row[0].name):
                raise
            index = self._over_set(name, row)
            index.is_whole = row[0].name.startswith((r"\math", r"\Omega", r"\Theta"))
            return
        index = self._add(name)
        if 0 < len(within.elements) <= _MAX_LISTED:
            index.elements = within.elements
        elif within.extent:
            index.low, index.high = within.extent
        else:
            raise stop("{} is not a range of integers or a short list", row)

    def _over_set(self, name: str, row: Row) -> Index:
        """A set of which nothing is known is a list of unknown elements. It may vary with bound variables."""
        reader, (title, places) = self.reader, blanked(self.reader, row)
        outer = [*map(reader.formula, places)]
        size = Symbol(rf"\left|{title}\right|", kind=Kind.NATURAL, role=Role.FUNCTION if outer else Role.VARIABLE)
        reader.guess(f"`{name}` runs over a finite set `{text_of(row)}`")
        k = reader.placeholder(name if "k" in names_in(self.body) else "k", kind=Kind.INTEGER)
        element = apply("member", self._elements(name, title), *outer, k)
        self.indices.append(Index(name, k, element, ONE, apply("call", size, *outer) if outer else size))
        return self.indices[-1]

    def _elements(self, name: str, title: str) -> Symbol:
        kind = Kind.NATURAL if name in INDEX_LETTERS or self._indexed_by(name) else Kind.REAL
        return Symbol(title, self.reader.shape_for(name), kind, Role.FAMILY, opaque=True)

    def _ordered(self, members: list[Row], signs: list[str], subject: int = 0) -> None:
        r"""`1 \le i < j \le n`, `i < j`, `k \ge 0`. Of two members, the one at `subject` was written first."""
        last = len(members) - 1
        places = [
            at for at, row in enumerate(members) if self._is_index(row, 0 < at < last, (at, last) == (subject, 1))
        ]
        if not places or places != [*range(places[0], places[-1] + 1)]:
            raise stop("the range under {} was not understood", self.node)
        low = self._low(members[0]) if places[0] else None
        high = shifted(self._high(members[last]), -(signs[-1] == "<")) if places[-1] < last else None
        indexed = self._indexed_by(text_of(members[places[0]]))
        if high is None and len(places) == 1 and low is not None and not has_placeholder(low):
            high = None if any(self.reader.knows(node.name) for node in indexed) else INFINITY
        if low is None and high is not None and not indexed:
            self.reader.guess(f"`{self.node.latex}` starts at 1")
        for place in places:
            start = shifted(low, signs[place - 1] == "<") if low is not None else ONE if high and not indexed else None
            for name in _names(members[place]):
                index = self._add(name)
                index.low, index.high, low = start, high, index.variable

    def _is_index(self, member: Row, is_inner: bool, is_subject: bool) -> bool:
        if not (names := _names(member)):
            return False
        is_new = names[0] in tuple("ijkl") and self._is_loose(names[0]) and not is_counter(self.reader, names[0])
        return is_inner or is_new or (is_subject and names[0] not in self.reader.locals)


def _names(row: Row) -> list[str]:
    """Those of a list of names; none of anything else."""
    parts = listed(row)
    return [*map(text_of, parts)] if all(map(is_name, parts)) else []


def _clauses(row: Row) -> list[Row]:
    first, *rest = listed(row)
    clauses = [first]
    for part in rest:
        if _goes_on(clauses[-1], part):
            clauses[-1] += (_COMMA, *part)
        else:
            clauses.append(part)
    return clauses


def _goes_on(clause: Row, part: Row) -> bool:
    r"""Whether a comma is inside one clause: `i, j = 1`, `i = 1, \dots, n` or `1 \le i, j \le n`."""
    members, signs = split(clause, RELATIONS)
    if not signs:
        return True
    if not has_sign(part, RELATIONS):
        return signs[0].sign == "=" and all(node.form is not Form.TEXT for node in part)
    return len(signs) == 1 and signs[0].sign in _RISING and not is_name(members[0]) and has_sign(part, _RISING)
