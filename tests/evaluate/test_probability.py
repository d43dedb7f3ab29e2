"""Expectations and facts at points that are written out."""

from fractions import Fraction

import pytest
from flint import arb, fmpq

from verify.evaluate import EstimatedAnswer, holds_at, value_at
from verify.evaluate.probability.laws import named_law, on_terms
from verify.numbers import Undefined, Unknown
from verify.terms import INFINITY, ONE, PI, Kind, Role, Symbol, apply, as_term, bind

X, Y, Z = (Symbol(name, random=True) for name in "XYZ")
FAMILY = Symbol("V", role=Role.FAMILY, random=True)
HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
STANDARD, FAIR = apply("normal_law", 0, 1), apply("table_law", HALF, HALF)
I = Symbol("i", kind=Kind.INTEGER)  # noqa: E741


def draw(law, *keys):
    return apply("draw", law, *keys)


def mean(body):
    return apply("expectation", body)


def are_close(found, expected):
    gap = arb(found) - arb(value_at(expected, {}))
    return gap.contains(0) and gap.rad() < 1e-8


LAWS = {
    "normal_law": (1, 3),
    "exponential_law": (2,),
    "gamma_law": (3, 2),
    "beta_law": (2, 3),
    "uniform_law": (-1, 2),
    "bernoulli_law": (THIRD,),
    "binomial_law": (4, THIRD),
    "poisson_law": (2,),
}


@pytest.mark.parametrize("name", LAWS)
def test_the_formulas_of_a_law_agree_with_its_density(name):
    law = named_law(name, [*map(as_term, LAWS[name])], on_terms)
    x = Symbol("x", kind=Kind.INTEGER if law.is_discrete else Kind.REAL)
    low, high = law.support()

    def by_density(g, start=low):
        whole = bind(
            "sum" if law.is_discrete else "integral", x, g * law.density(x), start or -INFINITY, high or INFINITY
        )
        return value_at(whole, {})

    assert are_close(by_density(ONE), ONE)
    assert are_close(by_density(x**3), law.moment(3))
    if tilted := law.tilted(as_term(HALF)):
        assert are_close(by_density(x**2 * apply("exp", x / 2)), tilted[0] * tilted[1].moment(2))
    if not law.is_discrete:
        assert are_close(by_density(x**2, as_term(HALF)), law.above(2, as_term(HALF)))


def test_a_singular_normal_vector_has_exact_moments():
    v = Symbol("v", (as_term(2), ONE), random=True)
    covariance = apply("vstack", apply("hstack", 2, 4), apply("hstack", 4, 8))
    point = {v: draw(apply("normal_law", apply("vstack", 0, 0), covariance), 1)}
    assert value_at(mean(apply("norm", v, 2) ** 4), point) == fmpq(300)


@pytest.mark.parametrize(
    ("law", "body", "expected"),
    [
        (STANDARD, apply("max", X, Y, Z), 3 / (2 * apply("sqrt", PI))),
        (STANDARD, apply("sqrt", X**2 + Y**2), apply("sqrt", PI / 2)),
        (STANDARD, apply("sqrt", (X - Y) ** 2), 2 / apply("sqrt", PI)),
        (STANDARD, apply("conditional", X, X + 2 * Y) ** 2, ONE / 5),
        (apply("exponential_law", 2), X / (X + Y + Z), ONE / 3),
        (apply("uniform_law", 0, 1), apply("indicator", apply("le", X * Y, HALF)), (1 + apply("log", 2)) / 2),
        (apply("uniform_law", 0, 1), apply("min", X, Y, Z) * apply("max", X, Y, Z), ONE / 5),
        (apply("poisson_law", 1), apply("indicator", apply("eq", X + Y, 2)), 2 * apply("exp", -2)),
    ],
)
def test_functions_of_several_variables_are_enclosed(law, body, expected):
    point = {symbol: draw(law, key) for key, symbol in enumerate((X, Y, Z))}
    assert are_close(value_at(mean(body), point), expected)


def test_sampling_is_never_a_certainty():
    point = {X: draw(STANDARD, 1), Y: draw(apply("uniform_law", 0, 1), 2)}
    with pytest.raises(EstimatedAnswer) as estimate:
        value_at(mean(apply("cos", X * Y)), point)
    assert estimate.value.answer.contains(0.8556) and 0 < estimate.value.answer.rad() < 0.02


def test_a_part_that_cancels_must_still_be_defined():
    with pytest.raises(Undefined):
        value_at(mean(apply("sqrt", X) - apply("sqrt", X)), {X: draw(STANDARD, 1)})


def test_an_outcome_of_probability_zero_does_not_count():
    point = {X: apply("pick", draw(apply("table_law", 0, 1), 1), 0, 4)}
    assert value_at(mean(1 / X), point) == fmpq(1, 4)


def test_a_random_sign_keeps_a_normal_law_but_not_independence():
    first = draw(STANDARD, 1)
    point = {X: first, Y: apply("pick", draw(FAIR, 2), first, -first)}
    assert holds_at(apply("distributed", Y, STANDARD), point)
    assert value_at(apply("covariance", X, Y), point) == 0
    with pytest.raises(Unknown):
        holds_at(apply("independent", X, Y), point)


def test_parity_is_independent_in_pairs_only():
    a, b = draw(FAIR, 1), draw(FAIR, 2)
    point = {symbol: apply("pick", index, 0, 1) for symbol, index in ((X, a), (Y, b), (Z, a + b))}
    coin = apply("bernoulli_law", HALF)
    assert holds_at(apply("independent", X, Z), point) and holds_at(apply("iid", coin, Y, Z), point)
    assert not holds_at(apply("iid", coin, X, Y, Z), point)


def meets(fact, point):
    try:
        return holds_at(fact, point)
    except (Undefined, Unknown):
        return False


@pytest.mark.parametrize(
    "member",
    [draw(STANDARD, 1), draw(STANDARD, 1, apply("min", I, 2)), I * draw(STANDARD, 1, I), 2 * draw(STANDARD, 1, I)],
)
def test_a_family_that_only_looks_like_a_sample_is_not_one(member):
    fact = apply("iid", STANDARD, FAMILY)
    assert meets(fact, {FAMILY: bind("lambda", I, draw(STANDARD, 1, I))})
    assert not meets(fact, {FAMILY: bind("lambda", I, member)})


def test_a_fact_about_all_pairs_is_checked_beyond_the_indices_that_it_names():
    j = Symbol("j", kind=Kind.INTEGER)
    apart = apply("independent", apply("member", FAMILY, I), apply("member", FAMILY, j))
    fact = bind("forall", I, bind("forall", j, apply("implies", apply("ne", I, j), apart), 1, INFINITY), 1, INFINITY)
    assert meets(fact, {FAMILY: bind("lambda", I, draw(STANDARD, 1, I))})
    assert not meets(fact, {FAMILY: bind("lambda", I, apply("pick", I, draw(STANDARD, 1), draw(STANDARD, 2)))})
    assert not meets(fact, {FAMILY: bind("lambda", I, draw(STANDARD, 1, I) + draw(STANDARD, 1, 7))})


@pytest.mark.parametrize(
    "law", [apply("table_law", HALF, THIRD), apply("table_law", 2, -1), apply("normal_law", 0, -1)]
)
def test_a_draw_needs_a_proper_law(law):
    with pytest.raises(Undefined):
        value_at(mean(X), {X: draw(law, 1)})


def test_a_tail_is_integrated_over_its_threshold():
    t = Symbol("t")
    tail = bind("integral", t, t * apply("probability", apply("gt", X, t)), 0, INFINITY)
    assert are_close(value_at(tail, {X: draw(apply("exponential_law", 2), 1)}), ONE / 4)
    assert are_close(value_at(tail, {X: apply("pick", draw(FAIR, 1), -1, 3)}), 9 * ONE / 4)


def test_a_named_measure_is_one_distribution_whatever_its_variable_is_called():
    q, s, t = Symbol("q", opaque=True), Symbol("s"), Symbol("t")
    point = {q: ONE}
    first, second = bind("average", s, s, q), bind("average", t, t**2, q)
    assert holds_at(apply("eq", bind("average", t, (t - first) ** 2, q), second - first**2), point)
    assert holds_at(apply("gt", second, first**2), point)
