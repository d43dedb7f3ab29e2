"""The steps that a statement makes: the links of its chain, and the move to it from the equation before."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from verify.document import elimination
from verify.document.statements import Statement, Use
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, lines_of, listed, names_in, parse, split, text_of
from verify.syntax.layout.vocabulary import COMPARISONS, DIFFERENTIALS
from verify.syntax.steps import APPROXIMATE, PROPORTIONAL, Step
from verify.syntax.tokens import Token

LINE_MARK = re.compile(r"line ⟦(\d+)⟧")
_CONSTANT = re.compile(r"\+\\\w+\{ ?const\w*\.? ?\}")
_ARROWS = (r"\implies", r"\iff")
_OF_SORTS = (r"\in", r"\notin", r"\ni", r"\sim", r"\to", r"\mapsto")
_CONSTRAINING = ("such that", "s.t.", "satisf", "subject", "given", "suppos", "assum", "if")
_DEFINING = (":=", "=:", r"\gets")


@dataclass(frozen=True, eq=False)
class Link:
    statement: Statement
    left: Row
    sign: str
    right: Row
    token: Token
    index: int = 0  # which link of the chain it is
    note: str = ""
    premise: Statement | None = None  # the equation that it follows from
    constant_in: tuple[str, ...] = ()  # the sides may differ by what is constant in one of these names
    obstacle: str = ""  # why it makes no claim that could be decided
    guess: str = ""  # what it was taken to say, where its sides are not the author's
    written: str = ""  # the same step as the author has it

    @cached_property
    def step(self) -> Step:
        sign = Node(Form.SIGN, self.sign, self.token, ((Node(Form.TEXT, self.note),),) * bool(self.note))
        guess = self.guess or ("" if self.index else self.statement.guess)
        return Step(self.left, sign, self.right, guess, self.constant_in)

    @property
    def shown(self) -> Step:
        """As the author has it."""
        return Step(parse(self.written)) if self.written else Step(self.left, Node(Form.SIGN, self.sign), self.right)

    @property
    def span(self) -> tuple[int, int]:
        lines = [self.token.line, *(line for row in (self.left, self.right) if row for line in lines_of(row))]
        return min(lines), max(lines)

    @property
    def text(self) -> str:
        return self.written or f"{text_of(self.left)} {self.sign} {text_of(self.right)}"

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.left + self.right)

    @cached_property
    def opens_row(self) -> bool:
        """Whether its sign stands first on a line, as in a long calculation."""
        return self.statement.is_display and not self.premise and lines_of(self.left)[1] < self.token.line

    @cached_property
    def is_continued(self) -> bool:
        """Whether it is a later link of a calculation, and so certainly a claim."""
        signs = [sign.text for sign in self.statement.chain.signs]
        is_range = {"=", r"\sim"}.isdisjoint(signs) and self.statement.use is not Use.CLAIM
        is_range = is_range or (self.statement.is_range and len(self.statement.names) == 1)
        return (self.index > 0 or self.statement.goes_on) and not is_range and self.sign not in _OF_SORTS

    @property
    def use(self) -> Use:
        return Use.ASSUMPTION if self.sign in _OF_SORTS else self.statement.use

    @property
    def is_claim(self) -> bool:
        return self.is_continued or (self.use is Use.CLAIM or self.premise is not None)

    @property
    def is_supposed(self) -> bool:
        """Whether the text may only be saying that it holds for the values at hand, so that its failure is no slip."""
        statement = self.statement
        is_drawn = statement.chain.lead in _ARROWS and not (self.index or self.premise)
        is_condition = statement.use is Use.ASSUMPTION and statement.cue.startswith(_CONSTRAINING) and bool(self.names)
        return (
            is_drawn
            or (is_condition and not self.opens_row)
            or (statement.is_range and len(statement.names) == 1 and not self.premise)
        )

    @property
    def is_worth_a_try(self) -> bool:
        """Whatever the words before them, arithmetic and the first row of a long calculation may well be claims."""
        is_fixed = self.statement.is_stated or self.statement.cue in _DEFINING or self.obstacle
        return not is_fixed and (self.opens_row or not self.names)

    @cached_property
    def is_owed(self) -> bool:
        """Whether it gets a record even if it stays open."""
        is_implicit = self.premise is not None and not self.statement.chain.lead
        is_implicit = is_implicit or (bool(self.constant_in) and not self.index and not self.opens_row)
        starts_calculation = self.opens_row and len(self.statement.chain.signs) > 1 and self.use is not Use.DEFINITION
        is_asserted = self.is_claim or (starts_calculation and self.is_worth_a_try)
        return self.is_continued or (self.statement.is_display and is_asserted and not is_implicit)


def line_mark(line: int) -> str:
    """How a reason names a line of the document, until that is given its number in a file."""
    return f"line ⟦{line}⟧"


def links_of(statement: Statement) -> Iterator[Link]:
    """One for each sign. The definition that opens a chain reads as an equation."""
    chain = statement.chain
    for index, (left, sign, right) in enumerate(zip(chain.members, chain.signs, chain.members[1:], strict=False)):
        link = Link(
            statement, left, "=" if sign.text in _DEFINING[:2] else sign.text, right, sign.token, index, sign.note
        )
        if statement.cue == elimination.CUE and sign.text in elimination.SIGNS:
            yield _of_reduction(link)
        elif sign.text == r"\sim" and (pairs := _parameters(left, right)):
            yield from (replace(link, left=old, sign="=", right=new) for old, new in pairs)
        else:
            yield _up_to_a_constant(link) or replace(link, obstacle=_obstacle(link))


def _of_reduction(link: Link) -> Link:
    if not (equation := elimination.as_equation(link.left, link.note, link.right)):
        return replace(link, sign="=", obstacle=f"Not read: the row operation `{link.note}`.", written=link.text)
    return replace(link, left=equation[0], sign="=", right=equation[1], guess=equation[2], written=link.text)


def _obstacle(link: Link) -> str:
    if link.statement.alternatives:
        return "It is one of several cases that “or” joins."
    if link.sign not in (*COMPARISONS, APPROXIMATE):
        return f"`{link.sign}` is not a relation that can be decided."
    for side in (side for side in (link.left, link.right) if not is_formula(side)):
        return f"Not read: `{text_of(side)[:60]}` is not one formula." if side else "Not read: one side is empty."
    return ""


def _up_to_a_constant(step: Link) -> Link | None:
    """A link with ∝ or `+ const`, if it shows what varies, or one between two antiderivatives."""
    chain, sides = step.statement.chain, (step.left, step.right)
    if not all(sides) or step.sign not in ("=", PROPORTIONAL):
        return None
    if step.statement.seeks_an_antiderivative and not has_sign(step.left + step.right, (r"\int",)):
        names = [name.latex for d, name in pairwise(chain.row) if d.name in DIFFERENTIALS and name.name]
        shared = [name for name in dict.fromkeys(names) if all(name in names_in(side) for side in sides)]
        return replace(step, constant_in=tuple(shared)) if len(shared) == 1 else None
    left, right = (side[:-2] if _CONSTANT.fullmatch(text_of(side[-2:])) and side[2:] else side for side in sides)
    if step.sign == "=" and (left, right) == sides:
        return None
    arguments = [node.inside for node in chain.members[0][-1:] if node.bracket]
    firsts = [listed(group)[0] for inside in arguments for group in split(inside, (r"\mid", ";"))[0]]
    names = [text_of(first) for first in firsts if is_name(first)]
    return replace(step, left=left, right=right, constant_in=tuple(names)) if names else None


def _parameters(left: Row, right: Row) -> list[tuple[Row, Row]]:
    """Those that change from one way of writing a law to the next."""
    if not (len(left) == len(right) == 2 and left[0] == right[0] and left[1].bracket and right[1].bracket):
        return []
    old, new = listed(left[1].inside), listed(right[1].inside)
    return (
        [pair for pair in zip(old, new, strict=True) if all(pair) and pair[0] != pair[1]]
        if len(old) == len(new)
        else []
    )


def is_formula(row: Row) -> bool:
    """Not words, dots or a list."""
    is_words = all(node.form is Form.TEXT or node.sign == r"\dots" for node in row)
    is_phrase = bool(row) and row[0].form is Form.TEXT and len(row[0].text.split()) > 2
    return not (is_words or is_phrase or has_sign(row, (",", ":")))
