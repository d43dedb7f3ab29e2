"""Where a term is smooth in a variable."""

from collections.abc import Iterator

from verify.evaluate.analysis.asymptotics import is_smooth_function
from verify.operators import is_complex, is_scalar, kind_of
from verify.provers.simplifier import Simplifier
from verify.terms import FALSE, Apply, Kind, Number, Symbol, Term, apply, substitute

_ENTIRE = ("add", "mul", "neg", "exp", "sin", "cos", "erf")


def _conditions(term: Term, x: Symbol) -> Iterator[Term]:
    """Conditions for a simplified scalar to be smooth in x at a point, innermost first."""
    if x not in term.free or term == x:
        return
    if not isinstance(term, Apply) or not all(map(is_scalar, term.args)):
        yield FALSE
        return
    for arg in term.args:
        yield from _conditions(arg, x)
    match term.op, term.args:
        case "div", (_, divisor):
            yield apply("ne", divisor, 0)
        case "pow", (base, Number(power)) if power.denominator == 1:
            yield from [apply("ne", base, 0)] if power < 0 else []
        case "pow", (base, power) if x not in power.free and kind_of(power) <= Kind.INTEGER:
            yield apply("or", apply("ge", power, 0), apply("ne", base, 0))
        case op, (first, *_) if op not in _ENTIRE and is_complex(first):
            yield FALSE
        case "pow" | "log" | "sqrt" | "gamma", (base, *_):
            yield apply("gt", base, 0)
        case "abs" | "sign", (inner,):
            yield apply("ne", inner, 0)
        case "arcsin", (inner,):
            yield apply("lt", inner * inner, 1)
        case "call", (function, *_):
            yield from [] if is_smooth_function(function) else [FALSE]
        case op, _ if op not in (*_ENTIRE, "arctan"):
            yield FALSE


def is_smooth(term: Term, x: Symbol, scope: Simplifier, point: Term | None = None) -> bool:
    """Wherever the scope lets x be, or at a point. The parts that are free of x must be known to be defined."""
    return all(scope.holds(c if point is None else substitute(c, {x: point})) for c in _conditions(term, x))
