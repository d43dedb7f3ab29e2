"""Matrices of scalars. A 1×1 value is always a bare scalar, and every function here takes either."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import neg
from typing import Any, TypeAlias

from flint import acb, acb_mat, arb_mat, fmpq, fmpq_mat

from verify.numbers.scalars import Scalar, ball, conjugate, tidy
from verify.numbers.status import Misfit, OverBudget, Undefined, Unknown

MAX_ENTRIES = 40_000
_LONGEST_SQUARED = 4096  # bits of an exact entry, in a high power
Rows = Sequence[Sequence[Scalar]]


@dataclass(slots=True, unsafe_hash=True)
class Matrix:
    rows: Rows


Value: TypeAlias = Scalar | Matrix


def matrix(rows: Iterable[Iterable[Scalar]]) -> Value:
    table = [[*map(tidy, row)] for row in rows]
    return table[0][0] if len(table) == len(table[0]) == 1 else Matrix(table)


def filled(height: int, width: int, entry: Callable[[int, int], Scalar]) -> Value:
    if min(height, width) < 1:
        raise Undefined("a dimension must be natural")
    if height * width > MAX_ENTRIES:
        raise OverBudget(f"a matrix has more than {MAX_ENTRIES} entries")
    return matrix((entry(i, j) for j in range(width)) for i in range(height))


def rows_of(a: Value) -> Rows:
    return a.rows if isinstance(a, Matrix) else [[a]]


def entries(a: Value) -> list[Scalar]:
    return [x for row in rows_of(a) for x in row]


def size(a: Value) -> tuple[int, int]:
    return (len(a.rows), len(a.rows[0])) if isinstance(a, Matrix) else (1, 1)


def misfit(what: str, *values: Value) -> Misfit:
    """`what` has a `{}` for the shape of each value."""
    return Misfit(what.format(*("{}×{}".format(*size(value)) for value in values)))


def scalar(a: Value) -> Scalar:
    if isinstance(a, Matrix):
        raise misfit("a {} matrix stands where a scalar is needed", a)
    return a


def side(a: Value) -> int:
    height, width = size(a)
    if height != width:
        raise misfit("a {} matrix stands where a square one is needed", a)
    return height


def is_exact(a: Value) -> bool:
    return all(isinstance(x, fmpq) for x in entries(a))


def each(function: Callable[[Scalar], Scalar], a: Value) -> Value:
    return matrix(map(function, row) for row in a.rows) if isinstance(a, Matrix) else function(a)


def paired(function: Callable[[Scalar, Scalar], Scalar], a: Value, b: Value) -> Value:
    if size(a) != size(b):
        raise misfit("a {} term is combined entry by entry with a {} one", a, b)
    return matrix(map(function, *pair) for pair in zip(rows_of(a), rows_of(b), strict=True))


def add(a: Value, b: Value) -> Value:
    if not isinstance(a, Matrix) and not isinstance(b, Matrix):
        return a + b
    if size(a) != size(b):
        raise misfit("a {} term is added to a {} one", a, b)
    return paired(lambda x, y: x + y, a, b)


def negate(a: Value) -> Value:
    return each(neg, a)


def multiply(a: Value, b: Value) -> Value:
    if not isinstance(a, Matrix):
        return each(lambda x: a * x, b) if isinstance(b, Matrix) else a * b
    if not isinstance(b, Matrix):
        return each(lambda x: x * b, a)
    if size(a)[1] != size(b)[0]:
        raise misfit("a {} term is multiplied by a {} one", a, b)
    if size(a)[0] * size(b)[1] > MAX_ENTRIES:
        raise OverBudget(f"a matrix has more than {MAX_ENTRIES} entries")
    return matrix((for_flint(a) * for_flint(b)).tolist())


def identity(n: int) -> Value:
    return filled(n, n, lambda i, j: fmpq(int(i == j)))


def transpose(a: Value) -> Value:
    return Matrix(list(zip(*a.rows, strict=True))) if isinstance(a, Matrix) else a


def adjoint(a: Value) -> Value:
    return each(conjugate, transpose(a))


def stack(*blocks: Value) -> Value:
    for block in blocks:
        if size(block)[1] != size(blocks[0])[1]:
            raise misfit("a {} block does not line up with a {} one", blocks[0], block)
    return matrix(row for block in blocks for row in rows_of(block))


def for_flint(a: Value) -> Any:
    kinds = set(map(type, entries(a)))
    maker = fmpq_mat if kinds == {fmpq} else acb_mat if acb in kinds else arb_mat
    return maker([list(row) for row in rows_of(a)])


def trace(a: Value) -> Scalar:
    return sum((rows_of(a)[i][i] for i in range(side(a))), fmpq(0))


def det(a: Value) -> Scalar:
    side(a)
    return for_flint(a).det()


def inverse(a: Value) -> Value:
    side(a)
    try:
        return matrix(for_flint(a).inv().tolist())
    except ZeroDivisionError:
        if is_exact(a):
            raise Undefined("the inverse of a singular matrix") from None
        raise Unknown("could not tell whether a matrix is singular") from None


def rank(a: Value) -> int:
    if is_exact(a):
        return int(for_flint(a).rank())
    pinv(a)  # of balls, this succeeds only at full rank
    return min(size(a))


def pinv(a: Value) -> Value:
    height, width = size(a)
    if not is_exact(a):
        return _left_inverse(a) if height >= width else adjoint(_left_inverse(adjoint(a)))
    echelon, found = for_flint(a).rref()
    if found == 0:
        return filled(width, height, lambda i, j: fmpq(0))
    # A = BC, with B its pivot columns and C the nonzero rows of its echelon form.
    c = echelon.tolist()[:found]
    pivots = [next(j for j, x in enumerate(row) if x != 0) for row in c]
    b = matrix([row[j] for j in pivots] for row in rows_of(a))
    return multiply(transpose(_left_inverse(transpose(matrix(c)))), _left_inverse(b))


def _left_inverse(a: Value) -> Value:
    return multiply(inverse(multiply(adjoint(a), a)), adjoint(a))


def integer_power(a: Value, k: int) -> Value:
    if k < 0:
        return integer_power(inverse(a), -k)
    if k.bit_length() > 64:
        raise OverBudget("the power of a matrix is too high")
    result = identity(side(a))
    for bit in bin(k)[2:]:
        if any(isinstance(x, fmpq) and x.height_bits() > _LONGEST_SQUARED for x in entries(result)):
            result = each(ball, result)
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, a)
    return result


def kron(a: Value, b: Value) -> Value:
    (m, n), (p, q), left, right = size(a), size(b), rows_of(a), rows_of(b)
    return filled(m * p, n * q, lambda i, j: left[i // p][j // q] * right[i % p][j % q])


def exp(a: Value) -> Value:
    side(a)
    held = for_flint(a)
    return matrix((arb_mat(held) if isinstance(held, fmpq_mat) else held).exp().tolist())


def tidied(a: Value) -> Value:
    return a if isinstance(a, Matrix) else tidy(a)
