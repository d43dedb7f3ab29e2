"""The hypotheses that are most often left out."""

from collections.abc import Iterator
from itertools import combinations

from verify.operators import is_scalar, plain, same_size, zero_like
from verify.terms import ONE, Kind, Problem, Role, Symbol, Term, apply


def hypotheses(problem: Problem) -> Iterator[tuple[Term, str]]:
    """Each fact with its wording, the weaker before the stronger."""
    symbols = sorted((s for s in problem.claim.free if s.role is Role.VARIABLE and not s.opaque), key=lambda s: s.name)
    yield from _of_chance([s for s in symbols if s.random])
    yield from _of_matrices([s for s in symbols if not s.random and ONE not in s.shape])
    numbers = [s for s in symbols if is_scalar(s) and s.kind is not Kind.COMPLEX]
    yield from ((fact, plain(fact)) for fact in _of_numbers(numbers))


def _of_chance(symbols: list[Symbol]) -> Iterator[tuple[Term, str]]:
    for x, y in combinations(symbols, 2):
        yield apply("independent", x, y), f"{plain(x)} and {plain(y)} are independent"
    for x in symbols:
        centred = apply("eq", apply("expectation", x), zero_like(x))
        yield centred, plain(centred)


def _of_matrices(symbols: list[Symbol]) -> Iterator[tuple[Term, str]]:
    square = [a for a in symbols if same_size(*a.shape)]
    for a, b in combinations(square, 2):
        if a.shape == b.shape:
            yield apply("eq", a * b, b * a), f"{plain(a)} and {plain(b)} commute"
    for a in square:
        yield apply("eq", a, apply("transpose", a)), f"{plain(a)} is symmetric"
        yield apply("ne", apply("det", a), 0), f"{plain(a)} is invertible"
        yield apply("loewner_ge", a, zero_like(a)), f"{plain(a)} is positive semidefinite"
        yield apply("loewner_gt", a, zero_like(a)), f"{plain(a)} is positive definite"
    for a in symbols:
        if a not in square:
            for size, side in zip(a.shape, ("row", "column"), strict=True):
                yield apply("eq", apply("rank", a), size), f"{plain(a)} has full {side} rank"


def _of_numbers(symbols: list[Symbol]) -> Iterator[Term]:
    for relation, bound in (("ne", 0), ("ge", 0), ("gt", 0), ("le", 1), ("ge", 1), ("le", 0), ("ge", 2)):
        yield from (apply(relation, x, bound) for x in symbols)
    for x in symbols:
        yield from (apply("le", apply("abs", x), 1), apply("integer", x))
        if x.kind <= Kind.INTEGER:
            yield from (apply("ge", x, bound) for bound in (3, 4, 5))
    for x, y in combinations(symbols, 2):
        yield from (apply("le", x, y), apply("ge", x, y), apply("and", apply("ge", x, 0), apply("ge", y, 0)))
