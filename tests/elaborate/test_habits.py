"""True claims, typed as people do, that a literal reading would refute."""

import pytest

from verify.decide.claims import link_result
from verify.elaborate.statements import read_claim
from verify.engine.cache import Cache
from verify.engine.checker import Checker
from verify.engine.task import Options


def verdicts(case):
    *givens, claim = case.split(";;")
    checker = Checker(Options(seconds=float("inf"), repairs=False), Cache(None))
    return [link_result(link, checker).verdict.value for link in read_claim(claim, givens)]


@pytest.mark.parametrize(
    "case",
    [
        r"\sqrt{t^2} = -t, \; t \le 0",
        r"(1 + j)(1 - j) = 2",
        r"z = x + iy ;; |z|^2 = x^2 + y^2",
        r"t \le 0, |t| = -t",
        r"i^2 = -1 ;; (1 + i)^2 = 2i",
        r"r^2 < 1 \qquad (|r| < 1)",
        r"0 < a, b < 1 ;; ab < a",
        r"a + b \le 2 \text{ for } 0 \le a, b \le 1",
        r"\mathbf{w} \in \mathbb{R}^d ;; \mathbf{w}^\top \mathbf{w} = \sum_{j=1}^d w_j^2",
        r"\vec{u} \in \mathbb{R}^2 ;; \|\vec{u}\|^2 = u_1^2 + u_2^2",
        r"\frac{\partial}{\partial w_k} \sum_{k=1}^n w_k^3 = 3w_k^2",
        r"\sum_{k=1}^n \frac{\partial}{\partial w_k} w_k^2 = 2\sum_{k=1}^n w_k",
        r"w \in \mathbb{R}^n ;; 1^\top w = \sum_i w_i",
        r"X \in \mathbb{R}^{n \times p} ;; \operatorname{tr} X(X^T X)^{-1} X^T = p",
        r"A \in \mathbb{R}^{mxn} ;; \operatorname{tr}(A^T A) = \operatorname{tr}(A A^T)",
        r"t \in \mathbb{R}_+^* ;; t > 0",
        r"\Sigma_{j=1}^n 2j = n(n+1)",
        r"\Pi_{j=1}^n 2 = 2^n",
        r"\sum_{k=1}^{n/2} 2 = n",
        r"sinx = \sin(x)",
        r"\lim_{x \to 2-0} \lfloor x \rfloor = 1",
        r"\lim_{x \to +0} \frac{|x|}{x} = 1",
        r"\int_1^3 (2x - 1) \, dx = x^2 - x \Big|_1^3",
    ],
)
def test_a_habit_is_understood(case):
    assert verdicts(case) in (["proved"], ["tested"])


@pytest.mark.parametrize(
    "case",
    [
        r"\cos x = 1 \iff x = 2k\pi",
        r"\epsilon > 0 ;; 2\varepsilon > 0",
        r"v \in \mathbb{R}^2 ;; \|v\|^2 = v_0^2 + v_1^2",
        r"A \in \mathbb{R}^{n \times n} ;; \mathbb{1}^2 A = A",
        r"\operatorname{sh} x = \sinh x",
        r"t > 0 \text{ and } t^2 \ge 0",
        r"6C2 = 15",
        r"4ab \le 1, \quad a + b = 1",
    ],
)
def test_a_habit_that_is_not_understood_cannot_refute(case):
    assert verdicts(case)[0] == "suspect"


def test_a_falling_power_is_not_taken_for_a_power():
    (unread,) = read_claim(r"t^{\underline{3}} = t (t - 1) (t - 2)", [])
    assert "falling power" in unread.reason


@pytest.mark.parametrize(
    "case",
    [
        r"\sqrt{t^2} = t, \; t \le 0",
        r"t \le 0, \sqrt{t^2} = t",
        r"t > 0 ;; t > 0, t < 1",
        r"t > 0 ;; 2t > t, t^2 > t",
        r"\mathbf{w} \in \mathbb{R}^d ;; \|\mathbf{w}\| = \sum_{j=1}^d |w_j|",
    ],
)
def test_a_slip_is_still_refuted(case):
    assert verdicts(case)[-1] == "refuted"
