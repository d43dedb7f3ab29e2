"""Blum and Rivest: a family of sets can be split exactly when a three-node network fits a sample made from it."""

from collections.abc import Collection
from fractions import Fraction
from itertools import product

from reductions.framework import Reduction
from reductions.instances.formulas import Point, points
from reductions.instances.graphs import SetSystem
from reductions.instances.samples import Sample
from reductions.problems.network import Network, ThreeNodeNetwork, threshold_functions
from reductions.problems.set_splitting import Part, SetSplitting
from reductions.problems.thresholds import Threshold
from verify.evidence.bounded import Failure, for_all
from verify.evidence.result import Result

ORIGIN = (0, 0, 0)
# On three extra bits. It leaves the output node no choice but to treat the positive examples as one corner.
GADGET = Sample(3, [ORIGIN, (1, 0, 1), (0, 1, 1)], [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)])


def example(system: SetSystem, members: Collection[int] = (), extra: Point = ORIGIN) -> Point:
    return (*(int(element in members) for element in system.elements), *extra)


def sample_of(system: SetSystem, gadget: Sample = GADGET) -> Sample:
    positives = [example(system, members) for members in system.sets]
    negatives = [example(system, [element]) for element in system.elements]
    positives += [example(system, extra=point) for point in gadget.positives]
    negatives += [example(system, extra=point) for point in gadget.negatives]
    return Sample(system.size + 3, positives, negatives)


def network_of(system: SetSystem, part: Part) -> Network:
    """Each hidden node cuts off the single elements of one part, and the output is their "and"."""

    def node(inside: bool, extra: tuple[int, ...]) -> Threshold:
        weights = (-1 if (element in part) == inside else system.size for element in system.elements)
        return Threshold((*weights, *extra), Fraction(-1, 2))

    return Network(node(True, (1, 1, -1)), node(False, (-1, -1, 1)), Threshold((1, 1), 2))


def split_of(system: SetSystem, network: Network) -> Part:
    """The elements that the first hidden node tells from the origin."""
    at_origin = network.first(example(system))
    return tuple(element for element in system.elements if network.first(example(system, [element])) != at_origin)


BLUM_RIVEST = Reduction(SetSplitting(), ThreeNodeNetwork(), sample_of, network_of, split_of)


def check_gadget(allow_parity: bool = False) -> Result:
    """In every network that fits the gadget, the output accepts only the origin's pair of hidden values.

    That is false if the output may also be a parity, which is no threshold function.
    """
    pairs = list(points(2))
    outputs = [frozenset(filter(node, pairs)) for node in threshold_functions(2, pairs)]
    if allow_parity:
        outputs += [frozenset(pair for pair in pairs if sum(pair) % 2 == parity) for parity in (0, 1)]
    cube = list(points(3))
    nodes = [(node, {x: int(node(x)) for x in cube}) for node in threshold_functions(3, cube)]

    def examine(case: tuple[tuple[Threshold, dict[Point, int]], ...]) -> Failure | None:
        (first, a), (second, b) = case
        positive, negative = ({(a[x], b[x]) for x in group} for group in (GADGET.positives, GADGET.negatives))
        for accepted in outputs:
            if positive <= accepted and negative.isdisjoint(accepted) and len(accepted) > 1:
                shown = (("h1", str(first)), ("h2", str(second)), ("accepts", str(sorted(accepted))))
                return Failure("This network fits the gadget and accepts more than one pair of hidden values.", shown)
        return None

    kind = "any output" if allow_parity else "a threshold output"
    statement = f"with {kind}, a network that fits the gadget accepts only the origin's hidden values"
    return for_all(statement, product(nodes, repeat=2), examine)
