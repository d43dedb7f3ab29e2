"""Can the vertices be given k colours so that no edge has both ends alike?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import comb

from reductions.framework import Decoder, Problem
from reductions.instances import braces
from reductions.instances.files import read_graph, write_graph
from reductions.instances.graphs import Graph, Vertex, graphs
from verify.evidence.cnf import Cnf
from verify.evidence.result import Drawing

Colours = Mapping[Vertex, int]


@dataclass(frozen=True)
class Colouring(Problem[Graph, Colours]):
    """A witness maps each vertex to a colour in `range(k)`. The size is the number of vertices."""

    k: int = 3

    @property
    def name(self) -> str:
        return f"{self.k}-colouring"

    def faults(self, instance: Graph, witness: Colours) -> Iterator[str]:
        if not isinstance(witness, Mapping):
            yield "it is not a dict from vertices to colours"
            return
        for vertex in instance.vertices:
            if witness.get(vertex) not in range(self.k):
                yield f"vertex {vertex} has no colour from 0 to {self.k - 1}"
        for u, v in instance.edges:
            if witness.get(u) == witness.get(v):
                yield f"both ends of the edge {u}–{v} have colour {witness.get(u)}"

    def candidates(self, instance: Graph) -> Iterator[Colours]:
        for colours in product(range(self.k), repeat=len(instance.vertices)):
            yield dict(zip(instance.vertices, colours, strict=True))

    def encode(self, instance: Graph, cnf: Cnf) -> Decoder[Colours]:
        has = {vertex: cnf.several(self.k) for vertex in instance.vertices}
        for options in has.values():
            cnf.exactly_one(options)
        cnf.extend([(-a, -b) for u, v in instance.edges for a, b in zip(has[u], has[v], strict=True)])
        return lambda model: {vertex: c for vertex in has for c in range(self.k) if has[vertex][c] in model}

    def instances(self, size: int) -> Iterator[Graph]:
        return graphs(size)

    def count(self, size: int) -> int:
        return 1 << comb(size, 2)

    def read(self, text: str, suffix: str) -> Graph:
        return read_graph(text, suffix)

    def write(self, instance: Graph) -> str:
        return write_graph(instance)

    def show(self, instance: Graph, witness: Colours) -> str:
        classes = {c: [vertex for vertex in instance.vertices if witness[vertex] == c] for c in range(self.k)}
        return ", ".join(f"colour {c}: {braces(members)}" for c, members in classes.items() if members) or "{}"

    def draw(self, title: str, instance: Graph, witness: Colours | None) -> Drawing | None:
        return instance.drawing(title, witness)
