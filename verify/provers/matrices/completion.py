"""Rewriting modulo relations: Buchberger's completion for words, cut off by a count of steps.

Each rule rewrites the last word of a relation to the earlier ones. Where the words of two rules overlap, the two ways
to rewrite give a new relation. A polynomial that does not reduce to 0 may still be 0.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

from verify.evidence.combination import Inference, Relation, Use, Word, Words, derivation, follows, starred
from verify.operators import is_complex
from verify.provers.matrices.polynomials import Polynomial, common_prefix, order, reciprocal, tidy, times
from verify.provers.simplifier import Simplifier
from verify.terms import Term, TermLike, as_term

LONGEST_OVERLAP = 12
REWRITES_PER_UNIT = 8


class System:
    def __init__(self, premises: Iterable[Relation], simplifier: Simplifier) -> None:
        self.simplifier = simplifier
        self.rules: dict[Word, Relation] = {}
        self.doubts: dict[Term, Relation] = {}  # relations that are no rules, by the coefficient that may be 0
        self.steps = 0
        self._pending: list[tuple[int, int, tuple[Use, ...]]] = []
        self._tickets = count()
        self._lengths: list[int] = []
        self._checked: set[Relation] = set()
        for premise in premises:
            for relation in (premise, *self._consequences(premise)):
                self._queue(0, Use(relation))

    @property
    def is_complete(self) -> bool:
        return not self._pending

    def complete(self, steps: int) -> None:
        """Go on, lightest overlaps first, until `steps` have been looked at in all. Premises do not count."""
        while self._pending and (self.steps < steps or self._pending[0][0] == 0):
            self.simplifier.spend()
            weight, _, uses = self._pending[0]
            words: dict[Word, TermLike] = {}
            for use in uses:
                self._add(words, use, 1)
            rest, rewrites = self._reduced(words)
            heappop(self._pending)  # only now, since the budget may run out above
            self.steps += weight > 0
            if rest:
                self._adopt(rest, (*uses, *(use._replace(coefficient=-use.coefficient) for use in rewrites)))

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        return self.explain(polynomial)[0]

    def explain(self, polynomial: Polynomial) -> tuple[Polynomial, Relation | None]:
        """The normal form, and the checked relation between the two if they differ."""
        if not self.rules:
            return polynomial, None
        words, uses = self._reduced(dict(polynomial.words))
        if not uses:
            return polynomial, None
        rest = Polynomial(words, *polynomial.shape, self.simplifier)
        relation = Relation((polynomial - rest).words, Inference.COMBINATION, tuple(uses))
        return (rest, relation) if self.vouches_for(relation) else (polynomial, None)

    def vouches_for(self, relation: Relation) -> bool:
        for line in derivation(relation, self._checked):
            if not follows(line, self.simplifier):
                return False
            if line is not relation:
                self._checked.add(line)
        return True

    def _add(self, words: dict[Word, TermLike], use: Use, sign: int) -> None:
        factor = times(sign, use.coefficient)
        for middle, coefficient in use.relation.words.items():
            word, change = use.left + middle + use.right, times(factor, coefficient)
            if (value := tidy(words.pop(word) + change if word in words else change, self.simplifier)) != 0:
                words[word] = value

    def _reduced(self, words: dict[Word, TermLike]) -> tuple[dict[Word, TermLike], list[Use]]:
        rest: dict[Word, TermLike] = {}
        uses: list[Use] = []
        while words:
            word = max(words, key=order)
            if use := self._match(word, words[word]):
                if len(uses) % REWRITES_PER_UNIT == 0:
                    self.simplifier.spend(1 + len(words) // REWRITES_PER_UNIT)
                uses.append(use)
                self._add(words, use, -1)
            else:
                rest[word] = words.pop(word)
        return rest, uses

    def _match(self, word: Word, coefficient: TermLike) -> Use | None:
        for length in self._lengths:
            for start in range(len(word) - length + 1):
                if rule := self.rules.get(word[start : start + length]):
                    return Use(rule, coefficient, word[:start], word[start + length :])
        return None

    def _queue(self, weight: int, *uses: Use) -> None:
        heappush(self._pending, (weight, next(self._tickets), uses))

    def _adopt(self, words: Words, uses: tuple[Use, ...]) -> None:
        lead = max(words, key=order)
        if isinstance(scale := words[lead], Term) and not self.simplifier.is_nonzero(scale):
            self.doubts[scale] = Relation(words, Inference.COMBINATION, uses)
            return
        if not lead:
            return
        factor = reciprocal(scale)
        rule = Relation(
            {word: 1 if word == lead else tidy(times(factor, c), self.simplifier) for word, c in words.items()},
            Inference.COMBINATION,
            tuple(use._replace(coefficient=times(factor, use.coefficient)) for use in uses),
        )
        for old in [old for old in self.rules if _contains(old, lead)]:
            self._queue(0, Use(self.rules.pop(old)))
        self.rules[lead] = rule
        self._lengths = sorted(set(map(len, self.rules)))
        for relation in self._consequences(rule):
            self._queue(1, Use(relation))
        for other in self.rules:
            self._overlaps(lead, other)
            if other != lead:
                self._overlaps(other, lead)

    def _overlaps(self, first: Word, second: Word) -> None:
        for shared in range(1, min(len(first), len(second))):
            if first[-shared:] == second[:shared] and len(whole := first + second[shared:]) <= LONGEST_OVERLAP:
                one_way = Use(self.rules[first], right=second[shared:])
                self._queue(order(whole)[0], one_way, Use(self.rules[second], -1, first[:-shared]))

    def _consequences(self, relation: Relation) -> Iterator[Relation]:
        """What holds of matrices, though not in every ring."""
        transposed = Relation({starred(w): c for w, c in relation.words.items()}, Inference.TRANSPOSE, (Use(relation),))
        yield transposed
        for source in (relation, transposed):
            words = source.words
            prefix = common_prefix(filter(None, words))
            for length in range(1, len(prefix) + 1):
                u = prefix[length : 2 * length]
                if () not in words and starred(u) == prefix[:length] and not any(is_complex(a.term) for a in u):
                    yield Relation({w[length:]: c for w, c in words.items()}, Inference.CANCEL, (Use(source, left=u),))
                u = prefix[:length]
                if () in words and u[0].rows == u[-1].columns and self.simplifier.is_nonzero(as_term(words[()])):
                    swapped = {w[length:] + u if w else w: c for w, c in words.items()}
                    yield Relation(swapped, Inference.SWAP, (Use(source, left=u),))


def _contains(word: Word, part: Word) -> bool:
    return any(word[start : start + len(part)] == part for start in range(len(word) - len(part) + 1))
