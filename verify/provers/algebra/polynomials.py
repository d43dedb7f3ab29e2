"""Sparse polynomials over atoms, with negative and fractional powers. FLINT does the heavy arithmetic."""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import cached_property, lru_cache
from hashlib import blake2b
from math import gcd, lcm
from typing import TYPE_CHECKING, Any

from flint import fmpq, fmpq_mpoly_ctx
from quicktions import Fraction

from verify.provers.work import Exhausted, Meter
from verify.terms import Apply, Bind, Number, Symbol, Term, children

if TYPE_CHECKING:
    from verify.provers.algebra.ratios import Ratio

MAX_PRODUCT = 300_000  # pairs of terms in one multiplication
MAX_TERMS = 10_000
MAX_GCD_DEGREE = 500
MAX_FACTOR_DEGREE, MAX_FACTOR_TERMS = 64, 400
_DIGEST_BITS = 128


@lru_cache(maxsize=1 << 15)
def rank(term: Term) -> int:
    """A total order on terms that is the same on every run, and puts a term after its parts."""
    parts: tuple[Term, ...]
    match term:
        case Number(value):
            label, parts = f"{value.numerator:x}/{value.denominator:x}", ()
        case Symbol(name, shape):
            label, parts = f"{name} {term.kind} {term.role} {term.random} {term.opaque}", shape
            label += f" {term.serial}" if term.serial else ""
        case Bind(op, variable):
            label, parts = f"{op} {rank(variable):x}", children(term)
        case Apply(op, parts):
            label = op
    ranks = [rank(part) for part in parts]
    digest = blake2b(f"{type(term).__name__} {label} {ranks}".encode(), digest_size=_DIGEST_BITS // 8).digest()
    height = 1 + max((part >> _DIGEST_BITS for part in ranks), default=0)
    return height << _DIGEST_BITS | int.from_bytes(digest)


class Atom(int):
    """A scalar term that arithmetic cannot take apart. It compares as its `rank`, which keeps monomials fast.

    A `divisible` atom is `exp(u)`, or `pow(b, u)` with b ≥ 0, and its power c stands for the term with c·u for u.
    If `period` is set, the atom to that power is `wrapped`, and higher powers are reduced. With `cyclic`, negative
    powers are too. All this may rest on facts, so an atom must not outlive the simplifier that made it.
    """

    term: Term
    divisible = False
    cyclic = False
    period = 0
    wrapped: Ratio

    def __new__(cls, term: Term) -> Atom:
        atom = super().__new__(cls, rank(term))
        atom.term = term
        return atom


Exponent = int | Fraction
Monomial = tuple[tuple[Atom, Exponent], ...]  # by rising atom


def whole(exponent: Exponent) -> Exponent:
    """The form of an exponent that is quickest to hash and compare."""
    return exponent.numerator if exponent.denominator == 1 else exponent


def times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    powers = dict(left)
    for atom, exponent in right:
        powers[atom] = whole(powers[atom] + exponent) if atom in powers else exponent
    return tuple(sorted(item for item in powers.items() if item[1]))


def raised(monomial: Monomial, power: int) -> Monomial:
    return tuple((atom, whole(exponent * power)) for atom, exponent in monomial) if power else ()


class Poly:
    """An immutable map from monomials to nonzero coefficients."""

    def __init__(self, terms: dict[Monomial, Fraction]) -> None:
        self.terms, self._hash = terms, 0
        Meter.terms += 1 + len(terms)

    @staticmethod
    def constant(value: Exponent) -> Poly:
        return Poly({(): Fraction(value)} if value else {})

    @staticmethod
    def of(atom: Atom, exponent: Exponent = 1) -> Poly:
        return Poly({((atom, whole(exponent)),): _ONE})

    @staticmethod
    def total(polys: Iterable[Poly]) -> Poly:
        terms: dict[Monomial, Fraction] = {}
        for poly in polys:
            for monomial, coefficient in poly.terms.items():
                terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        return Poly({monomial: coefficient for monomial, coefficient in terms.items() if coefficient})

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Poly) and self.terms == other.terms)

    def __hash__(self) -> int:
        self._hash = self._hash or hash(frozenset(self.terms.items()))
        return self._hash

    def __add__(self, other: Poly) -> Poly:
        return Poly.total((self, other))

    def __neg__(self) -> Poly:
        return self.scaled(-1)

    def __sub__(self, other: Poly) -> Poly:
        return self + -other

    def __mul__(self, other: Poly) -> Poly:
        small, large = (self, other) if len(self) <= len(other) else (other, self)
        if len(small) == 1:
            [(monomial, coefficient)] = small.terms.items()
            return large.scaled(coefficient, monomial)
        if len(small) * len(large) > MAX_PRODUCT:
            raise Exhausted
        if len(small) * len(large) < 200:
            return Poly.total(large.scaled(coefficient, monomial) for monomial, coefficient in small.terms.items())
        ring = Ring(small, large)
        product = ring.into(small.without_content) * ring.into(large.without_content)
        return ring.back(product).scaled(1, times(small.content, large.content))

    def __pow__(self, power: int) -> Poly:
        if power < 2:
            return self if power else UNIT
        half = self ** (power // 2)
        return half * half * self if power % 2 else half * half

    def scaled(self, factor: Exponent, monomial: Monomial = ()) -> Poly:
        if factor == 1:
            return Poly({times(own, monomial): value for own, value in self.terms.items()}) if monomial else self
        if factor == -1 and not monomial:
            return Poly({own: -value for own, value in self.terms.items()})
        return Poly({times(own, monomial): value * factor for own, value in self.terms.items()} if factor else {})

    @property
    def number(self) -> Fraction | None:
        """The value, if the polynomial is constant."""
        return None if len(self.terms) > (() in self.terms) else self.offset

    @property
    def offset(self) -> Fraction:
        return self.terms.get((), _ZERO)

    @property
    def leading(self) -> Fraction:
        return self.terms[max(self.terms)] if self.terms else _ZERO

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted({atom for monomial in self.terms for atom, _ in monomial}))

    @cached_property
    def content(self) -> Monomial:
        """The monomial that leaves each atom with a least power of 0 when it is divided out."""
        if len(self.terms) == 1:
            return next(iter(self.terms))
        rows = [dict(monomial) for monomial in self.terms]
        least = ((atom, min(row.get(atom, 0) for row in rows)) for atom in self.atoms)
        return tuple(item for item in least if item[1])

    @property
    def without_content(self) -> Poly:
        return self.scaled(1, raised(self.content, -1)) if self.content else self

    @property
    def scale(self) -> Fraction:
        """The number that leaves coprime whole coefficients, the leading one positive, when it is divided out."""
        values = self.terms.values() or [Fraction(1)]
        size = Fraction(gcd(*(value.numerator for value in values)), lcm(*(value.denominator for value in values)))
        return -size if self.leading < 0 else size

    @cached_property
    def centre(self) -> Poly:
        """The primitive polynomial with no constant term that this is a linear function of."""
        return Poly({monomial: value for monomial, value in self.terms.items() if monomial}).primitive

    @cached_property
    def primitive(self) -> Poly:
        return Poly(dict.fromkeys(self.terms, _ONE)) if len(self) == 1 else self.scaled(1 / self.scale)

    def collected(self, inner: Container[Atom]) -> list[Poly]:
        """The coefficients, polynomials in the `inner` atoms, of the monomials in the other atoms."""
        groups: dict[Monomial, dict[Monomial, Fraction]] = {}
        for monomial, value in self.terms.items():
            rest = tuple(item for item in monomial if item[0] not in inner)
            groups.setdefault(rest, {})[tuple(item for item in monomial if item[0] in inner)] = value
        return [Poly(terms) for terms in groups.values()]

    def by_power(self, atom: Atom) -> dict[Exponent, Poly]:
        """The coefficient of each power of one atom."""
        groups: dict[Exponent, dict[Monomial, Fraction]] = {}
        for monomial, coefficient in self.terms.items():
            rest = tuple(item for item in monomial if item[0] != atom)
            groups.setdefault(dict(monomial).get(atom, 0), {})[rest] = coefficient
        return {exponent: Poly(terms) for exponent, terms in groups.items()}


_ZERO, _ONE = Fraction(0), Fraction(1)
NOTHING, UNIT = Poly.constant(0), Poly.constant(1)


class Ring:
    """FLINT's ring in which some polynomials have whole powers. Negative powers must be cleared first."""

    def __init__(self, *polys: Poly, order: str = "lex") -> None:
        self.steps = dict.fromkeys(sorted({atom for poly in polys for atom in poly.atoms}), 1)
        for poly in polys:
            for monomial in poly.terms:
                for atom, exponent in monomial:
                    self.steps[atom] = lcm(self.steps[atom], exponent.denominator)
        self.context = fmpq_mpoly_ctx.get(("x", len(self.steps)), order)

    def into(self, poly: Poly) -> Any:
        terms = {}
        for monomial, value in poly.terms.items():
            powers = dict(monomial)
            key = tuple(int(powers.get(atom, 0) * step) for atom, step in self.steps.items())
            terms[key] = fmpq(value.numerator, value.denominator)
        return self.context.from_dict(terms)

    def back(self, element: Any) -> Poly:
        if len(element) > MAX_TERMS:
            raise Exhausted
        Meter.terms += len(element) * len(self.steps)
        terms = {}
        for powers, value in element.terms():
            monomial = tuple(
                (atom, int(power) if step == 1 else whole(Fraction(int(power), step)))
                for (atom, step), power in zip(self.steps.items(), powers, strict=True)
                if power
            )
            terms[monomial] = Fraction(int(value.p), int(value.q))
        return Poly(terms)


def cancel(left: Poly, right: Poly) -> tuple[Poly, Poly]:
    """Divide two nonzero polynomials by their common factors, monomials aside."""
    if len(left) == 1 or len(right) == 1 or set(left.atoms).isdisjoint(right.atoms):
        return left, right
    ring = Ring(left, right)
    first, second = ring.into(left.without_content), ring.into(right.without_content)
    if max(first.total_degree(), second.total_degree()) > MAX_GCD_DEGREE and first != second:
        return left, right
    if (common := first.gcd(second)).is_one():
        return left, right
    return ring.back(first / common).scaled(1, left.content), ring.back(second / common).scaled(1, right.content)


def factorise(poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    """A nonzero polynomial as a number times powers of atoms and of primitive factors, irreducible unless huge."""
    found = [(Poly.of(atom, Fraction(1, power.denominator)), power.numerator) for atom, power in poly.content]
    rest = poly.without_content.primitive
    if len(rest) == 1:
        return poly.leading, found
    if len(rest) > MAX_FACTOR_TERMS or _plainly_irreducible(rest):
        return poly.without_content.scale, [*found, (rest, 1)]
    ring = Ring(rest)
    if (element := ring.into(rest)).total_degree() > MAX_FACTOR_DEGREE:
        return poly.without_content.scale, [*found, (rest, 1)]
    unit, parts = element.factor()
    number = poly.without_content.scale * Fraction(int(unit.p), int(unit.q))
    for part, power in parts:
        factor = ring.back(part)
        number *= factor.scale ** int(power)
        found.append((factor.primitive, int(power)))
    return number, found


def _plainly_irreducible(poly: Poly) -> bool:
    return all(not monomial or (len(monomial) == 1 and monomial[0][1] == 1) for monomial in poly.terms)
