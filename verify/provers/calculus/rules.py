"""What the simplifier knows about integrals and limits."""

from collections.abc import Iterator
from dataclasses import replace

from verify.evaluate.analysis.limits import as_series
from verify.numbers import Undefined
from verify.operators import is_complex, is_infinite, is_scalar, zero_like
from verify.provers.algebra.ratios import total
from verify.provers.calculus.fundamental import interior
from verify.provers.calculus.integration import by_cases, cut_range, integrated
from verify.provers.calculus.limits import signed_limit
from verify.provers.calculus.riemann import riemann_sum
from verify.provers.simplifier import Simplifier, Theory
from verify.provers.sums.alignment import aligned
from verify.provers.sums.linearity import gathered, split
from verify.provers.sums.nesting import reordered
from verify.provers.sums.ranges import at, is_finite, of, on_binders, outer_binders, outer_parts, replaced
from verify.provers.sums.rules import sign_bounds
from verify.terms import ZERO, Apply, Bind, Kind, Number, Term, op_of

_CONTINUOUS = ("add", "mul", "neg", "div", "exp", "log", "sin", "cos", "abs", "arctan", "erf")


@on_binders
def _integral(term: Bind, simplifier: Simplifier) -> Term | None:
    low, high = term.args
    if low == high or (is_finite(term) and simplifier.number(high - low) == 0):
        return zero_like(term)
    if not is_scalar(term) or not is_scalar(term.variable) or any(map(is_complex, (term.variable, low, high))):
        return None
    return (
        split(term, simplifier)
        or cut_range(term, simplifier)
        or reordered(term, simplifier)
        or integrated(term, simplifier)
        or by_cases(term, simplifier)
    )


@on_binders
def _spelt_out(term: Bind, simplifier: Simplifier) -> Term | None:
    return as_series(term) or riemann_sum(term, simplifier)


@on_binders
def _limit(term: Bind, simplifier: Simplifier) -> Term | None:
    x, (point, side) = term.variable, term.args
    if x not in term.body.free:
        return term.body
    if not is_scalar(term) or not is_scalar(x) or is_complex(x) or not isinstance(side, Number):
        return None
    if x.kind <= Kind.INTEGER and not is_infinite(point):
        return None
    values = list(
        _one_sided(term, (1,) if is_infinite(point) else (int(side.value),) if side.value else (-1, 1), simplifier)
    )
    if not values or None in values:
        return None
    first, last = values[0], values[-1]
    is_same = first == last or (first and last and not is_infinite(first) and simplifier.is_zero(first - last))
    return first if is_same else None


def _one_sided(binder: Bind, sides: tuple[int, ...], simplifier: Simplifier) -> Iterator[Term | None]:
    for side in sides:
        try:
            yield signed_limit(binder.body, binder.variable, binder.args[0], side, simplifier)
        except Undefined:
            continue  # if the limit exists at all, it is that from the other side


def _cancels(term: Term, simplifier: Simplifier) -> bool:
    """Whether the integrals over each range add up to 0, or to a value that cancels the rest."""
    merged, rest = gathered(term, ("integral",), simplifier)
    for binder in merged:
        scope = interior(binder, simplifier)
        if not scope.is_zero(body := scope.simplify(binder.body)):
            if (value := integrated(of(binder, body), simplifier) or by_cases(of(binder, body), simplifier)) is None:
                return False
            rest += value
    return bool(merged) and simplifier.is_zero(rest)


def _join_up(term: Term, simplifier: Simplifier) -> bool:
    """Whether the integrals of each body run round closed paths. This needs no order among their ends."""
    weights: dict[tuple[Term, Term], list[Term]] = {}
    for coefficient, rest in simplifier.summands(term, lambda atom: op_of(atom) == "integral"):
        if not isinstance(rest, Bind) or rest.op != "integral":
            return False
        body = at(rest, simplifier.fresh(replace(rest.variable, name="u"), term))
        for end, sign in zip(rest.args, (-1, 1), strict=True):
            weights.setdefault((body, end), []).append(sign * coefficient)
    return all(simplifier.is_zero(total(parts)) for parts in weights.values())


def _integrals_vanish(term: Term, simplifier: Simplifier) -> bool:
    if not is_scalar(term) or not outer_binders(term, "integral"):
        return False
    if _cancels(term, simplifier) or _join_up(term, simplifier):
        return True
    (same,) = aligned([term], simplifier)
    return same != term and (same == ZERO or _cancels(same, simplifier))


def _limits_vanish(term: Term, simplifier: Simplifier) -> bool:
    """A continuous function of limits at one point is the limit of that function of their bodies."""
    limits = outer_binders(term, "limit")
    if not limits or not is_scalar(term) or len({(limit.args, limit.variable.kind) for limit in limits}) > 1:
        return False
    x = simplifier.fresh(replace(limits[0].variable, name="u"), term)
    body = replaced(term, {limit: at(limit, x) for limit in limits})
    passed = (part for part in outer_parts(term) if isinstance(part, Apply) and outer_binders(part, "limit"))
    if any(map(is_complex, limits)) or not all(part.op in _CONTINUOUS or _is_whole_power(part) for part in passed):
        return False
    whole = Bind("limit", x, body, limits[0].args)
    return simplifier.inside(whole).is_zero(body) or simplifier.simplify(whole) == ZERO


def _is_whole_power(term: Apply) -> bool:
    return term.op == "pow" and isinstance(term.args[1], Number) and term.args[1].value.denominator == 1


THEORY = Theory(
    early={"limit": _spelt_out},
    rules={"integral": _integral, "limit": _limit},
    bounds={"integral": sign_bounds},
    zero_tests=[_integrals_vanish, _limits_vanish],
)
