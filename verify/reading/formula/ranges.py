"""What stands under and over a large operator: its indices, their ranges, and conditions on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from verify.reading.formula.ellipses import DOTS
from verify.reading.formula.indices import INDEX_LETTERS, is_counter
from verify.reading.formula.reader import Reader, shifted, stop
from verify.reading.formula.sets import space
from verify.reading.layout import Form, Node, Row, grouped, has_sign, listed, names_in, split, text_of, walk
from verify.reading.layout.nodes import CURLY, EVALUATION
from verify.reading.layout.vocabulary import BIG, RELATIONS
from verify.reading.tokens import Unreadable
from verify.terms import INFINITY, ONE, Kind, Role, Symbol, Term, apply

DIFFERENTIALS = ("d", r"\mathrm{d}")
_BINDING_WORDS = ("max", "min", "sup", "inf", "lim", "argmax", "argmin")
_RISING, _FALLING = ("<", r"\le"), (">", r"\ge")


@dataclass
class Index:
    name: str
    variable: Symbol
    value: Term  # what the name stands for: the variable, or the element of a set that the variable counts to
    low: Term | None = None
    high: Term | None = None
    elements: tuple[Term, ...] = ()
    is_whole: bool = False  # it takes every value that it can


def free_in(row: Row, name: str) -> bool:
    for place, node in enumerate(row):
        if (node.sign in BIG or node.word in _BINDING_WORDS) and name in _leading_names(node.sub):
            return free_in(node.sup, name)
        if (
            node.sign == r"\int"
            and node.sub
            and any(d.name in DIFFERENTIALS and x.name == name for d, x in pairwise(row[place:]))
        ):
            return free_in(node.sub + node.sup, name)
        if node.bracket == EVALUATION and name in _leading_names(node.sub):
            continue
        if name in (node.name, node.latex if node.name and node.sub else "") or any(
            free_in(inner, name) for inner in node.rows
        ):
            return True
    return False


def _leading_names(script: Row) -> list[str]:
    """The names that a script would bind, were none of them bound already."""
    members, signs = split(script, RELATIONS | {":"})
    inner = (
        members[1:-1] if len(signs) > 1 and all(sign.sign in (*_RISING, *_FALLING) for sign in signs) else members[:1]
    )
    return [text_of(part) for member in inner for part in listed(member) if _is_name(part)]


def _is_name(row: Row) -> bool:
    return len(row) == 1 and bool(row[0].name)


def ranges_of(reader: Reader, node: Node, body: Row) -> tuple[list[Index], list[Row]]:
    if not node.sub or (len(node.sub) == 1 and node.sub[0].form is Form.NUMBER):
        index = _new(reader, _unwritten_index(reader, node, body))
        index.low = reader.formula(node.sub) if node.sub else None
        index.high = _high(reader, node.sup) if node.sup else None
        return [index], []
    if node.sub[0].form is Form.TEXT and node.sub[0].text == "all":
        node = node.scripted(node.sub[1:], node.sup)
    (head, *_), colons = split(node.sub, (":", r"\mid"))
    conditions = [node.sub[len(head) + 1 :]] if colons else []
    if colons and colons[0].sign == r"\mid" and not has_sign(conditions[0], RELATIONS):
        raise stop("a sum over divisors, {}, is not read", node)
    indices: list[Index] = []
    for clause in _clauses(head):
        known = {index.name: index.value for index in indices}
        with reader.binding(known):
            found, rest = _clause(reader, clause, node, body, known)
        indices += found
        conditions += rest
    if not indices:
        raise stop("no index was found under {}", node)
    for index in indices:
        if node.sup and index.high in (None, INFINITY):
            index.high = _high(reader, node.sup)
            index.low = index.low or ONE
    return indices, conditions


def _clauses(row: Row) -> list[Row]:
    r"""Split at commas, keeping `i, j = 1` and `i = 1, \dots, n` whole."""
    clauses: list[Row] = []
    comma = Node(Form.SIGN, ",")
    for part in listed(row):
        is_open = bool(clauses) and not has_sign(clauses[-1], RELATIONS)
        is_range = (
            bool(clauses)
            and not has_sign(part, RELATIONS)
            and has_sign(clauses[-1], ("=",))
            and not any(n.form is Form.TEXT for n in part)
        )
        is_pair = (
            bool(clauses)
            and has_sign(part, _RISING)
            and has_sign(clauses[-1], _RISING)
            and _is_name(split(part, _RISING)[0][0])
            and len(split(clauses[-1], _RISING)[1]) == 1
            and not _is_name(split(clauses[-1], _RISING)[0][0])
        )
        if is_open or is_range or is_pair:
            clauses[-1] += (comma, *part)
        else:
            clauses.append(part)
    return clauses


def _new(reader: Reader, name: str) -> Index:
    variable = reader.placeholder(name, kind=Kind.INTEGER)
    return Index(name, variable, variable)


def _high(reader: Reader, row: Row) -> Term:
    return reader.want(reader.formula(row), Kind.NATURAL)


def _low(reader: Reader, row: Row) -> Term:
    return reader.want(reader.formula(row), Kind.INTEGER)


def _unwritten_index(reader: Reader, node: Node, body: Row) -> str:
    lowered = {name for inner in walk(body) if inner.name for name in names_in(inner.sub)}
    letters = [name for name in sorted(lowered & INDEX_LETTERS) if not reader.knows(name) and free_in(body, name)]
    if len(letters) != 1:
        raise stop("{} has no index", node)
    return letters[0]


def _clause(reader: Reader, row: Row, node: Node, body: Row, known: dict[str, Term]) -> tuple[list[Index], list[Row]]:
    members, signs = split(row, RELATIONS)
    texts = [sign.sign for sign in signs]
    subjects = [text_of(part) for part in listed(members[0]) if _is_name(part)]
    is_named = len(subjects) == len(listed(members[0])) and not known.keys() & subjects
    if known and (names_in(row) - {"n"} <= known.keys() or (not is_named and len(signs) < 2)):
        return [], [row]
    if is_named and not signs:
        if len(subjects) == 1 and len(members[0]) == 1 and node.sup:
            return [_new(reader, subjects[0])], []
        return [_over_all(reader, name, body) for name in subjects], []
    if not signs and all(inner.name in INDEX_LETTERS and not inner.has_scripts for inner in row):
        return [_over_all(reader, inner.name, body) for inner in row], []
    if is_named and texts == ["="]:
        return [_from(reader, name, members[1]) for name in subjects], []
    if is_named and texts == [r"\in"]:
        return [_within(reader, name, members[1], body) for name in subjects], []
    if texts == [r"\ne"] and is_named:
        other = text_of(members[1])
        is_pair = other in INDEX_LETTERS and not reader.knows(other) and free_in(body, other)
        fresh = [name for name in subjects if name not in reader.locals] or [other]
        if is_pair and fresh != [other]:
            options = {"both": f"`{node.latex}` runs over both letters", "first": f"`{other}` is fixed"}
            fresh += [other] if reader.choose(f"range {text_of(row)}", options) == "both" else []
        return [_over_all(reader, name, body) for name in fresh], [row]
    if len(texts) == 3 and texts[1] == r"\ne" and texts[0] in _RISING and texts[2] in _RISING:
        pair = (*members[1], Node(Form.SIGN, ","), *members[2])
        return _ordered(reader, [members[0], pair, members[3]], texts[::2], node, body), [
            (*members[1], signs[1], *members[2])
        ]
    if texts and all(text in _RISING for text in texts):
        return _ordered(reader, members, texts, node, body), []
    if texts and all(text in _FALLING for text in texts):
        flipped = ["<" if text == ">" else r"\le" for text in reversed(texts)]
        return _ordered(reader, members[::-1], flipped, node, body, is_turned=True), []
    if known:
        return [], [row]
    raise stop("the range under {} was not understood", node)


def _from(reader: Reader, name: str, start: Row) -> Index:
    index = _new(reader, name)
    if has_sign(start, (DOTS, ",")):
        return _within(reader, name, (grouped(start, CURLY),), ())
    index.low = _low(reader, start)
    return index


def _ordered(
    reader: Reader, members: list[Row], signs: list[str], node: Node, body: Row, is_turned: bool = False
) -> list[Index]:
    r"""`1 \le i < j \le n`, `i < j`, `k \ge 0`."""

    def is_index(place: int) -> bool:
        names = [text_of(part) for part in listed(members[place]) if _is_name(part)]
        if len(names) != len(listed(members[place])):
            return False
        if 0 < place < len(members) - 1:
            return True
        is_subject = len(members) == 2 and place == int(is_turned)
        is_new = names[0] not in reader.locals and not is_counter(reader, names[0])
        return (is_subject and names[0] not in reader.locals) or (
            is_new and names[0] in tuple("ijkl") and free_in(body, names[0])
        )

    places = [place for place in range(len(members)) if is_index(place)]
    if not places or places != list(range(places[0], places[-1] + 1)):
        raise stop("the range under {} was not understood", node)
    high = _high(reader, members[-1]) if places[-1] < len(members) - 1 else None
    high = shifted(high, -(signs[-1] == "<")) if high is not None else None
    low = _low(reader, members[0]) if places[0] else None
    is_endless = (
        high is None
        and len(places) == 1
        and (low is None or not any("#" in s.name for s in low.free))
        and not any(
            names_in(inner.sub) & {text_of(members[places[0]])}
            and not is_counter(reader, inner.name)
            and reader.knows(inner.name)
            for inner in walk(body)
        )
    )
    indices = []
    for place in places:
        for part in listed(members[place]):
            index = _new(reader, text_of(part))
            index.low = shifted(low, signs[place - 1] == "<") if low is not None else None
            index.high = INFINITY if is_endless else high
            indices.append(index)
        low = indices[-1].variable
    if (
        indices[0].low is None
        and high is not None
        and not any(text_of(members[places[0]]) in names_in(inner.sub) for inner in walk(body))
    ):
        reader.guess(f"`{node.latex}` starts at 1")
        indices[0].low = ONE
    return indices


def _counts(name: str, body: Row) -> bool:
    return name in INDEX_LETTERS or any(name in names_in(inner.sub) for inner in walk(body) if not inner.sign)


def _over_all(reader: Reader, name: str, body: Row) -> Index:
    index = _new(reader, name) if _counts(name, body) else _over_set(reader, name, rf"\mathcal{{V}}_{{{name}}}", body)
    index.is_whole = True
    return index


def _within(reader: Reader, name: str, row: Row, body: Row) -> Index:
    try:
        within = space(reader, row)
    except Unreadable:
        if not (row and row[0].name):
            raise
        index = _over_set(reader, name, text_of(row), body, sorted(names_in(row) & reader.locals.keys()))
        index.is_whole = row[0].name.startswith(r"\math") or row[0].name in (r"\Omega", r"\Theta")
        return index
    index = _new(reader, name)
    if within.elements and len(within.elements) <= 20:
        index.elements = within.elements
    elif within.extent:
        index.low, index.high = within.extent
    else:
        raise stop("{} is not a range of integers or a short list", row)
    return index


def _over_set(reader: Reader, name: str, title: str, body: Row, bound: Sequence[str] = ()) -> Index:
    """A set of which nothing is known is a list of unknown elements."""
    index = _new(reader, "k" if "k" not in names_in(body) else name)
    kind = Kind.NATURAL if _counts(name, body) else Kind.REAL
    elements = Symbol(title, reader.shape_for(name), kind, Role.FAMILY, opaque=True)
    reader.guess(rf"{name} \text{{ runs over a finite set }} {title}")
    size = Symbol(rf"\left|{title}\right|", kind=Kind.NATURAL, role=Role.FUNCTION if bound else Role.VARIABLE)
    outer = [reader.local(letter) for letter in bound]
    element = apply("member", elements, *outer, index.variable)
    return Index(name, index.variable, element, ONE, apply("call", size, *outer) if bound else size)
