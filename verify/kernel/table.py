"""The mathematics that the kernel takes as known. Each row is a name, a conclusion and its premises.

x, y, a and b are real, z and w complex, j and k integers, and n a natural number. A and B are real matrices and U and V
complex ones, of any shape, vectors and scalars included. The other matrices have the sizes that are declared below. X
and Y are random vectors, and Z is a random number. P and Q are truth values. f is a real function, and F any function.
"""

from collections.abc import Callable
from functools import partial

from quicktions import Fraction

from verify.terms import (
    IMAGINARY,
    INFINITY,
    ONE,
    PI,
    TWO,
    ZERO,
    Kind,
    Number,
    Role,
    Symbol,
    Term,
    TermLike,
    apply,
    bind,
)

ANY_SIZE = Symbol("rows", kind=Kind.NATURAL), Symbol("columns", kind=Kind.NATURAL)
x, y, a, b, t = map(Symbol, "xyabt")
z, w = (Symbol(name, kind=Kind.COMPLEX) for name in "zw")
j, k, r, c, d, e = (Symbol(name, kind=Kind.INTEGER) for name in "jkrcde")
n = Symbol("n", kind=Kind.NATURAL)
A, B = (Symbol(name, ANY_SIZE) for name in "AB")
U, V = (Symbol(name, ANY_SIZE, Kind.COMPLEX) for name in "UV")
S, R, D = Symbol("S", (r, r)), Symbol("R", (r, r)), Symbol("D", (c, c))
M, N, K, L, W = (Symbol(*pair) for pair in zip("MNKLW", [(r, c), (r, c), (c, d), (c, r), (d, e)], strict=True))
H, J = Symbol("H", (d, c)), Symbol("J", (r, d))
u, v = (Symbol(name, (r, ONE)) for name in "uv")
G = Symbol("G", (TWO, TWO))
X, Y = Symbol("X", (r, ONE), random=True), Symbol("Y", (c, ONE), random=True)
Z = Symbol("Z", random=True)
P, Q = (Symbol(name, kind=Kind.BOOLEAN) for name in "PQ")
f, F = Symbol("f", role=Role.FUNCTION), Symbol("F", ANY_SIZE, Kind.COMPLEX, Role.FUNCTION)
i, half = IMAGINARY, Number(Fraction(1, 2))


def _operators(names: str) -> list[Callable[..., Term]]:
    return [partial(apply, name) for name in names.split()]


def slope(function: Term) -> Term:
    (variable,) = function.free
    return bind("derivative", variable, function, variable)


def add_up(body: Term, low: TermLike, high: TermLike, index: Symbol = k) -> Term:
    return bind("sum", index, body, low, high)


def area(body: Term, low: TermLike, high: TermLike) -> Term:
    return bind("integral", t, body, low, high)


def moments(name: str, law: Term, first: Term, spread: Term) -> list[tuple[str, Term, Term]]:
    return [
        (f"mean of the {name} law", eq(mean(Z), first), drawn(Z, law)),
        (f"variance of the {name} law", eq(var(Z), spread), drawn(Z, law)),
    ]


eq, ne, lt, le, ge, gt = _operators("eq ne lt le ge gt")
exp, log, logb, sqrt, root, size, sign, top, bottom = _operators("exp log logb sqrt root abs sign max min")
sin, cos, tan, cot, sec, csc = _operators("sin cos tan cot sec csc")
sinh, cosh, tanh, coth, sech, csch = _operators("sinh cosh tanh coth sech csch")
arcsin, arccos, arctan, arsinh, artanh = _operators("arcsin arccos arctan arsinh artanh")
gamma, beta, factorial, binomial, psi = _operators("gamma beta factorial binomial polygamma")
erf, erfc, phi, conj, re, im = _operators("erf erfc normal_cdf conj re im")
T, tr, det, inverse, inner, norm = _operators("transpose trace det inverse inner norm")
mean, var, cov, chance, one = _operators("expectation variance covariance probability indicator")
no, both, either, at, drawn = _operators("not and or call distributed")
entry, above, beside, power, pinv, unit = _operators("entry vstack hstack matrix_power pinv identity")
kron, vec, definite, semidefinite = _operators("kron vec loewner_gt loewner_ge")
normal, gram = apply("normal_law", u, S), T(M) * M

# The signs that an operator's real values have.
POSITIVE = ("pi", "exp", "cosh", "normal_cdf", "erfc")
NEVER_NEGATIVE = ("sqrt", "norm", "spectral", "nuclear", "operator_norm", "probability", "variance", "rank")
SIGN_KEEPING = ("sign", "sinh", "tanh", "arctan", "arcsin", "arsinh", "erf")

TABLE: dict[str, list[tuple[str, *tuple[Term, ...]]]] = {
    # Put in from left to right, wherever the left side is written.
    "definition": [
        ("square root", eq(sqrt(z), z**half)),
        ("root", eq(root(x, k), x ** (1 / k)), ge(x, 0)),
        ("change of base", eq(logb(x, y), log(x) / log(y))),
        ("Euler's sine", eq(sin(z), (exp(i * z) - exp(-i * z)) / (2 * i))),
        ("Euler's cosine", eq(cos(z), (exp(i * z) + exp(-i * z)) / 2)),
        ("tangent", eq(tan(z), sin(z) / cos(z))),
        ("cotangent", eq(cot(z), cos(z) / sin(z))),
        ("secant", eq(sec(z), 1 / cos(z))),
        ("cosecant", eq(csc(z), 1 / sin(z))),
        ("hyperbolic sine", eq(sinh(z), (exp(z) - exp(-z)) / 2)),
        ("hyperbolic cosine", eq(cosh(z), (exp(z) + exp(-z)) / 2)),
        ("hyperbolic tangent", eq(tanh(z), sinh(z) / cosh(z))),
        ("hyperbolic cotangent", eq(coth(z), cosh(z) / sinh(z))),
        ("hyperbolic secant", eq(sech(z), 1 / cosh(z))),
        ("hyperbolic cosecant", eq(csch(z), 1 / sinh(z))),
        ("area sine", eq(arsinh(x), log(x + sqrt(x**2 + 1)))),
        ("area tangent", eq(artanh(x), log((1 + x) / (1 - x)) / 2)),
        ("arccosine", eq(arccos(x), PI / 2 - arcsin(x))),
        ("factorial", eq(factorial(x), gamma(x + 1))),
        (
            "binomial coefficient",
            eq(binomial(x, y), gamma(x + 1) / (gamma(y + 1) * gamma(x - y + 1))),
            ge(y, 0),
            ge(x, y),
        ),
        ("Beta function", eq(beta(z, w), gamma(z) * gamma(w) / gamma(z + w))),
        ("complementary error function", eq(erfc(z), 1 - erf(z))),
        ("normal distribution function", eq(phi(z), (1 + erf(z / sqrt(2))) / 2)),
        ("maximum", eq(top(x, y), (x + y + size(x - y)) / 2)),
        ("minimum", eq(bottom(x, y), (x + y - size(x - y)) / 2)),
        ("sign", eq(sign(x), x / size(x)), ne(x, 0)),
        ("real conjugate", eq(conj(A), A)),
        ("conjugate of i", eq(conj(i), -i)),
        ("conjugate of a negative", eq(conj(-U), -conj(U))),
        ("conjugate of a sum", eq(conj(U + V), conj(U) + conj(V))),
        ("conjugate of a product", eq(conj(U * V), conj(U) * conj(V))),
        ("conjugate of a quotient", eq(conj(U / z), conj(U) / conj(z))),
        ("conjugate of an exponential", eq(conj(exp(z)), exp(conj(z)))),
        ("conjugate of a transpose", eq(conj(T(U)), T(conj(U)))),
        ("double conjugate", eq(conj(conj(U)), U)),
        ("real part", eq(re(U), (U + conj(U)) / 2)),
        ("imaginary part", eq(im(U), (U - conj(U)) / (2 * i))),
        ("determinant by entries", eq(det(G), entry(G, 1, 1) * entry(G, 2, 2) - entry(G, 1, 2) * entry(G, 2, 1))),
        ("inverse by entries", eq(inverse(G), (tr(G) * unit(2) - G) / det(G))),
        ("entry of a sum", eq(entry(M + N, j, k), entry(M, j, k) + entry(N, j, k))),
        ("entry of a negative", eq(entry(-U, j, k), -entry(U, j, k))),
        ("entry of a multiple", eq(entry(z * U, j, k), z * entry(U, j, k))),
        ("entry of a multiple on the right", eq(entry(U * z, j, k), z * entry(U, j, k))),
        ("entry of a quotient", eq(entry(U / z, j, k), entry(U, j, k) / z)),
        ("entry of a product", eq(entry(M * K, j, k), add_up(entry(M, j, e) * entry(K, e, k), 1, c, e))),
        ("entry of a transpose", eq(entry(T(U), j, k), entry(U, k, j))),
        ("entry of an upper block", eq(entry(above(M, H), j, k), entry(M, j, k)), le(j, r)),
        ("entry of a lower block", eq(entry(above(M, H), j, k), entry(H, j - r, k)), gt(j, r)),
        ("entry of a left block", eq(entry(beside(M, J), j, k), entry(M, j, k)), le(k, c)),
        ("entry of a right block", eq(entry(beside(M, J), j, k), entry(J, j, k - c)), gt(k, c)),
        ("entry of the identity", eq(entry(unit(r), j, k), one(eq(j, k)))),
        ("entry of zero", eq(entry(apply("zeros", r, c), j, k), ZERO)),
        ("entry of ones", eq(entry(apply("ones", r, c), j, k), ONE)),
        ("entry of a number", eq(entry(z, j, k), z)),
        ("inner product", eq(inner(U, V), tr(T(U) * V))),
        ("Euclidean norm", eq(norm(A, 2), sqrt(inner(A, A)))),
        ("determinant of a number", eq(det(z), z)),
        ("determinant of a transpose", eq(det(T(U)), det(U))),
        ("determinant of an inverse", eq(det(inverse(U)), 1 / det(U))),
        ("determinant of a product", eq(det(S * R), det(S) * det(R))),
        ("determinant of a multiple", eq(det(z * S), z**r * det(S))),
        ("determinant of the identity", eq(det(unit(r)), ONE)),
        ("determinant of a Kronecker product", eq(det(kron(S, D)), det(S) ** c * det(D) ** r)),
        ("square of a matrix", eq(power(U, 2), U * U)),
        ("cube of a matrix", eq(power(U, 3), U * U * U)),
        ("vectorised product", eq(vec(M * (K * W)), kron(T(W), M) * vec(K))),
        ("pseudoinverse of a quotient", eq(pinv(A / x), x * pinv(A))),
        (
            "product as a sum",
            eq(bind("product", k, at(f, k), a, b), exp(add_up(log(at(f, k)), a, b))),
            bind("forall", k, gt(at(f, k), 0), a, b),
        ),
        ("exponential series", eq(add_up(z**k / factorial(k), 0, INFINITY), exp(z))),
        ("geometric series", eq(add_up(z**k, 0, INFINITY), 1 / (1 - z))),
        ("geometric sum", eq(add_up(z**k, a, b), (z ** (b + 1) - z**a) / (z - 1)), ne(z, 1), le(0, a), le(a, b)),
        ("Beta integral", eq(area(t**a * (1 - t) ** b, 0, 1), beta(a + 1, b + 1))),
        ("Gamma integral", eq(area(t**a * exp(-t), 0, INFINITY), gamma(a + 1))),
        ("variance", eq(var(X), cov(X, X))),
        ("covariance", eq(cov(X, Y), mean((X - mean(X)) * T(Y - mean(Y))))),
        ("probability", eq(chance(P), mean(one(P)))),
        ("sure event", eq(one(P), ONE), P),
        ("impossible event", eq(one(P), ZERO), no(P)),
        ("complement", eq(one(no(P)), 1 - one(P))),
        ("intersection", eq(one(both(P, Q)), one(P) * one(Q))),
        ("union", eq(one(either(P, Q)), one(P) + one(Q) - one(P) * one(Q))),
    ],
    # Put in where the left side is an atom of a normal form.
    "value": [
        ("trace by entries", eq(tr(S), add_up(entry(S, k, k), 1, r))),
        ("Gamma at a half", eq(gamma(Number(Fraction(9, 2))), 105 * sqrt(PI) / 16)),
        ("arctangent at 0", eq(arctan(0), ZERO)),
        ("arctangent at 1", eq(arctan(1), PI / 4)),
        ("arcsine at 0", eq(arcsin(0), ZERO)),
        ("arcsine at 1", eq(arcsin(1), PI / 2)),
        ("error function at 0", eq(erf(0), ZERO)),
        ("sum of the first numbers", eq(add_up(k, a, b), (b * (b + 1) - (a - 1) * a) / 2), le(a, b)),
        (
            "sum of the first squares",
            eq(add_up(k**2, a, b), (b * (b + 1) * (2 * b + 1) - (a - 1) * a * (2 * a - 1)) / 6),
            le(a, b),
        ),
        ("sum of the first cubes", eq(add_up(k**3, a, b), ((b * (b + 1)) ** 2 - ((a - 1) * a) ** 2) / 4), le(a, b)),
        ("integral of the variable", eq(area(t, a, b), (b**2 - a**2) / 2)),
        ("integral of a power", eq(area(t**n, a, b), (b ** (n + 1) - a ** (n + 1)) / (n + 1))),
    ],
    # Put in until the argument has reached a fixed range.
    "recurrence": [("recurrence of Gamma", eq(gamma(z), gamma(z + 1) / z))],
    "slope": [
        ("derivative of exp", eq(slope(exp(z)), exp(z))),
        ("derivative of log", eq(slope(log(x)), 1 / x)),
        ("derivative of arcsin", eq(slope(arcsin(x)), 1 / sqrt(1 - x**2))),
        ("derivative of arctan", eq(slope(arctan(x)), 1 / (1 + x**2))),
        ("derivative of Gamma", eq(slope(gamma(x)), gamma(x) * psi(0, x))),
        ("derivative of erf", eq(slope(erf(x)), 2 * exp(-(x**2)) / sqrt(PI))),
    ],
    # A certificate says at which values.
    "fact": [
        ("trichotomy", either(lt(x, 0), eq(x, 0), gt(x, 0))),
        ("equal squares", eq(x, y), eq(x**2, y**2), ge(x, 0), ge(y, 0)),
        ("regular factor", eq(M, N), eq(S * M, S * N), ne(det(S), 0)),
        ("equal entries", eq(M, N), eq(inner(M - N, M - N), 0)),
        ("tangent of exp", le(1 + x, exp(x))),
        ("tangent of log", le(log(x), x - 1)),
        ("triangle inequality", le(norm(M + N, 2), norm(M, 2) + norm(N, 2))),
        ("Cauchy-Schwarz inequality", le(size(inner(M, N)), norm(M, 2) * norm(N, 2))),
        ("arctangent of a reciprocal", eq(arctan(x) + arctan(1 / x), PI / 2), gt(x, 0)),
        ("oddness of the error function", eq(erf(x), -erf(-x))),
        ("symmetry of the normal law", eq(phi(x), 1 - phi(-x))),
        ("Pascal's rule", eq(binomial(x, k) + binomial(x, k + 1), binomial(x + 1, k + 1))),
        ("symmetry of binomial coefficients", eq(binomial(n, k), binomial(n, n - k))),
        ("last term", eq(add_up(at(F, k), a, b), add_up(at(F, k), a, b - 1) + at(F, b)), le(a, b)),
        ("first term", eq(add_up(at(F, k), a, b), at(F, a) + add_up(at(F, k), a + 1, b)), le(a, b)),
        ("first term of a series", eq(add_up(at(F, k), a, INFINITY), at(F, a) + add_up(at(F, k), a + 1, INFINITY))),
        ("shift of the index", eq(add_up(at(F, k), a, b), add_up(at(F, k + a), 0, b - a))),
        ("shift of a series", eq(add_up(at(F, k), a, INFINITY), add_up(at(F, k + a), 0, INFINITY))),
        ("reversal of a sum", eq(add_up(at(F, k), a, b), add_up(at(F, a + b - k), a, b))),
        ("symmetry of a definite matrix", eq(T(S - R), S - R), definite(S, R)),
        ("symmetry of a semidefinite matrix", eq(T(S - R), S - R), semidefinite(S, R)),
        ("determinant of a definite matrix", gt(det(S - R), 0), definite(S, R)),
        ("Sylvester's determinant identity", eq(det(unit(r) + M * L), det(unit(c) + L * M))),
        (
            "Schur's determinant identity",
            eq(det(above(beside(S, M), beside(L, D))), det(D) * det(S - M * inverse(D) * L)),
            ne(det(D), 0),
        ),
        (
            "pseudoinverse by the Gram matrix",
            both(
                eq(pinv(M), pinv(gram) * T(M)),
                eq(T(pinv(gram)), pinv(gram)),
                eq(M * pinv(gram) * gram, M),
                eq(gram * pinv(gram) * T(M), T(M)),
                eq(pinv(gram) * gram * pinv(gram), pinv(gram)),
            ),
        ),
        ("mean of the normal law", eq(mean(X), u), drawn(X, normal)),
        ("covariance of the normal law", eq(cov(X, X), S), drawn(X, normal)),
        (
            "generating function of the normal law",
            eq(mean(exp(T(v) * X)), exp(T(v) * u + T(v) * S * v / 2)),
            drawn(X, normal),
        ),
        *moments("Bernoulli", apply("bernoulli_law", a), a, a * (1 - a)),
        *moments("binomial", apply("binomial_law", b, a), b * a, b * a * (1 - a)),
        *moments("Poisson", apply("poisson_law", a), a, a),
        *moments("uniform", apply("uniform_law", a, b), (a + b) / 2, (b - a) ** 2 / 12),
        *moments("exponential", apply("exponential_law", a), 1 / a, 1 / a**2),
        *moments("Gamma", apply("gamma_law", a, b), a / b, a / b**2),
    ],
}
