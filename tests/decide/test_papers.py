"""The habits of papers. Each step that is confirmed stands beside a wrong twin, which must not be."""

import pytest

CONFIRMED = ("proved", "tested")
POINTS = r"Let $u, v \in \mathbb{R}^d$. "
DESCENT = r"$$g(v) - g(u) - \nabla g(u)^\top (v - u) \le \frac{K}{%s} \|v - u\|^2$$"
SVD = (
    r"Take the singular value decomposition, with $V \in \mathbb{R}^{n \times r}$ and $S \in \mathbb{R}^{r \times r}$. "
)


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (POINTS + "Suppose that $g$ is $K$-smooth. Then " + DESCENT, "2", "3"),
        (POINTS + r"Suppose $g$ is %s. Then $$\nabla g(u)^\top (u - v) \ge g(u) - g(v)$$", "convex", "not convex"),
        (POINTS + r"Let $g$ be %s. Then $$\nabla g(u)^\top (u - v) \ge g(u) - g(v)$$", "convex", "quasi-convex"),
        (POINTS + r"Let $g$ be $K$-Lipschitz. Then $$\eta \|\nabla g(u)\|^2 + 1 \le \eta %s + 1$$", "K^2", "K"),
        (r"We have $a_t \le 2 b_t$. Hence $$\sum_{s=1}^n (a_s + 1) \le \sum_{s=1}^n (%s b_s + 1)$$", "2", "1"),
        (r"So $$n^2 + n = n(n + 1) \le n^2 + c n \quad \text{(as long as $c %s 1$)}$$ for $n > 0$.", r"\ge", r"\le"),
        (r"So $$3 n^2 + \Theta(n) = %s$$", "O(n^2)", "o(n^2)"),
        (r"So $$\Theta(n \log n) + O(n) = \Theta(%s)$$", r"n \log n", "n"),
        (r"So $$\Omega(n^2) = %s(n)$$", r"\omega", "O"),
        (r"So $$(n + m)^2 + O(m) = n^2 + %s n m + m^2 + O(m)$$", "2", "3"),
        (r"So $$H(X) - H(X \mid Y) = H(Y) - H(%s)$$", r"Y \mid X", r"X \mid Y"),
        (r"So $$I(X; Y \mid Z) + H(X \mid Y, Z) = H(X %s)$$", r"\mid Z", r"\mid Y"),
        (r"Take the Dirac delta. Then $$\int_{-\infty}^\infty \delta(t - a) t^3 \, dt = %s a^3$$", "+", "-"),
        (SVD + r"Then $$\operatorname{tr}(S^\top %s S) = \operatorname{tr}(S^\top S)$$", r"V^\top V", r"2 V^\top V"),
        (r"So $$\sum_{k=1}^\infty k c_k z^{k-1} = \sum_{k=0}^\infty (k + %s) c_{k+1} z^k$$", "1", "2"),
        (r"Let $z = a + i b$. Then $$(a + i b)(a %s i b) = z z^*$$", "-", "+"),
        (
            r"So $$|\psi\rangle \langle\psi| \, |\phi\rangle = \langle %s \rangle \, |\psi\rangle$$",
            r"\psi | \phi",
            r"\phi | \psi",
        ),
        (r"So $$\sum_{(i,j) \in E} (w_{ij} + w_{ij}) = %s \sum_{(i,j) \in E} w_{ij}$$", "2", "3"),
        (
            r"Let $g$ be convex, and $X$ a random variable. Then $$g(\mathbb{E}[X]) + 1 %s \mathbb{E}[g(X)] + 1$$",
            r"\le",
            r"\ge",
        ),
        (r"So $$1 + 3 + \dots + (2n - 1) = n^%s$$", "2", "3"),
        (r"So $$1{,}200 + 3{,}400 = %s{,}600$$", "4", "5"),
        (r"Let $u, v \in \mathbb{R}^d$. Then $$u'v + v'u = %s u'v$$", "2", "3"),
        ("Lemma. If $c %s 0$, it is small.\n\nProof. " r"$$c (1 - c) = c - c^2 \le 2c$$", r"\ge", r"\le"),
        (r"So $$\lg(8 n) = %s + \lg n$$", "3", "2"),
    ],
)
def test_the_right_twin_alone_is_confirmed(check, text, right, wrong):
    assert check(text % right)[-1].verdict in CONFIRMED
    assert check(text % wrong)[-1].verdict not in CONFIRMED


def test_a_class_ends_with_its_theorem(check):
    theorem = r"\begin{lemma} Let $g$ be convex. Then $g(0) \le 1$. \end{lemma}\begin{proof} Clear. \end{proof}"
    step = POINTS + r"Then \[ \nabla g(u)^\top (u - v) \ge g(u) - g(v) \]"
    assert check(theorem + step, "notes.tex")[-1].verdict == "open"


def test_only_the_bounds_that_were_needed_are_listed(check):
    result = check(r"We have $a_t \le b_t$ and $b_t \le 9 + a_t$. Hence $$\sum_{s=1}^n a_s \le \sum_{s=1}^n b_s$$")[-1]
    assert [given.text for given in result.givens if given.line] == [r"a_t \le b_t"]


def test_two_terms_of_one_order_do_not_cancel(verdicts):
    assert verdicts("So $$n + O(n) - O(n) = n$$") == "open"
    assert verdicts(r"Let $f(n) = O(n)$ and $g(n) = O(n)$. Then $$f(n) - g(n) + 1 = 1$$") == "open"


def test_an_identity_holds_though_its_shapes_were_guessed_wrongly(verdicts):
    page = r"Let $P, Q \in \mathbb{R}^{n \times m}$. Then $$(P - Q)(P + Q) = %s$$"
    assert verdicts(page % "P P + P Q - Q P - Q Q") == "proved"
    assert verdicts(page % "P P - Q Q") != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{align} (u+1)^2 &= u^2 + 2u + 1 \\ \intertext{and so} &= u^2 + 3u + 1 \end{align}",
        r"\[ (u+1)^2 = u^2 + 2u + 1 \] which, on collecting terms, is \[ = u^2 + 3u + 1 \]",
        r"\begin{align} (u+1)^2 &= u^2 + 2u + 1 \\ &= \cdots \\ &= u^2 + 3u + 1 \end{align}",
    ],
)
def test_a_chain_goes_on(verdicts, text):
    assert verdicts(text, "notes.tex") == "proved suspect"


@pytest.mark.parametrize("definition", ["<!-- given: c_{%d} := %d u -->\n", "Let $c_{%d} = %d u$.\n\n"])
def test_many_definitions_lose_no_verdict(verdicts, definition):
    page = "".join(definition % (k, k) for k in range(1, 401))
    assert verdicts(page + "Then $$c_{2} + c_{399} + c_{3} = 404 u$$") == "proved"


@pytest.mark.parametrize(
    ("lemma", "verdict"),
    [
        (r"For all real $s, t$ we have \[ s t \ge s^2 + t^2 \]", "suspect"),
        (r"Let $s > 0$. Then \[ e^s \le 1 + s + s^2 \]", "suspect"),
        (r"Let $0 < s < 1$. Then \[ e^s \le 1 + s + s^2 \]", "tested"),
        (r"For all sufficiently small $s > 0$, \[ e^s \le 1 + s + s^2 \]", "open"),
        (r"For all $s > 0$, \[ e^s \le 1 + s + K s^2 \]", "open"),
    ],
)
def test_a_false_lemma_is_a_finding_if_it_states_all_its_hypotheses(verdicts, lemma, verdict):
    assert verdicts(rf"\begin{{lemma}} {lemma} \end{{lemma}}", "notes.tex").replace("proved", "tested") == verdict


def test_a_definition_outlasts_a_minor_heading(verdicts):
    page = "$$V(r) = r (9 - r^2) = 9r - r^3$$\n\n### Differentiate\n\n$$V'(r) = 9 - 2r^2$$"
    assert verdicts(page) == "proved suspect"


def test_an_open_step_shows_no_name_that_the_author_did_not_write(check):
    (result,) = check(r"So $$\int p(z \mid y) g(z) \, dz = \sum_{k \in S} H(U \mid V) + K$$")
    assert not any(mark in result.plain + result.reason for mark in ("inf", ";", "^{|", "mapsto"))


@pytest.mark.parametrize(
    "text",
    [
        r"So $$\frac{D^2 s}{Dt^2} = \frac{D}{Dt}\left(\frac{Ds}{Dt}\right) = w$$",
        r"So $$H(U) = g(1/5) = g(4/5)$$",
        r"Since $E[-Z_i] = E[Z_i] = 0$, we are done.",
        r"For $\epsilon \le 1$ we note that $1 / (1 + 2\epsilon) \le 1 - \epsilon / 3$.",
        r"So $$S = \sum_{k=3}^{n} k \le n^2 - 3$$",
        r"So $$T = c (n - 4) + 2n - c (n - 5) \le c n + c.$$ The last step holds as long as $c \ge 2$.",
        r"So $$w = \sum_j |j\rangle \langle j | k \rangle = \sum_j |j\rangle \delta_{jk}$$",
        r"So $$w = \|a_s - b_{s+1}\|^2 - \|c_{s+1}\|^2 \le \|a_s - b_{s+1}\|^2 - \|b_{s+1}\|^2$$",
        "# Convolution\n\nWe convolve.\n\n# Answers\n\n$$x = (e^t) * (e^t t) = e^t t^2 / 2$$",
        r"So $$w = a_1 \cdots a_{j-1} a_{j+1} \cdots a_K \cdot a_j = \prod_{k=1}^K a_k$$",
    ],
)
def test_a_right_step_raises_no_alarm(check, text):
    assert not any(result.verdict.is_finding for result in check(text))


@pytest.mark.parametrize("terms", [r"a_{k+1} + \dots + a_n", r"a_n + \dots + a_{k+1}"])
def test_dots_between_two_letters_run_from_the_index_to_the_size(verdicts, terms):
    assert verdicts(rf"So $${terms} = \sum_{{j=k+1}}^n a_j$$") == "proved"
