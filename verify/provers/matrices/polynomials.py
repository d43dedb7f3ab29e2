"""Polynomials in letters that do not commute, with simplified scalars for coefficients."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from quicktions import Fraction

from verify.evidence.combination import Letter, Word, starred
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.assembly import StandardSimplifier
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, SCALAR, ZERO, Apply, Number, Shape, Symbol, Term, TermLike, apply, as_term

Monomial = tuple[Word, TermLike]


class Misfit(Exception):
    """Shapes differ as written, so the term is left as it is."""


@lru_cache(maxsize=1 << 10)
def size(term: Term) -> Term:
    """A dimension in canonical form. No fact is used, so that it agrees with the shapes that symbols carry."""
    return term if isinstance(term, Number | Symbol) else StandardSimplifier().simplify(term)


def order(word: Word) -> tuple[int, list[int]]:
    """Heavier words come later, and rewriting always leads to earlier ones."""
    return sum([letter.weight for letter in word]), [letter.place for letter in word]


def tidy(coefficient: TermLike, simplifier: Simplifier) -> TermLike:
    """Simplified, and as a Python number where it can be: most coefficients are, and numbers are far faster."""
    if not isinstance(coefficient, Term):
        return coefficient
    simple = simplifier.simplify(coefficient)
    if not isinstance(simple, Number):
        return simple
    return simple.value.numerator if simple.value.denominator == 1 else simple.value


def times(first: TermLike, second: TermLike) -> TermLike:
    return second if first == 1 else first if second == 1 else first * second


def reciprocal(coefficient: TermLike) -> TermLike:
    return coefficient if coefficient in (1, -1) else Fraction(1) / coefficient


def total(parts: Iterable[TermLike]) -> Term:
    terms = tuple(map(as_term, parts))
    return ZERO if not terms else terms[0] if len(terms) == 1 else Apply("add", terms)


def product_of(factors: Iterable[Term], shape: Shape) -> Term:
    """The product of the letters of a word, which is the identity of that shape if there are none."""
    terms = tuple(factors)
    if not terms:
        return ONE if shape == SCALAR else apply("identity", shape[0])
    return terms[0] if len(terms) == 1 else Apply("mul", terms)


def spelled(word: Word, side: Term = ONE) -> Term:
    return product_of((letter.term for letter in word), (side, side))


def pieces(word: Word, side: Term) -> list[Word]:
    """The word, cut between each two letters that meet in a dimension of `side`."""
    cuts = [0, *(k for k in range(1, len(word)) if word[k].rows == side), len(word)]
    return [word[start:end] for start, end in pairwise(cuts) if start < end]


def common_prefix(words: Iterable[Word]) -> Word:
    prefix: Word = ()
    for column in zip(*words, strict=False):
        if any(letter is not column[0] for letter in column):
            break
        prefix += column[:1]
    return prefix


def evaluated_parts(term: Term) -> list[Term]:
    """The parts that are defined wherever the term is."""
    parts = {term: None}
    for part in (pending := [term]):
        if isinstance(part, Apply) and part.op not in ("cases", "or", "implies") and not is_over_outcomes(part):
            pending += [arg for arg in part.args if arg not in parts]
            parts.update(dict.fromkeys(part.args))
    return list(parts)


@dataclass(frozen=True, eq=False)
class Polynomial:
    """No coefficient is 0. `Algebra` multiplies polynomials, since letters may merge when they meet."""

    words: dict[Word, TermLike]
    rows: Term
    columns: Term
    simplifier: Simplifier

    def __iter__(self) -> Iterator[Monomial]:
        return iter(self.words.items())

    def __len__(self) -> int:
        return len(self.words)

    @property
    def shape(self) -> Shape:
        return self.rows, self.columns

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def is_constant(self) -> bool:
        """Whether it is a multiple of the identity, or 0."""
        return not any(self.words)

    @property
    def constant(self) -> TermLike:
        return self.words.get((), 0)

    @property
    def lead(self) -> Word:
        return max(self.words, key=order)

    @property
    def letters(self) -> list[Letter]:
        return list(dict.fromkeys(letter for word in self.words for letter in word))

    @property
    def letter(self) -> Letter | None:
        """The letter, if the polynomial is no more than that."""
        match list(self):
            case [((letter,), 1)]:
                return letter
        return None

    @property
    def star(self) -> Polynomial:
        return Polynomial({starred(word): c for word, c in self}, self.columns, self.rows, self.simplifier)

    def like(self, monomials: Iterable[Monomial], shape: Shape | None = None) -> Polynomial:
        return collected(monomials, shape or self.shape, self.simplifier)

    def __add__(self, other: Polynomial) -> Polynomial:
        if self.shape != other.shape:
            raise Misfit
        return self.like([*self, *other])

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + other.scaled(-1)

    def scaled(self, factor: TermLike) -> Polynomial:
        return self if factor == 1 else self.like((word, times(factor, c)) for word, c in self)

    def primitive(self) -> tuple[TermLike, Polynomial]:
        """A nonzero scalar, and the polynomial divided by it: the same for all its multiples."""
        for word in sorted(self.words, key=order, reverse=True):
            if self.simplifier.is_nonzero(as_term(scale := self.words[word])):
                return scale, self.scaled(reciprocal(scale))
        return 1, self

    def term(self) -> Term:
        if self.shape == SCALAR and self.is_constant:
            return as_term(self.constant)
        if not self.words:
            return apply("zeros", *self.shape)
        ordered = sorted(self, key=lambda monomial: order(monomial[0]), reverse=True)
        return total(times(coefficient, spelled(word, self.rows)) for word, coefficient in ordered)


def collected(monomials: Iterable[Monomial], shape: Shape, simplifier: Simplifier) -> Polynomial:
    groups: dict[Word, list[TermLike]] = {}
    for word, coefficient in monomials:
        groups.setdefault(word, []).append(coefficient)
    words = {}
    for word, parts in groups.items():
        is_plain = not any(isinstance(part, Term) for part in parts)
        if (coefficient := sum(parts) if is_plain else tidy(total(parts), simplifier)) != 0:
            words[word] = coefficient
    return Polynomial(words, *shape, simplifier)
