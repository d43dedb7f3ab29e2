"""Formulas that nobody declared anything for."""

import pytest

from verify.elaborate.context import Context
from verify.elaborate.formula import read
from verify.elaborate.formula.reader import has_placeholder
from verify.elaborate.givens import declare
from verify.elaborate.inference import infer
from verify.operators import is_random, is_scalar, loose_shape, plain, shape_error
from verify.syntax.layout import parse
from verify.syntax.tokens import Unreadable
from verify.terms import ONE, op_of


def page(*formulas, givens=()):
    return infer(map(parse, formulas), declare(map(parse, givens), Context()))


def term(latex, context):
    return read(parse(latex), context).term


def test_shapes_follow_from_use():
    context = page(r"L = -\frac{\tau}{2} (y - X\beta)^T P (y - X\beta) + \log |P|")
    y, x, beta, p = (loose_shape(term(name, context)) for name in ("y", "X", r"\beta", "P"))
    assert y == (x[0], ONE) and beta == (x[1], ONE) and p == (x[0], x[0]) and x[0] != x[1]
    assert is_scalar(term(r"\tau", context)) and is_scalar(term("L", context))


def test_a_later_slip_shows_in_its_own_step():
    good, bad = r"f = x^T A x + \log c", "f = x A x"
    context = page(good, bad)
    assert not shape_error(term(good, context)) and shape_error(term(bad, context))


def test_words_settle_what_formulas_leave_open():
    assert is_scalar(term("A", page("AB = BA")))
    assert not is_scalar(term("B", page(r"A \text{ matrix}", "AB = BA")))
    assert not is_random(term("Y", page(r"Y \text{ constant}", "E[XY]")))


def test_a_sum_over_components_has_the_length_of_the_vector():
    context = page(r"\sum_{i=1}^n x_i^2 = x^T x")
    assert plain(loose_shape(term("x", context))[0]) == "n"
    assert op_of(term("x_i", context)) == "entry" and op_of(term("x_0", context)) == ""


def test_only_what_an_expectation_needs_is_random():
    context = page("E[aX + b] = a E[X] + b")
    assert [is_random(term(name, context)) for name in "aXb"] == [False, True, False]


def test_a_name_before_a_bracket_can_be_read_again_the_other_way():
    context = page("a(x) + a")
    (guess,) = (guess for guess in read(parse("a(x)"), context).guesses if guess.key)
    readings = [op_of(term("a(x)", context.choosing({guess.key: option}))) for option in guess.options]
    assert readings == ["call", "mul"]
    assert op_of(term("p(1 - p)", page("p(x) = p(1 - p)"))) == "mul"


def test_a_bar_makes_another_function_than_a_comma():
    context = page("H(X, Y) = H(X | Y) + H(Y)")
    assert len({term(latex, context).args[0] for latex in ("H(X, Y)", "H(X | Y)", "H(Y)")}) == 3


def test_a_conditional_density_is_a_quotient():
    context = page("p(x | y)")
    assert term("p(x | y)", context) == term("p(y, x)", context) / term("p(y)", context)
    assert term("p(x)", context).args[0] != term("p(y)", context).args[0]


def test_integrating_a_density_brings_the_sum_rule():
    context = page(latex := r"\int p(x, z) \, dz")
    reading = read(parse(latex), context)
    assert (reading.term, term("p(x)", context)) in [fact.args for fact in reading.facts]


def test_a_mean_under_a_density_binds_its_variable():
    mean = term(r"\langle \theta c \rangle_{q(\theta)}", Context())
    assert op_of(mean) == "average" and r"\theta" not in {symbol.name for symbol in mean.free}


def test_an_atom_depends_on_the_bound_variables():
    reading = read(parse(r"\sum_{i=1}^n 2 \foo{x_i}"), Context())
    atom = reading.term.body.args[1]
    assert atom.args[0].opaque and reading.term.variable in atom.free
    assert reading.atoms == (r"the command `\foo` is unknown",)


@pytest.mark.parametrize("latex", [r"x + \text{const}", r"x + \dots", "x + (y"])
def test_what_has_no_one_value_is_never_an_atom(latex):
    with pytest.raises(Unreadable):
        term(latex, Context())


def test_an_atom_is_not_taken_for_a_bound_variable():
    assert not has_placeholder(term(r"x + \#1", page()))
