import pytest

from verify.diagnose.repairs import with_repair
from verify.elaborate.statements import read_statement
from verify.judge import judge

SQUARE = r"A, B \in \mathbb{R}^{n \times n}"


def mended(claim, *givens):
    (problem,) = read_statement(claim, givens)
    return with_repair(problem, judge(problem), judge)


@pytest.mark.parametrize(
    ("claim", "givens", "summary"),
    [
        ("(x - y)^2 = x^2 + 2xy + y^2", [], "write -2x y for 2x y"),
        ("(x + y)^2 = x^2 + y^2", [], "add 2x y to the right side"),
        (r"\frac{d}{dx} x^5 = 5x^5", [], "write x⁴ for x⁵"),
        (r"\int_0^1 x^3 \, dx = \frac{1}{2}", [], "write 1/4 for 1/2"),
        (r"\int_0^2 x \, dx = -\sqrt{4}", [], "write √4 for -√4"),
        (r"17 \cdot 23 = 381", [], "write 391 for 381"),
        (r"\sum_{k=1}^{n} 2^k = 2^{n+1} - 1", [], "write 2 for 1"),
        (r"\nabla_x (y^\top A x) = A y", [SQUARE, r"x, y \in \mathbb{R}^n"], "write Aᵀ for A"),
        (r"e^x \le 1 + x", [], "write ≥ for ≤"),
        (r"\sin x \le x", [], "true if x ≥ 0"),
        ("(A + B)(A - B) = A^2 - B^2", [SQUARE], "true if A and B commute"),
        ("E[XY] = E[X] E[Y]", [r"X \text{ random}", r"Y \text{ random}"], "true if X and Y are independent"),
    ],
)
def test_the_repair_is_the_one_meant_and_it_holds(claim, givens, summary):
    repair = mended(claim, *givens).repair
    assert repair.summary == summary
    (again,) = read_statement(repair.read, [*givens, *filter(None, [repair.given])])
    assert judge(again).verdict.is_confirmed


@pytest.mark.parametrize(("claim", "givens"), [("x + 1 = y + 1", []), (r"e^t = 2^t", [r"t \in [-1, 0]", r"t \ne 0"])])
def test_no_repair_makes_the_sides_the_same_or_leaves_no_points(claim, givens):
    assert mended(claim, *givens).repair is None


def test_a_hypothesis_may_not_pin_a_variable_to_one_value():
    repair = mended(r"t x + \sin(1 - t) = x", r"t \in [0, 1]").repair
    assert repair is None or not repair.given


def test_the_parts_where_the_sides_differ_are_named():
    assert mended(r"\log(2 + e^{x - y}) = \log(2 + e^{y^3})").extra["parting"] == ["x - y", "y³"]


def test_the_plot_shades_the_failing_range():
    (plot,) = mended(r"x^2 \ge x").figures
    ((low, high),) = plot.shaded
    assert (low, high) == (pytest.approx(0, abs=0.07), pytest.approx(1, abs=0.07))


def test_a_sum_is_not_mended_away_by_a_negative_limit():
    repair = mended(
        r"a b^2 + a \sum_{k=1}^n c_k = b^2 a + \left(\sum_{k=1}^n k^5 c_k\right)^3 + a \sum_{k=1}^n c_k"
    ).repair
    assert repair is None or "-n" not in repair.summary
