"""The steps that a stated claim makes, and the conditions that it carries."""

from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import pairwise

from verify.reading.formula import Reader, logic
from verify.reading.layout import Form, Node, Row, grouped, has_sign, is_name, listed, names_in, split, text_of
from verify.reading.layout.nodes import BARS, ROUND
from verify.reading.layout.vocabulary import ARROWS, CONNECTIVES, ORDERS, RELATIONS, words
from verify.reading.sentences import QUANTIFYING, sentence_of
from verify.reading.tokens import Token, Unreadable
from verify.terms import Term

_CONDITIONAL = QUANTIFYING | words("where with given since provided assuming")
_COMPARING = RELATIONS - {r"\to"}
_BOOLEAN = CONNECTIVES | {r"\oplus", r"\to"}
_BOUNDING = ORDERS | {r"\ne", r"\in", r"\notin"}
_DEFINING = (":=", "=:")


@dataclass(frozen=True)
class Step:
    left: Row
    sign: Node | None = None  # None where `left` is a whole formula
    right: Row = ()
    guess: str = ""

    @property
    def row(self) -> Row:
        return (*self.left, self.sign, *self.right) if self.sign else self.left

    @property
    def mentions(self) -> Row:
        """The row, in a form that cannot be taken for a given."""
        return (grouped(self.row),)

    @property
    def token(self) -> Token:
        signs = [node for kinds in (ARROWS, RELATIONS) for node in self.left if node.sign in kinds]
        return (self.sign or [*signs, *self.left][0]).token

    def term(self, reader: Reader) -> Term:
        if self.guess:
            reader.guess(self.guess)
        return logic.step(reader, self.left, self.sign, self.right) if self.sign else reader.formula(self.left)


def steps_of(row: Row) -> tuple[list[Step], list[Row]]:
    """The steps, and the givens that the claim brings along."""
    sentence = sentence_of(row, _CONDITIONAL)
    bounds = {aside: bound for aside in sentence.asides if (bound := _bound(aside, sentence.statements[0]))}
    steps = [step for statement in sentence.statements if statement not in bounds for step in _steps(statement)]
    first, *others = (statement for statement in sentence.statements if statement not in bounds)
    if others and _bound(first, others[-1]):
        steps = [replace(step, guess=f"`{text_of(first)}` is a claim, not a condition") for step in steps]
    definitions = [step for step in steps if step.sign and step.sign.sign in _DEFINING]
    if len(steps) == len(definitions):
        raise Unreadable("the formula makes no claim")
    givens = [
        *(part for part in sentence.conditions if has_sign(part, RELATIONS) or Form.TEXT in {n.form for n in part}),
        *bounds.values(),
        *((Node(Form.TEXT, remark),) for remark in sentence.remarks),
        *(step.row for step in definitions),
    ]
    return [step for step in steps if step not in definitions], givens


def _bound(aside: Row, claim: Row) -> Row:
    r"""The condition in `|x| = x, x \ge 0` or `… \quad (|r| < 1)`."""
    row = aside[0].inside if len(aside) == 1 and aside[0].bracket == ROUND else aside
    return row if _only_bounds(row, names_in(claim)) and not _only_bounds(claim, names_in(claim)) else ()


def _only_bounds(row: Row, letters: frozenset[str]) -> bool:
    """Whether it compares some of those letters, and they stand only by themselves or between bars."""
    items = [item for member in split(row, _BOUNDING)[0] for item in listed(member) if names_in(item) & letters]
    bare = [item[0].inside if len(item) == 1 and item[0].bracket == BARS else item for item in items]
    return has_sign(row, _BOUNDING) and bool(bare) and all(is_name(item) and not item[0].sup for item in bare)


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
