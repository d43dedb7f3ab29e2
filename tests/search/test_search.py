from fractions import Fraction

import pytest

from fuzz.claims import generated
from fuzz.random_terms import A, B, C, m, n, u, w, x, y
from verify.evaluate import holds_at
from verify.search import Survey, hunt, shrink
from verify.terms import Given, Kind, Problem, Symbol, apply, as_term, bind

i = Symbol("i", kind=Kind.INTEGER)
ZERO, ONE = apply("zeros", n, n), apply("identity", n)


def op(name):
    return lambda *args: apply(name, *args)


eq, le, gt, T = map(op, ("eq", "le", "gt", "transpose"))


def problem(claim, *facts):
    return Problem(claim, (Given("", facts=facts),))


@pytest.mark.parametrize(
    "facts",
    [
        [eq(x + y + w, 1), eq(x - y, 2), gt(w, 0)],
        [eq(x**2 + y**2, 1)],
        [le(apply("abs", x - 500), Fraction(1, 1000))],
        [eq(T(A) * A, ONE), eq(apply("det", A), -1), gt(n, 2)],
        [eq(A * A, A), eq(A, T(A)), gt(n, 2)],
        [eq(A * B, B * A), gt(n, 2)],
        [apply("loewner_le", x * ONE, A), apply("loewner_le", A, y * ONE), gt(x, 0), gt(n, 2)],
        [apply("loewner_ge", A, ZERO), eq(apply("det", A), 0), gt(n, 2)],
        [eq(apply("rank", C), m - 1), gt(n, 2)],
        [eq(apply("norm", u, 2), 1), gt(n, 2)],
        [bind("forall", i, gt(apply("entry", u, i, 1), 0), 1, n), eq(bind("sum", i, apply("entry", u, i, 1), 1, n), 1)],
    ],
)
def test_points_are_built_to_meet_givens_that_chance_would_miss(facts):
    survey = Survey(problem(apply("and"), *facts))
    survey.extend(10, 200_000)
    assert len(survey.support) == 10


def failure(claim, *facts):
    survey = Survey(problem(claim, *facts))
    survey.extend(100, 200_000)
    hunt(survey, 100_000)
    return shrink(survey, survey.failure, 100_000).point


def test_a_witness_shrinks_to_the_lowest_dimension_and_to_zeros_and_ones():
    point = failure(eq(A * B, B * A))
    assert point[n] == as_term(2)
    assert all(holds_at(le(apply("norm", matrix, 1), 2), point) for matrix in (A, B))


def test_the_least_integer_is_found():
    assert failure(le(n**3, 900 * n)) == {n: as_term(31)}


def test_the_hunt_finds_a_narrow_dip():
    point = failure(le(Fraction(1, 10**6), apply("exp", x) - 3 * x + 3 * apply("log", 3) - 3))
    assert abs(float(point[x].value) - 1.0986) < 0.002


def test_every_witness_meets_the_givens_and_no_true_claim_has_one():
    witnesses = 0
    for case in map(generated, range(120)):
        survey = Survey(case.problem)
        survey.extend(4, 4000)
        if survey.failure:
            assert case.is_spoiled
            point = shrink(survey, survey.failure, 3000).point
            assert all(holds_at(fact, point) for fact in case.problem.facts)
            assert not holds_at(case.problem.claim, point)
            witnesses += 1
    assert witnesses > 30
