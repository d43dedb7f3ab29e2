"""Integrals and series as they are written: changes of variable, of index and of order, and what convergence implies.

Those converge wherever the claim is defined, which the pieces that the simplifier makes of them need not.
"""

from collections.abc import Iterator
from itertools import chain, islice, permutations

from verify.evidence.proof import Proof
from verify.numbers import Undefined
from verify.operators import is_complex, is_infinite, is_scalar, plain
from verify.provers import prove_goal
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.ratios import product
from verify.provers.calculus.convergence import needs
from verify.provers.calculus.fundamental import interior, rate
from verify.provers.calculus.limits import signed_limit
from verify.provers.calculus.smoothness import is_smooth
from verify.provers.simplifier import Simplifier
from verify.provers.sums.alignment import shifted
from verify.provers.sums.ranges import at, in_order, is_defined, is_finite, needed_parts, of, outer_parts, replaced
from verify.terms import INFINITY, ONE, Apply, Bind, Term, as_term, bind, children, op_of, substitute

_MAX_BINDERS, _MAX_CANDIDATES = 4, 20
_SHIFTED = "The sides agree once the index of a series is shifted."


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if not isinstance(claim, Apply) or not is_scalar_relation(claim):
        return None
    gap = claim.args[0] - claim.args[1]
    binders = list(dict.fromkeys(part for part in needed_parts(gap) if isinstance(part, Bind) and is_scalar(part)))
    integrals = [binder for binder in binders if binder.op == "integral" and not is_complex(binder.variable)]
    series = [binder for binder in binders if binder.op == "sum" and binder.args[1] == INFINITY]
    in_line: dict[Term, Term] = {
        binder: shifted(binder, step) for binder in series if (step := _offset(binder, simplifier))
    }
    if in_line and claim.op == "eq" and simplifier.is_zero(replaced(gap, in_line)):
        return Proof("", _SHIFTED)
    if len(integrals) + len(series) > _MAX_BINDERS:
        return None
    facts = [
        fact for binder in (*integrals, *series) for fact in needs(binder, simplifier) if not simplifier.holds(fact)
    ]
    scope = simplifier.in_case(*facts)
    if scope is not simplifier and not scope.knowledge.is_absurd and prove_goal(claim, scope):
        return Proof("", f"It holds where {' and '.join(map(plain, facts))}, and elsewhere a side diverges.")
    rewritings = chain(_shifts(series, simplifier), _swaps(integrals, simplifier), _changes(integrals, simplifier))
    for values, summary in rewritings if claim.op == "eq" else ():
        if simplifier.is_zero(replaced(gap, values)):
            return Proof("", summary)
    return None


def _offset(series: Bind, simplifier: Simplifier) -> Term | None:
    """The 2 of a series in a_{k+2}."""
    members = {part for part in outer_parts(series.body) if part.op == "member" and series.variable in part.free}
    step = simplifier.number(members.pop().children[1] - series.variable) if len(members) == 1 else None
    return as_term(step) if step and step.denominator == 1 else None


def _shifts(series: list[Bind], simplifier: Simplifier) -> Iterator[tuple[dict[Term, Term], str]]:
    starts = dict.fromkeys(binder.args[0] for binder in series if not is_infinite(binder.args[0]))
    for binder in series:
        gaps = [start - binder.args[0] for start in starts if start != binder.args[0] and binder.args[0] in starts]
        for shift in (*gaps, ONE, -ONE):
            yield {binder: shifted(binder, shift)}, _SHIFTED


def _swaps(integrals: list[Bind], simplifier: Simplifier) -> Iterator[tuple[dict[Term, Term], str]]:
    """Fubini's theorem for a body that is smooth everywhere, and Tonelli's for one that is not negative."""
    for outer in integrals:
        x, (a, b) = outer.variable, outer.args
        factors = children(outer.body) if op_of(outer.body) == "mul" else (outer.body,)
        inner = next((part for part in factors if isinstance(part, Bind) and part.op == "integral"), None)
        if inner is None or not all(map(is_scalar, factors)) or any(x in end.free for end in outer.args):
            continue
        y, (c, d) = simplifier.fresh(inner.variable, outer, outer.body, x), inner.args
        position = factors.index(inner)
        body = product([*factors[:position], at(inner, y), *factors[position + 1 :]])
        anywhere = simplifier.forgetting(x)
        simple = anywhere.simplify(body)
        is_safe = is_finite(outer) and is_finite(inner) and all(is_smooth(simple, v, anywhere) for v in (x, y))
        if not is_safe and not is_complex(body):
            scope = interior(Bind("integral", y, body, inner.args), interior(outer, simplifier))
            is_upright = in_order(a, b, simplifier) and in_order(c, d, interior(outer, simplifier))
            is_safe = is_upright and -1 not in scope.signs(body)
        if is_safe and (
            ends := {(a, x): (y, b, a, b), (x, b): (a, y, a, b)}.get(
                (c, d), None if x in c.free | d.free else (a, b, c, d)
            )
        ):
            swapped = bind("integral", y, bind("integral", x, body, *ends[:2]), *ends[2:])
            yield {outer: swapped}, "The sides agree once the order of integration is changed."


def _changes(integrals: list[Bind], simplifier: Simplifier) -> Iterator[tuple[dict[Term, Term], str]]:
    for target, source in (*permutations(integrals, 2), *zip(integrals, integrals, strict=True)):
        if target == source and not _surely_converges(source, simplifier):
            continue
        x = simplifier.fresh(target.variable, target, source)
        target = Bind("integral", x, at(target, x), target.args)
        for change in islice(_candidates(target, source, simplifier), _MAX_CANDIDATES):
            if moved := _substituted(source, change, target, simplifier):
                # Against itself, an integral can only gain from a symmetry, which the mean of the two brings out.
                value = (source + moved) / 2 if at(source, x) == target.body and source.args == target.args else moved
                yield (
                    {source: value},
                    f"The sides agree after the substitution {plain(source.variable)} ↦ {plain(change)}.",
                )


def _surely_converges(binder: Bind, simplifier: Simplifier) -> bool:
    """For some unknown function, at least. An odd integrand is the classic way to give a divergent integral a value."""
    if any(symbol.role or symbol.opaque for symbol in binder.body.free):
        return True
    scope = simplifier.inside(binder)
    return is_finite(binder) and is_smooth(scope.simplify(binder.body), binder.variable, scope)


def _candidates(target: Bind, source: Bind, simplifier: Simplifier) -> Iterator[Term]:
    """Functions of the target's variable that the source's variable may stand for."""
    x, (a, b), (c, d) = target.variable, target.args, source.args
    guesses: list[Term] = []
    if is_finite(target) and is_finite(source):
        slope = simplifier.simplify((d - c) / (b - a))
        guesses += [c + slope * (x - a), d - slope * (x - a)]
    for ours, theirs in ((a, c), (b, d), (a, d), (b, c)):
        if not is_infinite(ours) and not is_infinite(theirs):
            guesses += [theirs + x - ours, theirs - x + ours]
    arguments = (arg for part in outer_parts(target.body) if isinstance(part, Apply) for arg in part.args)
    inner = [arg for arg in arguments if x in arg.free and is_scalar(arg) and not is_complex(arg)]
    guesses += [-x, *sorted(inner, key=lambda guess: sum(1 for _ in outer_parts(guess)))]
    return (guess for guess in dict.fromkeys(map(simplifier.simplify, guesses)) if guess != x and x in guess.free)


def _substituted(source: Bind, change: Term, target: Bind, simplifier: Simplifier) -> Term | None:
    """The source as an integral over the target's range, if the change maps that smoothly onto its own."""
    x, scope = target.variable, interior(target, simplifier)
    if not is_smooth(change, x, scope) or not is_defined(change, scope) or (speed := rate(change, x, scope)) is None:
        return None
    is_forward = in_order(target.args[0], target.args[1], simplifier, "lt")
    images = [
        _image(change, target, end, inward * is_forward, simplifier)
        for end, inward in zip(target.args, (1, -1), strict=True)
    ]
    for sign, ends in ((1, source.args), (-1, source.args[::-1])):
        if all(image and _is_same(image, end, simplifier) for image, end in zip(images, ends, strict=True)):
            is_monotone = scope.is_nonzero(speed)
            everywhere = simplifier.forgetting(source.variable)
            if is_monotone or (
                is_finite(source) and is_smooth(everywhere.simplify(source.body), source.variable, everywhere)
            ):
                return sign * of(target, at(source, change) * speed)
    return None


def _image(change: Term, target: Bind, end: Term, inward: int, simplifier: Simplifier) -> Term | None:
    if not is_infinite(end) and is_smooth(change, target.variable, simplifier, end):
        return substitute(change, {target.variable: end})
    try:
        return signed_limit(change, target.variable, end, inward, simplifier) if inward else None
    except Undefined:
        return None


def _is_same(first: Term, second: Term, simplifier: Simplifier) -> bool:
    return first == second if is_infinite(first) or is_infinite(second) else simplifier.is_zero(first - second)
