"""A step as it is written, and the steps that a stated claim makes."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import pairwise

from verify.syntax.conditions import parts_of
from verify.syntax.layout import Node, Row, grouped, has_sign, split, text_of, walk
from verify.syntax.layout.vocabulary import ARROWS, CONNECTIVES, RELATIONS
from verify.syntax.tokens import Token, Unreadable

APPROXIMATE, PROPORTIONAL = r"\approx", r"\propto"
_COMPARING = RELATIONS - {r"\to"}
_BOOLEAN = CONNECTIVES | {r"\oplus", r"\to"}
_SIDE = re.compile(r"(\\mathrm\{|\\text\{ )?[LR]\.?H\.?S\.?( ?\})?")
_DEFINING = (":=", "=:")


@dataclass(frozen=True)
class Step:
    left: Row
    sign: Node | None = None  # None where `left` is a whole formula
    right: Row = ()
    guess: str = ""
    constant_in: tuple[str, ...] = ()  # the sides may differ by what is constant in one of these names
    is_of_growth: bool = False  # it is the limit that stands for an order of growth

    @property
    def row(self) -> Row:
        return (*self.left, self.sign, *self.right) if self.sign else self.left

    @property
    def is_approximate(self) -> bool:
        return self.sign is not None and self.sign.sign == APPROXIMATE

    @property
    def hides_a_factor(self) -> bool:
        return any(node.sign in (r"\lesssim", r"\gtrsim") for node in walk(self.row))

    @property
    def mentions(self) -> Row:
        """The row, in a form that cannot be taken for a given."""
        return (grouped(self.row),)

    @property
    def names_a_side(self) -> bool:
        return any(_SIDE.fullmatch(text_of(side)) for side in (self.left, self.right))

    @property
    def token(self) -> Token:
        signs = [node for kinds in (ARROWS, RELATIONS) for node in self.left if node.sign in kinds]
        return (self.sign or [*signs, *self.left][0]).token


def steps_of(row: Row) -> tuple[list[Step], list[Row]]:
    """The steps, and the givens that the claim brings along."""
    parts = parts_of(row)
    steps = [step for claim in parts.claims for step in _steps(claim)]
    definitions = [step for step in steps if step.sign and step.sign.sign in _DEFINING]
    if not (steps := [step for step in steps if step not in definitions and not step.names_a_side]):
        raise Unreadable("the formula makes no claim")
    for claim in [claim for claim in parts.doubtful if not has_sign(claim, _DEFINING)][:1]:
        steps = [replace(step, guess=f"`{text_of(claim)}` is a claim, not a condition") for step in steps]
    return steps, [*parts.conditions, *(step.row for step in definitions)]


def _links(row: Row, signs: Container[str], guess: str = "") -> list[Step]:
    members, between = split(row, signs)
    return [Step(left, sign, right, guess) for sign, (left, right) in zip(between, pairwise(members), strict=True)]


def _steps(row: Row) -> list[Step]:
    parts, arrows = split(row, ARROWS)
    kinds = {arrow.sign for arrow in arrows}
    is_derivation = all(has_sign(part, _COMPARING) for part in parts)
    if len(arrows) > 1 and (is_derivation or kinds == {r"\iff"}):
        return _links(row, ARROWS, "" if is_derivation and len(kinds) == 1 else "each arrow is a step of its own")
    if not arrows and not has_sign(row, _BOOLEAN):
        return _links(row, _COMPARING) or [Step(row)]
    if not arrows and (sign := _between_formulas(row)):
        return _links(row, _COMPARING, "`=` compares the whole formulas on its two sides" if sign == "=" else "")
    return [Step(row)]


def _between_formulas(row: Row) -> str:
    r"""The sign of `a \land b = b \land a`, which by the rules of binding would compare only `b` with `b`."""
    members, signs = split(row, _COMPARING)
    is_plain = all(node.name or node.bracket or node.sign in _BOOLEAN for part in members if part[1:] for node in part)
    return signs[0].sign if is_plain and len(signs) == 1 and signs[0].sign in ("=", r"\equiv") else ""
