"""Hill climbing toward a failure of an inequality, from the points where it came closest."""

from contextlib import suppress
from math import inf
from random import Random

from flint import arb, ctx
from quicktions import Fraction

from verify.numbers import NO_VALUE, matrices, spectra
from verify.numbers.scalars import ball
from verify.operators import LOEWNER_ORDERS, ORDERS
from verify.search.choices import Choices
from verify.search.survey import Survey, Trial
from verify.terms import from_digits, op_of

_STARTS = 10
_STEPS = 70


def hunt(survey: Survey, work: int) -> None:
    order = op_of(survey.problem.claim)
    if order not in (*ORDERS, *LOEWNER_ORDERS):
        return
    ranked = sorted((t for t in survey.support if t.choices), key=lambda trial: _margin(order, trial))
    # Where the sides touch, as they often do at 0, the margin is small for an innocent reason.
    ranked = [trial for trial in ranked if 1e-9 < _margin(order, trial) < inf]
    starts = ranked[: _STARTS // 2] + ranked[_STARTS // 2 :: max(1, len(ranked) // _STARTS)]
    draw = Random(0)
    survey.run.work = work
    for start in starts[:_STARTS]:
        if survey.failure is None:
            _climb(survey, order, start, draw, floor=survey.run.work - 2 * work // _STARTS)


def _climb(survey: Survey, order: str, best: Trial, draw: Random, floor: int) -> None:
    margin, stride, last = _margin(order, best), 0.5, None
    for _ in range(_STEPS):
        if survey.run.work < max(floor, 0) or (start := best.choices) is None:
            return
        move = last if last and last.keys() <= start.numbers.keys() else _move(start, stride, draw)
        trial = survey.retry(start.edited({key: start.numbers[key] + step for key, step in move.items()}))
        if trial and trial.found.outcome.is_counterexample:
            survey.failure = trial
            return
        if trial and 1e-12 < (found := _margin(order, trial)) < margin:
            best, margin, stride = trial, found, min(stride * 1.5, 2)
            last = {key: 2 * step for key, step in move.items()}
        else:
            stride, last = stride * (1 if last else 0.6 if len(start.numbers) < 3 else 0.9), None


def _move(choices: Choices, stride: float, draw: Random) -> dict[object, Fraction]:
    keys = [key for key in choices.used if key in choices.numbers]
    move: dict[object, Fraction] = {}
    for key in draw.sample(keys, min(len(keys), draw.choice((1, 1, 2, len(keys))))):
        if len(keys) < 3 and 100 < abs(x := choices.numbers[key]) < 10**2000 and draw.random() < 0.3:
            move[key] = x * round(abs(x)) - x  # some ranges of failure begin astronomically far out
            continue
        step = float(min(abs(choices.numbers[key]), Fraction(10**12)) or 1) * stride * draw.gauss(0, 1)
        move[key] = Fraction(round(step) or draw.choice((1, -1))) if choices.used[key] else from_digits(f"{step:.2g}")
    return move


def _margin(order: str, trial: Trial) -> float:
    """How far the claim is from failing, as a share of the size of its sides."""
    if not trial.found.outcome.is_support or trial.found.sides is None:
        return inf
    low, high = trial.found.sides if order.endswith(("lt", "le")) else trial.found.sides[::-1]
    with ctx.workprec(128), suppress(*NO_VALUE):
        gap = matrices.add(high, matrices.negate(low))
        gaps = spectra.symmetric_part_eigenvalues(gap) if order in LOEWNER_ORDERS else matrices.entries(gap)
        size = sum((abs(ball(x)) for side in (low, high) for x in matrices.entries(side)), arb(0))
        if any(x == 0 for side in (low, high) for x in matrices.entries(side)):
            size += 1
        return min(float((ball(x).real / size).mid()) for x in gaps) if size > 0 else inf
    return inf
