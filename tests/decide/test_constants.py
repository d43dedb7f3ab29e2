"""Steps that hold up to a constant."""

import pytest


def last(verdicts, text):
    return verdicts(f"$${text}$$").split()[-1]


@pytest.mark.parametrize(
    ("chain", "wrong", "right", "verdict"),
    [
        (r"p(r \mid k) \propto \frac{r^k e^{-r}}{k!} b e^{-br} \propto r^k e^{-(b @ 1) r}", "-", "+", "proved"),
        (r"\log p(m \mid y) = -(y - m)^2 - m^2 = -2m^2 @ 2ym + \text{const}", "-", "+", "proved"),
        (r"\int 2(x + 3) \, dx = (x + 3)^2 + C = x^2 + @ x + C", "5", "6", "proved"),
        (r"\int \sin 2x \, dx = @ \frac{1}{2} \cos 2x + C", "", "-", "proved"),
        (r"z = \arg\max_w \frac{1}{s} e^{-(y - w)^2} = \arg\min_w (y @ w)^2", "+", "-", "tested"),
    ],
)
def test_a_slip_beside_its_mended_form(verdicts, chain, wrong, right, verdict):
    assert last(verdicts, chain.replace("@", right)) == verdict
    assert last(verdicts, chain.replace("@", wrong)) == "suspect"


def test_a_likelihood_varies_with_its_parameter(verdicts):
    assert last(verdicts, r"p(k \mid r) = \frac{r^k e^{-r}}{\Gamma(k + 1)} \propto r^k e^{-r}") == "proved"


@pytest.mark.parametrize(
    "right", [r"\arg\max_w (w - a)^2", r"\arg\min_w -2 (w - a)^2", r"\arg\min_w (b - c) (w - a)^2"]
)
def test_a_change_of_sign_moves_the_optimum(verdicts, right):
    assert last(verdicts, rf"z = \arg\min_w (w - a)^2 = {right}") in ("open", "suspect")


def test_a_constant_of_integration_is_no_equation(verdicts):
    page = r"$$\int 2(x + 1) \, dx = (x + 1)^2 + C = x^2 + 2x + C$$ Next, $$z = (x + 1)^2 + C = x^2 + 2x + C$$"
    assert verdicts(page).split()[-1] != "proved"
