"""The greatest or least value of a term in one real variable."""

from collections import deque
from collections.abc import Sequence
from functools import reduce
from math import inf
from typing import NamedTuple

from flint import arb, fmpq

from verify.evaluate import Env
from verify.evaluate.lines import End, roots, stretches
from verify.evaluate.quadratics import exact
from verify.evaluate.values import value
from verify.numbers import OverBudget, Scalar, Undefined, Unknown, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import ball, greatest, least, real
from verify.operators import ORDERS, NotDifferentiable, differentiate, plain
from verify.terms import Symbol, Term, apply

_NARROW, _FAR = fmpq(1, 2**48), 2**20
_MOST_BOXES = 1500


class Best(NamedTuple):
    height: Scalar | float  # a float is an infinity
    place: Value | None = None  # if it is attained there and nowhere else


def on_a_line(body: Term, conditions: Sequence[Term], x: Symbol, way: int, env: Env) -> Best:
    """The greatest if `way` is 1, and the least if it is -1, among the values at which the body is defined."""
    orders = (one.children[:: -1 if one.op[0] == "g" else 1] for one in conditions if one.op in ORDERS)
    pairs = [pair for pair in orders if x in pair and not all(x in side.free for side in pair)]
    low = max((exact(end, env) for end, other in pairs if other == x), default=None)
    high = min((exact(end, env) for other, end in pairs if other == x), default=None)
    if rest := [one for one in conditions if not (one.op in ("le", "ge") and {*one.children} in map(set, pairs))]:
        body = apply("cases", body, apply("and", *rest))
    if low is not None and high is not None and low > high:
        raise Undefined("an extreme over an empty range")
    try:
        return _of_rational(body, x, low, high, way, env)
    except OverBudget:
        raise
    except Unknown:
        return _by_boxes(body, x, low, high, way, env)


def _of_rational(body: Term, x: Symbol, low: End, high: End, way: int, env: Env) -> Best:
    """It is at an end of a stretch, or where the slope vanishes."""
    if (inner := _unconditioned(body)).op == "exp":
        exponent = inner.children[0] if inner is body else apply("cases", inner.children[0], body.children[1])
        best = _of_rational(exponent, x, low, high, way, env)
        is_finite = not isinstance(best.height, float)
        return best._replace(height=ball(best.height).exp() if is_finite else inf if best.height > 0 else fmpq(0))
    found: list[Best] = []
    is_point = low is not None and low == high
    ends = [end for end in (low, high)[is_point:] if end is not None]
    for start, end, probe, function in () if is_point else stretches(body, x, low, high, env):
        ends += [cut for cut in (start, end) if cut is not None and cut not in ends]
        if function is not None:
            slope = function.top.derivative() * function.bottom - function.top * function.bottom.derivative()
            found += [Best(function.limit(start, probe, -1)), Best(function.limit(end, probe, 1))]
            found += [Best(function.at(root), root) for root in (roots(slope, start, end) if slope != 0 else ())]
            found += [Best(function.at(probe), probe)] * 2 * (slope == 0)
    return _best([*found, *(one for end in ends for one in _at(body, x, end, env))], way)


def _unconditioned(body: Term) -> Term:
    return body.children[0] if body.op == "cases" and len(body.children) == 2 else body


def _at(body: Term, x: Symbol, place: Scalar, env: Env) -> list[Best]:
    try:
        return [Best(real(scalar(value(body, env.bound(x, place)))), place)]
    except Undefined:
        return []


def _best(found: Sequence[Best], way: int) -> Best:
    if not found:
        raise Undefined("an extreme over an empty range")
    if any(isinstance(one.height, float) and one.height * way > 0 for one in found):
        return Best(way * inf)
    if not (finite := [one for one in found if not isinstance(one.height, float)]):
        raise Unknown("an extreme could not be enclosed")
    height = reduce(greatest if way > 0 else least, (one.height for one in finite))
    rivals = [one for one in finite if not way * (height - one.height) > 0]
    attained = [one for one in rivals if one.place is not None]
    # A rival that is only approached must be known to be no better.
    is_alone = len(attained) == 1 and all(one is attained[0] or one.height == attained[0].height for one in rivals)
    return Best(height, attained[0].place if is_alone else None)


def _by_boxes(body: Term, x: Symbol, low: End, high: End, way: int, env: Env) -> Best:
    """Boxes are halved until each is monotone, beaten or narrow. An endless range is cut off, and so only estimated."""
    if low is None or high is None:
        env.estimated()
    first, last = (high or 0) - _FAR if low is None else low, (low or 0) + _FAR if high is None else high
    try:
        slope = differentiate(_unconditioned(body), x)
    except NotDifferentiable:
        raise Unknown(f"{plain(body)} has no slope") from None
    found = [one for end in (first, last) for one in _at(body, x, fmpq(end), env)]
    pending, kept = deque([(fmpq(first), fmpq(last))]), list[Best]()
    for _ in range(_MOST_BOXES):
        if not pending:
            break
        start, end = pending.popleft()
        env.spend(20)
        box = arb(start).union(arb(end))
        try:
            whole = [*_at(body, x, box, env)]
        except OverBudget:
            raise
        except Unknown:
            whole = None
        if whole == [] or (whole and any(way * (one.height - whole[0].height) > 0 for one in found)):
            continue
        if whole and any(one.height == 0 or not ball(one.height).contains(0) for one in _attempt(slope, x, box, env)):
            continue  # the best of it is at one of its ends, which are among the points found
        if end - start > _NARROW:
            middle = (start + end) / 2
            found = _leaders([*found, *_at(body, x, middle, env)], way)
            pending += [(start, middle), (middle, end)]
        elif whole:
            kept += whole
        else:
            env.estimated()  # beside the edge of its domain
    else:
        raise Unknown("an extreme could not be enclosed")
    best = _best([*found, *kept], way)
    places = [ball(one.place) for one in _leaders([*found, *kept], way)]
    place = reduce(lambda a, b: a.union(b), places)
    if (low is None and place.contains(first)) or (high is None and place.contains(last)):
        raise Unknown("an extreme lies too far out")
    return Best(best.height, place if place.rad() < 2**-16 else None)


def _attempt(body: Term, x: Symbol, place: Scalar, env: Env) -> list[Best]:
    try:
        return _at(body, x, place, env)
    except OverBudget:
        raise
    except Unknown:
        return []


def _leaders(found: Sequence[Best], way: int) -> list[Best]:
    """Those that no other is known to beat."""
    top = max(found, key=lambda one: way * ball(one.height).mid(), default=None)
    return [one for one in found if top and not way * (top.height - one.height) > 0]
