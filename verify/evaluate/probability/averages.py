"""The mean under a measure that is only named. Any distribution will do, as long as one name always means the same."""

from functools import reduce

from flint import fmpq

from verify.evaluate.env import Env
from verify.evaluate.values import value
from verify.numbers import Scalar, Unknown, Value, matrices
from verify.numbers.scalars import integer, real, sign
from verify.operators import is_random, plain
from verify.terms import Bind, Kind, Term

_CHANCES = (fmpq(1, 2), fmpq(1, 3), fmpq(1, 6))


def average(term: Term, env: Env) -> Value:
    """The value of the opaque measure selects three outcomes, so no value found here can refute."""
    assert isinstance(term, Bind)
    (measure,), variable = term.args, term.variable
    if not any(symbol.opaque for symbol in measure.free) or is_random(term):
        raise Unknown(f"{plain(term)} cannot be evaluated")
    seed = real(matrices.entries(value(measure, env))[0])
    height, width = (integer(matrices.scalar(value(length, env))) for length in variable.shape)
    parts = []
    for k, chance in enumerate(_CHANCES):
        outcome = matrices.filled(height, width, lambda i, j, k=k: _entry(seed, k, i + j, variable.kind))  # type: ignore[misc]
        parts.append(matrices.multiply(chance, value(term.body, env.bound(variable, outcome))))
    return reduce(matrices.add, parts)


def _entry(seed: Scalar, outcome: int, place: int, kind: Kind) -> Scalar:
    """Unless the seed is negative, entries lie in (0, 1) and square matrices are definite, as most bodies need."""
    if kind <= Kind.INTEGER:
        return fmpq(
            (outcome + place) % 2 if kind is Kind.BOOLEAN else 1 + (outcome + 1) * (place + 1 + sign(seed) ** 2)
        )
    small = 1 / (2 + seed * seed + outcome + place * (outcome + 1))
    return small if sign(seed) >= 0 else small * (8 * seed) * (-1) ** outcome
