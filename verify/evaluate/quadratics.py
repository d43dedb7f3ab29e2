"""A term that is a polynomial of degree 2 at most in some variables, as a symmetric matrix."""

from collections.abc import Sequence
from itertools import combinations

from flint import fmpq, fmpq_mat

from verify.evaluate import Env
from verify.evaluate.values import value
from verify.numbers import Unknown, matrices
from verify.operators import is_scalar, plain
from verify.terms import TWO, Bind, Symbol, Term, apply, as_term

_MOST_COORDINATES = 8
_LINEAR = ("add", "neg", "transpose", "vstack", "hstack")
_HIGH = 99  # no polynomial
Form = list[list[fmpq]]


def form_of(term: Term, variables: Sequence[Symbol], env: Env) -> Form:
    """In homogeneous coordinates, so the constant comes last. The term has been specialised. Raises Unknown."""
    shapes = [[int(exact(size, env)) for size in one.shape] for one in variables]
    count = sum(height * width for height, width in shapes)
    if count > _MOST_COORDINATES or not is_scalar(term) or degree(term, dict.fromkeys(variables, 1)) > 2:
        raise Unknown(f"{plain(term)} is no small quadratic")

    def at(*steps: tuple[int, int]) -> fmpq:
        inner, coordinates = env, iter([fmpq(dict(steps).get(k, 0)) for k in range(count)])
        for variable, (height, width) in zip(variables, shapes, strict=True):
            inner = inner.bound(
                variable, matrices.matrix([next(coordinates) for _ in range(width)] for _ in range(height))
            )
        return exact(term, inner)

    constant, ups, downs = at(), [at((k, 1)) for k in range(count)], [at((k, -1)) for k in range(count)]
    form = [[constant] * (count + 1) for _ in range(count + 1)]
    for k in range(count):
        form[k][k] = (ups[k] + downs[k]) / 2 - constant
        form[k][count] = form[count][k] = (ups[k] - downs[k]) / 4
    for i, j in combinations(range(count), 2):
        form[i][j] = form[j][i] = (at((i, 1), (j, 1)) - ups[i] - ups[j] + constant) / 2
    return form


def exact(term: Term, env: Env) -> fmpq:
    if not isinstance(found := value(term, env), fmpq):
        raise Unknown(f"{plain(term)} is not known exactly")
    return found


def squared(length: Term) -> Term | None:
    """With no root in it."""
    if length.op in ("abs", "norm") and is_scalar(length.children[0]):
        return length.children[0] ** 2
    is_euclidean = length.op == "norm" and length.children[1] == TWO
    return apply("inner", length.children[0], length.children[0]) if is_euclidean else None


def degree(term: Term, degrees: dict[Symbol, int]) -> int:
    """A bound on its degree as a polynomial in those letters."""
    if term.free.isdisjoint(degrees):
        return 0
    if isinstance(term, Symbol):
        return degrees.get(term, _HIGH)
    if isinstance(term, Bind) and term.op == "sum" and not any(degree(end, degrees) for end in term.args):
        return degree(term.body, degrees)
    if isinstance(term, Bind):
        is_plain = term.op == "derivative" and term.body.free.isdisjoint(degrees.keys() - {term.variable})
        own = degree(term.body, {term.variable: 1}) if is_plain else _HIGH
        return _HIGH if own >= _HIGH else max(own - 1, 0) * degree(term.args[0], degrees)
    first, *rest = term.children
    if term.op == "pow" and rest in ([TWO], [as_term(3)]):
        return degree((squared(first) or first * first) if rest == [TWO] else first * first * first, degrees)
    parts = [degree(part, degrees) for part in term.children]
    if term.op in _LINEAR or (term.op in ("div", "entry") and not any(parts[1:])):
        return max(parts)
    return sum(parts) if term.op in ("mul", "inner") else _HIGH


def is_semidefinite(rows: Form) -> bool:
    while rows:
        (pivot, *edge), *rest = rows
        if pivot < 0 or (pivot == 0 and any(entry != 0 for entry in edge)):
            return False
        rows = [
            [x - row[0] * y / pivot if pivot != 0 else x for x, y in zip(row[1:], edge, strict=True)] for row in rest
        ]
    return True


def is_copositive(rows: Form) -> bool:
    """Unless some principal submatrix has an inverse with no positive entry (Cottle, Habetler and Lemke)."""
    for places in (some for count in range(1, len(rows) + 1) for some in combinations(range(len(rows)), count)):
        part = fmpq_mat([[rows[i][j] for j in places] for i in places])
        if part.det() != 0 and all(entry <= 0 for entry in part.inv().entries()):
            return False
    return True
