"""Where one member of a chain repeats a stretch of another but for one mark: a sign, a number, a power or a root."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from verify.syntax.layout import Form, Node, Row, text_of
from verify.syntax.layout.nodes import ARGUMENTS
from verify.syntax.layout.vocabulary import RELATIONS

Marks = tuple[str, ...]

_TRANSPOSES = ("T", r"\top", r"\intercal", r"\mathrm{T}")
_ROOT = "√"
_LITTLE, _MUCH = 2, 10  # names, numbers and signs in common


class Variance(NamedTuple):
    """One mark in which a copy differs from its source. Either of the two may be empty."""

    place: int
    written: str
    meant: str
    before: Marks  # what the two have in common just before it
    after: Marks

    @property
    def context(self) -> int:
        return _ink(self.before) + _ink(self.after)

    @property
    def change(self) -> tuple[int, str, str]:
        return self.place, self.written, self.meant

    @property
    def is_telling(self) -> bool:
        """Another number in a subscript mostly names another thing."""
        opening = _opening(self.before)
        is_label = opening > 0 and self.before[opening - 1] == "_" and self.written.isdigit()
        return self.context >= _LITTLE and not is_label

    def is_changed_back(self, later: "Variance") -> bool:
        """Whether the next member too has the other mark, in so long a stretch that no rule is likely to be at work."""
        are_within = all(one.is_telling and one._is_within for one in (self, later))
        return are_within and self.context + later.context >= _MUCH and bool(self.meant)

    @property
    def _is_within(self) -> bool:
        closing = _opening(tuple({"(": ")", ")": "("}.get(mark, mark) for mark in reversed(self.after)))
        return bool(_ink(self.before) and _ink(self.after)) or min(_opening(self.before), closing) >= 0

    @property
    def wording(self) -> str:
        if not self.written:
            return f"It lacks the `{self.meant}` that the members before and after it have"
        return f"It has `{self.written}` where the members before and after it have `{self.meant}`"

    def undone(self, copy: Marks) -> Marks:
        return (*copy[: self.place], *[self.meant] * bool(self.meant), *copy[self.place + bool(self.written) :])


@lru_cache(maxsize=1 << 8)
def marks_of(row: Row) -> Marks:
    """Each term has its sign, and brackets that only group are all alike."""
    return (*_marks(row),)


def _marks(row: Row) -> Iterator[str]:
    opens = True
    for node in row:
        if opens and node.sign not in ("+", "-"):
            yield "+"
        opens = node.sign in RELATIONS or node.sign == ","
        if node.sign not in (r"\cdot", "."):
            yield from _of_node(node)


def _of_node(node: Node) -> Iterator[str]:
    if node.command == r"\sqrt" and len(node.args) == 1:
        yield from (_ROOT, *marks_of(node.inside)[1:])
    elif node.name or node.form is Form.TEXT or not node.args:
        yield node.bare.latex
    else:
        yield from [node.text] * (node.bracket not in ARGUMENTS)
        for inner in node.args:
            yield from ("(", *marks_of(inner), ")")
    yield from ("_", "(", *marks_of(node.sub), ")") if node.sub else ()
    yield from "'" * node.primes
    if (power := text_of(node.sup)) in _TRANSPOSES or power.isdigit():
        yield from [f"^{power}" if power.isdigit() else "^T"]
    elif node.sup:
        yield from ("^", "(", *marks_of(node.sup), ")")


def variances(copy: Marks, source: Marks) -> list[Variance]:
    """Those with most in common first. What the copy has there is rarer in the source, and conversely."""
    found: dict[tuple[int, str, str], Variance] = {}
    places: dict[str, list[int]] = {}
    for place, mark in enumerate(source):
        places.setdefault(mark, []).append(place + 1)
    for place in range(len(copy) + 1):
        for start in places.get(copy[place - 1], ()) if place else (0,):
            for written, meant in _changes(copy[place : place + 1], source[start : start + 1]):
                before = _common(copy[:place][::-1], source[:start][::-1])[::-1]
                after = _common(copy[place + bool(written) :], source[start + bool(meant) :])
                one = Variance(place, written, meant, before, after)
                if one.context > (found.get(one.change, _NONE).context):
                    found[one.change] = one
    kept = (one for one in found.values() if _is_exchanged(one, copy, source))
    return sorted(kept, key=lambda one: -one.context)


_NONE = Variance(0, "", "", (), ())


def _changes(ours: Marks, theirs: Marks) -> Iterator[tuple[str, str]]:
    written, meant = (*ours, "")[0], (*theirs, "")[0]
    if written != meant:
        if _kind(written) == _kind(meant) != "":
            yield written, meant
        elif _kind(meant) in ("power", "root"):
            yield "", meant
        elif _kind(written) in ("power", "root"):
            yield written, ""


def _kind(mark: str) -> str:
    if mark in ("+", "-", _ROOT):
        return "root" if mark == _ROOT else "sign"
    return "number" if mark.isdigit() else "power" if mark[:1] == "^" and mark[1:] else ""


def _is_exchanged(one: Variance, copy: Marks, source: Marks) -> bool:
    def surplus(mark: str) -> int:
        stretch = " ".join(("", *one.before, *[mark] * bool(mark), *one.after, ""))
        ours, theirs = (" ".join(("", *marks, "")).count(stretch) for marks in (copy, source))
        return ours - theirs

    return surplus(one.written) > 0 > surplus(one.meant) or (
        # Without its last mark, a stretch is found wherever it is with it.
        not (one.after and one.written and one.meant) and surplus(one.written) - surplus(one.meant) > 0
    )


def _common(first: Marks, second: Marks) -> Marks:
    return tuple(pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def _ink(marks: Marks) -> int:
    return sum(mark not in ("(", ")", "+", "_", "^", ",") for mark in marks)


def _opening(marks: Marks) -> int:
    """The place of the last bracket that is still open at their end, or −1."""
    depth = 0
    for place in reversed(range(len(marks))):
        if (depth := depth + (marks[place] == ")") - (marks[place] == "(")) < 0:
            return place
    return -1
