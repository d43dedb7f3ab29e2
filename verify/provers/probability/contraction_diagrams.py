"""A product as a diagram: strands of letters, which meet where two random vectors are averaged together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from verify.operators import is_scalar, loose_shape
from verify.provers.algebra.polynomials import rank
from verify.provers.algebra.ratios import product as times
from verify.provers.probability.means import Mean, Power, Product, Word, loop_of
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, Term, apply, children, op_of

MAX_STRANDS = 12

Place = tuple[int, int]  # a strand, and a letter of it


class Role(Enum):
    LOOP = auto()  # its trace is a factor
    LEFT = auto()  # the column with which the product starts
    RIGHT = auto()  # the row with which it ends, transposed
    WHOLE = auto()  # the product's word, if it has no vectors in it


@dataclass(frozen=True)
class Strand:
    role: Role
    word: Word


def transposed(letter: Term) -> Term:
    return children(letter)[0] if op_of(letter) == "transpose" else apply("transpose", letter)


def flipped(word: Word) -> Word:
    return tuple(map(transposed, reversed(word)))


def is_vector(letter: Term) -> bool:
    return ONE in loose_shape(letter)


def as_column(letter: Term) -> Term:
    return letter if loose_shape(letter)[1] == ONE else transposed(letter)


@dataclass(frozen=True)
class Diagram:
    scalars: tuple[Power, ...]
    strands: tuple[Strand, ...]

    @staticmethod
    def of(product: Product, simplifier: Simplifier, is_opened: Callable[[Word], bool] = lambda word: True) -> Diagram:
        scalars, strands = list[Power](), list[Strand]()
        for base, k in product.powers:
            if 0 < k <= MAX_STRANDS and (loop := loop_of(base, simplifier)) and is_opened(loop):
                strands += [Strand(Role.LOOP, loop)] * k
            else:
                scalars.append((base, k))
        word = product.word
        cut = next((k + 1 for k, letter in enumerate(word) if loose_shape(letter)[1] == ONE), 0)
        if cut or (word and loose_shape(word[0])[0] == ONE):
            halves = Strand(Role.LEFT, word[:cut]), Strand(Role.RIGHT, flipped(word[cut:]))
            strands += [half for half in halves if half.word]
        elif word:
            strands.append(Strand(Role.WHOLE, word))
        return Diagram(tuple(scalars), tuple(strands))

    @property
    def term(self) -> Term:
        factors = [base**k for base, k in self.scalars]
        for strand in sorted(self.strands, key=lambda strand: strand.role.value):
            if strand.role is Role.LOOP:
                factors.append(whole if is_scalar(whole := times(strand.word)) else apply("trace", whole))
            else:
                factors += flipped(strand.word) if strand.role is Role.RIGHT else strand.word
        return times(factors)

    def __getitem__(self, place: Place) -> Term:
        return self.strands[place[0]].word[place[1]]

    def places(self, mean: Mean) -> list[Place]:
        """Where the letters that vary are."""
        return [(s, k) for s, strand in enumerate(self.strands) for k, x in enumerate(strand.word) if mean.varies(x)]

    def _with(self, changed: dict[int, Strand | None]) -> Diagram:
        strands = (changed.get(s, strand) for s, strand in enumerate(self.strands))
        return replace(self, strands=tuple(strand for strand in strands if strand))

    def put(self, place: Place, letter: Term, length: int = 1) -> Diagram:
        (s, k), strand = place, self.strands[place[0]]
        return self._with({s: Strand(strand.role, (*strand.word[:k], letter, *strand.word[k + length :]))})

    def joined(self, first: Place, second: Place, link: Term) -> Diagram:
        """With `link` in place of x yᵀ, where x and y are the vectors at those places, as columns."""
        if first[0] == second[0]:
            word = self.strands[first[0]].word
            inward = link if first[1] else apply("transpose", link)
            return self._with({first[0]: Strand(Role.LOOP, (*word[1:-1], inward))})
        ours, theirs = self.strands[first[0]].role, self.strands[second[0]].role
        if theirs is Role.LEFT or (ours is Role.LOOP and theirs is not Role.LOOP):
            return self.joined(second, first, apply("transpose", link))
        word = (*self._up_to(first), link, *flipped(self._up_to(second)))
        return self._with({first[0]: Strand(ours if theirs is Role.LOOP else Role.WHOLE, word), second[0]: None})

    def _up_to(self, place: Place) -> Word:
        """The letters that multiply the column at one end of a strand."""
        word = self.strands[place[0]].word
        return (word if place[1] == len(word) - 1 else flipped(word))[:-1]

    def averaged(self, places: Sequence[Place], scalars: Sequence[Power], mean: Mean) -> Diagram | None:
        """With the mean of these letters and scalars in their stead, if that is one matrix."""
        factor = Product(tuple(scalars))
        rest = replace(self, scalars=tuple(power for power in self.scalars if power not in scalars))
        if len(places) == 2 and all(is_vector(self[place]) for place in places):
            x, y = (as_column(self[place]) for place in places)
            return rest.joined(places[0], places[1], _mean_of_word(factor, (x, transposed(y)), mean))
        if len({s for s, _ in places}) != 1:
            return None
        for turned, start, length in rest._stretches(places, mean):
            word = turned.strands[start[0]].word[start[1] : start[1] + length]
            return turned.put(start, _mean_of_word(factor, word, mean), length)
        return None

    def _stretches(self, places: Sequence[Place], mean: Mean) -> Iterator[tuple[Diagram, Place, int]]:
        """Each way to turn their strand so that the letters stand together, the preferred one first."""
        s = places[0][0]
        strand, found = self.strands[s], []
        size = len(strand.word)
        can_turn = strand.role is Role.LOOP and not is_vector(strand.word[0])
        for shift in range(size if can_turn else 1):
            word = strand.word[shift:] + strand.word[:shift]
            ours = sorted((k - shift) % size for _, k in places)
            stretch = word[ours[0] : ours[-1] + 1]
            if sum(map(mean.varies, stretch)) == len(ours):
                order = len(stretch), min(_order(stretch), _order(flipped(stretch)))
                found.append((order, self._with({s: Strand(strand.role, word)}), (s, ours[0]), len(stretch)))
        return (way[1:] for way in sorted(found, key=lambda way: way[0]))


def _order(word: Word) -> list[tuple[bool, int]]:
    return [(True, rank(children(x)[0])) if op_of(x) == "transpose" else (False, rank(x)) for x in word]


def _mean_of_word(factor: Product, word: Word, mean: Mean) -> Term:
    """Of a word and its transpose, only one stands under a mean."""
    if _order(other := flipped(word)) < _order(word):
        return apply("transpose", mean.of(Product(factor.powers, other).term))
    return mean.of(Product(factor.powers, word).term)


def tidied(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """With the constant letters outside, as far as can be: E[xᵀ A y] is tr(A E[y xᵀ])."""
    for is_opened in (lambda word: True, lambda word: not all(map(mean.varies, word))):
        diagram = Diagram.of(product, simplifier, is_opened)
        if (places := diagram.places(mean)) and (found := diagram.averaged(places, diagram.scalars, mean)):
            return found.term
    if product.word:
        return _mean_of_word(Product(product.powers), product.word, mean)
    return None
