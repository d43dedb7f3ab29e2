"""The Marchenko-Pastur law in three ways: derived by SymPy, integrated from its density, and sampled."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import comb, pi, sqrt
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from verify.suites import Checks, Plot, Run, Series, case, cited, equal, mean_is

Array = NDArray[np.float64]

SHAPES = ((120, 30), (80, 40), (40, 80))  # n and p of the sampled data
RATIOS = (0.1, 0.5, 1.0, 2.0, 5.0)


# The formulas on trial.


def edges(gamma: Any) -> tuple[Any, Any]:
    root = sympy.sqrt(gamma) if isinstance(gamma, sympy.Expr) else sqrt(gamma)
    return (1 - root) ** 2, (1 + root) ** 2


def density(x: Array, gamma: float) -> Array:
    a, b = edges(gamma)
    return np.asarray(np.sqrt(np.maximum((b - x) * (x - a), 0)) / (2 * pi * gamma * x))


def atom(gamma: float) -> float:
    return max(0, 1 - 1 / gamma)


def narayana(k: int, gamma: Any) -> Any:
    return sum(comb(k, j) * comb(k, j - 1) // k * gamma ** (j - 1) for j in range(1, k + 1))


def finite_moments(n: Any, p: Any) -> list[Any]:
    return [1, 1 + (p + 1) / n, (n**2 + 3 * n * p + p**2 + 3 * n + 3 * p + 4) / n**2]


def stieltjes(z: Any, gamma: Any) -> Any:
    """For z < 0."""
    return (1 - gamma - z - sympy.sqrt((1 + gamma - z) ** 2 - 4 * gamma)) / (2 * gamma * z)


# Quadrature and sampling.


def bulk(gamma: float, nodes: int = 400) -> tuple[Array, Array]:
    """Points and masses for the density. In the angle of a cosine its square roots are smooth."""
    (a, b), angles = edges(gamma), (np.arange(nodes) + 0.5) * pi / nodes
    x = (a + b) / 2 - (b - a) / 2 * np.cos(angles)
    return x, density(x, gamma) * (b - a) / 2 * np.sin(angles) * pi / nodes


def spectra(run: Run, n: int, p: int, count: int) -> Array:
    """All p eigenvalues of each of `count` sample covariances."""
    x = run.rng.normal(size=(count, n, p))
    nonzero = np.linalg.eigvalsh((x.mT @ x if p <= n else x @ x.mT) / n)
    return np.pad(nonzero, ((0, 0), (max(0, p - n), 0)))


# Derivations.


def pairings(items: Sequence[int]) -> Iterator[list[tuple[int, int]]]:
    if not items:
        yield []
    for place in range(1, len(items)):
        for rest in pairings([*items[1:place], *items[place + 1 :]]):
            yield [(items[0], items[place]), *rest]


def classes(size: int, links: Iterable[tuple[int, int]]) -> int:
    """How many of `size` indices are still free once the linked ones are equal."""
    labels = list(range(size))
    for a, b in links:
        labels = [labels[b] if label == labels[a] else label for label in labels]
    return len(set(labels))


def derived_moment(k: int, n: Any, p: Any) -> Any:
    """E tr(S^k)/p by Wick's rule.

    The trace sums products of 2k entries of X along closed walks that alternate between rows and columns. The mean
    of a product is the number of ways to pair off equal entries. A pairing leaves some rows and columns free.
    """
    rows, columns = [step // 2 for step in range(2 * k)], [(step + 1) // 2 % k for step in range(2 * k)]
    counts = Counter(
        tuple(classes(k, ((index[a], index[b]) for a, b in pairing)) for index in (rows, columns))
        for pairing in pairings(range(2 * k))
    )
    return sum(count * n**i * p**j for (i, j), count in counts.items()) / (p * n**k)


def derived_transform(z: Any, gamma: Any) -> Any:
    """Leaving one example out barely changes the resolvent. In the limit, that makes m a fixed point."""
    m, far = sympy.Symbol("m"), sympy.Symbol("far", positive=True)
    roots = sympy.solve(m * (1 / (1 + gamma * m) - z) - 1, m, check=False)
    # Far from the spectrum, the transform of any law is like −1/z.
    (root,) = (root for root in roots if sympy.limit((-z * root).subs(z, -far), far, sympy.oo) == 1)
    return root


@case("marchenko-pastur", expect="tested")
def the_mass_is_one() -> Checks:
    """The density has mass min(1, 1/γ), and the atom at 0 has the rest."""
    for gamma in RATIOS:
        mass = bulk(gamma)[1].sum()
        yield equal([mass, mass + atom(gamma)], [min(1, 1 / gamma), 1], "without and with the atom", gamma=gamma)


@case("marchenko-pastur", expect="tested")
def sampled_spectra(run: Run) -> Checks:
    """The share of sampled eigenvalues below a point is that of the law, to within one eigenvalue."""
    for n, p in SHAPES:
        gamma, found = p / n, spectra(run, n, p, run.depth(150, 3000))
        (a, b), (x, masses) = edges(gamma), bulk(gamma, 4000)
        for point in (a / 2, *np.linspace(a, b, 6)):
            law = atom(gamma) + masses[x < point].sum()
            yield mean_is((found < point).mean(axis=1), law, "the share", bias=1 / p, n=n, p=p, below=point)
        counts, ends = np.histogram(found[found > 0], 36, (0, 1.1 * b))
        bars = Series("sampled", tuple((ends[1:] + ends[:-1]) / 2), tuple(counts / found.size / ends[1]), "bars")
        curve = Series("Marchenko-Pastur", tuple(x[::40]), tuple(density(x[::40], gamma)))
        yield Plot(f"Nonzero eigenvalues for n = {n}, p = {p}", "eigenvalue", "density", (bars, curve))


@case("spectral-moments", expect="tested")
def by_pairing_gaussians(run: Run) -> Checks:
    """Wick's rule gives the exact moments at each size. Samples have those, and their limits are Narayana's sums."""
    n, p, gamma = sympy.symbols("n p gamma", positive=True)
    yield equal([derived_moment(k, n, p) for k in (1, 2, 3)], finite_moments(n, p), "at a finite size")
    samples = {shape: spectra(run, *shape, run.depth(2000, 40_000)) for shape in ((12, 6), (6, 12))}
    for k in range(1, run.depth(5, 6) + 1):
        moment = derived_moment(k, n, p)
        limit = sympy.limit(sympy.expand(moment.subs(p, gamma * n)), n, sympy.oo)
        yield equal(limit, narayana(k, gamma), "in the limit", k=k)
        for (rows, columns), found in samples.items() if k <= 3 else ():
            exact = moment.subs({n: rows, p: columns})
            yield mean_is((found**k).mean(axis=1), exact, "the moment", k=k, n=rows, p=columns)


@case("spectral-moments", expect="tested")
def by_quadrature() -> Checks:
    """The first twelve moments of the density are Narayana's sums."""
    for gamma in RATIOS:
        x, masses = bulk(gamma)
        for k in range(1, 13):
            yield equal(masses @ x**k, narayana(k, gamma), "quadrature and sum", gamma=gamma, k=k)


@case("stieltjes-transform", expect="tested")
def from_its_fixed_point(run: Run) -> Checks:
    """The solution of m = 1/(1/(1 + γm) − z) is the transform of the density, and that of sampled spectra."""
    z, gamma = sympy.Symbol("z", negative=True), sympy.Symbol("gamma", positive=True)
    derived = derived_transform(z, gamma)
    yield equal(derived, stieltjes(z, gamma), "derived and stated")
    (radicand,) = (power.base for power in derived.atoms(sympy.Pow) if power.exp == sympy.S.Half)
    yield equal([radicand.subs(z, edge) for edge in edges(gamma)], 0, "it branches at the edges")
    for n, p in SHAPES:
        (x, masses), found = bulk(p / n), spectra(run, n, p, run.depth(100, 3000))
        for point in (-0.25, -1, -4):
            m = float(derived.subs({z: point, gamma: p / n}))
            yield equal(masses @ (1 / (x - point)) - atom(p / n) / point, m, "quadrature", gamma=p / n, z=point)
            # At a finite size, the mean is off by less than the term of one eigenvalue.
            sampled = (1 / (found - point)).mean(axis=1)
            yield mean_is(sampled, m, "the transform", bias=1 / (p * -point), n=n, p=p, z=point)


@case("stieltjes-limit", expect="tested")
def it_gives_the_variance() -> Checks:
    """γ times the integral of 1/λ against the density is the limit of the variance: γ/(1 − γ), or 1/(γ − 1)."""
    for gamma in (0.1, 0.5, 0.8, 1.25, 2.0, 5.0):
        x, masses = bulk(gamma)
        yield equal(gamma * masses @ (1 / x), gamma / (1 - gamma) if gamma < 1 else 1 / (gamma - 1), gamma=gamma)


cited(
    "marchenko-pastur",
    "the-limit-itself",
    "As n and p grow with p/n → γ, the spectrum of XᵀX/n tends to the Marchenko-Pastur law.",
    beyond="a limit over all sizes",
)
cited(
    "spectral-moments",
    "every-moment",
    "Every moment of the Marchenko-Pastur law is a sum of Narayana numbers.",
    beyond="all orders",
)
