"""Block matrices and entries, through slots.

A slot is a run of columns of an identity matrix, and a unit vector is a slot of width 1. The matrix with blocks Aᵢⱼ is
the sum of Eᵢ Aᵢⱼ Eⱼᵀ over slots, so that its products, transposes and traces need no rules of their own.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify.evidence.combination import Letter
from verify.provers.matrices.polynomials import Misfit, Polynomial, size, total
from verify.terms import ONE, SCALAR, ZERO, Number, Term, apply

if TYPE_CHECKING:
    from verify.provers.matrices.algebra import Algebra

Grid = list[list[Polynomial]]
LARGEST_WRITTEN = 6


def slot(algebra: Algebra, offset: Term, width: Term, height: Term) -> Polynomial:
    if width == height:
        return algebra.constant(1, width)
    start = algebra.constant(offset)
    if width == ONE:
        term = apply("column", apply("identity", height), algebra.simplifier.simplify(offset + 1))
    else:
        margins = [
            [] if rows == ZERO else [apply("zeros", rows, width)] for rows in (offset, size(height - offset - width))
        ]
        term = apply("vstack", *margins[0], apply("identity", width), *margins[1])
    return algebra.word((algebra.compound("slot", start, term=term),))


def unit(algebra: Algebra, index: Term, height: Term) -> Polynomial:
    return slot(algebra, index - 1, ONE, height)


def offset_of(algebra: Algebra, letter: Letter) -> Term | None:
    return parts[0].term() if (parts := algebra.parts(letter, "slot")) else None


def index_of(algebra: Algebra, letter: Letter) -> Term | None:
    """Where a unit vector has its 1."""
    offset = offset_of(algebra, letter)
    return algebra.simplifier.simplify(offset + 1) if offset and letter.columns == ONE else None


def column(algebra: Algebra, matrix: Polynomial, index: Polynomial) -> Polynomial:
    return algebra.product(matrix, unit(algebra, index.term(), matrix.columns))


def entry(algebra: Algebra, matrix: Polynomial, i: Polynomial, j: Polynomial) -> Polynomial:
    return column(algebra, column(algebra, matrix, j).star, i)


def stacked(algebra: Algebra, *blocks: Polynomial) -> Polynomial:
    if any(block.columns != blocks[0].columns for block in blocks):
        raise Misfit
    slots = _slots(algebra, [block.rows for block in blocks])
    placed = [algebra.product(place, block) for place, block in zip(slots, blocks, strict=True)]
    return placed[0].like(monomial for part in placed for monomial in part)


def side_by_side(algebra: Algebra, *blocks: Polynomial) -> Polynomial:
    return stacked(algebra, *(block.star for block in blocks)).star


def assembled(algebra: Algebra, grid: Grid) -> Polynomial:
    return stacked(algebra, *(side_by_side(algebra, *row) for row in grid))


def _slots(algebra: Algebra, widths: Sequence[Term]) -> list[Polynomial]:
    height = size(total(widths))
    return [slot(algebra, size(total(widths[:k])), width, height) for k, width in enumerate(widths)]


def merged(algebra: Algebra, first: Letter, second: Letter) -> Polynomial | None:
    """E F for two slots, and Eᵀ F if they lie apart or one within the other."""
    if (other := offset_of(algebra, second)) is None:
        return None
    if outer := offset_of(algebra, first):
        return slot(algebra, size(outer + other), second.columns, first.rows)
    if (start := offset_of(algebra, first.star)) is None:
        return None
    if (first.rows, second.columns) == SCALAR:
        if isinstance(start, Number) and isinstance(other, Number):
            return algebra.constant(int(start == other))
        return algebra.constant(apply("indicator", apply("eq", start + 1, other + 1)))

    def at_most(low: Term, high: Term) -> bool:
        return algebra.simplifier.signs(high - low) <= {0, 1}

    if at_most(start + first.rows, other):
        return algebra.polynomial((), (first.rows, second.columns))
    if at_most(start, other) and at_most(other + second.columns, start + first.rows):
        return slot(algebra, size(other - start), second.columns, first.rows)
    return None


def grid_of(algebra: Algebra, matrix: Polynomial, heights: Sequence[Term], widths: Sequence[Term]) -> Grid:
    columns = [algebra.product(matrix, place) for place in _slots(algebra, widths)]
    return [[algebra.product(place.star, part) for part in columns] for place in _slots(algebra, heights)]


def cut(algebra: Algebra, matrix: Polynomial) -> list[Term]:
    """The heights of two bands of rows that no block straddles, or of the whole if it has no blocks."""
    for word in matrix.words:
        if word and (offset := offset_of(algebra, word[0])) and not (offset.free - matrix.rows.free):
            top = word[0].columns if offset == ZERO else size(offset)
            if all(algebra.simplifier.signs(height) == {1} for height in (top, matrix.rows - top)):
                return [top, size(matrix.rows - top)]
    return [matrix.rows]


def parts_of(algebra: Algebra, matrix: Polynomial) -> list[Polynomial]:
    """Blocks that cover a block matrix, and otherwise nothing."""
    heights, widths = cut(algebra, matrix), cut(algebra, matrix.star)
    if len(heights) == len(widths) == 1:
        return []
    return [block for row in grid_of(algebra, matrix, heights, widths) for block in row]


def quarters(algebra: Algebra, matrix: Polynomial) -> list[Polynomial]:
    """The blocks A, B, C, D of a square block matrix, with A and D square; or nothing."""
    if len(bands := cut(algebra, matrix)) == 1:
        return []
    parts = [block for row in grid_of(algebra, matrix, bands, bands) for block in row]
    is_clean = not any(slot_letter.rows == matrix.rows for part in parts for slot_letter in _slots_in(algebra, part))
    return parts if is_clean else []


def _slots_in(algebra: Algebra, matrix: Polynomial) -> list[Letter]:
    return [way for letter in matrix.letters for way in (letter, letter.star) if algebra.parts(way, "slot")]


def count_of(side: Term) -> int | None:
    """A dimension that is small enough to write out."""
    return int(side.value) if isinstance(side, Number) and 1 <= side.value <= LARGEST_WRITTEN else None


def is_written(algebra: Algebra, matrix: Polynomial) -> bool:
    """Whether it is small, and given entry by entry."""
    is_small = count_of(matrix.rows) and count_of(matrix.columns)
    return bool(is_small) and len(_slots_in(algebra, matrix)) == len(matrix.letters)


def entries_of(algebra: Algebra, matrix: Polynomial) -> list[list[Term]]:
    heights, widths = ([ONE] * (count_of(side) or 0) for side in matrix.shape)
    return [[cell.term() for cell in row] for row in grid_of(algebra, matrix, heights, widths)]


def determinant_of(algebra: Algebra, cells: list[list[Term]]) -> Term:
    """By minors, which never divide."""
    minors: dict[tuple[int, ...], Term] = {(): ONE}
    for row in cells:
        parts: dict[tuple[int, ...], list[Term]] = {}
        for used, minor in minors.items():
            for j in (j for j, cell in enumerate(row) if j not in used and cell != ZERO):
                sign = (-1) ** sum(k > j for k in used)
                parts.setdefault(tuple(sorted((*used, j))), []).append(sign * minor * row[j])
        minors = {used: algebra.simplifier.simplify(total(terms)) for used, terms in parts.items()}
    return minors.get(tuple(range(len(cells))), ZERO)


def adjugate_of(algebra: Algebra, cells: list[list[Term]]) -> list[list[Term]]:
    def cofactor(i: int, j: int) -> Term:
        rest = [row[:j] + row[j + 1 :] for row in cells[:i] + cells[i + 1 :]]
        return (-1 if (i + j) % 2 else 1) * determinant_of(algebra, rest)

    return [[cofactor(j, i) for j in range(len(cells))] for i in range(len(cells))]
