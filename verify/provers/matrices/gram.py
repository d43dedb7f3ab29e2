"""The pairings tr(Uᵀ M V N) that a claim's atoms are made of. Each is a semidefinite inner product of U and V."""

from collections.abc import Iterable
from functools import cached_property

from verify.evidence.combination import Word
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.forms import SPECTRAL, forms_for
from verify.provers.matrices.polynomials import Polynomial, evaluated_parts, order
from verify.provers.matrices.premises import Form
from verify.provers.matrices.traces import TRACES, turns, word_of
from verify.terms import ONE, Term, op_of

LARGEST_BASIS = 24


class Gram:
    def __init__(self, algebra: Algebra, goal: Term) -> None:
        self.algebra, self.simplifier, self.goal = algebra, algebra.simplifier, goal
        self._values: dict[tuple[Term, ...], dict[Word, Term]] = {}

    @cached_property
    def words(self) -> list[Word]:
        return list(filter(None, (word_of(self.algebra, part) for part in evaluated_parts(self.goal))))

    @cached_property
    def forms(self) -> list[Form]:
        parts = [part for term in (self.goal, *self.simplifier.facts) for part in evaluated_parts(term)]
        spectra = [atom for part in parts if op_of(part) in SPECTRAL for atom in self.simplifier.atoms(part)]
        return forms_for(self.algebra, self.words, list(dict.fromkeys(spectra)))

    def forms_of_size(self, side: Term) -> list[Form]:
        return [Form(self.algebra.constant(1, side), True), *(f for f in self.forms if f.polynomial.rows == side)]

    def linear(self, term: Term) -> dict[Word, Term] | None:
        """The coefficient of the trace of each word, if the term is linear in these."""
        parts = {}
        for coefficient, rest in self.simplifier.summands(term, lambda atom: op_of(atom) in TRACES):
            if (word := () if rest == ONE else word_of(self.algebra, rest)) is None:
                return None
            parts[word] = coefficient
        return parts

    def pairing(self, u: Polynomial, v: Polynomial, left: Form, right: Form) -> Term:
        return self.algebra.trace(self.algebra.product(u.star, left.polynomial, v, right.polynomial))

    def value(self, u: Polynomial, v: Polynomial, left: Form, right: Form) -> dict[Word, Term]:
        if (key := (u.term(), v.term(), left.polynomial.term(), right.polynomial.term())) not in self._values:
            self._values[key] = self.linear(self.pairing(u, v, left, right)) or {}
        return self._values[key]

    def basis(self, words: Iterable[Word]) -> list[Polynomial]:
        """The ends of the words, longest first. Those of a trace include the identity."""
        ends = dict.fromkeys(
            (turn[len(turn) - length :], turn[-1].columns)
            for word in sorted(words, key=order, reverse=True)
            for turn in turns(word)
            for length in range(word[0].rows == ONE, min(len(word) // 2 + 2, len(word) + (word[0].rows != ONE)))
        )
        return [self.algebra.word(*end) for end in sorted(list(ends)[:LARGEST_BASIS], key=lambda end: -len(end[0]))]
