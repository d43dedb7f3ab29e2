"""Random variables that are built to meet the facts: small joint tables, named laws, and couplings of them.

It only proposes. The evaluator checks every fact again.
"""

from collections.abc import Mapping, Sequence

from verify.evaluate import Point, Run
from verify.search.choices import Choices
from verify.search.probability.joint import Joint
from verify.search.probability.slots import Slots
from verify.terms import Symbol, Term

__all__ = ["draw_random"]

_WORK_OF_A_DRAW, _WORK_OF_A_FACT = 200, 50


def draw_random(
    symbols: Sequence[Symbol],
    facts: Sequence[Term],
    point: Point,
    choices: Choices,
    run: Run,
    arguments: Mapping[Symbol, Sequence[Term]],
) -> dict[Symbol, Term]:
    """`arguments` are the indices of some use of each family. Raises `Unknown` if the facts could not be met."""
    slots = Slots(symbols, facts, point, arguments)
    run.work -= _WORK_OF_A_DRAW + _WORK_OF_A_FACT * len(slots.facts)
    return slots.assembled(Joint(slots, choices, run).terms(), choices)
