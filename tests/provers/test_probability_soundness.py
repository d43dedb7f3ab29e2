"""The rules and lemmas of chance against the evaluator, which shares none of their reasoning."""

from random import Random

import pytest

from verify.elaborate.statements import read_statement
from verify.evidence.examination import Outcome
from verify.operators import is_random, is_scalar, loose_shape, plain
from verify.provers import Exhausted, prove
from verify.provers.algebra.scopes import definedness
from verify.provers.assembly import StandardSimplifier
from verify.provers.probability.classical import LEMMAS, instances
from verify.search.survey import Survey
from verify.terms import Problem, apply, children, rewrite, subterms

RANDOM = [r"X \text{ random}", r"Y \text{ random}", r"Z \text{ random}"]
VECTORS = [r"x, y, w \in \mathbb{R}^d", r"A, S \in \mathbb{R}^{d \times d}", r"S \succeq 0"]
COPIES = [r"n \in \mathbb{N}", r"n \ge 2"]
SCALARS = ["X", "Y", "Z", "X", "Y"]
FORMS = [r"w^\top x", r"x^\top A y", r"x^\top x", r"w^\top A y", r"x^\top A x", "x_1", r"y^\top x"]
MEMBERS = ["X_1", "X_2", r"\sum_{i=1}^n X_i", r"\sum_{i=1}^n X_i^2", r"\sum_{i=1}^n i X_i", "X_n"]

# Each setting is some givens, and the random scalars that terms are built from.
SETTINGS = [
    (RANDOM, SCALARS),
    ([*RANDOM, r"X \perp Y"], SCALARS),
    ([*RANDOM, r"X \perp Y", r"X \perp Z", r"Y \perp Z", "E[X] = 0"], SCALARS),
    ([*RANDOM, r"E[X \mid Y] = 0", r"Z \ge 0"], SCALARS),
    ([r"X \sim \mathcal{N}(a, 4)", r"Y \sim \mathcal{N}(0, 1)", r"X \perp Y"], ["X", "Y"]),
    ([r"X \sim \mathcal{N}(0, 1)", r"Y \sim \mathcal{N}(0, 1)"], ["X", "Y"]),
    ([r"X \sim \mathrm{Exp}(2)", r"Y \sim \mathrm{Gamma}(3, 2)", r"X \perp Y"], ["X", "Y"]),
    ([r"X \sim \mathrm{Uniform}(-1, 2)", r"Y \sim \mathrm{Beta}(2, 3)", r"X \perp Y"], ["X", "Y"]),
    ([r"X \sim \mathrm{Poisson}(2)", r"Y \sim \mathrm{Binomial}(3, p)", r"p \in [0, 1]", r"X \perp Y"], ["X", "Y"]),
    ([*VECTORS, r"x \text{ random}", r"y \text{ random}"], FORMS),
    ([*VECTORS, r"x \text{ random}", r"y \text{ random}", r"x \perp y"], FORMS),
    ([*VECTORS, r"x \sim \mathcal{N}(w, S)", r"y \text{ random}", r"x \perp y"], FORMS),
    ([*COPIES, r"W \text{ random}", r"X_1, \dots, X_n \overset{iid}{\sim} W"], MEMBERS),
    ([*COPIES, r"X_1, \dots, X_n \overset{iid}{\sim} \mathrm{Exp}(1)"], [*MEMBERS, r"\min_{1 \le i \le n} X_i"]),
    (
        [*COPIES, r"X_1, \dots, X_n \overset{iid}{\sim} \mathrm{Bernoulli}(1/3)"],
        [*MEMBERS, r"\max_{1 \le i \le n} X_i"],
    ),
]
SHAPES = [
    *["({} + {})", "({} - {})", "({}) ({})", "({}) ({})", "({})^2", "(a {} + 1)", r"\left|{}\right|", r"\max({}, {})"],
    *[r"\mathbb{{1}}\{{{} \le 1\}}", r"\mathbb{{1}}\{{{} > {}\}}", r"\exp(-({}))", r"E[{} \mid {}]", "({} - E[{}])"],
]
MEANS = ["E[{}]", "E[{}]", "Var({})", "Cov({}, {})", r"P({} \ge {})"]
MATRIX_MEANS = [r"E[({}) A x y^\top]", r"E[({}) y]", r"Cov(A x, ({}) y)", r"E[({}) x^\top A]"]


def problem(givens, claim):
    [found] = read_statement(claim, givens)
    assert isinstance(found, Problem), found
    return found


def simplifier_for(found):
    implied = [fact for term in (*found.facts, found.claim) for facts in definedness(term) for fact in facts]
    return StandardSimplifier([*found.facts, *implied])


def surveyed(found, claim, points=4):
    survey = Survey(Problem(claim, found.givens))
    survey.extend(points, 12_000 * points)
    assert not survey.failure and not survey.doubts, f"{plain(claim)} under {[given.text for given in found.givens]}"
    return survey.outcomes[Outcome.HOLDS] + survey.outcomes[Outcome.AGREES]


def random_scalar(draw, leaves, depth):
    if depth == 0 or draw.random() < 0.25:
        return f"({draw.choice(leaves)})"
    return draw.choice(SHAPES).format(*(random_scalar(draw, leaves, depth - 1) for _ in range(2)))


def spoiled(term, draw):
    """One subterm is swapped for another of the same term, negated, or doubled."""
    parts = [part for part in subterms(term) if children(part) and part.op in ("expectation", "add", "mul", "pow")]
    old = draw.choice(parts or [term])
    alike = [
        part
        for part in parts
        if loose_shape(part) == loose_shape(old) and not is_random(part) and part.free <= term.free
    ]
    new = draw.choice([-old, 2 * old, *alike[:4]])
    return rewrite(term, lambda part: new if part == old else part)


def check_seed(seed):
    """Returns at how many points the simplified form was compared with the term."""
    draw = Random(seed)
    givens, leaves = SETTINGS[seed % len(SETTINGS)]
    form = draw.choice(MEANS + MATRIX_MEANS * (leaves is FORMS))
    depth = 1 if leaves is FORMS or seed % 2 or form[0] != "E" else 2
    text = form.format(*(random_scalar(draw, leaves, depth) for _ in range(2)))
    found = problem(givens, f"{text} = {text}")
    term = children(found.claim)[0]
    try:
        simple = simplifier_for(found).simplify(term)
    except Exhausted:
        return 0
    compared = surveyed(found, apply("eq", term, simple))
    wrong = apply(draw.choice(("eq", "le")) if is_scalar(term) else "eq", term, spoiled(simple, draw))
    if prove(Problem(wrong, found.givens), quick=True):
        surveyed(found, wrong)
    return compared


def test_no_rule_or_proof_is_contradicted_by_the_evaluator():
    compared = [check_seed(seed) for seed in range(2 * len(SETTINGS))]
    assert sum(map(bool, compared)) > 0.7 * len(compared)


BOUNDED_COPIES = [r"W \text{ random}", r"W \in [0, 1]", r"X_1, \dots, X_n \overset{iid}{\sim} W", "t > 0"]
OCCASIONS = {
    "Hölder's inequality for expectations": (RANDOM[:2], r"E[|X|^3] + E[|Y|^{3/2}] \ge 0"),
    "Minkowski's inequality": (RANDOM[:2], r"E[|X|^3] + E[|Y|^3] \ge E[|X - Y|^3]^{1/3}"),
    "a variance is not negative": (RANDOM[:2], r"Var(X) + E[E[X \mid Y]^2] \ge 0"),
    "the monotonicity of expectation": ([*RANDOM[:1], r"X \ge a", r"X \le b"], r"Var(X) \ge 0"),
    "Jensen's inequality": ([*RANDOM[:2], "X > 0"], r"E[X \log X] + E[\sqrt{X}] + E[|E[Y \mid X]|] \ge 0"),
    "the bound on the maximum of normal variables": (
        [r"n \le 3", r"X_1, \dots, X_n \overset{iid}{\sim} \mathcal{N}(1, 4)"],
        r"E[\max_{1 \le i \le n} X_i] \ge 0",
    ),
    "Lyapunov's inequality": (RANDOM[:1], r"E[X^2] \le E[|X|^3]"),
    "Chebyshev's association inequality": (RANDOM[:1], r"Cov(X^3, e^{-X}) \le 1"),
    "the Paley-Zygmund inequality": ([*RANDOM[:1], r"X \ge 0"], r"P(X > E[X]/3) \ge 1/2"),
    "Markov's inequality": ([*RANDOM[:1], "t > 0"], r"P(X^2 < t) \ge 1/2"),
    "Chebyshev's inequality": ([*RANDOM[:1], "t > 0"], r"P(|X - 1| \ge t) \ge 1/2"),
    "Cantelli's inequality": ([*RANDOM[:1], "t > 0"], r"P(X \le E[X] - t) \ge 1/2"),
    "the Gaussian tail bound": ([r"X \sim \mathcal{N}(1, 4)", "t > 0"], r"P(|X - 1| > t) \le 1/2"),
    "Hoeffding's inequality": (BOUNDED_COPIES, r"P(\sum_{i=1}^n X_i \ge n E[W] + t) \le 1/2"),
    "the Chernoff bounds for counts": ([r"X \sim \mathrm{Binomial}(n, 1/3)", "t > 0"], r"P(|X - n/3| \ge t) \le 1/2"),
    "Hoeffding's lemma": ([*RANDOM[:1], r"X \in [-1, 2]"], r"E[e^{tX}] \le 1"),
    "the union bound": (BOUNDED_COPIES, r"P(\max_{1 \le i \le n} X_i > t) \le 1/2"),
    "the Cauchy-Schwarz inequality for expectations": (RANDOM[:2], r"E[XY] \le E[X^2] + E[Y^2]"),
    "a covariance matrix has no negative minor": (RANDOM, r"Cov(X, Y) + Cov(Y, Z) \le Cov(X, Z)"),
}


@pytest.mark.parametrize("lemma", LEMMAS)
def test_each_classical_inequality_holds_at_sample_points(lemma):
    found = problem(*OCCASIONS[lemma])
    facts = [one.fact for one in instances(found.claim, simplifier_for(found)) if one.lemma == lemma]
    assert facts
    assert all(surveyed(found, fact, points=6) for fact in facts[:4])


@pytest.mark.parametrize(
    ("givens", "claim"),
    [
        # Neither part has a mean, and the parts of a mean may not be cancelled.
        ([r"X \sim \mathrm{Exp}(1)"], r"E[\frac{1 - e^{-X}}{X}] = 0"),
        ([r"X \sim \mathrm{Exp}(1)"], r"E[(1 - t) e^{tX}] = 1"),
        ([r"X \sim \mathcal{N}(0, s^2)"], r"P(X > 0) = 1/2"),
        ([r"X \sim \mathrm{Bernoulli}(p)"], r"E[\frac{1}{1 - p + X}] = 1 + \frac{p}{2 - p}"),
        ([*RANDOM, r"X \perp Y", r"X \perp Z", r"Y \perp Z"], "E[XYZ] = E[X] E[YZ]"),
        ([r"X_1, \dots, X_n \overset{iid}{\sim} \mathcal{N}(0, 1)", r"i, j \in \{1, \dots, n\}"], "E[X_i X_j] = 0"),
        (RANDOM[:1], r"X \le E[X]"),
        # Copies share a random parameter, and so are not independent.
        ([r"M \sim \mathcal{N}(0, 1)", r"X, Y \overset{iid}{\sim} \mathcal{N}(M, 1)"], "Cov(X, Y) = 0"),
        # The principal root of exp(iX) is not exp(iX/2).
        ([r"i := \sqrt{-1}", r"X \sim \mathcal{N}(0, 1)"], r"E[(e^{iX})^{1/2}] = e^{-1/8}"),
        # These means exist nowhere.
        ([r"X, Y \overset{iid}{\sim} \mathcal{N}(0, 1)"], r"E[e^{2XY}]^2 = -1/3"),
        ([r"X \sim \mathrm{Uniform}(0, 1)"], r"E[\frac{1}{(2X - 1)^2}] = -1"),
        ([r"X \sim \mathrm{Exp}(1)"], r"E[e^{2X}] = -1"),
        ([r"X \sim \mathrm{Gamma}(1/2, 1)"], r"E[1/X] = -2"),
        ([r"X \sim \mathcal{N}(0, 1)"], r"E[1/X] = 0"),
        ([r"X \sim \mathcal{N}(0, 1)"], r"E[X e^{X^2}] = 0"),
        ([r"X, Y \overset{iid}{\sim} \mathcal{N}(0, 1)"], r"E[X/Y] = 0"),
        ([r"X, Y \overset{iid}{\sim} \mathcal{N}(0, 1)"], r"E[\frac{X}{X + Y}] = 1/2"),
    ],
)
def test_a_claim_that_fails_only_at_an_edge_is_not_proved(givens, claim):
    assert prove(problem(givens, claim), quick=True) is None
