"""The intervals that facts leave for a symbol, its entries and its eigenvalues, given the symbols before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from flint import arb, fmpq
from quicktions import Fraction

from verify.evaluate import Env, Point, Run, literal, value
from verify.numbers import NO_VALUE, Scalar, Value, matrices, spectra
from verify.numbers.scalars import fraction
from verify.operators import LOEWNER_ORDERS, ORDERS, beta_reduce
from verify.search.choices import Interval
from verify.terms import Apply, Bind, Kind, Number, Symbol, Term, apply, from_digits, op_of, substitute

_OF_KIND = {Kind.BOOLEAN: Interval(Fraction(0), Fraction(1)), Kind.NATURAL: Interval(Fraction(1))}


def rough_value(term: Term, point: Point) -> Value | None:
    """For guiding the search only."""
    with suppress(*NO_VALUE):
        return value(term, Env(point, Run(work=20_000)))
    return None


def approximately(x: Value | None) -> Fraction | None:
    if isinstance(x, fmpq):
        return fraction(x)
    if isinstance(x, arb) and abs(x) < 1e100:
        return from_digits(f"{float(x):.12g}")
    return None


def entry_range(symbol: Symbol, facts: Sequence[Term], point: Point) -> Interval:
    known = frozenset((other, point[other]) for fact in facts for other in fact.free if other in point)
    return _entry_range(symbol, tuple(facts), known)


@lru_cache(maxsize=1 << 10)
def _entry_range(symbol: Symbol, facts: Sequence[Term], known: frozenset[tuple[Symbol, Term]]) -> Interval:
    point = dict(known)
    within = _OF_KIND.get(symbol.kind, Interval())
    for fact in _for_each_entry(facts):
        if not (isinstance(fact, Apply) and fact.op in ORDERS):
            continue
        rises, is_open = fact.op in ("gt", "ge"), fact.op in ("gt", "lt")
        left, right = fact.args
        if _is_entry(right, symbol):
            left, right, rises = right, left, not rises
        if _is_entry(left, symbol) and symbol not in right.free:
            found = rough_value(right, point)
            bound = None if found is None else approximately(matrices.entries(found)[0])
        else:
            bound, rises = _affine_bound(left - right, symbol, point, rises)
        if bound is not None:
            within = within.above(bound, is_open) if rises else within.below(bound, is_open)
    return within


def _for_each_entry(facts: Sequence[Term]) -> Iterator[Term]:
    for fact in facts:
        if isinstance(fact, Bind) and fact.op == "forall":
            yield from _for_each_entry([fact.body])
        elif (
            fact.op in ("le", "lt")
            and fact.children[0].op == "norm"
            and isinstance(fact.children[0].children[0], Symbol)
        ):
            vector, bound = fact.children[0].children[0], fact.children[1]
            yield from (
                (apply(fact.op, vector, bound), apply(fact.op, -bound, vector)) if vector not in bound.free else ()
            )
        elif isinstance(fact, Apply) and fact.op == "and":
            yield from _for_each_entry(fact.args)
        else:
            yield fact


def _is_entry(term: Term, symbol: Symbol) -> bool:
    is_part = isinstance(term, Apply) and term.op in ("entry", "member", "call")
    return term == symbol or (is_part and isinstance(term, Apply) and _is_entry(term.args[0], symbol))


def _affine_bound(gap: Term, symbol: Symbol, point: Point, rises: bool) -> tuple[Fraction | None, bool]:
    if symbol.role or symbol.shape[0] != symbol.shape[1] or symbol.shape[0] != Number(Fraction(1)):
        return None, rises
    a, b, c = (approximately(rough_value(gap, {**point, symbol: Number(Fraction(k))})) for k in (1, 2, 3))
    if a is None or b is None or c is None or a == b or abs(a + c - 2 * b) > abs(b - a) / 10**9:
        return None, rises
    return 1 - a / (b - a), rises == (b > a)


def allowed_values(symbol: Symbol, facts: Sequence[Term]) -> list[Term]:
    """The members of a finite set that the symbol, or each of its entries, is said to lie in."""
    for fact in _for_each_entry(facts):
        if isinstance(fact, Apply) and fact.op == "or":
            options = [part.args for part in fact.args if isinstance(part, Apply) and part.op == "eq"]
            if len(options) == len(fact.args) and all(_is_entry(a, symbol) and not b.free for a, b in options):
                return [b for _, b in options]
    return []


def loewner_bounds(symbol: Symbol, facts: Sequence[Term], point: Point) -> list[tuple[Value, bool, bool]]:
    """Each bound, with whether it is a lower one and whether it is strict."""
    bounds = []
    for fact in _for_each_entry(facts):
        if isinstance(fact, Apply) and op_of(fact) in LOEWNER_ORDERS:
            left, right = fact.args
            is_lower = fact.op.endswith(("gt", "ge")) == _is_entry(left, symbol)
            own, other = (left, right) if _is_entry(left, symbol) else (right, left)
            if _is_entry(own, symbol) and (bound := rough_value(other, point)) is not None:
                bounds.append((bound, is_lower, fact.op.endswith("t")))
    return bounds


def spectrum_range(bounds: Sequence[tuple[Value, bool, bool]]) -> Interval:
    within = Interval()
    for bound, is_lower, is_open in bounds:
        values: list[Scalar] = []
        with suppress(*NO_VALUE):
            values = spectra.symmetric_part_eigenvalues(bound)
        for x in map(approximately, values):
            if x is not None:
                within = within.above(x, is_open) if is_lower else within.below(x, is_open)
    return within


def closed(formula: Term, point: Point) -> Term | None:
    """Its value as a term, which is a literal where that is exact."""
    if (found := rough_value(formula, point)) is None:
        return None
    return literal(found) if matrices.is_exact(found) else beta_reduce(substitute(formula, point))
