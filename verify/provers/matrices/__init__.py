"""Matrix algebra, calculus and inequalities, for all dimensions. Here is its normal form, for other subjects."""

from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.polynomials import Misfit, product_of
from verify.provers.matrices.traces import word_of
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, Term, as_term

__all__ = ["closed_word", "monomials", "product_of"]


def monomials(term: Term, simplifier: Simplifier) -> list[tuple[Term, tuple[Term, ...]]]:
    """A term of any shape as a sum of scalar × word. The empty word is the identity."""
    try:
        polynomial = Algebra.of(simplifier).normal(term)
    except Misfit:
        return [(ONE, (term,))]
    return [(as_term(c), tuple(letter.term for letter in word)) for word, c in polynomial]


def closed_word(atom: Term, simplifier: Simplifier) -> tuple[Term, ...] | None:
    """The letters of the product whose trace is a simplified `trace`, `inner` or `entry`."""
    try:
        word = word_of(Algebra.of(simplifier), atom)
    except Misfit:
        return None
    return tuple(letter.term for letter in word) if word else None
