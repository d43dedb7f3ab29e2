"""Random variables that are built to meet their givens, and the witnesses that they make."""

import json
from fractions import Fraction

import pytest

from verify.elaborate.statements import read_statement
from verify.evidence.examination import Outcome, examine
from verify.evidence.tables import shown_random
from verify.search.survey import Survey
from verify.terms.storage import from_json, to_json

X, Y = r"X \text{ random}", r"Y \text{ random}"
VECTOR = [r"x, m \in \mathbb{R}^d", r"S \in \mathbb{R}^{d \times d}", r"S \succeq 0", r"x \text{ random}", r"d \le 3"]


def surveyed(givens, claim, points):
    [problem] = read_statement(claim, givens)
    survey = Survey(problem)
    survey.extend(points, 200_000)
    return problem, survey


@pytest.mark.parametrize(
    "givens",
    [
        [X, "E[X] = m", "Var(X) = v", "v > 0"],
        [X, Y, "Var(X) = 2", "Var(Y) = 3", "Cov(X, Y) = 1"],
        [X, Y, r"E[X \mid Y] = 2Y", r"Var(X \mid Y) = 1"],
        [X, r"X \in \{-1, 1\}", "E[X] = 1/3"],
        [X, "P(X = 5) = 1/7"],
        [*VECTOR, X, "E[x] = m", "Cov(x) = S"],
        [r"X \sim \mathcal{N}(0, 4)", r"Y \sim \mathcal{N}(1, 9)", "Cov(X, Y) = 2"],
    ],
)
def test_equations_between_moments_are_met_exactly(givens):
    _, survey = surveyed(givens, r"E[X^2] \ge 0", 1)
    assert survey.outcomes[Outcome.HOLDS]


@pytest.mark.parametrize(
    ("givens", "claim"),
    [
        ([X, Y, "Cov(X, Y) = 0"], "E[X^2 Y] = E[X^2] E[Y]"),
        ([r"X \sim \mathrm{Exp}(1)", r"Y \sim \mathrm{Exp}(2)"], "E[XY] = 1/2"),
        ([X, r"V_1, \dots, V_n \overset{iid}{\sim} X"], r"Var(\sum_{i=1}^n V_i) = n^2 Var(X)"),
    ],
)
def test_a_witness_still_fails_once_it_has_been_saved(givens, claim):
    problem, survey = surveyed(givens, claim, 40)
    saved = json.dumps([[to_json(symbol), to_json(term)] for symbol, term in survey.failure.point.items()])
    point = {from_json(symbol): from_json(term) for symbol, term in json.loads(saved)}
    assert examine(problem, point).outcome is Outcome.FAILS


def test_finite_variables_are_shown_as_one_table():
    _, survey = surveyed([X, Y], "E[XY] = E[X] E[Y]", 40)
    rows = {label: [Fraction(cell) for cell in text.split("│")] for label, text in shown_random(survey.failure.point)}

    def mean(values):
        return sum(p * x for p, x in zip(rows["P"], values, strict=True))

    assert sum(rows["P"]) == 1
    products = [x * y for x, y in zip(rows["X"], rows["Y"], strict=True)]
    assert [Fraction(str(side)) for side in survey.failure.found.sides] == [
        mean(products),
        mean(rows["X"]) * mean(rows["Y"]),
    ]
