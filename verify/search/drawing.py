"""A value for one symbol, built from choices: a number, a matrix, a family or a function."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from quicktions import Fraction

from verify.evaluate import Point, literal
from verify.evidence.horizons import recurrence_of
from verify.evidence.sizes import LONGEST_SIDE, MOST_ENTRIES
from verify.numbers import Undefined, matrices
from verify.numbers.scalars import rational
from verify.operators import is_scalar, loose_shape
from verify.search import structures
from verify.search.choices import Choices, Interval, Key, Mood
from verify.search.ranges import allowed_values, approximately, entry_range, loewner_bounds, rough_value, spectrum_range
from verify.search.sequences import unrolled
from verify.search.structures import Blank, Structure
from verify.terms import (
    IMAGINARY,
    ONE,
    PI,
    SCALAR,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Role,
    Symbol,
    Term,
    apply,
    as_term,
    bind,
    children,
    from_digits,
    mentions,
    op_of,
    subterms,
)

_LONGEST_DRAWN_SIDE = 8  # where the search is free to choose a shorter one
_SHARES = tuple(map(from_digits, ["0", "1", "0.5", "0.75"]))
_SCALES = tuple(map(from_digits, ["1", "0.5", "2", "0.1", "10", "0.01", "1000"]))


@dataclass
class Drawing:
    """One turn of one point. `record` counts how each structure has fared with this symbol's facts."""

    symbol: Symbol
    facts: Sequence[Term]
    point: Point
    choices: Choices
    arguments: Sequence[Term]  # of some use of the symbol, if it is a function or a family
    is_size: bool
    is_angle: bool
    record: Counter[tuple[Structure, bool]]
    structure: Structure | None = None
    is_trivial: bool = False  # 1×1, where every structure does as well as any other

    @cached_property
    def is_whole(self) -> bool:
        return self.symbol.kind <= Kind.INTEGER or any(
            fact.op == "integer" and self.symbol in fact.children for fact in self.facts
        )

    @cached_property
    def _entries(self) -> Interval:
        return entry_range(self.symbol, self.facts, self.point)

    @cached_property
    def _allowed(self) -> list[Term]:
        return allowed_values(self.symbol, self.facts)

    @cached_property
    def _bounds(self) -> list[tuple[matrices.Value, bool, bool]]:
        return loewner_bounds(self.symbol, self.facts, self.point)

    @property
    def _is_idempotent(self) -> bool:
        return bool(self.facts) and apply("eq", self.symbol * self.symbol, self.symbol) in self.facts

    def term(self) -> Term:
        key = self.symbol.identity
        if self.symbol.role is Role.FUNCTION:
            return self._complex_function(key) if self.symbol.kind is Kind.COMPLEX else self._function(key)
        if self.symbol.role is not Role.FAMILY:
            return self._value(key)
        rule = next((one for one in map(recurrence_of, self.facts) if one and one.family == self.symbol), None)
        if rule and self.choices.pick((key, "is unrolled"), 2, (rule.relation != "eq", 4)):
            is_dying = not self.choices.pick((key, "tail"), 2)
            return unrolled(rule, self.facts, self.point, lambda k: self._value((key, k)), is_dying)
        return self._family(key)

    def _size(self, term: Term) -> tuple[int, int]:
        if is_scalar(term):
            return 1, 1
        height, width = (approximately(rough_value(size, self.point)) for size in loose_shape(term))
        if not (height and width and height.denominator == width.denominator == 1 and min(height, width) > 0):
            raise Undefined("a dimension must be natural")
        is_fixed = Number(min(height, width)) in loose_shape(term)
        if height * width > MOST_ENTRIES or min(height, width) > (LONGEST_SIDE if is_fixed else _LONGEST_DRAWN_SIDE):
            raise Undefined("too large to be worth drawing")
        return int(height), int(width)

    def _value(self, key: Key) -> Term:
        real = self._real(key)
        if self.symbol.kind is not Kind.COMPLEX or (imaginary := self._imaginary(key, real)) == ZERO:
            return real
        part = IMAGINARY if imaginary == ONE else imaginary * IMAGINARY
        return part if real == ZERO else real + part

    def _imaginary(self, key: Key, real: Term) -> Term:
        """Where it is the real part turned by a right angle, zᵀz = 0, which is what sets ᵀ apart from the adjoint."""
        if real.op == "vstack" and len(rows := real.children) == 2 and self.choices.pick((key, "is null"), 2, (4, 1)):
            return apply("vstack", -rows[1], rows[0])
        return self._real((key, "im"))

    def _real(self, key: Key) -> Term:
        if is_scalar(self.symbol):
            return self._scalar(key)
        height, width = self._size(self.symbol)
        if self._allowed:
            return _block([[self._scalar((key, i, j)) for j in range(width)] for i in range(height)])
        return literal(self._matrix(key, height, width))

    def _scalar(self, key: Key) -> Term:
        if self.facts and self._allowed:
            return self._allowed[self.choices.pick((key, "member"), len(self._allowed))]
        if self.is_size and key not in self.choices.numbers and self.choices.mood is not Mood.LARGE:
            size = Fraction(self.choices.random.choice((1, 2, 2, 2, 3, 3, 3, 4, 4, 5)))
            if size in self._entries:
                self.choices.numbers[key] = size
        number = Number(self.choices.number(key, self._entries, self.is_whole))
        if self.is_angle and not self.is_whole and self.choices.pick((key, "π"), 2, (7, 1)):
            return number * PI
        return number

    def _matrix(self, key: Key, height: int, width: int) -> matrices.Value:
        own = self.symbol.identity
        options = structures.ANY_SHAPE + (structures.SQUARE if height == width else ())
        self.structure = options[self.choices.pick((own, "structure"), len(options), self._weights(options))]
        self.is_trivial = height == width == 1
        blank = Blank(key, height, width, self.choices, self.is_whole, self._entries)
        if self.structure is structures.spectral:
            blank = replace(blank, spectrum=spectrum_range(self._bounds))
        drawn = self.structure(blank)
        if not self.is_whole and self.facts:
            if (own, "scale") not in self.choices.numbers:
                self.choices.numbers[own, "scale"] = self.choices.random.choices(_SCALES, (24, 2, 1, 2, 1, 1, 1))[0]
            drawn = matrices.multiply(rational(self.choices.number((own, "scale"))), drawn)
        if self._bounds and self.structure in (structures.definite, structures.semidefinite):
            bound, is_lower, _ = self._bounds[self.choices.pick((own, "bound"), len(self._bounds))]
            if matrices.is_exact(bound):
                return matrices.add(bound, drawn if is_lower else matrices.negate(drawn))
        return drawn

    def _weights(self, options: Sequence[Structure]) -> list[float]:
        return [*map(self._weight if self.facts else self._prior, options)]

    def _prior(self, structure: Structure) -> float:
        usual = 8.0 if self.choices.mood is Mood.MIXED else 60.0
        return usual if structure is structures.generic else 6.0 if structure is structures.low_rank else 2.0

    def _weight(self, structure: Structure) -> float:
        if self._bounds or any(op_of(fact).startswith("loewner") for fact in self.facts):
            prior = 10.0 if structure in structures.DEFINITE else 0.5
        else:
            prior = self._prior(structure)
        if (structure is structures.orthonormal and any(map(_is_orthonormality, self.facts))) or (
            structure in (structures.projection, structures.idempotent) and self._is_idempotent
        ):
            prior = 200.0
        elif structure is structures.permutation and any(mentions(fact, "identity") for fact in self.facts):
            prior = 40.0
        met, missed = self.record[structure, True], self.record[structure, False]
        return prior * ((met + 1) / (met + missed + 1)) ** 3

    def _family(self, key: Key) -> Term:
        """A family that repeats itself, so that a fact about every index can be checked."""
        indices = [Symbol("ijkl"[k % 4] + "'" * (k // 4), kind=Kind.INTEGER) for k in range(len(self.arguments))]
        most = {1: 6, 2: 4}.get(len(indices), 2)
        period = 1 + self.choices.pick((key, "period"), most, [1] * (most - 1) + [6 * most])

        def table(key: Key, depth: int) -> Term:
            if depth == len(indices):
                return self._value(key)
            return apply("pick", indices[depth], *(table((key, k), depth + 1) for k in range(period)))

        return _lambda(indices, table(key, 0))

    def _complex_function(self, key: Key) -> Term:
        def joined(real: Term, imaginary: Term) -> Term:
            if isinstance(real, Bind) and isinstance(imaginary, Bind) and real.op == "lambda":
                return Bind("lambda", real.variable, joined(real.body, imaginary.body))
            return real + imaginary * IMAGINARY

        return joined(self._function(key), self._function((key, "im")))

    def _function(self, key: Key) -> Term:
        variables, inputs = [], list[Term]()
        for k, argument in enumerate(self.arguments):
            height, width = self._size(argument)
            variables.append(x := Symbol("tuvw"[k % 4] + "'" * (k // 4), (as_term(height), as_term(width))))
            cells = [apply("entry", x, i + 1, j + 1) for i in range(height) for j in range(width)]
            inputs += cells[:6] if len(cells) > 1 else [x]
        height, width = self._size(self.symbol)
        if any(fact.op == "forall" and not fact.children[1:] for fact in self.facts) and width == 1:
            if len(variables) == 1 and (root := self._root) and self.choices.pick((key, "centred"), 2, (1, 4)):
                inputs = [x - (apply("entry", root, k + 1, 1) if inputs[1:] else root) for k, x in enumerate(inputs)]
            return _lambda(variables, self._of_low_degree(key, inputs, height))
        return _lambda(
            variables, _block([[self._formula((key, i, j), inputs) for j in range(width)] for i in range(height)])
        )

    @cached_property
    def _root(self) -> Term | None:
        """A point at which a fact has the function or its slope vanish."""
        zeros = (fact.children[0] for fact in self.facts if fact.op == "eq" and fact.children[1].op == "zeros")
        places = (one.children[-1] for one in zeros if one.op in ("call", "derivative"))
        return next((self.point[place] for place in places if isinstance(place, Symbol) and place in self.point), None)

    def _of_low_degree(self, key: Key, inputs: Sequence[Term], height: int) -> Term:
        """A fact about all its values can be checked only if it is a quadratic, or a linear map."""
        is_map = self.symbol.shape != SCALAR and not any(mentions(fact, "derivative", "partial") for fact in self.facts)
        if is_map and len(inputs) == height == 1 and self.choices.pick((key, "kinked"), 2, (2, 1)):
            return apply("max", inputs[0], 0)
        is_curved = height == 1 and not is_map and bool(self.choices.pick((key, "curved"), 2, (1, 3)))
        is_cubic = any(one.op == "partial" == one.children[0].op for fact in self.facts for one in subterms(fact))
        is_even = not self.choices.pick((key, "uneven"), 2, (3, 2))

        known = sorted({one for fact in self.facts for one in fact.free if one.kind is Kind.REAL}, key=hash)
        moduli = [value.value for one in known if isinstance(value := self.point.get(one), Number)]

        def times(name: Key, term: Term) -> list[Term]:
            """A bound is likeliest to fail for a function that has just the modulus of its class."""
            is_leading = name in (0, 1, "slope", "turn") or not (is_curved or height > 1)
            place = self.choices.pick((key, name, "modulus"), 1 + len(moduli)) if is_leading else 0
            if place:
                number = moduli[place - 1] * (1, -1)[self.choices.pick((key, name, "sign"), 2, (4, 1))]
            else:
                number = self.choices.number((key, name))
            return [term if number == 1 else number * term] if number else []

        def row(i: int) -> Term:
            parts = [part for k, x in enumerate(inputs) if is_curved for part in times(0 if is_even else k, x**2 / 2)]
            parts += times(1, inputs[0] ** 3 / 6) if is_cubic else []
            if is_even and height == len(inputs) == 2:  # a turn of the plane
                share = _SHARES[self.choices.pick((key, "share"), len(_SHARES))]
                parts += times("turn", share * (1 - 2 * i) * inputs[1 - i]) if share else []
            for k, x in enumerate(inputs):
                is_apart = is_even and height > 1
                parts += (times("slope", x) if k == i else []) if is_apart else times((i, k), x)
            parts += times((i, "constant"), ONE) if self.choices.pick((key, "shifted"), 2) else []
            return Apply("add", tuple(parts)) if parts[1:] else (*parts, ZERO)[0]

        return _block([[row(i)] for i in range(height)])

    def _formula(self, key: Key, inputs: Sequence[Term]) -> Term:
        """A smooth function: a polynomial, or one that is made positive, made to decay or made to wave."""
        first, last = (inputs[0], inputs[-1]) if inputs else (ZERO, ZERO)
        monomials = [
            *inputs,
            first * last if len(inputs) > 1 else first**2,
            last**3,
            *([first**2] if inputs[1:] else []),
        ]
        parts: list[Term] = [Number(self.choices.number((key, "constant")))]
        for k, monomial in enumerate(monomials):
            coefficient = self.choices.number((key, k))
            parts += [monomial if coefficient == 1 else coefficient * monomial] if coefficient else []
        kept = [part for part in parts if part != ZERO] or [ZERO]
        polynomial = Apply("add", tuple(kept)) if len(kept) > 1 else kept[0]
        if self.symbol.kind <= Kind.INTEGER:
            whole = apply("floor", apply("abs", polynomial))
            return apply("mod", whole, 2) if self.symbol.kind is Kind.BOOLEAN else whole + 1
        match self.choices.pick((key, "form"), 4, (5, 5 if self.symbol.opaque else 2, 1, 1)):
            case 0:
                return polynomial
            case 1:
                return 1 / (2 + polynomial**2)
            case 2:
                return polynomial * apply("exp", -Apply("add", tuple(x**2 for x in inputs)))
        return apply("sin", first) if polynomial == ZERO else polynomial + apply("sin", first)


def _is_orthonormality(fact: Term) -> bool:
    return (
        op_of(fact) == "eq"
        and mentions(fact, "transpose")
        and any(op_of(side) == "identity" for side in children(fact))
    )


def _block(rows: Sequence[Sequence[Term]]) -> Term:
    lines = [row[0] if len(row) == 1 else apply("hstack", *row) for row in rows]
    return lines[0] if len(lines) == 1 else apply("vstack", *lines)


def _lambda(variables: Sequence[Symbol], body: Term) -> Term:
    for variable in reversed(variables):
        body = bind("lambda", variable, body)
    return body
