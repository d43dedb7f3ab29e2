import pytest

from verify.syntax.chains import chains
from verify.syntax.layout import Form, free_in, lines_of, parse, text_of, walk
from verify.syntax.tokens import Token, tokenize, untokenize


def test_tokens_keep_their_places():
    tokens = tokenize("a % note\n  \\le b", line=7, column=3)
    places = [("a", 7, 3, (7, 4)), (r"\le", 8, 3, (8, 6)), ("b", 8, 7, (8, 8))]
    assert [token for token in tokens if token.text != " "] == places


def test_a_letter_does_not_run_into_a_command():
    assert untokenize([Token(r"\pi"), Token("x"), Token(r"\{"), Token("y")]) == r"\pi x\{y"


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("x² − 2β ≤ ½", r"x^2 - 2\beta \le \frac{1}{2}"),
        ("‖𝐱‖₂ ≥ √2\u00a0·\u200bβ̂", r"\|\mathbf{x}\|_2 \ge \sqrt{2} \cdot \hat\beta"),
        ("A⁻¹ ∈ ℝⁿ", r"A^{-1} \in \mathbb{R}^n"),
        (r"\left( a \Big[ b \Big] \right)", "(a[b])"),
        (r"\left( a \right. \left. + b \right)", "(a + b)"),
        (r"\tfrac12 {n \choose k} {a \over b}", r"\frac{1}{2} \binom{n}{k} \frac{a}{b}"),
        (r"\operatorname{Tr}(A) + \text{tr}(A) + tr(A)", r"\mathrm{tr}(A) + \mathrm{tr}(A) + \mathrm{tr}(A)"),
        (r"\boldsymbol{\hat x} + \hat{\bm{x}} + {\bf x}", r"\hat{\mathbf{x}} + \hat{\mathbf{x}} + \mathbf{x}"),
        (r"\hat{\beta_1} {x_i}^2", r"\hat{\beta}_1 x_i^2"),
        (r"a \textcolor{red}{- b} + \underbrace{c}_{\text{small}} \hphantom{+ d}", "a - b + c"),
        (r"\underset{x}{\operatorname{arg\,max}} + \arg\max_x", r"\argmax_x + \argmax_x"),
        (r"f^{\prime\prime}", "f''"),
        (r"\left(\begin{array}{c} a \end{array}\right) \not= ...", r"(\begin{matrix} a \end{matrix}) \ne \dots"),
        ("|a|b|c|", r"\lvert a \rvert b \lvert c \rvert"),
        ("|x - 2|y||", r"\lvert x - 2 \lvert y \rvert \rvert"),
        ("||x| - |y||", r"\lvert \lvert x \rvert - \lvert y \rvert \rvert"),
        (r"||x||_2 + \left|\left|y\right|\right|", r"\lVert x \rVert_2 + \lVert y \rVert"),
        ("P(|X| > a | Y)", r"P(\lvert X \rvert > a \mid Y)"),
        (
            r"\left\{ \begin{array}{ll} 1 & \text{if $x$} \end{array} \right.",
            r"\begin{cases} 1 & \text{if} x \end{cases}",
        ),
    ],
)
def test_spellings_agree(written, plain):
    assert text_of(parse(written)) == text_of(parse(plain))
    assert all(node.form is not Form.BROKEN for node in walk(parse(written)))


@pytest.mark.parametrize(
    ("written", "reason"),
    [("(a + b", "no partner"), (r"\foo{x}", "unknown"), ("x^10", "add braces"), ("x^2^3", "twice"), ("{a", "never")],
)
def test_what_is_malformed_is_broken(written, reason):
    assert any(node.form is Form.BROKEN and reason in node.text for node in walk(parse(written)))


@pytest.mark.parametrize(
    ("written", "is_free"),
    [("b_i", True), (r"\sum_i b_i", False), (r"\sum_j b_{ij}", True), (r"\int_0^1 i \, di", False), ("a", False)],
)
def test_a_binder_hides_its_letter(written, is_free):
    assert free_in(parse(written), "i") == is_free


def outline(latex):
    return [(chain.lead, text_of(chain.row)) for chain in chains(tokenize(latex))]


def test_a_chain_runs_over_rows():
    display = r"""\begin{align*} a &= b \label{first} \\
        &\overset{\eqref{other}}{\le} c + \\ & \quad + d && \text{by convexity} \\
        &= e \; . \end{align*}"""
    (chain,) = chains(tokenize(display))
    assert [*map(text_of, chain.members)] == ["a", "b", "c+d", "e"]
    assert [(sign.token.line, sign.starts_row) for sign in chain.signs] == [(1, False), (2, True), (3, True)]
    assert (chain.signs[1].note, chain.labels, lines_of(chain.row)) == (r"\eqref{other}", ("first",), (1, 3))
    assert "by convexity" in chain.comments[0]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"a &= b \\ c &= d", [("", "a = b"), ("", "c = d")]),
        (r"a = b \quad \text{where} \; c > 0, \; d, e \in S", [("", "a = b"), ("where", "c > 0"), (",", r"d,e \in S")]),
        (r"a = b \Rightarrow c = d", [("", "a = b"), (r"\implies", "c = d")]),
        (r"x_i = 0, \quad i = 1, \dots, n", [("", "x_i = 0"), (",", r"i = 1,\dots,n")]),
        (r"a &= b & c &= d", [("", "a = b"), ("", "c = d")]),
        (r"a = \sum_i & (b_i)", [("", r"a = \sum_i(b_i)")]),
        (r"a \le 1 \quad (\forall n)", [("", r"a \le 1"), (r"\forall", "n")]),
    ],
)
def test_a_display_splits_into_statements(latex, expected):
    assert outline(latex) == expected


def test_a_broken_member_leaves_the_others_whole():
    (chain,) = chains(tokenize("a = (b = c + d"))
    assert [*map(text_of, chain.members)] == ["a", "(b", "c+d"]
