"""Random variables that words describe, and their entropies."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from verify.elaborate.formula.probability.divergences import VARIATION
from verify.elaborate.formula.probability.entropies import NAMES
from verify.elaborate.formula.probability.laws import law_name
from verify.elaborate.notions.text import Text, at_calls, like
from verify.syntax.layout import (
    Node,
    Row,
    grouped,
    has_sign,
    listed,
    names_in,
    parse,
    split,
    text_of,
    transformed,
    walk,
)
from verify.syntax.layout.nodes import CURLY, ROUND
from verify.syntax.layout.vocabulary import ADDITIVE, RELATIONS

_FINITE = (
    r"(?:with|on|over|of) (?:an? )?finite (?:ranges?|supports?|alphabets?|sets?)|(?:taking|with) finitely many values"
)
_VARIABLES = (
    r"⟦⟧ (?:is|are) (?:an? )?"
    r"(?P<words>(?:(?:mutually|independent|discrete|real(?:[- ]valued)?|finite(?:[- ]valued)?),? )*)"
    rf"(?P<noun>random variables?|events?)(?P<finite> (?:{_FINITE}))?(?P<values> (?:with|taking) values in ⟦⟧)?"
    r"(?P<each> for (?:each|all|every) ⟦⟧)?"
)
_SHANNON = r"⟦⟧ (?:is|denotes) (?:the )?(?:shannon |discrete )?entropy(?: in (?:nats|bits))?"
_DIFFERENTIAL = r"⟦⟧ (?:is|denotes) (?:the )?differential entropy(?: in nats)?"
_FUNCTION = r"⟦⟧ (?:is|are) (?:an? |any )?(?:deterministic|measurable|arbitrary) functions?"
_OF_LAWS = {
    "normal": r"\frac12 \log \det(2 \pi e ({1}))",
    "exponential": r"1 - \log({0})",
    "uniform": r"\log(({1}) - ({0}))",
    "laplace": r"1 + \log(2 ({1}))",
}


def described(text: Text) -> Text:
    is_discrete, written = False, text
    for row, match, formulas in text.saying(_VARIABLES):
        subject = text_of(formulas[0])
        if match["each"]:
            letter = text_of(split(formulas[-1], (r"\in",))[0][0])
            subject = text_of(transformed(formulas[0], lambda node: parse("i") if node.latex == letter else None))  # noqa: B023
        said = [rf"{subject} \text{{ {'event' if match['noun'].startswith('event') else 'random'}}}"]
        said += [rf"{subject} \text{{ independent}}"] * ("independent" in match["words"])
        said += [rf"{subject} \in {text_of(formulas[1])}"] if match["values"] else []
        is_listed = bool(match["values"]) and formulas[1][0].bracket == CURLY
        is_discrete |= is_listed or bool(match["finite"]) or bool(re.search("discrete|finite", match["words"]))
        text = text.restating(row, *said)
    for row, _, formulas in text.saying(_FUNCTION):
        text = text.restating(
            row, *[rf"{text_of(formulas[0])}: \mathbb{{R}} \to \mathbb{{R}}"] * _is_unary(formulas[0], text)
        )
    for row, _, formulas in text.saying(_DIFFERENTIAL):
        text = _differential(text, row, text_of(formulas[0]))
    for row, _ in text.givens:
        if len(row) > 3 and VARIATION.fullmatch(row[0].latex) and row[2].sign in ("=", ":="):
            text = _with_variation(text, row)
    words = " ".join(map(text_of, text.rows))
    for row, _, formulas in text.saying(_SHANNON):
        text, is_discrete = (text.restating(row), True) if text_of(formulas[0]) == "H" else (text, is_discrete)
    return (_in_units(text, words) or written) if is_discrete else text


def _with_variation(text: Text, given: Row) -> Text:
    """Authors differ by a factor of 2, so their own formula is put in, if it is for the only pair that occurs."""

    def own(head: Node, bracket: Node) -> Row | None:
        is_same = text_of((head, bracket)) == text_of(given[:2])
        return like((grouped(given[3:], ROUND),), head) if is_same else None

    spelled = text.restating(given).changed(partial(at_calls, change=own))
    is_left = any(node.latex == given[0].latex for row in spelled.rows for node in walk(row))
    return text.restating(given, text_of((*given[:2], *parse(":="), *given[3:]))) if is_left else spelled


def _is_unary(name: Row, text: Text) -> bool:
    calls = (after for row in text.parts() for one, after in pairwise(row) if (one,) == name and after.bracket)
    return len(name) == 1 and all(len(listed(call.inside)) == 1 for call in calls)


def _in_units(text: Text, words: str) -> Text | None:
    """H and I get the names of the operators. A bare number would have to be in bits or in nats."""
    is_in_bits = bool(re.search(r"\bbits\b|\\log_2", words))
    sides = split(text.claim, RELATIONS | ADDITIVE)[0]
    has_number = any(side and not names_in(side) and text_of(side) != "0" for side in sides)
    is_defined = any(row[0].latex in ("H", "I") and has_sign(row, (":=",)) for row in text.rows if row)
    if is_defined:
        return text

    def named(name: Node, bracket: Node) -> Row | None:
        if (letter := re.sub(r"\\math\w+|[{}]", "", name.latex)) not in NAMES:
            return None
        return replace(name, text=NAMES[letter], sub=parse("2") if is_in_bits else ()), bracket

    spelled = text.changed(partial(at_calls, change=named))
    is_unclear = (has_number and not (is_in_bits or "nats" in words)) or (
        is_in_bits and re.search(r"\\log(?!_2)", words)
    )
    return None if is_unclear and spelled != text else spelled


def _differential(text: Text, given: Row, name: str) -> Text:
    """It is known for a variable with one of the usual laws."""
    entropies = {}
    for subject, *laws in (split(row, (r"\sim",))[0] for row, _ in text.givens):
        if len(laws) == 1 and laws[0][1:] and laws[0][-1].bracket and (formula := _OF_LAWS.get(law_name(laws[0]))):
            with suppress(IndexError):
                entropies[text_of(subject)] = parse(formula.format(*map(text_of, listed(laws[0][-1].inside))))

    def known(head: Node, bracket: Node) -> Row | None:
        entropy = entropies.get(text_of(bracket.inside)) if head.latex == name and not bracket.has_scripts else None
        return like((grouped(entropy, ROUND),), head) if entropy else None

    spelled = text.restating(given).changed(partial(at_calls, change=known))
    return text if any(node.latex == name for row in spelled.rows for node in walk(row)) else spelled
