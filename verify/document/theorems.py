"""Whether a theorem states all its hypotheses in words and formulas that are understood."""

import re
from collections.abc import Sequence

from verify.document.sentences import MARK, introduced
from verify.syntax.layout import Row, has_sign, split, text_of, walk
from verify.syntax.layout.vocabulary import ORDERS

_PLAIN_WORDS = re.compile(
    rf"{MARK}|\W|\d|\b(?:theorem|lemma|proposition|corollary|claim|fact|for|all|any|every|each|reals?|numbers?|positive"
    r"|nonnegative|integers?|and|let|be|suppose|assume|that|if|then|we|have|one|has|it|holds|the|following|inequality"
    r"|identity|such|with|an?|two)\b",
    re.IGNORECASE,
)
_CONSTANTS = frozenset(("e", r"\pi"))
_RANGES = re.compile(r"\\mathbb\{[RNZ]\}|[(\[].*,.*[)\]]")


def is_self_contained(words: str, hypotheses: Sequence[Row], conclusion: Row) -> bool:
    """Each letter of the conclusion is brought in before it, as a number, and nothing else is spoken of."""
    if _PLAIN_WORDS.sub("", words) or not all(map(_is_range, hypotheses)):
        return False
    return bool(hypotheses) and frozenset().union(*map(_letters, hypotheses)) == _letters(conclusion)


def _letters(row: Row) -> frozenset[str]:
    nodes = (node for node in walk(row) if node.name and len(node.word) < 2 and not node.name.startswith(r"\mathbb"))
    return frozenset(node.scripted(node.sub).latex for node in nodes) - _CONSTANTS


def _is_range(row: Row) -> bool:
    (subject, *spaces), _ = split(row, (r"\in",))
    if spaces:
        return bool(introduced(subject) and _RANGES.fullmatch(text_of(spaces[0])))
    return has_sign(row, ORDERS) or bool(introduced(row) and not has_sign(row, ("=", ":", r"\sim", ":=")))
