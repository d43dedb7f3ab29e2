"""Scalars: exact rationals where possible, and otherwise balls that enclose the true value."""

from typing import TypeAlias

from flint import acb, arb, fmpq, fmpz
from quicktions import Fraction

from verify.numbers.status import TooClose, Undefined, Unknown

Scalar: TypeAlias = fmpq | arb | acb

MAX_EXACT_BITS = 1 << 18  # longer rationals become balls
_LARGEST_WHOLE = arb(2) ** MAX_EXACT_BITS
NO, YES = fmpq(0), fmpq(1)
_TIGHT = arb(2) ** -24


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def truth(value: bool) -> fmpq:
    return YES if value else NO


def ball(x: Scalar) -> arb | acb:
    return arb(x) if isinstance(x, fmpq) else x


def tidy(x: Scalar) -> Scalar:
    """Check a fresh result. Arb signals failure by a ball that is not finite, which later steps could hide."""
    if isinstance(x, fmpq):
        return x if x.height_bits() <= MAX_EXACT_BITS else arb(x)
    if not x.is_finite():
        raise Unknown("a value is too large to hold, or too near a pole")
    if isinstance(x, arb) and x.is_exact() and abs(x.man_exp()[1]) <= MAX_EXACT_BITS:
        return x.fmpq()
    return x


def real(x: Scalar) -> fmpq | arb:
    if not isinstance(x, acb):
        return x
    if x.imag.is_zero():
        return tidy(x.real)
    if x.imag.contains(0):
        raise Unknown("could not tell whether a complex value is real")
    raise Undefined("a complex value stands where a real one is needed")


def sign(x: Scalar) -> int:
    x = real(x)
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Unknown("could not tell a value from 0")


def is_zero(x: Scalar) -> bool:
    # In python-flint 0.9, `fmpq(0).is_zero()` is false.
    if x == 0:
        return True
    if isinstance(x, fmpq) or not x.contains(0):
        return False
    raise Unknown("could not tell a value from 0")


def compare(a: Scalar, b: Scalar) -> int:
    """The sign of a − b."""
    if isinstance(a, fmpq) and isinstance(b, fmpq):
        return 1 if a > b else 0 if a == b else -1
    try:
        return sign(real(a) - real(b))
    except Unknown:
        raise undecided(a, b) from None


def are_equal(a: Scalar, b: Scalar) -> bool:
    try:
        return is_zero(a - b)
    except Unknown:
        raise undecided(a, b) from None


def undecided(a: Scalar, b: Scalar) -> Unknown:
    """Overlap suggests agreement only between balls that are narrow for their size."""
    gap = ball(a - b)
    size = abs(ball(a)).mid() + abs(ball(b)).mid() + _TIGHT
    if gap.contains(0) and gap.rad() < size * _TIGHT:
        return TooClose("two values agree as far as they were computed")
    return Unknown("two values could not be computed precisely enough to compare")


def floor(x: Scalar) -> fmpq:
    x = real(x)
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    if x.rad() < 1 and abs(x) < _LARGEST_WHOLE and (whole := x.floor().unique_fmpz()) is not None:
        return fmpq(whole)
    raise Unknown("could not tell a value from an integer")


def is_integer(x: Scalar) -> bool:
    if isinstance(x, fmpq):
        return bool(x.q == 1)
    if not x.contains_integer():
        return False
    if x.is_exact():
        return True
    raise Unknown("could not tell a value from an integer")


def integer(x: Scalar) -> int:
    if type(x) is fmpq and x.q == 1:
        return int(x.p)
    if not is_integer(x):
        raise Undefined("an integer is needed")
    if not isinstance(x := real(x), fmpq):
        raise Unknown("an integer is too large to write out")
    return int(x.p)


def divide(a: Scalar, b: Scalar) -> Scalar:
    if is_zero(b):
        raise Undefined("division by zero")
    return a / b


def integer_power(x: Scalar, k: int) -> Scalar:
    if k < 0:
        return divide(fmpq(1), integer_power(x, -k))
    if isinstance(x, fmpq):
        # FLINT ends the process on a power that is too large to hold.
        if max(x.height_bits(), 1) * k <= MAX_EXACT_BITS:
            return x**k
        if x in (0, 1, -1):
            return x ** (2 + k % 2)
    if k > 64:
        return ball(x) ** fmpz(k)
    # Arb's own power fails on a ball around 0.
    result = fmpq(1)
    for bit in bin(k)[2:]:
        result = result * result * x if bit == "1" else result * result
    return result


def root(x: Scalar, n: int) -> Scalar:
    """The real root of a real number, and the principal root of a complex one."""
    if n < 1:
        raise Undefined("the index of a root must be natural")
    if isinstance(x, acb):
        return x.sqrt() if n == 2 else power(x, fmpq(1, n))
    if (side := sign(x)) < 0:
        if n % 2 == 0:
            raise Undefined("an even root of a negative number")
        return -root(-x, n)
    if side == 0:
        return fmpq(0)
    if n > MAX_EXACT_BITS:
        return ball(x) ** arb(fmpq(1, n))
    if isinstance(x, fmpq) and (guess := fmpq(x.p.root(n), x.q.root(n))) ** n == x:
        return guess
    return ball(x).root(n)


def power(x: Scalar, y: Scalar) -> Scalar:
    if isinstance(y, fmpq) and y.q == 1:
        return integer_power(x, int(y.p))
    if is_zero(x):
        if is_zero(y):
            return fmpq(1)
        if sign(ball(y).real) > 0:
            return fmpq(0)
        raise Undefined("0 to a power that is not positive")
    if isinstance(x, acb):
        return x ** acb(y)
    if sign(x) < 0:
        return integer_power(x, integer(y))
    if isinstance(y, acb):
        return acb(x) ** y
    if isinstance(x, fmpq) and isinstance(y, fmpq) and isinstance(exact := root(x, int(y.q)), fmpq):
        return integer_power(exact, int(y.p))
    return ball(x) ** ball(y)


def conjugate(x: Scalar) -> Scalar:
    return x.conjugate() if isinstance(x, acb) else x


def greatest(a: Scalar, b: Scalar) -> Scalar:
    a, b = real(a), real(b)
    if a >= b:
        return a
    return b if b >= a else ball(a).max(ball(b))


def least(a: Scalar, b: Scalar) -> Scalar:
    return -greatest(-a, -b)


def nearby_rational(x: arb) -> fmpq | None:
    """A simple rational in the ball. It is a guess at the true value, to be checked exactly."""
    if x.contains(0):
        return fmpq(0)
    if not (x.rad() < _TIGHT and _TIGHT < abs(x) < 2**64):
        return None
    guess = rational(fraction(x.mid().fmpq()).limit_denominator(10**6))
    return guess if x.overlaps(arb(guess)) else None
