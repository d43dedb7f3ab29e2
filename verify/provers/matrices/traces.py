"""Traces of words, as canonical scalar atoms. A 1×1 product is its own trace."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.evidence.combination import Word, starred
from verify.provers.matrices import blocks, tensors
from verify.provers.matrices.polynomials import Polynomial, order, pieces, reciprocal, spelled, times
from verify.terms import ONE, Apply, Bind, Term, TermLike, apply, bind, mentions, op_of, substitute

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra

TRACES = ("trace", "inner", "entry")


def trace_of_word(algebra: Algebra, word: Word) -> TermLike:
    if word not in algebra.traces:
        algebra.simplifier.spend()
        algebra.traces[word] = _trace(algebra, word)
    return algebra.traces[word]


def word_of(algebra: Algebra, atom: Term) -> Word | None:
    """The word whose trace a simplified atom is."""
    factors: list[Polynomial]
    match atom:
        case Apply("trace", (a,)):
            factors = [algebra.expand(a)]
        case Apply("inner", (a, b)):
            factors = [algebra.expand(a).star, algebra.expand(b)]
        case Apply("entry", (a, i, j)):
            matrix = algebra.expand(a)
            factors = [blocks.unit(algebra, i, matrix.rows).star, matrix, blocks.unit(algebra, j, matrix.columns)]
        case _:
            return None
    if any(list(factor.words.values()) != [1] for factor in factors):
        return None
    return tuple(letter for factor in factors for letter in factor.lead) or None


def turns(word: Word) -> list[Word]:
    """The words with the same trace. A 1×1 product is only transposed."""
    rotations = [word] if word[0].rows == ONE else [word[k:] + word[:k] for k in range(len(word))]
    return list(dict.fromkeys([*rotations, *map(starred, rotations)]))


def _trace(algebra: Algebra, word: Word) -> TermLike:
    def of_sum(polynomial: Polynomial) -> Term:
        return algebra.trace(algebra.settled(polynomial, polynomial.shape))

    if word[0].rows != ONE:
        first, *rest = pieces(word, ONE)
        if rest:
            return of_sum(algebra.word(word[len(first) :] + first))
        if len(word) > 1 and algebra.merged((word[-1], word[0])) is not None:
            return of_sum(algebra.word(word[-1:] + word[:-1]))
    system = algebra.system(word)
    forms = [system.reduce(algebra.word(turn)) for turn in turns(word)]
    if not all(forms):
        return 0
    if order((best := min(forms, key=lambda form: order(form.lead))).lead) < order(word):
        return of_sum(best)
    for form in forms:
        # As for a skew-symmetric matrix, whose trace is its own negative.
        if form.lead == word and not isinstance(own := form.words[word], Term) and own != 1:
            return times(reciprocal(1 - own), of_sum(form - algebra.word(word).scaled(own)))
    return (
        _through_sum(algebra, word)
        or _of_power(algebra, word)
        or tensors.trace_of(algebra, word)
        or _atom(algebra, word)
    )


def _through_sum(algebra: Algebra, word: Word) -> Term | None:
    """With a sum or an integral among its letters, a trace is the sum or integral of traces."""
    for k, letter in enumerate(word):
        is_flipped = op_of(letter.term) == "transpose"
        if isinstance(series := (letter.star if is_flipped else letter).term, Bind) and series.op in (
            "sum",
            "integral",
        ):
            index = algebra.simplifier.fresh(series.variable, spelled(word))
            body = substitute(series.body, {series.variable: index})
            factors = [other.term for other in word]
            factors[k] = apply("transpose", body) if is_flipped else body
            return bind(series.op, index, apply("trace", apply("mul", *factors)), *series.args)
    return None


def _of_power(algebra: Algebra, word: Word) -> Term | None:
    """tr (AB)ᵏ = tr (BA)ᵏ."""
    if len(word) != 1 or not (parts := algebra.parts(word[0], "matrix_power")):
        return None
    base, k = parts
    if list(base.words.values()) != [1] or algebra.simplifier.signs(k.term()) != {1}:
        return None
    turn = min(turns(base.lead), key=order)
    return apply("trace", apply("matrix_power", spelled(turn), k.term())) if turn != base.lead else None


def is_finite_sum(term: Bind) -> bool:
    return term.op == "sum" and not any(mentions(limit, "infinity") for limit in term.args)


def _atom(algebra: Algebra, word: Word) -> Term:
    if word[0].rows != ONE:
        return apply("trace", spelled(word))
    i, j = blocks.index_of(algebra, word[0].star), blocks.index_of(algebra, word[-1])
    if not (middle := word[bool(i) : len(word) - bool(j)]) or not (i or j):
        return apply("inner", word[0].star.term, spelled(word[1:]))
    if order(starred(middle)) < order(middle):
        middle, i, j = starred(middle), j, i
    i, j = i or ONE, j or ONE
    return (len(middle) == 1 and tensors.entry_of(algebra, middle[0], i, j)) or apply("entry", spelled(middle), i, j)
