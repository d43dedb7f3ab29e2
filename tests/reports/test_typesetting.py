import pytest

from verify.reports.html.typesetting import formula, given


@pytest.mark.parametrize(
    "latex",
    [
        r"\operatorname{tr}(A) < \sin x",
        r"x \in [0, 1)",
        r"\left(\frac{1}{2}\right)^{2} + \langle u, v \rangle + " * 30 + "1",
        r"\begin{pmatrix} f(a) & b \\ c & d \end{pmatrix}" * 20,
    ],
)
def test_a_formula_is_typeset(latex):
    assert "<math" in formula(latex)


@pytest.mark.parametrize(
    "latex", [r"\foo{x}", "(" * 100, r"\langle " * 100, "⟨" * 100, r"(\left.\right)" * 100, "{" * 999 + "}" * 999]
)
def test_what_the_converter_would_refuse_or_hang_on_is_shown_as_source(latex):
    assert formula(latex).startswith("<code>")


def test_a_guess_is_a_sentence_with_formulas_in_it():
    text = given(r"`\alpha` is a function")
    assert "α" in text
    assert text.endswith("</span> is a function")
