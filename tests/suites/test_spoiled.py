"""The bundled checks can fail: each closed form and bound is spoiled in its source, and its case must notice."""

import math

import pytest

from verify.decide.displays import stated_displays
from verify.engine.cache import Cache
from verify.engine.checker import Checker
from verify.engine.task import Options
from verify.inputs.cases import MarkdownCase
from verify.suites.finding import BUNDLED
from verify.suites.listing import slug
from verify.suites.modules import cases_of

# For each file: the case, some text of the file, and what to write in its place.
IN_PYTHON = {
    "approximation/networks.py": [
        ("the-labeller-has-no-risk", "+ c * b >= 0", "+ b >= 0"),
        ("padding-to-the-width-changes-nothing", "idle = (padded(()), zero)", "idle = (padded(()), zero + 1)"),
        ("width-one-is-monotone", "networks([1] * (depth + 1))", "networks([1, *[2] * (depth - 1), 1])"),
    ],
    "approximation/univariate.py": [
        ("bernstein-polynomials", "(4 * n)", "(8 * n)"),
        ("any-bounded-interval", 'epsilon, "the worst error"', 'epsilon / 2, "the worst error"'),
        ("the-error-is-within-epsilon", 'epsilon, "the error everywhere"', 'epsilon / 2, "the error everywhere"'),
        ("the-error-is-within-epsilon", ".ceil())))", ".floor()) or 1))"),
        ("error-against-width", "[fmpq(1, m), fmpq(1, 2 * m)]", "[fmpq(1, 2 * m), fmpq(1, 2 * m)]"),
        ("flat-between-stairs", "x - bias >= 0", "x - bias > 0"),
        ("half-the-error", "(2 * units)", "(4 * units)"),
        ("on-the-line", "g.rho / (2 * n + 2)", "g.rho / (4 * n + 4)"),
        ("the-mean-square-error-vanishes", '2 / (np.pi**2 * n), "', '0.5 / (np.pi**2 * n), "'),
        ("the-mean-square-error-vanishes", "weights @ weights / 2", "weights @ weights"),
    ],
    "approximation/multivariate.py": [
        ("a-product-is-a-shallow-network", "/ 2 ** (d - 1)", "/ 2**d"),
        ("a-product-is-a-shallow-network", "len(units), 2 ** (d - 1)", "len(units), 2**d"),
        ("any-partition", "epsilon, x = delta,", "epsilon, x = delta / 2,"),
        ("no-partition-is-smaller", ".ceil() ** d", ".ceil() ** (d + 1)"),
    ],
    "approximation/maurey.py": [
        ("every-outcome", "- square(x)) / k", "+ square(x)) / k"),
        ("error-against-draws", "(1 - x @ x) / k", "1 / k"),
        ("some-k-members-are-enough", "max(map(square, vectors)) / k", "max(map(square, vectors)) / (2 * k)"),
        ("functions-on-an-interval", "max(map(energy, vectors)) / k", "max(map(energy, vectors)) / (2 * k)"),
        ("one-norm-of-the-weights", "bound = size**2", "bound = size"),
    ],
    "approximation/barron.py": [
        ("the-phase-is-odd", "np.exp(-1j * np.angle(ahead))", "np.exp(1j * np.angle(ahead))"),
        ("an-infinite-network", "mixture = -4 * pi", "mixture = -2 * pi"),
        ("in-any-dimension", "2 * sqrt(pi)", "sqrt(pi)"),
        ("some-network-meets-it", "4 * barron_norm(d) ** 2 / k", "4 * barron_norm(d) ** 2 / k**3"),
        ("error-against-width", "4 * barron_norm(d) ** 2", "4 * (barron_norm(d) / (2 * pi)) ** 2"),
        ("error-against-width", "gains = -2 *", "gains = -1 *"),
    ],
    "double_descent/estimator.py": [
        ("the-shortest-of-the-best-fits", "b = fit(x, y)", "b = fit(x, y) + blind_spot(x) * other * -2"),
        ("it-is-what-a-solver-returns", "pinv(x.transpose() * x) *", "pinv(x.transpose() * x / x.nrows()) *"),
        ("its-rank-by-elimination", "x.ncols() - x.rank()", "x.ncols() - x.nrows()"),
        ("turned-data-and-a-turned-signal", "blind_spot(x) * turn * beta", "blind_spot(x) * turn.transpose() * beta"),
        ("a-sum-over-all-p-eigenvalues", "eigvalsh(covariance) - z", "eigvalsh(covariance)[-x.nrows() :] - z"),
    ],
    "double_descent/risk.py": [
        ("from-symmetry-and-a-trace", "(1 - 1 / gamma)", "(1 - gamma)"),
        ("the-curve", "(1 - 1 / gamma)", "(1 - gamma)"),
        ("the-curve", "n / (p - n - 1)", "p / (p - n - 1)"),
        ("its-mean-and-its-limits", "p / (n - p - 1)", "p / (n - p)"),
        ("its-mean-and-its-limits", "n / (p - n - 1)", "n / (p - n)"),
        ("its-mean-and-its-limits", "gamma / (1 - gamma)", "1 / (1 - gamma)"),
        ("its-mean-and-its-limits", "1 / (gamma - 1)", "gamma / (gamma - 1)"),
        # n − p for n − p − 1 again, where only the samples can see it.
        ("its-mean-and-its-limits", "{n: rows, p: columns}", "{n: rows + (rows > columns), p: columns}"),
        ("infinite-at-the-peak", "long - (short - 1)", "long - (short - 2)"),
        (
            "equal-in-distribution",
            "np.linalg.qr(run.rng.normal(size=(5, 5))).Q",
            "np.diag(1 + 9 * (beta == max(beta)))",
        ),
        ("averaged-over-the-data", "traces / p", "traces / n"),
        ("it-concentrates", "2 * n * (p - n)", "n * (p - n)"),
    ],
    "double_descent/spectrum.py": [
        ("the-mass-is-one", "(2 * pi * gamma * x)", "(pi * gamma * x)"),
        ("sampled-spectra", "max(0, 1 - 1 / gamma)", "max(0, 1 - gamma)"),
        ("sampled-spectra", "(1 - root) ** 2, (1 + root) ** 2", "(1 - gamma) ** 2, (1 + gamma) ** 2"),
        ("by-pairing-gaussians", "gamma ** (j - 1)", "gamma ** (1 - j)"),
        ("by-pairing-gaussians", "(p + 1) / n", "p / n"),
        ("by-quadrature", "gamma ** (j - 1)", "gamma**j"),
        ("from-its-fixed-point", "(2 * gamma * z)", "(gamma * z)"),
        ("from-its-fixed-point", "z - sympy.sqrt", "z + sympy.sqrt"),
        ("it-gives-the-variance", "else 1 / (gamma - 1)", "else gamma / (gamma - 1)"),
    ],
    "hardness/formulas.py": [
        ("each-term-doubles-the-clauses", "2**k, k=k", "2 * k, k=k"),
        ("the-inclusion-is-strict", "disjoint_pairs(2)), 3)", "disjoint_pairs(2)), 4)"),
        ("few-functions-have-three-terms", "(3**n + 1) ** 3", "(3**n + 1) ** 2"),
        ("the-larger-class-shatters-many-points", "DnfFormula(n, terms)", "DnfFormula(n, terms[:3])"),
    ],
    "hardness/learner.py": [
        ("three-terms", "(2 * BITS) ** 3", "BITS**3"),
        ("larger-samples", "learn(sample)", "learn(sample, 1)"),
        ("larger-targets", "stream, target)))), 0", "stream, lambda x: True)))), 0"),
        ("what-winnow-is", "2 * relevant * arb", "fmpq(1, 4) * relevant * arb"),
        ("the-exact-chance-of-failure", "len(TABLES) * (1 - epsilon)", "(1 - epsilon)"),
        ("sampled-failures", "mass(chances, mask) ** m", "mass(chances, mask) ** (2 * m)"),
    ],
    "hardness/lattices.py": [
        ("a-unimodular-change-of-basis", "a + times * b", "2 * a + times * b"),
        ("lll-comes-near", "2 ** (basis.nrows() - 1)", "2 ** (1 - basis.nrows())"),
    ],
    "hardness/regev.py": [
        ("a-depth-two-network", "in halfspaces) >= 0", "in halfspaces) > 0"),
        ("few-enough-equations", "(key.q - 3) // 4", "(key.q - 3) // 2"),
        ("in-products-of-its-bits", "u - 2 * shift", "u - shift"),
        ("a-network-decrypts", "else 2 * v", "else v"),
    ],
}

IN_PAGES = {
    "approximation/2-universality.md": [("the-share-of-heads-stays-near-the-bias", r"\frac{1}{4n}", r"\frac{1}{8n}")],
    "approximation/4-bumps.md": [("the-sum-over-all-four", "z)}{4}", "z)}{2}")],
    "approximation/5-maurey.md": [("the-average-of-k-draws", r"\|x\|^2}{k}", r"\|x\|^2}{k^2}")],
    "approximation/6-barron.md": [("a-derivative-becomes-a-factor", r"= 2 \pi i w", r"= \pi i w")],
    "double_descent/2-risk.md": [("white-noise", r"\frac{\sigma^2}{n}", r"\frac{\sigma^2}{p}")],
    "double_descent/3-gaussian.md": [("with-many-features", r"\gamma := p / n", r"\gamma := n / p")],
    "double_descent/4-spectrum.md": [("more-features-than-examples", r"{\gamma (\gamma - 1)}", r"{\gamma - 1}")],
    "hardness/2-improper.md": [("the-list-is-short", r"\le 8 n^3", r"\le n^3")],
}


def spoils(table):
    rows = [pytest.param(file, *row, id=f"{row[0]}: {row[2]}") for file, rows in table.items() for row in rows]
    return pytest.mark.parametrize(("file", "name", "right", "wrong"), rows)


def spoiled(file, right, wrong):
    text = (BUNDLED / file).read_text(encoding="utf-8")
    assert right in text
    return text.replace(right, wrong)


@spoils(IN_PYTHON)
def test_a_spoiled_python_case_fails(file, name, right, wrong):
    with cases_of(str(BUNDLED / file), spoiled(file, right, wrong).encode()) as cases:
        [case] = (case for case in cases if slug(case.name) == name)
        assert case.expected.is_confirmed
        assert case.result().verdict.is_finding


@spoils(IN_PAGES)
def test_a_spoiled_formula_is_refuted(file, name, right, wrong, tmp_path):
    (page := tmp_path / "page.md").write_text(spoiled(file, right, wrong), encoding="utf-8")
    [case] = (case for case in map(MarkdownCase, stated_displays(page)) if slug(case.name) == name)
    [result] = case.run(Checker(Options(seconds=math.inf, repairs=False), Cache(None)))
    assert (result.expected, result.verdict) == ("proved", "refuted")
