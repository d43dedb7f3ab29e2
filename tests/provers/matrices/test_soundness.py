"""Random well-shaped matrix terms, held against the evaluator at points that meet the facts by construction."""

import os
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random

import pytest

from verify.evaluate import holds_at, literal, value_at
from verify.numbers import Undefined, Unknown
from verify.operators import is_scalar, loose_shape, plain, zero_like
from verify.provers import Exhausted, prove
from verify.provers.algebra.scopes import definedness
from verify.provers.assembly import StandardSimplifier
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.inequalities import TABLES
from verify.terms import (
    INFINITY,
    ONE,
    Apply,
    Given,
    Kind,
    Problem,
    Symbol,
    apply,
    as_term,
    bind,
    children,
    op_of,
    rewrite,
    substitute,
    subterms,
)

FIRST, LAST = map(int, os.environ.get("MATRIX_SEEDS", "20:45").split(":"))
n, m, k = (Symbol(name, kind=Kind.NATURAL) for name in "nmk")
s, t = Symbol("s"), Symbol("t")
A, B, D, G, K, P, Q, S = (Symbol(name, (n, n)) for name in "ABDGKPQS")
X, Y, U = (Symbol(name, (n, m)) for name in "XYU")
C, L = Symbol("C", (m, m)), Symbol("L", (m, n))
x, y, w = Symbol("x", (n, ONE)), Symbol("y", (n, ONE)), Symbol("w", (m, ONE))
MATRICES = (A, B, D, G, K, P, Q, S, X, Y, U, C, L, x, y, w)


def T(a):
    return apply("transpose", a)


def eye(side):
    return apply("identity", side)


FACTS = {
    D: [apply("loewner_gt", D, zero_like(D))],
    G: [apply("loewner_ge", G, zero_like(G))],
    K: [apply("eq", T(K), -K)],
    P: [apply("eq", P * P, P)],
    Q: [apply("eq", T(Q) * Q, eye(n))],
    S: [apply("eq", S, T(S))],
    U: [apply("eq", T(U) * U, eye(m))],
    Y: [apply("eq", apply("rank", Y), m)],
    L: [apply("eq", L * Y, eye(m)), apply("eq", apply("rank", Y), m)],
    t: [apply("gt", t, 0)],
}


def facts_of(term):
    return tuple(fact for symbol, facts in FACTS.items() if symbol in term.free for fact in facts)


@cache
def point(seed):
    """Sizes from 1, scalars that may be 0, and matrices that are often singular."""
    draw = Random(seed)
    rows, columns = [(2, 2), (3, 2), (1, 1), (2, 1), (2, 3), (3, 3), (1, 2), (3, 2)][seed % 8]
    sizes = {n: as_term(rows), m: as_term(columns), k: as_term(draw.randint(1, 3))}

    def free(height, width):
        cells = [[draw.choice([-2, -1, 0, 0, 1, 1, 2, 3]) for _ in range(width)] for _ in range(height)]
        return apply("vstack", *(apply("hstack", *row) for row in cells))

    one, thin, skew = eye(rows), free(rows, max(1, rows - seed % 2)), (r := free(rows, rows)) - T(r)
    turn = (one - skew) * apply("inverse", one + skew) * draw.choice([1, -1])
    values = {symbol: free(*(int(substitute(side, sizes).value) for side in symbol.shape)) for symbol in MATRICES}
    definite = values[D] * T(values[D]) + one / 2
    values |= {D: definite, G: thin * T(thin), K: skew, Q: turn, S: values[S] + T(values[S])}
    values[P] = definite * thin * apply("pinv", thin) * apply("inverse", definite)
    if rows >= columns:
        values[U] = turn * apply("hstack", *(apply("column", one, j + 1) for j in range(columns)))
        values[Y] = definite * values[U]
        values[L] = T(values[U]) * apply("inverse", definite)
    values |= {s: as_term(draw.choice([0, -1, 2])), t: as_term(Fraction(draw.randint(1, 5), 2))}
    return sizes | {symbol: literal(value_at(value, {})) for symbol, value in values.items()}


def points_for(term):
    fits = (point(seed) for seed in range(10))
    return [p for p in fits if term.free.isdisjoint({U, Y, L}) or p[n].value >= p[m].value]


def matrix(draw, rows, columns, depth):
    def sub(r=rows, c=columns):
        return matrix(draw, r, c, depth - 1 - (draw.random() < 0.3))

    if (rows, columns) == (ONE, ONE):
        return scalar(draw, depth)
    if depth <= 0:
        leaves = [a for a in MATRICES if a.shape == (rows, columns)] * 2
        leaves += [T(a) for a in MATRICES if a.shape == (columns, rows)]
        return draw.choice([*leaves, eye(rows) if rows == columns else apply("ones", rows, columns)])
    inner = draw.choice([n, n, m, ONE])
    makers = [
        lambda: sub() + sub(),
        lambda: sub() - sub(),
        *[lambda: sub(rows, inner) * sub(inner, columns)] * 4,
        lambda: T(sub(columns, rows)),
        lambda: scalar(draw, depth - 2) * sub(),
        lambda: apply("pinv", sub(columns, rows)),
        lambda: apply("hadamard", sub(), sub()),
        lambda: apply("hstack", sub(rows, inner), sub(rows, n)) * apply("vstack", sub(inner, columns), sub(n, columns)),
    ]
    if rows == columns:
        makers += [
            *[lambda: apply("inverse", sub())] * 2,
            lambda: apply("inverse", sub() + scalar(draw, 0) * eye(rows)),
            *[lambda: (a := sub(rows, inner)) * T(a)] * 2,
            lambda: (a := sub(rows, inner)) * sub(inner, inner) * T(a),
            lambda: apply("matrix_power", sub(), draw.choice([2, -2, k, k - 1, k - 2])),
            lambda: apply("matrix_sqrt", sub()),
            lambda: apply("matrix_exp", sub()),
            lambda: apply("diag", sub(rows, ONE)),
        ]
    if columns == ONE:
        makers += [lambda: apply("diagonal", sub(rows, rows)), lambda: apply("column", sub(rows, n), k)]
    return draw.choice(makers)()


def scalar(draw, depth):
    def sub(r, c):
        return matrix(draw, r, c, depth - 1)

    def blocks():
        return apply("vstack", apply("hstack", sub(a, a), sub(a, b)), apply("hstack", sub(b, a), sub(b, b)))

    if depth <= 0:
        return draw.choice([s, t, t, as_term(2), as_term(-1)])
    a, b, i = draw.choice([n, n, m]), draw.choice([n, m, ONE]), Symbol("i", kind=Kind.INTEGER)
    makers = [
        *[lambda: apply(draw.choice(["trace", "det"]), sub(a, a))] * 4,
        lambda: apply(draw.choice(["eig_min", "eig_max"]), sub(a, a)),
        *[lambda: sub(ONE, a) * sub(a, ONE)] * 2,
        lambda: apply("inner", sub(a, b), sub(a, b)),
        *[lambda: apply("norm", sub(a, b), draw.choice([2, 2, 1, INFINITY]))] * 2,
        *[lambda: apply(draw.choice(["rank", "spectral", "nuclear", "singular_min"]), sub(a, b))] * 2,
        lambda: apply("operator_norm", sub(a, b), draw.choice([1, INFINITY])),
        lambda: apply("entry", sub(a, b), k, 1),
        lambda: bind("sum", i, apply("entry", sub(a, b), i, 1) * apply("entry", sub(a, ONE), i, 1), 1, a),
        lambda: apply(draw.choice(["trace", "det"]), draw.choice([blocks, lambda: apply("inverse", blocks())])()),
        lambda: apply(draw.choice(["trace", "det", "rank"]), apply("kron", sub(a, a), sub(b, b))),
        lambda: T(apply("vec", sub(a, b))) * apply("kron", sub(b, b), sub(a, a)) * apply("vec", sub(a, b)),
        lambda: scalar(draw, depth - 1) + scalar(draw, depth - 1),
        lambda: scalar(draw, depth - 1) * scalar(draw, depth - 1),
    ]
    return draw.choice(makers)()


def any_term(draw):
    shape = draw.choice([(n, n), (n, n), (n, m), (n, ONE), (ONE, ONE), (ONE, ONE), (ONE, ONE)])
    return matrix(draw, *shape, draw.choice([2, 2, 3]))


def rewritten(draw, term):
    """The same value, wherever both are defined."""

    def step(part):
        if not isinstance(part, Apply) or is_scalar(part) or draw.random() < 0.5:
            return part
        rows, columns = loose_shape(part)
        match part:
            case Apply("mul", (a, Apply("add", (b, c)))):
                return a * b + a * c
            case Apply("mul", (a, b)):
                return T(T(b) * T(a))
            case Apply("pinv", (a,)):
                return apply("pinv", T(a) * a) * T(a)
            case Apply("inverse", (Apply("add", (a, b)),)):
                return apply("inverse", a) - apply("inverse", a) * b * part
        return draw.choice([part * apply("pinv", part) * part, Q * T(Q) * part if rows == n else part * eye(columns)])

    return rewrite(term, step)


def spoiled(draw, term):
    """One edit that keeps the shape."""
    target = draw.choice([part for part in subterms(term) if not is_scalar(part) or part == term])
    shape = loose_shape(target)
    edits = [2 * target, *(a for a in MATRICES if a.shape == shape)]
    if shape[0] == shape[1]:
        edits += [T(target), eye(shape[0]), apply("pinv", target)] * 3
    if op_of(target) == "mul" and all(loose_shape(part) == shape for part in children(target)):
        edits += [Apply("mul", children(target)[::-1])] * 8
    edit = draw.choice(edits)
    return rewrite(term, lambda part: edit if part == target else part)


def assert_never_fails(relation, context):
    for values in points_for(context):
        with suppress(Undefined, Unknown):
            value_at(context, values)
            assert holds_at(relation, values), (plain(relation), {a.name: plain(values[a]) for a in context.free})


def assert_same_value(term, simple):
    for values in points_for(term):
        try:
            value_at(term, values)
        except (Undefined, Unknown):
            continue
        try:
            assert holds_at(apply("eq", term, simple), values), f"{plain(term)} is not {plain(simple)}"
        except Undefined:
            pytest.fail(f"{plain(simple)} is undefined where {plain(term)} is not")
        except Unknown:
            continue


def is_proved(claim):
    return prove(Problem(claim, (Given("", facts=facts_of(claim)),)), quick=True) is not None


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_a_normal_form_keeps_the_value_and_the_domain(seed):
    draw = Random(seed)
    for term in (any_term(draw) for _ in range(4)):
        with suppress(Exhausted, ZeroDivisionError):
            assert_same_value(term, StandardSimplifier(facts_of(term)).simplify(term))


def test_rewritten_terms_are_proved_equal_and_spoiled_ones_only_if_they_still_are():
    proved = 0
    for draw in map(Random, range(FIRST, LAST)):
        other = rewritten(draw, term := any_term(draw))
        proved += is_proved(apply("eq", term, other))
        if is_proved(claim := apply("eq", term, spoiled(draw, other))):
            assert_never_fails(claim, claim)
    assert proved >= 0.8 * (LAST - FIRST)


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_a_proved_order_holds(seed):
    draw = Random(seed)
    square, value = matrix(draw, n, n, 2), scalar(draw, 2)
    claims = [apply(op, square, draw.choice([zero_like(A), eye(n), G])) for op in ("loewner_ge", "loewner_gt")]
    claims += [apply(op, value, draw.choice([as_term(0), spoiled(draw, value)])) for op in ("ge", "gt")]
    for claim in filter(is_proved, claims):
        assert_never_fails(claim, claim)


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_a_derivative_agrees_with_the_evaluator(seed):
    draw = Random(seed)
    body = draw.choice([scalar(draw, 2), scalar(draw, 3), matrix(draw, n, ONE, 2)])
    for variable in sorted(body.free & ({x, w, s, A, X} if is_scalar(body) else {x, w, s}), key=str)[:1]:
        term = bind("derivative", variable, body, variable)
        with suppress(Exhausted, ZeroDivisionError):
            assert_never_fails(apply("eq", term, StandardSimplifier(facts_of(term)).simplify(term)), term)


def measures():
    """Terms that together wake every entry of the tables."""

    def of(op, *terms, extra=()):
        return [apply(op, term, *extra) for term in terms]

    def norms(*terms):
        return [apply("norm", term, p) for term in terms for p in (1, 2, 3, INFINITY)]

    def logs(*terms):
        return of("log", *of("det", *terms))

    i = Symbol("i", kind=Kind.INTEGER)
    return [
        [*norms(x), T(x) * y, apply("entry", x, k, 1)],
        of("norm", x - y, x - 2 * A * x, y - 2 * A * x, A * x - A * y, extra=[2]) + of("singular_min", A),
        [*of("norm", X * w, extra=[1]), *of("norm", X * w, apply("hadamard", x, y), extra=[INFINITY])],
        [*of("spectral", X), *of("nuclear", X), *of("rank", X), *norms(X)[1::2], apply("trace", T(X) * A * X)],
        [*of("spectral", X), *of("operator_norm", X, A * X, extra=[1]), *of("operator_norm", X, extra=[INFINITY])],
        of("spectral", apply("matrix_power", A, k), apply("hadamard", A, B)) + of("nuclear", A * X, A + B),
        [apply("norm", bind("sum", i, i * apply("column", X, i), 1, m), 2)],
        [T(u) * form * v for u, v in ((x, x), (x, y), (y, y)) for form in (G, eye(n), apply("inverse", D))],
        of("trace", G * D, G * G, D, apply("inverse", D), T(A) * A, A),
        [*of("eig_min", S, G, S + G), *of("trace", S), *of("spectral", S), *of("det", G), apply("norm", S, 2)],
        [*logs(D, D + G, eye(n) + G), apply("trace", D), bind("product", i, apply("entry", D, i, i), 1, n)],
        logs(D, apply("inverse", D), (D + 2 * apply("inverse", D)) / 3),
        [*of("spectral", A), *of("singular_min", A), *of("det", A), *of("nuclear", A), *of("trace", A)],
        [*of("spectral", apply("matrix_exp", A)), apply("operator_norm", apply("matrix_exp", A), 1)],
        of("rank", A * X, A + B, apply("hstack", A, X), A * B * X),
    ]


@pytest.mark.parametrize("terms", measures())
def test_each_classical_inequality_holds(terms):
    goal = apply("le", apply("add", *terms), 0)
    algebra = Algebra.of(StandardSimplifier([*facts_of(goal), *definedness(goal)[0]]))
    lemmas = dict.fromkeys(fact for table in TABLES for _, fact in table(algebra, goal))
    assert lemmas
    for fact in lemmas:
        assert_never_fails(fact, goal)
