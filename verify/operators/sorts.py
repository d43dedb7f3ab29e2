"""What sort of thing a term is: its shape, its kind of number, and whether it is random."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from verify.operators.record import OPERATORS, parts_of
from verify.terms import ONE, SCALAR, Apply, Bind, Kind, Number, Shape, Symbol, Term, children


class ShapeError(Exception):
    """Shapes differ as written. Givens may still make them equal."""

    def __init__(self, first: Shape, second: Shape, fallback: Shape) -> None:
        super().__init__("shapes do not fit")
        self.first, self.second, self.fallback = first, second, fallback


@lru_cache(maxsize=1 << 16)
def _shaped(term: Term) -> Shape | ShapeError:
    if isinstance(term, Apply | Bind):
        try:
            return OPERATORS[term.op].shape(*parts_of(term))
        except ShapeError as error:
            return error.with_traceback(None)
    return term.shape if isinstance(term, Symbol) else SCALAR


def loose_shape(term: Term) -> Shape:
    """The shape that the term has if its parts fit together."""
    shape = _shaped(term)
    return shape.fallback if isinstance(shape, ShapeError) else shape


@lru_cache(maxsize=1 << 16)
def shape_error(term: Term) -> ShapeError | None:
    """The innermost clash of shapes."""
    for child in children(term):
        if error := shape_error(child):
            return error
    own = _shaped(term)
    return own if isinstance(own, ShapeError) else None


def shape_of(term: Term) -> Shape:
    if error := shape_error(term):
        raise ShapeError(error.first, error.second, error.fallback)
    return loose_shape(term)


@lru_cache(maxsize=1 << 16)
def is_scalar(term: Term) -> bool:
    return same_shape(loose_shape(term), SCALAR)


def same_shape(first: Shape, second: Shape) -> bool:
    return first == second or all(map(same_size, first, second))


def same_size(first: Term, second: Term) -> bool:
    return first == second or _polynomial(first) == _polynomial(second)


_Monomial = frozenset[tuple[Term, int]]


@lru_cache(maxsize=1 << 12)
def _polynomial(size: Term) -> dict[_Monomial, int]:
    total: Counter[_Monomial] = Counter()
    match size:
        case Number(value) if value.denominator == 1:
            total[frozenset()] = int(value)
        case Apply("add", args):
            for arg in args:
                total.update(_polynomial(arg))
        case Apply("neg", (arg,)):
            total.subtract(_polynomial(arg))
        case Apply("mul", (only,)):
            return _polynomial(only)
        case Apply("mul", (first, *rest)):
            for left, a in _polynomial(first).items():
                for right, b in _polynomial(Apply("mul", tuple(rest))).items():
                    total[frozenset((Counter(dict(left)) + Counter(dict(right))).items())] += a * b
        case Apply("pow", (base, Number(value))) if value in (1, 2, 3):
            return _polynomial(Apply("mul", (base,) * int(value)))
        case _:
            total[frozenset({(size, 1)})] = 1
    return {monomial: count for monomial, count in total.items() if count}


def size_sum(*sizes: Term) -> Term:
    known = sum(size.value for size in sizes if isinstance(size, Number))
    parts = [size for size in sizes if not isinstance(size, Number)] + ([Number(known)] if known else [])
    return parts[0] if len(parts) == 1 else Apply("add", tuple(parts))


def size_product(first: Term, second: Term) -> Term:
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(first.value * second.value)
    return second if first == ONE else first if second == ONE else first * second


def fit(first: Shape, second: Shape, result: Shape) -> Shape:
    if not same_shape(first, second):
        raise ShapeError(first, second, result)
    return result


def scalars(*args: Term) -> Shape:
    for arg in args:
        fit(loose_shape(arg), SCALAR, SCALAR)
    return SCALAR


def alike(*args: Term) -> Shape:
    shapes = [loose_shape(arg) for arg in args] or [SCALAR]
    widest = next((shape for shape in shapes if shape != SCALAR), SCALAR)
    for shape in shapes:
        fit(shapes[0], shape, widest)
    return widest


def square(a: Term, *rest: Term) -> Shape:
    rows, columns = shape = loose_shape(a)
    return fit(shape, (columns, rows), shape)


def to_scalar(rule: Callable[..., Shape]) -> Callable[..., Shape]:
    """The arguments must pass `rule`, and the result is a scalar."""

    def shape(*args: Term) -> Shape:
        try:
            rule(*args)
        except ShapeError as error:
            raise ShapeError(error.first, error.second, SCALAR) from None
        return SCALAR

    return shape


def any_to_scalar(*args: Term) -> Shape:
    return SCALAR


def like_first(a: Term, *rest: Term) -> Shape:
    return loose_shape(a)


@lru_cache(maxsize=1 << 16)
def kind_of(term: Term) -> Kind:
    """A set that surely holds the value. It may be wider than need be."""
    match term:
        case Number(value):
            return Kind.REAL if value.denominator != 1 else Kind.NATURAL if value > 0 else Kind.INTEGER
        case Symbol():
            return term.kind
        case Apply() | Bind():
            return OPERATORS[term.op].kind(*parts_of(term))
    raise TypeError(term)


def is_complex(term: Term) -> bool:
    return kind_of(term) is Kind.COMPLEX


def always(kind: Kind) -> Callable[..., Kind]:
    return lambda *args: kind


def ring(*args: Term) -> Kind:
    return max([Kind.INTEGER, *map(kind_of, args)])


def semiring(*args: Term) -> Kind:
    return Kind.NATURAL if args and all(kind_of(arg) is Kind.NATURAL for arg in args) else ring(*args)


def field(*args: Term) -> Kind:
    return max([Kind.REAL, *map(kind_of, args)])


@lru_cache(maxsize=1 << 16)
def is_random(term: Term) -> bool:
    """Whether a random symbol stands outside every expectation."""
    if not any(symbol.random for symbol in term.free):
        return False
    if isinstance(term, Apply | Bind):
        return not OPERATORS[term.op].averages and any(map(is_random, children(term)))
    return isinstance(term, Symbol) and term.random
