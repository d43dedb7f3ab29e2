"""Limits, series and integrals that are infinite. On the way, such a value is a ball with an infinite centre."""

from collections.abc import Callable

from flint import acb, arb

from verify.numbers import Scalar, Undefined, Unknown
from verify.operators import is_complex
from verify.terms import Term


class Infinite(Undefined):
    """Certainly +∞ or -∞, which is no number but may stand as a side of a relation."""

    def __init__(self, sign: int) -> None:
        super().__init__("the limit is infinite")
        self.sign = sign


def infinity(sign: int) -> acb:
    return acb(arb.pos_inf() if sign > 0 else arb.neg_inf())


def direction(ball: acb) -> int:
    """The sign of an infinite value, and 0 for any other."""
    return next((sign for sign in (1, -1) if ball.real.rad().is_finite() and ball.real.mid() == infinity(sign).real), 0)


def plus(first: acb, second: acb) -> acb:
    signs = direction(first), direction(second)
    if not any(signs):
        return first + second
    if sum(signs) == 0 or not all(sign or ball.is_finite() for sign, ball in zip(signs, (first, second), strict=True)):
        raise Undefined("a part of the range diverges")
    return infinity(sum(signs))


def concluded(term: Term, compute: Callable[[], acb]) -> Scalar:
    try:
        ball = compute()
    except Infinite:
        raise Undefined("a part of the body is infinite") from None
    if sign := direction(ball):
        raise Infinite(sign)
    if not ball.is_finite():
        raise Unknown("a value could not be enclosed")
    return ball if is_complex(term) else ball.real
