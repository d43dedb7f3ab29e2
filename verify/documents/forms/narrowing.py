"""The part of an equation that changes. If the parts are equal then so are the wholes, whatever stands around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.documents.forms.matching import alike, flattened, joined, parts_of
from verify.operators import is_infinite, is_scalar, shape_error, zero_like
from verify.terms import ONE, Bind, Number, Term, apply, children, fresh, op_of, substitute

_RANGES = ("sum", "product", "integral", "maximum", "minimum")


@dataclass(frozen=True)
class Part:
    left: Term
    right: Term
    bounds: tuple[Term, ...] = ()  # on the variables that were bound around it

    @property
    def claim(self) -> Term:
        return apply("eq", self.left, self.right)


def narrowed(claim: Term) -> list[list[Part]]:
    """Ever smaller lists of equations. Those of any one list, together, imply the claim."""
    if op_of(claim) != "eq":
        return []
    levels, parts = [], [Part(flattened(children(claim)[0]), flattened(children(claim)[1]))]
    while len(parts) <= 4:
        inner = [_inside(part) for part in parts]
        if all(new is None for new in inner):
            break
        parts = [each for part, new in zip(parts, inner, strict=True) for each in ([part] if new is None else new)]
        if not parts or any(shape_error(part.claim) for part in parts):
            break
        levels.append(parts)
    return levels


def _inside(part: Part) -> list[Part] | None:
    left, right = part.left, part.right
    for op in ("add", "mul"):
        if op in (op_of(left), op_of(right)) and (rest := _cancelled(part, op)) is not None:
            return [rest]
    if op_of(left) != op_of(right) or not children(left) or len(children(left)) != len(children(right)):
        return None
    if isinstance(left, Bind) and isinstance(right, Bind):
        return _bodies(part, left, right)
    pairs = [pair for pair in zip(children(left), children(right), strict=True) if not alike(*pair)]
    if op_of(left) in ("call", "member") and children(left)[0] != children(right)[0]:
        return None
    if len(pairs) > 1 and op_of(left) in ("add", "mul", "div") and not all(map(_has_one_binder, pairs)):
        return None
    return [Part(*pair, part.bounds) for pair in pairs]


def _has_one_binder(pair: Sequence[Term]) -> bool:
    """Whether two terms of a sum plainly correspond."""
    return pair[0].free == pair[1].free and op_of(pair[0]) == op_of(pair[1])


def _cancelled(part: Part, op: str) -> Part | None:
    """Without the terms, or the factors, that both sides have."""
    left, right = list(parts_of(part.left, op)), list(parts_of(part.right, op))
    count = len(left)
    for term in list(left):
        twin = next((other for other in right if alike(term, other)), None)
        if twin is not None and (op == "add" or is_scalar(term)):
            left.remove(term)
            right.remove(twin)
    for end in (0, -1) if op == "mul" else ():
        while len(left) > 1 and len(right) > 1 and alike(left[end], right[end]):
            del left[end], right[end]
    if len(left) == count or not (left or right):
        return None
    empty = ONE if op == "mul" else zero_like((left or right)[0])
    return replace(part, left=joined(op, left or [empty]), right=joined(op, right or [empty]))


def _bodies(part: Part, left: Bind, right: Bind) -> list[Part] | None:
    if left.variable.shape != right.variable.shape or not all(map(alike, left.args, right.args)):
        return None
    others = left.free.union(right.free, *(bound.free for bound in part.bounds))
    is_own_point = left.args == (left.variable,) and left.variable == right.variable
    variable = left.variable if is_own_point else fresh(left.variable, others)
    bounds = part.bounds
    # An integral may run backwards, unless its limits show that it does not.
    if left.op in _RANGES and is_scalar(variable) and (left.op != "integral" or _is_forward(*left.args)):
        relation = "lt" if left.op == "integral" else "le"
        pairs = ((left.args[0], variable), (variable, left.args[1]))
        bounds += tuple(apply(relation, *pair) for pair in pairs if not any(map(is_infinite, pair)))
    first, second = (substitute(side.body, {side.variable: variable}) for side in (left, right))
    return [Part(first, second, bounds)]


def _is_forward(low: Term, high: Term) -> bool:
    are_ordered = isinstance(low, Number) and isinstance(high, Number) and low.value < high.value
    return are_ordered or op_of(high) == "infinity"
