"""The classes that a sentence puts functions in: "f is convex and L-smooth", "a μ-strongly convex function g"."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from verify.document.sentences import NAMES, introduced
from verify.syntax.layout import Row, is_name


class FunctionClass(StrEnum):
    CONVEX = "convex"
    CONCAVE = "concave"
    STRONGLY_CONVEX = "strongly convex"
    SMOOTH = "smooth"
    LIPSCHITZ = "Lipschitz"


class Membership(NamedTuple):
    place: int  # of the formula that names the function
    name: str
    kind: FunctionClass
    modulus: Row
    start: int  # of its words in the sentence


_ADJECTIVE = (
    r"(?:⟦\d+⟧ )?(?:strongly |strictly |(?:twice |infinitely |\w+ times )?(?:continuously )?)"
    r"(?:convex|concave|smooth|lipschitz(?: continuous)?(?: gradients?)?|differentiable|continuous|closed|proper)"
)
_MODULUS = r"(?: with (?:a |the )?(?:[a-z]+ )?(?:parameter|constant|modulus) ⟦\d+⟧)?"
_WORDS = rf"(?P<words>(?:{_ADJECTIVE}{_MODULUS}(?:,? and |, | )?)+)"
_PHRASES = (
    re.compile(rf"{NAMES} (?:is|are|be|has|have) (?:both |also |an? )*{_WORDS}(?P<rest>.{{0,24}})", re.IGNORECASE),
    re.compile(
        rf"(?<![\w-]){_WORDS}(?:functions?|mean|loss|objective|risk|potential|regulari[sz]er) {NAMES}(?P<rest>)",
        re.IGNORECASE,
    ),
)
_CLASS = re.compile(
    r"(?:⟦(\d+)⟧ )?(strongly )?(convex|concave|smooth|lipschitz(?: continuous)?(?: gradient)?)[a-z]*"
    r"(?: with [^⟦]*⟦(\d+)⟧)?"
)
_DEFINING = re.compile(r"(?:function )?(?:(?:on|over) \S+ )?(?:if|iff|when|or)\b")


def is_only_classes(text: str) -> bool:
    """Whether the sentence says no more of its first formula than `memberships` reads, or that it is differentiable."""
    said = re.fullmatch(rf"⟦0⟧ (?:is|are|has) (?:an? )?{_WORDS}(?:functions?)?\.?", text, re.IGNORECASE)
    is_vague = re.search(r"strictly|(?<!⟧ )(?:strongly|lipschitz)(?!.* with )", text, re.IGNORECASE)
    return bool(said) and not is_vague


def memberships(text: str, rows: Sequence[Row]) -> Iterator[Membership]:
    """Not those of a sentence that defines one."""
    for match in (match for phrase in _PHRASES for match in phrase.finditer(text[:2000])):
        if _DEFINING.match(match["rest"].strip(", ")):
            continue
        subjects = [(int(at), name) for at in re.findall(r"\d+", match["names"]) for name in _functions(rows[int(at)])]
        for before, strongly, word, after in _CLASS.findall(match["words"].lower()):
            modulus = rows[int(before or after)] if before or after else ()
            if kind := _class_of(word, bool(strongly), bool(modulus)):
                yield from (Membership(place, name, kind, modulus, match.start("words")) for place, name in subjects)


def _functions(row: Row) -> list[str]:
    """Also the F of `F(w) = …`."""
    is_call = len(row) > 1 and bool(row[0].name and row[1].bracket) and (not row[2:] or row[2].sign in ("=", ":="))
    return [row[0].latex] if is_call and is_name(row[1].inside) else introduced(row)


def _class_of(word: str, is_strong: bool, has_modulus: bool) -> FunctionClass | None:
    if word == "convex":
        return FunctionClass.STRONGLY_CONVEX if is_strong and has_modulus else FunctionClass.CONVEX
    if word == "concave" or not has_modulus:
        return FunctionClass.CONCAVE if word == "concave" else None
    return FunctionClass.SMOOTH if word.endswith(("smooth", "gradient")) else FunctionClass.LIPSCHITZ
