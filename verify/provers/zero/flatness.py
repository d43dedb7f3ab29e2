"""A function that is continuous on an interval, flat inside it and 0 at one of its points is 0 throughout."""

from collections.abc import Iterator

from quicktions import Fraction

from verify.operators import NotDifferentiable, conditions, differentiate, is_complex
from verify.provers.algebra.intervals import Interval
from verify.provers.algebra.polynomials import Poly
from verify.provers.algebra.ratios import poly_term
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Kind, Number, Symbol, Term, apply, op_of, substitute, subterms

_WORTH_IT = frozenset({"arcsin", "arctan"})  # their derivatives are algebraic
_CONTINUOUS = _WORTH_IT | {"", "add", "mul", "div", "pow", "abs", "exp", "log", "sin", "cos", "erf", "pi"}


def by_derivative(poly: Poly, simplifier: Simplifier) -> bool:
    term = poly_term(poly)
    ops = {op_of(part) for part in subterms(term)}
    if not ops & _WORTH_IT or not ops <= _CONTINUOUS or any(map(is_complex, subterms(term))):
        return False
    inside = (part for atom in poly.atoms if op_of(atom.term) in _WORTH_IT for part in subterms(atom.term))
    variables = [part for part in inside if isinstance(part, Symbol) and part.kind is Kind.REAL]
    return any(_is_flat_zero(term, variable, simplifier) for variable in list(dict.fromkeys(variables))[:2])


def _is_flat_zero(term: Term, x: Symbol, simplifier: Simplifier) -> bool:
    """All that is assumed of x is its range, so nothing can cut a hole in the interval unseen."""
    values, rest = simplifier.range(x), simplifier.forgetting(x)
    if not _is_defined(term, x, rest.in_case(*_ends(x, values))):
        return False
    try:
        slope = differentiate(term, x)
    except NotDifferentiable:
        return False
    interior = rest.in_case(*_ends(x, Interval(values.low, values.high, True, True)))
    if not _is_defined(slope, x, interior) or not interior.is_zero(slope):
        return False
    points = [Fraction(0), Fraction(1), Fraction(-1), values.low, values.high, Fraction(1, 2), Fraction(-1, 2)]
    inner = [p for p in points if isinstance(p, Fraction) and not (values & Interval.point(p)).is_empty]
    if not any(rest.is_zero(substitute(term, {x: Number(point)})) for point in inner[:3]):
        return False
    simplifier.uses("a function with zero derivative on an interval is constant")
    return True


def _is_defined(term: Term, x: Symbol, simplifier: Simplifier) -> bool:
    """The conditions come innermost first, so each is itself defined once those before it hold.

    A power whose exponent varies jumps where its base is 0, so there the base must be positive.
    """
    bases = [
        part.args[0]
        for part in subterms(term)
        if isinstance(part, Apply) and part.op == "pow" and x in part.args[1].free
    ]
    needed = [*conditions(term), *(apply("gt", base, 0) for base in bases)]
    return all(simplifier.holds(condition) for condition in needed)


def _ends(x: Term, values: Interval) -> Iterator[Term]:
    if isinstance(values.low, Fraction):
        yield apply("gt" if values.low_open else "ge", x, values.low)
    if isinstance(values.high, Fraction):
        yield apply("lt" if values.high_open else "le", x, values.high)
