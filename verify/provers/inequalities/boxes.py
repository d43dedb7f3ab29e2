"""Interval branch and bound: a function is positive on a box if it is so on each of many small ones."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from flint import arb, ctx

from verify.evaluate import Env, Run, value
from verify.numbers import Undefined, Unknown
from verify.numbers.scalars import ball
from verify.operators import differentiate, is_infinite
from verify.provers.inequalities.region import PIECEWISE, Region
from verify.terms import Symbol, Term, mentions

_MOST_BOXES = (0, 400, 1500, 1500)  # by the number of variables


def is_positive_by_intervals(gap: Term, region: Region) -> bool:
    variables = sorted(gap.free, key=lambda symbol: symbol.name)
    if not 0 < len(variables) < len(_MOST_BOXES):
        return False
    sections = [region.section(x, frozenset()) for x in variables]
    ends = [(section.low.at, section.high.at) for section in sections]
    if any(is_infinite(end) for pair in ends for end in pair):
        return False
    slopes = None if mentions(gap, *PIECEWISE) else [differentiate(gap, x) for x in variables]
    with ctx.workprec(80):
        box = [(_enclosure(low, [], []), _enclosure(high, [], [])) for low, high in ends]
        if any(end is None for pair in box for end in pair):
            return False
        pending = [[(low.lower(), high.upper()) for low, high in box if low is not None and high is not None]]
        # Where the sides touch at a corner, as they often do, no subdivision will part them.
        if not all(
            (at := _enclosure(gap, variables, corner)) is not None and at > 2**-60 for corner in product(*pending[0])
        ):
            return False
        for _ in range(_MOST_BOXES[len(variables)]):
            region.work.spend(2)
            sides = pending.pop()
            if not _is_positive_on(gap, slopes, variables, sides):
                k = max(range(len(sides)), key=lambda k: float(sides[k][1] - sides[k][0]))
                low, high = sides[k]
                if not high - low > (abs(low) + abs(high) + 1) / 2**18:
                    return False
                middle = ((low + high) / 2).mid()
                pending += [[*sides[:k], half, *sides[k + 1 :]] for half in ((low, middle), (middle, high))]
            if not pending:
                return True
    return False


def _is_positive_on(
    gap: Term, slopes: Sequence[Term] | None, variables: Sequence[Symbol], sides: Sequence[tuple[arb, arb]]
) -> bool:
    box = [low.union(high) for low, high in sides]
    if (whole := _enclosure(gap, variables, box)) is None:
        return False
    if whole > 0 or slopes is None:
        return bool(whole > 0)
    # The mean value form is off by only the square of the width.
    centre = [side.mid() for side in box]
    bound = _enclosure(gap, variables, centre)
    for slope, side in zip(slopes, box, strict=True):
        if bound is None or (rate := _enclosure(slope, variables, box)) is None:
            return False
        bound += rate * (side - side.mid())
    return bound is not None and bool(bound > 0)


def _enclosure(term: Term, variables: Sequence[Symbol], box: Sequence[arb]) -> arb | None:
    env = Env({}, Run())
    for variable, side in zip(variables, box, strict=True):
        env = env.bound(variable, side)
    with suppress(Undefined, Unknown):
        return ball(value(term, env))
    return None
