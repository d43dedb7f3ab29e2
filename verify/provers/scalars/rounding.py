"""Floors, with ceilings and remainders in terms of them, and greatest common divisors."""

from collections.abc import Iterator
from math import floor, gcd

from quicktions import Fraction

from verify.operators import is_complex
from verify.provers.algebra.polynomials import UNIT, rank
from verify.provers.algebra.ratios import Ratio, poly_term
from verify.provers.scalars.calls import by_meaning
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import ONE, Apply, Number, Term, apply, as_term, children, op_of


def _floor(term: Term, simplifier: Simplifier) -> Term | None:
    (x,) = children(term)
    if is_complex(x):
        return None
    if simplifier.is_integer(x):
        return x
    if simplifier.is_integer(x - (offset := simplifier.ratio(x).offset)):
        return x - offset + floor(offset)
    if (values := simplifier.range(x)).is_bounded and (lowest := floor(values.low)) + 2 > values.high:
        for whole in (lowest, lowest + 1):
            if -1 not in simplifier.signs(x - whole) and simplifier.signs(x - whole - 1) == {-1}:
                return as_term(whole)
    ratio = simplifier.ratio(x)
    if (rest := fractional_part(ratio, simplifier)) != ratio:
        return (ratio - rest).term + apply("floor", rest.term)
    return _of_floor(ratio, simplifier)


def fractional_part(ratio: Ratio, simplifier: Simplifier) -> Ratio:
    """What is left when the plain integers among the summands are taken away."""
    return ratio - Ratio.total(_whole_part(piece, simplifier) for piece in ratio.pieces())


def _whole_part(piece: Ratio, simplifier: Simplifier) -> Ratio:
    unit = piece.scaled(1 / piece.top.leading)
    if simplifier.is_integer(unit.term):
        return unit.scaled(floor(piece.top.leading))
    return piece if simplifier.is_integer(piece.term) else Ratio.constant(0)


def _of_floor(ratio: Ratio, simplifier: Simplifier) -> Term | None:
    """⌊(⌊y⌋ + k)/m⌋ = ⌊(y + k)/m⌋ for integers k and m > 0."""
    for atom in ratio.top.atoms:
        parts = ratio.top.by_power(atom)
        if op_of(atom.term) == "floor" and parts.keys() <= {0, 1} and ratio.bottom == UNIT and len(parts[1]) == 1:
            step = Ratio(parts[1]).term
            is_divisor = simplifier.signs(step) == {1} and simplifier.is_integer(1 / step)
            if is_divisor and simplifier.is_integer(ratio.term / step):
                return apply("floor", ratio.term + step * (children(atom.term)[0] - atom.term))
    return None


def _bounds_of_floor(atom: Term, simplifier: Simplifier) -> Iterator[Term]:
    (x,) = children(atom)
    yield apply("le", atom, x)
    yield apply("gt", atom, x - 1)
    top, bottom = simplifier.ratio(x).cleared()
    steps = top.scale.denominator
    above, below = poly_term(top.scaled(steps)), poly_term(bottom.scaled(steps))
    if simplifier.is_integer(above) and simplifier.is_integer(below) and simplifier.signs(below) == {1}:
        yield apply("le", above - below * atom, below - 1)


def _gcd(term: Term, simplifier: Simplifier) -> Term | None:
    """Euclid's algorithm, for as long as the quotients are plain."""
    args = children(term)
    numbers = [int(arg.value) for arg in args if isinstance(arg, Number) and arg.value.denominator == 1]
    if (common := gcd(*numbers)) == 1:
        return ONE
    polys = [simplifier.ratio(arg) for arg in args if arg not in map(as_term, numbers)]
    polys = [poly.scaled(-1) if poly.top.leading < 0 else poly for poly in polys]
    polys += [Ratio.constant(common)] if common else []
    if len(polys) < 2:
        return apply("abs", polys[0].term) if polys else as_term(0)
    polys.sort(key=lambda poly: (max(poly.top.terms), poly.top.leading, rank(poly.term)))
    smallest, largest = polys[0], polys[-1]
    if smallest.bottom == largest.bottom == UNIT:
        times = largest.top.terms.get(max(smallest.top.terms), Fraction(0)) // smallest.top.leading
        if times > 0:
            polys[-1] = largest - smallest.scaled(times)
    return Apply("gcd", tuple(poly.term for poly in polys))


THEORY = Theory(
    early={"ceil": lambda term, _: -apply("floor", -children(term)[0]), "mod": by_meaning},
    rules={"floor": _floor, "gcd": _gcd},
    bounds={"floor": _bounds_of_floor},
)
