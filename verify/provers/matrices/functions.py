"""Powers, square roots and exponentials of a matrix."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from quicktions import Fraction

from verify.evidence.combination import Letter, starred
from verify.operators import is_complex
from verify.provers.matrices import blocks
from verify.provers.matrices.definiteness import is_regular, is_semidefinite
from verify.provers.matrices.inverses import inverse
from verify.provers.matrices.polynomials import Misfit, Polynomial, common_prefix, pieces
from verify.provers.work import Exhausted
from verify.terms import Term, apply, as_term

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra

HIGHEST_POWER = 64


def power(algebra: Algebra, matrix: Polynomial, exponent: Polynomial) -> Polynomial:
    k = exponent.constant
    if not matrix.is_square or (isinstance(k, Fraction) and k.denominator != 1):
        raise Misfit
    if not isinstance(k, Term):
        if abs(whole := int(k)) > HIGHEST_POWER:
            raise Exhausted
        factor = inverse(algebra, matrix) if whole < 0 else matrix
        return algebra.product(algebra.constant(1, matrix.rows), *[factor] * abs(whole))
    matrix = algebra.reduce(matrix)
    if (found := _entry_by_entry(algebra, matrix, lambda x: x**k)) is not None:
        return found
    if len(matrix) == 1 and (scale := matrix.words[matrix.lead]) != 1:
        return power(algebra, algebra.word(matrix.lead), exponent).scaled(as_term(scale) ** k)
    parts = algebra.parts(matrix.letter, "matrix_power")
    if parts and (is_regular(algebra, parts[0]) or all(is_semidefinite(algebra, e) for e in (parts[1], exponent))):
        return power(algebra, parts[0], parts[1].scaled(k))
    for argument in algebra.parts(matrix.letter, "inverse"):
        return power(algebra, argument, exponent.scaled(-1))
    for argument in algebra.parts(matrix.letter, "matrix_exp"):
        return exponential(algebra, argument.scaled(k))
    if algebra.simplifier.signs(k) == {1} and algebra.same(algebra.product(matrix, matrix), matrix):
        return matrix
    found = _by_similarity(algebra, matrix, lambda core: power(algebra, core, exponent))
    return found or algebra.applied("matrix_power", matrix, exponent)


def square_root(algebra: Algebra, matrix: Polynomial) -> Polynomial:
    """The root is the one semidefinite matrix with that square."""
    if not matrix.is_square:
        raise Misfit
    matrix = algebra.reduce(matrix)
    if (found := _entry_by_entry(algebra, matrix, lambda x: apply("sqrt", x))) is not None:
        return found
    scale, core = matrix.primitive()
    if scale != 1 and algebra.simplifier.signs(as_term(scale)) == {1}:
        return square_root(algebra, core).scaled(apply("sqrt", scale))
    for argument in algebra.parts(matrix.letter, "inverse"):
        return inverse(algebra, square_root(algebra, argument))
    half = algebra.word(matrix.lead[: len(matrix.lead) // 2], matrix.rows)
    for root in (matrix, half) if half.is_square else (matrix,):
        if algebra.same(algebra.product(root, root), matrix) and is_semidefinite(algebra, root):
            return root
    found = _by_similarity(algebra, matrix, lambda core: square_root(algebra, core), must_be_orthogonal=True)
    return found or algebra.word((algebra.compound("matrix_sqrt", matrix, is_symmetric=not is_complex(matrix.term())),))


def exponential(algebra: Algebra, matrix: Polynomial) -> Polynomial:
    if not matrix.is_square:
        raise Misfit
    matrix = algebra.reduce(matrix)
    if (found := _entry_by_entry(algebra, matrix, lambda x: apply("exp", x))) is not None:
        return found
    if (shift := matrix.constant) != 0:
        return exponential(algebra, matrix - algebra.constant(shift, matrix.rows)).scaled(apply("exp", shift))
    if found := _by_series(algebra, matrix):
        return found
    if parts := blocks.quarters(algebra, matrix):
        a, b, c, d = parts
        if not c and (not b or (algebra.same(a, d) and algebra.commute(a, b))):
            top = exponential(algebra, a)
            return blocks.assembled(algebra, [[top, algebra.product(top, b)], [c, exponential(algebra, d)]])
    found = _by_similarity(algebra, matrix, lambda core: exponential(algebra, core))
    return found or algebra.applied("matrix_exp", matrix)


def _by_series(algebra: Algebra, matrix: Polynomial) -> Polynomial | None:
    """exp(t W), where W² is 0, W, I or −I."""
    one, t = algebra.constant(1, matrix.rows), as_term(matrix.words[matrix.lead])
    core = algebra.word(matrix.lead) if len(matrix) == 1 else matrix.primitive()[1]
    if not algebra.same(core.scaled(t), matrix):
        return None
    square = algebra.product(core, core)
    for value, even, odd in (
        (one.scaled(0), as_term(1), t),
        (core, as_term(1), apply("exp", t) - 1),
        (one, apply("cosh", t), apply("sinh", t)),
        (one.scaled(-1), apply("cos", t), apply("sin", t)),
    ):
        if algebra.same(square, value):
            return one.scaled(even) + core.scaled(odd)
    return None


def _entry_by_entry(algebra: Algebra, matrix: Polynomial, function: Callable[[Term], Term]) -> Polynomial | None:
    """For a multiple of the identity, or a diagonal matrix that is written out."""
    if matrix.is_constant:
        return algebra.constant(function(as_term(matrix.constant)), matrix.rows)
    if not blocks.is_written(algebra, matrix) or any(word != starred(word) for word in matrix.words):
        return None
    rows = enumerate(blocks.entries_of(algebra, matrix))
    grid = [[algebra.constant(function(x) if i == j else 0) for j, x in enumerate(row)] for i, row in rows]
    return blocks.assembled(algebra, grid)


def similarity(algebra: Algebra, matrix: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial] | None:
    """U, B and U⁻¹ such that the matrix is U B U⁻¹, with a simpler B."""
    words = [word for word in matrix.words if word]
    prefix = common_prefix(pieces(word, matrix.rows)[0] for word in words)
    suffix = starred(common_prefix(pieces(starred(word), matrix.rows)[0] for word in words))
    if not (prefix and suffix) or any(len(word) <= len(prefix + suffix) for word in words):
        return None
    left, right = algebra.word(prefix), algebra.word(suffix)
    if not (left.is_square and right.is_square):
        return None
    core = matrix.like((word[len(prefix) : -len(suffix)], c) for word, c in matrix)
    return (left, core, right) if algebra.same(algebra.product(left, right), algebra.constant(1, matrix.rows)) else None


def _by_similarity(
    algebra: Algebra, matrix: Polynomial, function: Callable[[Polynomial], Polynomial], must_be_orthogonal: bool = False
) -> Polynomial | None:
    if not (found := similarity(algebra, matrix)):
        return None
    left, core, right = found
    if must_be_orthogonal and (is_complex(left.term()) or not algebra.same(left.star, right)):
        return None
    return algebra.product(left, function(core), right)


def merged(algebra: Algebra, first: Letter, second: Letter) -> Polynomial | None:
    one, other = algebra.parts(first, "matrix_power"), algebra.parts(second, "matrix_power")
    if one and other and not one[0] - other[0]:
        return power(algebra, one[0], one[1] + other[1])
    one, other = algebra.parts(first, "matrix_exp"), algebra.parts(second, "matrix_exp")
    if one and other and algebra.commute(one[0], other[0]):
        algebra.simplifier.uses("exponentials of commuting matrices multiply")
        return exponential(algebra, one[0] + other[0])
    return None
