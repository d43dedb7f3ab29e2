"""Three classical reductions, written with the public interface alone."""

from collections.abc import Iterator
from itertools import combinations

from reductions.framework import Reduction
from reductions.instances.formulas import CnfFormula, Point, name_of, true_literals
from reductions.instances.graphs import Graph, Vertex
from reductions.problems.colouring import Colouring, Colours
from reductions.problems.independent_set import Chosen, GraphAndSize, IndependentSet
from reductions.problems.satisfiability import Satisfiability

# 3-SAT to independent set. A vertex is (clause, literal); edges join those of one clause, and opposite literals.


def conflict_graph(formula: CnfFormula) -> GraphAndSize:
    vertices = [(number, literal) for number, clause in enumerate(formula.clauses, 1) for literal in clause]
    edges = [(u, v) for u, v in combinations(vertices, 2) if u != v and (u[0] == v[0] or u[1] == -v[1])]
    return GraphAndSize(Graph(vertices, edges), len(formula.clauses))


def one_true_literal_each(formula: CnfFormula, point: Point) -> Chosen:
    true = set(true_literals(point))
    return [(number, min(true.intersection(clause))) for number, clause in enumerate(formula.clauses, 1)]


def point_of_literals(formula: CnfFormula, chosen: list[tuple[int, int]]) -> Point:
    literals = {literal for _, literal in chosen}
    return tuple(int(variable in literals) for variable in range(1, formula.variables + 1))


SAT_TO_INDEPENDENT_SET = Reduction(
    Satisfiability(3), IndependentSet(), conflict_graph, one_true_literal_each, point_of_literals
)

# 3-SAT to 3-colouring. A triangle names the colours, and each literal takes that of "true" or "false". An "or" gate is
# a triangle whose output must be false if both of its inputs are; two gates make a clause, whose output must be true.

FALSE, TRUE, BASE = range(3)


def _gates(formula: CnfFormula) -> Iterator[tuple[str, str, str]]:
    """The two inputs and the output of each gate. A short clause is filled up with "false"."""
    for number, clause in enumerate(formula.clauses, 1):
        a, b, c = [*map(name_of, clause), *["false"] * (3 - len(clause))]
        yield a, b, f"or{number}"
        yield f"or{number}", c, f"clause{number}"


def gadget_graph(formula: CnfFormula) -> Graph:
    edges = [("false", "true"), ("true", "base"), ("base", "false")]
    for variable in range(1, formula.variables + 1):
        edges += combinations((name_of(variable), name_of(-variable), "base"), 2)
    for a, b, output in _gates(formula):
        edges += [(a, f"{output}a"), (b, f"{output}b"), *combinations((f"{output}a", f"{output}b", output), 2)]
    for number in range(1, len(formula.clauses) + 1):
        edges += [(f"clause{number}", "false"), (f"clause{number}", "base")]
    return Graph((vertex for edge in edges for vertex in edge), edges)


def colours_of_point(formula: CnfFormula, point: Point) -> Colours:
    colours: dict[Vertex, int] = {"false": FALSE, "true": TRUE, "base": BASE}
    for literal in true_literals(point):
        colours |= {name_of(literal): TRUE, name_of(-literal): FALSE}
    for a, b, output in _gates(formula):
        painted = (FALSE, BASE, TRUE) if colours[a] else (BASE, FALSE, TRUE) if colours[b] else (TRUE, BASE, FALSE)
        colours.update(zip((f"{output}a", f"{output}b", output), painted, strict=True))
    return colours


def point_of_colours(formula: CnfFormula, colours: Colours) -> Point:
    return tuple(int(colours[name_of(variable)] == colours["true"]) for variable in range(1, formula.variables + 1))


SAT_TO_COLOURING = Reduction(Satisfiability(3), Colouring(3), gadget_graph, colours_of_point, point_of_colours)


def more_colours(k: int) -> Reduction:
    """3-colouring to k-colouring, for k ≥ 3: add k − 3 vertices that are joined to each other and to all the rest."""
    added = [("added", colour) for colour in range(3, k)]

    def translate(graph: Graph) -> Graph:
        joins = [(new, old) for new in added for old in graph.vertices]
        return Graph([*graph.vertices, *added], [*graph.edges, *combinations(added, 2), *joins])

    def forward(graph: Graph, colours: Colours) -> Colours:
        return {**colours, **{vertex: vertex[1] for vertex in added}}

    def backward(graph: Graph, colours: Colours) -> Colours:
        left = sorted(set(range(k)) - {colours[vertex] for vertex in added})
        return {vertex: left.index(colours[vertex]) for vertex in graph.vertices}

    return Reduction(Colouring(3), Colouring(k), translate, forward, backward)
