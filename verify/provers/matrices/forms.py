"""Semidefinite matrices to build sums of squares from: those given, and those that the terms of a claim bring."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from verify.evidence.combination import Word, starred
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.definiteness import (
    is_definite,
    is_projection,
    is_regular,
    is_semidefinite,
    of_scalar,
    positivity,
)
from verify.provers.matrices.inverses import inverse
from verify.provers.matrices.polynomials import Polynomial
from verify.provers.matrices.premises import SCHUR, Form
from verify.terms import ONE, Apply, Term

MOST_FORMS = 14
SPECTRAL = ("eig_min", "eig_max", "spectral", "singular_min")
REVERSAL = "inversion reverses the Loewner order"


def forms_for(algebra: Algebra, words: Sequence[Word], atoms: Sequence[Term]) -> list[Form]:
    """`words` occur in the claim, and `atoms` in the claim or the facts."""
    given = [*algebra.premises.forms, *(form for atom in atoms for form in _of_spectrum(algebra, atom))]
    parts = dict.fromkeys(word[k : k + n] for word in words for n in (1, 2, 3) for k in range(len(word) - n + 1))
    squares = [algebra.word(part) for part in parts if part[0].rows == part[-1].columns != ONE]
    letters = [matrix for matrix in squares if matrix.letter]
    found = [
        *given,
        *(other for form in algebra.premises.forms for other in _turned(algebra, form)),
        *(Form(matrix, is_definite(algebra, matrix)) for matrix in letters if is_semidefinite(algebra, matrix)),
        *(form for matrix in squares for form in _of_projection(algebra, matrix)),
        *(form for matrix in letters for form in _schur_complements(algebra, matrix)),
        *_monotone(algebra, letters, given),
        *(Form(algebra.product(a, a)) for a, _, _ in algebra.premises.forms if len(a) == 2 and () in a.words),
        *(products := list(_products(algebra, given))),
        *_products(algebra, [*products[:1], *(Form(k, True) for k in letters if _is_definite_inverse(algebra, k))]),
    ]
    distinct = {form.polynomial.term(): form for form in reversed(found) if not form.polynomial.is_constant}
    return list(reversed(distinct.values()))[:MOST_FORMS]


def _of_spectrum(algebra: Algebra, atom: Term) -> Iterator[Form]:
    if not isinstance(atom, Apply) or atom.op not in SPECTRAL:
        return
    matrix = algebra.expand(atom.args[0])
    sign = 1 if atom.op in ("eig_max", "spectral") else -1
    lemma = "the Rayleigh quotient lies between the extreme eigenvalues"
    if atom.op.startswith("eig"):
        yield Form((algebra.constant(atom, matrix.rows) - matrix).scaled(sign), lemma=lemma)
        return
    if atom.op == "spectral" and algebra.same(matrix, matrix.star):
        yield from (Form(algebra.constant(atom, matrix.rows) + matrix.scaled(way), lemma=lemma) for way in (1, -1))
    for way in (matrix, matrix.star):
        if sign == 1 or -1 not in algebra.simplifier.signs(way.rows - way.columns):
            gram = algebra.product(way.star, way)
            yield Form((algebra.constant(atom**2, way.columns) - gram).scaled(sign), lemma=lemma)


def _of_projection(algebra: Algebra, matrix: Polynomial) -> Iterator[Form]:
    if algebra.system(matrix.letters).rules and is_projection(algebra, matrix):
        yield Form(matrix)
        yield Form(algebra.constant(1, matrix.rows) - matrix)


def _schur_complements(algebra: Algebra, letter: Polynomial) -> Iterator[Form]:
    """If B ⪰ W M Wᵀ and M ⪰ 0, then M ⪰ M Wᵀ B⁺ W M."""
    for base in algebra.parts(letter.letter, "inverse", "pinv"):
        for word, coefficient in base:
            piece = algebra.word(word, base.rows).scaled(coefficient)
            if not (word and word[0] is word[-1].star and is_semidefinite(algebra, base - piece)):
                continue
            for length in range(1, len(word) // 2 + 1):
                w = algebra.word(word[:length])
                middle = algebra.word(word[length:-length], w.columns).scaled(coefficient)
                if word[-length:] == starred(word[:length]) and w.columns != ONE and is_semidefinite(algebra, middle):
                    inner = algebra.product(w.star, letter, w)
                    if is_regular(algebra, middle):
                        yield Form(inverse(algebra, middle) - inner, lemma=SCHUR)
                    else:
                        yield Form(middle - algebra.product(middle, inner, middle), lemma=SCHUR)


def _turned(algebra: Algebra, form: Form) -> Iterator[Form]:
    """WᵀW ⪯ c I just when W Wᵀ ⪯ c I."""
    matrix = form.polynomial
    if len(matrix) == 2 and () in matrix.words and of_scalar(algebra.simplifier, -matrix.words[word := matrix.lead]):
        half = word[len(word) // 2 :]
        if word == starred(half) + half:
            monomials = [((), matrix.constant), (half + starred(half), matrix.words[word])]
            if (turned := algebra.settled(monomials, (half[0].rows,) * 2)).rows != ONE:
                yield form._replace(polynomial=turned)


def _monotone(algebra: Algebra, letters: Sequence[Polynomial], given: Sequence[Form]) -> Iterator[Form]:
    roots = [(root, a) for root in letters for a in algebra.parts(root.letter, "matrix_sqrt")]
    for (high_root, high), (low_root, low) in permutations(roots, 2):
        if high.shape == low.shape and is_semidefinite(algebra, high - low):
            yield Form(high_root - low_root, lemma="the square root keeps the Loewner order")
    bases = [a for letter in letters for a in algebra.parts(letter.letter, "inverse") if is_definite(algebra, a)]
    for base in bases:
        nearby = [
            base + form.polynomial.scaled(sign)
            for form in given
            if form.polynomial.shape == base.shape
            for sign in (1, -1)
        ]
        for other in (*bases, algebra.constant(base.constant, base.rows), *(m for m in nearby if m.is_constant)):
            if other.shape == base.shape and other is not base and is_definite(algebra, other):
                for high, low in ((base, other), (other, base)):
                    if level := positivity(algebra, high - low):
                        yield Form(inverse(algebra, low) - inverse(algebra, high), level > 1, REVERSAL)


def _products(algebra: Algebra, given: Sequence[Form]) -> Iterator[Form]:
    for first, second in combinations(given, 2):
        a, b = first.polynomial, second.polynomial
        if a.term().free & b.term().free and algebra.commute(a, b):
            lemma = "commuting semidefinite matrices have a semidefinite product"
            yield Form(algebra.reduce(algebra.product(a, b)), first.is_definite and second.is_definite, lemma)


def _is_definite_inverse(algebra: Algebra, matrix: Polynomial) -> bool:
    return bool(algebra.parts(matrix.letter, "inverse")) and is_definite(algebra, matrix)
