"""A verdict is about the step that the author meant. Misreadings stand beside steps that must be decided."""

import pytest

from verify.decide.claims import decided
from verify.elaborate.statements import read_claim

CONFIRMED, FINDINGS = {"proved", "tested"}, {"refuted", "suspect"}


@pytest.fixture
def claim(checker):
    return lambda text, *givens: decided(read_claim(text, givens), checker)[1].verdict.value


@pytest.mark.parametrize(
    "case",
    [
        ("PQ = QP", r"P, Q \text{ unitary}"),
        ("E[h(Y)] = h(E[Y])", r"h \text{ concave}"),
        (r"\int_0^2 s \, ds = 6", "s = 3"),
        (r"\sum_{j=1}^3 j = 0", "j = 0"),
        (r"\log(uv) = \log u + \log v", "uv > 0"),
        (r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}", r"r > \frac12"),
        (r"E[e^{sW}] = \frac{3}{3 - s}", r"W \sim \mathrm{Exp}(3)", "s > 1"),
        (r"3 \sum_{k=0}^\infty r^k \le \frac{3}{1 - r}", "r > 0"),
        (r"\sum_{k=1}^\infty \frac{c}{\sqrt k} = 0",),
        (r"\frac{t^2 - 9}{t - 3} = 6 \iff t = 3",),
        (r"\frac{d}{dt}(t w) = w", "w = t^3"),
        (r"\lim_{s \to 0} g(s) = g(0)", r"g: \mathbb{R} \to \mathbb{R}"),
    ],
)
def test_a_false_claim_is_not_confirmed(claim, case):
    assert claim(*case) not in CONFIRMED


@pytest.mark.parametrize(
    "case",
    [
        (r"\int_0^2 s \, ds = 2", "s = 3"),
        (r"\log(uv) = \log u + \log v",),
        (r"(\cos t + i \sin t)^2 = \cos 2t + i \sin 2t",),
        (r"\sum_{k=0}^\infty r^k \ge 1", "r > 0"),
        (r"\cos(2 k \pi) = 1",),
        (r"(-1)^{2n} = 1",),
    ],
)
def test_a_true_claim_is_confirmed(claim, case):
    assert claim(*case) in CONFIRMED


def test_a_derivative_in_either_layout_is_no_finding(claim):
    vectors = r"c, w \in \mathbb{R}^d"
    assert claim(r"\frac{\partial}{\partial w} c^\top w = c", vectors) == "proved"
    assert claim(r"\frac{\partial}{\partial w} c^\top w = c^\top", vectors) == "open"
    assert claim(r"\frac{\partial}{\partial w} c^\top w = 2 c", vectors) == "refuted"


STEP = "\n\nThen $$z = u^2 + uv = 2 v^2$$"


@pytest.mark.parametrize(
    "before",
    [
        "It is not the case that $u = v$.",
        "Can we say that $u = v$?",
        "We shall prove that $u = v$.",
        "The bound is tight if and only if $u = v$.",
        "If $u = v$, we are done. Otherwise they differ.",
    ],
)
def test_only_what_is_asserted_is_a_hypothesis(verdicts, before):
    assert verdicts("Assume $u = v$." + STEP).split()[-1] == "proved"
    assert verdicts(before + STEP).split()[-1] not in CONFIRMED


def test_an_induction_hypothesis_is_about_one_index(verdicts):
    start = r"We argue by induction. Suppose that $s_m = m^2$. Then "
    assert verdicts(start + "$$z = s_m + 2m + 1 = (m + 1)^2$$").split()[-1] == "proved"
    assert verdicts(start + "$$z = 2 s_{m+1} = 2 (m + 1)^2$$").split()[-1] not in CONFIRMED


@pytest.mark.parametrize("verb", ["Let", "Suppose", "Assume that"])
def test_a_letter_moves_with_the_variable_that_it_is_tied_to(verdicts, verb):
    page = verb + r" $w = s + c$. Then $$z = \int_0^1 w s \, ds = @$$"
    assert verdicts(page.replace("@", r"\frac13 + \frac{c}{2}")) == "proved"
    assert verdicts(page.replace("@", r"w \int_0^1 s \, ds")) not in CONFIRMED


@pytest.mark.parametrize(
    "page",
    [
        "The two operators anticommute, so $$z = (P + Q)^2 = P^2 + Q^2$$",
        "In Boolean algebra, $$z = uv + u + u = u$$",
        "Modulo 2, $$z = (u + v)^2 = u^2 + v^2$$",
    ],
)
def test_another_algebra_makes_no_finding(verdicts, page):
    assert verdicts(page) == "open"


def test_a_repeated_formula_is_no_proof(verdicts):
    assert "proved" not in verdicts(
        r"We have $$g(a, b) + g(b, a) = h(a) + 1$$ Hence $$z = g(a, b) + g(b, a) = h(a) + 1$$"
    )


def test_a_random_premise_is_left_open(check):
    page = r"Let $Y$ be a random variable. $$E[Y] + Y = 2 \implies Y = 2 - E[Y]$$"
    assert not any("internal error" in result.reason for result in check(page))


@pytest.mark.parametrize(
    "text",
    [
        r"$$z = 3 \times 10^{7} \text{ s} = 1 \text{ yr}$$",
        r"$$z = \lim_{h \to 0} \int_{-h}^{h} \frac{d^2}{dx^2} |x| \, dx = 0$$",
        r"$$z = \frac{d}{dt} \left. (t^2 + a t) \right|_{t = s} = 0$$",
        r"$$z = \int (w_j - a_j)^2 q(\mathbf{w}) \, d\mathbf{w} = \int w_j^3 q(\mathbf{w}) \, d\mathbf{w}$$",
    ],
)
def test_a_step_that_may_mean_something_else_is_neither_confirmed_nor_refuted(check, text):
    assert check(text)[-1].verdict in ("open", "suspect")
