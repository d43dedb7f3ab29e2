"""Sets that have a name."""

import re
from collections.abc import Container, Mapping, Sequence
from functools import partial

from verify.elaborate.notions.text import Text, at_calls, like
from verify.syntax.layout import Form, Node, Row, grouped, has_sign, listed, names_in, parse, split, text_of
from verify.syntax.layout.nodes import BARS, CURLY, ROUND, SQUARE
from verify.syntax.layout.vocabulary import BIG
from verify.terms import Basis, Given

_SET = r"⟦⟧ (?:is|are) (?:an? |any )?(?P<words>(?:(?:finite|non-? ?empty|arbitrary),? (?:and )?)*)sets?"
_FINITE = r"⟦⟧ (?:is|are) (?:non-? ?empty and )?(?P<words>finite)(?: and non-? ?empty)?"
_BETWEEN = (",", ";", r"\mid", r"\in", r"\sim", r"\forall", ":")
_EXTREMES = ("sup", "inf", "max", "min", "argmax", "argmin")
_OPERATORS = (r"\mathbb{E}", r"\mathbb{P}", r"\mathrm{Pr}", "E")


def defined(text: Text) -> Text:
    """`S = {x : …}` is put in where S stands. That 0 log 0 = 0 changes nothing where a claim is defined."""
    for row, _ in text.givens:
        if len(row) == 3 and row[0].name and row[1].sign in ("=", ":=") and row[2].bracket == CURLY:
            if has_sign(row[2].inside, (":", r"\mid")):
                return defined(text.restating(row).putting({row[0].latex: row[2:]}))
        elif re.fullmatch(r"0(\\cdot)? ?\\(log|ln) ?0 :?= 0", text_of(row)):
            text = text.restating(row)
    return text


def finite(text: Text) -> Text:
    """Its elements are the numbers up to its size, and a function of one of them is a vector."""
    said = [one for one in (*text.saying(_SET), *text.saying(_FINITE)) if "finite" in one.match["words"]]
    names = [text_of(part) for one in said for part in listed(one.formulas[0])]
    if not names or not _are_only_labels(elements := _elements(text, names), text):
        return text
    sizes = {name: Node(Form.NAME, rf"\left|{name}\right|") for name in names}
    vectors: dict[str, tuple[str, Row]] = {}  # each with its set, and that of its values
    for one in said:
        text = text.restating(one.row)
    for row, _ in text.givens:
        members, signs = split(row, (":", r"\to"))
        if [sign.sign for sign in signs] == [":", r"\to"] and text_of(members[1]) in names:
            vectors |= dict.fromkeys(map(text_of, listed(members[0])), (text_of(members[1]), members[2]))
            text = text.restating(row)

    def entry(name: Node, bracket: Node) -> Row | None:
        if name.text in _OPERATORS or name.has_scripts or text_of(bracket.inside) not in elements:
            return None
        vectors.setdefault(name.latex, (elements[text_of(bracket.inside)], parse(r"\mathbb{R}")))
        return (name.scripted(bracket.inside, bracket.sup),)

    def at_a_variable(name: Node, bracket: Node) -> Row | None:
        return (name.scripted(bracket.inside, bracket.sup),) if name.latex in vectors else None

    text = text.changed(partial(at_calls, change=entry)).changed(partial(at_calls, change=at_a_variable))
    declarations = [
        (*parse(rf"{name} \in"), values[0].scripted(values[0].sub, (sizes[of],)), *values[1:])
        for name, (of, values) in vectors.items()
    ]
    text = text._replace(givens=[*text.givens, *((row, Given(text_of(row), Basis.DEFINED)) for row in declarations)])
    text = text.changed(lambda row: (*(_size(node, sizes) or node for node in row),))
    return text.putting({name: (grouped((size,), SQUARE),) for name, size in sizes.items()})


def _size(node: Node, sizes: Mapping[str, Node]) -> Node | None:
    size = sizes.get(text_of(node.inside)) if node.bracket == BARS else None
    return size and like((size,), node)[0].scripted(node.sub, node.sup)


def arbitrary(text: Text) -> Text:
    """Functions on an interval take all the values together that those on any set can."""
    for one in text.saying(_SET):
        names = [*map(text_of, listed(one.formulas[0]))]
        are_sized = any(node.bracket == BARS and text_of(node.inside) in names for row in text.parts() for node in row)
        elements = _elements(text, names)
        is_indexing = any(
            node.name and node.word not in _EXTREMES and text_of(node.sub) in elements
            for row in text.parts()
            for node in row
        )
        is_summed = any(
            node.sign in BIG and not names_in(node.sub).isdisjoint(names) for row in text.parts() for node in row
        )
        if (
            "finite" not in one.match["words"]
            and not (are_sized or is_indexing or is_summed)
            and _are_only_labels(elements, text)
        ):
            return arbitrary(text.restating(one.row).putting(dict.fromkeys(names, parse("[0, 1]"))))
    return text


def _elements(text: Text, names: Sequence[str]) -> dict[str, str]:
    """The letters that are said to lie in one of the sets, each with its set."""
    found = {}
    for row in text.parts():
        for place in (k for k, node in enumerate(row) if node.latex in names and k > 1 and row[k - 1].sign == r"\in"):
            for back in range(place - 2, -1, -2):
                found[row[back].latex] = row[place].latex
                if back < 2 or row[back - 1].sign != "," or (back > 2 and row[back - 3].sign == r"\in"):
                    break
    return found


def _are_only_labels(elements: Container[str], text: Text) -> bool:
    """Whether nothing is computed with them, so that it does not matter what they are."""
    for row in text.parts():
        for before, node, after in zip((None, *row), row, (*row[1:], None), strict=False):
            if node.without_sup.latex in elements:
                is_apart = all(not one or one.sign in _BETWEEN or one.form is Form.TEXT for one in (before, after))
                if not is_apart or (node.sup and node.latex not in elements):
                    return False
    # A bracket or a script around a lone element has to be that of an unknown name.
    for row in text.parts():
        for before, node in zip((None, *row), row, strict=False):
            is_argument = before is not None and before.name and not before.word and node.bracket in (ROUND, SQUARE)
            lone = [part for part in (*node.args, node.sup) if text_of(part) in elements]
            if lone and not (is_argument and lone == [node.inside]):
                return False
    return True
