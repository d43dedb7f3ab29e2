"""An inequality between sums or integrals, from one between their bodies."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

from verify.evidence.proof import Proof
from verify.operators import ORDERS, NotDifferentiable, differentiate, is_complex, is_scalar
from verify.provers import prove_goal
from verify.provers.algebra.ratios import total
from verify.provers.calculus.fundamental import interior
from verify.provers.simplifier import Simplifier
from verify.provers.splitting import by_cases
from verify.provers.sums.alignment import aligned
from verify.provers.sums.lemmas import lemmas
from verify.provers.sums.linearity import gathered
from verify.provers.sums.ranges import (
    affine,
    at,
    count,
    has_terms,
    is_defined,
    is_finite,
    is_upright,
    needed_parts,
    of,
    outer_binders,
    replaced,
)
from verify.provers.sums.subgoals import follows
from verify.terms import ONE, ZERO, Apply, Bind, Symbol, Term, apply, children, mentions, op_of, substitute

_LINEAR = ("sum", "integral")
_INDEX = r"\#t"
_MAX_NESTING = 3


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if not isinstance(claim, Apply) or claim.op not in ORDERS or not all(map(is_scalar, claim.args)):
        return None
    if any(map(is_complex, claim.args)) or len(simplifier.fresh(Symbol(_INDEX)).name) >= len(_INDEX) + _MAX_NESTING:
        return None
    small, large = claim.args if claim.op in ("lt", "le") else claim.args[::-1]
    relation = "gt" if claim.op in ("lt", "gt") else "ge"
    for gap in (large - small, *_restated(small, large, simplifier)):
        for test in (_as_written, _in_each_case):
            if simplifier.work.attempt(partial(test, gap, relation, simplifier), 0.8):
                return Proof("", "The bound holds term by term.")
    facts = [*lemmas(large - small, simplifier)]
    if facts and (scope := simplifier.in_case(*facts)) is not simplifier and prove_goal(claim, scope):
        return Proof("", "It follows from the usual bounds on the sums and maxima in it.")
    return None


def _restated(small: Term, large: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Gaps of the same sign, with a product made a sum, or a sum taken out of a logarithm."""
    if mentions(large - small, "product") and simplifier.signs(small) == simplifier.signs(large) == {1}:
        yield apply("log", large) - apply("log", small)
    logs = [atom for atom in simplifier.atoms(large - small) if op_of(atom) == "log" and outer_binders(atom, *_LINEAR)]
    line = affine(large - small, logs[0], simplifier) if len(logs) == 1 else None
    if line and not outer_binders(line[1], *_LINEAR) and (signs := simplifier.signs(line[0])) in ({1}, {-1}):
        yield min(signs) * (children(logs[0])[0] - apply("exp", -line[1] / line[0]))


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
    simple = simplifier.simplify(gap)
    (gap,) = aligned([simple], simplifier)
    is_rewritten = gap != simple
    top, bottom = simplifier.fraction(gap)
    if outer_binders(bottom, *_LINEAR) and len(signs := simplifier.signs(bottom) - {0}) == 1:
        gap = min(signs) * top
    merged, rest = gathered(gap, _LINEAR, simplifier, _INDEX)
    if not merged and is_rewritten and not outer_binders(rest, *_LINEAR, "product", "maximum"):
        return follows(apply(relation, rest, 0), simplifier)
    is_one_left = merged and all(_is_nonnegative(binder, "ge", simplifier) for binder in merged[1:])
    if is_one_left and _bounded(merged[0], rest, relation, simplifier):
        return True
    has_size = any(op_of(atom) == "abs" and outer_binders(atom, *_LINEAR) for atom in simplifier.atoms(gap))
    return has_size and by_cases(gap, simplifier, lambda case: _in_each_case(gap, relation, case))


def _bounded(binder: Bind, rest: Term, relation: str, simplifier: Simplifier) -> bool:
    """Whether binder + rest is at least 0, or above it."""
    if simplifier.holds(apply(relation, rest, 0)) and _is_nonnegative(binder, "ge", simplifier):
        return True
    rest = simplifier.simplify(rest)
    bodies = list(_spread(binder, rest, simplifier))
    # Inside, all that matters of a total in the rest is its sign.
    names: dict[Term, Term] = {}
    for part in outer_binders(rest, *_LINEAR):
        names[part] = name = simplifier.fresh(Symbol(r"\#s"), binder, rest, *names.values())
        signs = simplifier.signs(part)
        simplifier = simplifier.in_case(*(apply(op, name, 0) for op in ("gt", "ge") if signs <= set(ORDERS[op])))
    return any(_is_nonnegative(of(binder, replaced(body, names)), relation, simplifier) for body in bodies)


def _is_nonnegative(binder: Bind, relation: str, simplifier: Simplifier) -> bool:
    if relation == "gt" and not has_terms(binder, simplifier):
        return False
    if binder.op == "integral" and not is_upright(binder, simplifier):
        return False
    scope = interior(binder, simplifier) if binder.op == "integral" else simplifier.inside(binder)
    return follows(apply(relation, binder.body, 0), scope)


def _spread(binder: Bind, rest: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Bodies over the same range whose total is that of the binder plus the rest."""
    weights = list(_weights(binder, simplifier))
    extra, constant = _tangent(binder, rest, simplifier) or (ZERO, rest)
    bodies = [binder.body] if rest == ZERO else [binder.body + extra + weight * constant for weight in weights]
    yield from bodies
    yield from (bodies[0] + first - second for first, second in permutations(weights[:2], 2))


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
