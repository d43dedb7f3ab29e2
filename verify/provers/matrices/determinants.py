"""Determinants and ranks, as canonical scalars."""

from collections.abc import Iterator

from verify.evidence.combination import Word, starred
from verify.operators import is_complex
from verify.provers.matrices import blocks
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.definiteness import is_definite, is_injective, is_nonzero, is_regular
from verify.provers.matrices.inverses import canonical, inverse, low_rank_update, square_factors
from verify.provers.matrices.polynomials import Misfit, Polynomial, common_prefix, pieces
from verify.terms import ONE, ZERO, Kind, Symbol, Term, apply, as_term, bind

LARGEST_ORBIT = 24


def determinant(algebra: Algebra, term: Term) -> Term:
    if len(factors := square_factors(term)) > 1:
        parts = [*map(algebra.expand, factors)]
        side = next(part.rows for part in parts if part.rows != ONE)
        return apply("mul", *(part.term() ** side if part.rows == ONE else _det(part) for part in parts))
    if not (matrix := algebra.normal(term)).is_square:
        raise Misfit
    if matrix.is_constant:
        return as_term(matrix.constant) ** matrix.rows
    if blocks.is_written(algebra, matrix):
        return blocks.determinant_of(algebra, blocks.entries_of(algebra, matrix))
    if any(v.rows == matrix.rows and not algebra.reduce(algebra.product(matrix, v)) for v in algebra.premises.nonzero):
        return ZERO
    if len(matrix) == 1:
        words = (_of_word(algebra, piece) for piece in pieces(matrix.lead, matrix.rows))
        return apply("mul", as_term(matrix.words[matrix.lead]) ** matrix.rows, *words)
    if update := low_rank_update(algebra, matrix):
        return _det(update.base) * blocks.determinant_of(algebra, update.capacitance)
    return _by_blocks(algebra, matrix) or _simplest(algebra, matrix)


def _det(matrix: Polynomial) -> Term:
    return apply("det", matrix.term())


def _of_word(algebra: Algebra, word: Word) -> Term:
    matrix = algebra.word(word)
    if any(algebra.simplifier.signs(matrix.rows - letter.columns) == {1} for letter in word):
        return ZERO
    for a in algebra.parts(matrix.letter, "inverse"):
        return 1 / _det(a)
    for a in algebra.parts(matrix.letter, "matrix_sqrt"):
        return apply("sqrt", _det(a))
    for a in algebra.parts(matrix.letter, "matrix_exp"):
        algebra.simplifier.uses("det exp A = exp tr A")
        return apply("exp", algebra.trace(a))
    for x in algebra.parts(matrix.letter, "diag"):
        i = algebra.simplifier.fresh(Symbol("i", kind=Kind.INTEGER), x.term())
        return bind("product", i, apply("entry", x.term(), i, 1), 1, x.rows)
    if parts := algebra.parts(matrix.letter, "matrix_power"):
        return _det(parts[0]) ** parts[1].term()
    if (parts := algebra.parts(matrix.letter, "kron")) and all(part.is_square for part in parts):
        return _det(parts[0]) ** parts[1].rows * _det(parts[1]) ** parts[0].rows
    return _det(min(matrix, matrix.star, key=algebra.key))


def _by_blocks(algebra: Algebra, matrix: Polynomial) -> Term | None:
    parts = blocks.quarters(algebra, matrix)
    for a, b, c, d in (parts, parts[::-1]) if parts else ():
        if not b or not c:
            return _det(a) * _det(d)
        if is_regular(algebra, a):
            algebra.simplifier.uses("block elimination")
            return _det(a) * _det(d - algebra.product(c, inverse(algebra, a), b))
    for a, b, c, d in (parts, parts[::-1]) if parts and parts[0].shape == parts[3].shape else ():
        if algebra.same(a, d) and algebra.same(b, c):
            return _det(a + b) * _det(a - b)
        if algebra.commute(a, c):
            algebra.simplifier.uses("the determinant of commuting blocks")
            return _det(algebra.product(a, d) - algebra.product(c, b))
    return None


def _simplest(algebra: Algebra, matrix: Polynomial) -> Term:
    """Among the matrices whose determinants are known multiples of this one, take the first in a fixed order."""
    orbit: dict[Term, tuple[Term, Polynomial]] = {}
    pending = [(ONE, matrix)]
    for factor, current in pending:
        scale, core, _ = canonical(algebra, current)
        if core.term() not in orbit and len(orbit) < LARGEST_ORBIT:
            factor = factor * as_term(scale) ** core.rows
            if len(core) <= 1:
                return factor * _det(core)
            orbit[core.term()] = factor, core
            moves = (move for way in (core, core.star) for move in _moves(algebra, way))
            pending += [
                (factor * more, algebra.reduce(moved)) for more, moved in moves if len(moved) <= len(matrix) + 2
            ]
    factor, core = min(orbit.values(), key=lambda found: (len(found[1]), algebra.key(found[1])))
    return factor * _det(core)


def _moves(algebra: Algebra, matrix: Polynomial) -> Iterator[tuple[Term, Polynomial]]:
    """Pairs of c and M such that the determinant is c det M."""
    side, shift = matrix.rows, as_term(matrix.constant)
    if prefix := common_prefix(filter(None, matrix.words)):
        first = prefix[0]
        if shift != ZERO and (first.columns == side or algebra.simplifier.is_nonzero(shift)):
            # det(c I + A B) is det(c I + B A), up to a power of c.
            turned = algebra.settled(((word[1:] + word[:1], c) for word, c in matrix), (first.columns,) * 2)
            yield shift ** (side - first.columns) if first.columns != side else ONE, turned
        elif shift == ZERO and (factor := algebra.word(head := pieces(prefix, side)[0])).is_square:
            yield _det(factor), matrix.like((word[len(head) :], c) for word, c in matrix)
    for word in filter(None, matrix.words):
        for base in algebra.parts(word[0], "inverse"):
            yield 1 / _det(base), algebra.reduce(algebra.product(base, matrix))
    heads = dict.fromkeys(head for word in matrix.words if word for head in (pieces(word, side)[0], word))
    within = (part for part in algebra.premises.regular if len(part) > 1 and part.words.keys() < matrix.words.keys())
    for part in (*(algebra.word(head) for head in heads if not algebra.parts(head[0], "inverse")), *within):
        if part.shape == matrix.shape and is_regular(algebra, part):
            yield _det(part), algebra.reduce(algebra.product(inverse(algebra, part), matrix))


def rank(algebra: Algebra, term: Term) -> Term:
    if not (matrix := algebra.normal(term)):
        return ZERO
    if is_regular(algebra, matrix):
        return matrix.rows
    if ONE in matrix.shape and is_nonzero(algebra, matrix):
        return ONE
    if len(parts := blocks.parts_of(algebra, matrix)) == 4 and not (parts[1] or parts[2]):
        return _rank(parts[0]) + _rank(parts[3])
    _, core, _ = canonical(algebra, matrix)
    for way in (core, core.star):
        if (prefix := common_prefix(way.words)) and is_injective(algebra, prefix[0]):
            return _rank(way.like(((word[1:], c) for word, c in way), (prefix[0].columns, way.columns)))
    if core.is_square and algebra.same(algebra.product(core, core), core):
        return algebra.trace(core)
    if matrix.is_square and algebra.same(algebra.product(matrix, matrix), matrix):
        return algebra.trace(matrix)
    return (list(core.words.values()) == [1] and _rank_of_word(algebra, core.lead)) or _rank(core)


def _rank(matrix: Polynomial) -> Term:
    return apply("rank", matrix.term())


def _rank_of_word(algebra: Algebra, word: Word) -> Term | None:
    matrix = algebra.word(word)
    for a in algebra.parts(matrix.letter, "pinv", "matrix_sqrt"):
        return _rank(a)
    if parts := algebra.parts(matrix.letter, "kron"):
        return _rank(parts[0]) * _rank(parts[1])
    # Uᵀ M U, for a definite M, has the kernel of U.
    for length in range(len(word) // 2, 0, -1):
        u, middle = word[-length:], word[length:-length]
        is_gram = word[:length] == starred(u) and is_definite(algebra, algebra.word(middle, u[0].rows))
        if is_gram and not is_complex(matrix.term()):
            return _rank(algebra.word(u))
    return None
