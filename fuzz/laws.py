"""Claims that are true by construction, wherever they are defined: known laws with random terms put in."""

from collections.abc import Iterator

from fuzz.random_terms import Terms, X, Y, f, m, n, u, x
from verify.terms import IMAGINARY, INFINITY, ONE, PI, TRUE, Term, apply, bind


def _op(name):
    return lambda *args: apply(name, *args)


eq, le, iff, exp, log, sqrt, sin, cos, absolute = map(
    _op, ("eq", "le", "iff", "exp", "log", "sqrt", "sin", "cos", "abs")
)
T, inv, pinv, tr, det, E, var = map(_op, ("transpose", "inverse", "pinv", "trace", "det", "expectation", "variance"))


def algebra(t: Terms) -> Iterator[Term]:
    a, b, c = t.scalar(2), t.scalar(1), t.scalar(1)
    yield eq(a * (b + c), c * a + a * b)
    yield eq((a + b) ** 2, a**2 + 2 * a * b + b**2)
    yield eq(a / b + c, (a + b * c) / b)
    yield eq((a**2 - b**2) / (a - b), a + b)
    yield eq(sqrt(a**2), absolute(a))
    yield eq(sqrt(a * b), sqrt(a) * sqrt(b))
    yield eq(sqrt(a / b), sqrt(absolute(a)) / sqrt(absolute(b)))
    yield eq(a**b * a**c, a ** (b + c))
    yield eq((absolute(a) ** b) ** c, absolute(a) ** (b * c))
    yield eq(apply("root", a**3, 3), a)
    yield eq(apply("max", a, b), (a + b + absolute(a - b)) / 2)
    yield eq(apply("min", a, b), -apply("max", -a, -b))
    yield eq(absolute(a), a * apply("sign", a))
    yield eq(apply("floor", a + n), n - apply("ceil", -a))
    yield eq(apply("cases", a, apply("lt", b, c), b, TRUE), b + (a - b) * apply("indicator", apply("gt", c, b)))
    yield eq(apply("mod", a + b, b), apply("mod", a, b))


def transcendental(t: Terms) -> Iterator[Term]:
    a, b, z, k = t.scalar(1), t.scalar(1), t.complex(1), t.integer()
    yield eq(exp(a + b), exp(a) * exp(b))
    yield eq(log(a * b), log(absolute(a)) + log(absolute(b)))
    yield eq(log(a**b), b * log(a))
    yield eq(exp(b * log(a)), a**b)
    yield eq(apply("logb", a, b) * log(b), log(a))
    yield eq(sin(a + b), sin(a) * cos(b) + cos(a) * sin(b))
    yield eq(cos(2 * a), 1 - 2 * sin(a) ** 2)
    yield eq(cos(a + k * PI), (-1) ** k * cos(a))
    yield eq(apply("sec", a) ** 2, 1 + apply("tan", a) ** 2)
    yield eq(cos(apply("arcsin", a)), sqrt(1 - a**2))
    yield eq(apply("tanh", a), 2 / (1 + exp(-2 * a)) - 1)
    yield eq(apply("arsinh", a), log(a + sqrt(a**2 + 1)))
    yield eq(apply("gamma", a + 1), a * apply("gamma", a))
    yield eq(apply("binomial", k + 1, m), apply("binomial", k, m) + apply("binomial", k, m - 1))
    yield eq(apply("factorial", k + 1), (k + 1) * apply("factorial", k))
    yield eq(apply("normal_cdf", -a), 1 - apply("normal_cdf", a))
    yield eq(exp(IMAGINARY * a), cos(a) + IMAGINARY * sin(a))
    yield eq(z * apply("conj", z), absolute(z) ** 2)
    yield eq(exp(log(z)), sqrt(z) ** 2)


def inequalities(t: Terms) -> Iterator[Term]:
    a, b, c = t.scalar(1), t.scalar(1), t.scalar(0)
    yield le(2 * a * b, a**2 + b**2)
    yield le(1 + a, exp(a))
    yield le(log(a), a - 1)
    yield le(absolute(a + b), absolute(a) + absolute(b))
    yield le(sqrt(a + b), sqrt(a) + sqrt(b))
    yield le(absolute(sin(a)), absolute(a))
    yield le(1 - a**2 / 2, cos(a))
    yield le(a / (1 + a), log(1 + a))
    yield apply("lt", a - 1, apply("floor", a))
    yield iff(eq(a + c, b), eq(a, b - c))
    yield iff(apply("lt", a, b), apply("lt", exp(a), exp(b)))
    yield iff(eq(a * b, 0), apply("or", eq(a, 0), eq(b, 0)))
    yield apply("implies", eq(a, b), eq(a**2, b**2))


def logic(t: Terms) -> Iterator[Term]:
    p, q, r = t.formula(1), t.formula(1), t.formula(0)
    yield iff(apply("not", apply("and", p, q)), apply("or", apply("not", p), apply("not", q)))
    yield iff(apply("and", p, apply("xor", q, r)), apply("xor", apply("and", p, q), apply("and", p, r)))
    yield apply("implies", apply("and", p, apply("implies", p, q)), q)
    yield eq(apply("or", p, q), p + q - p * q)


def sums(t: Terms) -> Iterator[Term]:
    c, low = t.scalar(0), t.random.choice((1, 1, 0, m))
    whole = t.bound("sum", lambda i: t.scalar(2), low, n)
    i, body = whole.variable, whole.body

    def at(index):
        return apply("call", bind("lambda", i, body), index)

    yield eq(bind("sum", i, c * body + 1, 1, n), c * bind("sum", i, body, 1, n) + n)
    yield eq(whole, bind("sum", i, at(i + 1), low - 1, n - 1))
    yield eq(whole, bind("sum", i, at(n + low - i), low, n))
    yield eq(bind("sum", i, at(i + 1) - body, 1, n), at(n + 1) - at(1))
    yield eq(bind("sum", i, body, 1, n + 1), bind("sum", i, body, 1, n) + at(n + 1))
    yield eq(log(bind("product", i, body, low, n)), bind("sum", i, log(body), low, n))
    yield eq(bind("product", i, c * body, 1, n), c**n * bind("product", i, body, 1, n))
    yield eq(bind("sum", i, c**i, 0, n), (1 - c ** (n + 1)) / (1 - c))
    yield eq(bind("sum", i, apply("binomial", n, i) * c**i, 0, n), (1 + c) ** n)
    yield eq(bind("sum", i, c**i / apply("factorial", i), 0, INFINITY), exp(c))
    yield eq(bind("sum", i, apply("entry", u, i, 1) ** 2, 1, n), apply("norm", u, 2) ** 2)
    yield le(absolute(whole), bind("sum", i, absolute(body), low, n))


def calculus(t: Terms) -> Iterator[Term]:
    a, b, c = t.scalar(2), t.scalar(1), t.number()

    def d(term):
        return bind("derivative", x, term, x)

    def integral(body, low, high):
        return t.bound("integral", body, low, high)

    yield eq(d(a * b), d(a) * b + a * d(b))
    yield eq(d(log(a)), d(a) / a)
    yield eq(d(apply("call", f, a)), apply("call", apply("partial", f, 1), a) * d(a))
    yield eq(d(sqrt(a)), d(a) / (2 * sqrt(a)))
    yield eq(d(a / b), (d(a) * b - a * d(b)) / b**2)
    yield eq(integral(lambda s: s**n + c, 0, b), b ** (n + 1) / (n + 1) + c * b)
    yield eq(integral(lambda s: exp(-(b * s)), 0, INFINITY), 1 / b)
    yield eq(integral(lambda s: exp(-(b * s**2)), -INFINITY, INFINITY), sqrt(PI / b))
    yield eq(integral(lambda s: 1 / s, 1, b), log(b))
    yield eq(integral(lambda s: absolute(s), 0, b), b * absolute(b) / 2)
    yield eq(t.bound("limit", lambda s: sin(b * s) / s, 0, 0), b)
    yield eq(t.bound("limit", lambda s: (1 + b / s) ** s, INFINITY, 0), exp(b))


def matrices(t: Terms) -> Iterator[Term]:
    size = t.random.choice((n, m))
    a, b, c, d = t.matrix(n, n, 1), t.matrix(n, n, 1), t.matrix(n, size, 1), t.matrix(size, n, 0)
    y, z, one = t.matrix(n, ONE, 1), t.matrix(n, ONE, 0), apply("identity", n)
    yield eq(T(a * c), T(c) * T(a))
    yield eq(a * (b + c * d), a * b + a * c * d)
    yield eq(tr(a * c * d), tr(d * a * c))
    yield eq(inv(a * b), inv(b) * inv(a))
    yield eq(inv(a) - inv(b), inv(a) * (b - a) * inv(b))
    yield eq(inv(one + c * d) * c, c * inv(apply("identity", size) + d * c))
    yield eq(c * pinv(c) * c, c)
    yield eq(pinv(T(c) * c) * T(c), pinv(c))
    yield eq(det(x * a * b), x**n * det(a) * det(b))
    yield eq(apply("norm", y - z, 2) ** 2, T(y) * y - 2 * T(z) * y + T(z) * z)
    yield eq(apply("vec", a * b * c), apply("kron", T(c), a) * apply("vec", b))
    yield eq(apply("hstack", a, c) * apply("vstack", b, d), a * b + c * d)
    yield eq(apply("rank", T(c) * c), apply("rank", c))
    yield eq(apply("diag", y) * z, apply("hadamard", z, y))
    yield eq(
        bind("derivative", u, T(y) * z, u), T(bind("derivative", u, y, u)) * z + T(bind("derivative", u, z, u)) * y
    )
    yield le(absolute(apply("inner", y, z)), apply("norm", y, 2) * apply("norm", z, 2))
    yield le(apply("norm", a * y, 2), apply("spectral", a) * apply("norm", y, 2))
    yield apply("loewner_le", T(a) * b + T(b) * a, T(a) * a + T(b) * b)


def chance(t: Terms) -> Iterator[Term]:
    a, b, c = t.chance(1), t.chance(1), t.scalar(0)
    yield eq(E(c * a + b), c * E(a) + E(b))
    yield eq(var(a), E(a**2) - E(a) ** 2)
    yield eq(var(a - c * b), var(a) + c**2 * var(b) - 2 * c * apply("covariance", a, b))
    yield eq(E(Y * apply("conditional", a, Y)), E(a * Y))
    yield eq(apply("probability", apply("gt", a, c)), 1 - apply("probability", apply("le", a, c)))
    yield le(E(a * b) ** 2, E(a**2) * E(b**2))
    yield le(exp(E(X)), E(exp(X)))


AREAS = (
    algebra,
    algebra,
    transcendental,
    transcendental,
    inequalities,
    logic,
    sums,
    calculus,
    matrices,
    matrices,
    chance,
)
