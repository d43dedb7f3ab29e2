"""A filtration at a few neighbouring times. Each stage is a variable of its own, with all that is known by then.

Any such variables make a filtration, and every filtration is made so. So no facts are needed to keep it one.
"""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from verify.document.sentences import in_words
from verify.elaborate.notions.text import SPENT, Said, Text, like
from verify.syntax.layout import Form, Node, Row, listed, names_in, parse, text_of, walk
from verify.syntax.layout.scope import is_binder
from verify.syntax.layout.vocabulary import MEANS
from verify.terms import Basis, Given

_FILTRATION = r"⟦⟧ (?:is|be) (?:an? |the )?filtration"
_ALWAYS = r"(?: for (?:all|each|every) ⟦⟧)?"
_MEASURABLE = rf"⟦⟧ (?:is|are) (?:⟦⟧ measurable|measurable with respect to ⟦⟧|adapted to ⟦⟧){_ALWAYS}"
_MARTINGALE = (
    r"⟦⟧ is an? (?P<kind>super|sub|)-?martingale(?P<steps> difference(?: sequence)?)? "
    r"(?:with respect to|w\.r\.t\.|adapted to|for) ⟦⟧"
)
_NOISE = (r"\xi", r"\epsilon", r"\varepsilon", r"\zeta")
_SIGNS = {"": "=", "super": r"\le", "sub": r"\ge"}
_SHIFT = re.compile(r"(?P<time>[a-z])(?P<shift>[-+]\d)?")


def filtered(text: Text) -> Text:
    said = [*text.saying(_FILTRATION), *text.saying(_MEASURABLE), *text.saying(_MARTINGALE)]
    if not all(_members(formula) for one in said for formula in one.formulas):
        return text
    stages = [_members(one.formulas[len(one.formulas) > 1])[0] for one in said]
    if len({stage.text for stage in stages}) != 1 or not (time := _SHIFT.fullmatch(text_of(stages[0].sub))):
        return text
    timed = _Times(stages[0].text, time["time"])
    if any(timed.shift(stage) is None for stage in stages):
        return text
    delays: dict[Node, int] = {}  # how many steps after its own index a member is known
    is_rising = any(re.search("filtration|martingale|adapted", one.match[0]) for one in said)
    for one, stage in zip(said, stages, strict=True):
        subjects = _members(one.formulas[0]) if one.formulas[1:] else []
        if any(timed.shift(subject) is None for subject in subjects):
            return text
        delays |= {subject.without_sub: (timed.shift(stage) or 0) - (timed.shift(subject) or 0) for subject in subjects}
    if not timed.are_near(text, [one.row for one in said], {name.text for name in delays}):
        return text
    steps = {one.row: timed.steps(one, text) if "kind" in one.match.groupdict() else [] for one in said}
    for one in said:
        text = text.restating(one.row, *steps[one.row])
    return timed.spelled(text, delays, is_rising)


def _members(row: Row) -> list[Node]:
    """X_t, also of (X_t)_{t ≥ 0}."""
    return [part[0] for part in listed(row[0].inside if row[0].bracket else row) if part]


class _Times(NamedTuple):
    field: str  # the letter of the filtration
    letter: str  # of time

    def shift(self, node: Node) -> int | None:
        match = _SHIFT.fullmatch(text_of(node.sub)) if node.name else None
        return int(match["shift"] or 0) if match and match["time"] == self.letter else None

    def at(self, node: Node, shift: int) -> Node:
        return node.scripted(parse(self.letter + (f"{shift:+}" if shift else "")), (), node.primes)

    def are_near(self, text: Text, said: Sequence[Row], adapted: Container[str]) -> bool:
        """Whether nothing runs over time, and the filtration and what it knows stand only at times such as t + 1."""
        nodes = [node for row in text.rows if row not in said for node in walk(row)]
        is_bound = any(is_binder(node) and self.letter in names_in(node.sub + node.sup) for node in nodes)
        members = (node for node in nodes if node.text == self.field or (node.text in adapted and node.sub))
        return not is_bound and all(self.shift(node) is not None for node in members)

    def _shifts(self, text: Text, name: Node) -> list[int]:
        nodes = (node for row in text.rows for node in walk(row) if node.text == name.text)
        return sorted({shift for node in nodes if (shift := self.shift(node)) is not None})

    def steps(self, said: Said, text: Text) -> list[str]:
        """What makes it a martingale, at the times at which it is used."""
        member, stage = _members(said.formulas[0])[0], Node(Form.NAME, self.field)
        used = self._shifts(text, member)
        first = min(used[0] - bool(said.match["steps"]), *self._shifts(text, stage))
        return [
            rf"\mathbb{{E}}[{self.at(member, k + 1).latex} \mid {self.at(stage, k).latex}] "
            + _SIGNS[said.match["kind"]]
            + " "
            + ("0" if said.match["steps"] else self.at(member, k).latex)
            for k in range(first, used[-1])
        ] or [rf"{member.latex} \text{{ random}}"]

    def spelled(self, text: Text, delays: Mapping[Node, int], is_rising: bool) -> Text:
        """Each member of a random sequence becomes a variable with a name of its own."""
        stage = Node(Form.NAME, self.field)
        known = [
            (self.at(name, k), k + delay)
            for name, delay in {stage: 0, **delays}.items()
            for k in self._shifts(text, name)
        ]
        means = (
            after.inside for row in text.parts() for one, after in pairwise(row) if one.text in MEANS and after.bracket
        )
        random = {node.text for inside in means for node in walk(inside) if self.shift(node) is not None}
        random = {name for name in random if name in _NOISE or name.isupper()} | {one.text for one, _ in known}
        members = {
            one.without_sup.latex: one.without_sup
            for row in text.rows
            for one in walk(row)
            if one.text in random and self.shift(one) is not None
        }

        def named(node: Node) -> Node:
            is_member = node.without_sup.latex in members
            return replace(node, text=node.without_sup.latex, sub=(), primes=0) if is_member else node

        def generators(node: Node) -> Row:
            now = self.shift(node) if node.text == self.field else None
            if now is None:
                return (named(node),)
            seen = [named(one) for one, since in known if since == now or (is_rising and since < now)]
            return like((*(part for one in seen for part in (Node(Form.SIGN, ","), one)),)[1:], node)

        givens = [self._now(row, given, members) for row, given in text.givens]
        text = Text(text.claim, givens).changed(lambda row: (*(part for node in row for part in generators(node)),))
        chance = [(named(one), Node(Form.TEXT, "random")) for one in members.values()]
        return text._replace(givens=[*text.givens, *((row, Given(text_of(row), Basis.DEFINED)) for row in chance)])

    def _now(self, row: Row, given: Given, members: Container[str]) -> tuple[Row, Given]:
        """A given for all times is used at the one that it shows, so a counterexample need not meet it at all."""
        text, formulas = in_words(row)
        if not re.fullmatch(r"⟦0⟧ (?:is )?for (?:all|each|every) ⟦1⟧", text) or formulas[1][0].latex != self.letter:
            return row, given
        if not any(node.without_sup.latex in members for node in walk(formulas[0])):
            return row, given
        is_harmless = text_of(formulas[0]).endswith(r"< \infty")
        return SPENT if is_harmless else formulas[0], given if is_harmless else replace(given, basis=Basis.GUESSED)
