"""Values of definite integrals. An integral that gets one is shown to converge."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, floor

from verify.operators import is_complex, is_infinite
from verify.provers.algebra.ratios import total
from verify.provers.calculus.antiderivatives import antiderivative
from verify.provers.calculus.classical import entries
from verify.provers.calculus.fundamental import by_antiderivative, constants_are_defined, interior
from verify.provers.calculus.shapes import Shape, as_exponentials, constant_ratio, shape_of
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import (
    affine,
    at,
    depends_on,
    in_order,
    is_defined,
    is_finite,
    of,
    outer_parts,
    over,
    replaced,
)
from verify.provers.sums.switches import switches
from verify.terms import INFINITY, ONE, PI, TRUE, ZERO, Apply, Bind, Term, apply, op_of, substitute

_MAX_CHANGES = 3
_MAX_HALF_WAVES = 17
_ELEMENTARY = "add mul div neg pow exp log sin cos arcsin arctan erf abs call partial".split()  # noqa: SIM905


def is_elementary(binder: Bind) -> bool:
    varying = (part for part in outer_parts(binder.body) if binder.variable in part.free)
    return all(part == binder.variable or op_of(part) in _ELEMENTARY for part in varying)


def integrated(binder: Bind, simplifier: Simplifier, changes: int = _MAX_CHANGES) -> Term | None:
    """`changes` is how many changes of variable may yet be tried."""
    x, scope = binder.variable, interior(binder, simplifier)
    body = scope.simplify(binder.body)
    if not is_elementary(of(binder, body)):
        return None
    pieces = scope.summands(body, depends_on(x))
    values = []
    for coefficient, piece in pieces:
        is_safe = constants_are_defined(coefficient, binder, simplifier)
        if not is_safe or (value := _of_piece(of(binder, piece), simplifier, changes)) is None:
            # The pieces may diverge, or have no antiderivatives, where the whole does.
            return _of_whole(of(binder, body), simplifier) if len(pieces) > 1 else None
        values.append(coefficient * value)
    return total(values)


def _of_whole(binder: Bind, simplifier: Simplifier) -> Term | None:
    return _frullani(binder, simplifier) or _by_guess(binder, simplifier)


def _of_piece(binder: Bind, simplifier: Simplifier, changes: int) -> Term | None:
    key = ("integral", binder, changes)
    if key not in simplifier.memo:
        simplifier.memo[key] = None
        simplifier.spend(20)
        shape = shape_of(binder.body, binder.variable, interior(binder, simplifier))
        value = _by_table(binder, shape, simplifier) or _by_guess(binder, simplifier)
        for parts in _changed(binder, shape, simplifier) if changes and value is None else ():
            values = []
            for part in parts:
                if (found := integrated(part, simplifier, changes - 1)) is None:
                    break
                values.append(found)
            else:
                value = total(values)
                break
        simplifier.memo[key] = value
    known = simplifier.memo[key]
    return known if isinstance(known, Term) else None


def _by_table(binder: Bind, shape: Shape, simplifier: Simplifier) -> Term | None:
    x, scope = binder.variable, interior(binder, simplifier)
    for name, integrand, needed, value, converging in entries(shape, x, binder.args, scope):
        positive = (*needed, *converging)
        if any(map(is_complex, positive)) or not all(simplifier.holds(apply("gt", part, 0)) for part in positive):
            continue
        if (ratio := constant_ratio(binder.body, integrand, x, scope)) and constants_are_defined(
            ratio, binder, simplifier
        ):
            simplifier.uses(name)
            return ratio * value
    return None


def _by_guess(binder: Bind, simplifier: Simplifier) -> Term | None:
    x, scope = binder.variable, interior(binder, simplifier)
    if (guess := antiderivative(binder.body, x, scope)) is None:
        return None
    return by_antiderivative(binder, guess, simplifier)


def by_cases(binder: Bind, simplifier: Simplifier) -> Term | None:
    """Where the antiderivative divides by a constant that may be 0, or the range may be a point."""
    x, scope = binder.variable, interior(binder, simplifier)
    if not is_elementary(binder) or (guess := antiderivative(binder.body, x, scope)) is None:
        return None
    doubts = [factor for factor, power in scope.factors(guess) if power < 0 and x not in factor.free]
    doubts += [] if any(map(is_infinite, binder.args)) else [binder.args[1] - binder.args[0]]
    for doubt in doubts:
        if not simplifier.is_nonzero(doubt) and is_defined(doubt, simplifier):
            condition = apply("ne", doubt, 0)
            if value := by_antiderivative(binder, guess, simplifier.in_case(condition)):
                return apply("cases", value, condition, binder, TRUE)
    return None


def _changed(binder: Bind, shape: Shape, simplifier: Simplifier) -> Iterator[list[Bind]]:
    """Integrals that add up to this one if they all converge."""
    x, (low, high) = binder.variable, binder.args

    def moved(old: Term, speed: Term, start: Term, stop: Term) -> Bind:
        return Bind("integral", x, at(binder, old) * speed, (start, stop))

    if not in_order(low, high, simplifier, "lt"):
        return
    has_waves = any(op_of(part) in ("sin", "cos") and x in part.free for part in outer_parts(binder.body))
    if low == -INFINITY and high == INFINITY:
        quadratic = simplifier.coefficients(shape.exponent, x)
        if quadratic and len(quadratic) == 3 and has_waves:
            yield [of(binder, as_exponentials(binder.body, x))]
        centre = _centre(shape, binder, simplifier)
        yield [moved(centre + side * x, ONE, ZERO, INFINITY) for side in (-1, 1)]
    elif binder.args == (ZERO, INFINITY) and has_waves and simplifier.number(at(binder, -x) - binder.body) == 0:
        yield [moved(x, ONE / 2, -INFINITY, INFINITY)]
    elif low == -INFINITY:
        yield [moved(high - x, ONE, ZERO, INFINITY)]
    elif high == INFINITY and low != ZERO:
        yield [moved(low + x, ONE, ZERO, INFINITY)]
    elif high != INFINITY and (low, high) != (ZERO, ONE) and not has_waves:
        yield [moved(low + (high - low) * x, high - low, ZERO, ONE)]
    if (
        low == ZERO
        and high in (ONE, INFINITY)
        and any(op_of(part) == "log" and x in part.free for part in outer_parts(binder.body))
    ):
        yield [moved(apply("exp", -x), apply("exp", -x), ZERO if high == ONE else -INFINITY, INFINITY)]
    if simplifier.number(high / PI) == 2 and low == ZERO and has_waves:
        yield [over(binder, ZERO, PI), moved(2 * PI - x, ONE, ZERO, PI)]
    elif is_finite(binder) and has_waves and in_order(-PI, low, simplifier) and in_order(high, PI, simplifier):
        edges = {simplifier.simplify(-PI): -INFINITY, PI: INFINITY}
        ends = (edges.get(end) or simplifier.simplify(apply("tan", end / 2)) for end in binder.args)
        yield [moved(2 * apply("arctan", x), 2 / (1 + x * x), *ends)]
    for speed in _speeds(shape, binder, simplifier):
        ends = (
            ZERO if end == -INFINITY else end if end == INFINITY else apply("exp", speed * end) for end in binder.args
        )
        yield [moved(apply("log", x) / speed, 1 / (speed * x), *map(simplifier.simplify, ends))]


def _centre(shape: Shape, binder: Bind, simplifier: Simplifier) -> Term:
    """Where to cut the line in two: at the vertex of a quadratic in the integrand, or else at 0."""
    for term in (shape.exponent, *shape.powers):
        found = simplifier.coefficients(term, binder.variable)
        if (
            found
            and len(found) == 3
            and not is_complex(term)
            and is_defined(vertex := -found[1] / (2 * found[2]), simplifier)
        ):
            return vertex
    return ZERO


def _speeds(shape: Shape, binder: Bind, simplifier: Simplifier) -> Iterator[Term]:
    """A c > 0 such that the integrand may be simpler as a function of exp(c x)."""
    for part in outer_parts(total([shape.exponent, *shape.powers])):
        match part:
            case Apply("exp", (exponent,)):
                pass
            case Apply("pow", (base, power)) if binder.variable not in base.free:
                exponent = power * apply("log", base)
            case _:
                continue
        line = None if is_complex(exponent) else affine(exponent, binder.variable, simplifier)
        if line and (signs := simplifier.signs(line[0])) in ({1}, {-1}) and is_defined(line[0], simplifier):
            yield min(signs) * line[0]
            return


def _frullani(binder: Bind, simplifier: Simplifier) -> Term | None:
    """∫ Σ cᵢ exp(-aᵢ x) / x = -Σ cᵢ log aᵢ over the half line, if Σ cᵢ = 0 and each aᵢ > 0."""
    x, scope = binder.variable, interior(binder, simplifier)
    if binder.args != (ZERO, INFINITY):
        return None
    weights, logs = [], []
    for weight, piece in scope.summands(binder.body * x, depends_on(x)):
        line = affine(shape_of(piece, x, scope).exponent, x, scope)
        if not line or is_complex(line[0]) or not simplifier.holds(apply("lt", line[0], 0)):
            return None
        if scope.number(piece / apply("exp", line[0] * x)) != 1:
            return None
        weights.append(weight)
        logs.append(weight * apply("log", -line[0]))
    if not simplifier.is_zero(total(weights)):
        return None
    simplifier.uses("Frullani's integral")
    return -total(logs)


def _half_waves(binder: Bind, simplifier: Simplifier) -> Term | None:
    """The absolute value of a sine or cosine, over a range that is a known number of its periods long."""
    for part in outer_parts(binder.body) if is_finite(binder) else ():
        match part:
            case Apply("abs", (Apply("sin" | "cos" as op, (angle,)) as wave,)) if not is_complex(angle):
                turns = angle / PI + (ONE / 2 if op == "cos" else ZERO)  # the wave is sin(π × turns)
                line = affine(turns, binder.variable, simplifier)
                first, last = (simplifier.number(substitute(turns, {binder.variable: end})) for end in binder.args)
                if not line or first is None or last is None or not first < last < first + _MAX_HALF_WAVES:
                    continue
                stops = [first, *range(floor(first) + 1, ceil(last)), last]
                signed = [of(binder, replaced(binder.body, {part: side * wave})) for side in (1, -1)]
                return total(
                    over(signed[floor(start) % 2], (start - line[1]) / line[0], (stop - line[1]) / line[0])
                    for start, stop in pairwise(stops)
                )
    return None


def cut_range(binder: Bind, simplifier: Simplifier) -> Term | None:
    """At a point where a condition, an absolute value or a maximum in the body switches."""
    low, high = binder.args
    if not in_order(low, high, simplifier):
        return -over(binder, high, low) if in_order(high, low, simplifier, "lt") else None
    if halves := _half_waves(binder, simplifier):
        return halves
    for point, before, _, after in switches(binder, simplifier):
        if before == after:
            return after
        branches: list[Term] = []
        if not in_order(low, point, simplifier):
            branches += [after, apply("le", point, low)]
        if not in_order(point, high, simplifier):
            branches += [before, apply("le", high, point)]
        both = over(before, low, point) + over(after, point, high)
        return apply("cases", *branches, both, TRUE) if branches else both
    return None
