"""What stands under sup, inf, max, min or argmin: the variables, and an interval or a condition for them."""

from collections.abc import Sequence

from verify.elaborate.formula import atoms, logic
from verify.elaborate.formula.reader import Reader, joined_by, stop
from verify.elaborate.formula.sets import space
from verify.kernel.logic import within
from verify.operators import conditions, loose_shape
from verify.syntax.layout import Node, Row, is_name, listed, split, text_of
from verify.syntax.layout.nodes import BARS, DOUBLE_BARS, SQUARE
from verify.syntax.layout.vocabulary import ORDERS, RELATIONS
from verify.syntax.tokens import Unreadable
from verify.terms import SCALAR, Kind, Shape, Symbol, Term

_THICK = ("lt", "le", "gt", "ge")


class Region:
    def __init__(self, reader: Reader, node: Node) -> None:
        self._reader, self._node = reader, node
        self._limits: Sequence[Term] = ()
        self._conditions: list[Term] = []
        self.variables: dict[str, Symbol] = {}
        try:
            self._read(node.sub)
        except Unreadable:
            # Under any other condition, the variables are the names that it starts with.
            members, signs = split(node.sub, (*RELATIONS, ":", ";", r"\mid"))
            is_set = [sign.sign for sign in signs] == [r"\in"]
            if reader.context.stated and not is_set:
                raise
            self._name(members[0])
            self._limits, self._conditions = atoms.ends_of(reader, members[1] if is_set else node.sub), []

    def _name(self, subject: Row, shape: Shape = SCALAR) -> None:
        parts, reader = listed(subject), self._reader
        if not all(map(is_name, parts)) or (len(parts) > 1 and self._node.word.startswith("arg")):
            raise stop("the variable of {} was not understood", self._node)
        shapes = (loose_shape(reader.formula(part)) if shape == SCALAR else shape for part in parts)
        self.variables = {
            text_of(part): reader.placeholder(text_of(part), own) for part, own in zip(parts, shapes, strict=True)
        }

    def _read(self, script: Row) -> None:
        reader = self._reader
        (head, *_), colons = split(script, (":", r"\mid"))
        condition = script[len(head) + 1 :] if colons else ()
        members, signs = split(head, RELATIONS)
        match [sign.sign for sign in signs], members:
            case [], [subject]:
                self._name(subject)
            case [r"\le", r"\le"], [low, subject, high] if not condition:
                self._name(subject)
                self._limits = reader.formula(low), reader.formula(high)
            case [r"\in"], [subject, (ends,)] if (
                ends.bracket == SQUARE and len(listed(ends.inside)) == 2 and not (ends.sup or condition)
            ):
                self._name(subject)
                self._limits = [*map(reader.formula, listed(ends.inside))]
            case [r"\in"], [subject, region]:
                of = space(reader, region)
                self._name(subject, of.shape)
                if of.kind is not Kind.REAL:
                    raise stop("the range of {} was not understood", self._node)
                self._conditions = [one for x in self.variables.values() for one in of.conditions(x)]
            case _, _ if not condition and all(sign.sign in (*ORDERS, "=", r"\ne") for sign in signs):
                self._name(_subject(members))
                condition = head
            case _:
                raise stop("the range of {} was not understood", self._node)
        if condition:
            with reader.binding(self.variables, moving=True):
                self._conditions.append(logic.conjunction(reader, condition))
        if len(self.variables) > 1 and any(len(one.free & {*self.variables.values()}) > 1 for one in self._conditions):
            raise stop("the range of {} was not understood", self._node)

    def closed(self, op: str, body: Term) -> Term:
        """The range leaves out where the body is undefined, so that simplifying that does not widen it."""
        for x in reversed(self.variables.values()):
            needs = [one for one in conditions(body) if x in one.free and one.op in _THICK]
            own = [one for one in self._conditions if x in one.free]
            is_unknown = any(symbol.opaque for end in self._limits for symbol in end.free)
            if (own or needs) and not is_unknown:
                condition = joined_by("and", [*dict.fromkeys((*within(x, self._limits), *own, *needs))])
                body = self._reader.close(op, x, body, self._reader.close("lambda", x, condition))
            else:
                body = self._reader.close(op, x, body, *self._limits)
        return body


def _subject(members: Sequence[Row]) -> Row:
    """The x of 0 < x < 1, of x > 0, and of ‖x − c‖ ≤ r."""
    side = members[len(members) > 2]
    return side[0].inside[:1] if len(side) == 1 and side[0].bracket in (BARS, DOUBLE_BARS) else side
