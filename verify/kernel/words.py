"""Words of matrices: their products, transposes, inverses and traces."""

from abc import ABC

from quicktions import Fraction

from verify.kernel.field import Field
from verify.kernel.forms import joined
from verify.kernel.polynomials import Poly, Word, leading, less, number, term_of, total
from verify.sorts import loose_shape, same_size
from verify.terms import ONE, Shape, Term, apply, with_children

LINEAR = ("sum", "integral", "limit", "average", "expectation", "conditional")


def shape_of(word: Word) -> Shape:
    return loose_shape(word[0])[0], loose_shape(word[-1])[1]


class Words(Field, ABC):
    def reduced(self, word: Word) -> Poly | None:
        """By a rule, or by taking out a stretch that is 1×1 and so a scalar."""
        for start, end in ((j, k + 1) for k in range(len(word)) for j in range(k, -1, -1)):
            part = word[start:end]
            if (new := self._scalar(part) if shape_of(part) == (ONE, ONE) else self.rules.get(part)) is not None:
                return self.times(self.monomial((), word[:start]), new, self.monomial((), word[end:]))
        return None

    def _scalar(self, word: Word) -> Poly:
        """It equals its transpose."""
        return self.atom(min((apply("trace", joined("mul", one)) for one in (word, *self._mirrored(word))), key=hash))

    def _mirrored(self, word: Word) -> list[Word]:
        """Its transpose, if that is a word too."""
        letters = [*map(self._flipped, reversed(word))]
        parts = [own for one in letters for _, own in one if own and one == {(frozenset(), own): 1}]
        return [sum(parts, ())] if len(parts) == len(word) else []

    def _flipped(self, letter: Term) -> Poly:
        if letter.op in ("transpose", "inverse", *LINEAR):
            inner, *rest = letter.children
            return self.normal(
                inner if letter.op == "transpose" else with_children(letter, (apply("transpose", inner), *rest))
            )
        return self.monomial((), (apply("transpose", letter),))

    def transposed(self, poly: Poly) -> Poly:
        return total((self.times(self.monomial(a), *map(self._flipped, u[::-1])), c) for (a, u), c in poly.items())

    def trace(self, poly: Poly, size: Term) -> Poly:
        return total((self.times(self.monomial(a), self._of_cycle(u, size)), c) for (a, u), c in poly.items())

    def _of_cycle(self, word: Word, size: Term) -> Poly:
        if len(word) == 1 and word[0].op in LINEAR:
            return self.normal(with_children(word[0], (apply("trace", word[0].children[0]), *word[0].children[1:])))
        turns = [one[k:] + one[:k] for one in (word, *self._mirrored(word)) for k in range(len(one))]
        for turn in turns:
            if (new := self.reduced(turn)) is not None:
                return self.trace(new, shape_of(turn)[0])
        traces = (apply("trace", joined("mul", one)) for one in turns)
        return self.atom(min(traces, key=hash)) if word else self.normal(size)

    def inverse(self, poly: Poly, shape: Shape) -> Poly:
        """Of square factors, one by one. That of anything else is a new letter, with the rules that cancel it."""
        powers, word = lead = leading(poly) if poly else (frozenset(), ())
        is_regular = len(poly) < 2 or 0 not in self.signs(self.monomial(powers))
        scale = self.power({(powers if is_regular else frozenset(), ()): poly[lead]} if poly else {}, number(-1))
        are_square = all(same_size(*loose_shape(one)) for one in word)
        if len(poly) == 1 and (len(word) != 1 or word[0].op == "inverse") and are_square:
            parts = (one.children[0] if one.op == "inverse" else apply("inverse", one) for one in reversed(word))
            return self.times(scale, *map(self.normal, parts))
        poly = self.times(scale, poly)
        letter, rest = (apply("inverse", term_of(poly, shape)),), less({(frozenset(), word): Fraction(1)}, poly)
        if is_regular and word and word + letter not in self.rules:
            alone = self.monomial((), letter)
            self.rules[word + letter] = total([(number(1), 1), (self.times(rest, alone), 1)])
            self.rules[letter + word] = total([(number(1), 1), (self.times(alone, rest), 1)])
        return self.times(scale, self.monomial((), letter))
