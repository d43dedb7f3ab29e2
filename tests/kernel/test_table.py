"""The evaluator attacks each lemma that the kernel takes as known."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from verify.evidence.examination import Outcome, examine
from verify.evidence.verdicts import being_defined
from verify.kernel import table
from verify.kernel.lemmas import LEMMAS
from verify.operators import plain
from verify.search import Survey
from verify.sorts import shape_error
from verify.terms import Given, Kind, Problem, Symbol, apply, bind, substitute

PAGE = Path(__file__).parents[2] / "docs" / "lemmas.md"
SIZE = Symbol("size", kind=Kind.NATURAL)
# Random values would meet no premise, or give no convergent series.
FALLING = {table.F: bind("lambda", table.j, table.j / apply("pow", 2, table.j))}
NARROWED = {
    "equal entries": {table.N: table.x * table.M},
    "first term of a series": FALLING,
    "shift of a series": FALLING,
}


def problem_of(lemma):
    """Matrices of any shape are taken square, and the sizes are natural numbers."""
    parts = lemma.at(NARROWED.get(lemma.name, {}))
    symbols = {symbol for part in parts for symbol in part.free}
    sizes = {size for symbol in symbols for side in symbol.shape for size in side.free}
    sizes |= {table.r, table.c} & symbols
    values = {size: SIZE if size in table.ANY_SIZE else replace(size, kind=Kind.NATURAL) for size in sizes}
    claim, *premises = (substitute(part, values) for part in parts)
    return Problem(claim, (Given("", facts=tuple(premises)),))


def surveyed(problem):
    survey = Survey(problem)
    survey.extend(30, 60_000)
    survey.extend(1, 600_000)
    return survey


@pytest.mark.parametrize("name", LEMMAS)
def test_a_lemma_holds(name):
    problem = problem_of(LEMMAS[name])
    assert not shape_error(problem.claim)
    survey = surveyed(problem)
    assert not survey.failure
    assert not survey.doubts
    assert survey.support


@pytest.mark.parametrize(
    "name", [name for name, one in LEMMAS.items() if one.pattern.free >= {*one.letters} and one.conclusion.op == "eq"]
)
def test_the_right_side_is_defined_wherever_the_left_is(name):
    problem = problem_of(LEMMAS[name])
    left = problem.claim.children[0]
    for trial in surveyed(replace(problem, claim=being_defined(apply("eq", left, left)))).support:
        assert examine(problem, trial.point, is_thorough=False).outcome is not Outcome.UNDEFINED, trial.point


def test_the_attack_finds_a_missing_premise():
    for name in ("equal squares", "arctangent of a reciprocal", "last term", "regular factor"):
        lemma = LEMMAS[name]
        assert surveyed(problem_of(replace(lemma, premises=lemma.premises[:-1]))).failure, name


def test_the_manual_prints_the_table():
    def cell(term):
        return "`" + plain(term).replace("|", r"\|") + "`"

    rows = (
        f"| {one.name} | {cell(one.conclusion)} | {', '.join(map(cell, one.premises))} |\n" for one in LEMMAS.values()
    )
    text, head = PAGE.read_text("utf-8"), "| name | statement | premises |\n|---|---|---|\n"
    expected = text[: text.index(head)] + head + "".join(rows)
    if os.environ.get("UPDATE_MANUAL"):
        PAGE.write_text(text := expected, "utf-8")
    assert text == expected
