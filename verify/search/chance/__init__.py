"""Random variables that are built to meet the facts: small joint tables, named laws, and couplings of them.

It only proposes. The evaluator checks every fact again.
"""

from collections.abc import Mapping, Sequence

from verify.evaluate import Point, Run
from verify.search.chance.joint import Joint
from verify.search.chance.slots import Slots
from verify.search.choices import Choices
from verify.terms import Symbol, Term

__all__ = ["draw_random"]


def draw_random(
    symbols: Sequence[Symbol],
    facts: Sequence[Term],
    point: Point,
    choices: Choices,
    run: Run | None = None,
    arguments: Mapping[Symbol, Sequence[Term]] | None = None,
) -> dict[Symbol, Term]:
    """`arguments` are the indices of some use of each family. Raises `Unknown` if the facts could not be met."""
    slots = Slots(symbols, facts, point, arguments or {})
    return slots.assembled(Joint(slots, choices, run or Run()).terms(), choices)
