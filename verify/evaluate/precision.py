"""Evaluation at a point, with rising precision."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from flint import ctx

from verify.evaluate.env import DEFAULT_WORK, Env, Point, Run
from verify.evaluate.values import is_true, value
from verify.numbers import Estimated, OverBudget, TooClose, Undefined, Unknown, Value
from verify.terms import Term

Answer = TypeVar("Answer")

ALL_PRECISIONS = (128, 512, 4096)
_EXACT_AT = 512


class EstimatedAnswer(Estimated):
    """An answer that rests on uncertified numerics."""

    def __init__(self, answer: object) -> None:
        super().__init__("only an uncertified estimate could be computed")
        self.answer = answer


def settled(
    question: Callable[[Env], Answer],
    point: Point,
    precisions: Sequence[int] = ALL_PRECISIONS,
    run: Run | None = None,
) -> Answer:
    """The certified answer, at the first precision that gives one. `run` holds the budget for them all."""
    run = run or Run(DEFAULT_WORK)
    doubt = Unknown("no precision was tried")
    for bits in precisions:
        run.is_exact, run.is_estimate = bits == _EXACT_AT, False
        try:
            with ctx.workprec(bits):
                answer = question(Env(point, run))
        except Undefined:
            if not run.is_estimate:
                raise
            raise Estimated("an estimate left the domain of a function") from None
        except Unknown as unknown:
            # That the budget ran out at a higher precision says less than what went wrong at a lower one.
            is_kept = isinstance(doubt, TooClose) or (isinstance(unknown, OverBudget) and bits != precisions[0])
            doubt = doubt if is_kept else unknown
            if run.is_estimate or isinstance(unknown, OverBudget | Estimated):
                break
        else:
            if run.is_estimate:
                raise EstimatedAnswer(answer)
            return answer
    raise doubt


def value_at(term: Term, point: Point) -> Value:
    return settled(lambda env: value(term, env), point)


def holds_at(relation: Term, point: Point) -> bool:
    """Certified either way. `TooClose` means that the sides agree as far as they were computed."""
    return settled(lambda env: is_true(relation, env), point)
