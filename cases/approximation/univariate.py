"""Approximation on the line: by polynomials, stairs, ramps and waves."""

from dataclasses import dataclass
from itertools import pairwise
from math import comb

import numpy as np
from flint import fmpq
from hypothesis import strategies as st

from verify.suites import Check, Checks, Plot, Run, Series, at_most, case, cited, equal, fuzzed

from ..strategies import Vector, positives, quarters, shares
from .lipschitz import BrokenLine, broken_line, broken_lines

ZIGZAG = broken_line(fmpq(1), fmpq(0), [(3, fmpq(1)), (2, fmpq(-1)), (4, fmpq(1)), (2, fmpq(-1, 2))])


@dataclass(frozen=True)
class Staircase:
    """A network of threshold units."""

    biases: Vector
    gains: Vector

    def __call__(self, x: fmpq) -> fmpq:
        return sum((gain for bias, gain in zip(self.biases, self.gains, strict=True) if x - bias >= 0), fmpq(0))


def staircase(g: BrokenLine, epsilon: fmpq) -> Staircase:
    start, end = g.knots[0], g.knots[-1]
    biases = tuple(start + i * epsilon / g.rho for i in range(int(((end - start) * g.rho / epsilon).ceil())))
    return Staircase(biases, (g(start), *(g(b) - g(a) for a, b in pairwise(biases))))


def staircase_error(g: BrokenLine, network: Staircase) -> fmpq:
    """The supremum, exactly: between two corners g is straight and the network flat, so the ends decide."""
    corners = sorted({*g.knots, *network.biases})
    return max(max(abs(g(a) - level), abs(g(b) - level)) for a, b in pairwise(corners) for level in [network(a)])


def interpolation_error(g: BrokenLine, units: int) -> fmpq:
    """The supremum for the ReLU network that meets g at the ends of equal cells."""
    ends = [fmpq(i, units) for i in range(units + 1)]
    slopes = [fmpq(0), *((g(b) - g(a)) * units for a, b in pairwise(ends))]
    bends = [after - before for before, after in pairwise(slopes)]

    def network(x: fmpq) -> fmpq:
        return g(fmpq(0)) + sum(bend * max(x - bias, fmpq(0)) for bias, bend in zip(ends[:-1], bends, strict=True))

    return max(abs(g(x) - network(x)) for x in (*g.knots, *ends))


@case("polynomial-approximation", expect="tested")
@fuzzed(g=broken_lines, n=st.integers(1, 16))
def bernstein_polynomials(g: BrokenLine, n: int) -> Checks:
    """The Bernstein polynomial of degree n is within ρ/(2√n) of a ρ-Lipschitz function on [0, 1]."""
    heights = [comb(n, k) * g(fmpq(k, n)) for k in range(n + 1)]
    for x in (*g.knots, fmpq(1, 2)):
        polynomial = sum(height * x**k * (1 - x) ** (n - k) for k, height in enumerate(heights))
        yield at_most((polynomial - g(x)) ** 2, g.rho**2 / (4 * n), "the squared error", x=x)


@case("step-approximation", expect="tested")
@fuzzed(g=st.builds(BrokenLine.moved_to, broken_lines, quarters, st.integers(1, 3)), epsilon=positives)
def any_bounded_interval(g: BrokenLine, epsilon: fmpq) -> Check:
    """On a bounded interval, finitely many stairs follow a Lipschitz function to within ε."""
    return at_most(staircase_error(g, staircase(g, epsilon)), epsilon, "the worst error")


@case("step-network", expect="tested")
@fuzzed(g=broken_lines, epsilon=positives)
def the_error_is_within_epsilon(g: BrokenLine, epsilon: fmpq) -> Checks:
    """⌈ρ/ε⌉ threshold units follow a ρ-Lipschitz function on [0, 1] to within ε."""
    network = staircase(g, epsilon)
    yield equal(len(network.gains), (g.rho / epsilon).ceil(), "units")
    yield at_most(staircase_error(g, network), epsilon, "the error everywhere")


@case("step-network", expect="proved")
def error_against_width() -> Checks:
    """On one zigzag of slope 1, m thresholds err by at most 1/m and m ReLUs by at most 1/(2m), for m up to 40."""
    widths = tuple(range(1, 41))
    stairs = tuple(staircase_error(ZIGZAG, staircase(ZIGZAG, fmpq(1, m))) for m in widths)
    ramps = {m: interpolation_error(ZIGZAG, m) for m in widths}
    for m, error in zip(widths, stairs, strict=True):
        yield at_most([error, ramps[m]], [fmpq(1, m), fmpq(1, 2 * m)], "thresholds and ReLUs", m=m)
    inexact = tuple(m for m in widths if ramps[m] > 0)
    series = (
        Series("1/m", widths, tuple(1 / m for m in widths)),
        Series("thresholds", widths, stairs, "points"),
        Series("ReLUs", inexact, tuple(ramps[m] for m in inexact), "points"),
    )
    yield Plot("Error against width, on a zigzag", "units", "worst error", series, log_x=True, log_y=True)


@case("step-error", expect="tested")
@fuzzed(g=broken_lines, epsilon=positives, x=shares)
def flat_between_stairs(g: BrokenLine, epsilon: fmpq, x: fmpq) -> Checks:
    """At any point, the network has the value of g at the last stair, which is at most ε/ρ behind."""
    network = staircase(g, epsilon)
    stair = max(bias for bias in network.biases if bias <= x)
    yield equal([network(x), network(stair)], g(stair), "the network here and at the stair")
    yield at_most(x - stair, epsilon / g.rho, "the distance")


@case("relu-interpolation", expect="tested")
@fuzzed(g=broken_lines, units=st.integers(1, 8))
def half_the_error(g: BrokenLine, units: int) -> Check:
    """m ReLUs and a constant follow a ρ-Lipschitz function on [0, 1] to within ρ/(2m)."""
    return at_most(interpolation_error(g, units), g.rho / (2 * units), "the worst error")


@case("cosine-network", expect="tested")
@fuzzed(g=broken_lines, delta=st.builds(fmpq, st.integers(1, 3), st.integers(3, 24)))
def on_the_line(g: BrokenLine, delta: fmpq) -> Check:
    """With n = ⌈1/δ⌉, the units cos(πjx), j = 0..n, follow a ρ-Lipschitz function to within ρ/(2n + 2) < ρδ."""
    n = int((1 / delta).ceil())
    knots, values = np.array([*map(float, g.knots)]), np.array([*map(float, g.values)])
    frequencies = np.pi * np.arange(1, n + 1)
    # Integration by parts gives the coefficients of a broken line from its slopes.
    weights = 2 * np.diff(np.cos(np.outer(frequencies, knots))) @ (np.diff(values) / np.diff(knots)) / frequencies**2
    angles = frequencies / (2 * n + 2)
    x = np.union1d(np.linspace(0, 1, 401), knots)
    network = np.trapezoid(values, knots) + np.cos(np.outer(x, frequencies)) @ (weights * angles / np.tan(angles))
    return at_most(np.abs(network - np.interp(x, knots, values)).max(), g.rho / (2 * n + 2), "the worst error")


@case("fourier-rectangle", expect="tested")
def the_mean_square_error_vanishes(run: Run) -> Checks:
    """n cosines miss the indicator of [0, 1/3] by at most 2/(π²n) in mean square, but still by 1/2 at the jump."""
    edge, x = 1 / 3, (np.arange(6000) + 0.5) / 6000
    widths, errors = run.depth((1, 2, 4, 8, 16, 32, 64), tuple(range(1, 129))), []
    for n in widths:
        frequencies = np.pi * np.arange(1, n + 1)
        weights = 2 * np.sin(frequencies * edge) / frequencies
        misses = edge + np.cos(np.outer(x, frequencies)) @ weights - (x < edge)
        errors.append(np.mean(misses**2))
        yield equal(errors[-1], edge - edge**2 - weights @ weights / 2, "quadrature and Parseval", within=1e-5, n=n)
        yield at_most(errors[-1], 2 / (np.pi**2 * n), "the mean square", n=n)
        # The grid stops just short of the jump.
        yield at_most(0.5, np.abs(misses).max(), "the worst error", within=0.02, n=n)
    series = (
        Series("2/(π²n)", widths, tuple(2 / (np.pi**2 * n) for n in widths)),
        Series("Fourier series", widths, tuple(errors), "points"),
    )
    yield Plot("Cosines against a box", "units", "mean square error", series, log_x=True, log_y=True)


cited(
    "polynomial-approximation",
    "weierstrass",
    "Polynomials are universal approximators.",
    beyond="all continuous functions",
)
cited(
    "relu-interpolation",
    "other-activations",
    "Bounds like that for thresholds hold for other activations.",
    beyond="activations that are not named",
)
cited(
    "cosine-network",
    "any-dimension",
    "If g changes by at most ε over distances up to δ, then C/δ^d cosine units follow it to within ε on the cube.",
    beyond="a bound whose constant is not given",
)
cited(
    "fourier-rectangle",
    "any-box",
    "Sums of cosines approximate any box in mean square.",
    beyond="the limit of infinitely many units",
)
