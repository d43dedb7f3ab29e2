"""Derivations of matrix identities, and their checker.

A relation says that a sum of words in matrix letters, with scalar coefficients, is the zero matrix. It is a premise,
or follows from other relations by one of four inferences. The checker only multiplies out and compares.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

from verify.operators import is_complex, plain
from verify.terms import Term, TermLike, as_term


@dataclass(eq=False)
class Letter:
    """A matrix that is not taken apart. Two letters are the same only if they are one object."""

    term: Term
    rows: Term
    columns: Term
    weight: int
    place: int  # in the alphabet
    star: Letter = field(init=False, repr=False)  # its transpose


Word = tuple[Letter, ...]  # a product; the empty word is the identity
Words = Mapping[Word, TermLike]  # a sum, as the coefficient of each word


def starred(word: Word) -> Word:
    return tuple(letter.star for letter in reversed(word))


class Inference(StrEnum):
    PREMISE = "premise"
    COMBINATION = "combination"  # the sum of coefficient · left · relation · right
    TRANSPOSE = "transpose"
    CANCEL = "cancel"  # UᵀU P = 0 gives U P = 0, for a real U
    SWAP = "swap"  # U P = c I gives P U = c I, for a square U and c ≠ 0


class Use(NamedTuple):
    """For `CANCEL` and `SWAP`, `left` is the word U."""

    relation: Relation
    coefficient: TermLike = 1
    left: Word = ()
    right: Word = ()


@dataclass(eq=False)
class Relation:
    words: Words
    inference: Inference = Inference.PREMISE
    uses: tuple[Use, ...] = ()
    reason: str = ""  # why a premise holds


class Scalars(Protocol):
    """The arithmetic of coefficients, which the checker trusts."""

    def simplify(self, term: Term) -> Term: ...

    def is_nonzero(self, term: Term) -> bool: ...


def follows(relation: Relation, scalars: Scalars) -> bool:
    """Whether a relation follows from those that it uses."""
    if relation.inference is Inference.PREMISE:
        return True
    if (expected := _inferred(relation, scalars)) is None:
        return False
    gaps: dict[Word, TermLike] = defaultdict(int, {word: -c for word, c in relation.words.items()})
    for word, coefficient in expected:
        gaps[word] += coefficient
    return all(scalars.simplify(gap) == as_term(0) if isinstance(gap, Term) else gap == 0 for gap in gaps.values())


def _inferred(relation: Relation, scalars: Scalars) -> Iterable[tuple[Word, TermLike]] | None:
    if relation.inference is Inference.COMBINATION:
        return [
            (use.left + word + use.right, use.coefficient * coefficient)
            for use in relation.uses
            for word, coefficient in use.relation.words.items()
        ]
    (use,) = relation.uses
    words, u, length = use.relation.words, use.left, len(use.left)
    if relation.inference is Inference.TRANSPOSE:
        return [(starred(word), coefficient) for word, coefficient in words.items()]
    if relation.inference is Inference.CANCEL:
        is_real = not any(is_complex(letter.term) for letter in u)
        if is_real and all(word[: 2 * length] == starred(u) + u for word in words):
            return [(word[length:], coefficient) for word, coefficient in words.items()]
        return None
    is_square = bool(u) and u[0].rows == u[-1].columns
    if is_square and scalars.is_nonzero(as_term(words.get((), 0))) and all(w[:length] == u for w in words if w):
        return [(word[length:] + u if word else word, coefficient) for word, coefficient in words.items()]
    return None


def derivation(relation: Relation, known: Iterable[Relation] = ()) -> list[Relation]:
    """The relation and all that it rests on, each after those that it uses. `known` ones are left out."""
    seen, lines, pending = set(known), [], [(relation, False)]
    while pending:
        current, is_ready = pending.pop()
        if is_ready:
            lines.append(current)
        elif current not in seen:
            seen.add(current)
            pending += [(current, True), *((use.relation, False) for use in current.uses)]
    return lines


def certificate(relation: Relation) -> list[dict[str, Any]]:
    """The derivation for a report. Lines count from 0, and the last is the claim."""
    lines = derivation(relation)
    numbers = {line: number for number, line in enumerate(lines)}

    def spelled(word: Word) -> list[str]:
        return [plain(letter.term) for letter in word]

    return [
        {
            "zero": [[plain(as_term(coefficient)), spelled(word)] for word, coefficient in line.words.items()],
            "by": line.reason or str(line.inference),
            "uses": [
                [plain(as_term(use.coefficient)), spelled(use.left), numbers[use.relation], spelled(use.right)]
                for use in line.uses
            ],
        }
        for line in lines
    ]
