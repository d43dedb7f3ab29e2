"""What the rest of a chain, or the proof of a theorem, shows of a step."""

import pytest


def theorem(statement, proof):
    return (
        "\\begin{document}\n\\begin{lemma}\nFor the iterates above,\n\\[ " + statement + " \\]\n\\end{lemma}\n"
        "\\begin{proof}\n\\begin{align*}\n" + proof + "\n\\end{align*}\n\\end{proof}\n\\end{document}\n"
    )


def chain(*rows):
    return "We have\n\n$$\n\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}\n$$\n"


def test_a_theorem_rests_on_the_links_that_stay_open(check):
    stated, *_ = check(theorem(r"R_n \le 4 M \sqrt{n}", r"R_n &\le 2 S_n \\ &\le 4 M \sqrt{n}"), "paper.tex")
    assert stated.verdict == "open"
    assert "on the condition of" in stated.reason


def test_a_constant_that_the_proof_does_not_reach_is_a_finding(check):
    stated, *_ = check(theorem(r"R_n \le 3 M \sqrt{n}", r"R_n &\le 2 S_n \\ &\le 4 M \sqrt{n}"), "paper.tex")
    assert stated.verdict == "suspect"
    assert "another constant or rate" in stated.reason


def test_a_weaker_statement_is_no_finding(verdicts):
    text = theorem(r"R_n \le 5 C \sqrt{n}", r"R_n &\le 2 S_n \\ &\le 4 C \sqrt{n}")
    assert "suspect" not in verdicts(text, "paper.tex")


def test_a_proof_about_copies_does_not_end_in_the_same_letters(verdicts):
    text = theorem(r"R \le d(X, Y) + 2 h(X)", r"R &\le 2 S \\ &\le d(X', Y') + 2 h(X')")
    assert "suspect" not in verdicts(text, "paper.tex")


def test_a_chain_that_points_both_ways_proves_nothing(check):
    rows = r"Q(u) &\le A(u) + B(u)", r"&\le 2 G(u)", r"&\ge W(u)"
    assert [one.verdict for one in check(chain(*rows))] == ["open", "open", "suspect"]
    assert all(one.verdict == "open" for one in check(chain(*rows).replace(r"\ge", r"\le")))


def test_a_mark_that_changes_and_changes_back_is_a_slip(verdicts):
    shared = r"\frac{\alpha_n \kappa(s) # \beta_n \rho(s)}{1 + \gamma_n \tau(s)} + \omega(s) \xi_n"
    rows = [r"V(s) &= U(s) + " + shared, r"&\le P(s) + " + shared, r"&\le K(s) + " + shared]
    assert "suspect" not in verdicts(chain(*(row.replace("#", "+") for row in rows)))
    assert "suspect" in verdicts(chain(*(row.replace("#", sign) for row, sign in zip(rows, "+-+", strict=True))))


def test_integrals_are_taken_in_either_order_as_a_guess(check):
    rows = (
        r"I &= \int_0^1 g(s) \int_0^\infty h(s, t) \, dt \, ds",
        r"&= \int_0^\infty \int_0^1 g(s) h(s, t) \, ds \, dt",
    )
    assert check(chain(*rows))[-1].verdict == "proved"
    assert check(chain(*rows).replace("g(s) h", "g(t) h"))[-1].verdict != "proved"


def test_a_name_has_the_sign_of_its_definition(check):
    page = "Define $D := \\|u - v\\|$ for $u, v \\in \\mathbb{R}^n$.\n\n" + chain(r"T &= a - 3 D", r"&\le a")
    assert check(page)[-1].verdict == "proved"


@pytest.mark.parametrize(("intercept", "is_confirmed"), [("w_0", True), ("2 w_0", False)])
def test_a_vector_is_the_list_that_the_page_gave(check, intercept, is_confirmed):
    lists = r"Let $z = \begin{bmatrix} 1 \\ z_1 \\ z_2 \\ \vdots \\ z_d \end{bmatrix}$"
    lists += r" and $w = (w_0, w_1, \dots, w_d)^\top$."
    page = lists + "\n\n" + chain(r"h &= z^\top w", "&= " + intercept + r" + w_1 z_1 + w_2 z_2 + \cdots + w_d z_d")
    assert check(page)[-1].verdict.is_confirmed is is_confirmed


def test_a_vector_is_the_column_of_its_members(check):
    page = (
        r"Let $z = (1, z_1, \dots, z_d)^\top$."
        + "\n\n"
        + chain(r"h &= z^\top w", r"&= w_0 + w_1 z_1 + \cdots + w_d z_d")
    )
    assert check(page)[-1].verdict == "proved"
    assert not check(page.replace("(1,", "(2,"))[-1].verdict.is_confirmed


@pytest.mark.parametrize("total", [r"w_0^2 + w_1^2 z_1 + \cdots + w_d^2 z_d", r"w_d + w_{d-1} z_1 + \cdots + w_0 z_d"])
def test_a_vector_is_not_made_to_fit_the_step(check, total):
    page = r"Let $z = (1, z_1, \dots, z_d)^\top$." + "\n\n" + chain(r"h &= z^\top w", "&= " + total)
    assert not check(page)[-1].verdict.is_confirmed


def test_the_target_of_a_bias_is_not_taken_from_the_step(check):
    page = chain(r"R &= E[(T - \sigma)^2]", r"&= \operatorname{Var}(T) + \operatorname{Bias}(T)^2")
    assert not check(r"Let $T$ be a random variable that estimates $\theta$. " + page)[-1].verdict.is_confirmed


def test_a_false_equation_after_substituting_confirms_no_rewriting_of_it(verdicts):
    page = "Substituting the sums,\n\n$$(a + a)^2 = (a + b)(a + b).$$\n\nThen\n\n$$(a + a)^2 = a^2 + 2ab + b^2.$$\n"
    assert "proved" not in verdicts(page)


def test_a_link_that_was_never_tried_is_not_called_miscopied(verdicts):
    page = r"Substitute $t = 1$: $$1^4 + c \cdot 1^3 - d \cdot 1^2 + c \cdot 1 + 1 = 1 + c - d + c + 1 = 2 + 2c - d$$"
    assert "suspect" not in verdicts(page)


@pytest.mark.parametrize(("last", "verdict"), [("s q^2", "proved"), ("q^2", "open")])
def test_earlier_inequalities_are_combined(verdicts, last, verdict):
    text = (
        rf"Let $s > 0$. Suppose that $$y \le p + s z$$ and that $$z \le q^2.$$ Together they give $$y \le p + {last}.$$"
    )
    assert verdicts(text).split()[-1] == verdict


@pytest.mark.parametrize(("bound", "verdict"), [("n B^2", "proved"), ("n B", "open")])
def test_a_bound_at_each_index_is_added_up(verdicts, bound, verdict):
    text = rf"Assume that $\|v_k\| \le B$ for all $k$. Then $$\sum_{{k=1}}^n \|v_k\|^2 \le {bound}.$$"
    assert verdicts(text).split()[-1] == verdict


@pytest.mark.parametrize(("power", "is_right"), [("n", True), ("n + 1", False)])
def test_a_recurrence_of_the_page_is_unrolled(check, power, is_right):
    text = rf"Let $c_{{k+1}} = \frac{{3 c_k}}{{k + 1}}$. Then we have $$c_n = \frac{{3^{{{power}}}}}{{n!}} c_0.$$"
    assert check(text)[-1].verdict.is_confirmed is is_right


def test_sides_that_differ_by_a_constant_factor_are_a_finding(check):
    *_, last = check(chain(r"E &= \sqrt{\frac{a \log b}{3}} + 2 \sqrt{\frac{a \log b}{3}}", r"&= \sqrt{a \log b}"))
    assert last.verdict == "suspect"


def test_a_word_in_a_last_column_is_no_factor(verdicts):
    assert (
        verdicts(chain(r"(a + 1)^2 - 1 &= a^2 + 2a &\text{Expand}", r"&= a (a + 2) &\text{Factor}")) == "proved proved"
    )


def test_a_sign_may_justify_an_inequality_that_holds_turned_for_all(check):
    text = r"Assume that $c > 0$. Then $$\inf_{h > 0} \left(\frac{c^2}{h} + 9 h\right) \le 6 c.$$"
    assert not check(text)[-1].verdict.is_finding


def test_a_name_that_is_given_a_new_value_is_no_slip(check):
    results = check(r"We centre the features like so: $$\phi(x_i) = \phi(x_i) - \frac{1}{n} \sum_{j=1}^n \phi(x_j)$$")
    assert not any(result.verdict.is_finding for result in results)


def test_cases_that_never_apply_test_nothing(check):
    rows = r"G &= \sum_{j : c_j = k} \frac{x_j}{s^2}", r"&= \sum_{j : c_j = k} \frac{x_j}{s^3}"
    assert not check(chain(*rows))[-1].verdict.is_confirmed


def test_a_missing_root_is_a_slip(check):
    rows = r"w &= 2 \sqrt{a} \sqrt{a + 3 b}", r"&= 2 \sqrt{a} (a + 3 b)"
    assert check(chain(*rows))[-1].verdict == "suspect"


@pytest.mark.parametrize(("sign", "is_right"), [("-", True), ("+", False)])
def test_a_derivative_at_an_estimate_is_no_derivative_of_a_constant(check, sign, is_right):
    slope = r"\frac{\partial \ell(\hat\theta)}{\partial \theta}"
    rows = rf"S &= ({slope} - 1)^2", rf"&= ({slope})^2 {sign} 2 {slope} + 1"
    assert check(chain(*rows))[-1].verdict.is_confirmed is is_right
