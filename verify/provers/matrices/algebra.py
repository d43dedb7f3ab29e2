"""Matrix terms as polynomials in letters, under the facts of one simplifier."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from verify.evidence.combination import Letter, Relation, Word
from verify.operators import is_scalar, loose_shape
from verify.provers.matrices import blocks, functions, inverses, tensors
from verify.provers.matrices.completion import System
from verify.provers.matrices.polynomials import (
    Misfit,
    Monomial,
    Polynomial,
    collected,
    order,
    pieces,
    reciprocal,
    size,
    times,
)
from verify.provers.matrices.premises import Premises
from verify.provers.matrices.relations import relations_among
from verify.provers.matrices.traces import trace_of_word
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, SCALAR, Apply, Shape, Symbol, Term, TermLike, apply, as_term, op_of

FIRST_STEPS = 60  # of completion, before any normal form; a zero test may go further
PRODUCTS_PER_UNIT = 8
HEAVY = 6  # the weight of a letter that a fact is likely to define, as E[x xᵀ] = Σ + μ μᵀ does


class Algebra:
    """Whatever is expanded is taken to be defined, so the relations of a letter hold wherever the letter occurs."""

    def __init__(self, simplifier: Simplifier) -> None:
        self.simplifier = simplifier
        self.premises = Premises(self)
        self.relations: dict[Word, list[Relation]] = {}  # what a letter, or a pair, satisfies by its meaning
        self.traces: dict[Word, TermLike] = {}
        self.in_progress: set[object] = set()
        self._letters: dict[Term, Letter] = {}
        self._parts: dict[Letter, tuple[str, tuple[Polynomial, ...]]] = {}
        self._expanded: dict[Term, Polynomial] = {}
        self._merged: dict[Word, Polynomial | None] = {}
        self._systems: dict[frozenset[object], System] = {}

    @staticmethod
    def of(simplifier: Simplifier) -> Algebra:
        if not isinstance(algebra := simplifier.memo.get(Algebra), Algebra):
            algebra = simplifier.memo[Algebra] = Algebra(simplifier)
            algebra.premises.read(simplifier.facts)
        return algebra

    def forget(self) -> None:
        """Drop the forms that were found with fewer premises."""
        for cache in (self._expanded, self._systems, self.traces):
            cache.clear()

    def polynomial(self, monomials: Iterable[Monomial], shape: Shape) -> Polynomial:
        return collected(monomials, shape, self.simplifier)

    def constant(self, value: TermLike, side: Term = ONE) -> Polynomial:
        return self.polynomial([((), value)], (side, side))

    def word(self, word: Word, side: Term = ONE) -> Polynomial:
        """`side` is the size of the identity, should the word be empty."""
        return self.polynomial([(word, 1)], (word[0].rows, word[-1].columns) if word else (side, side))

    def letter(self, term: Term, *, is_symmetric: bool = False, weight: int = 1) -> Letter:
        if term not in self._letters:
            rows, columns = map(size, loose_shape(term))
            place = (not isinstance(term, Symbol)) << 66 | hash(term) % (1 << 64) << 1
            letter = self._letters[term] = Letter(term, rows, columns, weight, place)
            letter.star = letter if is_symmetric else Letter(apply("transpose", term), columns, rows, weight, place + 1)
            letter.star.star = letter
            self._letters[letter.star.term] = letter.star
        return self._letters[term]

    def compound(self, op: str, *arguments: Polynomial, term: Term | None = None, is_symmetric: bool = False) -> Letter:
        """The letter for an operator on polynomials, which `parts` gives back."""
        term = term or apply(op, *(argument.term() for argument in arguments))
        letter = self.letter(term, is_symmetric=is_symmetric, weight=HEAVY if op == "matrix_power" else 1)
        self._parts[letter] = op, arguments
        return letter

    def applied(self, op: str, *arguments: Polynomial) -> Polynomial:
        """For an operator that commutes with transposition, which then has one letter for both ways."""
        flipped = tuple(argument.star for argument in arguments)
        own, other = ([*map(self.key, way)] for way in (arguments, flipped))
        if other < own:
            return self.applied(op, *flipped).star
        if is_scalar(term := apply(op, *(argument.term() for argument in arguments))):
            return self.constant(term)
        is_symmetric = all(a.shape == b.shape and a.words == b.words for a, b in zip(arguments, flipped, strict=True))
        letter = self.compound(op, *arguments, term=term, is_symmetric=is_symmetric)
        self._parts[letter.star] = op, flipped
        return self.word((letter,))

    @staticmethod
    def key(polynomial: Polynomial) -> tuple[object, ...]:
        """Puts polynomials in a fixed order, the simplest first."""
        return sorted(map(order, polynomial.words), reverse=True), hash(polynomial.term())

    def parts(self, letter: Letter | None, *ops: str) -> tuple[Polynomial, ...]:
        """The arguments of a letter that one of these operators made, and otherwise nothing."""
        op, arguments = self._parts.get(letter, ("", ())) if letter else ("", ())
        return arguments if op in ops else ()

    def expand(self, term: Term) -> Polynomial:
        """Multiplied out, but not yet rewritten by relations."""
        if term not in self._expanded:
            self.simplifier.spend()
            if is_scalar(term):
                return self.constant(term)
            if op_of(term) not in EXPANSIONS:
                return self._foreign(term)
            self._expanded[term] = self.by_operator(term)
        return self._expanded[term]

    def by_operator(self, term: Term) -> Polynomial:
        assert isinstance(term, Apply)
        return EXPANSIONS[term.op](self, *term.args)

    def _foreign(self, term: Term) -> Polynomial:
        if isinstance(term, Symbol):
            if definition := self.premises.definitions.get(term):
                return self.expand(definition)
            return self.word((self.letter(term, is_symmetric=term in self.premises.symmetric),))
        if op_of(simple := self.simplifier.simplify(term)) in EXPANSIONS or isinstance(simple, Symbol):
            return self.expand(simple)
        if is_scalar(simple):
            raise Misfit
        if simple not in self._letters:
            instances = self.premises.instances(simple)
            weight = 1 if op_of(simple) == "member" else HEAVY
            self.letter(simple, is_symmetric=simple in self.premises.symmetric, weight=weight)
            self.premises.read(instances)
        return self.word((self._letters[simple],))

    def product(self, *factors: Polynomial) -> Polynomial:
        return reduce(self._product, factors)

    def _product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        for scalar, other in ((left, right), (right, left)):
            if scalar.shape == SCALAR and scalar.is_constant:
                return other.scaled(scalar.constant)
        if left.columns != right.rows:
            raise Misfit
        self.simplifier.spend(len(left) * len(right) // PRODUCTS_PER_UNIT)
        monomials = ((u + v, times(a, b)) for u, a in left for v, b in right)
        return self.settled(monomials, (left.rows, right.columns))

    def settled(self, monomials: Iterable[Monomial], shape: Shape) -> Polynomial:
        """The sum of any words, with neighbours merged and each 1×1 stretch moved into the coefficient."""
        done: list[Monomial] = []
        pending = list(monomials)
        while pending:
            word, coefficient = pending.pop()
            for k in range(len(word) - 1):
                if (merged := self.merged(word[k : k + 2])) is not None:
                    pending += [(word[:k] + part + word[k + 2 :], times(coefficient, c)) for part, c in merged]
                    break
            else:
                kept: Word = ()
                for piece in pieces(word, ONE):
                    if piece[0].rows == piece[-1].columns == ONE:
                        coefficient = times(coefficient, trace_of_word(self, piece))
                    else:
                        kept += piece
                done.append((kept, coefficient))
        return self.polynomial(reversed(done), shape)

    def merged(self, pair: Word) -> Polynomial | None:
        """The product of two letters, if it is something simpler."""
        if pair not in self._merged:
            first, second = pair
            self._merged[pair] = None
            for merge in (blocks.merged, tensors.merged, functions.merged):
                if (found := merge(self, first, second)) is not None:
                    self._merged[pair] = found
                elif (found := merge(self, second.star, first.star)) is not None:
                    self._merged[pair] = found.star
        return self._merged[pair]

    def system(self, letters: Iterable[Letter]) -> System:
        """The rules that bear on these letters, which must all be defined."""
        if self.premises.is_reading:
            return System((), self.simplifier)
        if (key := frozenset[object](letters)) not in self._systems:
            relations = relations_among(self, sorted((a for a in key if isinstance(a, Letter)), key=lambda a: a.place))
            if (shared := frozenset[object](relations)) not in self._systems:
                system = System(relations, self.simplifier)
                system.complete(FIRST_STEPS + 4 * len(relations))
                self._systems[shared] = system
            self._systems[key] = self._systems[shared]
        return self._systems[key]

    def reduce(self, polynomial: Polynomial, system: System | None = None) -> Polynomial:
        """The normal form."""
        system = system or self.system(polynomial.letters)
        while (reduced := system.reduce(polynomial)) is not polynomial:
            self.simplifier.spend()
            polynomial = self.settled(reduced, polynomial.shape)
        return polynomial

    def normal(self, term: Term) -> Polynomial:
        return self.reduce(self.expand(term))

    def same(self, first: Polynomial, second: Polynomial) -> bool:
        return first.shape == second.shape and not self.reduce(first - second)

    def commute(self, first: Polynomial, second: Polynomial) -> bool:
        return first.shape == second.shape and self.same(self.product(first, second), self.product(second, first))

    def trace(self, polynomial: Polynomial) -> Term:
        if not polynomial.is_square:
            raise Misfit
        traces = (((), times(c, trace_of_word(self, word) if word else polynomial.rows)) for word, c in polynomial)
        return as_term(self.polynomial(traces, SCALAR).constant)

    def inner(self, first: Polynomial, second: Polynomial) -> Term:
        if first.shape != second.shape:
            raise Misfit
        return self.trace(self.product(first.star, second))


Expansion = Callable[..., Polynomial]


def _on_polynomials(function: Expansion) -> Expansion:
    return lambda algebra, *args: function(algebra, *map(algebra.expand, args))


def _quotient(algebra: Algebra, top: Polynomial, bottom: Polynomial) -> Polynomial:
    if bottom.shape != SCALAR or not bottom:
        raise Misfit
    return top.scaled(reciprocal(bottom.constant))


EXPANSIONS: Mapping[str, Expansion] = {
    "add": _on_polynomials(lambda algebra, *parts: reduce(Polynomial.__add__, parts)),
    "neg": _on_polynomials(lambda algebra, a: a.scaled(-1)),
    "mul": _on_polynomials(Algebra.product),
    "div": _on_polynomials(_quotient),
    "transpose": _on_polynomials(lambda algebra, a: a.star),
    "identity": lambda algebra, n: algebra.constant(1, size(n)),
    "zeros": lambda algebra, rows, columns: algebra.polynomial((), (size(rows), size(columns))),
    "ones": tensors.ones,
    "inverse": inverses.inverse_as_written,
    "pinv": _on_polynomials(inverses.pseudo_inverse),
    "matrix_power": _on_polynomials(functions.power),
    "matrix_sqrt": _on_polynomials(functions.square_root),
    "matrix_exp": _on_polynomials(functions.exponential),
    "vstack": _on_polynomials(blocks.stacked),
    "hstack": _on_polynomials(blocks.side_by_side),
    "entry": _on_polynomials(blocks.entry),
    "row": _on_polynomials(lambda algebra, a, i: blocks.column(algebra, a.star, i).star),
    "column": _on_polynomials(blocks.column),
    "kron": _on_polynomials(tensors.kronecker),
    "hadamard": _on_polynomials(tensors.hadamard),
    "vec": _on_polynomials(tensors.vectorised),
    "diag": _on_polynomials(tensors.diagonal_matrix),
    "diagonal": _on_polynomials(tensors.diagonal_of),
}
