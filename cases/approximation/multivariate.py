"""Products of cosines, and lookup tables on the cube."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product

import numpy as np
from flint import fmpq
from hypothesis import strategies as st

from verify.suites import Check, Checks, Run, at_most, case, equal, fuzzed

from ..strategies import Vector, rows, shares
from .lipschitz import Craters, craters

Box = tuple[tuple[fmpq, fmpq], ...]  # the two ends of each side

sides = st.sampled_from([fmpq(1), fmpq(2, 3), fmpq(1, 2), fmpq(2, 5)])
cuts = st.lists(st.sampled_from([fmpq(1, 2), fmpq(1, 3), fmpq(2, 3), fmpq(3, 5)]), min_size=1, max_size=4)


@case("cosine-bump", expect="tested")
def a_product_is_a_shallow_network(run: Run) -> Checks:
    """The product of d cosines is the mean of the 2^(d−1) units cos(x1 ± x2 ± … ± xd).

    SymPy applies the rule for two factors until no product is left. NumPy then runs the network that it found.
    """
    import sympy
    from sympy.simplify.fu import TR8

    for d in range(1, run.depth(5, 8) + 1):
        x, network = sympy.symbols(f"x1:{d + 1}"), sympy.S.One
        for coordinate in x:
            network = sympy.expand(TR8(sympy.expand(network * sympy.cos(coordinate))))
        units = [unit.as_coeff_Mul() for unit in sympy.Add.make_args(network)]
        yield equal(len(units), 2 ** (d - 1), "units", d=d)
        choices = product((1, -1), repeat=d - 1)
        stated = sum(sympy.cos(sympy.Matrix([1, *signs]).dot(x)) for signs in choices) / 2 ** (d - 1)
        yield equal(network, stated, "the network derived and the one stated", d=d)
        inner = np.array([[wave.args[0].coeff(coordinate) for coordinate in x] for _, wave in units], dtype=float)
        outer = np.array([weight for weight, _ in units], dtype=float)
        points = run.rng.uniform(-4, 4, (20, d))
        yield equal(np.cos(points @ inner.T) @ outer, np.cos(points).prod(axis=1), "network and product", d=d)


def partition(d: int, delta: fmpq, ratios: Sequence[fmpq]) -> Iterator[Box]:
    """Cut the longest side of a box, in each of the ratios in turn, until no side passes delta."""
    boxes: list[Box] = [((fmpq(0), fmpq(1)),) * d]
    for ratio in cycle(ratios):
        if not boxes:
            return
        box = boxes.pop()
        length, axis = max((high - low, axis) for axis, (low, high) in enumerate(box))
        if length <= delta:
            yield box
        else:
            low, high = box[axis]
            cut = low + ratio * length
            boxes += [(*box[:axis], side, *box[axis + 1 :]) for side in ((low, cut), (cut, high))]


def is_in(x: Vector, box: Box) -> bool:
    """A box owns its lower faces, and its upper ones only on the boundary of the cube."""
    return all(low <= a < high or a == high == 1 for a, (low, high) in zip(x, box, strict=True))


def table(g: Craters, delta: fmpq, ratios: Sequence[fmpq], offset: fmpq) -> dict[Box, fmpq]:
    """For each box, the value of g at one point of its diagonal."""
    boxes = partition(g.dimension, delta, ratios)
    return {box: g(tuple(low + offset * (high - low) for low, high in box)) for box in boxes}


@case("rectangle-partition", expect="tested")
@fuzzed(g=craters, delta=sides, ratios=cuts, offset=shares, point=rows(3, shares))
def any_partition(g: Craters, delta: fmpq, ratios: Sequence[fmpq], offset: fmpq, point: Vector) -> Checks:
    """If g changes by at most ε over a sup distance of δ, boxes with sides up to δ give an error of at most ε."""
    epsilon, x = delta, point[: g.dimension]
    heights = table(g, delta, ratios, offset)
    yield equal(sum(is_in(x, box) for box in heights), 1, "indicators that are on")
    yield at_most(abs(g(x) - sum(height * int(is_in(x, box)) for box, height in heights.items())), epsilon, "the error")
    worst = max(abs(g(corner) - height) for box, height in heights.items() for corner in product(*box))
    yield at_most(worst, epsilon, "the error at the corners")


@case("lookup-table", expect="tested")
@fuzzed(d=st.integers(1, 3), delta=sides, ratios=cuts)
def no_partition_is_smaller(d: int, delta: fmpq, ratios: Sequence[fmpq]) -> Check:
    """A partition of the cube into boxes with sides up to δ has at least ⌈1/δ⌉^d of them."""
    return at_most((1 / delta).ceil() ** d, len([*partition(d, delta, ratios)]), "boxes")
