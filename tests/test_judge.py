"""The rules that keep `proved` and `refuted` from ever being wrong."""

import time
from dataclasses import replace

import pytest
import z3

from fuzz.claims import attack
from verify import provers
from verify.elaborate.statements import read_statement
from verify.evidence.proof import Proof
from verify.judge import judge
from verify.terms import Basis, Effort, Given, Problem, Symbol, apply


def problem(claim, *givens):
    (read,) = read_statement(claim, givens)
    return read


@pytest.mark.parametrize(("basis", "verdict"), [("stated", "refuted"), ("guessed", "suspect"), ("unread", "open")])
def test_only_a_certain_context_refutes(basis, verdict):
    doubted = replace(problem("x^2 = x"), givens=(Given("x is a number", Basis(basis)),))
    assert judge(doubted).verdict == verdict


def test_a_wrong_proof_is_caught_by_the_points(monkeypatch):
    monkeypatch.setattr(provers, "prove", lambda *args, **options: Proof("wishful", "It is obvious."))
    assert judge(problem("(x + y)^2 = x^2 + y^2")).verdict == "refuted"


def test_an_answer_that_the_clock_cut_short_is_not_for_the_cache(monkeypatch):
    hard = problem(r"a^2 b + b^2 c + c^2 a \ge 3abc", "a > 0", "b > 0", "c > 0")
    assert (judge(hard).verdict, judge(hard).is_transient) == ("proved", False)
    monkeypatch.setattr(z3.Solver, "check", lambda solver: time.sleep(0.05) or z3.unknown)
    assert (judge(hard).verdict, judge(hard).is_transient) == ("tested", False)  # waiting uses no CPU time
    monkeypatch.setattr("verify.provers.arithmetic.solver._BACKSTOP_SECONDS", 0)
    assert (judge(hard).verdict, judge(hard).is_transient) == ("tested", True)


def test_what_one_side_alone_needs_is_listed_unless_it_is_given():
    assert judge(problem(r"\frac{x y}{x} = y")).conditions == ("x ≠ 0",)
    assert judge(problem(r"\frac{x y}{x} = y", "x > 2")).conditions == ()


def test_a_derivative_does_not_ignore_the_law():
    result = judge(problem(r"\frac{d}{d\mu} E[X] = 0", r"X \sim \mathcal{N}(\mu, 1)"))
    assert result.verdict == "open"
    assert "varies with μ" in result.reason


def test_without_the_costly_provers_a_true_claim_is_tested():
    bound = problem(r"a^2 b + b^2 c + c^2 a \ge 3abc", "a > 0", "b > 0", "c > 0")
    assert [judge(replace(bound, effort=effort)).verdict for effort in Effort] == ["tested", "tested", "proved"]


def test_an_elementary_inequality_gets_a_short_try_before_a_long_search():
    bound = problem(r"\cosh x \le e^{x^2/2}")
    assert [judge(replace(bound, effort=effort)).verdict for effort in Effort] == ["tested", "proved", "proved"]


def test_the_same_claim_gets_the_same_witness():
    claim = problem("AB = BA", r"A, B \in \mathbb{R}^{n \times n}")
    assert judge(claim).evidence == judge(claim).evidence


def test_no_generated_claim_gets_a_wrong_verdict():
    outcomes = [attack(seed) for seed in range(1, 400)]
    assert not [outcome for outcome in outcomes if outcome.startswith("WRONG")]
    assert len(set(outcomes)) == 3


def test_the_generated_claims_expose_a_prover_that_always_agrees(monkeypatch):
    monkeypatch.setattr(provers, "prove", lambda *args, **options: Proof("wishful", "It is obvious."))
    assert [attack(seed) for seed in range(40)].count("WRONG proof") > 5


@pytest.mark.parametrize("relation", ["eq", "le"])
def test_no_prover_takes_two_letters_of_one_spelling_for_one(relation):
    free, bound = Symbol("x"), Symbol("x", serial=1)
    problem = Problem(apply(relation, apply("abs", bound), bound), (Given("", facts=(apply("ge", free, 0),)),))
    assert provers.prove(problem, quick=False) is None
