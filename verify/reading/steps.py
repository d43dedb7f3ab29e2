"""The steps that a stated claim makes, and the conditions that it carries."""

from dataclasses import dataclass
from itertools import pairwise

from verify.reading.chains import chains_of
from verify.reading.formula import Reader, logic
from verify.reading.givens.forms import CONDITIONAL
from verify.reading.layout import Form, Node, Row, grouped, has_sign, split
from verify.reading.layout.vocabulary import ARROWS, CONNECTIVES, RELATIONS
from verify.reading.tokens import Token, Unreadable
from verify.terms import Term

_CONDITIONAL = (*CONDITIONAL, "where", "with", "given", "since", "provided", "assuming")
_CONSEQUENT = ("then", "so", "hence", "thus")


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
    claims: list[Row] = []
    conditions: list[Row] = []
    chains = chains_of(row)
    is_condition = False
    for place, chain in enumerate(chains):
        lead, content = chain.lead.lower().strip(",. "), chain.row
        conditions += [(Node(Form.TEXT, comment, content[0].token),) for comment in chain.comments]
        is_last = place == len(chains) - 1
        is_condition = lead in _CONDITIONAL or (is_condition and lead in ("", "and") and (bool(claims) or not is_last))
        if is_condition:
            (condition, *_), colons = split(content, () if claims else (":",))
            conditions += (
                [condition]
                if has_sign(condition, RELATIONS) or (condition[-1:] and condition[-1].form is Form.TEXT)
                else []
            )
            claims += [content[len(condition) + 1 :]] if colons else []
            is_condition = not colons
        elif claims and (
            lead in ARROWS or lead in ("or", "iff", "if and only if") or (lead == "and" and _is_logical(claims[-1]))
        ):
            sign = {"or": r"\lor", "and": r"\land"}.get(lead, lead if lead in ARROWS else r"\iff")
            claims[-1] += (Node(Form.SIGN, sign, chain.lead_token or content[0].token), *content)
        elif claims and chain.lead == "," and has_sign(claims[-1], ARROWS):
            raise Unreadable(
                r"a comma beside an arrow may mean “and” or “or”; write `\land` or `\lor`", chain.lead_token
            )
        elif lead in ("", "and", *ARROWS, *_CONSEQUENT):
            claims.append(content)
        else:
            raise Unreadable(f"the words “{chain.lead}” were not understood", chain.lead_token)
    steps = [step for claim in claims if claim for step in _steps(claim, conditions)]
    if not steps:
        raise Unreadable("the formula makes no claim")
    return steps, conditions


def _is_logical(row: Row) -> bool:
    return has_sign(row, ARROWS | CONNECTIVES)


def _steps(row: Row, conditions: list[Row]) -> list[Step]:
    parts, arrows = split(row, ARROWS)
    if arrows:
        if len(arrows) == 1 or (
            not all(has_sign(part, RELATIONS - {r"\to"}) for part in parts)
            and {arrow.sign for arrow in arrows} != {r"\iff"}
        ):
            return [Step(row)]
        is_mixed = len({arrow.sign for arrow in arrows}) > 1 or not all(has_sign(part, RELATIONS) for part in parts)
        guess = "each arrow is a step of its own" if is_mixed else ""
        return [Step(left, arrow, right, guess) for arrow, (left, right) in zip(arrows, pairwise(parts), strict=True)]
    members, signs = split(row, RELATIONS - {r"\to"})
    if has_sign(row, CONNECTIVES | {r"\oplus", r"\to"}):
        if not _equates_formulas(members, signs):
            return [Step(row)]
        guess = "" if signs[0].sign == r"\equiv" else "`=` compares the whole formulas on its two sides"
        return [Step(left, sign, right, guess) for sign, (left, right) in zip(signs, pairwise(members), strict=True)]
    steps = [Step(left, sign, right) for sign, (left, right) in zip(signs, pairwise(members), strict=True)]
    conditions += [step.row for step in steps if step.sign and step.sign.sign in (":=", "=:")]
    return [step for step in steps if step.sign and step.sign.sign not in (":=", "=:")] if signs else [Step(row)]


def _equates_formulas(members: list[Row], signs: list[Node]) -> bool:
    r"""`a \land b = b \land a`, which by the binding of the signs would compare only `b` with `b`."""
    is_plain = all(
        node.name or node.bracket or node.sign in (*CONNECTIVES, r"\oplus", r"\to")
        for row in members
        if len(row) > 1
        for node in row
    )
    return len(signs) == 1 and signs[0].sign in ("=", r"\equiv") and is_plain
