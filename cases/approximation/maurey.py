"""Maurey's lemma on small sets, where every outcome can be listed, and on a large one, where it is sampled."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, combinations_with_replacement, product
from math import prod

import numpy as np
from flint import fmpq
from hypothesis import strategies as st

from verify.suites import Check, Checks, Plot, Run, Series, at_most, case, equal, fuzzed, mean_is

from ..strategies import Vector, dot, rows

Weighted = Sequence[tuple[fmpq, Vector]]

draws = st.integers(1, 4)


def weighted(weights: Iterable[int]) -> st.SearchStrategy[Weighted]:
    weight, entry = (st.sampled_from([*map(fmpq, values)]) for values in (weights, (0, 1, -1, 2, -2)))
    return st.integers(1, 3).flatmap(lambda d: st.lists(st.tuples(weight, rows(d, entry)), min_size=2, max_size=4))


def normalised(members: Weighted) -> Weighted:
    total = sum(weight for weight, _ in members)
    return [(weight / total, v) for weight, v in members]


convex = weighted((1, 2, 3)).map(normalised)
signed = weighted((1, -1, 2, -3))


def combination(members: Weighted) -> Vector:
    weights, vectors = zip(*members, strict=True)
    return tuple(dot(weights, coordinates) for coordinates in zip(*vectors, strict=True))


def square(v: Vector) -> fmpq:
    return dot(v, v)


def miss(x: Vector, drawn: Sequence[Vector]) -> Vector:
    """From the average of the draws to x."""
    return combination([(fmpq(1), x), *((fmpq(-1, len(drawn)), v) for v in drawn)])


def least_error(x: Vector, vectors: Iterable[Vector], k: int, square: Callable[[Vector], fmpq] = square) -> fmpq:
    return min(square(miss(x, drawn)) for drawn in combinations_with_replacement(vectors, k))


@case("maurey-sampling", expect="tested")
@fuzzed(members=convex, k=st.integers(1, 3))
def every_outcome(members: Weighted, k: int) -> Check:
    """With the convex weights as probabilities, k draws miss x by (E‖V‖² − ‖x‖²)/k in mean square."""
    x = combination(members)
    outcomes = product(members, repeat=k)
    error = sum(prod(chance for chance, _ in drawn) * square(miss(x, [v for _, v in drawn])) for drawn in outcomes)
    return equal(error, (sum(chance * square(v) for chance, v in members) - square(x)) / k, "the mean square")


@case("maurey-sampling", expect="tested")
def error_against_draws(run: Run) -> Checks:
    """Among 200 unit vectors in 50 dimensions, the sampled error of k draws is (1 − ‖x‖²)/k."""
    vectors = run.rng.normal(0.5, 1, (200, 50))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    chances = run.rng.dirichlet(np.ones(200))
    x, sizes, means = chances @ vectors, (1, 2, 4, 8, 16, 32, 64), []
    for k in sizes:
        averages = run.rng.multinomial(k, chances, run.depth(500, 10_000)) @ vectors / k
        errors = ((averages - x) ** 2).sum(axis=1)
        means.append(errors.mean())
        yield mean_is(errors, (1 - x @ x) / k, "the squared error", k=k)
    series = (Series("the bound", sizes, tuple(1 / k for k in sizes)), Series("sampled", sizes, (*means,), "points"))
    yield Plot("Error against the number of draws", "k", "mean squared error", series, log_x=True, log_y=True)


@case("maurey-bound", expect="tested")
@fuzzed(members=convex, k=draws)
def some_k_members_are_enough(members: Weighted, k: int) -> Check:
    """A point of the convex hull is within squared distance sup‖v‖²/k of the average of some k members."""
    vectors = [v for _, v in members]
    return at_most(least_error(combination(members), vectors, k), max(map(square, vectors)) / k, "the best error")


@case("maurey-hilbert", expect="tested")
@fuzzed(members=convex, k=draws)
def functions_on_an_interval(members: Weighted, k: int) -> Check:
    """The bound holds for polynomials, with the norm of L²[0, 1]."""

    def energy(coefficients: Vector) -> fmpq:
        return sum(a * b / (i + j + 1) for (i, a), (j, b) in product(enumerate(coefficients), repeat=2))

    vectors = [v for _, v in members]
    return at_most(
        least_error(combination(members), vectors, k, energy), max(map(energy, vectors)) / k, "the best error"
    )


@case("maurey-signed", expect="refuted")
def euclidean_norm_of_the_weights() -> Checks:
    """Some k members, with any weights, come within ‖M‖₂² sup‖v‖²/k of the sum of n unit vectors."""
    for n, k in product(range(2, 7), (1, 2)):
        weights = (fmpq(1),) * n
        # The members are orthonormal, so the best fit by some of them keeps their coordinates and loses the others.
        losses = (tuple(weights[i] for i in range(n) if i not in kept) for kept in combinations(range(n), k))
        yield at_most(min(map(square, losses)), square(weights) / k, "the best error", n=n, k=k)


@case("maurey-signed", expect="tested")
@fuzzed(members=signed, k=draws)
def one_norm_of_the_weights(members: Weighted, k: int) -> Checks:
    """Some k members, signed and scaled, come within ‖M‖₁² sup‖v‖²/k of the combination with weights M."""
    size, x = sum(abs(weight) for weight, _ in members), combination(members)
    scaled = [(abs(weight) / size, combination([(size * weight / abs(weight), v)])) for weight, v in members]
    yield equal(combination(scaled), x, "the mean of a draw")
    bound = size**2 * max(square(v) for _, v in members) / k
    yield at_most(least_error(x, [v for _, v in scaled], k), bound, "the best error")
