"""The relations that letters satisfy by their meaning, and which of them bear on a term."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import TYPE_CHECKING

from verify.evidence.combination import Letter, Relation, Word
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
    if any(algebra.parts(letter, "matrix_power") for letter in letters):
        given = (_upright(a) for relation in algebra.premises.relations for word in relation.words for a in word)
        reached += [a for a in dict.fromkeys(given) if algebra.parts(a, "matrix_power") and a not in reached]
    for letter in reached:
        mention = (r for r in algebra.premises.relations if any(letter in w or letter.star in w for w in r.words))
        for relation in (*own_relations(algebra, letter), *mention):
            found[relation] = None
            reached += {_upright(a): None for word in relation.words for a in word if _upright(a) not in reached}
    special = [letter for letter in reached if algebra.parts(letter, "diag", "matrix_power")]
    for pair in permutations(special, 2):
        found |= dict.fromkeys(_remembered(algebra, pair, _between(algebra, *pair)))
    return list(found)


def own_relations(algebra: Algebra, letter: Letter) -> list[Relation]:
    return _remembered(algebra, (_upright(letter),), _stated(algebra, _upright(letter)))


def _remembered(algebra: Algebra, letters: Word, stated: Stated) -> list[Relation]:
    if letters not in algebra.relations:
        algebra.relations[letters] = []  # stating them may lead back here
        algebra.relations[letters] = [Relation(gap.words, reason=reason) for gap, reason in stated if gap]
    return algebra.relations[letters]


def _upright(letter: Letter) -> Letter:
    return min(letter, letter.star, key=lambda a: a.place)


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
    if arguments := algebra.parts(letter, "kron", "matrix_exp", "matrix_power"):
        # Relations may rewrite an argument, or its transpose.
        for way, terms in ((own, arguments), (own.star, [a.star for a in arguments])):
            yield way - algebra.by_operator(apply(op_of(letter.term), *(a.term() for a in terms))), "equal arguments"
    if op_of(letter.term) in ("expectation", "sum"):
        body, *limits = children(letter.term)
        yield own.star - algebra.expand(with_children(letter.term, [apply("transpose", body), *limits])), "linearity"


def penrose_gaps(algebra: Algebra, a: Polynomial, plus: Polynomial) -> list[Polynomial]:
    """For real matrices, all four are 0 just when `plus` is the pseudo-inverse of `a`."""
    left, right = algebra.product(plus, a), algebra.product(a, plus)
    return [algebra.product(a, left) - a, algebra.product(plus, right) - plus, left - left.star, right - right.star]


def _between(algebra: Algebra, first: Letter, second: Letter) -> Stated:
    if first.rows != second.rows:
        return
    if algebra.parts(first, "diag") and algebra.parts(second, "diag"):
        yield algebra.word((first, second)) - algebra.word((second, first)), "diagonal matrices commute"
    for high, low in ((first, second), (first, second.star)):
        one, other = algebra.parts(high, "matrix_power"), algebra.parts(low, "matrix_power")
        if one and other and not one[0] - other[0] and (step := one[1] - other[1]).constant in range(1, 5):
            rest = power(algebra, one[0], step)
            yield algebra.word((high,)) - algebra.product(algebra.word((low,)), rest), "the laws of powers"
