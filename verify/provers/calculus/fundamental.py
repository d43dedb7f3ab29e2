"""The fundamental theorem of calculus. An antiderivative, wherever it came from, is checked here before it is used."""

from verify.operators import NotDifferentiable, differentiate, is_infinite
from verify.provers.algebra.scopes import within
from verify.provers.calculus.limits import limit_at
from verify.provers.calculus.smoothness import is_smooth
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import has_terms, in_order, is_defined, needed_parts, outer_parts
from verify.terms import Bind, Symbol, Term, apply, substitute


def ends_in_order(binder: Bind, simplifier: Simplifier) -> tuple[Term, Term] | None:
    low, high = binder.args
    return next(((a, b) for a, b in ((low, high), (high, low)) if in_order(a, b, simplifier)), None)


def interior(binder: Bind, simplifier: Simplifier) -> Simplifier:
    """Knows that the variable is strictly between the ends, in whichever order they are."""
    x, (low, high), inside = binder.variable, binder.args, simplifier.inside(binder)
    if any(x in end.free for end in binder.args):
        return inside
    if ends := ends_in_order(binder, simplifier):
        return inside.in_case(*within(x, *ends, "lt"))
    return inside.in_case(apply("or", *(apply("and", *within(x, a, b, "lt")) for a, b in ((low, high), (high, low)))))


def rate(term: Term, x: Symbol, scope: Simplifier) -> Term | None:
    try:
        return scope.simplify(differentiate(term, x))
    except NotDifferentiable:
        return None


def value_at_end(term: Term, x: Symbol, end: Term, inward: int, simplifier: Simplifier) -> Term | None:
    """The limit at an end of the range. `inward` is 0 if it is not known on which side the range lies."""
    if not is_infinite(end) and is_smooth(term, x, simplifier, end):
        return substitute(term, {x: end})
    return limit_at(term, x, end, inward, simplifier) if inward else None


def by_antiderivative(binder: Bind, antiderivative: Term, simplifier: Simplifier) -> Term | None:
    """The value of an integral whose body has its constant parts defined. It is thereby shown to converge."""
    x, (low, high), scope = binder.variable, binder.args, interior(binder, simplifier)
    antiderivative = scope.simplify(antiderivative)
    if not is_smooth(antiderivative, x, scope) or (slope := rate(antiderivative, x, scope)) is None:
        return None
    if not scope.is_zero(slope - binder.body):
        return None
    orientation = next(
        (sign for sign, (a, b) in ((1, (low, high)), (-1, (high, low))) if in_order(a, b, simplifier, "lt")), 0
    )
    first = value_at_end(antiderivative, x, low, orientation, simplifier)
    last = first and value_at_end(antiderivative, x, high, -orientation, simplifier)
    if first is None or last is None:
        return None
    return last - first if constants_are_defined(antiderivative, binder, simplifier) else None


def constants_are_defined(term: Term, binder: Bind, simplifier: Simplifier) -> bool:
    """Whether the parts of a term that are free of the variable are defined, given that the integral is."""
    granted = set(needed_parts(binder.body)) if has_terms(binder, simplifier) else set()
    constants = (part for part in outer_parts(term) if binder.variable not in part.free)
    return all(is_defined(part, simplifier, granted.__contains__) for part in constants)
