"""Norms and extreme eigenvalues, as canonical scalars."""

from verify.evidence.combination import starred
from verify.operators import is_complex
from verify.provers.matrices import blocks
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.definiteness import is_definite, is_isometry, is_semidefinite
from verify.provers.matrices.functions import similarity
from verify.provers.matrices.inverses import canonical
from verify.provers.matrices.polynomials import Misfit, Polynomial, common_prefix, pieces
from verify.terms import INFINITY, ONE, SCALAR, TWO, ZERO, Term, apply, as_term

OTHER_END = {"eig_min": "eig_max", "eig_max": "eig_min"}


def entrywise_norm(algebra: Algebra, term: Term, p: Term) -> Term:
    matrix = algebra.normal(term)
    if matrix.shape == SCALAR or not matrix:
        return apply("abs", matrix.constant)
    p = algebra.simplifier.simplify(p) if p != INFINITY else p
    if p == TWO and not is_complex(matrix.term()):
        scale, core = (
            (matrix.words[matrix.lead], algebra.word(matrix.lead, matrix.rows)) if len(matrix) == 1 else (1, matrix)
        )
        return apply("abs", scale) * apply("sqrt", algebra.inner(core, core))
    scale, core = _homogeneous(algebra, matrix)
    core = core.star if core.rows == ONE else core
    if algebra.parts(core.letter, "ones"):
        return apply("abs", scale) * (ONE if p == INFINITY else core.rows ** (1 / p))
    if core.letter and blocks.index_of(algebra, core.letter):
        return apply("abs", scale)
    return apply("abs", scale) * apply("norm", core.term(), p)


def _homogeneous(algebra: Algebra, matrix: Polynomial) -> tuple[Term, Polynomial]:
    """A scalar that may be 0, and a canonical polynomial, for a norm that ignores transposition."""
    if len(matrix) == 1:
        word = algebra.word(matrix.lead, matrix.rows)
        return as_term(matrix.words[matrix.lead]), min(word, word.star, key=algebra.key)
    scale, core, _ = canonical(algebra, matrix)
    return as_term(scale), core


def operator_norm(algebra: Algebra, term: Term, p: Term) -> Term | None:
    if p not in (ONE, INFINITY):
        return apply("spectral", term) if p == TWO else None
    # The greatest sum along a row, which for p = 1 is that of the transpose.
    matrix = algebra.normal(term if p == INFINITY else apply("transpose", term))
    if matrix.is_constant:
        return apply("abs", matrix.constant)
    scale, core = matrix.primitive()
    return apply("abs", scale) * apply("operator_norm", core.term(), INFINITY)


def of_singular_values(algebra: Algebra, term: Term, op: str) -> Term | None:
    """`spectral`, `nuclear` or `singular_min`."""
    matrix = algebra.normal(term)
    if is_complex(matrix.term()):
        return None
    if ONE in matrix.shape or not matrix:
        return apply("norm", matrix.term(), 2)
    scale, core = _homogeneous(algebra, matrix)
    return apply("abs", scale) * (_simpler(algebra, op, core) or apply(op, core.term()))


def _simpler(algebra: Algebra, op: str, matrix: Polynomial) -> Term | None:
    if is_semidefinite(algebra, matrix):
        return apply({"spectral": "eig_max", "nuclear": "trace", "singular_min": "eig_min"}[op], matrix.term())
    for way in (matrix, matrix.star):
        prefix = common_prefix(way.words)
        if (
            prefix
            and is_isometry(algebra, first := algebra.word(prefix[:1]))
            and (op != "singular_min" or first.is_square)
        ):
            return apply(op, way.like(((word[1:], c) for word, c in way), (first.columns, way.columns)).term())
    if len(matrix) == 1 and op != "singular_min" and len(cut := pieces(matrix.lead, ONE)) == 2:
        return apply("mul", *(apply("norm", algebra.word(piece).term(), 2) for piece in cut))
    for a in algebra.parts(matrix.letter, "inverse") if op != "nuclear" else ():
        return 1 / apply("singular_min" if op == "spectral" else "spectral", a.term())
    if op != "singular_min" and (parts := algebra.parts(matrix.letter, "kron")):
        return apply("mul", *(apply(op, part.term()) for part in parts))
    return None


def eigenvalue(algebra: Algebra, term: Term, op: str) -> Term | None:
    """`eig_min` or `eig_max`, of a matrix that is symmetric."""
    if not (matrix := algebra.normal(term)).is_square:
        raise Misfit
    if is_complex(matrix.term()):
        return None
    if matrix.is_constant:
        return as_term(matrix.constant)
    if (shift := matrix.constant) != 0:
        return shift + apply(op, (matrix - algebra.constant(shift, matrix.rows)).term())
    scale, core = (matrix.words[matrix.lead], algebra.word(matrix.lead)) if len(matrix) == 1 else matrix.primitive()
    signs = algebra.simplifier.signs(as_term(scale))
    if scale != 1 and not {1, -1} <= signs and (0 not in signs or algebra.same(core, core.star)):
        return scale * apply(OTHER_END[op] if -1 in signs else op, core.term())
    return _simpler_eigenvalue(algebra, op, matrix) or apply(op, matrix.term())


def _simpler_eigenvalue(algebra: Algebra, op: str, matrix: Polynomial) -> Term | None:
    if (found := similarity(algebra, matrix)) and algebra.same(found[1], found[1].star):
        return apply(op, found[1].term())
    for a in algebra.parts(matrix.letter, "inverse"):
        return 1 / apply(OTHER_END[op], a.term()) if is_definite(algebra, matrix) else None
    for a in algebra.parts(matrix.letter, "matrix_sqrt"):
        return apply("sqrt", apply(op, a.term()))
    if list(matrix.words.values()) == [1] and len(word := matrix.lead) % 2 == 0 and word == starred(word):
        half = algebra.word(word[len(word) // 2 :])
        if op == "eig_max":
            return apply("spectral", half.term()) ** 2
        if (excess := algebra.simplifier.signs(half.rows - half.columns)) <= {0, 1}:
            return apply("singular_min", half.term()) ** 2
        return ZERO if excess == {-1} else None
    if matrix.rows == TWO and blocks.is_written(algebra, matrix):
        (x, y), (_, z) = blocks.entries_of(algebra, matrix)
        return (x + z + (1 if op == "eig_max" else -1) * apply("sqrt", (x - z) ** 2 + 4 * y**2)) / 2
    return None
