"""Barron's infinite network for Gaussian bumps, and the finite networks that are sampled from it."""

from collections.abc import Sequence
from math import gamma, pi, sqrt

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from verify.suites import Check, Checks, Plot, Run, Series, at_most, case, cited, equal, fuzzed, mean_at_most, mean_is

from ..strategies import rows

Array = NDArray[np.float64]
Point = tuple[float, ...]

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(40)
NODES, WEIGHTS = (_NODES + 1) / 2, _WEIGHTS / 2  # a rule for the unit interval
REACH = 3.2  # beyond this frequency, the transform of a bump is below 1e-13

# Points with up to three of these coordinates lie in the unit ball.
coordinates = st.integers(-4, 4).map(lambda k: k / 7)
bump_sums = st.lists(st.tuples(st.sampled_from([1, -1, 2, -3]), rows(2, coordinates)), min_size=1, max_size=3)


def bump(x: Array) -> Array:
    """The Gaussian, along the last axis. It is its own transform."""
    return np.asarray(np.exp(-pi * (x * x).sum(axis=-1)))


@case("fourier-transform", expect="tested")
@fuzzed(bumps=bump_sums, w=coordinates)
def the_phase_is_odd(bumps: Sequence[tuple[int, Point]], w: float) -> Check:
    """For a real sum of bumps, F = |F| exp(2πiθ) has an even modulus and an odd phase."""
    x = np.linspace(-5, 5, 201)
    f = sum(height * bump(x[:, None] - centre[0]) for height, centre in bumps)
    ahead, behind = (np.trapezoid(f * np.exp(-2j * pi * frequency * x), x) for frequency in (w, -w))
    return equal(behind, abs(ahead) * np.exp(-1j * np.angle(ahead)), "F(−w), and F(w) turned back", within=1e-12)


def half_space(x: Array) -> tuple[Array, Array]:
    """A quadrature rule for the frequencies w with w·x ≥ 0, on the line or in the plane. Other units are off at x."""
    radii = REACH * NODES
    if len(x) == 1:
        return np.copysign(radii, x[0])[:, None], REACH * WEIGHTS
    angles = np.arctan2(x[1], x[0]) + pi * (NODES - 0.5)
    frequencies = radii[:, None, None] * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return frequencies.reshape(-1, 2), np.outer(REACH * WEIGHTS * radii, pi * WEIGHTS).ravel()


@case("barron-representation", expect="tested")
@fuzzed(d=st.integers(1, 2), bumps=bump_sums, point=rows(2, coordinates))
def an_infinite_network(d: int, bumps: Sequence[tuple[int, Point]], point: Point) -> Check:
    """f(x) − f(0) = −4π ∬ 1[w·x ≥ b] sin(2πb + 2πθ(w)) |F(w)| db dw, over 0 ≤ b ≤ ‖w‖, for sums of Gaussians."""
    x, heights = np.array(point[:d]), np.array([height for height, _ in bumps])
    centres = np.array([centre[:d] for _, centre in bumps])
    w, areas = half_space(x)
    transform = bump(w) * (np.exp(-2j * pi * w @ centres.T) @ heights)
    on = np.minimum(w @ x, np.linalg.norm(w, axis=1))  # the units with a bias up to this are on
    waves = np.sin(2 * pi * np.outer(on, NODES) + np.angle(transform)[:, None]) @ WEIGHTS * on
    mixture = -4 * pi * areas @ (waves * np.abs(transform))
    return equal(mixture, heights @ (bump(x - centres) - bump(centres)), "mixture and function", within=1e-8)


def barron_norm(d: int) -> float:
    """B = 2π ∫ ‖w‖ |F(w)| dw for a bump. It grows only like √d."""
    return 2 * sqrt(pi) * gamma((d + 1) / 2) / gamma(d / 2)


def sampled_networks(rng: np.random.Generator, centre: Array, k: int, count: int, points: Array) -> Array:
    """The values at the points of `count` networks for the bump at the centre, each of k units."""
    d = len(centre)
    directions = rng.normal(size=(count, k, d))
    lengths = np.sqrt(rng.gamma((d + 1) / 2, size=(count, k)) / pi)  # w has a density in proportion to ‖w‖ |F(w)|
    w = directions * (lengths / np.linalg.norm(directions, axis=-1))[..., None]
    b = rng.uniform(0, lengths)
    gains = -2 * barron_norm(d) / k * np.sin(2 * pi * (b - w @ centre))
    return np.asarray(bump(centre) + np.einsum("nk,nkx->nx", gains, w @ points.T >= b[..., None]))


def bound(d: int, k: int) -> float:
    return 4 * barron_norm(d) ** 2 / k


@case("barron-constant", expect="tested")
def in_any_dimension() -> Checks:
    """For the Gaussian in d dimensions, B = 2√π Γ((d + 1)/2) / Γ(d/2): 2 on the line, and π in the plane."""
    radii = REACH * NODES
    for d in range(1, 9):
        shells = WEIGHTS * radii ** (d - 1) * bump(radii[:, None])  # the Gaussian has mass 1, which fixes their scale
        yield equal(2 * pi * shells @ radii / shells.sum(), barron_norm(d), "quadrature and formula", within=1e-7, d=d)


@case("barron-bound", expect="tested")
@fuzzed(
    d=st.integers(1, 3),
    centre=rows(3, coordinates),
    points=st.lists(rows(3, coordinates), min_size=1, max_size=4),
    k=st.sampled_from([1, 4, 16, 64, 256]),
    seed=st.integers(0, 99),
)
def some_network_meets_it(d: int, centre: Point, points: Sequence[Point], k: int, seed: int) -> Check:
    """For equal masses on points of the unit ball, the best of 40 sampled k-unit networks errs by at most 4B²/k.

    A unit is on at most half the time, so the mean error is at most half the bound. By Markov's inequality, all 40
    networks miss the bound with a chance below 1e-12.
    """
    c, x = np.array(centre[:d]), np.array(points)[:, :d]
    errors = ((sampled_networks(np.random.default_rng(seed), c, k, 40, x) - bump(x - c)) ** 2).mean(axis=1)
    return at_most(errors.min(), bound(d, k), "the mean squared error")


@case("barron-bound", expect="tested")
def error_against_width(run: Run) -> Checks:
    """In 1, 2 and 10 dimensions, sampled networks are unbiased, and their mean squared error is at most 4B²/k."""
    widths, series = (2, 8, 32, 128), []
    for d in (1, 2, 10):
        centre, points = np.full(d, 0.5 / sqrt(d)), run.rng.normal(size=(12, d))
        points *= run.rng.uniform(size=(12, 1)) ** (1 / d) / np.linalg.norm(points, axis=1, keepdims=True)
        means = []
        for k in widths:
            misses = sampled_networks(run.rng, centre, k, run.depth(400, 4000), points) - bump(points - centre)
            means.append(float(np.mean(misses**2)))
            yield mean_at_most((misses**2).mean(axis=1), bound(d, k), "the squared error", d=d, k=k)
        yield mean_is(misses.mean(axis=1), 0, "the signed error", d=d, k=widths[-1])
        series += [Series(f"4B²/k, d = {d}", widths, tuple(bound(d, k) for k in widths))]
        series += [Series(f"sampled, d = {d}", widths, tuple(means), "points")]
    yield Plot("Error against width, for a Gaussian", "units", "mean squared error", (*series,), log_x=True, log_y=True)


cited(
    "fourier-inversion",
    "any-integrable-function",
    "If f and its transform are both integrable, the inverse transform gives f back almost everywhere.",
    beyond="all such functions",
)
