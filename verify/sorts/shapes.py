"""The shape of a term. Each rule takes the node's children, and a binder's rule takes its variable first."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from verify.terms import ONE, SCALAR, ZERO, Apply, Bind, Number, Shape, Symbol, Term, apply


class ShapeError(Exception):
    """Shapes differ as written. Givens may still make them equal."""

    def __init__(self, first: Shape, second: Shape, fallback: Shape) -> None:
        super().__init__("shapes do not fit")
        self.first, self.second, self.fallback = first, second, fallback


@lru_cache(maxsize=1 << 16)
def _shaped(term: Term) -> Shape | ShapeError:
    if not term.op:
        return term.shape if isinstance(term, Symbol) else SCALAR
    try:
        return _RULES.get(term.op, _scalars)(*[term.variable] if isinstance(term, Bind) else (), *term.children)
    except ShapeError as error:
        return error.with_traceback(None)


def loose_shape(term: Term) -> Shape:
    """The shape that the term has if its parts fit together."""
    shape = _shaped(term)
    return shape.fallback if isinstance(shape, ShapeError) else shape


@lru_cache(maxsize=1 << 16)
def shape_error(term: Term) -> ShapeError | None:
    """The innermost clash of shapes."""
    inner = next(filter(None, map(shape_error, term.children)), None)
    return inner or (own if isinstance(own := _shaped(term), ShapeError) else None)


@lru_cache(maxsize=1 << 16)
def is_scalar(term: Term) -> bool:
    return same_shape(loose_shape(term), SCALAR)


def zero_like(term: Term) -> Term:
    return ZERO if is_scalar(term) else apply("zeros", *loose_shape(term))


def same_shape(first: Shape, second: Shape) -> bool:
    return first == second or all(map(same_size, first, second))


def same_size(first: Term, second: Term) -> bool:
    return first == second or _expanded(first) == _expanded(second)


@lru_cache(maxsize=1 << 12)
def _expanded(size: Term) -> dict[tuple[Term, ...], int]:
    total: Counter[tuple[Term, ...]] = Counter()
    match size:
        case Number(value) if value.denominator == 1:
            total[()] = int(value)
        case Apply("add" | "neg" as op, args):
            for arg in args:
                (total.update if op == "add" else total.subtract)(_expanded(arg))
        case Apply("mul", (first, *rest)):
            for left, a in _expanded(first).items():
                for right, b in _expanded(Apply("mul", tuple(rest)) if rest else ONE).items():
                    total[(*sorted(left + right, key=hash),)] += a * b
        case Apply("pow", (base, Number(value))) if value in (1, 2, 3):
            return _expanded(Apply("mul", (base,) * int(value)))
        case _:
            total[(size,)] = 1
    return {monomial: count for monomial, count in total.items() if count}


def size_sum(*sizes: Term) -> Term:
    known = sum(size.value for size in sizes if isinstance(size, Number))
    parts = [size for size in sizes if not isinstance(size, Number)] + ([Number(known)] if known else [])
    return parts[0] if len(parts) == 1 else Apply("add", tuple(parts))


def size_product(first: Term, second: Term) -> Term:
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(first.value * second.value)
    return second if first == ONE else first if second == ONE else first * second


def _fit(first: Shape, second: Shape, result: Shape) -> Shape:
    if not same_shape(first, second):
        raise ShapeError(first, second, result)
    return result


def _scalars(*args: Term) -> Shape:
    return [SCALAR, *(_fit(loose_shape(arg), SCALAR, SCALAR) for arg in args)][0]


def _alike(*args: Term) -> Shape:
    shapes = [loose_shape(arg) for arg in args] or [SCALAR]
    widest = next((shape for shape in shapes if shape != SCALAR), SCALAR)
    return [_fit(shapes[0], shape, widest) for shape in shapes][-1]


def _square(a: Term, result: Shape | None = None) -> Shape:
    return _fit(shape := loose_shape(a), (shape[1], shape[0]), result or shape)


def _product(*factors: Term) -> Shape:
    shape, clash = SCALAR, None
    for right in map(loose_shape, factors):
        if same_shape(shape, SCALAR):
            shape = right
        elif not same_shape(right, SCALAR):
            clash = clash or (None if same_size(shape[1], right[0]) else (shape, right))
            shape = (shape[0], right[1])
    if clash:
        raise ShapeError(*clash, shape)
    return shape


def _joined(axis: int, *blocks: Term) -> Shape:
    shapes = [loose_shape(block) for block in blocks]
    length = size_sum(*(shape[axis] for shape in shapes))
    result = (shapes[0][0], length) if axis else (length, shapes[0][1])
    for shape in (shape for shape in shapes if not same_size(shape[1 - axis], result[1 - axis])):
        raise ShapeError(shapes[0], shape, result)
    return result


def _rate(output: Shape, variable: Shape) -> Shape:
    if same_shape(variable, SCALAR) or same_shape(output, SCALAR):
        return output if same_shape(variable, SCALAR) else variable
    if output[1] != ONE or variable[1] != ONE:
        raise ShapeError(output, variable, (output[0], variable[0]))
    return output[0], variable[0]


def _call(function: Term, *args: Term) -> Shape:
    match function:
        case Apply("partial", (inner, Number(slot))):
            return _rate(_call(inner, *args), loose_shape(args[int(slot) - 1]))
    return loose_shape(function)


def _of_columns(x: Term, y: Term) -> Shape:
    result = loose_shape(x)[0], loose_shape(y)[0]
    return [_fit(shape, (shape[0], ONE), result) for shape in map(loose_shape, (x, y))][-1]


_S = loose_shape
_GROUPS: dict[str, Callable[..., Shape]] = {  # any other operator takes scalars to a scalar
    "add neg hadamard re im conj": _alike,
    "mul": _product,
    "div": lambda a, b: _fit(_S(b), SCALAR, _S(a)),
    "eq ne lt le gt ge loewner_lt loewner_le loewner_gt loewner_ge inner": lambda a, b: _fit(_S(a), _S(b), SCALAR),
    "cases": lambda *args: _alike(*args[::2]),
    "pick": lambda index, *values: _alike(*values),
    "partial member expectation conditional normal_law law_of draw": lambda first, *rest: _S(first),
    "entry rank operator_norm spectral nuclear singular_min distributed iid independent mutual": lambda *args: SCALAR,
    "entropy categorical_law": lambda *args: SCALAR,
    "norm": lambda a, p: _scalars(p),
    "identity": lambda n: (n, n),
    "zeros ones": lambda rows, columns: (rows, columns),
    "vstack": lambda *blocks: _joined(0, *blocks),
    "hstack": lambda *blocks: _joined(1, *blocks),
    "row": lambda a, i: (ONE, _S(a)[1]),
    "column": lambda a, j: (_S(a)[0], ONE),
    "kron": lambda a, b: (size_product(_S(a)[0], _S(b)[0]), size_product(_S(a)[1], _S(b)[1])),
    "vec": lambda a: (size_product(*_S(a)), ONE),
    "diag": lambda x: _of_columns(x, x),
    "diagonal": lambda a: _square(a, (_S(a)[0], ONE)),
    "transpose pinv": lambda a: (_S(a)[1], _S(a)[0]),
    "inverse matrix_power matrix_sqrt matrix_exp": lambda a, *rest: _square(a),
    "trace det eig_min eig_max": lambda a: _square(a, SCALAR),
    "variance covariance": lambda *args: _of_columns(args[0], args[-1]),
    "call": _call,
    "sum integral antiderivative limit average lambda": lambda variable, body, *args: _S(body),
    "maximum minimum forall supremum infimum": lambda variable, body, *args: _scalars(body),
    "product": lambda variable, body, *limits: _square(body),
    "tabulate": lambda variable, body, count: (size_product(count, _S(body)[0]), _S(body)[1]),
    "argmax argmin": lambda variable, body, *limits: variable.shape,
    "derivative": lambda variable, body, at: _rate(_S(body), variable.shape),
}
_RULES = {op: rule for ops, rule in _GROUPS.items() for op in ops.split()}
