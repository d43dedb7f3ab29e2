"""Inverses and pseudo-inverses, with scalars and square factors taken out."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from verify.evidence.combination import Word
from verify.operators import is_complex, is_scalar, loose_shape, same_shape
from verify.provers.matrices import blocks
from verify.provers.matrices.definiteness import is_regular
from verify.provers.matrices.polynomials import Misfit, Polynomial, pieces, reciprocal
from verify.terms import ONE, Apply, Term, TermLike, apply

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra

HIGHEST_RANK = 3


def square_factors(term: Term) -> tuple[Term, ...]:
    """The factors of a written product of scalars and square matrices. Once multiplied out, they are hard to find."""
    if isinstance(term, Apply) and term.op == "mul":
        matrices = [factor for factor in term.args if not is_scalar(factor)]
        if len(matrices) > 1 and all(same_shape(loose_shape(factor), loose_shape(term)) for factor in matrices):
            return term.args
    return (term,)


def inverse_as_written(algebra: Algebra, term: Term) -> Polynomial:
    first, *rest = square_factors(term)
    if rest:
        return algebra.product(*(inverse_as_written(algebra, factor) for factor in reversed((first, *rest))))
    return inverse(algebra, algebra.expand(term))


def inverse(algebra: Algebra, matrix: Polynomial) -> Polynomial:
    """The matrix must be invertible."""
    if not matrix.is_square or not matrix:
        raise Misfit
    if len(matrix) == 1 and not blocks.quarters(algebra, matrix):
        factors = (_of_word(algebra, piece) for piece in reversed(pieces(matrix.lead, matrix.rows)))
        return algebra.product(algebra.constant(reciprocal(matrix.words[matrix.lead]), matrix.rows), *factors)
    if blocks.is_written(algebra, matrix):
        cells = blocks.entries_of(algebra, matrix)
        adjugate = [[*map(algebra.constant, row)] for row in blocks.adjugate_of(algebra, cells)]
        return blocks.assembled(algebra, adjugate).scaled(1 / blocks.determinant_of(algebra, cells))
    return _by_blocks(algebra, matrix) or _of_update(algebra, matrix) or _letter(algebra, "inverse", matrix)


def _of_word(algebra: Algebra, word: Word) -> Polynomial:
    matrix = algebra.word(word)
    for argument in algebra.parts(matrix.letter, "inverse"):
        return argument
    for argument in algebra.parts(matrix.letter, "matrix_exp"):
        return algebra.expand(apply("matrix_exp", -argument.term()))
    if (parts := algebra.parts(matrix.letter, "kron")) and all(part.is_square for part in parts):
        return algebra.expand(apply("kron", *(inverse(algebra, part).term() for part in parts)))
    if parts := algebra.parts(matrix.letter, "matrix_power"):
        base, exponent = parts
        if is_regular(algebra, base):
            return algebra.expand(apply("matrix_power", base.term(), -exponent.term()))
    return algebra.applied("inverse", matrix)


def canonical(algebra: Algebra, matrix: Polynomial) -> tuple[TermLike, Polynomial, bool]:
    """A scale, a polynomial that is the same for all multiples and transposes, and whether it was transposed."""
    (scale, own), (other_scale, other) = matrix.primitive(), matrix.star.primitive()
    return (other_scale, other, True) if algebra.key(other) < algebra.key(own) else (scale, own, False)


def _letter(algebra: Algebra, op: str, matrix: Polynomial) -> Polynomial:
    scale, core, is_flipped = canonical(algebra, matrix)
    result = algebra.applied(op, core).scaled(reciprocal(scale))
    return result.star if is_flipped else result


def _by_blocks(algebra: Algebra, matrix: Polynomial) -> Polynomial | None:
    """Eliminate with a diagonal block that is invertible. Its Schur complement then is too."""
    if not (parts := blocks.quarters(algebra, matrix)):
        return None
    product = algebra.product
    for step in (1, -1):
        a, b, c, d = parts[::step]
        if not b or not c or is_regular(algebra, a):
            pivot = inverse(algebra, a)
            schur = inverse(algebra, d - product(c, pivot, b))
            right, below = product(pivot, b, schur).scaled(-1), product(schur, c, pivot).scaled(-1)
            a, b, c, d = [pivot - product(right, c, pivot), right, below, schur][::step]
            algebra.simplifier.uses("block elimination")
            return blocks.assembled(algebra, [[a, b], [c, d]])
    return None


class Update(NamedTuple):
    """A matrix as A + Σₖ uₖ vₖᵀ, with A invertible."""

    base: Polynomial
    columns: list[Polynomial]  # A⁻¹ uₖ
    rows: list[Polynomial]  # vₖᵀ
    capacitance: list[list[Term]]  # I + Vᵀ A⁻¹ U, which is invertible just when the matrix is


def low_rank_update(algebra: Algebra, matrix: Polynomial) -> Update | None:
    outer = {word: cut for word in matrix.words if len(cut := pieces(word, ONE)) == 2}
    base = matrix.like((word, c) for word, c in matrix if word not in outer)
    ends = list(dict.fromkeys(last for _, last in outer.values()))
    if not 1 <= len(ends) <= HIGHEST_RANK or not is_regular(algebra, base):
        return None
    starts = (((first, matrix.words[word]) for word, (first, last) in outer.items() if last == end) for end in ends)
    columns = [algebra.product(inverse(algebra, base), matrix.like(u, (matrix.rows, ONE))) for u in starts]
    rows = [*map(algebra.word, ends)]
    cells = [[int(j == k) + algebra.product(v, u).term() for k, u in enumerate(columns)] for j, v in enumerate(rows)]
    return Update(base, columns, rows, cells)


def _of_update(algebra: Algebra, matrix: Polynomial) -> Polynomial | None:
    """Rewriting cannot see u vᵀ once a product has been split into scalars, so such an inverse must go early."""
    if not (update := low_rank_update(algebra, matrix)):
        return None
    result = back = inverse(algebra, update.base)
    determinant = blocks.determinant_of(algebra, update.capacitance)
    for u, cofactors in zip(update.columns, blocks.adjugate_of(algebra, update.capacitance), strict=True):
        for v, cofactor in zip(update.rows, cofactors, strict=True):
            result -= algebra.product(u, v, back).scaled(cofactor / determinant)
    algebra.simplifier.uses("the Sherman–Morrison formula")
    return result


def pseudo_inverse(algebra: Algebra, matrix: Polynomial) -> Polynomial:
    if not matrix:
        return matrix.star
    if matrix.is_square and is_regular(algebra, matrix):
        return inverse(algebra, matrix)
    for argument in algebra.parts(matrix.letter, "pinv"):
        return argument
    is_real = not is_complex(matrix.term())
    for way in (matrix, matrix.star) if is_real and not matrix.is_square else ():
        if is_regular(algebra, gram := algebra.product(way.star, way)):
            plus = algebra.product(inverse(algebra, gram), way.star)
            return plus if way is matrix else plus.star
    return _letter(algebra, "pinv", matrix)
