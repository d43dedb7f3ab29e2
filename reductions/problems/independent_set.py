"""Has the graph so many vertices with no edge among them?"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb

from reductions.framework import Decoder, Problem
from reductions.instances import braces
from reductions.instances.graphs import Graph, Vertex, graphs
from verify.evidence.cnf import Cnf
from verify.evidence.result import Drawing

Chosen = Collection[Vertex]


@dataclass(frozen=True)
class GraphAndSize:
    graph: Graph
    size: int

    def __str__(self) -> str:
        return f"{self.graph}, size {self.size}"


class IndependentSet(Problem[GraphAndSize, Chosen]):
    """A witness is a collection of at least `size` vertices. Instances go by their number of vertices."""

    @property
    def name(self) -> str:
        return "independent set"

    def faults(self, instance: GraphAndSize, witness: Chosen) -> Iterator[str]:
        chosen = set(witness)
        if not chosen.issubset(instance.graph.vertices):
            yield "it holds something that is not a vertex"
        if len(chosen) < instance.size:
            yield f"its size is {len(chosen)}, less than {instance.size}"
        yield from (f"it holds both ends of the edge {u}–{v}" for u, v in instance.graph.edges if {u, v} <= chosen)

    def candidates(self, instance: GraphAndSize) -> Iterator[Chosen]:
        return combinations(instance.graph.vertices, max(instance.size, 0))

    def encode(self, instance: GraphAndSize, cnf: Cnf) -> Decoder[Chosen]:
        taken = {vertex: cnf.choice() for vertex in instance.graph.vertices}
        for u, v in instance.graph.edges:
            cnf.add(-taken[u], -taken[v])
        cnf.at_least(instance.size, list(taken.values()))
        return lambda model: tuple(vertex for vertex in taken if taken[vertex] in model)

    def instances(self, size: int) -> Iterator[GraphAndSize]:
        return (GraphAndSize(graph, wanted) for graph in graphs(size) for wanted in range(1, size + 1))

    def count(self, size: int) -> int:
        return size << comb(size, 2)

    def show(self, instance: GraphAndSize, witness: Chosen) -> str:
        return braces(vertex for vertex in instance.graph.vertices if vertex in witness)

    def draw(self, title: str, instance: GraphAndSize, witness: Chosen | None) -> Drawing | None:
        graph = instance.graph
        return graph.drawing(title, None if witness is None else {v: int(v in witness) for v in graph.vertices})
