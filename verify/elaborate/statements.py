"""A stated claim with its givens, as steps in a scope."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.elaborate.notions import Text, in_symbols
from verify.elaborate.readings import Reading
from verify.elaborate.scopes import ClaimScope
from verify.syntax.asymptotics import as_limits, is_approach
from verify.syntax.layout import Row, lines_of, split, text_of, with_words
from verify.syntax.steps import steps_of
from verify.syntax.tokens import Token, Unreadable
from verify.syntax.typed import parse_typed
from verify.terms import Given, Problem


@dataclass(frozen=True)
class Unread:
    reason: str
    text: str
    token: Token | None = None


@dataclass(frozen=True)
class StatedLink:
    reading: Reading | Unread  # the likeliest
    sign: Token
    span: tuple[int, int]


def read_claim(claim: str, givens: Sequence[str] = ()) -> list[Reading | Unread]:
    """One for each link of the claim's chain."""
    parsed = [(parse_typed(text), Given(text)) for text in givens]
    readings = [link.reading for link in read_stated(parse_typed(claim), parsed)]
    if len(readings) == 1 and isinstance(readings[0], Unread):
        return [replace(readings[0], text=claim if len(claim) < 500 else claim[:500] + " …")]
    return readings


def read_statement(claim: str, givens: Sequence[str] = ()) -> list[Problem | Unread]:
    """What the judge is asked of each link, as it is most likely meant."""
    return [one.problem if isinstance(one, Reading) else one for one in read_claim(claim, givens)]


def read_stated(row: Row, givens: Sequence[tuple[Row, Given]]) -> list[StatedLink]:
    if spelled := {word for given, _ in givens if (word := _defined_word(given))}:
        row, givens = with_words(row, spelled), [(with_words(given, spelled), shown) for given, shown in givens]
    row, givens = in_symbols(Text(row, givens))
    if limits := as_limits(row, [given for given, _ in givens if is_approach(given)]):
        row, givens = limits, [(given, shown) for given, shown in givens if not is_approach(given)]
    try:
        steps, conditions = steps_of(row)
        steps = [replace(step, is_of_growth=bool(limits)) for step in steps]
    except Unreadable as error:
        token = error.token or (row[0].token if row else Token(""))
        return [StatedLink(Unread(error.reason, text_of(row), token), token, lines_of(row))]
    scope = ClaimScope([*givens, *((condition, Given(text_of(condition))) for condition in conditions)], steps)
    links = []
    for step in steps:
        reading: Reading | Unread
        try:
            reading = Reading(step, scope, next(scope.settings()))
        except Unreadable as error:
            reading = Unread(error.reason, text_of(step.row), error.token or step.token)
        links.append(StatedLink(reading, step.token, lines_of(step.row)))
    return links


def _defined_word(row: Row) -> str:
    """The name in `MSE := …` or `KL(p, q) := …`, which would otherwise be a product of letters."""
    (head, *_), signs = split(row, (":=",))
    letters = head[:-1] if head and head[-1].bracket else head
    is_word = len(letters) > 1 and all(len(node.name) == 1 for node in letters)
    return "".join(node.name for node in letters) if signs and is_word else ""
