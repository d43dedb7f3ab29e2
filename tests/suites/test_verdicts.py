from fractions import Fraction
from math import inf, nan, pi
from random import Random

import numpy as np
import pytest
import sympy
from flint import acb, arb, fmpq, fmpq_mat
from hypothesis import strategies as st

from verify.evidence.bounded import Failure, for_all
from verify.suites import Plot, Series, at_most, below, case, equal, fuzzed, mean_at_most, mean_is

x = sympy.Symbol("x")


def result_of(function, seed=0, is_thorough=False):
    return case("topic", expect="proved")(function).result(seed, is_thorough)


def shown(result):
    return dict(result.evidence.shown)


@pytest.mark.parametrize(
    ("verdict", "check"),
    [
        ("proved", lambda: equal(Fraction(1, 3), fmpq(1, 3))),
        ("refuted", lambda: equal(Fraction(1, 3), Fraction(1, 3) + Fraction(1, 10**400))),
        ("proved", lambda: at_most([1, (2, 3)], 3)),
        ("refuted", lambda: below([1, (2, 3)], 3)),
        ("proved", lambda: below(10**400, 10**400 + 1)),
        ("proved", lambda: equal(fmpq_mat([[1, 2]]), np.array([[1, Fraction(2)]], dtype=object))),
        ("proved", lambda: below(arb.pi(), Fraction(22, 7))),
        ("refuted", lambda: equal(arb.pi(), Fraction(355, 113))),
        ("refuted", lambda: equal(acb(0, 1), acb(0, -1))),
        ("tested", lambda: equal(arb(2).sqrt() ** 2, 2)),
        ("tested", lambda: equal(arb.pi().sin(), 0)),
        ("open", lambda: below(arb(2).sqrt() ** 2, 2)),
        ("open", lambda: equal(arb(1, 0.5), 1)),
        ("open", lambda: equal(arb(-1).log(), 0)),
        ("tested", lambda: equal(0.1 + 0.2, 0.3)),
        ("tested", lambda: equal(arb.pi(), pi)),
        ("tested", lambda: at_most(1.0, inf)),
        ("suspect", lambda: equal(1e-12, 2e-12)),
        ("suspect", lambda: equal(1.0, 2)),
        ("suspect", lambda: equal(nan, nan)),
        ("suspect", lambda: at_most(nan, 1)),
        ("suspect", lambda: equal([inf, 1.0], [inf, 2.0])),
        ("suspect", lambda: equal(np.array([2]) ** 64, [2**64])),
        ("suspect", lambda: equal([np.float64(0.1) * 3 == 0.3], True)),
        ("tested", lambda: equal(100, 101, within=2)),
        ("suspect", lambda: equal(100, 103, within=2)),
        ("tested", lambda: equal(sympy.sin(x) ** 2, 1 - sympy.cos(x) ** 2)),
        ("tested", lambda: equal(sympy.sqrt(2), 2**0.5)),
        ("suspect", lambda: equal((x + 1) ** 2, x**2 + 1)),
        ("suspect", lambda: equal(sympy.Integer(1), 2)),
        ("open", lambda: at_most(x, 1)),
        ("tested", lambda: [equal(1, 1), equal(1.0, 1)]),
        ("refuted", lambda: [equal(1.0, 1), equal(1, 2)]),
        ("tested", lambda: mean_is([0, 1] * 50, 0.5)),
        ("suspect", lambda: mean_is([0, 1] * 50, 0.9)),
        ("tested", lambda: mean_is([0, 1] * 50, 0.9, bias=0.3)),
        ("tested", lambda: mean_at_most([0, 1] * 50, 0.9)),
        ("suspect", lambda: mean_at_most([0, 1] * 50, 0.1)),
        ("suspect", lambda: mean_at_most([0, nan] * 50, 1)),
        ("proved", lambda run: equal(run.depth(1, 2), 1)),
        ("tested", lambda run: equal(int(run.rng.integers(9)) * 0, 0)),
        ("refuted", lambda run: equal(int(run.rng.integers(9)), 9)),
    ],
)
def test_the_values_decide_the_verdict(verdict, check):
    assert result_of(check).verdict == verdict


@pytest.mark.parametrize(
    ("message", "check"),
    [
        ("not NoneType", lambda: None),
        ("not bool", lambda: True),
        ("checked nothing", lambda: []),
        ("checked nothing", lambda: Plot("", "", "", ())),
        ("nothing to compare", lambda: equal([], [])),
        ("2 entries are compared with 3", lambda: equal([1, 2], [1, 2, 3])),
        ("str is not a number", lambda: equal("1", 1)),
        ("no order", lambda: at_most(1j, 2)),
        ("not a truth value", lambda: equal(1, 2) and equal(1, 1)),
        ("100 draws or more", lambda: mean_is([1, 2], 1.5)),
        ("one or more comparisons", fuzzed(n=st.integers())(lambda n: [])),
    ],
)
def test_a_check_that_cannot_fail_is_refused(message, check):
    with pytest.raises((TypeError, ValueError), match=message):
        result_of(check)


def test_the_first_failure_is_shown_with_its_instance_and_entry():
    result = result_of(lambda: (at_most([n, n * n], 10, "powers", n=n) for n in range(10**9)))
    assert shown(result) == {
        "check": "powers: left ≤ right",
        "at": "n = 4",
        "left": "[4, 16]",
        "right": "10",
        "entry": "number 2 is 16 on the left and 10 on the right",
    }


def test_a_bounded_result_keeps_its_own_statement():
    def documented():
        """All is well."""
        yield for_all("it holds up to 3", range(3), lambda n: None)
        yield for_all("it holds up to 9", range(9), lambda n: Failure("Not at 5.") if n == 5 else None)

    result = result_of(documented)
    assert (result.verdict, result.plain, shown(result)["that is"]) == ("refuted", "All is well.", "it holds up to 9")
    assert result_of(lambda: for_all("it holds up to 3", range(3), lambda n: None)).plain == "it holds up to 3"


def test_plots_hold_plain_floats():
    plot = Plot("t", "x", "y", (Series("s", np.arange(2), (fmpq(1, 2), Fraction(1, 4))),))
    [series] = result_of(lambda: [plot, equal(1, 1)]).figures[0].series
    assert repr((series.x, series.y)) == "((0.0, 1.0), (0.5, 0.25))"


def test_a_property_is_shrunk_and_only_exact_failures_refute():
    exact = result_of(fuzzed(n=st.integers(0, 10**6))(lambda n: below(n, 37)))
    rounded = result_of(fuzzed(n=st.integers(0, 10**6))(lambda n: below(n / 1, 37)))
    assert (exact.verdict, shown(exact)["at"]) == ("refuted", "n = 37")
    assert (rounded.verdict, shown(rounded)["at"]) == ("suspect", "n = 37")


def test_a_property_that_holds_is_tested_and_counts_only_decided_examples():
    holds = result_of(fuzzed(n=st.integers())(lambda n: at_most(0, n * n)))
    undecided = result_of(fuzzed(n=st.integers(0, 9))(lambda n: equal(arb(n, 1), n)))
    assert (holds.verdict, holds.evidence.data["points"], undecided.verdict) == ("tested", 100, "open")


def test_examples_depend_on_the_seed_alone(tmp_path, monkeypatch):
    def examples(seed):
        seen = []
        result_of(fuzzed(n=st.integers())(lambda n: equal(seen.append(n) or 0, 0)), seed)
        return seen

    before = examples(1)
    (tmp_path / "many_constants.py").write_text(f"NUMBERS = {list(range(987_000, 987_500))}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    __import__("many_constants")
    assert examples(1) == before != examples(2)
    assert [path.name for path in tmp_path.iterdir()] == ["many_constants.py"]


def test_the_tolerance_keeps_its_promise_on_skewed_draws():
    """At a level that can be counted. A bare multiple of the standard error fails too often here."""
    rng, chance, trials = Random(1), 0.01, 3000
    means = [mean_is([rng.expovariate(1) for _ in range(100)], 1) for _ in range(trials)]
    alarms = sum(mean.gap > mean.tolerance(chance) for mean in means)
    assert 0 < alarms <= chance * trials < sum(mean.gap > 2.576 * mean.error for mean in means)
