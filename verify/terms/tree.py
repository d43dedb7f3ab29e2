"""The immutable tree. It keeps what was written: nothing simplifies on construction."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from zlib import crc32


class Kind(IntEnum):
    """The set that a value, or each of its entries, lies in. Naturals start at 1."""

    BOOLEAN = 0
    NATURAL = 1
    INTEGER = 2
    REAL = 3
    COMPLEX = 4


class Role(IntEnum):
    VARIABLE = 0
    FUNCTION = 1  # applied with `call`, and as smooth as the claim needs
    FAMILY = 2  # indexed with `member`


class Term:
    """A node. The arithmetic signs build nodes; `==` compares trees.

    Hashes do not depend on the process, so a set of terms has the same order on every run.
    """

    @property
    def parts(self) -> tuple[object, ...]:
        raise NotImplementedError

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(crc32(part.encode()) if isinstance(part, str) else part for part in self.parts))

    @cached_property
    def free(self) -> frozenset[Symbol]:
        """The symbols that the value depends on, those in their shapes included."""
        return frozenset()

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self._hash == other._hash and self.parts == other.parts)

    def __reduce__(self) -> tuple[type[Term], tuple[object, ...]]:
        # The cached sets refer back to their symbols, which pickle cannot hash while it rebuilds them.
        return type(self), self.parts

    def __add__(self, other: TermLike) -> Term:
        return Apply("add", (self, as_term(other)))

    def __radd__(self, other: TermLike) -> Term:
        return as_term(other) + self

    def __neg__(self) -> Term:
        return Apply("neg", (self,))

    def __sub__(self, other: TermLike) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: TermLike) -> Term:
        return as_term(other) - self

    def __mul__(self, other: TermLike) -> Term:
        return Apply("mul", (self, as_term(other)))

    def __rmul__(self, other: TermLike) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: TermLike) -> Term:
        return Apply("div", (self, as_term(other)))

    def __rtruediv__(self, other: TermLike) -> Term:
        return as_term(other) / self

    def __pow__(self, other: TermLike) -> Term:
        return Apply("pow", (self, as_term(other)))

    def __rpow__(self, other: TermLike) -> Term:
        return as_term(other) ** self


TermLike = Term | int | Fraction
Shape = tuple[Term, Term]


@dataclass(frozen=True, eq=False)
class Number(Term):
    value: Fraction

    @property
    def parts(self) -> tuple[object, ...]:
        return (self.value,)


def as_term(value: TermLike) -> Term:
    return value if isinstance(value, Term) else Number(Fraction(value))


ZERO, ONE, TWO = as_term(0), as_term(1), as_term(2)
SCALAR: Shape = (ONE, ONE)


@dataclass(frozen=True, eq=False)
class Symbol(Term):
    """A name, in LaTeX, with its sort. For a function or family, the sort is that of its values."""

    name: str
    shape: Shape = SCALAR
    kind: Kind = Kind.REAL
    role: Role = Role.VARIABLE
    random: bool = False
    opaque: bool = False  # stands for text that was not understood, so its value never refutes

    @property
    def parts(self) -> tuple[object, ...]:
        return (self.name, self.shape, self.kind, self.role, self.random, self.opaque)

    @cached_property
    def free(self) -> frozenset[Symbol]:
        return self.shape[0].free | self.shape[1].free | {self}


@dataclass(frozen=True, eq=False)
class Apply(Term):
    """The operator of that name, applied."""

    op: str
    args: tuple[Term, ...] = ()

    @property
    def parts(self) -> tuple[object, ...]:
        return (self.op, self.args)

    @cached_property
    def free(self) -> frozenset[Symbol]:
        return frozenset().union(*(arg.free for arg in self.args))


@dataclass(frozen=True, eq=False)
class Bind(Term):
    """An operator that binds `variable` in `body`, and not in `args` (its limits, or the point it is taken at)."""

    op: str
    variable: Symbol
    body: Term
    args: tuple[Term, ...] = field(default=())

    @property
    def parts(self) -> tuple[object, ...]:
        return (self.op, self.variable, self.body, self.args)

    @cached_property
    def free(self) -> frozenset[Symbol]:
        inner = (self.body.free | self.variable.free) - {self.variable}
        return inner.union(*(arg.free for arg in self.args))


def apply(op: str, *args: TermLike) -> Term:
    return Apply(op, tuple(map(as_term, args)))


def bind(op: str, variable: Symbol, body: TermLike, *args: TermLike) -> Term:
    return Bind(op, variable, as_term(body), tuple(map(as_term, args)))


INFINITY, PI, IMAGINARY = apply("infinity"), apply("pi"), apply("imaginary")
TRUE, FALSE = apply("and"), apply("or")
