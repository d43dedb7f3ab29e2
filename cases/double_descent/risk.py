"""The bias and the variance for Gaussian features. SymPy derives each from its premises, and NumPy samples it.

The moments of the variance are finite only well away from p = n, so the samples keep their distance.
"""

from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray
from sympy import Rational, oo

from verify.suites import Check, Checks, Plot, Run, Series, case, equal, mean_is

Array = NDArray[np.float64]


# The formulas on trial. They take symbols as well as numbers.


def mean_bias(r: Any, gamma: Any) -> Any:
    """For γ ≥ 1."""
    return r**2 * (1 - 1 / gamma)


def variance_below(n: Any, p: Any) -> Any:
    """Over σ², for p ≤ n − 2."""
    return p / (n - p - 1)


def variance_above(n: Any, p: Any) -> Any:
    """Over σ², for p ≥ n + 2."""
    return n / (p - n - 1)


def limit_below(gamma: Any) -> Any:
    return gamma / (1 - gamma)


def limit_above(gamma: Any) -> Any:
    return 1 / (gamma - 1)


# The experiment. Each function takes a stack of data sets.


def gram(x: Array) -> Array:
    """The smaller of XᵀX and XXᵀ. It has the nonzero eigenvalues of both, and no others."""
    return x.mT @ x if x.shape[-1] <= x.shape[-2] else x @ x.mT


def fitted(x: Array, y: Array) -> Array:
    if x.shape[-1] <= x.shape[-2]:
        return np.asarray(np.linalg.solve(gram(x), x.mT @ y[..., None]))[..., 0]
    return np.asarray(x.mT @ np.linalg.solve(gram(x), y[..., None]))[..., 0]


def biases(x: Array, beta: Array) -> Array:
    """The squared error of the fit to clean labels."""
    return np.asarray(((fitted(x, x @ beta) - beta) ** 2).sum(axis=-1))


def signal(run: Run, p: int, r: float) -> Array:
    direction = run.rng.normal(size=p)
    return r * direction / np.linalg.norm(direction)


def derived_bias(beta: Any, n: Any) -> Any:
    """The mean projection onto the rows is a matrix that no orthogonal map changes, and its trace is n."""
    p = len(beta)
    mean = sympy.Matrix(p, p, sympy.symbols(f"m:{p * p}"))
    flip = sympy.diag(-1, *[1] * (p - 1))
    shift = sympy.Matrix(p, p, lambda i, j: int(j == (i + 1) % p))
    premises = [mean.trace() - n, *(entry for turn in (flip, shift) for entry in turn.T * mean * turn - mean)]
    (solution,) = sympy.linsolve(premises, list(mean))
    return (beta.T * (sympy.eye(p) - sympy.Matrix(p, p, list(solution))) * beta)[0]


def derived_variance(long: Any, short: Any) -> Any:
    """The mean trace of the inverse Gram matrix of `short` Gaussian vectors of length `long`.

    A diagonal entry of that inverse is one over the squared distance from one vector to the span of the others. That
    squared distance is a χ² variable, with one degree of freedom for each dimension that the others leave.
    """
    t, spare = sympy.symbols("t spare", positive=True)
    degrees = sympy.sympify(long - (short - 1))
    # The mean is finite only beyond two degrees, which a symbol has to be told.
    k = degrees if degrees.is_number else spare + 2
    density = t ** (k / 2 - 1) * sympy.exp(-t / 2)
    mean = sympy.integrate(sympy.powsimp(density / t), (t, 0, oo)) / sympy.integrate(density, (t, 0, oo))
    return short * sympy.simplify(mean).subs(spare, degrees - 2)


@case("variance-trace", expect="tested")
def its_mean_and_its_limits(run: Run) -> Checks:
    """E tr (XᵀX)⁺ is p/(n − p − 1) or n/(p − n − 1), with limits γ/(1 − γ) and 1/(γ − 1) on the two sides of γ = 1."""
    n, p, gamma, long, short = sympy.symbols("n p gamma long short", positive=True)
    derived = derived_variance(long, short)
    below, above = derived.subs({long: n, short: p}), derived.subs({long: p, short: n})
    yield equal([below, above], [variance_below(n, p), variance_above(n, p)], "derived and stated")
    limits = [sympy.limit(side.subs(p, gamma * n), n, oo) for side in (below, above)]
    yield equal(limits, [limit_below(gamma), limit_above(gamma)], "the limits")
    for rows, columns in ((16, 3), (30, 15), (3, 16), (15, 30)):
        x = run.rng.normal(size=(run.depth(3000, 30_000), rows, columns))
        mean = (below if columns < rows else above).subs({n: rows, p: columns})
        yield mean_is(np.linalg.inv(gram(x)).trace(axis1=1, axis2=2), mean, "the trace", n=rows, p=columns)


@case("variance-trace", expect="tested")
def infinite_at_the_peak() -> Check:
    """When p is within 1 of n, the mean of the trace is infinite. From a distance of 2 it is finite."""
    means = [derived_variance(10 + distance, 10) for distance in (0, 1, 2)]
    return equal(means, [oo, oo, variance_below(Rational(12), 10)], "at distances 0, 1 and 2")


@case("rotation-step", expect="tested")
def equal_in_distribution(run: Run) -> Checks:
    """The bias of XU and the bias of X have the same first three moments."""
    x, beta = run.rng.normal(size=(run.depth(2000, 40_000), 2, 5)), signal(run, 5, 1)
    turn = np.linalg.qr(run.rng.normal(size=(5, 5))).Q
    before, after = biases(x, beta), biases(x @ turn, beta)
    for power in (1, 2, 3):
        yield mean_is(after**power - before**power, 0, "the difference", power=power)


@case("bias-average", expect="tested")
def averaged_over_the_data(run: Run) -> Checks:
    """For one fixed β, the mean of the bias over X is r² E[1 − tr(X⁺X)/p]."""
    for n, p in ((1, 2), (3, 7)):
        x, beta = run.rng.normal(size=(run.depth(2000, 40_000), n, p)), signal(run, p, 2)
        traces = (np.linalg.pinv(x) @ x).trace(axis1=1, axis2=2)
        yield mean_is(biases(x, beta) - 4 * (1 - traces / p), 0, "the difference", n=n, p=p)


@case("expected-bias", expect="tested")
def from_symmetry_and_a_trace(run: Run) -> Checks:
    """For p ≥ n, the mean bias is r²(1 − 1/γ)."""
    n = sympy.Symbol("n", positive=True)
    for p in range(2, run.depth(5, 9) + 1):
        beta = sympy.Matrix(sympy.symbols(f"beta:{p}", real=True))
        yield equal(derived_bias(beta, n), mean_bias(beta.norm(), p / n), "derived and stated", p=p)
    for rows, columns in ((1, 2), (4, 5), (5, 20), (20, 30)):
        x = run.rng.normal(size=(run.depth(1000, 20_000), rows, columns))
        yield mean_is(biases(x, signal(run, columns, 2)), mean_bias(2, columns / rows), "the bias", n=rows, p=columns)


@case("expected-bias", expect="tested")
def it_concentrates(run: Run) -> Checks:
    """With r = 1, the bias has variance 2n(p − n)/(p²(p + 2)). So for large data, one X is much like the mean."""
    for n, p in ((1, 2), (4, 10), (16, 40)):
        found = biases(run.rng.normal(size=(run.depth(2000, 20_000), n, p)), signal(run, p, 1))
        variance = 2 * n * (p - n) / (p**2 * (p + 2))
        yield mean_is((found - mean_bias(1, p / n)) ** 2, variance, "the squared deviation", n=n, p=p)


@case("double-descent", expect="tested")
def the_curve(run: Run) -> Checks:
    """With 40 noisy examples, the risk is the mean bias plus the mean variance, on both sides of the peak."""
    n, r, sigma = 40, 2, 1
    features, risks = (4, 10, 16, 22, 28, 52, 60, 80, 120, 200), []
    for p in features:
        x, beta = run.rng.normal(size=(run.depth(250, 2500), n, p)), signal(run, p, r)
        labels = x @ beta + sigma * run.rng.normal(size=x.shape[:2])
        errors = ((fitted(x, labels) - beta) ** 2).sum(axis=1)
        risks.append(errors.mean())
        risk = sigma**2 * variance_below(n, p) if p < n else mean_bias(r, p / n) + sigma**2 * variance_above(n, p)
        yield mean_is(errors, risk, "the excess risk", n=n, p=p)
    low, high = np.geomspace(0.08, 0.9, 60), np.geomspace(1.12, 6, 60)
    series = (
        Series("limit for γ < 1", tuple(low), tuple(sigma**2 * limit_below(low))),
        Series("limit for γ > 1", tuple(high), tuple(mean_bias(r, high) + sigma**2 * limit_above(high))),
        Series("sampled, n = 40", tuple(p / n for p in features), tuple(risks), "points"),
    )
    yield Plot("Double descent, with r = 2 and σ = 1", "γ = p/n", "excess risk", series, log_x=True)
