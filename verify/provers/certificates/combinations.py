"""Products of facts and squares that add up to the difference of a relation's sides."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice

from quicktions import Fraction

from verify.kernel import Combination, Derivation, Rejected, Sequent
from verify.kernel.binders import Normaliser
from verify.kernel.certificates import Product, gap_of
from verify.kernel.facts import facts_of
from verify.kernel.lemmas import LEMMAS
from verify.kernel.polynomials import Monomial, Poly, constant, less, term_of, total
from verify.kernel.signs import ALLOWED, ANY, REAL, Signs, of_product, of_sum
from verify.sorts import is_complex, is_scalar
from verify.terms import FALSE, Term, as_term

# Entries and words are two normal forms of a matrix, and a proof keeps to one.
BY_WORDS = frozenset(name for name in LEMMAS if not name.endswith("by entries"))
_DEEPEST, _MOST_TRIES, _MOST_DIVISIONS = 3, 40, 16


class Combiner:
    def __init__(self, goal: Sequent, lemmas: Collection[str], work: list[int]) -> None:
        self.goal, self.scope = goal, Normaliser(facts_of(goal), lemmas, work=work)
        self.gaps: dict[Term, Poly] = {}
        self._tries = 0

    def proof(self, is_searching: bool = True) -> Derivation | None:
        claim, scope = self.goal.claim, self.scope
        if claim != FALSE and claim.op not in ALLOWED:
            return None
        if claim != FALSE:
            gap = gap_of(claim)
            is_plain = scope.is_zero(scope.normal(gap)) if claim.op == "eq" else scope.holds(claim)
            if is_plain or not is_searching or not is_scalar(gap):
                return self._checked(()) if is_plain else None
        for fact in facts_of(self.goal):
            with suppress(Rejected):
                if fact.op in ALLOWED and is_scalar(fact.children[0]):
                    self.gaps[fact] = scope.normal(gap_of(fact))
        ways = self._refutations() if claim == FALSE else self._ways(scope.normal(gap_of(claim)), ALLOWED[claim.op])
        return next(filter(None, map(self._checked, islice(ways, 3))), None)

    def _checked(self, products: tuple[Product, ...]) -> Derivation | None:
        with suppress(Rejected):
            (rule := Combination(tuple(self.scope.used), products)).premises(self.goal)
            return Derivation(rule)
        return None

    def _refutations(self) -> Iterator[tuple[Product, ...]]:
        """The other facts show that one of them fails. The latest are the likeliest."""
        stated = [*reversed(self.goal.hypotheses)]
        facts = sorted(self.gaps, key=lambda fact: stated.index(fact) if fact in stated else len(stated))
        for is_deep, fact in (*((False, one) for one in facts), *((True, one) for one in facts[:3])):
            allowed = (ANY if is_complex(gap_of(fact)) else REAL) - ALLOWED[fact.op]
            for products in self._ways(self.gaps[fact], allowed, fact, is_deep):
                yield ((as_term(-1), fact), *products)

    def _ways(
        self, poly: Poly, allowed: Signs, barred: Term | None = None, is_deep: bool = True
    ) -> Iterator[tuple[Product, ...]]:
        if self._sign(poly) <= allowed:
            yield ()
        if constant(poly) is not None:
            return
        with suppress(Rejected):
            factors = self.factors(poly)
            if of_product(self.scope.signs(self.scope.normal(one)) for one in factors) <= allowed:
                yield (factors,)
        if is_deep:
            self._tries, facts = _MOST_TRIES, [fact for fact, gap in self.gaps.items() if fact != barred and gap]
            yield from self._divisions(poly, facts) if allowed == {0} else ()
            yield from (
                self._sums(poly, allowed, facts, frozenset({0}), _DEEPEST) if allowed & {1, -1} != {1, -1} else ()
            )

    def _sign(self, poly: Poly) -> Signs:
        return frozenset({0}) if self.scope.is_zero(poly) else self.scope.signs(poly)

    def factors(self, poly: Poly) -> Product:
        """An even power stands as a square, whose sign is plain whatever its base is."""
        found: list[Term] = []
        for base, exponent in self.scope.factors(poly):
            if base.op != "add" or (count := constant(exponent)) is None or count.denominator > 1 or abs(count) == 1:
                found.append(base if constant(exponent) == 1 else base ** term_of(exponent))
            else:
                found += [base ** as_term(count // 2)] * 2 + [base] * int(count % 2)
        return tuple(found)

    def _divisions(self, poly: Poly, facts: list[Term]) -> Iterator[tuple[Product, ...]]:
        """Long division by one equation."""
        for fact, pivot in ((one, part) for one in facts if one.op == "eq" for part in self.gaps[one]):
            gap, rest, multiplier = self.gaps[fact], poly, dict[Monomial, Fraction]()
            for _ in range(_MOST_DIVISIONS if pivot[0] else 0):
                parts = (
                    self._quotient({one: value}, pivot, gap[pivot]) for one, value in rest.items() if _has(one, pivot)
                )
                if not (step := total((part, 1) for part in parts)) or len(rest) > 50:
                    break
                rest, multiplier = less(rest, self.scope.times(step, gap)), total([(multiplier, 1), (step, 1)])
                if self.scope.is_zero(rest):
                    yield ((term_of(multiplier), fact),)

    def _quotient(self, poly: Poly, monomial: Monomial, value: Fraction) -> Poly:
        return self.scope.times(poly, total([(self.scope.monomial((a, -k) for a, k in monomial[0]), 1 / value)]))

    def _sums(
        self, poly: Poly, allowed: Signs, facts: list[Term], so_far: Signs, depth: int
    ) -> Iterator[tuple[Product, ...]]:
        """Take away a product that removes a term of the wrong sign, and go on with what is left."""
        lax = allowed | {0}
        wrong = [one for one, value in poly.items() if not self.scope.signs({one: value}) <= lax] or [*poly]
        for product, value, signs in chain(self._multiples(poly, wrong[:3], facts), self._squares(poly, wrong)):
            if not signs <= lax or (tries := self._tries) <= 0:
                continue
            self._tries, rest, signs = tries - 1, less(poly, value), of_sum([so_far, signs])
            if of_sum([signs, self._sign(rest)]) <= allowed:
                yield (product,)
            elif depth > 1 and rest:
                others = [fact for fact in facts if fact not in product]
                yield from ((product, *more) for more in self._sums(rest, allowed, others, signs, depth - 1))

    def _multiples(self, poly: Poly, wrong: list[Monomial], facts: list[Term]) -> Iterator[tuple[Product, Poly, Signs]]:
        places = [(one, fact, own) for one in wrong for fact in facts for own in self.gaps[fact] if own[0]]
        shared = (place for place in places if not place[0][0].isdisjoint(place[2][0]) or _has(place[0], place[2]))
        for one, fact, own in sorted(shared, key=lambda place: len(place[0][0] ^ place[2][0])):
            multiplier = self._quotient({one: poly[one]}, own, self.gaps[fact][own])
            divisors = (atom for powers, _ in multiplier for atom, power in powers if power < 0)
            if all(0 not in self.scope.signs_of(atom) for atom in divisors):
                signs = of_product([self.scope.signs(multiplier), ALLOWED[fact.op]])
                yield (term_of(multiplier), fact), self.scope.times(multiplier, self.gaps[fact]), signs

    def _squares(self, poly: Poly, wrong: list[Monomial]) -> Iterator[tuple[Product, Poly, Signs]]:
        """Complete the square in an atom of a wrong term."""
        for atom in dict.fromkeys(
            atom for powers, _ in wrong for atom, power in sorted(powers, key=hash) if power == 1
        ):
            a, b = _coefficient(poly, atom, 2), _coefficient(poly, atom, 1)
            if a and 0 not in (signs := self.scope.signs(a)) and not is_complex(atom):
                root, scale = map(self.scope.written, (atom + term_of(b) / (2 * term_of(a)), term_of(a)))
                yield (scale, root, root), self.scope.normal(scale * root * root), signs | {0}


def _coefficient(poly: Poly, atom: Term, power: int) -> Poly:
    factor = atom, Fraction(power)
    return {(powers - {factor}, word): value for (powers, word), value in poly.items() if factor in powers}


def _has(monomial: Monomial, part: Monomial) -> bool:
    powers = dict(monomial[0])
    return all(powers.get(atom, 0) / power >= 1 for atom, power in part[0])
