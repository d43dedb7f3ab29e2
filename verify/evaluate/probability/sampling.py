"""Monte Carlo, for the means that nothing encloses. An estimate never proves or refutes."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from flint import arb

from verify.evaluate.env import Env
from verify.evaluate.probability.laws import Beta, Gamma, Geometric, Law, Normal, Poisson, Uniform
from verify.evaluate.values import value
from verify.numbers import Estimated, Scalar
from verify.numbers.matrices import scalar
from verify.numbers.scalars import real
from verify.operators import meaning_of
from verify.terms import Apply, Symbol, Term

SAMPLES = 40_000
STANDARD_ERRORS = 5
_RARE = 20  # an event that the sample misses is taken to be no likelier than this many in its size
_HEAVY = 0.2  # if one value makes this share of the variance, the tail is too heavy for an error bar

Array = Any


def _cases(*args: Array) -> Array:
    shape = (SAMPLES,)
    return np.select([np.broadcast_to(c, shape) != 0 for c in args[1::2]], args[::2], np.nan)


def _folded(function: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    return lambda *args: reduce(function, args)


def _test(function: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    return lambda a, b: np.where(np.isnan(a - b), np.nan, function(a, b))


_SAME_NAME = "exp log sqrt sin cos tan sinh cosh tanh arcsin arccos arctan abs sign floor ceil"
_ON_ARRAYS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in _SAME_NAME.split()},
    **{"neg": np.negative, "div": np.divide, "pow": np.power, "cases": _cases, "indicator": lambda p: p},
    **{"add": _folded(np.add), "mul": _folded(np.multiply), "max": _folded(np.maximum), "min": _folded(np.minimum)},
    **{"lt": _test(np.less), "le": _test(np.less_equal), "gt": _test(np.greater), "ge": _test(np.greater_equal)},
    **{"eq": _test(np.equal), "ne": _test(np.not_equal), "erf": np.vectorize(math.erf)},
}


def estimate(body: Term, laws: Mapping[Symbol, Law], env: Env) -> Scalar:
    """The mean of a scalar in independent variables, with its error bar as the radius."""
    generator = np.random.default_rng(0)
    done = {variable: _sample(law, generator) for variable, law in laws.items()}

    def sampled(term: Term) -> Array:
        if term not in done:
            env.spend(100)
            if term.free.isdisjoint(laws):
                return _float(scalar(value(term, env)))
            if isinstance(term, Apply) and term.op in _ON_ARRAYS:
                done[term] = _ON_ARRAYS[term.op](*map(sampled, term.args))  # type: ignore[index]
            elif meaning := meaning_of(term):
                done[term] = sampled(meaning)  # type: ignore[index]
            else:
                raise Estimated("an expectation in several variables could not be computed")
        return done[term]  # type: ignore[index]

    env.spend(500 * len(laws))
    with np.errstate(all="ignore"):
        values = np.broadcast_to(sampled(body), (SAMPLES,))
        squares = (values - values.mean()) ** 2
        is_heavy = squares.max() > _HEAVY * squares.sum() and len(np.unique(values)) > 2
    if not np.isfinite(squares.sum()) or is_heavy:
        raise Estimated("an expectation varies too much to be estimated by sampling")
    error = STANDARD_ERRORS * math.sqrt(squares.sum()) + _RARE * (np.abs(values).max() or 1)
    env.estimated()
    return arb(float(values.mean()), float(error) / SAMPLES)


def _sample(law: Law, generator: np.random.Generator) -> Array:
    parameters = [*map(_float, law.parameters)]
    if not all(x == 0 or 1e-12 < abs(x) < 1e12 for x in parameters):
        raise Estimated("a parameter is too extreme for sampling")
    samplers: dict[type[Law], Callable[..., Array]] = {
        Normal: lambda mean, variance: generator.normal(mean, math.sqrt(variance), SAMPLES),
        Gamma: lambda shape, rate: generator.gamma(shape, 1 / rate, SAMPLES),
        Beta: lambda a, b: generator.beta(a, b, SAMPLES),
        Uniform: lambda low, high: generator.uniform(low, high, SAMPLES),
        Geometric: lambda p: generator.geometric(p, SAMPLES).astype(float),
        Poisson: lambda mean: generator.poisson(mean, SAMPLES).astype(float),
    }
    return samplers[type(law)](*parameters)


def _float(x: Scalar) -> float:
    return float(arb(real(x)))
