from fractions import Fraction

import pytest
from flint import fmpq

from verify.evaluate import holds_at, value_at
from verify.numbers import Misfit, OverBudget, TooClose, Undefined, Unknown
from verify.terms import IMAGINARY, INFINITY, PI, TRUE, Kind, Role, Symbol, apply, as_term, bind

k = Symbol("k", kind=Kind.INTEGER)
x = Symbol("x")
NINE, ZERO = as_term(9), as_term(0)
PAIR = apply("vstack", 1, 2)


def sqrt(term):
    return apply("sqrt", term)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (ZERO**0, 1),
        (as_term(-8) ** 3, -512),
        (apply("root", -8, 3), -2),
        (as_term(Fraction(4, 9)) ** Fraction(-3, 2), fmpq(27, 8)),
        (as_term(-1) ** (10**30 + 1), -1),
        (apply("binomial", -2, 3), -4),
        (apply("binomial", 2, 3), 0),
        (bind("sum", k, 1 / k, 5, 2), 0),
        (bind("product", k, k, 1, 0), 1),
        (apply("cases", 1, TRUE, 1 / ZERO, TRUE), 1),
        (apply("floor", apply("logb", 1000, 10)), 3),
        (apply("mod", -7, 3), 2),
    ],
)
def test_exact_values(term, expected):
    assert value_at(term, {}) == expected


@pytest.mark.parametrize(
    "term",
    [
        0 * (1 / ZERO),
        apply("log", -1) ** 0,
        as_term(-8) ** Fraction(1, 3),
        ZERO**-1,
        apply("tan", PI / 2),
        1 / (sqrt(2) * sqrt(2) - 2),
        apply("gamma", -3),
        apply("entry", PAIR, 3, 1),
        apply("inverse", apply("ones", 2, 2)),
        bind("derivative", x, x + apply("log", -1), 1),
        bind("derivative", x, apply("abs", x), 0),
    ],
)
def test_undefined_terms(term):
    with pytest.raises(Undefined):
        value_at(term, {})


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (sqrt(7 + 4 * sqrt(3)), 2 + sqrt(3)),
        (apply("root", 7 + 5 * sqrt(2), 3), 1 + sqrt(2)),
        (apply("cos", PI / 5), (1 + sqrt(5)) / 4),
        (apply("exp", 3 * PI * IMAGINARY), as_term(-1)),
        (apply("exp", 2 * apply("log", 3) + 1), 9 * apply("exp", 1)),
        (apply("log", sqrt(4 * apply("exp", 6))), 3 + apply("log", 2)),
        (apply("arctan", sqrt(3)), PI / 3),
        (apply("polynomial_root", 1, -1, -1, 0, 1) ** 3, apply("polynomial_root", 1, -1, -1, 0, 1) + 1),
        (apply("log", 12), 2 * apply("log", 2) + apply("log", 3)),
    ],
)
def test_equal_irrationals_are_certified_and_near_ones_told_apart(left, right):
    assert holds_at(apply("eq", left, right), {})
    assert not holds_at(apply("eq", left, right + as_term(10) ** -400), {})


def test_overlapping_balls_are_neither_equal_nor_unequal():
    with pytest.raises(TooClose):
        holds_at(apply("ne", apply("gamma", Fraction(1, 2)), sqrt(PI)), {})


def test_shapes_that_do_not_fit_are_named():
    with pytest.raises(Misfit, match="2×1 term is added to a 1×2"):
        value_at(PAIR + apply("transpose", PAIR), {})


def test_giant_numbers_are_enclosed_or_refused():
    assert holds_at(apply("gt", apply("factorial", 10**9), NINE**NINE**9), {})
    with pytest.raises(Unknown):
        value_at(NINE**NINE**NINE**9, {})
    with pytest.raises(OverBudget):
        value_at(apply("identity", 10**6), {})


def test_a_fact_about_every_index_is_checked_over_one_period():
    family = Symbol("a", role=Role.FAMILY)
    point = {family: bind("lambda", k, apply("pick", k, 3, 1, -1))}
    assert holds_at(bind("forall", k, apply("gt", apply("member", family, k), -2), 1, INFINITY), point)
    assert not holds_at(bind("forall", k, apply("gt", apply("member", family, k), 0), 1, INFINITY), point)
    with pytest.raises(Unknown):
        holds_at(bind("forall", k, apply("lt", k * apply("member", family, k), 99), 1, INFINITY), point)


def test_a_function_has_no_derivative_in_an_argument_that_it_lacks():
    f = Symbol("f", role=Role.FUNCTION)
    with pytest.raises(Unknown):
        value_at(apply("call", apply("partial", f, 2), 1, 2), {f: bind("lambda", x, x**2)})


def test_a_constant_is_its_own_conditional_mean():
    assert value_at(apply("conditional", 3, x), {x: ZERO}) == 3
