"""Each rule beside the misuse that would make it unsound."""

from dataclasses import replace

import pytest

from verify.evidence.derivations import derivation_from_json, derivation_to_json
from verify.kernel import (
    Assume,
    Cancel,
    Cases,
    Congruence,
    Derivation,
    Hypothesis,
    Induction,
    Instantiate,
    Monotone,
    Pointwise,
    Rejected,
    Sequent,
    Site,
    Substitute,
    Theorem,
    Transitivity,
    Trusted,
    check,
)
from verify.terms import ONE, TWO, ZERO, Kind, Role, Symbol, apply, bind

x, y, z = map(Symbol, "xyz")
n, k = Symbol("n", kind=Kind.NATURAL), Symbol("k", kind=Kind.INTEGER)
A, B, C = (Symbol(name, (n, n)) for name in "ABC")
X, f = Symbol("X", random=True), Symbol("f", role=Role.FUNCTION)


def eq(left, right):
    return apply("eq", left, right)


def le(left, right):
    return apply("le", left, right)


def claims(rule, claim, *hypotheses):
    return [goal.claim for goal in rule.premises(Sequent(hypotheses, claim))]


def test_an_equation_is_put_in_where_its_letters_are_free():
    rule = Substitute(eq(x, 2), False, (Site((0, 0)),))
    assert claims(rule, eq(bind("integral", y, x, 0, 1), z), eq(x, 2)) == [eq(bind("integral", y, 2, 0, 1), z)]


def test_a_definition_is_used_at_other_arguments():
    law = bind("forall", x, eq(apply("call", f, x), x * x))
    rule = Substitute(law, False, (Site((0,), (y + 1,)),))
    assert claims(rule, eq(apply("call", f, y + 1), z), law) == [eq((y + 1) * (y + 1), z)]


def test_inside_a_sum_the_index_is_a_new_letter_within_its_limits():
    goal = Sequent((eq(k, 7),), eq(bind("sum", k, k, 1, n), bind("sum", k, 7, 1, n)))
    (inner,) = Congruence().premises(goal)
    index = inner.claim.children[0]
    assert index != k and inner.hypotheses == (eq(k, 7), le(1, index), le(index, n))


def test_an_order_asks_for_the_signs_that_it_needs():
    assert claims(Cancel("mul"), le(z * x, z * y)) == [le(x, y), apply("ge", z, 0)]
    assert claims(Monotone(), le(-x, -y)) == [apply("ge", x, y)]
    assert claims(Monotone(), le(bind("integral", x, x, y, z), bind("integral", x, 2, y, z)))[1] == le(y, z)


def test_an_induction_has_its_hypothesis_at_one_number():
    base, step = Induction(n).premises(Sequent((), le(n, n * n)))
    assert (base, step) == (Sequent((), le(1, ONE * 1)), Sequent((le(n, n * n),), le(n + 1, (n + 1) * (n + 1))))


def test_each_case_is_a_goal():
    either = apply("or", eq(x, 0), eq(x, 1))
    goals = Cases(either).premises(Sequent((either,), eq(x * x, x)))
    assert [goal.hypotheses[-1] for goal in goals] == [eq(x, 0), eq(x, 1)]


MEAN = bind("forall", x, eq(apply("expectation", x * X), x * apply("expectation", X)))
WHOLE = bind("forall", k, apply("integer", k))
COIN = apply("or", eq(X, 0), eq(X, 1))
MISUSES = {
    "a bound letter is captured": (
        Substitute(eq(x, 2), False, (Site((0, 0)),)),
        eq(bind("integral", x, x, 0, 1), 2),
        eq(x, 2),
    ),
    "the equation is no hypothesis": (Substitute(eq(x, 2), False, (Site((0,)),)), eq(x, 2)),
    "the site holds another term": (Substitute(eq(x, 2), False, (Site((0,)),)), eq(y, 2), eq(x, 2)),
    "matrices are commuted": (
        Substitute(eq(A * C, B), False, (Site((0,), (), (0, 2)),)),
        eq(A * B * C, A),
        eq(A * C, B),
    ),
    "one value is taken for all": (Instantiate(eq(x, 2), (y,)), eq(y, 2), eq(x, 2)),
    "a real stands for an integer": (Instantiate(WHOLE, (x,)), eq(x, x), WHOLE),
    "a constant becomes random": (Instantiate(MEAN, (X,)), eq(x, x), MEAN),
    "a mean is taken at a point": (Pointwise(), eq(apply("expectation", X), X)),
    "a sine is taken to rise": (Monotone(), le(apply("sin", x), apply("sin", y))),
    "the ranges differ": (Congruence(), eq(bind("sum", k, k, 1, n), bind("sum", k, k, 2, n))),
    "a factor that may be zero leaves a strict order": (Cancel("mul"), apply("lt", z * x, z * y)),
    "the orders point two ways": (Transitivity("le", z, "ge"), le(x, y)),
    "weak links give a strict order": (Transitivity("le", z, "le"), apply("lt", x, y)),
    "a hypothesis fixes the number": (Induction(n), le(n, 1), le(n, 5)),
    "the cases change with the outcome": (Cases(COIN), eq(apply("variance", X), 0), COIN),
    "the premise is random": (Assume(), apply("implies", eq(X, 0), eq(apply("expectation", X), 0))),
    "the claim is no hypothesis": (Hypothesis(), eq(x, 1), eq(y, 1)),
}


@pytest.mark.parametrize("name", MISUSES)
def test_a_misuse_is_rejected(name):
    with pytest.raises(Rejected):
        claims(*MISUSES[name])


def test_a_theorem_names_whom_it_trusts_and_survives_storage():
    goal = Sequent((eq(x, 2),), eq(x + 1, 3))
    proof = Derivation(Substitute(eq(x, 2), False, (Site((0, 0)),)), (Derivation(Trusted("identity", ("z3",))),))
    assert derivation_from_json(derivation_to_json(proof)) == proof
    assert check(goal, proof, lambda leaf, rest: rest.claim == eq(TWO + 1, 3)).trusts == ("identity", "z3")
    for sequent, derivation, answer in ((goal, proof, False), (goal, replace(proof, premises=()), True)):
        with pytest.raises(Rejected):
            check(sequent, derivation, lambda *_, answer=answer: answer)


def test_only_the_kernel_makes_a_theorem():
    with pytest.raises(Rejected):
        Theorem(Sequent((), eq(ONE, ZERO)), Derivation(Hypothesis()), object())
