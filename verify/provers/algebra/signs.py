"""The sign of a polynomial by cheap means. Every answer errs on the side of too many possibilities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul
from typing import TYPE_CHECKING

from verify.numbers import Misfit, Undefined, Unknown
from verify.numbers.matrices import scalar
from verify.numbers.scalars import sign
from verify.operators import is_complex, kind_of
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.intervals import EVERYTHING, NONNEGATIVE, ORIGIN, POSITIVE, Interval, between
from verify.provers.algebra.linear import linear_range
from verify.provers.algebra.polynomials import UNIT, Atom, Exponent, Monomial, Poly
from verify.provers.algebra.ranges import is_never_zero, own_range
from verify.provers.algebra.ratios import Ratio, poly_term, power_term, quotient
from verify.provers.algebra.scopes import is_over_outcomes
from verify.terms import Bind, Kind, Number, Term, apply, children, op_of, subterms

if TYPE_CHECKING:
    from verify.provers.simplifier import Simplifier

Signs = frozenset[int]
ANY: Signs = frozenset({-1, 0, 1})
MAX_LINEAR_FACTS = 24
MAX_DEPTH = 4  # of sign questions that lead to sign questions about other polynomials
_PRECISIONS = (256, 2048)  # none at which the evaluator tries exact algebra, which can be slow
_MAX_EXPONENT = 12
_OF_KIND = {Kind.BOOLEAN: between(0, 1), Kind.NATURAL: Interval(Fraction(1))}
_OF_RELATION = {"lt": -POSITIVE, "le": -NONNEGATIVE, "gt": POSITIVE, "ge": NONNEGATIVE, "eq": ORIGIN}


def signs_of_product(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


class Signer:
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
            tests: tuple[Callable[[Poly], Signs], ...] = (self._by_value, self._by_inverse, self._by_squares)
            yield from (test(poly) for test in (*tests, self._by_shifting))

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

    def _by_value(self, poly: Poly) -> Signs:
        """A constant whose enclosure straddles 0 at low precision."""
        term = poly_term(poly)
        if term.free or any(isinstance(part, Bind) for part in subterms(term)):
            return ANY
        from verify.evaluate import settled, value

        self.simplifier.spend(20)
        with suppress(Unknown, Undefined, Misfit):
            return frozenset({settled(lambda env: sign(scalar(value(term, env))), {}, _PRECISIONS)})
        return ANY

    def _by_inverse(self, poly: Poly) -> Signs:
        return self.simplifier.signs(term) if (term := self.inverted(poly)) else ANY

    def inverted(self, poly: Poly) -> Term | None:
        """A term of the same sign: two exponentials by their logarithms, a sum of logarithms by its exponential."""
        if len(poly) == 2 and any(atom.divisible and not atom.period for atom in poly.atoms):
            first, second = (Poly({monomial: value}) for monomial, value in poly.terms.items())
            for above, below in ((first, -second), (second, -first)):
                if self.signs(above) == self.signs(below) == {1}:
                    return apply("log", poly_term(above)) - apply("log", poly_term(below))
        logs = poly - Poly.constant(poly.offset)
        if logs and all(len(m) == 1 and m[0][1] == 1 and op_of(m[0][0].term) == "log" for m in logs.terms):
            scaled = poly.scaled(1 / abs(logs.scale))
            if max(abs(value) for value in scaled.terms.values()) <= _MAX_EXPONENT:
                return apply("exp", poly_term(scaled)) - 1
        return None

    def _by_squares(self, poly: Poly) -> Signs:
        """a + b·√u by comparing a² with b²u, and a quadratic by its discriminant."""
        if len(poly) > 20 or sum(atom.cyclic for atom in poly.atoms) > 3:
            return ANY
        for atom in reversed(poly.atoms):
            parts = poly.by_power(atom)
            if atom.cyclic and parts.keys() == {0, power := Fraction(atom.period, 2)}:
                rest = parts[0]
                root = poly - rest
                excess = self.of_ratio(quotient(root * root - rest * rest))
                larger = {1: self.signs(root) - {0}, -1: self.signs(rest) - {0}, 0: {0}}
                found = frozenset().union(*(larger[s] for s in excess))
                if 0 in excess:  # equal in size: they cancel or they agree
                    found |= self.signs(rest) & self.signs(parts[power] * Poly.of(atom, power))
                return found
            if not atom.divisible and parts.keys() == {0, 1, 2} and len(top := self.signs(parts[2])) == 1:
                gap = self.of_ratio(quotient(parts[0] * parts[2].scaled(4) - parts[1] * parts[1]))
                if -1 not in gap and top != {0}:
                    return top | (gap - {1})
        return ANY

    def _by_shifting(self, poly: Poly) -> Signs:
        """Move each bounded atom onto the half line, where coefficients of one sign settle the matter."""
        if len(poly) > 40 or any(power < 0 or power > 12 for monomial in poly.terms for _, power in monomial):
            return ANY
        ranges, moved, in_the_limit = {}, poly, set()
        for atom in poly.atoms:
            parts, values = moved.by_power(atom), self.atom_range(atom)
            ranges[atom], t, degree = values, Poly.of(atom), int(max(parts))
            if any(power.denominator > 1 for power in parts) or values.low >= values.high:
                continue
            if isinstance(values.low, Fraction) and isinstance(values.high, Fraction):
                above, below, is_open = Poly.constant(values.low) + t.scaled(values.high), UNIT + t, values.low_open
                in_the_limit |= set() if values.high_open else {0}  # the upper end lies at t = ∞
            elif isinstance(values.low, Fraction):
                above, below, is_open = Poly.constant(values.low) + t, UNIT, values.low_open
            elif isinstance(values.high, Fraction):
                above, below, is_open = Poly.constant(values.high) - t, UNIT, values.high_open
            else:
                continue
            if len(moved) * (degree + 1) > 300:
                return ANY
            ranges[atom] = POSITIVE if is_open else NONNEGATIVE
            moved = Poly.total(part * above ** int(k) * below ** int(degree - k) for k, part in parts.items())
        self.simplifier.spend(len(moved) // 2)
        return _evaluated(moved, ranges.__getitem__).signs | in_the_limit

    def range(self, poly: Poly) -> Interval:
        if poly.number is not None:
            return Interval.point(poly.offset)
        if not self.is_real(poly):
            return EVERYTHING
        values = _evaluated(poly, self.atom_range) & self._recorded(poly)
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
        used += [(Poly({m: Fraction(1)}), _monomial_range(m, self._own_range)) for m in monomials if m]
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


def _monomial_range(monomial: Monomial, of_atom: Callable[[Atom], Interval]) -> Interval:
    return _product(tuple((of_atom(atom), power) for atom, power in monomial))


@lru_cache(maxsize=1 << 12)
def _product(powers: tuple[tuple[Interval, Exponent], ...]) -> Interval:
    return reduce(mul, (values**power for values, power in powers))


def _evaluated(poly: Poly, of_atom: Callable[[Atom], Interval]) -> Interval:
    values = Interval.point(poly.offset)
    for monomial, value in poly.terms.items():
        if monomial and (values := values + _monomial_range(monomial, of_atom).scaled(value)).is_everything:
            break
    return values
