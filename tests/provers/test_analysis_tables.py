"""Each entry of the tables of sums and integrals is named by a proof, and agrees with the evaluator."""

import pytest

from verify.elaborate.statements import read_statement
from verify.provers import prove
from verify.search import Survey

POSITIVE = ["a > 0", "b > 0"]
USES = [
    ("the binomial theorem", [r"n \in \mathbb{N}"], r"\sum_{k=1}^n k \binom{n}{k} 2^k = 2n \cdot 3^{n-1}"),
    ("the exponential series", [], r"\sum_{k=2}^\infty \frac{x^k}{k!} = e^x - 1 - x"),
    (
        "the binomial series",
        [r"x \in (0, 1)", r"r \in \mathbb{N}"],
        r"\sum_{k=0}^\infty \binom{k+r}{k} x^k = (1-x)^{-r-1}",
    ),
    ("the binomial series", [r"x \in (0, 1)"], r"\sum_{k=1}^\infty \binom{a}{k} x^k = (1+x)^a - 1"),
    ("the series of sine and cosine", [], r"\sum_{k=1}^\infty \frac{(-1)^k x^{2k}}{(2k)!} = \cos x - 1"),
    (
        "the series of sine and cosine",
        [],
        r"\sum_{k=0}^\infty \frac{(k+1) x^{2k+1}}{(2k+1)!} = \frac{x\cosh x + \sinh x}{2}",
    ),
    ("the logarithmic series", [r"x \in (0, 1)"], r"\sum_{k=1}^\infty \frac{x^{k+1}}{k+1} = -\log(1-x) - x"),
    ("the arctangent series", [], r"\sum_{k=0}^\infty \frac{(-1)^k}{2k+1} = \frac{\pi}{4}"),
    ("the arctangent series", [], r"\sum_{k=0}^\infty \frac{4^{-k}}{2k+1} = \log 3"),
    ("the values of zeta", [], r"\sum_{k=1}^\infty \frac{1}{k^2 (k+1)} = \frac{\pi^2}{6} - 1"),
    ("the values of zeta", [], r"\sum_{k=1}^\infty \frac{(-1)^k}{k^3} = -\frac34 \zeta(3)"),
    ("the values of zeta", ["s > 1"], r"\sum_{k=2}^\infty k^{-s} = \zeta(s) - 1"),
    (
        "the Gaussian integral",
        ["a > 0"],
        r"\int_{-\infty}^\infty x e^{bx - ax^2} dx = \frac{b\sqrt\pi e^{b^2/(4a)}}{2a^{3/2}}",
    ),
    (
        "the Gaussian mean of erf",
        [],
        r"\int_{-\infty}^\infty \Phi(x + c) e^{-x^2/2} dx = \sqrt{2\pi} \, \Phi(c/\sqrt2)",
    ),
    ("the Gamma integral", POSITIVE, r"\int_0^\infty x^a e^{-bx^3} dx = \frac{\Gamma((a+1)/3)}{3 b^{(a+1)/3}}"),
    ("the Gamma integral", POSITIVE, r"\int_0^\infty x^{a-1} e^{-x} \log x \, dx = \Gamma(a) \psi(a)"),
    ("the Beta integral", POSITIVE, r"\int_0^1 x^{a-1} (1-x^2)^{b-1} dx = \frac{\Gamma(a/2)\Gamma(b)}{2\Gamma(a/2+b)}"),
    (
        "the Beta integral",
        POSITIVE,
        r"\int_0^\infty \frac{x^{a-1}}{(2+x)^{a+b}} dx = \frac{\Gamma(a)\Gamma(b)}{2^b \Gamma(a+b)}",
    ),
    (
        "the Beta integral",
        POSITIVE,
        r"\int_0^{\pi/2} (\cos x)^a dx = \frac{\sqrt\pi \, \Gamma((a+1)/2)}{2\Gamma(a/2+1)}",
    ),
    ("the integrals for zeta", ["b > 0"], r"\int_0^\infty \frac{x}{e^{bx} - 1} dx = \frac{\pi^2}{6b^2}"),
    ("the integrals for zeta", [], r"\int_0^\infty \frac{x^2}{e^x + 1} dx = \frac32 \zeta(3)"),
    ("the Dirichlet integral", ["a > 0"], r"\int_0^\infty \frac{\sin(ax)}{x} dx = \frac{\pi}{2}"),
    ("the Dirichlet integral", [], r"\int_0^\infty \frac{\sin^2(3x)}{x^2} dx = \frac{3\pi}{2}"),
    ("the Laplace integral", [], r"\int_0^\infty \frac{\cos(3x)}{x^2 + 4} dx = \frac{\pi}{4} e^{-6}"),
    ("the Laplace integral", [], r"\int_0^\infty \frac{x \sin(3x)}{x^2 + 4} dx = \frac{\pi}{2} e^{-6}"),
    ("the Fresnel integral", [], r"\int_0^\infty \frac{\sin(2x)}{\sqrt{x}} dx = \frac{\sqrt\pi}{2}"),
    ("the Fresnel integral", [], r"\int_0^\infty x^{-1/3} \cos x \, dx = \frac{\Gamma(2/3)}{2}"),
    ("Frullani's integral", ["a > 0"], r"\int_0^\infty \frac{e^{-x} - e^{-ax}}{x} dx = \log a"),
]


@pytest.mark.parametrize(("name", "givens", "claim"), USES)
def test_entry(name, givens, claim):
    (problem,) = read_statement(claim, givens)
    assert name in prove(problem, quick=False).lemmas
    survey = Survey(problem)
    survey.extend(3, 100_000)
    assert survey.support and not survey.failure and not survey.doubts
