"""Undirected graphs, and families of sets."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from reductions.instances import braces, subsets
from verify.evidence.result import Drawing

Vertex = Hashable
MOST_DRAWN = 60


@dataclass(frozen=True, init=False)
class Graph:
    """A vertex is any hashable value. An edge that is given twice counts once, and a loop is allowed."""

    vertices: tuple[Vertex, ...]
    edges: tuple[tuple[Vertex, Vertex], ...]

    def __init__(self, vertices: Iterable[Vertex], edges: Iterable[tuple[Vertex, Vertex]] = ()) -> None:
        known = dict.fromkeys(vertices)
        distinct: dict[tuple[Vertex, Vertex], None] = {}
        for u, v in edges:
            if u not in known or v not in known:
                raise ValueError(f"the edge {u}–{v} has an end that is not a vertex")
            if (v, u) not in distinct:
                distinct[u, v] = None
        object.__setattr__(self, "vertices", tuple(known))
        object.__setattr__(self, "edges", tuple(distinct))

    @property
    def places(self) -> dict[Vertex, int]:
        """The position of each vertex, from 0."""
        return {vertex: place for place, vertex in enumerate(self.vertices)}

    def drawing(self, title: str, colours: Mapping[Vertex, int] | None = None) -> Drawing | None:
        if not 0 < len(self.vertices) <= MOST_DRAWN:
            return None
        places = self.places
        edges = tuple((places[u], places[v]) for u, v in self.edges)
        painted = tuple(colours[vertex] for vertex in self.vertices) if colours else ()
        return Drawing(title, tuple(map(str, self.vertices)), edges, painted)

    def __str__(self) -> str:
        return f"vertices {braces(self.vertices)}, edges {braces(f'{u}–{v}' for u, v in self.edges)}"


def complete_graph(n: int) -> Graph:
    return Graph(range(1, n + 1), combinations(range(1, n + 1), 2))


def petersen_graph() -> Graph:
    """3-colourable."""
    outer = [(i + 1, (i + 1) % 5 + 1) for i in range(5)]
    inner = [(i + 6, (i + 2) % 5 + 6) for i in range(5)]
    return Graph(range(1, 11), [*outer, *((i, i + 5) for i in range(1, 6)), *inner])


def grotzsch_graph() -> Graph:
    """The smallest graph without triangles that needs four colours: a 5-cycle, a twin of each vertex, and a hub."""
    cycle = [(i + 1, (i + 1) % 5 + 1) for i in range(5)]
    twins = [edge for u, v in cycle for edge in ((u, v + 5), (v, u + 5))]
    return Graph(range(1, 12), [*cycle, *twins, *((twin, 11) for twin in range(6, 11))])


def graphs(n: int) -> Iterator[Graph]:
    """Every simple graph on the vertices 1, …, n, by number of edges."""
    complete = complete_graph(n)
    return (Graph(complete.vertices, edges) for edges in subsets(complete.edges))


@dataclass(frozen=True)
class SetSystem:
    """Nonempty subsets of {1, …, size}."""

    size: int
    sets: tuple[tuple[int, ...], ...]

    def __post_init__(self) -> None:
        for members in self.sets:
            if not members or not all(member in self.elements for member in members):
                raise ValueError(f"{braces(members)} is not a nonempty subset of 1, …, {self.size}")

    @property
    def elements(self) -> range:
        return range(1, self.size + 1)

    def __str__(self) -> str:
        return f"elements {braces(self.elements)}, sets {braces(map(braces, self.sets))}"
