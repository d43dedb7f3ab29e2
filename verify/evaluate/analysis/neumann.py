"""The geometric series of a matrix."""

from flint import arb

from verify.evaluate import Env, value
from verify.numbers import Value, matrices
from verify.numbers.scalars import ball
from verify.operators import is_scalar, loose_shape
from verify.terms import INFINITY, Apply, Bind, Term, apply, substitute

_MAX_SQUARINGS = 14


def neumann_series(binder: Bind, env: Env) -> Value | None:
    """Σ P rᵏ Aᵏ Q, if the powers of r A are shown to tend to 0."""
    k, (low, high) = binder.variable, binder.args
    factors = _factors(binder.body)
    varying = [factor for factor in factors if k in factor.free]
    powers = [part for part in varying if isinstance(part, Apply) and part.op in ("pow", "matrix_power")]
    steps = [part for part in powers if k not in part.args[0].free and part.args[1] in (k, k - 1, k + 1)]
    squares = [part for part in steps if not is_scalar(part)]
    if high != INFINITY or low == -INFINITY or len(steps) < len(varying) or len(squares) != 1:
        return None
    ratio = Apply("mul", tuple(part.args[0] for part in steps))
    if not _is_contracting(value(ratio, env), env):
        return None
    position = factors.index(squares[0])
    factors.insert(position, apply("inverse", apply("identity", loose_shape(squares[0])[0]) - ratio))
    return value(substitute(Apply("mul", tuple(factors)), {k: low}), env)


def _factors(term: Term) -> list[Term]:
    if isinstance(term, Apply) and term.op == "mul":
        return [factor for arg in term.args for factor in _factors(arg)]
    return [term]


def _is_contracting(ratio: Value, env: Env) -> bool:
    """Whether some power has entries whose magnitudes add up to less than 1."""
    power = matrices.each(ball, ratio)
    for _ in range(_MAX_SQUARINGS):
        entries = matrices.entries(power)
        env.spend(len(entries) ** 2)
        if sum((abs(ball(entry)) for entry in entries), arb(0)) < 1:
            return True
        power = matrices.multiply(power, power)
    return False
