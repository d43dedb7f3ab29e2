"""Steps that work out a function which the page has defined."""

import pytest


@pytest.mark.parametrize(
    ("definition", "step", "wrong", "right"),
    [
        ("f(x) = x^3 - 4x", "f'(x) = 3x^2 @ 4", "+", "-"),
        ("f(x) = x^4", "f''(a) = @ a^2", "4", "12"),
        ("f(x) = x e^x", "f'(x) = @ e^x", "x^2", "(x + 1)"),
        ("h(s, t) = s^2 t + t", r"\frac{\partial h}{\partial s} = @ s t", "3", "2"),
        (r"y = t \cos t", r"\frac{dy}{dt} = \cos t @ t \sin t", "+", "-"),
        ("f(x) = x^2", r"f(x - \eta g) = x^2 @ 2 \eta g x + \eta^2 g^2", "+", "-"),
        (r"M = \begin{pmatrix} 3 & 1 \\ 1 & 3 \end{pmatrix}", r"\det(M - t I) = (3 - t)^2 @ 1", "+", "-"),
    ],
)
def test_a_slip_beside_its_mended_form(verdicts, definition, step, wrong, right):
    page = f"Let ${definition}$. Then $${step}$$"
    assert verdicts(page.replace("@", right)) == "proved"
    assert verdicts(page.replace("@", wrong)) == "suspect"


def test_a_letter_in_a_definition_varies_with_its_argument(verdicts):
    page = "Let $u = 2x + 1$ and $f(x) = x u$. Then $$f'(x) = {}$$"
    assert verdicts(page.format("u + 2x")) == "proved"
    assert verdicts(page.format("u")) != "proved"


def test_a_function_without_its_argument(verdicts):
    assert verdicts("Let $v(t) = 3t$. Then $$z = v^2 + 1 = 9t^2 + 1$$") == "proved"


def test_an_undefined_function_is_asked_for(check):
    (result,) = check(r"Then $$F(x - \eta g) = x^2 - 2 \eta g x + \eta^2 g^2$$")
    assert (result.verdict, "Only one side has F" in result.reason) == ("open", True)


@pytest.mark.parametrize(
    "text",
    ["Then $$f'(x) = 0$$", "Then $$f'(x) = 3 f(x) + 1$$", "Next, $$f(x) = x^3 + 2x$$", "We solve $$f'(x) = 2x - 2$$"],
)
def test_an_equation_about_it_is_no_slip(verdicts, text):
    assert set(verdicts("Let $f(x) = x^2 + 2x$. " + text).split()) <= {"open"}


def test_a_slip_that_is_copied_is_reported_once(verdicts):
    page = "Let $f(x) = x^2 + 2cx + c^2$. Then\n$$2 f(x) = 2 (x - c)^2$$\nMoreover\n$$f'(x) = 2(x - c)$$"
    assert verdicts(page) == "suspect open"


def test_the_data_of_a_model_stay_fixed(verdicts):
    assert verdicts("Let $y = b x + r$ and $S(b) = (y - b x)^2$. Then $$S'(b) = -2 x (y - b x)$$") == "proved"


def test_a_case_defines_nothing(verdicts):
    assert verdicts(r"Note that $J_k = 1$ on a win. Then $$\sum_{k=1}^{10} E[J_k] = 10/3$$") == "open"


def test_a_constraint_is_not_differentiated_away(verdicts):
    page = r"Given $w^2 = c$, let $L(w) = a w + m (w^2 - c)$. Then $$\frac{\partial L(w)}{\partial w} = a + 2 m w$$"
    assert verdicts(page) == "proved"
    assert verdicts(page.replace("a + 2 m w", "a + 0 m w")) != "proved"
