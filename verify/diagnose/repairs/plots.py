"""Both sides of a failed step along one variable, through the counterexample."""

from itertools import groupby

from quicktions import Fraction

from verify.evaluate import Point, Run
from verify.evidence.examination import Outcome, examine
from verify.evidence.result import Plot, Series
from verify.operators import ORDERS, is_scalar, plain
from verify.search.plan import dimensions
from verify.search.ranges import approximately, rough_value
from verify.terms import Kind, Number, Problem, Symbol, children, op_of

_STEPS = 96
_WORK = 25_000


def plot_through(problem: Problem, witness: Point) -> Plot | None:
    claim = problem.claim
    if op_of(claim) not in ("eq", *ORDERS) or not all(map(is_scalar, children(claim))):
        return None
    fixed = dimensions(witness)
    movable = [s for s in claim.free - fixed if is_scalar(s) and not s.role and not s.random and s in witness]
    run = Run(_WORK)
    for symbol in sorted(movable, key=lambda s: (s.kind is not Kind.REAL, s.name))[:2]:
        if symbol.kind not in (Kind.BOOLEAN, Kind.COMPLEX) and (plot := _along(problem, witness, symbol, run)):
            return plot
    return None


def _along(problem: Problem, witness: Point, symbol: Symbol, run: Run) -> Plot | None:
    if (centre := approximately(rough_value(symbol, witness))) is None or abs(centre) > 10**9:
        return None
    is_whole = symbol.kind <= Kind.INTEGER
    step = Fraction(max(1, abs(centre) // 8)) if is_whole else max(Fraction(3), 2 * abs(centre)) * 2 / _STEPS
    reach = 8 if is_whole else _STEPS // 2
    rows = []
    for x in (centre + k * step for k in range(-reach, reach + 1)):
        found = examine(problem, {**witness, symbol: Number(x)}, run, is_thorough=False)
        left, right = map(approximately, found.sides or (None, None))
        if left is not None and right is not None and max(abs(left), abs(right)) < 10**100:
            rows.append((float(x), float(left), float(right), found.outcome is Outcome.FAILS))
    if len(rows) < 5 or run.work < 0:
        return None
    xs, lefts, rights, _ = zip(*rows, strict=True)
    if len(set(lefts)) == len(set(rights)) == 1:
        return None
    half = float(step) / 2
    runs = [[row[0] for row in group] for fails, group in groupby(rows, key=lambda row: row[3]) if fails]
    style = "points" if is_whole else "line"
    series = (Series("left side", xs, lefts, style), Series("right side", xs, rights, style))
    shaded = tuple((failing[0] - half, failing[-1] + half) for failing in runs)
    return Plot(f"Both sides as {plain(symbol)} varies", plain(symbol), "value", series, shaded)
