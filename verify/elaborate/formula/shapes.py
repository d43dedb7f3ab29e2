"""Fitting terms together. `I`, `0` and a vector of ones take the shape that fits; what cannot fit is built anyway."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product as combinations

from verify.elaborate.formula.reader import HOLE, Reader, joined_by, stop
from verify.operators import is_scalar, loose_shape, same_size, shape_error
from verify.syntax.layout import Node
from verify.terms import ONE, ZERO, Kind, Shape, Symbol, Term, apply, as_term, fresh, substitute, subterms


def hole(reader: Reader) -> Symbol:
    """A size that the surroundings will settle."""
    return reader.placeholder(HOLE, kind=Kind.NATURAL)


def holes_in(term: Term) -> list[Symbol]:
    return sorted((symbol for symbol in term.free if symbol.name.startswith(HOLE)), key=lambda s: s.name)


def is_column(term: Term) -> bool:
    rows, columns = loose_shape(term)
    return columns == ONE and rows != ONE


def is_vector(term: Term) -> bool:
    return loose_shape(term).count(ONE) == 1


def _solved(pairs: Iterable[tuple[Term, Term]]) -> dict[Symbol, Term]:
    """Values of holes that make the sizes of each pair equal, as far as any do."""
    values: dict[Symbol, Term] = {}
    for pair in pairs:
        first, second = (substitute(size, values) for size in pair)
        unknown = list(dict.fromkeys(holes_in(first) + holes_in(second)))
        if not unknown or len(unknown) > 2 or same_size(first, second):
            continue
        parts = [*subterms(first), *subterms(second), ONE][:12]
        for choice in sorted(combinations(parts, repeat=len(unknown)), key=lambda c: -sum(map(_eq, c, unknown))):
            trial = {one: value for one, value in zip(unknown, choice, strict=True) if one != value}
            if all(value.free.isdisjoint(trial) for value in trial.values()) and same_size(
                substitute(first, trial), substitute(second, trial)
            ):
                values = {one: substitute(value, trial) for one, value in values.items()} | trial
                break
    return values


def _eq(first: Term, second: Term) -> bool:
    return first == second


def with_shape(term: Term, shape: Shape) -> Term:
    if term == ZERO:
        return term if shape == (ONE, ONE) else apply("zeros", *shape)
    return substitute(term, _solved(zip(loose_shape(term), shape, strict=True)))


def alike(terms: Sequence[Term]) -> list[Term]:
    """Terms that are added or compared."""
    shapes = [loose_shape(term) for term in terms if term != ZERO]
    if all(shape == (ONE, ONE) for shape in shapes):
        return list(terms)
    first = next(shape for shape in shapes if shape != (ONE, ONE))
    values = _solved(pair for shape in shapes for pair in zip(first, shape, strict=True))
    common = substitute(first[0], values), substitute(first[1], values)
    return [with_shape(term, common) if term == ZERO else substitute(term, values) for term in terms]


def total(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else apply("add", *alike(terms))


def multiplied(factors: Sequence[Term]) -> Term:
    if len(factors) == 1:
        return factors[0]
    pairs, rows, width = [], ONE, ONE
    for factor in factors:
        if not is_scalar(factor):
            shape = loose_shape(factor)
            if (rows, width) == (ONE, ONE):
                rows = shape[0]
            else:
                pairs.append((width, shape[0]))
            width = shape[1]
    if not pairs:
        return apply("mul", *factors)
    values = _solved(pairs)
    factors = [substitute(factor, values) for factor in factors]
    flat = joined_by("mul", factors)
    if shape_error(flat) and not shape_error(regrouped := joined_by("mul", _with_scalars_grouped(factors))):
        return regrouped
    return flat


def _with_scalars_grouped(factors: Sequence[Term]) -> list[Term]:
    """A stretch from a row to a column is a scalar, wherever it stands."""
    result: list[Term] = []
    start = None
    for factor in factors:
        if is_vector(factor) and not is_column(factor):
            start = len(result)
        result.append(factor)
        if is_column(factor) and start is not None:
            result[start:] = [joined_by("mul", result[start:])]
            start = None
    return result


def vector_product(reader: Reader, sign: Node, first: Term, second: Term) -> Term:
    """The dot product, or in three dimensions the cross product."""
    if sign.sign == r"\cdot":
        return apply("inner", first, second)
    if sign.sign != r"\times" or any(loose_shape(one)[0] != as_term(3) for one in (first, second)):
        raise stop("{} between two vectors is not read", sign)
    reader.choose(sign.sign, {"cross": r"`\times` is the cross product"}, is_instance=True)
    a, b = ([apply("entry", reader.counted(one), k, 1) for k in (1, 2, 3)] for one in (first, second))
    return apply("vstack", *(a[j] * b[k] - a[k] * b[j] for j, k in ((1, 2), (2, 0), (0, 1))))


def blocks(reader: Reader, cells: list[list[Term]]) -> Term:
    if len({len(line) for line in cells}) == 1 and not all(is_scalar(cell) for line in cells for cell in line):
        heights, widths = [hole(reader) for _ in cells], [hole(reader) for _ in cells[0]]
        places = [(cell, heights[i], widths[j]) for i, line in enumerate(cells) for j, cell in enumerate(line)]
        values = _solved(
            pair for cell, *sizes in places if cell != ZERO for pair in zip(sizes, loose_shape(cell), strict=True)
        )
        cells = [
            [
                with_shape(substitute(cell, values), (substitute(height, values), substitute(width, values)))
                for cell, width in zip(line, widths, strict=True)
            ]
            for line, height in zip(cells, heights, strict=True)
        ]
    return joined_by("vstack", [joined_by("hstack", line) for line in cells])


def entrywise(reader: Reader, name: str, rule: Callable[[Term], Term], vector: Term) -> Term:
    reader.guess(f"`{name}` of a vector is taken entry by entry")
    i = reader.placeholder("i", kind=Kind.INTEGER)
    return reader.close("tabulate", i, rule(apply("entry", vector, i, 1)), loose_shape(vector)[0])


def settled(reader: Reader, term: Term) -> Term:
    """With a size for each `I` that nothing around it fixes."""
    sizes = {size for symbol in reader.context.symbols for size in symbol.shape} - {ONE}
    for unknown in holes_in(term):
        size = next(iter(sizes)) if len(sizes) == 1 else fresh(replace(unknown, name="n"), term.free)
        reader.guess("nothing fixes the size of an identity, zero or all-ones matrix")
        term = substitute(term, {unknown: size})
    return term
