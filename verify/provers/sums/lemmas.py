"""Classical inequalities, as facts about the sums and maxima that a claim has in it."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from verify.operators import is_complex, is_scalar
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import at, in_order, is_finite, needed_parts, of
from verify.terms import ONE, Apply, Bind, Kind, Symbol, Term, apply, bind, children, op_of

WITNESS = r"\#w"
_MAX_ATOMS = 5


def lemmas(gap: Term, simplifier: Simplifier) -> Iterator[Term]:
    parts = list(dict.fromkeys(needed_parts(simplifier.simplify(gap))))
    yield from _products([*needed_parts(gap), *parts], simplifier)
    # A sum that a fact gives a value no longer shows in the simplified claim.
    known = [
        side for fact in simplifier.facts if op_of(fact) == "eq" for side in children(fact) if op_of(side) == "sum"
    ]
    binders = [
        part
        for part in (*parts, *known)
        if isinstance(part, Bind) and part.op in ("sum", "maximum") and is_finite(part)
    ]
    binders = [binder for binder in binders if is_scalar(binder) and not is_complex(binder)]
    if len(binders) > _MAX_ATOMS:
        return
    sums, peaks = ([binder for binder in binders if binder.op == op] for op in ("sum", "maximum"))
    yield from _cauchy_schwarz(sums, simplifier)
    indices = [part.args[1] for part in parts if isinstance(part, Apply) and part.op in ("entry", "member")]
    for binder in binders:
        places = [index for index in indices if _is_among(index, binder, simplifier)]
        places += [_witness(peak) for peak in peaks if peak.args == binder.args]
        if binder.op == "maximum" or -1 not in simplifier.inside(binder).signs(binder.body):
            yield from (apply("le", at(binder, index), binder) for index in dict.fromkeys(places))
    for peak in peaks:
        (low, high), index, k = peak.args, _witness(peak), simplifier.fresh(Symbol("k", kind=Kind.INTEGER), peak)
        yield from (apply("le", low, index), apply("le", index, high), apply("le", peak, at(peak, index)))
        yield bind("forall", k, apply("le", at(peak, k), at(peak, index)), low, high)


def _products(parts: list[Term], simplifier: Simplifier) -> Iterator[Term]:
    """0 ≤ x ≤ exp(x - 1), factor by factor."""
    for part in dict.fromkeys(parts):
        is_real = isinstance(part, Bind) and part.op == "product" and is_scalar(part) and not is_complex(part)
        if (
            isinstance(part, Bind)
            and is_real
            and is_finite(part)
            and simplifier.inside(part).holds(apply("ge", part.body, 0))
        ):
            yield apply("le", part, apply("exp", bind("sum", part.variable, part.body - 1, *part.args)))


def _witness(peak: Bind) -> Symbol:
    """An index at which a maximum is attained."""
    return Symbol(f"{WITNESS}{abs(hash(peak)):x}", kind=Kind.INTEGER, random=any(symbol.random for symbol in peak.free))


def _is_among(index: Term, binder: Bind, simplifier: Simplifier) -> bool:
    low, high = binder.args
    is_whole = is_scalar(index) and simplifier.is_integer(index)
    return is_whole and in_order(low, index, simplifier) and in_order(index, high, simplifier)


def _cauchy_schwarz(sums: list[Bind], simplifier: Simplifier) -> Iterator[Term]:
    """(Σ b)² ≤ Σ a × Σ c, where a, c ≥ 0 and b² = a c. Any of the three bodies may be 1."""
    for ends in dict.fromkeys(binder.args for binder in sums):
        model = Bind("sum", simplifier.fresh(Symbol("k", kind=Kind.INTEGER), *sums), ONE, ends)
        scope = simplifier.inside(model)
        bodies = [ONE, *(at(other, model.variable) for other in sums if other.args == model.args)]
        for a, c in combinations_with_replacement([body for body in bodies if -1 not in scope.signs(body)], 2):
            for b in (b for b in bodies if a != c and scope.number(b * b - a * c) == 0):
                simplifier.uses("the Cauchy-Schwarz inequality")
                yield apply("le", of(model, b) ** 2, of(model, a) * of(model, c))
