"""Eigenvalues of real symmetric matrices, and what rests on them."""

from functools import reduce

from flint import acb, arb, ctx, fmpq

from verify.numbers import matrices
from verify.numbers.matrices import Value, add, each, entries, for_flint, identity, is_exact, multiply, side, transpose
from verify.numbers.scalars import Scalar, are_equal, ball, greatest, nearby_rational, root, sign, undecided
from verify.numbers.status import Undefined, Unknown

_MOST_BITS = 1024  # of an entry; roots of longer polynomials can take minutes to part, and FLINT cannot be interrupted


def is_symmetric(a: Value) -> bool:
    rows = matrices.rows_of(a)
    doubt = None
    for i in range(side(a)):
        for j in range(i):
            try:
                if not are_equal(rows[i][j], rows[j][i]):
                    return False
            except Unknown as unknown:
                doubt = unknown
    if doubt:
        raise doubt
    return True


def eigenvalues(a: Value) -> list[Scalar]:
    if not is_symmetric(a):
        raise Undefined("the matrix is not symmetric")
    return symmetric_part_eigenvalues(a)


def symmetric_part_eigenvalues(a: Value) -> list[Scalar]:
    """Those of (A + Aᵀ)/2, with multiplicity and in no order."""
    side(a)
    if any(isinstance(x, acb) for x in entries(a)):
        raise Unknown("eigenvalues of complex matrices are not computed")
    a = multiply(fmpq(1, 2), add(a, transpose(a)))
    if _is_short(a):
        return [value for value, count in _spectrum(a) for _ in range(count)]
    mantissa, exponent = max(abs(ball(x)).upper() for x in entries(a)).man_exp()
    place = int(exponent) + mantissa.bit_length() - min(ctx.prec, _MOST_BITS // 2)
    unit, whole = arb((1, place)), each(lambda x: _in_units(x, place), a)
    centre = multiply(fmpq(1, 2), add(whole, transpose(whole)))
    # By Weyl's inequality, no eigenvalue moves further than the entries do in all.
    slack = sum((abs(x - y * unit) for x, y in zip(entries(a), entries(centre), strict=True)), arb(0))
    return [value * unit + arb(0, slack.upper()) for value in symmetric_part_eigenvalues(centre)]


def _in_units(x: Scalar, place: int) -> fmpq:
    """About how many times 2^place goes into x."""
    mantissa, exponent = map(int, ball(x).mid().man_exp())
    shift = exponent - place
    return fmpq(mantissa << shift if mantissa and shift > 0 else mantissa >> min(abs(shift), mantissa.bit_length()))


def _is_short(a: Value) -> bool:
    return all(isinstance(x, fmpq) and x.height_bits() <= _MOST_BITS for x in entries(a))


def _spectrum(a: Value) -> list[tuple[Scalar, int]]:
    """The distinct eigenvalues of an exact symmetric matrix. Rational ones, 0 above all, stay exact."""
    found = []
    for factor, count in for_flint(a).charpoly().factor()[1]:
        if factor.degree() == 1:
            found.append((-factor[0] / factor[1], count))
        else:
            found += [(zero.real, count) for zero, _ in factor.complex_roots()]
    return found


def singular_values(a: Value) -> list[Scalar]:
    height, width = matrices.size(a)
    gram = multiply(transpose(a), a) if height >= width else multiply(a, transpose(a))
    squares = symmetric_part_eigenvalues(gram)
    return [root(x, 2) if isinstance(x, fmpq) else x.nonnegative_part().sqrt() for x in squares]


def is_above(a: Value, b: Value, strictly: bool) -> bool:
    """The Loewner order, which implies that both sides are symmetric."""
    gap = matrices.paired(lambda x, y: x - y, a, b)
    lowest = -reduce(greatest, [-x for x in symmetric_part_eigenvalues(gap)])
    if lowest < 0 or (strictly and lowest <= 0):
        return False
    if not (is_symmetric(a) and is_symmetric(b)):
        return False
    if lowest > 0 or (lowest >= 0 and not strictly):
        return True
    raise undecided(lowest, fmpq(0))


def sqrt(a: Value) -> Value:
    """The semidefinite root, by interpolating the square root on the spectrum."""
    if side(a) == 1:
        return root(a, 2)
    if any(sign(x) < 0 for x in eigenvalues(a)):
        raise Undefined("the square root of a matrix that is not semidefinite")
    if not _is_short(a):
        raise Unknown("the square root of a matrix with inexact or very long entries is not computed")
    spectrum = [value for value, _ in _spectrum(a)]
    one = identity(side(a))
    total = multiply(fmpq(0), one)
    for i, value in enumerate(spectrum):
        part = multiply(root(value, 2), one)
        for other in spectrum[:i] + spectrum[i + 1 :]:
            part = multiply(part, multiply(1 / (value - other), add(a, multiply(-other, one))))
        total = add(total, part)
    guess = each(lambda x: x if isinstance(x, fmpq) or (near := nearby_rational(x)) is None else near, total)
    is_root = is_exact(guess) and entries(multiply(guess, guess)) == entries(a)
    return guess if is_root and is_above(guess, multiply(fmpq(0), one), strictly=False) else total
