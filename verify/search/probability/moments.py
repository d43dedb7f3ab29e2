"""Tables that meet equations between moments exactly, in rational numbers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement
from math import inf

from flint import arb, fmpq

from verify.evaluate import literal
from verify.evaluate.probability.draws import uncorrelated
from verify.numbers import Undefined, Unknown, Value, matrices
from verify.numbers.matrices import add, entries, filled, matrix, multiply, size
from verify.numbers.scalars import fraction, rational, root
from verify.search.probability.table import Marginal, Table
from verify.terms import Apply, Bind, Number, Symbol, Term, apply, children, op_of

MAX_UNKNOWNS = 64
_SPREADS = (fmpq(1), fmpq(1, 2), fmpq(1, 10), fmpq(0))
_LINEAR = "add neg eq expectation transpose trace entry row column vstack hstack sum pick"
_COIN = apply("draw", apply("table_law", literal(fmpq(1, 2)), literal(fmpq(1, 2))), 0)

Vector = list[fmpq]
Gaps = Callable[[Sequence[Term], dict[Symbol, Term]], Vector]  # left − right of each equation, with these slots


def degree(term: Term, slot: Symbol) -> float:
    """As a polynomial in the values of the slot."""
    if slot not in term.free:
        return 0
    match term:
        case Apply("mul" | "inner" | "covariance", args):
            return sum(degree(arg, slot) for arg in args)
        case Apply("variance", (x,)) | Apply("pow", (Apply("norm", (x, Number(2))), Number(2))):
            return 2 * degree(x, slot)
        case Apply("pow", (x, Number(k))) if k in (1, 2):
            return int(k) * degree(x, slot)
        case Apply("div" | "conditional", (x, *others)) if not any(slot in other.free for other in others):
            return degree(x, slot)
        case Apply() | Bind():
            return max(degree(part, slot) for part in children(term)) if op_of(term) in _LINEAR.split() else inf
    return 1


def nearest(columns: Sequence[Vector], gap: Vector, weights: Sequence[fmpq]) -> Vector:
    """The x with Σ xₖ columnₖ = −gap, or closest to it, that has the least Σ weightₖ xₖ²."""
    if not gap:
        return [fmpq(0)] * len(columns)
    spread = matrix([x / weight for x in column] for column, weight in zip(columns, weights, strict=True))
    gram = multiply(matrices.transpose(matrix(columns)), spread)
    return entries(multiply(spread, multiply(matrices.pinv(gram), matrix([-x] for x in gap))))


def _minus(a: Vector, b: Vector) -> Vector:
    if len(a) != len(b):
        raise Unknown("an equation changes its form with the values")
    return [x - y for x, y in zip(a, b, strict=True)]


def by_values(table: Table, slot: Symbol, equations: Sequence[Term], gaps: Gaps, skew: int) -> Iterator[Table]:
    """The slot's values moved to meet the linear equations, then spread by noise to meet the quadratic ones.

    Noise that is independent and has mean 0 leaves the linear ones as they are. It can only add variance, so later
    tables start from values that vary less.
    """
    height, width = size(table.columns[slot][0])
    count, drawn = height * width, [x for value in table.columns[slot] for x in entries(value)]
    linear, quadratic = ([fact for fact in equations if degree(fact, slot) == k] for k in (1, 2))
    if linear and len(drawn) > MAX_UNKNOWNS:
        raise Unknown("there are too many values to solve for")

    def shaped(numbers: Vector) -> Value:
        return filled(height, width, lambda i, j: numbers[i * width + j])

    def tabled(numbers: Vector) -> Table:
        return table.with_column(slot, [shaped(numbers[k : k + count]) for k in range(0, len(numbers), count)])

    def noisy(base: Table, *places: int) -> Vector:
        noise, terms = literal(shaped([fmpq(int(k in places)) for k in range(count)])), base.terms()
        return gaps(quadratic, terms | {slot: terms[slot] + apply("pick", _COIN, noise, -noise)})

    calm = [fmpq(0)] * len(drawn)
    if linear:
        weights = [chance for chance in table.chances for _ in range(count)]
        at_zero, at_drawn = (gaps(linear, tabled(numbers).terms()) for numbers in (calm, drawn))
        units = ([fmpq(int(j == k)) for j in range(len(drawn))] for k in range(len(drawn)))
        columns = [_minus(gaps(linear, tabled(unit).terms()), at_zero) for unit in units]
        calm = nearest(columns, at_zero, weights)
        drawn = [x + step for x, step in zip(drawn, nearest(columns, at_drawn, weights), strict=True)]
    pairs = list(combinations_with_replacement(range(count), 2)) if quadratic else []
    quiet = noisy(tabled(calm)) if quadratic else []
    effects = {pair: _minus(noisy(tabled(calm), *pair), quiet) for pair in pairs}
    effects |= {(i, j): _minus(_minus(effects[i, j], effects[i, i]), effects[j, j]) for i, j in pairs if i != j}
    for spread in _SPREADS:
        base = tabled([x + spread * (y - x) for x, y in zip(calm, drawn, strict=True)])
        if not quadratic:
            yield base
            continue
        found = nearest([*effects.values()], noisy(base), [fmpq(1 + (i != j)) for i, j in pairs])
        covariance = matrix([found[pairs.index((min(i, j), max(i, j)))] for j in range(count)] for i in range(count))
        with suppress(Undefined):
            noise = [(chance, shaped(entries(x))) for chance, x in _noise(covariance, skew)]
            rows = enumerate(zip(base.chances, base.columns[slot], strict=True))
            yield base.refined(slot, [(k, p * q, add(x, y)) for k, (p, x) in rows for q, y in noise])


def _noise(covariance: Value, skew: int) -> Marginal:
    """Mean 0 and this covariance: one of its directions is chosen, and then one of two points along it.

    One of the points lies about `skew` standard deviations out.
    """
    directions, found = uncorrelated(covariance), []
    for part, direction in directions:
        variance = part * len(directions)
        step = root(variance, 2)
        if isinstance(step, arb):
            step = rational(fraction(step.mid().fmpq()).limit_denominator(1 + int((2 / step).mid().fmpq().floor())))
        step *= skew
        up = variance / (variance + step * step)
        for chance, length in ((up, step), (1 - up, -variance / step)):
            found.append((chance / len(directions), matrix([length * x] for x in direction)))
    return found or [(fmpq(1), matrix([fmpq(0)] for _ in range(size(covariance)[0])))]


def by_chances(table: Table, slot: Symbol, values: Sequence[Value], equations: Sequence[Term], gaps: Gaps) -> Table:
    """The slot takes these values independently of the others, with chances that meet equations linear in them."""
    columns = [[fmpq(1), *gaps(equations, table.terms() | {slot: literal(x)})] for x in values]
    kept = list(range(len(values)))
    while kept:
        target = [fmpq(-(k == 0)) for k in range(len(columns[0]))]
        chances = nearest([_minus(columns[k], [fmpq(0)] * len(target)) for k in kept], target, [fmpq(1)] * len(kept))
        if min(chances) >= 0 and sum(chances) == 1:
            return table.beside(slot, [(chance, values[k]) for chance, k in zip(chances, kept, strict=True)])
        del kept[chances.index(min(chances))]
    raise Unknown("no chances meet the equations")
