"""Seeded random terms of every sort, over all the operators that can be evaluated."""

from fractions import Fraction
from random import Random

from verify.terms import IMAGINARY, INFINITY, ONE, PI, TRUE, Kind, Role, Symbol, Term, TermLike, apply, as_term, bind

x, y, w = Symbol("x"), Symbol("y"), Symbol("w")
z = Symbol("z", kind=Kind.COMPLEX)
n, m, k = Symbol("n", kind=Kind.NATURAL), Symbol("m", kind=Kind.NATURAL), Symbol("k", kind=Kind.INTEGER)
p, q, r = (Symbol(name, kind=Kind.BOOLEAN) for name in "pqr")
f = Symbol("f", role=Role.FUNCTION)
a = Symbol("a", role=Role.FAMILY)
X, Y = Symbol("X", random=True), Symbol("Y", random=True)
MATRICES = [
    Symbol(name, shape)
    for name, shape in zip("ABCDuv", [(n, n), (n, n), (n, m), (m, m), (n, ONE), (n, ONE)], strict=True)
]
A, B, C, D, u, v = MATRICES

COMMON = ("exp", "log", "sqrt", "abs", "sin", "cos")
RARE = (
    "tan",
    "cot",
    "sec",
    "csc",
    "arcsin",
    "arccos",
    "arctan",
    "sinh",
    "cosh",
    "tanh",
    "coth",
    "sech",
    "csch",
    "arsinh",
)
RARE += ("arcosh", "artanh", "sign", "floor", "ceil", "gamma", "erf", "erfc", "normal_cdf", "zeta")
ORDERS = ("lt", "le", "gt", "ge", "eq", "ne")


class Terms:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.scope: list[Term] = []

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def number(self) -> Term:
        return as_term(self.random.choice((1, 2, 2, 3, 4, -1, -2, 0, Fraction(1, 2), Fraction(1, 3), Fraction(-3, 2))))

    def integer(self) -> Term:
        return self.random.choice((n, m, k, n + 1, n - 1, 2 * k, n + m, as_term(2), as_term(3), as_term(0)))

    def bound(self, op: str, body, *args: TermLike) -> Term:
        is_whole = op not in ("integral", "derivative", "limit")
        variable = Symbol(
            ("ijl" if is_whole else "tsh")[len(self.scope) % 3], kind=Kind.INTEGER if is_whole else Kind.REAL
        )
        self.scope.append(variable)
        try:
            return bind(op, variable, body(variable), *args)
        finally:
            self.scope.pop()

    def scalar(self, depth: int = 2) -> Term:
        draw = self.random
        if depth <= 0:
            return self.number() if draw.random() < 0.25 else draw.choice([x, x, y, y, w, n, *self.scope * 4])

        def s() -> Term:
            return self.scalar(depth - draw.choice((1, 1, 2)))

        if draw.random() < 0.8:
            return self.one_of(
                lambda: s() + s(),
                lambda: s() - s(),
                lambda: s() * s(),
                lambda: s() / s(),
                lambda: s() ** draw.choice((2, 2, 3, -1, Fraction(1, 2), Fraction(2, 3), n, k, y)),
                lambda: apply(draw.choice(COMMON), s()),
            )
        return self.one_of(
            lambda: apply(draw.choice(RARE), s()),
            lambda: apply(draw.choice(RARE), s()),
            lambda: apply(draw.choice(("max", "min", "mod", "logb", "beta")), s(), s()),
            lambda: apply("root", s(), draw.choice((3, 4, n))),
            lambda: apply(draw.choice(("factorial", "double_factorial")), self.integer()),
            lambda: apply(draw.choice(("binomial", "gcd")), self.integer(), self.integer()),
            lambda: apply("polygamma", draw.choice((0, 1)), s()),
            lambda: apply("cases", s(), self.relation(0), s(), TRUE),
            lambda: apply("indicator", self.relation(0)),
            lambda: apply("call", f, s()),
            lambda: apply("member", a, draw.choice((n, m, 1))),
            lambda: apply(draw.choice(("re", "im", "abs")), self.complex(1)),
            lambda: PI * s(),
            lambda: self.of_matrices(depth),
            lambda: self.of_matrices(depth),
            lambda: self.bound(draw.choice(("sum", "product", "maximum")), lambda i: s(), draw.choice((0, 1, m)), n),
            lambda: bind("derivative", x, s(), x),
        )

    def complex(self, depth: int = 2) -> Term:
        if depth <= 0:
            return self.random.choice((z, z, IMAGINARY, IMAGINARY * x, y + IMAGINARY * w))
        return self.one_of(
            lambda: self.complex(depth - 1) + self.scalar(0),
            lambda: self.complex(depth - 1) * self.complex(depth - 1),
            lambda: self.complex(depth - 1) ** self.random.choice((2, -1, Fraction(1, 2), y)),
            lambda: apply(self.random.choice(("exp", "log", "sqrt", "conj", "sin", "cosh")), self.complex(depth - 1)),
        )

    def relation(self, depth: int = 1) -> Term:
        return apply(self.random.choice(ORDERS), self.scalar(depth), self.scalar(depth))

    def formula(self, depth: int = 2) -> Term:
        if depth <= 0:
            return self.random.choice((p, q, r)) if self.random.random() < 0.8 else self.relation(0)
        op = self.random.choice(("and", "or", "xor", "implies", "iff", "not"))
        return apply(op, *(self.formula(depth - 1) for _ in range(1 if op == "not" else 2)))

    def matrix(self, rows: Term, columns: Term, depth: int = 2) -> Term:
        draw = self.random
        if rows == columns == ONE:
            return self.of_matrices(depth)
        leaves = [s for s in MATRICES if s.shape == (rows, columns)]
        leaves += [apply("transpose", s) for s in MATRICES if s.shape == (columns, rows)]
        if depth <= 0 and leaves:
            return apply("identity", rows) if rows == columns and draw.random() < 0.15 else draw.choice(leaves)
        if depth <= 0:
            return self.matrix(rows, n, 0) * self.matrix(n, columns, 0)

        def same() -> Term:
            return self.matrix(rows, columns, depth - 1)

        inner = draw.choice((n, n, m, ONE))
        makers = [
            lambda: same() + same(),
            lambda: same() - same(),
            lambda: self.matrix(rows, inner, depth - 1) * self.matrix(inner, columns, depth - 1),
            lambda: self.matrix(rows, inner, depth - 1) * self.matrix(inner, columns, 0),
            lambda: self.scalar(0) * same(),
            lambda: apply(draw.choice(("transpose", "transpose", "pinv")), self.matrix(columns, rows, depth - 1)),
            lambda: apply("hadamard", same(), same()) if draw.random() < 0.3 else same(),
        ]
        if rows == columns:
            makers.append(lambda: apply("inverse", same()))
            makers.append(
                lambda: self.one_of(
                    lambda: apply("matrix_power", same(), draw.choice((2, -2, k))),
                    lambda: apply("diag", self.matrix(rows, ONE, 0)),
                    lambda: apply("matrix_exp", self.matrix(rows, rows, 0)),
                    lambda: apply("matrix_sqrt", self.gram(rows)),
                )
            )
        return self.one_of(*makers)

    def gram(self, size: Term) -> Term:
        factor = self.matrix(size, self.random.choice((n, m)), 0)
        return factor * apply("transpose", factor)

    def of_matrices(self, depth: int = 2) -> Term:
        draw, size, inside = self.random, self.random.choice((n, n, m)), max(depth - 1, 0)
        return self.one_of(
            lambda: apply(draw.choice(("trace", "trace", "det", "rank")), self.matrix(size, size, inside)),
            lambda: apply("inner", self.matrix(n, ONE, inside), self.matrix(n, ONE, inside)),
            lambda: self.matrix(ONE, n, 0) * self.matrix(n, ONE, inside),
            lambda: apply("norm", self.matrix(n, ONE, inside), draw.choice((2, 2, 2, 1, INFINITY))),
            lambda: apply("norm", self.matrix(n, size, inside), 2),
            lambda: apply("entry", self.matrix(n, size, inside), draw.choice((1, n)), 1),
            lambda: apply(draw.choice(("spectral", "nuclear", "singular_min")), self.matrix(n, size, 0)),
            lambda: apply(draw.choice(("eig_min", "eig_max")), self.gram(size)),
        )

    def chance(self, depth: int = 2) -> Term:
        """A random scalar."""
        if depth <= 0:
            return self.random.choice((X, X, Y, Y, x))
        return self.one_of(
            lambda: self.chance(depth - 1) + self.chance(depth - 1),
            lambda: self.chance(depth - 1) * self.chance(0),
            lambda: self.scalar(0) * self.chance(depth - 1),
            lambda: self.chance(0) - apply("expectation", self.chance(depth - 1)),
            lambda: apply(self.random.choice(("abs", "exp")), self.chance(0)),
            lambda: apply("conditional", self.chance(depth - 1), Y),
        )

    def facts(self, claim: Term) -> list[Term]:
        """Givens about the claim's symbols that can all be met."""
        zero = apply("zeros", n, n)
        choices = {
            x: [
                apply("gt", x, 0),
                apply("lt", x, 0),
                apply("ge", x, 1),
                apply("lt", apply("abs", x), 1),
                apply("ge", x, 0),
            ],
            y: [apply("gt", y, 0), apply("le", y, x), apply("eq", x + y, 1), apply("ne", y, 0), apply("integer", y)],
            n: [apply("ge", n, 2), apply("ge", n, m)],
            A: [
                apply("eq", A, apply("transpose", A)),
                apply("loewner_gt", A, zero),
                apply("loewner_ge", A, zero),
                apply("eq", A * A, A),
                apply("eq", apply("transpose", A) * A, apply("identity", n)),
            ],
            B: [apply("loewner_gt", B, zero), apply("eq", A * B, B * A)],
            C: [apply("eq", apply("rank", C), m), apply("eq", apply("transpose", C) * C, apply("identity", m))],
            u: [apply("eq", apply("norm", u, 2), 1)],
            X: [
                apply("eq", apply("expectation", X), 0),
                apply("distributed", X, apply("normal_law", w, 2)),
                apply("distributed", X, apply("bernoulli_law", Fraction(1, 3))),
                apply("distributed", X, apply("uniform_law", 0, 1)),
                apply("ge", X, 0),
            ],
            Y: [apply("independent", X, Y)],
        }
        return [
            self.random.choice(facts) for s, facts in choices.items() if s in claim.free and self.random.random() < 0.35
        ]
