"""What the simplifier knows about sums, products and extremes over an index."""

from collections.abc import Iterator

from verify.operators import is_complex, is_scalar
from verify.provers.algebra.ratios import total
from verify.provers.calculus.shapes import as_exponentials
from verify.provers.simplifier import Simplifier, Theory
from verify.provers.sums.alignment import aligned, reindexings
from verify.provers.sums.closed import closed_form
from verify.provers.sums.differences import by_partial_results, collapsed
from verify.provers.sums.linearity import gathered, split
from verify.provers.sums.nesting import reindexed, reordered
from verify.provers.sums.products import exp_of_logs, factored, log_of_product, sum_of_logs
from verify.provers.sums.ranges import (
    at,
    depends_on,
    empty,
    has_terms,
    is_finite,
    is_upright,
    joined,
    of,
    on_binders,
    outer_binders,
)
from verify.provers.sums.switches import cut_range
from verify.terms import ONE, ZERO, Apply, Bind, Term, apply, mentions, rewrite

_SHORT, _LONG = 12, 200  # a range is written out at once if it is short, and as a last resort if it is not long


def _written_out(binder: Bind, most: int, simplifier: Simplifier) -> Term | None:
    low, high = binder.args
    if not is_finite(binder):
        return None
    if (length := simplifier.number(high - low)) is None or length >= most:
        return empty(binder) if simplifier.signs(high - low) == {-1} else None
    return joined(binder.op, (at(binder, low + j) for j in range(int(length) + 1))) if length >= 0 else empty(binder)


@on_binders
def _early(term: Bind, simplifier: Simplifier) -> Term | None:
    is_scalar_sum = term.op == "sum" and is_scalar(term)
    return _written_out(term, _SHORT, simplifier) or (collapsed(term, simplifier) if is_scalar_sum else None)


@on_binders
def _sum(term: Bind, simplifier: Simplifier) -> Term | None:
    if not is_scalar(term):
        return cut_range(term, simplifier) or reindexed(term, simplifier)
    return (
        split(term, simplifier)
        or cut_range(term, simplifier)
        or reordered(term, simplifier)
        or reindexed(term, simplifier)
        or closed_form(term, simplifier)
        or sum_of_logs(term, simplifier)
        or _written_out(term, _LONG, simplifier)
    )


@on_binders
def _product(term: Bind, simplifier: Simplifier) -> Term | None:
    if not is_scalar(term) or not is_finite(term):
        return by_partial_results(term, simplifier) if is_scalar(term) else None
    return (
        factored(term, simplifier)
        or cut_range(term, simplifier)
        or reindexed(term, simplifier)
        or _written_out(term, _LONG, simplifier)
    )


@on_binders
def _maximum(term: Bind, simplifier: Simplifier) -> Term | None:
    """Constants and positive factors come out. Its range is not empty, or it would be undefined."""
    if not is_finite(term):
        return None
    low, high = term.args
    if (length := simplifier.number(high - low)) is not None and 0 <= length < _SHORT:
        return apply("max", *(at(term, low + j) for j in range(int(length) + 1)))
    pieces = simplifier.inside(term).summands(term.body, depends_on(term.variable))
    varying = [(coefficient, rest) for coefficient, rest in pieces if rest != ONE]
    constant = total(coefficient for coefficient, rest in pieces if rest == ONE)
    if not varying:
        return constant
    signs = simplifier.signs(varying[0][0])
    scale = simplifier.simplify(min(signs) * varying[0][0]) if signs in ({1}, {-1}) else ONE
    if scale == ONE and constant == ZERO:
        return None
    return constant + scale * of(term, total(coefficient * rest for coefficient, rest in varying) / scale)


@on_binders
def _minimum(term: Bind, simplifier: Simplifier) -> Term:
    return -Bind("maximum", term.variable, -term.body, term.args)


def sign_bounds(atom: Term, simplifier: Simplifier) -> Iterator[Term]:
    """A sum, an integral or a maximum has the sign of its body."""
    assert isinstance(atom, Bind)
    if is_complex(atom) or (atom.op == "integral" and not is_upright(atom, simplifier)):
        return
    signs = simplifier.inside(atom).signs(atom.body)
    is_strict = 0 not in signs and (atom.op == "maximum" or has_terms(atom, simplifier))
    if -1 not in signs:
        yield apply("gt" if is_strict else "ge", atom, 0)
    if 1 not in signs:
        yield apply("lt" if is_strict else "le", atom, 0)


def _product_bounds(atom: Term, simplifier: Simplifier) -> Iterator[Term]:
    assert isinstance(atom, Bind)
    if is_complex(atom):
        return
    inside = simplifier.inside(atom)
    signs = inside.signs(atom.body)
    if -1 not in signs:
        yield apply("gt" if 0 not in signs and is_finite(atom) else "ge", atom, 0)
        if 1 not in (excess := inside.signs(atom.body - 1)):
            yield apply("le", atom, 1)
        if -1 not in excess:
            yield apply("ge", atom, 1)
    elif 0 not in signs and is_finite(atom):
        yield apply("ne", atom, 0)


def _cancels(term: Term, simplifier: Simplifier) -> bool:
    """Whether the sums over each range add up to 0, or to a closed form that cancels the rest."""
    if not is_scalar(term):
        return term != (same := aligned([term], simplifier)[0]) and simplifier.is_zero(same)
    merged, rest = gathered(term, ("sum",), simplifier)
    for binder in merged:
        inside = simplifier.inside(binder)
        if not inside.is_zero(body := inside.simplify(binder.body)):
            whole = of(binder, body)
            value = closed_form(whole, simplifier) or by_partial_results(whole, simplifier)
            if (value := value or _by_rewriting(whole, simplifier)) is None:
                return False
            rest += value
    return bool(merged) and simplifier.is_zero(rest)


def _by_rewriting(binder: Bind, simplifier: Simplifier) -> Term | None:
    """With extremes as absolute values and waves as exponentials, if that leaves no sum."""

    def rewritten(node: Term) -> Term:
        match node:
            case Apply("max" | "min" as op, (a, b)):
                return (a + b + (1 if op == "max" else -1) * apply("abs", a - b)) / 2
        return node

    if not mentions(binder.body, "max", "min", "sin", "cos"):
        return None
    value = simplifier.simplify(of(binder, as_exponentials(rewrite(binder.body, rewritten), binder.variable)))
    return None if any(binder.args == other.args for other in outer_binders(value, "sum")) else value


def _vanishes(term: Term, simplifier: Simplifier) -> bool:
    if not outer_binders(term, "sum", "product"):
        return False
    if _cancels(term, simplifier):
        return True
    for variant in (term, *(() if simplifier.quick and not is_scalar(term) else reindexings(term, simplifier))):
        (same,) = aligned([simplifier.simplify(variant)], simplifier)
        if same == ZERO or (same != term and is_scalar(same) and _cancels(same, simplifier)):
            return True
        if not outer_binders(same, "sum", "product"):
            return simplifier.is_zero(same)
    return False


THEORY = Theory(
    early={"sum": _early, "product": _early, "minimum": _minimum},
    rules={"sum": _sum, "product": _product, "maximum": _maximum, "log": log_of_product, "exp": exp_of_logs},
    bounds={"sum": sign_bounds, "maximum": sign_bounds, "product": _product_bounds},
    zero_tests=[_vanishes],
)
