"""Does some network of two hidden threshold nodes and a threshold output fit a sample?

The weights are real and unbounded, so they are not encoded. The variables are each hidden node's value at each example.
When a model asks for values that no threshold function has, exact linear programming says why, and that becomes a
clause. So every clause holds of every network, and a refutation rules out all real weights.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from reductions.framework import Decoder, Problem, Spurious
from reductions.instances.formulas import Point, points
from reductions.instances.samples import Sample
from reductions.problems.thresholds import Threshold, crossings, separate
from verify.evidence.cnf import Cnf, Model


@dataclass(frozen=True)
class Network:
    first: Threshold
    second: Threshold
    output: Threshold

    def hidden(self, point: Point) -> Point:
        return (int(self.first(point)), int(self.second(point)))

    def __call__(self, point: Point) -> bool:
        return self.output(self.hidden(point))

    def __str__(self) -> str:
        return f"h1 = {self.first}, h2 = {self.second}, output on (h1, h2) = {self.output}"


def threshold_functions(dimension: int, examples: list[Point]) -> list[Threshold]:
    """One threshold function for each pattern of values that any has on the examples."""
    nodes = [Threshold((0,) * dimension, 0)]
    for count, point in enumerate(examples):
        flipped = ({x: node(x) for x in examples[:count]} | {point: not node(point)} for node in nodes)
        nodes += [node for labels in flipped if isinstance(node := separate(dimension, labels), Threshold)]
    return nodes


class ThreeNodeNetwork(Problem[Sample, Network]):
    """A witness is a `Network`."""

    @property
    def name(self) -> str:
        return "training a three-node network"

    def faults(self, instance: Sample, witness: Network) -> Iterator[str]:
        n = instance.dimension
        if not isinstance(witness, Network):
            yield "it is not a Network"
        elif [len(node.weights) for node in (witness.first, witness.second, witness.output)] != [n, n, 2]:
            yield f"its nodes do not have {n}, {n} and 2 weights"
        else:
            yield from instance.mistakes(witness)

    def candidates(self, instance: Sample) -> Iterator[Network]:
        hidden = threshold_functions(instance.dimension, _examples(instance))
        return (Network(*nodes) for nodes in product(hidden, hidden, threshold_functions(2, list(points(2)))))

    def encode(self, instance: Sample, cnf: Cnf) -> Decoder[Network]:
        examples = _examples(instance)
        first, second = ({point: cnf.choice() for point in examples} for _ in range(2))
        output = {pair: cnf.choice() for pair in points(2)}
        for sign, group in ((1, instance.positives), (-1, instance.negatives)):
            for point, (a, b) in product(group, output):
                cnf.add(
                    -first[point] if a else first[point], -second[point] if b else second[point], sign * output[a, b]
                )
        # Knowing the plainest clauses from the start saves most rounds of linear programming.
        for nodes, inputs in (((first, second), examples), ((output,), list(output))):
            for (one, other), node in product(crossings(inputs), nodes):
                for clause in _both_ways([*(node[x] for x in one), *(-node[x] for x in other)]):
                    cnf.add(*clause)

        def realise(
            dimension: int, node: Mapping[Point, int], model: Model, alike: list[dict[Point, int]]
        ) -> Threshold:
            found = separate(dimension, {point: variable in model for point, variable in node.items()})
            if isinstance(found, Threshold):
                return found
            patterns = ([other[x] if node[x] in model else -other[x] for x in found] for other in alike)
            raise Spurious(clause for pattern in patterns for clause in _both_ways(pattern))

        def decode(model: Model) -> Network:
            h1, h2 = (realise(instance.dimension, node, model, [first, second]) for node in (first, second))
            return Network(h1, h2, realise(2, output, model, [output]))

        return decode


def _examples(sample: Sample) -> list[Point]:
    return sorted({*sample.positives, *sample.negatives}, key=lambda point: (sum(point), point))


def _both_ways(pattern: list[int]) -> tuple[list[int], list[int]]:
    """Clauses that forbid a pattern and its opposite: on finitely many points, thresholds are closed under negation."""
    return pattern, [-literal for literal in pattern]
