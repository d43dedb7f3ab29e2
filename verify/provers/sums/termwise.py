"""An inequality between sums or integrals, from one between their bodies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement, permutations

from verify.evidence.proof import Proof
from verify.operators import ORDERS, NotDifferentiable, differentiate, is_complex, is_scalar
from verify.provers import prove_goal
from verify.provers.calculus.fundamental import interior
from verify.provers.simplifier import Simplifier
from verify.provers.splitting import by_cases
from verify.provers.sums.alignment import aligned
from verify.provers.sums.linearity import gathered
from verify.provers.sums.ranges import (
    at,
    count,
    has_terms,
    in_order,
    is_defined,
    is_finite,
    needed_parts,
    of,
    outer_binders,
    replaced,
    total,
)
from verify.terms import ONE, ZERO, Apply, Bind, Kind, Symbol, Term, apply, bind, op_of, substitute

_LINEAR = ("sum", "integral")
_INDEX = r"\#t"
_MAX_NESTING = 3
_MAX_ATOMS = 5


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if not isinstance(claim, Apply) or claim.op not in ORDERS or not all(map(is_scalar, claim.args)):
        return None
    if any(map(is_complex, claim.args)) or len(simplifier.fresh(Symbol(_INDEX)).name) >= len(_INDEX) + _MAX_NESTING:
        return None
    small, large = claim.args if claim.op in ("lt", "le") else claim.args[::-1]
    gap, relation = large - small, "gt" if claim.op in ("lt", "gt") else "ge"
    attempt = simplifier.work.attempt
    if attempt(lambda: _as_written(gap, relation, simplifier), 0.3) or attempt(
        lambda: _in_each_case(gap, relation, simplifier)
    ):
        return Proof("", "The bound holds term by term.")
    facts = [*_cauchy_schwarz(gap, simplifier), *_extremes(gap, simplifier)]
    if facts and (scope := simplifier.assuming(*facts)) is not simplifier and (proof := prove_goal(claim, scope)):
        return replace(proof, certificate={})
    return None


def _as_written(gap: Term, relation: str, simplifier: Simplifier) -> bool:
    """Before the simplifier has put a closed form for the body on one side."""
    binders = [part for part in needed_parts(gap) if isinstance(part, Bind) and part.op in _LINEAR and is_scalar(part)]
    binders = list(dict.fromkeys(binders))
    if not binders or len({(binder.op, tuple(map(simplifier.simplify, binder.args))) for binder in binders}) > 1:
        return False
    names = {simplifier.fresh(Symbol(rf"\#s{j}"), gap): binder for j, binder in enumerate(binders)}
    linear = simplifier.summands(
        replaced(gap, {b: name for name, b in names.items()}), lambda a: bool(a.free & names.keys())
    )
    if any(rest != ONE and rest not in names for _, rest in linear):
        return False
    index = simplifier.fresh(replace(binders[0].variable, name=_INDEX), gap)
    body = total(weight * at(names[rest], index) for weight, rest in linear if isinstance(rest, Symbol))
    constant = total(weight for weight, rest in linear if rest == ONE)
    return _bounded(Bind(binders[0].op, index, body, binders[0].args), constant, relation, simplifier)


def _in_each_case(gap: Term, relation: str, simplifier: Simplifier) -> bool:
    (gap,) = aligned([simplifier.simplify(gap)], simplifier)
    top, bottom = simplifier.fraction(gap)
    if outer_binders(bottom, *_LINEAR) and len(signs := simplifier.signs(bottom) - {0}) == 1:
        gap = min(signs) * top
    merged, rest = gathered(gap, _LINEAR, simplifier, _INDEX)
    if not merged and not outer_binders(rest, *_LINEAR):
        return bool(prove_goal(apply(relation, rest, 0), simplifier))
    if merged and all(_is_nonnegative(binder, "ge", simplifier) for binder in merged[1:]):
        if _bounded(merged[0], rest, relation, simplifier):
            return True
    has_size = any(op_of(atom) == "abs" and outer_binders(atom, *_LINEAR) for atom in simplifier.atoms(gap))
    return has_size and by_cases(gap, simplifier, lambda case: _in_each_case(gap, relation, case))


def _bounded(binder: Bind, rest: Term, relation: str, simplifier: Simplifier) -> bool:
    """Whether binder + rest is at least 0, or above it."""
    if simplifier.holds(apply(relation, rest, 0)) and _is_nonnegative(binder, "ge", simplifier):
        return True
    bodies = _spread(binder, simplifier.simplify(rest), simplifier)
    return any(_is_nonnegative(of(binder, body), relation, simplifier) for body in bodies)


def _is_nonnegative(binder: Bind, relation: str, simplifier: Simplifier) -> bool:
    if relation == "gt" and not has_terms(binder, simplifier):
        return False
    if binder.op == "integral" and not in_order(*binder.args, simplifier):
        return False
    scope = interior(binder, simplifier) if binder.op == "integral" else simplifier.inside(binder)
    return bool(simplifier.work.attempt(lambda: prove_goal(apply(relation, binder.body, 0), scope)))


def _spread(binder: Bind, rest: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Bodies over the same range whose total is that of the binder plus the rest."""
    weights = list(_weights(binder, simplifier))
    if rest == ZERO:
        yield binder.body
    tangent = _tangent(binder, rest, simplifier)
    for weight in weights if rest != ZERO else ():
        yield binder.body + (weight * rest if tangent is None else tangent[0] + weight * tangent[1])
    for first, second in permutations(weights, 2) if rest == ZERO else ():
        yield binder.body + first - second


def _weights(binder: Bind, simplifier: Simplifier) -> Iterator[Term]:
    """Bodies whose total over the range is 1."""
    ends = tuple(map(simplifier.simplify, binder.args))
    for fact in simplifier.facts:
        match fact:
            case Apply("eq", (Bind(binder.op) as known, value) | (value, Bind(binder.op) as known)):
                is_alike = is_scalar(known) and tuple(map(simplifier.simplify, known.args)) == ends
                if is_alike and simplifier.is_nonzero(value):
                    yield at(known, binder.variable) / value
    if is_finite(binder) and has_terms(binder, simplifier):
        yield 1 / count(binder, simplifier)


def _tangent(binder: Bind, rest: Term, simplifier: Simplifier) -> tuple[Term, Term] | None:
    """A function of totals over the range, as the total of a body plus a constant, along its tangent plane.

    Any slopes would give an equal term. These turn Jensen's inequality into the bound by a tangent line.
    """
    totals = [other for other in outer_binders(rest, binder.op) if other.args == binder.args and is_scalar(other)]
    if not 0 < len(totals) <= 2 or not is_finite(binder):
        return None
    slopes = []
    for other in totals:
        name = simplifier.fresh(Symbol(r"\#s"), rest)
        try:
            slopes.append(substitute(differentiate(replaced(rest, {other: name}), name), {name: other}))
        except NotDifferentiable:
            return None
    if not all(is_defined(slope, simplifier, totals.__contains__) for slope in slopes):
        return None
    pairs = list(zip(slopes, totals, strict=True))
    body = total(slope * at(other, binder.variable) for slope, other in pairs)
    return body, rest - total(slope * other for slope, other in pairs)


def _cauchy_schwarz(gap: Term, simplifier: Simplifier) -> Iterator[Term]:
    """(Σ b)² ≤ Σ a × Σ c, for the finite sums at hand with a, c ≥ 0 and b² = a c."""
    sums = [
        b for b in outer_binders(simplifier.simplify(gap), "sum") if is_finite(b) and is_scalar(b) and not is_complex(b)
    ]
    for middle in sums if len(sums) <= _MAX_ATOMS else ():
        scope = simplifier.inside(middle)
        bodies = [at(other, middle.variable) for other in sums if other.args == middle.args and other != middle]
        bodies = [body for body in (ONE, *bodies) if -1 not in scope.signs(body)]
        for a, c in combinations_with_replacement(bodies, 2):
            if scope.number(middle.body**2 - a * c) == 0:
                simplifier.uses("the Cauchy-Schwarz inequality")
                yield apply("le", middle**2, of(middle, a) * of(middle, c))
        for a, c in permutations(bodies[1:], 2) if scope.number(middle.body - 1) is None else ():
            if middle == sums[0] and scope.number(a * c) == 1:
                yield apply("le", count(middle, simplifier) ** 2, of(middle, a) * of(middle, c))


def _extremes(gap: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Each maximum is attained at some index, and bounds its body at every other."""
    peaks = [b for b in outer_binders(simplifier.simplify(gap), "maximum") if is_finite(b)]
    if len(peaks) > _MAX_ATOMS or not all(part in set(needed_parts(simplifier.simplify(gap))) for part in peaks):
        return
    witnesses = [Symbol(rf"\#w{hash(peak):x}", kind=Kind.INTEGER) for peak in peaks]
    for peak, index in zip(peaks, witnesses, strict=True):
        low, high = peak.args
        yield from (apply("le", low, index), apply("le", index, high), apply("le", peak, at(peak, index)))
        k = simplifier.fresh(Symbol("k", kind=Kind.INTEGER), peak)
        yield bind("forall", k, apply("le", at(peak, k), peak), low, high)
        others = (other for rival, other in zip(peaks, witnesses, strict=True) if rival.args == peak.args)
        yield from (apply("le", at(peak, other), peak) for other in others)
