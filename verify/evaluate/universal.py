"""An inequality for all real values, where it is one between quadratics. Then a matrix decides it exactly."""

from collections.abc import Callable, Sequence
from itertools import combinations

from flint import fmpq

from verify.evaluate.env import Env
from verify.evaluate.values import value
from verify.numbers import Unknown, matrices
from verify.numbers.matrices import Value
from verify.operators import is_scalar, plain
from verify.terms import TWO, Bind, Kind, Symbol, Term, apply

_MOST_COORDINATES = 8
_LINEAR = ("add", "neg", "transpose", "vstack", "hstack")
_HIGH = 3  # any degree above 2, or no polynomial


def everywhere(fact: Bind, env: Env) -> Value:
    """Raises Unknown."""
    variables: list[Symbol] = []
    body = env.specialise(fact)
    while isinstance(body, Bind) and body.op == "forall" and not body.args and body.variable.kind is Kind.REAL:
        variables.append(body.variable)
        body = body.body
    shapes = [[int(_exact(size, env)) for size in one.shape] for one in variables]
    count = sum(height * width for height, width in shapes)
    gap = _gap(body, frozenset(variables), env) if body.op in ("le", "ge") and body.free <= {*variables} else None
    if gap is None or count > _MOST_COORDINATES or not is_scalar(gap) or _degree(gap, dict.fromkeys(variables, 1)) > 2:
        raise Unknown(f"{plain(fact)} ranges over infinitely many values")

    def at(*steps: tuple[int, int]) -> fmpq:
        inner, coordinates = env, iter([fmpq(dict(steps).get(k, 0)) for k in range(count)])
        for variable, (height, width) in zip(variables, shapes, strict=True):
            entries = [[next(coordinates) for _ in range(width)] for _ in range(height)]
            inner = inner.bound(variable, matrices.tidied(matrices.matrix(entries)))
        return _exact(gap, inner)

    return fmpq(int(_is_nonnegative(at, count)))


def _exact(term: Term, env: Env) -> fmpq:
    if not isinstance(found := value(term, env), fmpq):
        raise Unknown(f"{plain(term)} is not known exactly")
    return found


def _gap(relation: Term, variables: frozenset[Symbol], env: Env) -> Term | None:
    """What must not be negative. A bound on one length by another is squared."""
    low, high = relation.children[:: 1 if relation.op == "le" else -1]
    if (small := _squared(low)) is None:
        return high - low
    factors = _factors(high)
    scales = [factor for factor in factors if factor.free.isdisjoint(variables)]
    lengths = [_squared(factor) for factor in factors if factor not in scales]
    if None in lengths or any(_exact(scale, env) < 0 for scale in scales):
        return None
    return apply("mul", 1, *(scale**2 for scale in scales), *filter(None, lengths)) - small


def _factors(term: Term) -> list[Term]:
    return [one for part in term.children for one in _factors(part)] if term.op == "mul" else [term]


def _squared(length: Term) -> Term | None:
    if length.op == "abs" and is_scalar(length.children[0]):
        return length.children[0] ** 2
    is_euclidean = length.op == "norm" and length.children[1] == TWO
    return apply("inner", length.children[0], length.children[0]) if is_euclidean else None


def _degree(term: Term, degrees: dict[Symbol, int]) -> int:
    """A bound on its degree as a polynomial in those letters."""
    if term.free.isdisjoint(degrees):
        return 0
    if isinstance(term, Symbol):
        return degrees.get(term, _HIGH)
    if isinstance(term, Bind):
        is_plain = term.op == "derivative" and term.body.free.isdisjoint(degrees.keys() - {term.variable})
        own = _degree(term.body, {term.variable: 1}) if is_plain else _HIGH
        return _HIGH if own >= _HIGH else max(own - 1, 0) * _degree(term.args[0], degrees)
    first, *rest = term.children
    if term.op == "pow" and rest == [TWO]:
        return _degree(_squared(first) or first * first, degrees)
    parts = [_degree(part, degrees) for part in term.children]
    if term.op in _LINEAR or (term.op in ("div", "entry") and not any(parts[1:])):
        return max(parts)
    return sum(parts) if term.op in ("mul", "inner") else _HIGH


def _is_nonnegative(at: Callable[..., fmpq], count: int) -> bool:
    """A quadratic is, just if its matrix in homogeneous coordinates is positive semidefinite."""
    constant, ups, downs = at(), [at((k, 1)) for k in range(count)], [at((k, -1)) for k in range(count)]
    if min(constant, *ups, *downs) < 0:
        return False
    form = [[constant] * (count + 1) for _ in range(count + 1)]
    for k in range(count):
        form[k][k] = (ups[k] + downs[k]) / 2 - constant
        form[k][count] = form[count][k] = (ups[k] - downs[k]) / 4
    for i, j in combinations(range(count), 2):
        form[i][j] = form[j][i] = (at((i, 1), (j, 1)) - ups[i] - ups[j] + constant) / 2
    return _is_semidefinite(form)


def _is_semidefinite(rows: Sequence[Sequence[fmpq]]) -> bool:
    while rows:
        (pivot, *edge), *rest = rows
        if pivot < 0 or (pivot == 0 and any(entry != 0 for entry in edge)):
            return False
        rows = [
            [x - row[0] * y / pivot if pivot != 0 else x for x, y in zip(row[1:], edge, strict=True)] for row in rest
        ]
    return True
