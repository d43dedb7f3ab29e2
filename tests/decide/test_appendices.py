"""The moves of a proof in learning theory, each beside a near one that is wrong."""

import pytest

CONFIRMED = ("proved", "tested")
CAPPED = r"Suppose that $a_k \le b_k - b_{k+1} + c$ for all $k$. "
WEIGHTS = r"Let $v_{1,j} = 1$ and $v_{k+1,j} = v_{k,j} e^{-c_{k,j}}$. Let $V_k := \sum_{j=1}^m v_{k,j}$. "
NORMALS = r"Let $q = \mathcal{N}(a, s^2)$ and $p = \mathcal{N}(b, 1)$ with $s > 0$. "

MOVES = {
    "a bound is summed": (CAPPED + r"Put $A := \sum_{k=1}^K a_k$. Then $$A \le b_1 - b_{K+1} + #.$$", "c K", "c"),
    "a bound telescopes": (
        r"Let $h_1 = 0$, and suppose that $h_{k+1} \ge h_k + r$ for all $k$. Then $$# \le h_{N+1}.$$",
        "N r",
        "(N + 1) r",
    ),
    "a value is put in a bound": (
        r"Suppose that $\phi(u) \le a / \tau + \tau$, where $a > 0$."
        r" Choosing $\tau = \sqrt{a}$ gives $$\phi(u) \le #.$$",
        r"2 \sqrt{a}",
        r"\sqrt{a}",
    ),
    "means are taken": (
        r"Let $U, V$ be random variables. Suppose that $U^2 \le 3 V + c$. Then $$E[U^2] - c \le # E[V].$$",
        "3",
        "2",
    ),
    "a contraction is unrolled": (
        r"Suppose that $e_{k+1} \le (1 - \theta) e_k$ for all $k$. Unrolling the recursion, $$e_K \le # e_0.$$",
        r"(1 - \theta)^K",
        r"(1 - \theta)^{2K}",
    ),
    "a product is unrolled": (
        WEIGHTS + r"Then $$2 V_{K+1} = 2 \sum_{j=1}^m \exp\Big(-\sum_{k=1}^{#} c_{k,j}\Big).$$",
        "K",
        "K+1",
    ),
    "a law has a name": (NORMALS + r"Then $$1 + E_{y \sim q}[(y - b)^2] = 1 + # + (a - b)^2.$$", "s^2", "s"),
    "a divergence is written out": (
        r"We have $$\sum_z q(z) \log q(z) - \sum_z q(z) \log p(z) = # \mathrm{KL}(q \| p).$$",
        "",
        "-",
    ),
    "nothing beats a minimiser": (
        r"Let $\hat h = \arg\min_h R(h)$. Then $$R(\hat h) + c # R(g) + c.$$",
        r"\le",
        r"\ge",
    ),
    "strong convexity bounds the gap": (
        r"Let $g: \mathbb{R}^n \to \mathbb{R}$ be $m$-strongly convex. Then $$# (g(u) - g(v)) \le \|\nabla g(u)\|^2.$$",
        "2 m",
        "4 m",
    ),
    "a bound is solved for a letter": (
        r"Let $g > 0$, $n > 0$ and $a > 0$. Then $$g \le \sqrt{a / n} + \sqrt{a / n} = 2 \sqrt{a / n}.$$"
        r" Squaring and solving for $n$, we get $$n \le \frac{# a}{g^2}.$$",
        "4",
        "2",
    ),
    "a slope is set to zero": (
        r"Let $J(u) = a u^2 - u$ with $a > 0$. Then $$J'(u) = 2 a u - 1.$$"
        r" We solve $J'(u) = 0$, which gives $$u = #.$$",
        r"\frac{1}{2a}",
        r"\frac{1}{a}",
    ),
    "words give the value of a bound": (
        r"Then $$P(S > r) \le e^{-2 r}.$$ The right-hand side equals $\delta$ for $r = #$.",
        r"\log(1/\delta)/2",
        r"2\log(1/\delta)",
    ),
}


def last(results):
    return results[-1].verdict if results else "open"


def page(text):
    return text.replace("$$", "\n$$\n")


@pytest.mark.parametrize(("text", "right", "wrong"), MOVES.values(), ids=MOVES)
def test_a_move_is_confirmed_and_its_neighbour_is_not(check, text, right, wrong):
    good, bad = (check(page(text.replace("#", value))) for value in (right, wrong))
    assert last(good) in CONFIRMED
    assert sum(one.verdict in CONFIRMED for one in bad) < sum(one.verdict in CONFIRMED for one in good)


def calculation(words, *rows):
    return page(words + r" Then $$\begin{aligned}" + " \\\\\n".join(rows) + r"\end{aligned}$$")


@pytest.mark.parametrize(("bound", "verdict"), [("G^2 K", "proved"), ("G K", "suspect")])
def test_a_bound_that_lost_its_square_is_a_finding(verdicts, bound, verdict):
    rows = r"2 \sum_{k=1}^K \|u_k\|^2 - \sum_{k=1}^K \|u_k\|^2 &= \sum_{k=1}^K \|u_k\|^2", rf"&\le {bound}"
    assert verdicts(calculation(r"Suppose that $\|u_k\| \le G$ for all $k$.", *rows)).split()[-1] == verdict


@pytest.mark.parametrize(("divisor", "verdict"), [("2", "proved"), ("4", "suspect")])
def test_a_constant_that_is_stronger_than_the_class_gives_is_a_finding(verdicts, divisor, verdict):
    step = rf"g(v) &\le g(u) + \langle \nabla g(u), v - u \rangle + \frac{{L}}{{{divisor}}} \|v - u\|^2"
    words = r"Let $g: \mathbb{R}^n \to \mathbb{R}$ be $L$-smooth."
    assert verdicts(calculation(words, step, "&= B")).split()[0] == verdict


def test_a_constant_that_is_weaker_than_the_page_gives_is_no_finding(verdicts):
    rows = r"\sum_{k=1}^K a_k &\le 6 \sum_{k=1}^K b_k", "&= 6 B"
    assert "suspect" not in verdicts(calculation(r"Suppose that $a_k \le 3 b_k$ for all $k$.", *rows))


def test_an_induction_hypothesis_does_not_reach_the_value_that_is_being_bounded(verdicts):
    text = r"Assume by induction that $S(m) \le c m^2$ for all $m < n$. Then $$S(n) - c n^2 \le 0.$$"
    assert not set(CONFIRMED) & set(verdicts(page(text)).split())


def test_what_defines_an_event_says_nothing_of_its_chance(verdicts):
    text = r"Let $G$ be the event that $|X - m| \le r$. Then $$P(|X - m| > r) + 1 \le 1.$$"
    assert not set(CONFIRMED) & set(verdicts(page(text)).split())


def test_one_part_of_a_proof_does_not_use_the_bounds_of_another(verdicts):
    text = (
        r"\begin{document}\begin{theorem}Two bounds hold.\end{theorem}\begin{proof}"
        r"Part (i). Here \[ R(n) \le a(n) + b(n) \le 3 c. \] # Now \[ 2 R(n) \le 6 c. \]\end{proof}\end{document}"
    )
    assert verdicts(text.replace("#", ""), "paper.tex").split()[-1] == "proved"
    assert verdicts(text.replace("#", "Part (ii)."), "paper.tex").split()[-1] == "open"


def test_the_sign_of_a_first_member_is_not_that_of_its_family(verdicts):
    text = r"Let $v_1 = 1$ and $p_k := 2 v_k$. Then $$\sum_{k=1}^K p_k + 1 \ge 1.$$"
    assert not set(CONFIRMED) & set(verdicts(page(text)).split())
