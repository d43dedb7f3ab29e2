"""A closed convex set, by its projection: the map that makes an obtuse angle with every other of its values."""

import re

from verify.elaborate.notions.text import Text
from verify.syntax.layout import is_name, listed, split, text_of

_CONVEX = r"⟦⟧ (?:is )?(?:an? )?(?:(?:non-? ?empty|closed|convex),? ?(?:and )?)+(?:set)?"
_PROJECTION = r"⟦⟧ (?:is|denotes) (?:the )?(?:euclidean |orthogonal )?projection (?:operator )?on(?:to)? ⟦⟧"
_NEAREST = re.compile(
    r"(?P<map>.+)\((?P<v>\w)\) :?= \\mathrm\{argmin\}_\{(?P<c>\w) \\in (?P<set>.+?)\}"
    r"\\lVert ?(?:(?P=c)-(?P=v)|(?P=v)-(?P=c))\\rVert(?:_2)?(?:\^2)?"
    r"(?:\\text\{ for (?:all|every|any) \}(?P=v)(?: \\in \\mathbb\{R\}\S*)?)?"
)


def projected(text: Text) -> Text:
    for one in text.saying(_CONVEX):
        sides = [*map(text_of, split(one.formulas[0], (r"\subseteq", r"\subset"))[0])]
        if len(sides) != 2 or "convex" not in one.match[0] or not sides[1].startswith(r"\mathbb{R}^"):
            continue
        name, space = sides
        maps = [
            (said.row, text_of(said.formulas[0]))
            for said in text.saying(_PROJECTION)
            if text_of(said.formulas[1]) == name
        ]
        nearest = ((row, _NEAREST.fullmatch(text_of(row))) for row, _ in text.givens)
        maps += [(row, match["map"]) for row, match in nearest if match and match["set"] == name]
        if len(maps) != 1:
            continue
        row, to = maps[0]
        both = rf"\text{{ for all }} a, b \in {space}"
        text = text.restating(one.row, rf"{to}: {space} \to {space}").restating(
            row,
            rf"\langle a - {to}(a), {to}(b) - {to}(a) \rangle \le 0 {both}",
            rf"\|{to}(a) - {to}(b)\| \le \|a - b\| {both}",
        )
        for row, _ in text.givens:
            if (
                len(row) > 2
                and row[-2].sign == r"\in"
                and row[-1].latex == name
                and all(map(is_name, listed(row[:-2])))
            ):
                points = [*map(text_of, listed(row[:-2]))]
                text = text.restating(row, rf"{text_of(row[:-1])} {space}", *(f"{to}({x}) = {x}" for x in points))
    return text
