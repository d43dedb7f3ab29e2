"""Arithmetic on polynomials under some facts. Each result equals what it came from, wherever that is defined."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Iterable, Mapping
from functools import reduce
from math import floor

from flint import fmpz
from quicktions import Fraction

from verify.kernel.polynomials import (
    MINUS_ONE,
    E,
    Poly,
    Word,
    constant,
    factored,
    leading,
    less,
    number,
    split,
    term_of,
    total,
)
from verify.kernel.sequents import require
from verify.kernel.signs import ANY, NOT_REAL, Signs, of_power, of_product, of_sum, range_of
from verify.sorts import kind_of
from verify.terms import ONE, PI, Apply, Kind, Number, Term, apply, size_of

WORK, _LARGEST_POWER, _MULTIPLIED_OUT = 30_000, 2_000, 40
_WHOLE = Fraction(1)
_I_PI = frozenset({(PI, _WHOLE), (MINUS_ONE, Fraction(1, 2))})


class Spent(Exception):
    """The work that was allowed has run out."""


class Field(ABC):
    def __init__(self, outer: "Field | None", work: list[int] | None) -> None:
        self.gaps: list[tuple[Poly, Signs]] = [*outer.gaps] if outer else []  # the facts, with the signs they allow
        self.values: ChainMap[Term, Term] = outer.values.new_child() if outer else ChainMap()  # eliminated atoms
        self.rules: ChainMap[Word, Poly] = outer.rules.new_child() if outer else ChainMap()
        self._ranges: dict[Term, Signs] = {}
        self.work: list[int] = work or (outer.work if outer else [WORK])  # what is left, shared by all scopes

    @abstractmethod
    def normal(self, term: Term) -> Poly: ...

    @abstractmethod
    def reduced(self, word: Word) -> Poly | None:
        """Another form of it, if it is not normal."""

    def spend(self, units: int) -> None:
        self.work[0] -= units
        if self.work[0] < 0:
            raise Spent

    def times(self, *factors: Poly) -> Poly:
        return reduce(self._product, factors) if factors else number(1)

    def _product(self, first: Poly, second: Poly) -> Poly:
        self.spend(len(first) * len(second))
        pairs = ((a, u, c, b, v, d) for (a, u), c in first.items() for (b, v), d in second.items())
        return total((self.monomial((*a, *b), u + v), c * d) for a, u, c, b, v, d in pairs)

    def monomial(self, powers: Iterable[tuple[Term, Fraction]], word: Word = ()) -> Poly:
        merged: dict[Term, Fraction] = {}
        for atom, power in powers:
            merged[atom] = merged[atom] + power if atom in merged else power
        for atom, power in merged.items():
            if (atom.op in ("add", "abs", "pow", "indicator") or not atom.free) and (out := self._excess(atom, power)):
                return self.times(self.monomial({**merged, atom: power - out[0]}.items(), word), out[1])
        scalars = frozenset(pair for pair in merged.items() if pair[1])
        if word and (other := self.reduced(word)) is not None:
            return self.times({(scalars, ()): _WHOLE}, other)
        return {(scalars, word): _WHOLE}

    def _excess(self, atom: Term, power: Fraction) -> tuple[int, Poly] | None:
        """How much of the power can be multiplied out, and what that gives."""
        whole, even = floor(power), 2 * floor(power / 2)
        if isinstance(atom, Number) and whole:
            require(abs(whole) < _LARGEST_POWER or atom == MINUS_ONE, "a power is too large")
            return whole, number(atom.value**whole)
        if atom.op == "add" and 0 < whole <= _MULTIPLIED_OUT:
            return whole, self.power(self.normal(atom), number(whole))
        if atom.op == "abs" and even and kind_of(atom.children[0]) <= Kind.REAL:
            return even, self.power(self.normal(atom.children[0]), number(even))
        if atom.op == "pow" and atom.children[0] == MINUS_ONE and even and kind_of(atom.children[1]) <= Kind.INTEGER:
            return even, number(1)
        return (whole - 1, number(1)) if atom.op == "indicator" and whole > 1 else None

    def is_zero(self, poly: Poly) -> bool:
        """The terms that have the same power of a divisor, up to a whole one, must cancel once it is multiplied out."""
        divisors = [atom for powers, _ in poly for atom, power in powers if atom.op == "add" and power < 0]
        if not divisors:
            return not poly
        divisor, classes = max(divisors, key=lambda atom: (size_of(atom), hash(atom))), dict[object, Poly]()
        for (powers, word), value in poly.items():
            others = frozenset(pair for pair in powers if pair[0].op == "pow" and pair[0].children[0] == divisor)
            classes.setdefault((dict(powers).get(divisor, 0) % 1, others), {})[powers, word] = value
        lowest = ((part, min(floor(dict(powers).get(divisor, 0)) for powers, _ in part)) for part in classes.values())
        return all(self.is_zero(self._shifted(part, {divisor: Fraction(-least)})) for part, least in lowest)

    def _shifted(self, poly: Poly, more: Mapping[Term, Fraction]) -> Poly:
        self.spend(len(poly))
        return total((self.monomial((*powers, *more.items()), word), value) for (powers, word), value in poly.items())

    def factors(self, poly: Poly) -> list[tuple[Term, Poly]]:
        """The bases and exponents of a product that equals it. A sum is normalised, so that its multiples share it."""
        atoms = sorted({atom for powers, _ in poly for atom, _ in powers}, key=hash)
        common = {atom: min(dict(powers).get(atom, Fraction(0)) for powers, _ in poly) for atom in atoms}
        rest = self._shifted(poly, {atom: -power for atom, power in common.items()})
        require(rest, "it divides by zero")
        found = [(base, self.normal(k)) for base, k in (split(*pair) for pair in common.items() if pair[1])]
        is_plain = rest.keys() - number(1).keys() and all(k > 0 for powers, _ in rest for _, k in powers)
        scale, sums = factored(rest) if is_plain else (_WHOLE, [(rest, 1)])
        for part, count in sums:
            scale *= (unit := part[leading(part)]) ** count
            found += [(Apply("add", (term_of(total([(part, 1 / unit)])),)), number(count))] * (constant(part) is None)
        for whole, sign in ((scale.numerator, 1), (scale.denominator, -1)):
            found += [(Number(Fraction(int(p))), number(sign * k)) for p, k in fmpz(abs(whole)).factor_smooth(20)]
        return [*found, *[(MINUS_ONE, number(1))] * (scale < 0)]

    def _raised(self, base: Term, exponent: Poly) -> Poly:
        names = ((term_of({monomial: _WHOLE}), value) for monomial, value in exponent.items())
        return self.monomial((base if name == ONE else Apply("pow", (base, name)), value) for name, value in names)

    def power(self, poly: Poly, exponent: Poly) -> Poly:
        """A whole exponent goes to every factor, and any other only to those that are not negative."""
        if (count := constant(exponent)) is not None and 0 <= count <= _MULTIPLIED_OUT and count.denominator == 1:
            return self.times(*[poly] * int(count))
        if not poly and count and count > 0:
            return {}
        is_whole, found, kept = kind_of(term_of(exponent)) <= Kind.INTEGER, [], []
        for base, k in self.factors(poly):
            signs, is_real = self._of_base(base), NOT_REAL not in self.signs(k)
            is_negative = signs <= {0, -1} and kind_of(term_of(k)) <= Kind.INTEGER and base != MINUS_ONE
            is_signed = is_negative or signs <= {0, 1}
            if is_whole or (is_real and is_signed) or (NOT_REAL not in signs and (constant(k) or 1) % 2 == 0):
                found.append(self._of_a_size(base if is_whole else self._size(base), self.times(k, exponent)))
                kept += [self._raised(MINUS_ONE, k)] * (not is_whole and is_signed and -1 in signs)
            else:
                kept.append(self._raised(base, k))
        rest = term_of(self.times(*kept))
        base = Apply("add", (rest,)) if rest.op in ("add", "mul", "pow", "exp", "imaginary") else rest
        return self.times(*found, *[self._raised(base, exponent)] * (rest != ONE))

    def _of_a_size(self, base: Term, exponent: Poly) -> Poly:
        """So that b^(log c) and c^(log b) are one term."""
        has_logarithm = any(atom.op == "log" for powers, _ in exponent for atom, _ in powers)
        if base == E or (has_logarithm and self._of_base(base) == {1}):
            return self.exp(self.times(exponent, self._logarithm(base)))
        return self._raised(base, exponent)

    def _size(self, base: Term) -> Term:
        """Its absolute value, as a base."""
        signs = self._of_base(base)
        negated = Apply("add", (term_of(less({}, self.normal(base))),)) if signs <= {0, -1} else None
        return base if signs <= {0, 1} else ONE if base == MINUS_ONE else negated or apply("abs", base)

    def _logarithm(self, base: Term) -> Poly:
        return number(1) if base == E else {} if base in (ONE, MINUS_ONE) else self.atom(apply("log", self._size(base)))

    def modulus(self, poly: Poly, op: str) -> Poly:
        """|p|, or its logarithm."""
        if op == "abs" and ((signs := self.signs(poly)) <= {0, 1} or signs <= {0, -1}):
            return total([(poly, -1 if -1 in signs else 1)])
        factors = self.factors(poly)
        if any(NOT_REAL in self.signs(k) for _, k in factors):
            size = apply("abs", term_of(poly))
            return self.atom(size if op == "abs" else apply(op, size))
        if op == "abs":
            return self.times(*(self._raised(self._size(base), k) for base, k in factors if base != MINUS_ONE))
        return total((self.times(k, self._logarithm(base)), 1) for base, k in factors)

    def exp(self, poly: Poly) -> Poly:
        found = []
        for (powers, _), value in poly.items():
            logs = [pair for pair in powers if pair[0].op == "log" and pair[1] == 1]
            base, taken = (MINUS_ONE, _I_PI) if powers >= _I_PI else (E, frozenset())
            if len(logs) == 1 and kind_of(logs[0][0]) <= Kind.REAL:
                base, taken = logs[0][0].children[0], frozenset(logs)
            found.append(self._raised(base, {(powers - taken, ()): value}))
        return self.times(*found)

    def atom(self, term: Term) -> Poly:
        return self.normal(self.values[term]) if term in self.values else self.monomial([(term, _WHOLE)])

    def signs(self, poly: Poly) -> Signs:
        """Those that it may have: by its terms, or as a multiple of one fact plus the rest."""
        found = self._termwise(poly)
        for gap, allowed in self.gaps if len(found) > 1 else ():
            if (pivot := leading(gap)) in poly:
                scale = poly[pivot] / gap[pivot]
                rest = self._termwise(total([(poly, 1), (gap, -scale)]))
                found &= of_sum([of_product([allowed, self._termwise(number(scale))]), rest])
        return found

    def _termwise(self, poly: Poly) -> Signs:
        self.spend(len(poly))
        return of_sum(
            ANY
            if word
            else of_product([frozenset({1 if value > 0 else -1}), *(self._of_factor(*pair) for pair in powers)])
            for (powers, word), value in poly.items()
        )

    def _of_factor(self, atom: Term, power: Fraction) -> Signs:
        base, exponent = split(atom, power)
        return of_power(self._of_base(base), exponent)

    def _of_base(self, base: Term) -> Signs:
        if base not in self._ranges:
            self._ranges[base] = ANY  # for a fact that leads back to it
            self._ranges[base] = self._range(base)
        return self._ranges[base]

    def _range(self, base: Term) -> Signs:
        """By what it is, and by the facts that bound it alone."""
        if base.op == "add":
            return self.signs(self.normal(base))
        found, alone = range_of(base, lambda part: self.signs(self.normal(part))), (frozenset({(base, _WHOLE)}), ())
        for gap, allowed in self.gaps if len(found) > 1 else ():
            if alone in gap and (rest := constant(less(gap, {alone: gap[alone]}))) is not None:
                signs = (self._termwise(number(part / gap[alone])) for part in (_WHOLE, -rest))
                found &= of_sum([of_product([allowed, next(signs)]), next(signs)])
        return found
