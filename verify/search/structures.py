"""Exact matrices with a structure. Nothing here reads the givens: the sampler learns which structures meet them."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq
from quicktions import Fraction

from verify.numbers import Value, matrices
from verify.numbers.matrices import add, filled, identity, inverse, multiply, negate, rows_of, transpose
from verify.numbers.scalars import rational
from verify.search.choices import ANYWHERE, Choices, Interval, Key


@dataclass(frozen=True)
class Blank:
    """A matrix to be filled in. `entries` and `spectrum` are the ranges that the givens leave for those."""

    key: Key
    height: int
    width: int
    choices: Choices
    whole: bool = False
    entries: Interval = ANYWHERE
    spectrum: Interval = ANYWHERE

    def entry(self, i: int, j: int) -> fmpq:
        return rational(self.choices.number((self.key, i, j), self.entries, self.whole))

    def part(self, name: str, height: int, width: int, within: Interval = ANYWHERE) -> Value:
        return filled(
            height, width, lambda i, j: rational(self.choices.number((self.key, name, i, j), within, self.whole))
        )

    def count(self, name: str, most: int) -> int:
        return 1 + self.choices.pick((self.key, name), most)


def generic(m: Blank) -> Value:
    return filled(m.height, m.width, m.entry)


def constant(m: Blank) -> Value:
    return filled(m.height, m.width, lambda i, j: m.entry(0, 0))


def sparse(m: Blank) -> Value:
    row, column = m.count("row", m.height) - 1, m.count("column", m.width) - 1
    return filled(m.height, m.width, lambda i, j: m.entry(i, j) if (i, j) == (row, column) else fmpq(0))


def increasing(m: Blank) -> Value:
    values = sorted(matrices.entries(generic(m)), reverse=m.count("direction", 2) == 2)
    return filled(m.height, m.width, lambda i, j: values[i * m.width + j])


def diagonal(m: Blank) -> Value:
    return filled(m.height, m.width, lambda i, j: m.entry(i, j) if i == j else fmpq(0))


def nilpotent(m: Blank) -> Value:
    return filled(m.height, m.width, lambda i, j: m.entry(i, j) if i < j else fmpq(0))


def low_rank(m: Blank) -> Value:
    rank = m.count("rank", min(m.height, m.width))
    return multiply(m.part("left", m.height, rank), m.part("right", rank, m.width))


def stochastic(m: Blank) -> Value:
    """Each row lies in the simplex; so does a column vector."""
    height, width = (1, m.height) if m.width == 1 else (m.height, m.width)
    weights = [[abs(x) for x in row] for row in rows_of(m.part("weight", height, width))]
    rows = matrices.matrix([x / sum(row) if sum(row) else fmpq(1, width) for x in row] for row in weights)
    return transpose(rows) if m.width == 1 else rows


def orthonormal(m: Blank) -> Value:
    """Rows or columns of an orthogonal matrix, of either determinant; so also a unit vector."""
    if 1 in (m.height, m.width):
        return _unit_vector(m)
    if max(m.height, m.width) > 8:
        return diagonal(m)
    whole = rows_of(_orthogonal(m, max(m.height, m.width)))
    return filled(m.height, m.width, lambda i, j: whole[i][j])


def _unit_vector(m: Blank) -> Value:
    """Stereographic projection reaches every rational point of the sphere."""
    count = m.height * m.width
    flat = matrices.entries(m.part("flat", count - 1, 1)) if count > 1 else []
    square = sum((x * x for x in flat), fmpq(0))
    sign = 3 - 2 * m.count("sign", 2)
    values = [sign * x / (1 + square) for x in (1 - square, *(2 * x for x in flat))]
    return filled(m.height, m.width, lambda i, j: values[i + j])


def _orthogonal(m: Blank, n: int) -> Value:
    """Cayley's transform of a skew matrix, with the signs of its columns free."""
    turn = skew(Blank((m.key, "turn"), n, n, m.choices))
    signs = filled(n, n, lambda i, j: fmpq(3 - 2 * m.count(f"sign {i}", 2) if i == j else 0))
    return multiply(multiply(add(identity(n), negate(turn)), inverse(add(identity(n), turn))), signs)


def permutation(m: Blank) -> Value:
    """With signs, so that a quarter turn is among them."""
    free = list(range(m.height))
    places = [free.pop(m.count(f"place {i}", len(free)) - 1) for i in range(m.height)]
    return filled(m.height, m.width, lambda i, j: fmpq(3 - 2 * m.count(f"sign {i}", 2) if j == places[i] else 0))


def symmetric(m: Blank) -> Value:
    return filled(m.height, m.width, lambda i, j: m.entry(min(i, j), max(i, j)))


def skew(m: Blank) -> Value:
    return filled(m.height, m.width, lambda i, j: fmpq(0) if i == j else m.entry(i, j) if i < j else -m.entry(j, i))


def semidefinite(m: Blank) -> Value:
    factor = m.part("left", m.height, m.count("rank", m.height))
    return multiply(factor, transpose(factor))


def definite(m: Blank) -> Value:
    factor = m.part("left", m.height, m.height)
    ridge = rational(abs(m.choices.number((m.key, "ridge"), Interval(Fraction(0), is_low_open=True), m.whole)))
    return add(multiply(factor, transpose(factor)), multiply(ridge, identity(m.height)))


def squared(m: Blank) -> Value:
    """Definite, with a rational square root."""
    root = definite(m)
    return multiply(root, root)


def spectral(m: Blank) -> Value:
    values = matrices.entries(m.part("eigenvalue", m.height, 1, m.spectrum))
    basis = _orthogonal(m, m.height)
    stretch = filled(m.height, m.height, lambda i, j: values[i] if i == j else fmpq(0))
    return multiply(multiply(basis, stretch), transpose(basis))


def projection(m: Blank) -> Value:
    span = m.part("left", m.height, m.count("rank", m.height))
    return multiply(span, matrices.pinv(span))


def idempotent(m: Blank) -> Value:
    rank = m.count("rank", m.height)
    left, right = m.part("left", m.height, rank), m.part("right", rank, m.height)
    return multiply(multiply(left, matrices.pinv(multiply(right, left))), right)


def involution(m: Blank) -> Value:
    return add(multiply(fmpq(2), idempotent(m)), negate(identity(m.height)))


Structure = Callable[[Blank], Value]

ANY_SHAPE: tuple[Structure, ...] = (generic, low_rank, constant, sparse, diagonal, increasing, stochastic, orthonormal)
SQUARE: tuple[Structure, ...] = (symmetric, definite, semidefinite, squared, spectral, skew, nilpotent)
SQUARE += (projection, idempotent, involution, permutation)
LINEAR = (generic, constant, sparse, diagonal, symmetric, skew, nilpotent)  # in their choices
DEFINITE = (definite, semidefinite, squared, spectral)
