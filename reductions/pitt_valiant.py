"""Pitt and Valiant: a graph is k-colourable exactly when a k-term DNF fits a sample made from it."""

from functools import lru_cache

from reductions.framework import Reduction
from reductions.instances.formulas import DnfFormula, Point, true_at
from reductions.instances.graphs import Graph
from reductions.instances.samples import Sample
from reductions.problems.colouring import Colouring, Colours
from reductions.problems.consistent_dnf import ConsistentDnf


@lru_cache(maxsize=1 << 10)
def example(n: int, *zeros: int) -> Point:
    """All ones, but for the places of one vertex or of the two ends of an edge."""
    point = [1] * n
    for place in zeros:
        point[place] = 0
    return tuple(point)


def sample_of(graph: Graph) -> Sample:
    n, places = len(graph.vertices), graph.places
    return Sample(n, (example(n, i) for i in range(n)), (example(n, places[u], places[v]) for u, v in graph.edges))


def dnf_of(graph: Graph, colours: Colours) -> DnfFormula:
    """One term for each colour in use: the variables of the vertices that do not have it."""
    variables = list(enumerate(graph.vertices, 1))
    used = sorted({colours[vertex] for vertex in graph.vertices})
    return DnfFormula(len(variables), tuple(tuple(i for i, v in variables if colours[v] != colour) for colour in used))


def colouring_of(graph: Graph, formula: DnfFormula) -> Colours:
    """Each vertex takes the number of the first term that accepts its example."""

    def colour(place: int) -> int:
        true = true_at(example(len(graph.vertices), place))
        return next(number for number, term in enumerate(formula.terms) if true.issuperset(term))

    return {vertex: colour(place) for place, vertex in enumerate(graph.vertices)}


def pitt_valiant(k: int = 3) -> Reduction:
    return Reduction(Colouring(k), ConsistentDnf(k), sample_of, dnf_of, colouring_of)
