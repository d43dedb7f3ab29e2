"""Threshold functions, and exact linear separation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from reductions.instances.formulas import Point

Weight = int | Fraction


@dataclass(frozen=True)
class Threshold:
    """True where the weighted sum of the bits is at least `level`. Floats are refused: the arithmetic is exact."""

    weights: tuple[Weight, ...]
    level: Weight

    def __post_init__(self) -> None:
        if not all(isinstance(number, int | Fraction) for number in (*self.weights, self.level)):
            raise TypeError("weights and levels must be integers or Fractions")

    def __call__(self, point: Point) -> bool:
        return sum(weight for weight, bit in zip(self.weights, point, strict=True) if bit) >= self.level

    def __str__(self) -> str:
        return f"[({', '.join(map(str, self.weights))})·x ≥ {self.level}]"


def separate(dimension: int, labels: Mapping[Point, bool]) -> Threshold | list[Point]:
    """A threshold function with these values, or else some of the points whose values no such function has.

    By Gordan's theorem, either some w has w·v > 0 for every signed row v = ±(x, 1), or a convex combination of the rows
    is 0. Phase one of the simplex method looks for the combination, and its dual solution is w. Both are rechecked.
    """
    rows = [[entry if label else -entry for entry in (*point, 1)] for point, label in labels.items()]
    amounts, prices = _phase_one([[*row, 1] for row in rows], dimension + 2)
    if amounts is None:
        *weights, bias = (-price for price in prices[:-1])
        unit = gcd(*weights, bias) or 1
        node = Threshold(tuple(weight // unit for weight in weights), -bias // unit)
        if all(node(point) == label for point, label in labels.items()):
            return node
    else:
        total = [sum(amount * rows[j][i] for j, amount in amounts.items()) for i in range(dimension + 1)]
        if min(amounts.values(), default=0) > 0 and not any(total):
            return [point for j, point in enumerate(labels) if j in amounts]
    raise ArithmeticError("the simplex method gave a wrong certificate")


def _phase_one(columns: list[list[int]], height: int) -> tuple[dict[int, int] | None, list[int]]:
    """Seek amounts ≥ 0 of the columns that add up to the last unit vector. Returns them and the prices, both scaled.

    The tableau stays in integers: each pivot divides exactly by the one before. Bland's rule prevents cycling.
    """
    width = len(columns)
    table = [
        [*(column[i] for column in columns), *(int(i == j) for j in range(height)), int(i == height - 1)]
        for i in range(height)
    ]
    table.append([*(-sum(column) for column in columns), *[0] * height, -1])
    basis, scale = list(range(width, width + height)), 1
    while (entering := next((j for j in range(width) if table[-1][j] < 0), None)) is not None:
        eligible = (i for i in range(height) if table[i][entering] > 0)
        leaving = min(eligible, key=lambda i: (Fraction(table[i][-1], table[i][entering]), basis[i]))
        pivot_row = table[leaving]
        pivot = pivot_row[entering]
        for i, row in enumerate(table):
            if i != leaving:
                factor = row[entering]
                table[i] = [(pivot * a - factor * b) // scale for a, b in zip(row, pivot_row, strict=True)]
        basis[leaving], scale = entering, pivot
    prices = [scale - cost for cost in table[-1][width:-1]]
    if table[-1][-1]:
        return None, prices
    return {j: table[i][-1] for i, j in enumerate(basis) if table[i][-1]}, prices


def crossings(examples: Sequence[Point]) -> Iterator[tuple[list[Point], list[Point]]]:
    """Some pairs of groups whose convex hulls meet, so that no threshold function separates them.

    They are the affine dependencies of each point on the earliest ones.
    """
    from flint import fmpz_mat

    if not examples:
        return
    echelon, _, rank = fmpz_mat([(*point, 1) for point in examples]).transpose().rref()
    rows = echelon.tolist()[:rank]
    leads = [next(j for j, entry in enumerate(row) if entry) for row in rows]
    for j, point in enumerate(examples):
        if j not in leads:
            signs = [(examples[lead], row[j] * row[lead]) for row, lead in zip(rows, leads, strict=True)]
            yield [point, *(x for x, sign in signs if sign < 0)], [x for x, sign in signs if sign > 0]
