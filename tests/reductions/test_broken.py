"""Each mistake is refuted at the smallest instance that can show it."""

from dataclasses import replace

import pytest

from reductions import (
    CnfFormula,
    Colouring,
    ConsistentDnf,
    DnfFormula,
    Graph,
    GraphAndSize,
    Problem,
    Reduction,
    Refused,
    Sample,
    SetSystem,
    Threshold,
    blum_rivest,
    check_instance,
    check_up_to,
    complete_graph,
    pitt_valiant,
    textbook,
)
from verify.evidence.result import Verdict

PITT = pitt_valiant.pitt_valiant()
BLUM = blum_rivest.BLUM_RIVEST


def drop_last_edge(graph):
    sample = PITT.translate(graph)
    return Sample(sample.dimension, sample.positives, sample.negatives[:-1])


def flip_first_edge(graph):
    sample = PITT.translate(graph)
    return Sample(sample.dimension, sample.positives + sample.negatives[:1], sample.negatives[1:])


def own_colour(graph, colours):
    terms = tuple(tuple(v for v in graph.vertices if colours[v] == colour) for colour in set(colours.values()))
    return DnfFormula(len(graph.vertices), terms)


def renumbered(graph, formula):
    colours = PITT.backward(graph, formula)
    return {vertex: sorted(set(colours.values())).index(colour) for vertex, colour in colours.items()}


def without_edge(edge):
    def translate(formula):
        graph = textbook.gadget_graph(formula)
        return Graph(graph.vertices, [other for other in graph.edges if other != edge])

    return translate


def without_conflicts(formula):
    instance = textbook.conflict_graph(formula)
    edges = [(u, v) for u, v in instance.graph.edges if u[0] == v[0]]
    return GraphAndSize(Graph(instance.graph.vertices, edges), instance.size)


def or_for_and(system, part):
    return replace(BLUM.forward(system, part), output=Threshold((1, 1), 1))


def without_singletons(system):
    return BLUM.translate(SetSystem(system.size, tuple(members for members in system.sets if len(members) > 1)))


EDGE = complete_graph(2)
BROKEN = {
    "a dropped example": (replace(PITT, translate=drop_last_edge), EDGE, "backward map gives no witness"),
    "a flipped label": (replace(PITT, translate=flip_first_edge), EDGE, "forward map gives no witness"),
    "a wrong forward map": (replace(PITT, forward=own_colour), Graph([1]), "rejects the positive example 0"),
    "a wrong backward map": (
        replace(PITT, backward=lambda graph, formula: dict.fromkeys(graph.vertices, 0)),
        EDGE,
        "both ends of the edge 1–2",
    ),
    "a map that returns nothing": (replace(PITT, backward=lambda graph, formula: None), Graph([1]), "not a dict"),
    "a term too many": (
        replace(PITT, target=ConsistentDnf(4), backward=renumbered),
        complete_graph(4),
        "the source has none",
    ),
    "a term too few": (replace(PITT, target=ConsistentDnf(2)), complete_graph(3), "the target has none"),
    "a missing gadget edge": (
        replace(textbook.SAT_TO_COLOURING, translate=without_edge(("clause1", "false"))),
        CnfFormula(1, ((1,),)),
        "leaves the clause x1 false",
    ),
    "missing conflict edges": (
        replace(textbook.SAT_TO_INDEPENDENT_SET, translate=without_conflicts),
        CnfFormula(2, ((1,), (-1,))),
        "the source has none",
    ),
    "a wrong output node": (replace(BLUM, forward=or_for_and), SetSystem(1, ()), "accepts the negative example"),
    "a dropped set": (replace(BLUM, translate=without_singletons), SetSystem(1, ((1,),)), "the source has none"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_reduction_is_refuted_at_a_smallest_instance(name):
    reduction, smallest, cause = BROKEN[name]
    size = 3 if reduction.source.name == "3-SAT" else 4
    result = check_up_to(reduction, size, witnesses=50 if name == "a missing gadget edge" else 1)
    assert result.verdict is Verdict.REFUTED
    assert result.evidence.shown[0] == ("source", str(smallest))
    assert cause in result.reason


def test_a_network_without_the_gadget_escapes_the_split():
    bare = replace(BLUM, translate=lambda system: BLUM.translate(system, Sample(3, [(0, 0, 0)], [])))
    result = check_instance(bare, SetSystem(3, ((1, 2), (1, 3), (2, 3))))
    assert (result.verdict, result.extra["source"], result.extra["target"]) == (Verdict.REFUTED, False, True)


@pytest.mark.parametrize("part", ["translate", "forward", "backward"])
def test_a_map_that_raises_is_reported_with_its_instance(part):
    def fragile(graph, *witness):
        1 / (len(graph.edges) - 1)
        return getattr(PITT, part)(graph, *witness)

    result = check_up_to(replace(PITT, **{part: fragile}), 3)
    assert result.verdict is Verdict.SUSPECT
    assert "raised ZeroDivisionError: division by zero (test_broken.py, line" in result.reason
    assert result.evidence.shown[0] == ("source", str(EDGE))


def test_sides_that_disagree_refute_even_if_a_map_raises():
    reduction = replace(PITT, target=ConsistentDnf(4), backward=lambda graph, formula: 1 / 0)
    assert check_instance(reduction, complete_graph(4)).verdict is Verdict.REFUTED


def identity(problem, target=None):
    return Reduction(problem, target or problem, lambda graph: graph, lambda _, same: same, lambda _, same: same)


class Overconstrained(Colouring):
    def encode(self, instance, cnf):
        return Colouring(self.k - 1).encode(instance, cnf)


class Underconstrained(Colouring):
    def encode(self, instance, cnf):
        return super().encode(Graph(instance.vertices), cnf)


@pytest.mark.parametrize("problem", [Overconstrained(), Underconstrained()])
def test_a_wrong_encoding_neither_proves_nor_refutes(problem):
    result = check_up_to(identity(problem), 3)
    assert result.verdict is Verdict.SUSPECT
    assert "the encoding of 3-colouring" in result.reason


def test_a_wrong_encoding_beyond_brute_force_is_caught_by_the_map():
    graph = Graph(range(12), [(0, 1), (1, 2), (0, 2)])
    result = check_instance(identity(Colouring(), Overconstrained()), graph)
    assert result.verdict is Verdict.SUSPECT
    assert "though the forward map gives one" in result.reason


def test_an_encoding_beyond_brute_force_is_listed_as_a_given():
    class Mine(Colouring):
        pass

    assert not check_instance(identity(Mine()), complete_graph(4)).givens
    (given,) = check_instance(identity(Mine()), complete_graph(9)).givens
    assert "loses no witness" in given.text


class Composite(Problem):
    def faults(self, instance, witness):
        if instance % witness or witness == instance:
            yield "it is no factor"

    def candidates(self, instance):
        return range(2, instance)

    def instances(self, size):
        return range(2**size, 2 ** (size + 1))


def test_a_problem_needs_no_encoding():
    assert check_up_to(identity(Composite()), 4).extra == {"instances": 30}
    doubled = check_up_to(replace(identity(Composite()), translate=lambda n: 2 * n), 4)
    assert (doubled.verdict, doubled.evidence.shown[0]) == (Verdict.REFUTED, ("source", "2"))


def test_too_many_instances_are_refused_with_their_count():
    with pytest.raises(Refused, match="2,131,019 instances up to size 7"):
        check_up_to(PITT, 7)
    with pytest.raises(Refused, match=r"more than 10\^"):
        check_up_to(BLUM, 10**9)
    with pytest.raises(Refused, match="at least 126 instances"):
        check_up_to(identity(Composite()), 50, most=100)
