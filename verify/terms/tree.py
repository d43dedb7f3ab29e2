"""The immutable tree. It keeps what was written: nothing simplifies on construction."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, Self
from weakref import ref
from zlib import crc32

from quicktions import Fraction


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


# A WeakValueDictionary would cost a call in Python for each node that is made, and another when it dies.
_ALIVE: dict[tuple[object, ...], Callable[[], Any]] = {}
_ABSENT = type(None)
_NONE: frozenset[Symbol] = frozenset()
_code = lru_cache(maxsize=1 << 12)(lambda text: crc32(text.encode()))


class Term:
    """A node. The arithmetic signs build nodes. Equal trees are one object, so `==` costs nothing.

    Hashes do not depend on the process, so a set of terms has the same order on every run.
    """

    free: frozenset[Symbol]  # the symbols that the value depends on, those in their shapes included
    op: str = ""  # the name of the operator; a leaf has none
    children: tuple[Term, ...] = ()
    # Terms are hashed more often than anything else is done, and in this way no Python code runs for it.
    __hash__: Callable[[], int] = property(attrgetter("_hash"))  # type: ignore[assignment]

    @classmethod
    def _made(cls, key: tuple[object, ...], stable: object, fields: dict[str, object]) -> Self:
        """`key` may name the parts by their addresses, since the node keeps them alive; `stable` may not."""
        node, fields["_hash"] = object.__new__(cls), hash(stable).__index__
        object.__setattr__(node, "__dict__", fields)
        _ALIVE[key] = ref(node, partial(_ALIVE.pop, key))
        return node

    def __reduce__(self) -> tuple[type[Term], tuple[object, ...]]:
        return type(self), tuple(getattr(self, name) for name in getattr(self, "__match_args__", ()))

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


@dataclass(frozen=True, eq=False, init=False)
class Number(Term):
    value: Fraction

    def __new__(cls, value: Fraction) -> Self:
        key = 2 * value.numerator, value.denominator  # doubled, since -1 and -2 have the same hash
        return _ALIVE.get(key, _ABSENT)() or cls._made(
            key, key, {"free": _NONE, "value": value if type(value) is Fraction else Fraction(value)}
        )


def from_digits(text: str) -> Fraction:
    """Given a text of one digit itself, quicktions 1.24 writes over a constant of the interpreter."""
    return Fraction(Decimal(text))


def as_term(value: TermLike) -> Term:
    return value if isinstance(value, Term) else _number(value)


@lru_cache(maxsize=1 << 8)
def _number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


ZERO, ONE, TWO = as_term(0), as_term(1), as_term(2)
SCALAR: Shape = (ONE, ONE)


@dataclass(frozen=True, eq=False, init=False)
class Symbol(Term):
    """A quantity, with its spelling in LaTeX and its sort. For a function or family, the sort is that of its values."""

    name: str
    shape: Shape
    kind: Kind
    role: Role
    random: bool
    opaque: bool  # stands for text that was not understood, so its value never refutes
    serial: int  # tells apart symbols of one spelling; no text reads as one with a serial

    def __new__(
        cls,
        name: str,
        shape: Shape = SCALAR,
        kind: Kind = Kind.REAL,
        role: Role = Role.VARIABLE,
        random: bool = False,
        opaque: bool = False,
        serial: int = 0,
    ) -> Self:
        key = name, shape, kind, role, random, opaque, serial
        if (node := _ALIVE.get(key, _ABSENT)()) is None:
            fields = dict(zip(cls.__match_args__, key, strict=True))
            node = cls._made(key, (_code(name) + serial, *key[1:-1]), fields)
            vars(node)["free"] = shape[0].free | shape[1].free | {node}
        return node  # type: ignore[no-any-return]

    @property
    def identity(self) -> tuple[str, Role, int]:
        """Which quantity it is, whatever sort that is given."""
        return self.name, self.role, self.serial


@dataclass(frozen=True, eq=False, init=False)
class Apply(Term):
    """The operator of that name, applied."""

    op: str
    args: tuple[Term, ...]

    def __new__(cls, op: str, args: tuple[Term, ...] = ()) -> Self:
        key = op, *map(id, args)
        if (node := _ALIVE.get(key, _ABSENT)()) is None:
            node = cls._made(key, (_code(op), args), {"free": _free_in(args), "op": op, "args": args, "children": args})
        return node  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False, init=False)
class Bind(Term):
    """An operator that binds `variable` in `body`, and not in `args` (its limits, or the point it is taken at)."""

    op: str
    variable: Symbol
    body: Term
    args: tuple[Term, ...]

    def __new__(cls, op: str, variable: Symbol, body: Term, args: tuple[Term, ...] = ()) -> Self:
        key = id(variable), op, id(body), *map(id, args)
        if (node := _ALIVE.get(key, _ABSENT)()) is None:
            free = _free_in((variable, body)) - {variable} | _free_in(args)
            fields = {"free": free, "op": op, "variable": variable, "body": body, "args": args}
            node = cls._made(key, (_code(op), variable, body, args), {**fields, "children": (body, *args)})
        return node  # type: ignore[no-any-return]


def _free_in(terms: tuple[Term, ...]) -> frozenset[Symbol]:
    """One of their own sets where that will do, since most nodes add no symbol."""
    free = _NONE
    for term in terms:
        if not term.free <= free:
            free = term.free if free <= term.free else free | term.free
    return free


def apply(op: str, *args: TermLike) -> Term:
    return Apply(op, tuple([arg if isinstance(arg, Term) else _number(arg) for arg in args]))


def bind(op: str, variable: Symbol, body: TermLike, *args: TermLike) -> Term:
    return Bind(op, variable, as_term(body), tuple(map(as_term, args)))


INFINITY, PI, IMAGINARY = apply("infinity"), apply("pi"), apply("imaginary")
TRUE, FALSE = apply("and"), apply("or")
