"""Limits, and evaluation at a point or between two."""

from verify.elaborate.formula.binders.derivatives import following
from verify.elaborate.formula.naming.indices import is_counter
from verify.elaborate.formula.reader import Cursor, Reader, stop
from verify.elaborate.formula.shapes import total
from verify.operators import is_infinite, loose_shape
from verify.syntax.layout import Node, Row, free_in, has_sign, is_name, listed, names_in, split, text_of, walk
from verify.syntax.layout.nodes import CURLY, EVALUATION, ROUND, SQUARE
from verify.syntax.layout.vocabulary import ADDITIVE
from verify.terms import ZERO, Kind, Term, as_term

_ARROWS = {r"\to": 0, r"\downarrow": 1, r"\uparrow": -1}
_SIDES = {"+": 1, "-": -1}


def limit(reader: Reader, cursor: Cursor) -> Term | None:
    node = cursor.peek()
    if node.word in ("limsup", "liminf"):
        raise stop("{} is not read", node)
    if node.word != "lim":
        return None
    cursor.take()
    parts, arrows = split(node.sub, _ARROWS)
    if len(arrows) != 1 or not is_name(parts[0]) or not parts[1]:
        raise stop(r"the limit {} is not of the form `\lim_{x \to a}`", node)
    letter, (target, side) = text_of(parts[0]), _sided(parts[1])
    point = reader.formula(target)
    is_sequence = is_infinite(point) and _counts(reader, letter, cursor.term_at(cursor.index))
    variable = reader.placeholder(letter, kind=Kind.INTEGER if is_sequence else Kind.REAL)
    is_free_outside = reader.knows(letter)
    with reader.binding({letter: variable}, moving=True):
        terms = [following(reader, cursor, node)]
        while not is_free_outside and cursor.peek().sign in ADDITIVE:
            row = cursor.term_at(cursor.index + 1)
            if not free_in(row, letter) or not reader.reaches((node,), row, usually=True):
                break
            terms.append(reader.addend(cursor))
    side = 0 if is_infinite(point) else side or _ARROWS[arrows[0].sign]
    return reader.close("limit", variable, total(terms), point, as_term(side))


def _sided(target: Row) -> tuple[Row, int]:
    """The point of `0^+`, `0_+`, `0+`, `+0` or `1-0`, and its side."""
    *before, last = target
    if before and before[-1].sign in _SIDES and last.latex == "0":
        return tuple(before[:-1]) or (last,), _SIDES[before[-1].sign]
    if before and last.sign in _SIDES:
        return tuple(before), _SIDES[last.sign]
    for script, rest in ((last.sup, last.without_sup), (last.sub, last.without_sub)):
        if text_of(script) in _SIDES:
            return (*before, rest), _SIDES[text_of(script)]
    return target, 0


def _counts(reader: Reader, letter: str, body: Row) -> bool:
    if reader.knows(letter):
        return is_counter(reader, letter)
    scripts = (node.sup if node.sign == r"\sum" else node.sub for node in walk(body) if node.sign != r"\int")
    return letter in tuple("nmkjN") or any(letter in names_in(script) for script in scripts)


def is_evaluation(node: Node) -> bool:
    if node.bracket not in (SQUARE, ROUND, CURLY) or has_sign(node.inside, (",",)):
        return node.bracket == EVALUATION
    if has_sign(node.sub, ("=",)):
        is_sequence = node.bracket != SQUARE and node.sub[0].name in tuple("ijkn") and text_of(node.sub[1:]) == "= 1"
        return not (is_sequence and node.sup)
    # `(Ax)_i^2` is the square of an entry, and `[x]_+^2` that of a positive part.
    is_index = all(inner.name in tuple("ijkl") or inner.sign in (",", "+") for inner in node.sub)
    return bool(node.sup) and not is_index


def covers_all(reader: Reader, row: Row) -> bool:
    """Whether the bar that ends `x^2 + x |_a^b` evaluates the whole sum, as it must if x is to go."""
    if row[-1].sign != r"\rvert" or not row[-1].sup or has_sign(row[:-1], (r"\rvert", r"\int")):
        return False
    terms = [term for term in split(row[:-1], ADDITIVE)[0] if term]
    is_shared = len(terms) > 1 and not names_in(terms[0]).isdisjoint(names_in(terms[-1]))
    return is_shared and reader.reaches(row[-1:], terms[0], usually=True)


def evaluated_before(reader: Reader, cursor: Cursor, start: int, bar: Node) -> Term:
    """A bar with no partner evaluates the product before it, which begins at `start`."""
    if start > 1 and cursor.row[start - 1].sign in ADDITIVE:
        reader.guess(f"the bar `{bar.latex}` covers only the term before it")
    return evaluated(reader, cursor.row[start : cursor.index - 1], bar)


def evaluated(reader: Reader, row: Row, node: Node) -> Term:
    """`[F]_a^b`, and `F|_{x=a}`."""
    if not node.sub:
        raise stop("the bar of {} says nothing of where to evaluate", node)
    ends = [[split(part, ("=",))[0] for part in listed(script)] for script in (node.sub, node.sup) if script]
    named = dict.fromkeys(text_of(sides[0]) for end in ends for sides in end if len(sides) == 2)
    letters = [*named] or [_running(reader, row, node)]
    values = [[reader.formula(sides[-1]) for sides in end] for end in ends]
    if any(len(end) != len(letters) for end in values):
        raise stop("the limits of {} were not understood", node)
    variables = [reader.placeholder(name, loose_shape(value)) for name, value in zip(letters, values[0], strict=True)]
    with reader.binding(dict(zip(letters, variables, strict=True)), moving=True):
        body = reader.formula(row)

    def at(end: list[Term]) -> Term:
        if len(end) == 1 and is_infinite(end[0]):
            return reader.close("limit", variables[0], body, end[0], ZERO)
        return reader.substituted(body, dict(zip(variables, end, strict=True)))

    return at(values[0]) if len(values) == 1 else at(values[1]) - at(values[0])


def _running(reader: Reader, row: Row, node: Node) -> str:
    """The variable of an evaluation that names none: that of the integrals nearby, or the likeliest letter."""
    present = {inner.name for inner in walk(row) if inner.name and not inner.word and not inner.sub} - {"e", r"\pi"}
    integrated = [name for name in reader.context.integrated if name in present]
    if len(integrated or present) == 1:
        return min(integrated or present)
    if not present:
        raise stop("{} has no variable", node)
    order = dict.fromkeys(name for name in (*integrated, *"xtuyzsvwr", r"\theta", *sorted(present)) if name in present)
    likely = sorted(order, key=names_in(node.sub + node.sup).__contains__)
    options = {name: f"the variable of `{node.latex}` is `{name}`" for name in likely[:4]}
    return reader.choose(f"variable {node.latex}", options)
