"""Halfspaces and deep networks, in exact arithmetic."""

from collections.abc import Sequence
from itertools import pairwise

from flint import fmpq
from hypothesis import strategies as st

from verify.suites import Check, Checks, at_most, case, cited, equal, fuzzed

from ..strategies import Vector, dot, positives, quarters, rows

Layer = Sequence[tuple[Vector, fmpq]]  # the weights and the bias of each unit


def output(network: Sequence[Layer], x: Vector) -> Vector:
    """Every layer but the last has ReLU."""
    for depth, layer in enumerate(network):
        inputs = tuple(max(value, fmpq(0)) for value in x) if depth else x
        x = tuple(dot(weights, inputs) + bias for weights, bias in layer)
    return x


def networks(sizes: Sequence[int]) -> st.SearchStrategy[tuple[Layer, ...]]:
    return st.tuples(*(rows(after, st.tuples(rows(before), quarters)) for before, after in pairwise(sizes)))


@case("halfspace", expect="tested")
@fuzzed(a=rows(2), b=quarters, c=positives, points=st.lists(rows(2), min_size=1, max_size=4))
def the_labeller_has_no_risk(a: Vector, b: fmpq, c: fmpq, points: list[Vector]) -> Check:
    """On a sample that a halfspace labelled, every positive multiple of that halfspace makes no mistake."""
    scaled = tuple(c * entry for entry in a)
    return equal(sum((dot(a, x) + b >= 0) != (dot(scaled, x) + c * b >= 0) for x in points), 0, "mistakes")


@case("deep-network", expect="tested")
@fuzzed(network=st.lists(st.integers(1, 3), min_size=2, max_size=3).flatmap(lambda n: networks([2, *n])), x=rows(2))
def padding_to_the_width_changes_nothing(network: Sequence[Layer], x: Vector) -> Checks:
    """The layers' shapes compose, and idle units can fill every layer up to the width, max n_i."""
    width, zero = max(2, *map(len, network)), fmpq(0)

    def padded(vector: Vector) -> Vector:
        return vector + (zero,) * (width - len(vector))

    idle = (padded(()), zero)
    wide = [[(padded(weights), bias) for weights, bias in layer] + [idle] * (width - len(layer)) for layer in network]
    yield equal(len(output(network, x)), len(network[-1]), "outputs")
    yield equal(output(wide, padded(x)), padded(output(network, x)))


@case("narrow-network", expect="tested")
@fuzzed(network=st.integers(2, 5).flatmap(lambda depth: networks([1] * (depth + 1))))
def width_one_is_monotone(network: Sequence[Layer]) -> Check:
    """A ReLU network of width 1 on the line never both rises and falls, so it cannot make a bump."""
    values = [output(network, (fmpq(k, 2),))[0] for k in range(-12, 13)]
    changes = [after - before for before, after in pairwise(values)]
    return at_most(0, min(changes) * max(changes), "the least change times the greatest")


cited(
    "stone-weierstrass",
    "stone-and-weierstrass",
    "On a compact set, an algebra of continuous functions that vanishes nowhere and separates points is universal.",
    beyond="density among all continuous functions",
)
cited(
    "depth-two-universality",
    "one-hidden-layer-is-enough",
    "For many activations, ReLU among them, networks of depth two are universal.",
    beyond="all continuous functions, in all dimensions",
)
cited(
    "sigmoid-limit",
    "hornik-stinchcombe-and-white",
    "Depth two is universal for every continuous activation with limits 0 and 1.",
    beyond="density among all continuous functions",
)
cited(
    "narrow-network",
    "park-and-others",
    "ReLU networks of width d + 1 come arbitrarily near every square-integrable function of d variables.",
    beyond="all square-integrable functions",
)
