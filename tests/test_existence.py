"""A term that has no value proves nothing, and one that the rules cannot reach is no finding."""

import pytest

from verify.elaborate.statements import read_statement
from verify.judge import judge


def verdict(case):
    *givens, claim = case.split(";;")
    return judge(*read_statement(claim, givens)).verdict


@pytest.mark.parametrize(
    "case",
    [
        r"X \sim \mathrm{Exp}(2) ;; E[e^{3X}] = -2",
        r"X, Y \overset{iid}{\sim} N(0, 1) ;; E[X/Y] = 0",
        r"f(x) := |x| ;; f'(0) = 5",
        r"f: \mathbb{R} \to \mathbb{R} ;; \int_0^2 f(t)^2 dt = -3 ;; 4 = 5",
        r"\int 2x \, dx = x^2 + \lfloor x \rfloor",
        r"0 < a < 2 ;; \frac{d^2}{da^2} \int_0^2 |x - a| \, dx = 0",
    ],
)
def test_it_is_not_confirmed(case):
    assert not verdict(case).is_confirmed


@pytest.mark.parametrize(
    "case", [r"f(x) := x|x| ;; f'(0) = 0", r"0 < a < 2 ;; \frac{d^2}{da^2} \int_0^2 |x - a| \, dx = 2"]
)
def test_it_is_no_finding(case):
    assert verdict(case).value not in ("suspect", "refuted")


def test_a_function_in_pieces_has_a_second_derivative():
    pieces = r"f(x) := \begin{cases} x^3 & x > 0 \\ 0 & x \le 0 \end{cases}"
    assert verdict(rf"{pieces} ;; x > 0 ;; f''(x) = 6x").is_confirmed


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (r"f(x) := x|x| ;; f'(0) = 0", "proved"),
        (r"f(x) := \max(x, 0) - \max(-x, 0) ;; f'(0) = 0", "refuted"),
        (r"\frac{d}{dx} \left( x \mathbb{1}\{x \ne 0\} \right) = \mathbb{1}\{x \ne 0\}", "refuted"),
        (r"g(s) := \int_0^\infty s^3 e^{-s^2 t} dt ;; g'(0) = 0", "open"),
        (r"s > 0 ;; \frac{d}{ds} \int_0^\infty e^{-st} dt = \frac{1}{s^2}", "refuted"),
    ],
)
def test_a_derivative_is_not_taken_by_rule_where_the_rule_fails(case, expected):
    assert verdict(case) == expected
