"""Questions about a binder's range and body that every rule asks."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from verify.operators import domain_of, is_infinite, is_scalar, loose_shape, zero_like
from verify.provers.algebra.ratios import product, total
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.calculus.smoothness import is_smooth
from verify.provers.simplifier import Rule, Simplifier
from verify.terms import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Apply,
    Bind,
    Symbol,
    Term,
    TermLike,
    apply,
    as_term,
    substitute,
)

_FINITE_BINDERS = ("sum", "product", "maximum", "minimum", "tabulate", "integral")


def on_binders(rule: Callable[[Bind, Simplifier], Term | None]) -> Rule:
    """A rule that may ask about the body directly, since facts about an outer namesake of its variable are gone."""

    def on_term(term: Term, simplifier: Simplifier) -> Term | None:
        assert isinstance(term, Bind)
        return rule(term, simplifier.forgetting(term.variable)) if term.variable not in term.free else None

    return on_term


def at(binder: Bind, point: TermLike) -> Term:
    return substitute(binder.body, {binder.variable: as_term(point)})


def over(binder: Bind, low: Term, high: Term) -> Bind:
    return Bind(binder.op, binder.variable, binder.body, (low, high))


def of(binder: Bind, body: Term) -> Bind:
    return Bind(binder.op, binder.variable, body, binder.args)


def joined(op: str, parts: Iterable[Term]) -> Term:
    """What a binder makes of its results over adjacent ranges."""
    return product(parts) if op == "product" else total(parts)


def empty(binder: Bind) -> Term:
    if binder.op != "product":
        return zero_like(binder.body)
    return ONE if is_scalar(binder.body) else apply("identity", loose_shape(binder.body)[0])


def is_finite(binder: Bind) -> bool:
    return not any(map(is_infinite, binder.args))


def in_order(first: Term, second: Term, simplifier: Simplifier, relation: str = "le") -> bool:
    """For ends of ranges, which may be infinite."""
    if is_infinite(first) or is_infinite(second):
        return first == -INFINITY or second == INFINITY
    return simplifier.holds(apply(relation, first, second))


def is_upright(binder: Bind, simplifier: Simplifier) -> bool:
    return in_order(binder.args[0], binder.args[1], simplifier)


def has_terms(binder: Bind, simplifier: Simplifier) -> bool:
    low, high = binder.args
    if binder.op == "integral" and is_finite(binder):
        return simplifier.is_nonzero(high - low)
    return low != high if binder.op == "integral" else in_order(low, high, simplifier)


def count(binder: Bind, simplifier: Simplifier) -> Term:
    """The number of terms of a finite sum, or the signed length of an integral."""
    low, high = binder.args
    if binder.op == "integral":
        return high - low
    return high - low + 1 if in_order(low, high + 1, simplifier) else apply("max", high - low + 1, 0)


def depends_on(variable: Symbol) -> Callable[[Term], bool]:
    return lambda term: variable in term.free


def affine(term: Term, variable: Term, simplifier: Simplifier) -> tuple[Term, Term] | None:
    """The slope and the offset, if the term is of degree at most 1."""
    if not is_scalar(term) or (found := simplifier.coefficients(term, variable)) is None or len(found) > 2:
        return None
    return (found[1] if len(found) == 2 else ZERO), found[0]


def outer_parts(term: Term) -> Iterator[Term]:
    """The distinct subterms outside all binders and expectations, parents first."""
    seen, pending = set(), [term]
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            yield part
            if isinstance(part, Apply) and not is_over_outcomes(part):
                pending += reversed(part.args)


def needed_parts(term: Term) -> Iterator[Term]:
    """The outer parts that are defined wherever the term is."""
    yield term
    if isinstance(term, Apply) and not is_over_outcomes(term):
        for arg in term.args[1:2] if term.op == "cases" else term.args:
            yield from needed_parts(arg)


def outer_binders(term: Term, *ops: str) -> list[Bind]:
    return [part for part in outer_parts(term) if isinstance(part, Bind) and part.op in ops]


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """With other terms for some of its outer parts."""
    if term in values:
        return values[term]
    if isinstance(term, Apply) and not is_over_outcomes(term):
        return Apply(term.op, tuple(replaced(arg, values) for arg in term.args))
    return term


def is_defined(term: Term, simplifier: Simplifier, granted: Callable[[Term], bool] = lambda part: False) -> bool:
    """Whether the facts show it. `granted` names parts that are known to be defined for some other reason."""
    if not isinstance(term, Apply | Bind) or is_infinite(term) or granted(term):
        return True
    if term.op == "cases":
        return _cases_are_defined(term.args, simplifier, granted)
    if isinstance(term, Bind):
        if term.op not in _FINITE_BINDERS or not is_finite(term) or not is_defined(term.body, simplifier.inside(term)):
            return False
        if term.op == "integral":
            inside = simplifier.inside(term)
            if not (is_scalar(term) and is_smooth(inside.simplify(term.body), term.variable, inside)):
                return False
        elif not all(simplifier.is_integer(end) for end in term.args):
            return False
    if not all(is_defined(arg, simplifier, granted) for arg in term.args):
        return False
    return all(simplifier.holds(condition) for condition in domain_of(term))


def _cases_are_defined(args: tuple[Term, ...], simplifier: Simplifier, granted: Callable[[Term], bool]) -> bool:
    if not args or not is_defined(args[1], simplifier, granted):
        return False
    branch, condition, *others = args
    if not is_defined(branch, simplifier.in_case(condition)):
        return False
    return condition == TRUE or _cases_are_defined(tuple(others), simplifier.in_case(apply("not", condition)), granted)
