import subprocess
import sys
from fractions import Fraction

import pytest

from verify.evaluate import holds_at
from verify.provers import Exhausted, prove, suggest
from verify.provers.assembly import StandardSimplifier
from verify.terms import FALSE, INFINITY, ONE, TRUE, ZERO, Given, Kind, Problem, Symbol, apply, bind

X, Y, T = Symbol("x"), Symbol("y"), Symbol("t")
J, K, N = Symbol("j", kind=Kind.INTEGER), Symbol("k", kind=Kind.INTEGER), Symbol("n", kind=Kind.NATURAL)


def problem(claim, *facts):
    return Problem(claim, (Given("", facts=facts),))


def test_the_name_of_a_bound_variable_does_not_matter():
    first, second = (bind("sum", index, apply("sin", index**2 * X), 1, N) for index in (J, K))
    assert StandardSimplifier().simplify(first - second) == ZERO


def test_a_fact_about_a_symbol_stops_at_a_binder_of_that_name():
    simplifier = StandardSimplifier([apply("gt", K, 0)])
    inner = simplifier.inside(bind("sum", K, K, -N, N))
    assert simplifier.signs(K) == {1}
    assert inner.signs(K) == {-1, 0, 1}
    assert inner.holds(apply("le", K, N))


def test_a_case_of_the_outcome_is_forgotten_inside_an_expectation():
    random = Symbol("X", random=True)
    positive, gap = apply("gt", random, 0), apply("abs", random) - random
    assert StandardSimplifier().in_case(positive).simplify(gap) == ZERO
    assert StandardSimplifier().in_case(positive).simplify(apply("expectation", gap)) != ZERO
    assert StandardSimplifier().assuming(positive).simplify(apply("expectation", gap)) == ZERO


def test_what_an_atom_needs_does_not_leak_into_other_questions():
    simplifier = StandardSimplifier()
    assert simplifier.holds(apply("ge", apply("sqrt", X), 0))
    assert not simplifier.holds(apply("ge", X, 0))


def test_a_rational_function_comes_apart():
    simplifier, term = StandardSimplifier(), (2 * X * Y + Y) / (1 + T)
    summands = {rest: coefficient for coefficient, rest in simplifier.summands(term, lambda atom: atom == X)}
    assert summands == {ONE: simplifier.simplify(Y / (1 + T)), X: simplifier.simplify(2 * Y / (1 + T))}
    assert simplifier.coefficients(term, X) == [summands[ONE], summands[X]]
    assert simplifier.coefficients(X + apply("sin", X), X) is None
    assert dict(simplifier.factors(term)) == {Y: 1, simplifier.simplify(2 * X + 1): 1, simplifier.simplify(1 + T): -1}


def test_a_closed_form_does_not_show_that_a_series_converges():
    assert StandardSimplifier().simplify(apply("lt", X, INFINITY)) == TRUE
    assert prove(problem(apply("lt", bind("sum", K, X**K, 0, INFINITY), INFINITY)), quick=True) is None


def test_the_budget_counts_work():
    simplifier = StandardSimplifier(quick=True)
    with pytest.raises(Exhausted):
        simplifier.simplify(apply("mul", *(Symbol(f"x_{k}") + Symbol(f"y_{k}") for k in range(30))))


def test_contradictory_facts_prove_falsehood():
    circle = apply("lt", X**2 + Y**2, 1)
    assert prove(problem(FALSE, circle, apply("gt", X * Y, 1)), quick=False)
    assert prove(problem(FALSE, circle, apply("gt", X * Y, 0)), quick=False) is None


@pytest.mark.parametrize(
    "fact",
    [
        apply("eq", X**2, X + 1),
        apply("lt", apply("abs", 7 * X - 22), Fraction(1, 10**9)),
        apply("eq", 3 * N + 5, 7 * K),
    ],
)
def test_a_suggested_point_meets_the_facts(fact):
    assert holds_at(fact, suggest([fact]))


def test_a_replay_asks_one_method():
    square = problem(apply("eq", (X + 1) ** 2, X**2 + 2 * X + 1))
    assert prove(square, quick=True, only="identity").method == "identity"
    assert prove(square, quick=True, only="signs") is None


def test_an_ordinary_identity_loads_no_solver():
    script = """
import sys
from verify.provers import prove
from verify.terms import Problem, Symbol, apply
x = Symbol("x")
assert prove(Problem(apply("eq", apply("cos", 2 * x), 1 - 2 * apply("sin", x) ** 2)), quick=True)
assert not {"sympy", "z3", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
