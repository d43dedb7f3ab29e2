"""The relations that letters satisfy by their meaning, and which of them bear on a term."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from verify.evidence.combination import Letter, Relation
from verify.operators import is_complex
from verify.provers.matrices.functions import power
from verify.provers.matrices.polynomials import Polynomial
from verify.terms import apply, children, op_of, with_children

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra

Stated = Iterator[tuple[Polynomial, str]]
FUNCTIONS = ("matrix_sqrt", "matrix_exp", "matrix_power")


def relations_among(algebra: Algebra, letters: Sequence[Letter]) -> list[Relation]:
    """The relations of these letters, the givens that mention them, and so on through the letters of those."""
    found: dict[Relation, None] = {}
    reached = list(dict.fromkeys(map(_upright, letters)))
    for letter in reached:
        mention = (r for r in algebra.premises.relations if any(letter in w or letter.star in w for w in r.words))
        for relation in (*own_relations(algebra, letter), *mention):
            found[relation] = None
            reached += {_upright(a): None for word in relation.words for a in word if _upright(a) not in reached}
    return [*found, *_relations(_between(algebra, reached))]


def own_relations(algebra: Algebra, letter: Letter) -> list[Relation]:
    if (letter := _upright(letter)) not in algebra.relations:
        algebra.relations[letter] = []  # stating them may lead back here
        algebra.relations[letter] = _relations(_stated(algebra, letter))
    return algebra.relations[letter]


def _upright(letter: Letter) -> Letter:
    return min(letter, letter.star, key=lambda a: a.place)


def _relations(stated: Stated) -> list[Relation]:
    return [Relation(polynomial.words, reason=reason) for polynomial, reason in stated if polynomial]


def _stated(algebra: Algebra, letter: Letter) -> Stated:
    own, product = algebra.word((letter,)), algebra.product
    for a in algebra.parts(letter, "inverse"):
        yield product(a, own) - algebra.constant(1, a.rows), "the inverse"
        yield product(own, a) - algebra.constant(1, a.rows), "the inverse"
    for a in algebra.parts(letter, "pinv"):
        for gap in penrose_gaps(algebra, a, own)[: 2 if is_complex(letter.term) else 4]:
            yield gap, "the Penrose equations"
    for a in algebra.parts(letter, "matrix_sqrt"):
        yield product(own, own) - a, "the square root"
    for a in algebra.parts(letter, *FUNCTIONS)[:1]:
        for b in (a, *(algebra.word((other,)) for other in a.letters if a.letters == [other])):
            if b.shape == own.shape:
                yield product(b, own) - product(own, b), "a function of a matrix commutes with it"
    if op_of(letter.term) in ("expectation", "sum"):
        body, *limits = children(letter.term)
        yield own.star - algebra.expand(with_children(letter.term, [apply("transpose", body), *limits])), "linearity"


def penrose_gaps(algebra: Algebra, a: Polynomial, plus: Polynomial) -> list[Polynomial]:
    """For real matrices, all four are 0 just when `plus` is the pseudo-inverse of `a`."""
    left, right = algebra.product(plus, a), algebra.product(a, plus)
    return [algebra.product(a, left) - a, algebra.product(plus, right) - plus, left - left.star, right - right.star]


def _between(algebra: Algebra, letters: Sequence[Letter]) -> Stated:
    def commutator(first: Letter, second: Letter) -> Polynomial:
        return algebra.word((first, second)) - algebra.word((second, first))

    for first, second in combinations([letter for letter in letters if algebra.parts(letter, "diag")], 2):
        if first.rows == second.rows:
            yield commutator(first, second), "diagonal matrices commute"
    for first, second in permutations([letter for letter in letters if algebra.parts(letter, "matrix_power")], 2):
        (a, high), (b, low) = algebra.parts(first, "matrix_power"), algebra.parts(second, "matrix_power")
        if a.words == b.words and a.shape == b.shape and (step := high - low).constant in range(1, 5):
            yield algebra.word((first,)) - algebra.product(algebra.word((second,)), power(algebra, a, step)), "powers"
