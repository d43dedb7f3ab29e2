import pytest


@pytest.mark.parametrize(
    "text",
    [
        "$$f(x) = x^2 + 1$$",
        r"$$(a+b)^2 \triangleq a^2 + b^2$$",
        "Assume that $$(a-b)^2 = a^2 + 2ab + b^2.$$",
        "We solve $$x^2 + 2x = 3x + 1.$$",
        r"$$w \leftarrow w - \eta w$$",
        "Take $n = 3$ and $x > 0$.",
        "<!-- role: skip -->\n$$1 + 1 = 3$$",
    ],
)
def test_a_relation_that_is_no_claim_has_no_record(verdicts, text):
    assert verdicts(text) == ""


def test_a_cue_ends_with_its_clause(verdicts):
    assert verdicts("With $c = 2b$, $$(a+b)^2 = a^2 + ac + b^2$$") == "proved"


def test_a_chain_goes_on_after_its_definition(verdicts):
    assert verdicts("$$s := (a+b)^2 = a^2 + 2ab + b^2$$") == "proved"


def test_successive_equations_follow_from_each_other(check):
    solution = "Solve\n$$\\begin{aligned}\n3x + 2a &= 5x - 4a \\\\\n2x &= 6a \\\\\nx &= 3a\n\\end{aligned}$$"
    assert [(r.place.line, r.verdict) for r in check(solution)] == [(4, "proved"), (5, "proved")]


def test_a_wrong_move_between_equations(verdicts):
    assert verdicts(r"Solve $$3x + 2a = 5x - b \implies 2x = 2a - b$$") == "suspect"


@pytest.mark.parametrize(("first", "wrong", "right"), [("2x = 6", "x = 4", "x = 3"), ("-3x > 9", "x > -3", "x < -3")])
def test_the_last_move_of_a_solution(verdicts, first, wrong, right):
    assert verdicts(rf"Solve \begin{{gather}} {first} \\ {wrong} \end{{gather}}") == "suspect"
    assert verdicts(rf"Solve \begin{{gather}} {first} \\ {right} \end{{gather}}") == "proved"


def test_a_list_of_definitions_is_no_solution(verdicts):
    assert verdicts(r"$$\begin{aligned} u &= a + b \\ v &= a - b \end{aligned}$$") == ""


def test_the_parameters_of_a_law_are_steps(verdicts):
    assert verdicts(r"$$Y \sim N(0, (a+b)^2 - 2ab) \sim N(0, a^2 + b^2)$$") == "proved"


def test_an_unreadable_member_spares_the_rest_of_its_chain(verdicts):
    assert verdicts(r"$$y = 2x + x = 3x = \frac{x}{} + $$") == "proved open"


def test_a_step_stands_at_its_sign_and_spans_its_members(check):
    (result,) = check("\\begin{align}\n(a+b)\n(a-b)\n&= a^2\n- b^2\n\\end{align}", "notes.tex")
    assert (result.place.line, result.place.column, result.place.span) == (4, 2, (2, 5))


def test_the_cases_of_a_solution_are_one_equation(verdicts):
    solution = r"Solve $$x^2 - 5x + 6 = 0 \implies x = 2 \text{ or } x = @$$"
    assert verdicts(solution.replace("@", "3")) == "proved"
    assert verdicts(solution.replace("@", "-3")) == "suspect"


def test_neither_case_is_a_fact(verdicts):
    assert "proved" not in verdicts(r"Let $a = 2b \text{ or } a = 3b$. Then $$z = a + b = 3b$$")
