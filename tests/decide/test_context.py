import pytest

from verify.decide.documents import explain

STEP = "$$y = 2q + 2p = 2$$"


def test_an_earlier_equation_is_used_and_listed(check):
    (result,) = check("Let $q = 1 - p$.\n\n" + STEP)
    assert result.verdict == "proved"
    assert [(given.text, given.line) for given in result.givens if given.line] == [("q = 1-p", 1)]


def test_without_it_the_reason_names_what_is_missing(check):
    (result,) = check(STEP)
    assert result.verdict == "open"
    assert "Only one side has p" in result.reason


def test_a_where_clause_holds_for_what_precedes_it(verdicts):
    assert verdicts(STEP + "\nwhere $q = 1 - p$.") == "proved"
    assert verdicts(STEP + "\nNow let $q = 1 - p$.") == "open"


def test_a_name_takes_its_latest_meaning(verdicts):
    assert verdicts("Let $q = 1 - p$. Now let $q = p^2$.\n\n" + STEP) == "open"


def test_an_assumption_ends_with_its_section(verdicts):
    assert verdicts("# A\nAssume $p + q = 1$.\n## B\n" + STEP) == "proved"
    assert verdicts("# A\nAssume $p + q = 1$.\n# B\n" + STEP) == "open"


def test_a_passing_value_proves_nothing(verdicts):
    assert "proved" not in verdicts("Try it at $t = 0$.\n\nNext, $$y = a + t^2 = a + t^3.$$")


def test_a_cited_law_holds_for_other_letters(verdicts):
    law = r"Recall that $$g(u + v) = g(u) g(v) \tag{3}$$ "
    assert verdicts(law + r"So $$z = c \, g(a + b) \overset{(3)}{=} c \, g(a) g(b)$$") == "open proved"


def test_a_proof_may_not_use_its_theorem(verdicts):
    theorem = "**Theorem.** We have $$h(a) + h(b) = h(c) \\tag{1}$$\n\n"
    step = r"$$z = 2h(a) + 2h(b) \overset{(1)}{=} 2h(c)$$"
    assert verdicts(theorem + "**Proof.** " + step) == "open open"
    assert verdicts(theorem + "# Uses\n" + step) == "open proved"


def test_a_failed_step_is_not_used(verdicts):
    step = "$$y = (a-b)^2 + c = a^2 + 2ab + b^2 + c$$\n\n"
    assert verdicts(step + step.replace("y", "z")) == "suspect open"


def test_nor_when_another_section_cites_it(verdicts):
    wrong = r"$$(a-b)^2 + c = a^2 + 2ab + b^2 + c \tag{1}$$"
    assert (
        verdicts(wrong + "\n# Later\n" + r"$$z = (a-b)^2 + c \overset{(1)}{=} c + a^2 + 2ab + b^2$$") == "suspect open"
    )


@pytest.mark.parametrize(
    ("prose", "step"),
    [
        ("Let $x$ be a positive number.", "|x| + x = 2x"),
        ("For all $t > 1$:", r"t^3 + t \ge t^2 + 1"),
        ("Here $X$ and $Y$ are independent random variables.", "E[XY] = E[X]E[Y]"),
        ("Let $X$ be a random variable with mean $m$.", "E[X] + m = 2m"),
        ("Take a symmetric matrix $A$.", r"A + A^\top = 2A"),
    ],
)
def test_a_hypothesis_in_words(verdicts, prose, step):
    assert verdicts(f"{prose} $$z = {step}$$") == "proved"
    assert verdicts(f"$$z = {step}$$") in ("open", "suspect")


def test_what_the_prose_calls_a_matrix_does_not_commute(verdicts):
    assert verdicts(r"Let $A$ and $B$ be $n \times n$ matrices. Then $$AB + A = BA + A$$") != "proved"


def test_nor_when_its_shapes_do_not_fit(verdicts):
    page = r"Let $A$ be an $n \times p$ matrix and $B$ a $p \times q$ matrix. Then $$z = AB + AB = 2BA$$"
    assert verdicts(page) in ("open", "suspect")


@pytest.mark.parametrize("claim", ["E[XY] = E[X]E[Y]", r"(AB)^\top = A^\top B^\top"])
def test_forgotten_givens_confirm_nothing(verdicts, claim):
    assert verdicts(f"$${claim}$$") in ("open", "suspect")


def test_a_stated_claim_uses_the_definitions_before_it(verdicts):
    page = "<!-- role: definition -->\n$$f(x) = x^2$$\n$$c := 3$$\n<!-- role: claim -->\n$$f(c) = {}$$"
    assert verdicts(page.format(9)) == "proved"
    assert verdicts(page.format(6)) == "refuted"


def test_a_stated_claim_is_not_refuted_against_its_prose(verdicts):
    claim = "\n<!-- role: claim -->\n$$|x| = x$$"
    assert verdicts(claim) == "refuted"
    assert verdicts("Let $x > 0$." + claim) == "proved"


def test_explain_shows_the_context_and_the_trials(checker):
    account = explain("notes.md", f"Let $q = 1 - p$.\n\n{STEP}".encode(), 3, checker)
    assert "context  q = 1-p   (cited, line 1)" in account
    assert "role     definition" in account
    assert "proved   2(1 - p) + 2p = 2" in account


def test_a_solved_equation_proves_nothing_later(verdicts):
    first = "# One\n$$\\sqrt{x + 6} = x$$\n"
    second = r"$$\begin{aligned} -3x &> 9 \\ x &> -3 \end{aligned}$$"
    assert "proved" not in verdicts(first + second)
    assert "proved" not in verdicts(first + "# Two\n" + second)


def test_otherwise_ends_a_case(verdicts):
    step = "$$z = |a| + a = 2a$$"
    assert verdicts("If $a > 0$ then " + step) == "proved"
    assert verdicts("If $a > 0$ then all is well. Otherwise, " + step) != "proved"


def test_letters_that_do_not_commute(verdicts):
    step = "$$z = PQ + QP = 2PQ$$"
    assert verdicts(step) == "proved"
    assert verdicts("The operators $P$ and $Q$ do not commute.\n\n" + step) != "proved"


@pytest.mark.parametrize(
    ("prose", "step"),
    [
        ("The variable $B$ takes only the values 0 and 1.", "E[B^2] + 1 = E[B] + 1"),
        ("Let $U$ and $V$ be uncorrelated random variables.", "Var(U + V) = Var(U) + Var(V)"),
        (r"Let $Y_1, \dots, Y_m$ be i.i.d. with mean $a$.", r"\sum_{j=1}^m E[Y_j] = m a"),
        (r"Let $Y_1, \dots, Y_m$ be i.i.d.", r"Var(\sum_{j=1}^m Y_j) = \sum_{j=1}^m Var(Y_j)"),
        ("Take $X$ and $Y$ with means $a$ and $b$.", "E[X - Y] = a - b"),
        ("The noise $Z$ has zero mean and unit variance.", "E[Z] + Var(Z) = 1"),
        ("Let $T$ be exponentially distributed with rate $r$.", "E[T^2] = 2/r^2"),
        ("Let $u$ be a unit vector.", r"u^\top u + 1 = 2"),
        (r"Suppose $|x - 1| < d \le 1$.", r"|x + 1| \cdot |x - 1| \le 3 |x - 1|"),
    ],
)
def test_a_step_that_needs_its_prose(verdicts, prose, step):
    assert verdicts(f"{prose}\n\nNext, $$z = {step}$$") in ("proved", "tested")
    assert verdicts(f"$$z = {step}$$") in ("open", "suspect")


def test_a_law_ends_with_its_subsection(verdicts):
    page = "# Notes\n## One\nHere $B$ takes the values 0 and 1.\n## Two\n$$z = E[B^2] + 1 = E[B] + 1$$"
    assert verdicts(page) != "proved"


def test_a_limit_is_no_condition(verdicts):
    assert verdicts(r"Let $a \to b$. Then $$z = |a + b| = |a - b|$$") in ("open", "suspect")


def test_a_recurrence_proves_nothing_as_a_product(verdicts):
    assert verdicts("Let $T(n) = 2T(n/2) + n$. Then $$z = 2(2T(n/4) + n/2) + n = 4T(n/4) + 3n$$") != "proved"


def test_an_update_is_an_equation_if_it_counts_its_steps(verdicts):
    assert verdicts("The update is $x_{t+1} = x_t - g$. Then $$z = x_{t+1} + g = x_t$$") == "proved"
    assert verdicts("The update is $x = x - g$. Then $$z = x + g = x$$") != "proved"


@pytest.mark.parametrize(
    ("step", "wrong", "right"),
    [
        (r"\mathbf{a}^\top \mathbf{b} + 2 \sum_k a_k b_k = @ \sum_k a_k b_k", "2", "3"),
        (r"\sum_k (r_k + c) = \sum_k r_k @ K c", "-", "+"),
        (r"E[(X - \mu_X)^2] = E[X^2] @ \mu_X^2", "+", "-"),
    ],
)
def test_shorthand(verdicts, step, wrong, right):
    assert verdicts(f"$$z = {step.replace('@', right)}$$") == "proved"
    assert verdicts(f"$$z = {step.replace('@', wrong)}$$") == "suspect"


def test_an_index_in_an_exponent_is_not_the_imaginary_unit(verdicts):
    assert verdicts("$$z = e^{a_i} e^{-b_i} = e^{a_i - b_i}$$") == "proved"


def test_among_many_givens_a_step_gets_its_own(check):
    givens = "".join(f"<!-- given: a_{{{k}}} > b_{{{k}}} -->\n" for k in range(300))
    (result,) = check(givens + "<!-- given: b_{7} > 0 -->\n<!-- role: claim -->\n$$|a_{7}| = a_{7}$$")
    assert (result.verdict, len(result.givens)) == ("proved", 2)
    (result,) = check(givens + "<!-- role: claim -->\n$$|a_i| = a_i$$")
    assert (result.verdict, "more than 200" in result.reason) == ("open", True)
