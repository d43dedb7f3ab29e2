"""Claims of learning theory, each beside a near one that is false."""

import pytest

from verify.decide.claims import decided
from verify.elaborate.statements import read_claim

SPACE = (r"g: \mathbb{R}^n \to \mathbb{R}", r"u, v \in \mathbb{R}^n")


@pytest.fixture
def claim(checker):
    return lambda text, *givens: decided(read_claim(text, givens), checker)[1].verdict.value


@pytest.mark.parametrize(
    ("template", "right", "wrong", "givens"),
    [
        (
            r"g(v) \le g(u) + \nabla g(u)^\top (v - u) + # \|v - u\|^2",
            "M",
            r"\frac{M}{4}",
            (*SPACE, r"g \text{ is } M\text{-smooth}"),
        ),
        (r"(\nabla g(u) - \nabla g(v))^\top (u - v) \ge #", "0", r"\|u - v\|^2", (*SPACE, r"g \text{ convex}")),
        (r"e^s = 1 + s + #(s^2)", "O", "o", (r"s \to 0",)),
        (r"\mathrm{KL}(\mathcal{N}(a, 1) \| \mathcal{N}(b, 1)) = #", r"\frac{(a - b)^2}{2}", "(a - b)^2", ()),
        (r"E[(3 s)^2] = #", "9", "3", (r"s \text{ Rademacher}",)),
    ],
)
def test_a_constant_that_is_too_strong_is_refuted(claim, template, right, wrong, givens):
    assert claim(template.replace("#", right), *givens) == "proved"
    assert claim(template.replace("#", wrong), *givens) == "refuted"


def test_a_minimiser_has_no_better_rival(claim):
    givens = (*SPACE, r"w \in \mathbb{R}^n", r"w \in \arg\min_z g(z)")
    assert claim(r"g(w) \le g(u)", *givens) == "proved"
    assert claim(r"g(w) \ge g(u)", *givens) not in ("proved", "tested")


def test_a_class_on_a_part_of_the_space_is_not_used_outside_it(claim):
    givens = (r"g: [0, 1] \to \mathbb{R}", r"g \text{ convex}")
    assert claim(r"g(5) \ge g(3) + 2 g'(3)", *givens) == "open"


def test_an_index_that_is_whole_at_one_value_tests_nothing(claim):
    assert claim(r"c_{-n} = \frac{c_0}{(-n)! \, n!} + n", r"n \in \mathbb{Z}") != "tested"


def test_a_claim_that_is_defined_nowhere_is_not_proved(claim):
    givens = (r"X \text{ random}", r"g: \mathbb{R} \to \mathbb{R}", r"\mathbb{E}[X] = 0")
    assert claim(r"\frac{g'(a)}{\mathbb{E}[2X]} = \frac{b}{\mathbb{E}[X]}", *givens) not in ("proved", "tested")


@pytest.mark.parametrize(
    ("text", "givens"),
    [
        (r"\arg\min_{-1 \le s \le 1} -s^2 = 1", ()),
        (r"\sum_{k=0}^N c_k \le B (N + 1)", (r"|c_k| \le B \text{ for } k \ge 1", r"N \in \mathbb{N}")),
    ],
)
def test_a_tie_or_a_member_that_no_given_reaches_confirms_nothing(claim, text, givens):
    assert claim(text, *givens) not in ("proved", "tested")


@pytest.mark.parametrize(
    ("text", "givens"),
    [
        (r"E[S_n] = E[S_0]", (r"(S_n) \text{ is a martingale with respect to } (\mathcal{G}_n)",)),
        (r"H(B) \le 1", (r"B \text{ is a discrete random variable}", r"B \in \{0, 1\}")),
        (r"P(N \le 3) = 1 - (1 - q)^3", (r"N \sim \mathrm{Geom}(q)",)),
        (r"u^+ u = 1", (r"u \in \mathbb{R}^n", r"u \ne 0")),
    ],
)
def test_a_true_claim_at_the_edge_of_a_notion_is_no_finding(claim, text, givens):
    assert claim(text, *givens) not in ("refuted", "suspect")
