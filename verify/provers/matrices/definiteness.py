"""Whether a matrix is invertible or definite, by its structure and the premises. No answer costs a search."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

from verify.evidence.combination import Letter, Word
from verify.operators import is_complex
from verify.provers.matrices.polynomials import Polynomial, pieces, reciprocal, times
from verify.terms import Bind, Kind, Symbol, Term, TermLike, apply, as_term

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra
    from verify.provers.matrices.premises import Form
    from verify.provers.simplifier import Simplifier

LONGEST_CHAIN = 3


class Positivity(IntEnum):
    UNKNOWN = 0
    SEMIDEFINITE = 1
    DEFINITE = 2


def is_semidefinite(algebra: Algebra, matrix: Polynomial) -> bool:
    return positivity(algebra, matrix) >= Positivity.SEMIDEFINITE


def is_definite(algebra: Algebra, matrix: Polynomial) -> bool:
    return positivity(algebra, matrix) is Positivity.DEFINITE


def positivity(algebra: Algebra, matrix: Polynomial) -> Positivity:
    if not matrix.is_square or is_complex(matrix.term()):
        return Positivity.UNKNOWN
    forms = [form for form in algebra.premises.forms if form.polynomial.shape == matrix.shape]
    level = _above_forms(algebra, matrix, forms, LONGEST_CHAIN)
    return Positivity.DEFINITE if level and is_among(matrix, algebra.premises.regular) else level


def _above_forms(algebra: Algebra, matrix: Polynomial, forms: Sequence[Form], depth: int) -> Positivity:
    """A sum of multiples of the given forms and of words that are semidefinite."""
    best = Positivity.SEMIDEFINITE
    for word, coefficient in matrix:
        if not (scale := of_scalar(algebra.simplifier, coefficient)) or not (own := _of_word(algebra, word)):
            best = Positivity.UNKNOWN
            break
        best = max(best, min(scale, own))
    for form in forms if depth else ():
        if best is Positivity.DEFINITE:
            break
        for word, own_coefficient in form.polynomial:
            if word in matrix.words and not isinstance(own_coefficient, Term):
                weight = times(matrix.words[word], reciprocal(own_coefficient))
                if scale := of_scalar(algebra.simplifier, weight):
                    others = [other for other in forms if other is not form]
                    if rest := _above_forms(algebra, matrix - form.polynomial.scaled(weight), others, depth - 1):
                        best = max(best, rest, min(scale, Positivity(1 + form.is_definite)))
                    break
    return best


def of_scalar(simplifier: Simplifier, value: TermLike) -> Positivity:
    signs = simplifier.signs(value) if isinstance(value, Term) else {(value > 0) - (value < 0)}
    return Positivity.DEFINITE if signs == {1} else Positivity.UNKNOWN if -1 in signs else Positivity.SEMIDEFINITE


def _of_word(algebra: Algebra, word: Word) -> Positivity:
    if not word:
        return Positivity.DEFINITE
    if (key := (_of_word, word)) in algebra.in_progress:
        return Positivity.UNKNOWN
    algebra.in_progress.add(key)
    try:
        if len(word) > 1 and word[0] is word[-1].star:
            middle = positivity(algebra, algebra.word(word[1:-1], word[-1].rows))
            level = middle if is_injective(algebra, word[-1]) else min(middle, Positivity.SEMIDEFINITE)
        else:
            level = _of_letter(algebra, word[0]) if len(word) == 1 else Positivity.UNKNOWN
        return level or Positivity(is_projection(algebra, algebra.word(word)))
    finally:
        algebra.in_progress.discard(key)


def _of_letter(algebra: Algebra, letter: Letter) -> Positivity:
    parts = algebra.parts
    for a in parts(letter, "inverse"):
        return Positivity.DEFINITE if positivity(algebra, a) else Positivity.UNKNOWN
    for a in parts(letter, "pinv", "matrix_power")[:1]:
        return positivity(algebra, a)
    for a in parts(letter, "matrix_sqrt"):
        return max(Positivity.SEMIDEFINITE, positivity(algebra, a))
    for a in parts(letter, "matrix_exp"):
        return Positivity.DEFINITE if algebra.same(a, a.star) else Positivity.UNKNOWN
    if factors := parts(letter, "kron", "hadamard"):
        if (level := min(positivity(algebra, factor) for factor in factors)) and parts(letter, "hadamard"):
            algebra.simplifier.uses("the Schur product theorem")
        return level
    for x in parts(letter, "diag"):
        return of_scalar(*any_entry(algebra, x))
    if isinstance(series := letter.term, Bind) and series.op == "sum":
        inside = algebra.of(algebra.simplifier.inside(series))
        return min(Positivity.SEMIDEFINITE, positivity(inside, inside.expand(series.body)))
    return Positivity.UNKNOWN


def any_entry(algebra: Algebra, matrix: Polynomial) -> tuple[Simplifier, Term]:
    """An entry at fresh indices, and the simplifier that knows their range."""
    simplifier, term, indices = algebra.simplifier, matrix.term(), []
    for name, side in zip("ij", matrix.shape, strict=True):
        index = side if side == as_term(1) else simplifier.fresh(Symbol(name, kind=Kind.NATURAL), term)
        simplifier = simplifier if index == side else simplifier.assuming(apply("le", index, side))
        indices.append(index)
    return simplifier, apply("entry", term, *indices)


def is_projection(algebra: Algebra, matrix: Polynomial) -> bool:
    return algebra.same(algebra.product(matrix.star, matrix), matrix)


def is_isometry(algebra: Algebra, matrix: Polynomial) -> bool:
    gram = algebra.product(matrix.star, matrix)
    return not is_complex(matrix.term()) and algebra.same(gram, algebra.constant(1, matrix.columns))


def is_among(matrix: Polynomial, known: Sequence[Polynomial]) -> bool:
    """Up to a nonzero scalar, and transposition."""
    ways = (way for other in known for way in (other, other.star))
    alike = [way for way in ways if way.shape == matrix.shape and way.words.keys() == matrix.words.keys()]
    return any(way.primitive()[1].words == matrix.primitive()[1].words for way in alike)


def is_injective(algebra: Algebra, letter: Letter) -> bool:
    """Whether its columns are independent."""
    matrix = algebra.word((letter,))
    if is_among(algebra.word((letter.star, letter)), algebra.premises.regular) or algebra.parts(letter, "slot", "ones"):
        return True
    if letter.columns == as_term(1):
        return is_among(matrix, algebra.premises.nonzero)
    return _is_regular_word(algebra, (letter,)) if matrix.is_square else is_isometry(algebra, matrix)


def is_nonzero(algebra: Algebra, matrix: Polynomial) -> bool:
    if is_among(matrix, algebra.premises.nonzero) or is_regular(algebra, matrix):
        return True
    if len(matrix) != 1 or not algebra.simplifier.is_nonzero(as_term(matrix.words[word := matrix.lead])):
        return False
    return is_injective(algebra, word[0]) and (len(word) == 1 or is_nonzero(algebra, algebra.word(word[1:])))


def is_regular(algebra: Algebra, matrix: Polynomial) -> bool:
    if not matrix.is_square or not matrix:
        return False
    if is_among(matrix, algebra.premises.regular):
        return True
    is_product = len(matrix) == 1 and algebra.simplifier.is_nonzero(as_term(matrix.words[matrix.lead]))
    if is_product and all(_is_regular_word(algebra, piece) for piece in pieces(matrix.lead, matrix.rows)):
        return True
    return is_definite(algebra, matrix) or is_definite(algebra, matrix.scaled(-1))


def _is_regular_word(algebra: Algebra, word: Word) -> bool:
    matrix = algebra.word(word)
    if is_among(matrix, algebra.premises.regular) or algebra.parts(matrix.letter, "inverse", "matrix_exp"):
        return True
    if parts := algebra.parts(matrix.letter, "kron") or algebra.parts(matrix.letter, "matrix_sqrt", "matrix_power")[:1]:
        return all(is_regular(algebra, part) for part in parts)
    for x in algebra.parts(matrix.letter, "diag"):
        simplifier, entry = any_entry(algebra, x)
        return simplifier.is_nonzero(entry)
    return is_isometry(algebra, matrix)
