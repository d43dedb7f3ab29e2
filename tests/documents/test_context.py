import pytest

from verify.documents import explain

STEP = "$$y = 2q + 2p = 2$$"


def test_an_earlier_equation_is_used_and_listed(check):
    (result,) = check("Let $q = 1 - p$.\n\n" + STEP)
    assert result.verdict == "proved"
    assert [(given.text, given.line) for given in result.givens if given.line] == [("q = 1-p", 1)]


def test_without_it_the_reason_names_a_given(check):
    (result,) = check(STEP)
    assert result.verdict == "open"
    assert "`given: p := …`" in result.reason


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
    assert verdicts(step + step.replace("y", "z")) == "suspect suspect"


def test_nor_when_another_section_cites_it(verdicts):
    wrong = r"$$(a-b)^2 + c = a^2 + 2ab + b^2 + c \tag{1}$$"
    assert (
        verdicts(wrong + "\n# Later\n" + r"$$z = (a-b)^2 + c \overset{(1)}{=} c + a^2 + 2ab + b^2$$")
        == "suspect suspect"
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
