"""Worked solutions. Each right one stands beside a twin with one slip."""

import pytest


def displays(*rows):
    return "\n" + "\n".join(f"$${row}$$" for row in rows) + "\n"


def findings(results):
    return [result.place.line for result in results if result.verdict.is_finding]


MATRIX = r"\begin{pmatrix} %s \end{pmatrix}"
START = MATRIX % r"1 & 3 \\ 2 & 7"


@pytest.mark.parametrize(
    ("text", "right", "wrong", "line"),
    [
        ("Solve $5t - 4 = 16$." + displays("5t = 20", "t = @"), "4", "3", 3),
        (
            "Solve $y^2 = 7y$." + displays("y(y - 7) = 0") + "So the solutions are @.",
            "$y = 0$ or $y = 7$",
            "$y = 7$",
            3,
        ),
        (
            r"Solve $\sqrt{y + 12} = y$." + displays("y + 12 = y^2") + "The answer is $y = 4@$.",
            "",
            r"\text{ or } y = -3",
            3,
        ),
        ("Solve $1 < 3 - 2z < 9$." + displays("-2 < -2z < 6", "@"), "-3 < z < 1", "-1 < z < 3", 3),
        ("Solve $4w + 1 = 13$." + displays(r"4w = 12 \to w = @"), "3", "4", 2),
        ("Take\n$$3(k + 2) - k$$\nCollecting terms:\n$$2k + @$$", "6", "2", 4),
        (displays(r"\frac{5}{7} \approx @"), "0.714", "0.741", 2),
        (displays(r"\frac{3}{8} = @\%"), "37.5", "35.7", 2),
        (displays(r"15 \text{ m} + 7 \text{ m} = @ \text{ m}"), "22", "23", 2),
        (displays("1011_2 = @_{10}"), "11", "13", 2),
        (displays(START + r"\xrightarrow{R_2 \to R_2 - 2R_1}" + MATRIX % r"1 & 3 \\ 0 & @"), "1", "4", 2),
        ("Let $M = " + MATRIX % r"2 & 1 \\ 1 & 2" + "$.\nThe eigenvalues are $1$ and $@$.", "3", "4", 2),
        (displays(r"(1, 2, 0) \times (0, 1, 1) = (2, @, 1)"), "-1", "1", 2),
        ("Let $q(x) = x^3 - 8$.\nThen $@$ is a root of $q$.", "2", "-2", 2),
        ("Now $84$ is divisible by $@$.", "7", "8", 1),
        (displays(r"y = x^2 e^x", "y' = @x e^x + x^2 e^x"), "2", "3", 3),
        ("Let $b_1 = 2$ and $b_{n+1} = 3 b_n - 1$. Then" + displays("b_3 = @"), "14", "15", 2),
        (displays(r"\int_0^3 2x (x^2 + 1)^2 \, dx = \int_1^{@} u^2 \, du"), "10", "3", 2),
        ("In all there are 14 + 9 + 6 = @ seats.", "29", "28", 1),
    ],
)
def test_a_slip_is_found_on_its_line(check, text, right, wrong, line):
    sound = check(text.replace("@", right))
    assert findings(sound) == []
    assert any(result.verdict.is_confirmed and result.place.line == line for result in sound)
    assert findings(check(text.replace("@", wrong))) == [line]


def test_a_lost_root_and_a_kept_one_are_named(check):
    lost = check("Solve $y^2 = 7y$." + displays("y(y - 7) = 0") + "So the solution is $y = 7$.")[-1]
    kept = check(r"Solve $\sqrt{y + 12} = y$." + displays("y + 12 = y^2") + "So $y = 4$ or $y = -3$.")[-1]
    assert lost.reason == "It loses the solution y = 0 of line 1."
    assert kept.reason == "It has the solution y = -3, which line 1 has not."


def test_a_slip_that_is_carried_on_is_reported_once(check):
    results = check("Solve $5t - 4 = 16$." + displays("5t = 10", "t = 2"))
    assert findings(results) == [2]
    assert results[-1].extra["carried"]
    assert "line 2" in results[-1].reason


@pytest.mark.parametrize(
    "text",
    [
        displays("(u - 2)(u + 5) = 0") + "Set each factor to zero:" + displays(r"u - 2 = 0 \to u = 2", "u + 5 = 0"),
        displays("p q (p - q) = 0") + "Thus $p = 0$, $q = 0$, or $p - q = 0$.",
        "Let $v = s^2 + s$. Our equation becomes $v = 6$.",
        "We get $6 r^2 h = 18 r^2$, which simplifies to $h = 3$.",
        r"Thus $\alpha + 50^\circ = 90^\circ$, so $\alpha = 40$.",
        "Let $r$ be a root, so $r^2 = r + 1$. Then" + displays("r^3 = r^2 + r = (r + 1) + r"),
        r"Solve $\sqrt{y + 12} = y$." + displays("y + 12 = y^2", r"y = 4 \text{ or } y = -3") + "We reject $y = -3$.",
        displays("a + b = 10", "a - b = 2"),
    ],
)
def test_what_is_no_move_stays_quiet(check, text):
    assert findings(check(text)) == []
