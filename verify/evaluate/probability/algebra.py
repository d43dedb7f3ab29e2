"""Operators that are polynomial in random entries or in indicators, or nearly so."""

from functools import reduce
from math import prod

from flint import fmpq

from verify.evaluate.probability.polynomials import Random, total
from verify.evaluate.probability.space import Space
from verify.numbers import Matrix, Value, matrices
from verify.numbers.matrices import Rows, each, entries, matrix, size


def connective(op: str, events: list[Random]) -> Random:
    if op in ("xor", "iff"):
        odd = reduce(lambda p, q: p + q - 2 * p * q, events)
        return odd if op == "xor" else 1 - odd
    if op == "implies":
        return 1 - events[0] * (1 - events[1])
    if op in ("indicator", "and"):
        return prod(events, start=fmpq(1))
    none = prod((1 - p for p in events), start=fmpq(1))
    return none if op == "not" else 1 - none


def multiplied(a: Value, b: Value, space: Space) -> Value:
    if not isinstance(a, Matrix) or not isinstance(b, Matrix):
        return each(lambda x: space.times(a, x), b) if isinstance(b, Matrix) else each(lambda x: space.times(x, b), a)
    if size(a)[1] != size(b)[0]:
        raise matrices.misfit("a {} term is multiplied by a {} one", a, b)
    space.env.spend(size(a)[0] * len(entries(b)))
    return matrix((total(map(space.times, row, column)) for column in zip(*b.rows, strict=True)) for row in a.rows)


def by_cofactors(op: str, rows: Rows, space: Space) -> Value:
    """`det`, or `inverse` of a matrix that is known to be regular."""

    def cofactor(rows: Rows, i: int, j: int) -> Random:
        return (-1) ** (i + j) * det([[*row[:j], *row[j + 1 :]] for k, row in enumerate(rows) if k != i])

    def det(rows: Rows) -> Random:
        return total(space.times(x, cofactor(rows, 0, j)) for j, x in enumerate(rows[0])) if rows else fmpq(1)

    if op == "det":
        return det(rows)
    scale = space.do("div", 1, det(rows))
    return matrices.filled(len(rows), len(rows), lambda i, j: space.times(scale, cofactor(rows, j, i)))
