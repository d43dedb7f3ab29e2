"""The sign of a polynomial by cheap means. Every answer errs on the side of too many possibilities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import mul

from quicktions import Fraction

from verify.operators import is_complex, kind_of
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.intervals import EVERYTHING, NONNEGATIVE, ORIGIN, POSITIVE, Interval, between
from verify.provers.algebra.irreducibles import ANY, IRREDUCIBLE_TESTS, Signs
from verify.provers.algebra.linear import linear_range, monomial_range, poly_range
from verify.provers.algebra.polynomials import UNIT, Atom, Poly
from verify.provers.algebra.ranges import is_never_zero, own_range
from verify.provers.algebra.ratios import Ratio, poly_term, power_term
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.simplifier import Simplifier
from verify.terms import Kind, Number, Term, apply, children, op_of

MAX_LINEAR_FACTS = 24
MAX_DEPTH = 4  # of sign questions that lead to sign questions about other polynomials
_OF_KIND = {Kind.BOOLEAN: between(0, 1), Kind.NATURAL: Interval(Fraction(1))}
_OF_RELATION = {"lt": -POSITIVE, "le": -NONNEGATIVE, "gt": POSITIVE, "ge": NONNEGATIVE, "eq": ORIGIN}


def signs_of_product(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


class PolySigner:
    def __init__(self, simplifier: Simplifier) -> None:
        self.simplifier = simplifier
        self._depth = 0
        self.forget()

    def forget(self) -> None:
        self._signs: dict[Poly, Signs] = {}
        self._own: dict[Atom, Interval] = {}
        self._atoms: dict[Atom, Interval] = {}
        self._bounds: dict[Atom, list[Term]] = {}

    def is_real(self, poly: Poly) -> bool:
        return not any(
            is_complex(power_term(atom, power) if atom.divisible else atom.term)
            for monomial in poly.terms
            for atom, power in monomial
        )

    def of_ratio(self, ratio: Ratio) -> Signs:
        top = self.signs(ratio.top)
        return top if ratio.bottom == UNIT else signs_of_product(top, self.signs(ratio.bottom) - {0})

    def range_of_ratio(self, ratio: Ratio) -> Interval:
        if ratio.bottom == UNIT:
            return self.range(ratio.top) & Interval.of_signs(self.signs(ratio.top))
        values = self.range(ratio.top) * self.range(ratio.bottom).reciprocal()
        return values & Interval.of_signs(self.of_ratio(ratio))

    def is_nonzero(self, poly: Poly) -> bool:
        if self.is_real(poly):
            return 0 not in self.signs(poly)
        return all(power < 0 or self._is_nonzero_factor(factor) for factor, power in self.simplifier.factorise(poly)[1])

    def _is_nonzero_factor(self, factor: Poly) -> bool:
        if factor in self.simplifier.knowledge.nonzero or (len(factor) == 1 and is_never_zero(factor.atoms[0])):
            return True
        if self.is_real(factor):
            return 0 not in self.signs(factor)
        return any(0 not in self.simplifier.signs(apply(part, poly_term(factor))) for part in ("re", "im"))

    def signs(self, poly: Poly) -> Signs:
        if (value := poly.number) is not None:
            return frozenset({(value > 0) - (value < 0)})
        if poly.leading < 0:
            return frozenset(-s for s in self.signs(-poly))
        if poly not in self._signs:
            known = self._signs
            known[poly] = ANY
            if self.is_real(poly):
                self._depth += 1
                try:
                    for found in self._evidence(poly):
                        known[poly] &= found
                        if len(known[poly]) < 2:
                            break
                finally:
                    self._depth -= 1
            return known[poly]
        return self._signs[poly]

    def _evidence(self, poly: Poly) -> Iterator[Signs]:
        """Sets that each hold the sign, the cheapest first."""
        self.simplifier.spend(1 + len(poly) // 4)
        is_excluded = poly.primitive in self.simplifier.knowledge.nonzero
        yield ANY - {0} if is_excluded or (len(poly) == 1 and all(map(is_never_zero, poly.atoms))) else ANY
        yield self.range(poly).signs
        number, factors = self.simplifier.factorise(poly)
        if len(factors) > 1 or factors[0][1] != 1:
            yield self._by_factors(number, factors)
        elif len(poly) > 1 and self._depth <= MAX_DEPTH:
            yield from (test(poly, self) for test in IRREDUCIBLE_TESTS)

    def _by_factors(self, number: Fraction, factors: list[tuple[Poly, int]]) -> Signs:
        total, unknown = frozenset({1 if number > 0 else -1}), []
        for factor, power in factors:
            signs = self.signs(factor) - ({0} if power < 0 else set())
            if power % 2 and {-1, 1} <= signs:
                unknown.append((factor, signs))
            else:
                total = signs_of_product(total, frozenset(s ** (power % 2 or 2) for s in signs))
        if not unknown:
            return total
        together = reduce(signs_of_product, (signs for _, signs in unknown))
        return signs_of_product(total, together & self._recorded(reduce(mul, (f for f, _ in unknown))).signs)

    def range(self, poly: Poly) -> Interval:
        if poly.number is not None:
            return Interval.point(poly.offset)
        if not self.is_real(poly):
            return EVERYTHING
        values = poly_range(poly, self.atom_range) & self._recorded(poly)
        return values if len(poly) == 1 and len(poly.atoms) == 1 else values & self._by_elimination(poly)

    def _recorded(self, poly: Poly) -> Interval:
        ranges = self.simplifier.knowledge.ranges
        if not ranges or (values := ranges.get(key := poly.centre)) is None:
            return EVERYTHING
        return values.scaled(poly.leading / key.leading) + Interval.point(poly.offset)

    def atom_range(self, atom: Atom) -> Interval:
        if atom not in self._atoms:
            known = self._atoms
            known[atom] = values = self._own_range(atom)
            values &= self._by_elimination(Poly.of(atom))
            known[atom] = values.integers() if not atom.divisible and kind_of(atom.term) <= Kind.INTEGER else values
            return known[atom]
        return self._atoms[atom]

    def _own_range(self, atom: Atom) -> Interval:
        if (owner := self.simplifier.outermost(atom.term)) is not self.simplifier:
            return owner.signer.atom_range(atom)
        if atom not in self._own:
            known = self._own
            known[atom] = self._recorded(Poly.of(atom)) & _OF_KIND.get(kind_of(atom.term), EVERYTHING)
            values = known[atom] & own_range(atom, self.simplifier)
            if Poly.of(atom) in self.simplifier.knowledge.nonzero:
                values &= Interval.of_signs(values.signs - {0})
            known[atom] = values
            return values
        return self._own[atom]

    def own_facts(self, atom: Atom) -> list[Term]:
        """What is true of an atom whatever the facts say about it."""
        values = _OF_KIND.get(kind_of(atom.term), EVERYTHING) & own_range(atom, self.simplifier)
        ends = (("g", values.low, values.low_open), ("l", values.high, values.high_open))
        facts = [
            apply(side + ("t" if is_open else "e"), atom.term, Number(end))
            for side, end, is_open in ends
            if isinstance(end, Fraction)
        ]
        return facts + self.bounds(atom)

    def bounds(self, atom: Atom) -> list[Term]:
        """The relations that the theories offer. They hold only where the atom is defined."""
        if atom not in self._bounds:
            known, term = self._bounds, atom.term
            known[atom] = []
            simplifier = self.simplifier.surely() if is_over_outcomes(term) else self.simplifier
            theories = (*simplifier.own_theories, *simplifier.theories(term).values())
            offers = (offer for theory in theories if (offer := theory.bounds.get(op_of(term))))
            known[atom] = found = [] if atom.divisible else [b for offer in offers for b in offer(term, simplifier)]
            return found
        return self._bounds[atom]

    def _by_elimination(self, poly: Poly) -> Interval:
        """Combine the facts that share monomials with the polynomial, and the bounds of the atoms met on the way."""
        knowledge = self.simplifier.knowledge
        unused = [row for row in knowledge.ranges.items() if not _is_atom(row[0])]  # those of atoms come in below
        unused += [(equation, ORIGIN) for equation in knowledge.equations.values()]
        used: list[tuple[Poly, Interval]] = []
        monomials, atoms = dict.fromkeys(poly.terms), set()
        pending = list(monomials)
        while pending and len(used) < MAX_LINEAR_FACTS:
            if not (monomial := pending.pop(0)):
                continue
            for atom, _ in monomial:
                if atom not in atoms:
                    atoms.add(atom)
                    unused += self._bound_ranges(atom)
            for row in [row for row in unused if monomial in row[0].terms and self.is_real(row[0])]:
                unused.remove(row)
                used.append(row)
                pending += [other for other in row[0].terms if other not in monomials]
                monomials.update(dict.fromkeys(row[0].terms))
        if not used:
            return EVERYTHING
        used += [(Poly({m: Fraction(1)}), monomial_range(m, self._own_range)) for m in monomials if m]
        values, spent = linear_range(poly, used)
        self.simplifier.spend(spent // 4)
        return values

    def _bound_ranges(self, atom: Atom) -> Iterator[tuple[Poly, Interval]]:
        for bound in self.bounds(atom):
            if op_of(bound) in _OF_RELATION and is_scalar_relation(bound):
                gap = self.simplifier.ratio(children(bound)[0] - children(bound)[1])
                if gap.bottom == UNIT:
                    yield gap.top, _OF_RELATION[op_of(bound)]


def _is_atom(poly: Poly) -> bool:
    return len(poly) == 1 and [power for monomial in poly.terms for _, power in monomial] == [1]
