import pytest
import sympy as sp

import verify

x, y, ab, e = sp.symbols("x y ab e")
k, n = sp.symbols("k n", integer=True, positive=True)
p, z = sp.Symbol("p", positive=True), sp.Symbol("z", complex=True)
A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
f = sp.Function("f")


def equal(left, right):
    return sp.Eq(left, right, evaluate=False)


def test_a_result_is_true_only_when_confirmed():
    assert verify.claim(r"\sqrt{x^2} = x", r"x \ge 0")
    assert not verify.claim(r"\sqrt{x^2} = x")
    assert not verify.claim("x = {")


def test_a_result_prints_and_displays_itself():
    step = verify.claim("2x = x^2")
    assert repr(step).startswith("refuted: ")
    assert "<math" in step._repr_html_()
    assert "<body" not in step._repr_html_()


@pytest.mark.parametrize(
    ("statement", "given", "holds"),
    [
        (equal(sp.sqrt(x**2), x), [], False),
        (equal(sp.sqrt(x**2), x), [x >= 0], True),
        (equal(sp.sqrt(x**2), x), [r"x \ge 0"], True),
        (r"|p| = p", [p < 5, p > 0], True),
        (equal(sp.sin(x) ** 2, 1 - sp.cos(x) ** 2), [], True),
        (equal(ab, sp.Symbol("a") * sp.Symbol("b")), [], False),
        (equal(e, sp.E), [], False),
        (equal(sp.Symbol("x", real=True), x), [], False),
        (equal(sp.Symbol("alpha_1") * sp.Symbol("rate") / sp.Symbol("x2"), 0), [], False),
        (equal(sp.exp(sp.I * x), sp.cos(x) + sp.I * sp.sin(x)), [], True),
        (equal(sp.conjugate(z), z), [], False),
        (equal((x + 0.1) * 10, sp.Mul(10, x + sp.Rational(1, 10), evaluate=False)), [], True),
        (equal(sp.Sum(k, (k, 1, n)), n * (n + 1) / 2), [], True),
        (equal(sp.Integral(x * y, (x, 0, 2)), 2 * y), [], True),
        (equal(sp.Derivative(f(x) ** 2, x), 2 * f(x) * f(x).diff(x)), [], True),
        (equal(sp.Limit(sp.Abs(x) / x, x, 0, "-"), -1), [], True),
        (equal(sp.Piecewise((x, x > 0), (-x, True)), sp.Abs(x)), [], True),
        (equal(A * B, B * A), [], False),
        (equal(sp.Transpose(A * B), B.T * A.T), [], True),
        (sp.Implies(x > 1, x**2 > 1), [], True),
    ],
)
def test_sympy_expressions(statement, given, holds):
    step = verify.claim(statement, given, options=verify.Options(repairs=False))
    assert step.verdict in (("proved", "tested") if holds else ("refuted",)), step.record()["statement"]


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        (sp.Eq(x, x), ValueError),
        (equal((-1) ** sp.Symbol("m", prime=True), -1), ValueError),
        (equal(sp.Symbol("q", commutative=False) * x, 1), ValueError),
        (equal(sp.besselj(0, x), 1), TypeError),
        (3, TypeError),
    ],
)
def test_what_would_change_its_meaning_is_refused(statement, error):
    with pytest.raises(error):
        verify.claim(statement)


def test_documents(tmp_path):
    text = "<!-- role: claim -->\n$$x + x = 2x = x^2$$\n"
    steps = verify.check_text(text)
    assert [step.verdict for step in steps] == ["proved", "refuted"]
    assert (bool(steps), steps.findings) == (False, (steps[1],))
    assert steps.summary in steps.render("html") + steps.render()
    with pytest.warns(UserWarning, match="gone.md"):
        assert not verify.check(tmp_path / "gone.md")


def test_a_blank_given_is_no_given_and_a_blank_claim_is_an_error():
    assert verify.claim("2x = x", [" "]).verdict == "refuted"
    with pytest.raises(ValueError, match="empty"):
        verify.claim(" ")
