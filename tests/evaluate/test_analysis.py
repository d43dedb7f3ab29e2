"""Enclosures of integrals, series and limits hold the true value and are tight. Divergence is told from doubt."""

from math import prod

import pytest
from flint import acb, arb, ctx

from verify.elaborate.statements import read_statement
from verify.evaluate import Env, value
from verify.evaluate.analysis.asymptotics import Expander
from verify.evaluate.analysis.divergence import Infinite
from verify.evaluate.analysis.exact import Exacts
from verify.numbers import Undefined, Unknown
from verify.terms import as_term

ENCLOSED = [
    r"\int_{-\infty}^\infty e^{-50(x-100)^2} dx = \sqrt{\pi/50}",
    r"\int_0^\infty x^{-9/10} e^{-x} dx = \Gamma(1/10)",
    r"\int_0^\infty \frac{1 - e^{-x}}{x^{3/2}} dx = 2\sqrt\pi",
    r"\int_{-\infty}^\infty \frac{dx}{x^2 + 10^6} = \frac{\pi}{1000}",
    r"\int_0^\infty \frac{\sin^3 x}{x^3} dx = \frac{3\pi}{8}",
    r"\int_2^\infty \frac{dx}{x (\log x)^2} = \frac{1}{\log 2}",
    r"\int_0^\pi \log(\sin x) \, dx = -\pi \log 2",
    r"\int_{-1}^8 \frac{dx}{\sqrt[3]{x}} = \frac92",
    r"\int_1^0 \arcsin x \, dx = 1 - \frac{\pi}{2}",
    r"\int_0^2 |e^x - 2| \, dx = e^2 - 7 + 4\log 2",
    r"\int_0^4 x \lfloor x \rfloor \, dx = 17",
    r"\int_{-\infty}^\infty x \, \Phi(x) e^{-x^2/2} dx = \frac{1}{\sqrt2}",
    r"\int_0^1 \int_0^x \int_0^y xyz \, dz \, dy \, dx = \frac{1}{48}",
    r"\int_{-\infty}^\infty \int_0^\infty (x^2 + y) e^{-x^2 - y} \, dy \, dx = \frac{3\sqrt\pi}{2}",
    r"\int_0^1 \int_0^1 |2x - y| \, dy \, dx = \frac23",
    r"\int_0^1 \int_0^{\sqrt{1-x^2}} (x^2 + y^2) \, dy \, dx = \frac{\pi}{8}",
    r"\int_0^\infty \int_x^\infty y^2 e^{-2y} \, dy \, dx = \frac38",
    r"2\int_{-\infty}^0 \int_{-\infty}^x e^{-(y+1)^2} dy \, dx = \sqrt\pi (1 + \operatorname{erf}(1)) + e^{-1}",
    r"\int_{-\infty}^\infty \int_{-\infty}^\infty y^2 e^{-x^2 + xy - y^2} \, dy \, dx = \frac{4\pi}{3\sqrt3}",
    r"\int_0^1 \log(-\log x) \, dx = \psi(1)",
    r"\int_0^1 e^x \sqrt{|e^x - 2|} \, dx = \frac23 \left(1 + (e-2)^{3/2}\right)",
    r"\sum_{k=1}^\infty \frac{1}{k^2} \sum_{j=1}^k \frac1j = 2\zeta(3)",
    r"\sum_{k=1}^\infty 2^{-k} \sum_{j=1}^k (j^2 + j^{-2} + 3^{-j}) = 12 + \frac{\pi^2}{6} - (\log 2)^2 + \frac25",
    r"\sum_{k=0}^\infty \frac{1}{(2k+1)!!} = \sqrt{\pi e/2} \operatorname{erf}(1/\sqrt2)",
    r"\lim_{n \to \infty} \left(\log n - \sum_{k=1}^n \frac1k\right) = \psi(1)",
    r"\sum_{k=1}^\infty \frac{\sin k}{k} = \frac{\pi - 1}{2}",
    r"\sum_{k=0}^\infty \frac{(-30)^k}{k!} = e^{-30}",
    r"\sum_{k=0}^\infty (k+1) \cdot 0.999^k = 10^6",
    r"\sum_{k=0}^\infty \binom{2k}{k} \frac{4^{-k}}{k+1} = 2",
    r"\sum_{k=-\infty}^\infty \frac{1}{k^2+1} = \pi \coth \pi",
    r"\sum_{k=1}^{10^6} \log k = \log \Gamma(10^6 + 1)",
    r"\prod_{k=1}^\infty \frac{4k^2}{4k^2-1} = \frac{\pi}{2}",
    r"\lim_{h \to 0} \frac{\log(2+h) - \log 2}{h} = \frac12",
    r"\lim_{x \to 0} \frac{\tan(\sin x) - \sin(\tan x)}{x^7} = \frac{1}{30}",
    r"\lim_{x \to \infty} x (1 - \Phi(x)) e^{x^2/2} = \frac{1}{\sqrt{2\pi}}",
    r"\sum_{k=2}^\infty \frac{(-1)^k \log k}{k} = -\psi(1) \log 2 - \frac{(\log 2)^2}{2}",
    r"\sum_{k=1}^\infty \frac{\cos(2 \pi k/3) \log k}{k} = -\frac{\log 3}{4} (\log 3 + 2\psi(1))",
    r"\sum_{k=1}^{10^6} (-1)^k \sqrt{k} = 2\sqrt2 \sum_{k=1}^{500000} \sqrt{k} - \sum_{k=1}^{10^6} \sqrt{k}",
    r"\lim_{n \to \infty} \sum_{k=1}^n \frac{1}{n+k} = \log 2",
    r"\lim_{n \to \infty} \frac{1}{\sqrt{n}} \sum_{k=n+1}^{4n} \frac{1}{\sqrt{k-n}} = 2\sqrt3",
    r"\lim_{n \to \infty} \frac1n \sum_{k=0}^{n-1} \sin\frac{k\pi}{n} = \frac{2}{\pi}",
    r"\lim_{n \to \infty} \cos^2\left(\pi \sqrt{n^2 + n/2}\right) = \frac12",
    r"\lim_{x \to 0} \frac{1}{x^3} \int_{-x}^{2x} \sin(t^2) \, dt = 3",
    r"\lim_{x \to 0^+} \frac{1}{x} \int_0^{x^2} \frac{\cos t}{\sqrt{t}} dt = 2",
]
ESTIMATED = [
    r"\sum_{k=0}^\infty 2^{-k} \sum_{j=0}^k \frac{1}{j!} = 2\sqrt{e}",
    r"\lim_{n \to \infty} \sum_{k=1}^n \frac{1}{n+k+1} = \log 2",
]
DIVERGENT = [
    (r"\int_{-1}^1 \frac{dx}{x^2}", 1),
    (r"\int_0^1 \frac{dx}{x \log(x/2)}", -1),
    (r"\sum_{k=2}^\infty \frac{1}{k \log k}", 1),
    (r"\lim_{x \to 0^+} \log x", -1),
    (r"\int_0^\infty \frac{\sin^2 x}{x} dx", 1),
    (r"\sum_{k=1}^\infty \frac{(-1)^k - 1}{k}", -1),
    (r"\int_0^\infty e^x (1 + 3\cos x) \, dx", None),
    (r"\int_{-1}^1 \frac{dx}{x}", None),
    (r"\int_0^\pi \tan x \, dx", None),
    (r"\int_0^\infty \sin x \, dx", None),
    (r"\int_{-1}^1 \sqrt{x} \, dx", None),
    (r"\sum_{k=0}^\infty \frac1k", None),
    (r"\sum_{k=0}^\infty (-1)^k", None),
    (r"\lim_{x \to \infty} \cos x", None),
]


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(128):
        yield


def sides(claim, *givens):
    (problem,) = read_statement(claim, givens)
    return problem.claim.args


@pytest.mark.parametrize("claim", ENCLOSED + ESTIMATED)
def test_value(claim):
    env = Env({})
    found, expected = (acb(value(side, env)) for side in sides(claim))
    assert found.overlaps(expected) and found.rad() < 1e-8 * (abs(expected) + 1e-6)
    assert env.run.is_estimate == (claim in ESTIMATED)


def test_geometric_series_of_a_matrix():
    matrix = r"A := \begin{pmatrix} 1 & 5 \\ 0 & 1 \end{pmatrix}"
    found, expected = (
        value(side, Env({})) for side in sides(r"\sum_{k=1}^\infty (1/2)^k A^k = A (2I - A)^{-1}", matrix)
    )
    assert found.rows == expected.rows


def test_modulus_of_a_complex_integrand():
    env = Env({})
    found, expected = (
        value(side, env) for side in sides(r"\int_{-\infty}^\infty |2ix e^{ix - x^2}| dx = 2", r"i := \sqrt{-1}")
    )
    assert found.overlaps(arb(expected)) and not env.run.is_estimate


@pytest.mark.parametrize(("term", "sign"), DIVERGENT)
def test_divergence(term, sign):
    with pytest.raises(Undefined) as raised:
        value(sides(f"{term} = 0")[0], Env({}))
    assert (raised.value.sign if isinstance(raised.value, Infinite) else None) == sign


@pytest.mark.parametrize(
    "term",
    [
        r"\int_0^\infty \sin(x^2) \, dx",
        r"\lim_{n \to \infty} (-1)^n",
        r"\sum_{k=1}^\infty \mathbb{1}\{k = 10^5\}",
        r"\lim_{n \to \infty} \sum_{k=1}^n \frac{1}{k} \sin\frac{n^2}{k^2}",
    ],
)
def test_what_does_not_settle_is_unknown(term):
    with pytest.raises(Unknown):
        value(sides(f"{term} = 0")[0], Env({}))


@pytest.mark.parametrize("length", [6, 10])
@pytest.mark.parametrize(
    "formula",
    [
        r"\sqrt{x^2 + 5x} - \log(3 + x) \cdot \arctan x",
        r"\frac{\Gamma(x + 1/3)}{\Gamma(x)} + \psi(x + 2)",
        r"e^{x^2} \operatorname{erfc}(x) + \operatorname{erf}(1 - 2/x)",
        r"(1 + 3/x)^{x} \sin(2x + 1/x)",
        r"\Gamma(2/x) + \frac{x^3}{e^{x/2} + \log x} + \arcsin(1 - 1/x)",
    ],
)
def test_remainder_holds_from_the_start(formula, length):
    term, start = sides(f"{formula} = 0")[0], 256
    ((x,), ground) = term.free, Exacts(lambda constant: value(constant, Env({})))
    expansion = Expander(x, ground, length, arb(start), lambda work: None).expand(term)

    def size(scale, at):
        logs = [acb(at), acb(at).log(), acb(at).log().log()]
        factors = (
            (logs[base] if isinstance(base, int) else size(base, at).exp()) ** ground.ball(e) for base, e in scale
        )
        return prod(factors, start=acb(1))

    for at in (start, 2 * start):
        waves = ((acb(0, at) * ground.ball(part.frequency)).exp() for part in expansion.parts)
        parts = (
            ground.ball(p.coefficient) * size(p.scale, at) * w for p, w in zip(expansion.parts, waves, strict=True)
        )
        error = abs(value(term, Env({x: as_term(at)})) - sum(parts))
        assert error <= expansion.remainder.bound * abs(size(expansion.remainder.scale, at)) < 1e-3
