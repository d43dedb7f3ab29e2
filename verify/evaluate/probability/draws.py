"""The value of a `draw`, in standard sources: of mean 0 if normal, of rate 1 if Gamma, on [0, 1] if uniform."""

from collections.abc import Sequence

from flint import fmpq

from verify.evaluate.probability.laws import Binomial, Gamma, Laplace, Normal, Poisson, Uniform, named_law
from verify.evaluate.probability.polynomials import Random
from verify.evaluate.probability.space import Die, Space
from verify.numbers import OverBudget, Scalar, Undefined, Unknown, Value, matrices, spectra
from verify.numbers.matrices import entries, matrix, rows_of, scalar, size
from verify.numbers.scalars import are_equal, integer, is_zero, real, sign

MAX_TRIALS = 500
_ZERO, _ONE = fmpq(0), fmpq(1)


def drawn(op: str, parameters: list[Value], space: Space) -> Value:
    """A new variable with that law, independent of all others."""
    if op == "normal_law":
        return _gaussian(*parameters, space=space)
    numbers = [
        real(x)
        for parameter in parameters
        for x in (entries(parameter) if op == "categorical_law" else [scalar(parameter)])
    ]
    if op in ("table_law", "categorical_law"):
        if not are_equal(sum(numbers, _ZERO), _ONE):
            raise Undefined("probabilities must add up to 1")
        return _rolled(numbers, 1, space)
    if (law := named_law(op, numbers, space.do)) is None:
        raise Unknown("a law is not known")
    if any(map(is_zero, law.conditions())):
        raise Undefined("a parameter of a law is out of range")
    match law:
        case Binomial(_, n, _):
            if n > MAX_TRIALS:
                raise OverBudget("a binomial law has too many trials")
            return _rolled([law.density(fmpq(k)) for k in range(integer(n) + 1)], 0, space)
        case Poisson(_, mean) if is_zero(mean):
            return _ZERO
        case Gamma(do, shape, rate):
            return space.source(Gamma(do, shape, _ONE)) / rate
        case Laplace(do, centre, scale):
            return (2 * _rolled([fmpq(1, 2)] * 2, 0, space) - 1) * space.source(Gamma(do, _ONE, _ONE)) * scale + centre
        case Uniform(do, low, high):
            return space.source(Uniform(do, _ZERO, _ONE)) * (high - low) + low
    return space.source(law)


def _rolled(chances: Sequence[Scalar], first: int, space: Space) -> Random:
    if any(sign(chance) < 0 for chance in chances):
        raise Undefined("a probability is negative")
    possible = {first + k: chance for k, chance in enumerate(chances) if sign(chance)}
    return space.column(space.number(Die([*possible.values()])), [*map(fmpq, possible)])


def _gaussian(mean: Value, covariance: Value, *, space: Space) -> Value:
    if size(mean)[1] != 1 or size(covariance) != (size(mean)[0],) * 2:
        raise matrices.misfit("a normal law has a {} mean and a {} covariance", mean, covariance)
    result = [*map(real, entries(mean))]
    for variance, direction in uncorrelated(covariance):
        source = space.source(Normal(space.do, _ZERO, variance))
        result = [source * weight + so_far for weight, so_far in zip(direction, result, strict=True)]
    return matrix([x] for x in result)


def uncorrelated(covariance: Value) -> list[tuple[Scalar, list[Scalar]]]:
    """Pairs (d, v) with d > 0 such that the matrix is Σ d v vᵀ. Unlike a square root, they keep rationals exact."""
    if not spectra.is_symmetric(covariance):
        raise Undefined("a covariance matrix must be symmetric")
    rows, found = [[*map(real, row)] for row in rows_of(covariance)], []
    for k in range(len(rows)):
        pivot, row = rows[k][k], [_ZERO] * k + rows[k][k:]
        if sign(pivot) > 0:
            found.append((pivot, [x / pivot for x in row]))
            rows = [
                [x - a * b / pivot for x, b in zip(old, row, strict=True)] for old, a in zip(rows, row, strict=True)
            ]
        elif not all(map(is_zero, row)):
            raise Undefined("a covariance matrix must be semidefinite")
    return found
