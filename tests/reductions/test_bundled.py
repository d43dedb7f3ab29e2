import random
from collections import Counter
from math import comb

import dratify
import pytest

from reductions import Graph, check_instance, check_up_to, complete_graph, decide
from reductions.blum_rivest import check_gadget
from reductions.catalogue import BUNDLED
from reductions.checking.recalling import Recalling
from reductions.checking.trial import try_instance
from reductions.instances.graphs import graphs, grotzsch_graph, petersen_graph
from reductions.pitt_valiant import pitt_valiant
from reductions.problems.colouring import Colouring
from reductions.symbolic import AllGraphs, check_all_graphs
from verify.evidence.bounded import Failure, no_model
from verify.evidence.cnf import Cnf
from verify.evidence.result import Verdict
from verify.evidence.sat import Satisfied, restore, solve


@pytest.mark.parametrize(
    ("name", "size", "instances", "no"),
    [
        ("pitt-valiant", 5, 1099, 67),
        ("pitt-valiant-2", 4, 75, 24),
        ("pitt-valiant-4", 4, 75, 0),
        ("blum-rivest", 3, 138, 121),
        ("3sat-to-colouring", 2, 40, 2),
        ("3sat-to-independent-set", 3, 2992, 101),
        ("colouring-3-to-5", 4, 75, 1),
    ],
)
def test_a_bundled_reduction_holds_and_states_its_bound(name, size, instances, no):
    result = check_up_to(BUNDLED[name], size)
    assert (result.verdict, result.extra) == (Verdict.PROVED, {"instances": instances})
    assert dict(result.evidence.shown) == {"yes": f"{instances - no:,}", "no": str(no), "proofs": f"{2 * no} checked"}
    assert f"size 1 to {size}" in result.plain


@pytest.mark.parametrize("name", ["pitt-valiant", "blum-rivest", "3sat-to-colouring", "3sat-to-independent-set"])
def test_the_maps_hold_on_many_witnesses(name):
    assert check_up_to(BUNDLED[name], 2, witnesses=20).verdict is Verdict.PROVED


def test_the_petersen_graph_gives_a_colouring_and_a_dnf():
    graph = petersen_graph()
    result = check_instance(pitt_valiant(), graph)
    assert (result.verdict, result.extra["source"], result.extra["target"]) == (Verdict.PROVED, True, True)
    assert dict(result.evidence.shown)["forward"].count("∨") == 2
    (drawing,) = result.figures
    assert len(drawing.edges) == 15
    assert all(drawing.colours[u] != drawing.colours[v] for u, v in drawing.edges)


@pytest.mark.parametrize("graph", [complete_graph(4), grotzsch_graph()])
def test_both_sides_are_refuted_by_proofs_that_another_checker_accepts(graph):
    trial = try_instance(pitt_valiant(), graph)
    for side in (trial.source, trial.target):
        assert dratify.check_proof(dratify.parse_dimacs(side.cnf.dimacs()), "\n".join(side.refutation.proof)).ok
    assert check_instance(pitt_valiant(4), graph).extra["target"]


def test_the_gadget_needs_a_threshold_output():
    assert (check_gadget().verdict, check_gadget().extra) == (Verdict.PROVED, {"instances": 104**2})
    assert check_gadget(allow_parity=True).verdict is Verdict.REFUTED


@pytest.mark.parametrize(("k", "size"), [(3, 8), (4, 5)])
def test_one_proof_covers_every_graph_of_a_size(k, size):
    result = check_all_graphs(size, k)
    assert result.verdict is Verdict.PROVED
    assert result.extra == {"instances": sum(2 ** comb(n, 2) for n in range(1, size + 1))}


def test_a_wrong_gate_stops_the_symbolic_proof():
    class AcceptsEdges(AllGraphs):
        def forward_terms(self, *zeros):
            return super().forward_terms(zeros[0])

    # The Python maps are right, so the model is no counterexample.
    assert AcceptsEdges(3, 3).check().verdict is Verdict.OPEN


def test_the_gates_compute_what_the_maps_and_checkers_do():
    rng, reduction, seen = random.Random(0), pitt_valiant(), set()
    for _ in range(80):
        circuit = AllGraphs(4, 3)
        graph = Graph(range(4), [edge for edge in circuit.edges if rng.random() < 0.5])
        sample, colours = reduction.translate(graph), {v: rng.randrange(3) for v in range(4)}
        for pair, edge in circuit.edges.items():
            circuit.cnf.add(edge if pair in graph.edges else -edge)
        for v, colour in colours.items():
            circuit.cnf.add(circuit.has[v][colour])
        for uses in circuit.formula.uses:
            for literal, used in uses.items():
                circuit.cnf.add(used if rng.random() < (0.5 if literal > 0 else 0.03) else -used)
        answer = solve(circuit.cnf)
        assert isinstance(answer, Satisfied)
        model, formula = answer.model, circuit.formula.decode(answer.model)
        assert (circuit.colouring.holds in model) == reduction.source.accepts(graph, colours)
        assert (circuit.forward_fit.holds in model) == reduction.target.accepts(
            sample, reduction.forward(graph, colours)
        )
        assert (circuit.formula_fit.holds in model) == reduction.target.accepts(sample, formula)
        if all(map(formula, sample.positives)):
            back = reduction.backward(graph, formula)
            assert (circuit.backward_colouring.holds in model) == reduction.source.accepts(graph, back)
            if len(formula.terms) == 3:
                assert all(circuit.backward_has[v][colour] in model for v, colour in back.items())
        seen.add((circuit.colouring.holds in model, circuit.formula_fit.holds in model))
    assert len(seen) == 4


def test_witnesses_are_distinct_and_can_be_all():
    found = decide(pitt_valiant().source, complete_graph(3), witnesses=10).witnesses
    assert len({tuple(colours.items()) for colours in found}) == len(found) == 6


def test_a_recalled_answer_is_one_of_the_formula_in_hand():
    problem, solver, kinds = Colouring(3), Recalling(solve), Counter()
    for graph in graphs(5):
        problem.encode(graph, cnf := Cnf())
        answer = restore(cnf, solver(cnf).stored())
        assert type(answer) is type(solve(cnf))
        kinds[type(answer)] += 1
    assert sorted(kinds.values()) == [66, 958]


def test_a_hint_that_does_not_follow_proves_nothing():
    cnf = Cnf()
    cnf.add(x := cnf.choice())
    assert no_model("x is false", cnf, lambda model: Failure("x is true"), hints=[(-x,)]).verdict == "refuted"
