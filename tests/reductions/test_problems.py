import random
from itertools import product

import pytest

from reductions import (
    Colouring,
    ConsistentDnf,
    IndependentSet,
    Sample,
    Satisfiability,
    SetSplitting,
    ThreeNodeNetwork,
    Threshold,
    decide,
)
from reductions.instances.formulas import points
from reductions.instances.samples import labelled, samples
from reductions.problems.network import threshold_functions
from reductions.problems.thresholds import crossings, separate

SIZES = [
    (Colouring(2), 4),
    (Colouring(3), 4),
    (IndependentSet(), 4),
    (Satisfiability(3), 2),
    (SetSplitting(), 3),
    (ConsistentDnf(1), 2),
    (ConsistentDnf(2), 2),
]


def answers(problem, instances):
    """The answers that occur, each one compared with brute force."""
    seen = set()
    for instance in instances:
        expected = any(problem.accepts(instance, candidate) for candidate in problem.candidates(instance))
        assert decide(problem, instance).is_yes == expected, instance
        seen.add(expected)
    return seen


@pytest.mark.parametrize(("problem", "size"), SIZES, ids=[problem.name for problem, _ in SIZES])
def test_an_encoding_agrees_with_brute_force(problem, size):
    for n in range(1, size + 1):
        assert len(set(problem.instances(n))) == problem.count(n)
        assert True in answers(problem, problem.instances(n))


def test_the_three_term_encoding_agrees_with_brute_force():
    cube = list(points(3))
    tables = [0b01101001, 0b10010110, *random.Random(0).sample(range(256), 12)]
    cases = (labelled(3, cube, lambda x, table=table: table >> cube.index(x) & 1) for table in tables)
    assert answers(ConsistentDnf(3), cases) == {True, False}


def test_the_encoding_of_formulas_agrees_with_brute_force():
    assert answers(Satisfiability(3), list(Satisfiability(3).instances(3))[::7]) == {True, False}


def test_the_network_encoding_agrees_with_small_integer_weights():
    cube = list(points(3))

    def tables(inputs):
        nodes = (Threshold(w, level) for w in product(range(-2, 3), repeat=len(inputs[0])) for level in range(-6, 8))
        return {tuple(map(node, inputs)) for node in nodes}

    hidden = tables(cube)
    assert len(hidden) == 104
    computable = {
        tuple(output[2 * a + b] for a, b in zip(first, second, strict=True))
        for first, second, output in product(hidden, hidden, tables(list(points(2))))
    }
    assert len(computable) < 256
    for table in product((False, True), repeat=8):
        sample = labelled(3, cube, dict(zip(cube, table, strict=True)).get)
        assert decide(ThreeNodeNetwork(), sample).is_yes == (table in computable)


def test_the_candidate_networks_cover_partial_samples():
    assert answers(ThreeNodeNetwork(), [*list(samples(2))[::5], Sample(1, [[0]], [[0]])]) == {True, False}


def test_the_known_numbers_of_threshold_functions():
    assert [len(threshold_functions(n, list(points(n)))) for n in (1, 2, 3)] == [4, 14, 104]


def test_no_threshold_function_separates_a_crossing():
    rng = random.Random(0)
    for _ in range(20):
        found = list(crossings(rng.sample(list(points(4)), 9)))
        assert len(found) >= 4
        for one, other in found:
            assert isinstance(separate(4, dict.fromkeys(one, True) | dict.fromkeys(other, False)), list)


def test_weights_are_exact():
    with pytest.raises(TypeError, match="Fractions"):
        Threshold((1, 1), 0.5)
