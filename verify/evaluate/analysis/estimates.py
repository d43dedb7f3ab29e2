"""Uncertified numerics, for what has no enclosure. Each gives an error bar, or raises if it does not settle."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from flint import acb, arb, ctx, fmpq

from verify.evaluate import Env, value
from verify.numbers import Estimated, Matrix, Scalar, Undefined, Value
from verify.numbers.matrices import scalar, size
from verify.operators import zero_like
from verify.terms import Bind, apply, bind

_TOLERANCE = arb(2) ** -30
_MAX_LEVEL = 7
_REACH = 4  # nodes come within exp(-π sinh 4) of an end
_MAX_DOUBLINGS = 9


def by_entries(binder: Bind, env: Env) -> Value:
    """An integral, series or limit of a matrix."""

    def entry(i: int, j: int) -> Scalar:
        return scalar(value(bind(binder.op, binder.variable, apply("entry", binder.body, i, j), *binder.args), env))

    rows, columns = size(value(zero_like(binder), env))
    if rows == columns == 1:
        return entry(1, 1)
    return Matrix(tuple(tuple(entry(i + 1, j + 1) for j in range(columns)) for i in range(rows)))


def _with_error(estimate: acb, error: arb) -> acb:
    bar = arb(0, 8 * error.upper())
    return estimate + acb(bar, bar)


@lru_cache(maxsize=1 << 12)
def _node(t: fmpq) -> tuple[fmpq, arb]:
    """A point of the double exponential rule on (0, ∞), as a short rational, and its weight."""
    with ctx.workprec(56):
        point = (arb.pi() / 2 * arb(t).sinh()).exp().mid()
        return point.fmpq(), (arb.pi() / 2 * arb(t).cosh() * point).mid()


def quadrature(function: Callable[[Scalar], Value], low: Scalar | None, high: Scalar | None) -> acb:
    """None stands for an infinite end."""
    if low is None and high is None:
        return quadrature(function, None, fmpq(0)) + quadrature(function, fmpq(0), None)

    def weighted(t: fmpq) -> acb:
        u, weight = _node(t)
        if low is None or high is None:
            point = high - u if low is None else low + u
        else:
            point, weight = low + (high - low) * u**2 / (1 + u**2), weight * (high - low) * 2 * u / (1 + u**2) ** 2
        try:
            return acb(scalar(function(point))) * weight
        except Undefined:
            raise Estimated("the integrand is undefined at a point of its range") from None

    values = {k: weighted(fmpq(k, 2)) for k in range(-2, 3)}
    for step in (-1, 1):
        k = 2 * step
        while abs(k) < 2 * _REACH + 2 and not _is_negligible(values[k], [*values.values()]):
            k += step
            values[k] = weighted(fmpq(k, 2))
    first, last, total = min(values), max(values), sum(values.values(), acb(0)) / 2
    edge, mass = abs(values[first]) + abs(values[last]), sum(map(abs, values.values())) / 2
    change = mass
    for level in range(2, _MAX_LEVEL):
        scale = 2 ** (level - 1)
        fresh = sum(weighted(fmpq(k, 2**level)) for k in range(first * scale + 1, last * scale, 2))
        before, total, previous = total, total / 2 + fresh / 2**level, change
        error = change = abs(total.mid() - before.mid())
        if change / mass < (previous / mass) ** 1.7:  # the digits double, as they do for an analytic integrand
            error = change * (change / mass).upper().sqrt()
        if level > 2 and error + edge < _TOLERANCE * mass:
            return _with_error(total, error + edge + _TOLERANCE**2 * mass)
    raise Estimated("numerical integration did not settle")


def _is_negligible(term: acb, all_terms: Sequence[acb]) -> bool:
    return bool(abs(term) < _TOLERANCE / 1000 * sum(map(abs, all_terms)))


def extrapolation(sequence: Callable[[int], Value]) -> acb:
    """The limit of a sequence, from its values at powers of 2. They are asked for in rising order."""
    samples: list[acb] = []
    for n in (4 << doubling for doubling in range(_MAX_DOUBLINGS)):
        samples.append(acb(scalar(sequence(n))))
        steps = [abs(b.mid() - a.mid()) for a, b in pairwise(samples[-3:])]
        if len(samples) < 5 or not steps[1] <= 0.9 * steps[0]:
            continue
        mass = max(abs(sample).mid() for sample in samples)
        for *_, before, last in (samples, [*_richardson(samples)], [*_wynn(samples)]):
            is_settled = (error := abs(last.mid() - before.mid())) <= _TOLERANCE / 16 * mass
            # Powers of 2 alone would not show a sequence that alternates.
            if is_settled and abs(acb(scalar(sequence(n + 1))).mid() - samples[-1].mid()) <= steps[1] + error:
                return _with_error(last, error + _TOLERANCE / 1000 * mass)
    raise Estimated("extrapolation did not settle")


def _richardson(column: list[acb]) -> Iterator[acb]:
    for order in range(1, len(column)):
        column = [(2**order * b - a) / (2**order - 1) for a, b in pairwise(column)]
        yield column[-1]


def _wynn(column: list[acb]) -> Iterator[acb]:
    """The last two values of the deepest column of the epsilon table that has two."""
    best, before, column = column, [acb(0)] * len(column), [sample.mid() for sample in column]
    for depth in range(1, len(column) - 1):
        before, column = column, [c + 1 / (b - a) for (a, b), c in zip(pairwise(column), before[1:], strict=False)]
        best = column if depth % 2 == 0 and all(entry.is_finite() for entry in column) else best
    yield from best[-2:]
