"""Limits, series and integrals that are infinite. On the way, such a value is a ball with an infinite centre."""

from collections.abc import Callable

from flint import acb, arb

from verify.evaluate import Env, value
from verify.evaluate.analysis.kinks import RELATION_SIGNS
from verify.numbers import Scalar, Undefined, Unknown, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import truth
from verify.operators import is_complex, is_infinite
from verify.terms import INFINITY, Apply, Term, children, op_of


class Infinite(Undefined):
    """Certainly +∞ or -∞, which is no number but may stand as a side of a relation."""

    def __init__(self, sign: int) -> None:
        super().__init__("the limit is infinite")
        self.sign = sign


class Divergent(Undefined):
    """Certainly no number, though it may be +∞ or -∞."""


def infinity(sign: int) -> acb:
    return acb(arb.pos_inf() if sign > 0 else arb.neg_inf())


def direction(ball: acb) -> int:
    """The sign of an infinite value, and 0 for any other."""
    return next((sign for sign in (1, -1) if ball.real.rad().is_finite() and ball.real.mid() == infinity(sign).real), 0)


def plus(first: acb, second: acb) -> acb:
    signs = direction(first), direction(second)
    if not any(signs):
        return first + second
    if sum(signs) == 0:
        raise Undefined("two parts of the range diverge, with opposite signs")
    if not all(sign or ball.is_finite() for sign, ball in zip(signs, (first, second), strict=True)):
        raise Divergent("a part of the range diverges")
    return infinity(sum(signs))


def against_infinity(relation: Apply, env: Env) -> Value:
    """A relation of which a side is +∞ or -∞. Any finite value lies between the two."""
    ranks = []
    for side in relation.args:
        try:
            if not is_infinite(side):
                scalar(value(side, env))
            ranks.append((side == INFINITY) - (side == -INFINITY))
        except Infinite as infinite:
            if op_of(side) not in ("limit", "integral") and not any(map(is_infinite, children(side))):
                raise Unknown("an infinite value stands inside a formula") from None
            ranks.append(infinite.sign)
        except Divergent:
            raise Unknown("a side diverges, but it could not be shown to be infinite") from None
    return truth((ranks[0] > ranks[1]) - (ranks[0] < ranks[1]) in RELATION_SIGNS[relation.op])


def concluded(term: Term, compute: Callable[[], acb]) -> Scalar:
    try:
        ball = compute()
    except Infinite:
        raise Divergent("a part of the body is infinite") from None
    if sign := direction(ball):
        raise Infinite(sign)
    if not ball.is_finite():
        raise Unknown("a value could not be enclosed")
    return ball if is_complex(term) else ball.real
