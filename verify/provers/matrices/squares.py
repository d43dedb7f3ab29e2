"""Gram forms: a scalar is nonnegative if it is a sum of terms c · tr(Vᵀ M V N), with c ≥ 0 and M, N semidefinite.

The search completes one square after another, each of which removes the last word that is left. It subtracts exactly
what it chose, so a poor choice costs only time. A matrix G is semidefinite if zᵀ G z is nonnegative for a fresh z.
"""

from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import combinations, product
from typing import NamedTuple

from verify.evidence.combination import Word
from verify.operators import is_complex
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.definiteness import is_nonzero, is_regular, positivity
from verify.provers.matrices.gram import Gram
from verify.provers.matrices.inverses import inverse
from verify.provers.matrices.polynomials import Polynomial, order
from verify.provers.matrices.premises import Form
from verify.terms import ONE, SCALAR, Symbol, Term, apply

QUICK_NODES, FULL_NODES = 6, 30
MOST_PARTNERS = 4


class Square(NamedTuple):
    weight: Term
    vector: Polynomial
    left: Form
    right: Form


def is_nonnegative(algebra: Algebra, matrix: Polynomial, strictly: bool = False) -> bool:
    """Whether a scalar is at least 0, or a matrix is symmetric and semidefinite."""
    if not matrix.is_square or is_complex(matrix.term()):
        return False
    if matrix.shape == SCALAR:
        return _Search(algebra, matrix.term()).proves(strictly)
    if max(positivity(algebra, matrix), positivity(algebra, matrix := algebra.reduce(matrix))) > strictly:
        return True
    if not algebra.simplifier.is_zero((matrix - matrix.star).term()):
        return False
    strictly = strictly and not is_regular(algebra, matrix)
    z = algebra.simplifier.fresh(Symbol("z", (matrix.rows, ONE)), matrix.term())
    probing = Algebra.of(algebra.simplifier.assuming(apply("ne", z, apply("zeros", *z.shape)))) if strictly else algebra
    # A congruence by an invertible matrix keeps the sign, and may clear an inverse.
    bases = [base for word in matrix.words if word for base in algebra.parts(word[-1], "inverse")]
    for vector in (z, *(base.term() * z for base in sorted(bases, key=algebra.key, reverse=True)[:2])):
        value = probing.simplifier.simplify(apply("inner", vector, matrix.term() * vector))
        if algebra.simplifier.work.attempt(partial(_Search(probing, value).proves, strictly)):
            return True
    return False


class _Search:
    def __init__(self, algebra: Algebra, goal: Term) -> None:
        self.algebra, self.simplifier, self.goal = algebra, algebra.simplifier, goal
        self.gram = Gram(algebra, goal)

    def proves(self, strictly: bool) -> bool:
        if not any(self.gram.linear(self.goal) or ()):
            return False
        for squares, rest in self._decompositions():
            if not strictly or self._holds("gt", rest) or any(map(self._is_positive, squares)):
                for lemma in filter(None, (form.lemma for square in squares for form in (square.left, square.right))):
                    self.simplifier.uses(lemma)
                return True
        return False

    def _holds(self, op: str, value: Term) -> bool:
        signs = self.simplifier.signs(value)
        allowed = {1} if op == "gt" else {0, 1}
        return signs <= allowed or (1 in signs and self.simplifier.holds(apply(op, value, 0)))

    def _is_positive(self, square: Square) -> bool:
        is_definite = square.left.is_definite and square.right.is_definite
        return is_definite and is_nonzero(self.algebra, square.vector) and self._holds("gt", square.weight)

    def _decompositions(self) -> Iterator[tuple[list[Square], Term]]:
        """Squares, and a nonnegative constant that is left. The remainder with the fewest words is followed first."""
        pending: list[tuple[int, int, Term, list[Square]]] = [(0, 0, self.goal, [])]
        seen = {self.goal}
        for _ in range(QUICK_NODES if self.simplifier.quick else FULL_NODES):
            if not pending:
                return
            _, _, goal, squares = heappop(pending)
            parts = self.gram.linear(goal) or {}
            lead = max(parts, key=order)
            for square in self._squares(parts, lead):
                weight, v, left, right = square
                rest = self.simplifier.simplify(goal - weight * self.gram.pairing(v, v, left, right))
                if rest in seen or (after := self.gram.linear(rest)) is None or lead in after:
                    continue
                seen.add(rest)
                if any(after):
                    heappush(pending, (len(after) + len(squares), len(seen), rest, [*squares, square]))
                elif self._holds("ge", rest):
                    yield [*squares, square], rest

    def _ratio(self, parts: dict[Word, Term], value: dict[Word, Term], over: Term = ONE) -> Term | None:
        """The multiple of `value` that has the same coefficient as `parts` at the last word of `value`."""
        if not value or (word := max(value, key=order)) not in parts:
            return None
        ratio = self.simplifier.simplify(parts[word] / value[word] / over)
        return ratio if self.simplifier.is_nonzero(self.simplifier.fraction(ratio)[1]) else None

    def _squares(self, parts: dict[Word, Term], lead: Word) -> Iterator[Square]:
        """Those whose diagonal term is the lead come first, then those that have it for a cross term."""
        basis = [u for u in self.gram.basis(filter(None, parts)) if (u.columns == ONE) == (lead[0].rows == ONE)]
        later = []
        for u in basis:
            for left, right in product(self.gram.forms_of_size(u.rows), self.gram.forms_of_size(u.columns)):
                if 2 * len(u.lead) + len(left.polynomial.lead) + len(right.polynomial.lead) > len(lead) + self._slack():
                    continue
                weight = self._ratio(parts, value := self.gram.value(u, u, left, right))
                if weight is None or not any(value) or not self._holds("ge", weight):
                    continue
                if max(value, key=order) == lead:
                    yield from self._completions(parts, Square(weight, u, left, right), basis)
                else:
                    later.append(Square(weight, u, left, right))
        for square in later:
            yield from self._completions(parts, square, basis)

    def _slack(self) -> int:
        """By how much rewriting may shorten a word."""
        return 2 if self.algebra.system(letter for word in self.gram.words for letter in word).rules else 0

    def _completions(self, parts: dict[Word, Term], square: Square, basis: list[Polynomial]) -> Iterator[Square]:
        weight, u, left, right = square
        partners = [v for v in basis if v.shape == u.shape and v is not u]
        if not left.polynomial.is_constant and (left.is_definite or is_regular(self.algebra, left.polynomial)):
            back = inverse(self.algebra, left.polynomial)
            partners += [self.algebra.reduce(self.algebra.product(back, v)) for v in (*partners, u)]
        crosses: dict[object, tuple[Polynomial, Term]] = {}
        for v in partners:
            value = self.gram.value(u, v, left, right)
            if value != self.gram.value(u, u, left, right) and (share := self._ratio(parts, value, 2 * weight)):
                crosses.setdefault(max(value, key=order), (v, share))
        chosen = list(crosses.values())[:MOST_PARTNERS]
        for count in range(len(chosen), -1, -1):
            for subset in combinations(chosen, count):
                yield square._replace(vector=sum((v.scaled(share) for v, share in subset), u))
        # Two squares may share one cross term.
        for v, share in chosen:
            yield square._replace(vector=u + v.scaled(2 * share))
