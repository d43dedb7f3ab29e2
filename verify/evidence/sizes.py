"""Fixed dimensions that are too large to compute with, such as 128×784, as unknown ones in the same order.

The result is a more general problem. A proof of it proves the original, and a counterexample to it refutes nothing.
"""

from dataclasses import replace
from functools import cache
from itertools import pairwise

from quicktions import Fraction

from verify.terms import Bind, Given, Kind, Number, Problem, Symbol, Term, apply, children, with_children

MOST_ENTRIES, LONGEST_SIDE = 1500, 12  # of a matrix in a point; only its shorter side counts


def large_sizes(problem: Problem) -> list[Number]:
    """None, unless some symbol cannot be given a value as it is."""
    shapes = [[size.value if isinstance(size, Number) else 1 for size in symbol.shape] for symbol in problem.symbols]
    if not any(height * width > MOST_ENTRIES or min(height, width) > LONGEST_SIDE for height, width in shapes):
        return []
    return [
        Number(Fraction(size)) for size in sorted({size for shape in shapes for size in shape if size > LONGEST_SIDE})
    ]


def with_unknown_sizes(problem: Problem) -> Problem:
    if not (sizes := large_sizes(problem)):
        return problem
    unknowns: dict[Term, Term] = {size: Symbol(rf"\#n_{{{size.value}}}", kind=Kind.NATURAL) for size in sizes}

    def resized(symbol: Symbol) -> Symbol:
        return replace(symbol, shape=(general(symbol.shape[0]), general(symbol.shape[1])))

    @cache
    def general(term: Term) -> Term:
        match term:
            case Number():
                return unknowns.get(term, term)
            case Symbol():
                return resized(term)
            case Bind(op, variable, body, args):
                return Bind(op, resized(variable), general(body), tuple(map(general, args)))
        return with_children(term, map(general, children(term)))

    givens = [replace(given, facts=tuple(map(general, given.facts))) for given in problem.givens]
    # A wide matrix stays wide, or givens that it cannot meet, such as UᵀU = I, would seem to be met.
    shapes = sorted({symbol.shape for symbol in problem.symbols}, key=hash)
    sides = [(short, long) for shape in shapes for short, long in (shape, shape[::-1]) if long in unknowns]
    kept = [(short, long) for short, long in sides if isinstance(short, Number) and 1 < short.value <= LONGEST_SIDE]
    order = Given("", facts=tuple(apply("lt", general(a), general(b)) for a, b in (*pairwise(sizes), *kept)))
    return Problem(general(problem.claim), (*givens, order), problem.effort)
