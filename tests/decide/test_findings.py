from dataclasses import replace

import pytest


@pytest.mark.parametrize(
    ("step", "wrong", "right"),
    [
        ("(a-b)^2 = a^2 @ 2ab + b^2", "+", "-"),
        (r"(u - Av)^\top w + u^\top w = 2 u^\top w - v^\top @ w", "A", r"A^\top"),
        (r"\int_a^b (x + c)^2 g(x) \, dx = \int_a^b (x^2 + @ c x + c^2) g(x) \, dx", "3", "2"),
        (r"\langle (x - m)^2 \rangle_{q(x)} = \langle x^2 @ 2 m x \rangle_{q(x)} + m^2", "+", "-"),
        (r"e^{-r} \sum_{k=0}^\infty \frac{(r t)^k}{k!} = e^{r (t @ 1)}", "+", "-"),
        (r"a (\sin^2 t + \cos^2 t) + b c - c b = @ a", "2", "1"),
        (r"(a+b)^2 = a^2 + b^2 @", "", "+ 2ab"),
    ],
)
def test_a_slip_beside_its_mended_form(verdicts, step, wrong, right):
    assert verdicts(f"$$z = {step.replace('@', wrong)}$$") == "suspect"
    assert verdicts(f"$$z = {step.replace('@', right)}$$") == "proved"


def test_a_strict_sign_that_fails_even_for_positive_values(verdicts):
    assert verdicts("$$z = c |t| + s^2 > c t + s^2$$") == "suspect"
    assert verdicts(r"$$z = c |t| + s^2 \ge c t + s^2$$") == "open"


def test_a_member_that_breaks_both_links(verdicts):
    assert verdicts("$$z = f(a) (a + b) = f(a) a b + a = a f(a) + b f(a)$$") == "suspect open"


def test_refuted_needs_a_later_link_and_declared_symbols(verdicts):
    given, step = "<!-- given: a, b \\in \\mathbb{R} -->\n", "(a-b)^2 = a^2 + 2ab + b^2"
    assert verdicts(f"{given}$$z = {step}$$") == "refuted"
    assert verdicts(f"{given}$${step}$$") == "suspect"
    assert verdicts(f"$$z = {step}$$") == "suspect"


def test_an_unread_given_forbids_refuted(verdicts):
    assert verdicts("<!-- given: a, b \\in \\mathbb{R} -->\n<!-- given: a ) -->\n$$z = (a+b)^2 = a^2 + b^2$$") == "open"


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ("2/3 = 0.667", "tested"),
        ("2/3 = 0.666", "open"),
        ("2/3 = 0.7", "tested"),
        ("2/3 = 0.700", "refuted"),
        (r"\sqrt{2} \approx 1.41", "tested"),
        (r"\pi \approx 3", "tested"),
        (r"1.96 \cdot 0.33 = 0.653", "tested"),
        (r"0.01 / 0.06 = 0.176", "refuted"),
        (r"\log 8 = 3", "proved"),
        ("(1 + i)^2 = 2i", "proved"),
        ("2^{40} = 10^{13}", "refuted"),
        ("2^{10} = 10^3", "open"),
    ],
)
def test_worked_numbers(verdicts, step, verdict):
    assert verdicts(f"$$z = {step}$$") == verdict


@pytest.mark.parametrize(
    "text",
    [
        r"$$z = \sqrt{a^2 b^2} + a = ab + a$$",
        r"$$z = (\hat{y} + y)^2 = \hat{y}^2 + y^2$$",
        "$$z = (a + b) c = n c$$",
        r"$$z = \frac{3}{4} \times 100 = 75\%$$",
        "$$n = 30.2 = 31$$",
        r"Work in $\mathbb{Z}_5$. Here is a power. $$z = 8 = 3$$",
        "$$z = y^2 - 2yf + f^2 = 1 - 2yf + f^2$$",
        r"Since $w$ is a cube root of unity, $$z = w^3 w + w^2 = w + w^2$$",
        "To first order in $h$, $$z = 1 + 2h + h^2 = 1 + 2h$$",
        r"$$z = \|w + y x\|^2 = \|w\|^2 + 2 y w^\top x + \|x\|^2$$",
        "Let $u = x^3$. Then $$du = 3x^2 dx$$",
        r"Assume $h(m) \le m + d$. Then $$z \le h(m) \le m - d$$",
        "Subtracting gives $0 = 1$.",
        "A common mistake is $$z = (a-b)^2 = a^2 + 2ab + b^2$$",
        "For one example, $$A = 2x + 3y$$ For another, $$A = 2x - 3y$$",
    ],
)
def test_an_innocent_failure_is_no_finding(verdicts, text):
    assert set(verdicts(text).split()) <= {"open"}


def test_a_finding_must_survive_each_reading(verdicts):
    assert verdicts(r"$$z = \log a b + c = c + b \log a$$") == "proved"


def test_the_repair_is_the_edit_that_the_reason_speaks_of(check, checker):
    checker.options = replace(checker.options, repairs=True)
    (result,) = check(r"$$z = \frac{d}{dm} \frac{(x - m)^2}{2 s} = \frac{m - x}{2 s}$$")
    assert "One small edit" in result.reason
    assert result.repair.summary == "insert `2`"
    assert check(f"<!-- role: claim -->\n$${result.repair.read}$$")[0].verdict == "proved"


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (r"Recall: $\cos(t) = \frac12 (e^{it} + e^{@it})$.", "", "-"),
        (r"It is small because $2 - (1 - q)/3 @ (2 - 2q)/3 = 1 + q$.", "+", "-"),
        (r"This requires the identities $j \binom{m}{j} = m \binom{m-1}{@}$ and no more.", "j", "j-1"),
        (r"Then $$w = \lim_{s \to 0} \frac{s}{s + v^2} = @.$$", "1", "0"),
        (r"Then $$h''(t) = \lim_{d \to 0} \frac{h(t + d) - 2 h(t) + h(t - d)}{@}.$$", "d", "d^2"),
        (
            r"Let $u(s) = h(s \vec a)$. So $$z = 3 u(1) + h(2 \vec a) = 3 @(\vec a) + h(2 \vec a).$$",
            "u",
            "h",
        ),
        ("{$$}\nz = (a - b)^2 = a^2 @ 2 a b + b^2\n{/$$}", "+", "-"),
    ],
)
def test_a_slip_outside_a_chain_of_rows(verdicts, text, wrong, right):
    assert "suspect" in verdicts(text.replace("@", wrong))
    assert "suspect" not in verdicts(text.replace("@", right))


def test_what_is_assumed_like_so_is_no_claim(verdicts):
    assert "suspect" not in verdicts(
        r"We assume a centred map like so: $$\psi(a) = \psi(a) - \frac1n \sum_{r=1}^n \psi(r)$$"
    )


def test_a_later_copy_of_a_step_does_not_confirm_it(verdicts):
    assert (
        "proved" not in verdicts(r"Then $$u + v^2 = w^3 + 1,$$ since $u + v^2 = w^3 + 1$ implies the rest.").split()[:1]
    )


def test_the_later_rows_of_a_display_are_no_reasons_for_the_earlier(verdicts):
    rows = r"0 &\le u^3 + v \le 1 \\ 0 &\le 2 u^3 + 2 v \le 2"
    assert (
        verdicts(rf"Because the range is small, we see: $$\begin{{aligned}}{rows}\end{{aligned}}$$").split()[0]
        == "open"
    )


@pytest.mark.parametrize("name", ["g(t)", "s", "a_k"])
def test_what_has_an_imaginary_part_is_not_real(verdicts, name):
    step = (
        r"$$y = \sum_{k=1}^n k + \mathrm{Re}(@) + \mathrm{Im}(@) = \sum_{k=1}^n k + \mathrm{Re}(@) # \mathrm{Im}(@)$$"
    )
    assert verdicts(step.replace("@", name).replace("#", "+")) == "proved"
    assert verdicts(step.replace("@", name).replace("#", "-")) not in ("proved", "tested")


@pytest.mark.parametrize(("last", "verdict"), [("E[Y]^2", "proved"), ("E[Y]^3", "suspect"), (r"e^{E[Y]} + 1", "open")])
def test_a_value_that_both_sides_keep_hides_no_slip(verdicts, last, verdict):
    text = rf"A standard variable has $E[Y] = 0$. Now $$v = E[Y^2] - 2 E[Y]^2 + E[Y]^2 = E[Y^2] - {last}$$"
    assert verdicts(text).split()[-1] == verdict


@pytest.mark.parametrize(
    "text",
    [
        r"For $m = 1$, it is clear. For $m > 1$, we have $$z = 2 m + 1 = 3$$",
        r"Let $h(x) = (x - c)^2$. It is least at $x = c$. Now $$h'(x) = 2 (x - c)^3$$",
        "# One\n\nFor instance, the function $h(x) = |x|$ has a kink.\n\n# Two\n\n$$z = h(a) + h(-a) = 2 h(a)$$",
        r"$$z = \sum_{i=1}^n c_i \partial_i h(x) = \sum_{i=1}^n c_i^2 \partial_i h(x)$$",
        r"Let $\hat m = \hat g(s)$, a random variable. $$z = \mathrm{Var}(\hat m) = \sqrt{E[(\hat m - E[\hat m])^2]}$$",
        r"$$z = v^\top a^\top b v \ge \lambda_{\max}(a^\top b) \|v\|^2$$",
        r"A centred variable has $E[Y] = 0$. In general, $$\mathrm{Var}(Y) = E[Y^2] - E[Y]^3$$",
        r"Let $U, V$ be random variables. $$z = P(h(U) \ne V) = 1 + P(h(U) = V)$$",
    ],
)
def test_a_step_that_holds_only_where_it_says_nothing_is_not_confirmed(verdicts, text):
    assert verdicts(text).split()[-1] not in ("proved", "tested")


@pytest.mark.parametrize("index", [r"2 \cdot k", r"k \times 2", "2 * k", r"2 \cdot k + 1 - 1"])
def test_a_dot_beside_a_number_in_an_index_multiplies(verdicts, index):
    assert verdicts(rf"$$z = \sum_{{k=1}}^n c_{{{index}}} = \sum_{{k=1}}^n c_{{k + k}}$$") == "proved"
