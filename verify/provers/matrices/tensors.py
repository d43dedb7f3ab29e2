"""Kronecker and Hadamard products, vec, diagonals and the vector of ones. Each is linear in every argument."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from verify.evidence.combination import Letter, Word, starred
from verify.provers.matrices import blocks
from verify.provers.matrices.polynomials import Misfit, Polynomial, pieces, size, times
from verify.terms import ONE, SCALAR, Bind, Shape, Term, apply, substitute

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra


def _linear(algebra: Algebra, function: Callable[[Polynomial], Polynomial], a: Polynomial, shape: Shape) -> Polynomial:
    """Extend a function of words to their sums."""
    images = ((function(algebra.word(word, a.rows)), c) for word, c in algebra.reduce(a))
    return algebra.polynomial(((word, times(c, d)) for image, c in images for word, d in image), shape)


def _bilinear(
    algebra: Algebra, function: Callable[..., Polynomial], a: Polynomial, b: Polynomial, shape: Shape
) -> Polynomial:
    return _linear(algebra, lambda u: _linear(algebra, lambda v: function(algebra, u, v), b, shape), a, shape)


def ones(algebra: Algebra, rows: Term, columns: Term = ONE) -> Polynomial:
    def vector(height: Term) -> Polynomial:
        if height == ONE:
            return algebra.constant(1)
        return algebra.word((algebra.compound("ones", algebra.constant(height), term=apply("ones", height, 1)),))

    return algebra.product(vector(size(rows)), vector(size(columns)).star)


def kronecker(algebra: Algebra, a: Polynomial, b: Polynomial) -> Polynomial:
    return _bilinear(algebra, _kronecker, a, b, (size(a.rows * b.rows), size(a.columns * b.columns)))


def _kronecker(algebra: Algebra, a: Polynomial, b: Polynomial) -> Polynomial:
    if SCALAR in (a.shape, b.shape) or a.columns == b.rows == ONE:
        return algebra.product(a, b)
    if a.rows == b.columns == ONE:
        return algebra.product(b, a)
    if a.is_constant and b.is_constant:
        return algebra.constant(1, size(a.rows * b.rows))
    if blocks.is_written(algebra, a) and not a.is_constant:
        return blocks.assembled(algebra, [[*map(b.scaled, row)] for row in blocks.entries_of(algebra, a)])
    if parts := algebra.parts(a.letter, "kron"):
        return kronecker(algebra, parts[0], kronecker(algebra, parts[1], b))
    return algebra.applied("kron", a, b)


def vectorised(algebra: Algebra, a: Polynomial) -> Polynomial:
    def of_word(matrix: Polynomial) -> Polynomial:
        if len(cut := pieces(matrix.lead, ONE)) == 2:
            return kronecker(algebra, algebra.word(starred(cut[1])), algebra.word(cut[0]))
        return algebra.word((algebra.compound("vec", matrix),))

    if ONE in a.shape:
        return a if a.columns == ONE else a.star
    return _linear(algebra, of_word, a, (size(a.rows * a.columns), ONE))


def hadamard(algebra: Algebra, a: Polynomial, b: Polynomial) -> Polynomial:
    if a.shape != b.shape:
        raise Misfit
    return algebra.product(a, b) if a.shape == SCALAR else _bilinear(algebra, _hadamard, a, b, a.shape)


def _hadamard(algebra: Algebra, a: Polynomial, b: Polynomial) -> Polynomial:
    for one, other in ((a, b), (b, a)):
        if one.words == ones(algebra, *one.shape).words:
            return other
        if one.is_constant:
            return diagonal_matrix(algebra, diagonal_of(algebra, other))
        if one.letter and (index := blocks.index_of(algebra, one.letter)):
            return one.scaled(apply("entry", other.term(), index, 1))
    factors = [part for whole in (a, b) for part in algebra.parts(whole.letter, "hadamard") or (whole,)]
    own, flipped = (sorted(way, key=algebra.key) for way in (factors, [factor.star for factor in factors]))
    is_flipped = [*map(algebra.key, flipped)] < [*map(algebra.key, own)]
    first, *rest = chosen = flipped if is_flipped else own
    term = first.term()
    for factor in rest:
        term = apply("hadamard", term, factor.term())
    is_symmetric = [factor.words for factor in own] == [factor.words for factor in flipped]
    letter = algebra.compound("hadamard", *chosen, term=term, is_symmetric=is_symmetric)
    if not is_symmetric:
        algebra.compound("hadamard", *(factor.star for factor in chosen), term=letter.star.term)
    return algebra.word((letter.star if is_flipped else letter,))


def diagonal_matrix(algebra: Algebra, vector: Polynomial) -> Polynomial:
    def of_word(x: Polynomial) -> Polynomial:
        if algebra.parts(x.letter, "ones"):
            return algebra.constant(1, x.rows)
        if x.letter and blocks.index_of(algebra, x.letter):
            return algebra.product(x, x.star)
        if parts := algebra.parts(x.letter, "hadamard"):
            return algebra.product(*map(of_word, parts))
        return algebra.word((algebra.compound("diag", x, is_symmetric=True),))

    if vector.columns != ONE:
        raise Misfit
    return vector if vector.rows == ONE else _linear(algebra, of_word, vector, (vector.rows, vector.rows))


def diagonal_of(algebra: Algebra, a: Polynomial) -> Polynomial:
    def of_word(matrix: Polynomial) -> Polynomial:
        if matrix.is_constant:
            return ones(algebra, matrix.rows)
        if len(cut := pieces(matrix.lead, ONE)) == 2:
            return hadamard(algebra, algebra.word(cut[0]), algebra.word(starred(cut[1])))
        for vector in algebra.parts(matrix.letter, "diag"):
            return vector
        return algebra.word((algebra.compound("diagonal", min(matrix, matrix.star, key=algebra.key)),))

    if not a.is_square:
        raise Misfit
    return a if a.rows == ONE else _linear(algebra, of_word, a, (a.rows, ONE))


def merged(algebra: Algebra, first: Letter, second: Letter) -> Polynomial | None:
    product, parts = algebra.product, algebra.parts
    if one := parts(first, "kron"):
        if (other := parts(second, "kron")) and [a.columns for a in one] == [b.rows for b in other]:
            return kronecker(algebra, *map(product, one, other))
        for x in parts(second, "vec"):
            if x.shape == (one[1].columns, one[0].columns):
                return vectorised(algebra, product(one[1], x, one[0].star))
    for x in parts(first.star, "vec"):
        for y in parts(second, "vec"):
            return algebra.constant(algebra.inner(x, y)) if x.shape == y.shape else None
    if parts(second, "ones"):
        if parts(first.star, "ones"):
            return algebra.constant(second.rows)
        if parts(first.star, "slot"):
            return ones(algebra, first.rows)
        for x in parts(first, "diag"):
            return x
        for a in parts(first.star, "diagonal"):
            return algebra.constant(algebra.trace(a))
    if index := blocks.index_of(algebra, second):
        for x in parts(first, "diag"):
            return algebra.word((second,)).scaled(apply("entry", x.term(), index, 1))
    return None


def trace_of(algebra: Algebra, word: Word) -> Term | None:
    for x in algebra.parts(word[0], "diag") if len(word) == 1 else ():
        return algebra.inner(ones(algebra, x.rows), x)
    if len(word) == 1 and (parts := algebra.parts(word[0], "kron")) and all(part.is_square for part in parts):
        return algebra.trace(parts[0]) * algebra.trace(parts[1])
    return None


def entry_of(algebra: Algebra, letter: Letter, i: Term, j: Term) -> Term | None:
    """An entry of a letter that is defined by its entries."""
    if parts := algebra.parts(letter, "hadamard"):
        return apply("mul", *(apply("entry", part.term(), i, j) for part in parts))
    for a in algebra.parts(letter, "diagonal"):
        return apply("entry", a.term(), i, i)
    if isinstance(table := letter.term, Bind) and table.op == "tabulate" and letter.rows == size(table.args[0]):
        return apply("entry", substitute(table.body, {table.variable: i}), 1, j)
    for a in algebra.parts(letter, "inverse"):
        if is_diagonal(algebra, a):
            return apply("indicator", apply("eq", i, j)) / apply("entry", a.term(), i, i)
    for a in algebra.parts(letter, "matrix_sqrt"):
        if is_diagonal(algebra, a):
            return apply("indicator", apply("eq", i, j)) * apply("sqrt", apply("entry", a.term(), i, i))
    return None


def is_diagonal(algebra: Algebra, matrix: Polynomial) -> bool:
    return all(
        algebra.parts(letter, "diag")
        or any(is_diagonal(algebra, a) for a in algebra.parts(letter, "inverse", "matrix_sqrt"))
        for letter in matrix.letters
    )
