"""Printing a term and reading it back gives the same term."""

import random
from fractions import Fraction

import pytest

from verify.elaborate.context import Context
from verify.elaborate.formula import read
from verify.operators import OPERATORS, latex
from verify.syntax.layout import parse
from verify.terms import (
    IMAGINARY,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Role,
    Symbol,
    apply,
    as_term,
    bind,
    children,
    op_of,
    substitute,
    subterms,
)

n = Symbol("n", kind=Kind.NATURAL)
x, y, alpha = Symbol("x"), Symbol("y"), Symbol(r"\alpha")
z = Symbol("z", kind=Kind.COMPLEX)
u, v = Symbol("u", (n, ONE)), Symbol(r"\mathbf{v}", (n, ONE))
A, B = Symbol("A", (n, n)), Symbol(r"\hat{\Sigma}", (n, n))
p, X, Y = Symbol("p", kind=Kind.BOOLEAN), Symbol("X", random=True), Symbol("Y", random=True)
f, a = Symbol("f", role=Role.FUNCTION), Symbol("a", role=Role.FAMILY)
k, t = Symbol("k", kind=Kind.INTEGER), Symbol("t")
CONTEXT = Context(stated=True).declaring(n, x, y, alpha, z, u, v, A, B, p, X, Y, f, a)


def each(sorts, operators):
    return [f"{op} {sorts}" for op in operators.split()]


# Each operator with the sorts of its arguments: scalar, vector, matrix, truth value.
SIGNATURES = {
    "s": [
        *each("s", "neg sqrt exp log sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh"),
        *each("s", "coth sech csch arsinh arcosh artanh abs sign floor ceil re im factorial"),
        *each("s", "double_factorial gamma zeta erf erfc normal_cdf"),
        *each("s s", "add mul div pow root logb max min mod gcd binomial beta"),
        *each("m", "trace det rank spectral nuclear eig_min eig_max singular_min"),
        *("add s s s", "mul s s s", "inner v v", "inner m m", "indicator t", "cases s t s t"),
    ],
    "v": ["add v v", "neg v", "mul s v", "mul m v", "div v s", "hadamard v v", "diagonal m"],
    "m": [
        *each("m", "neg transpose inverse pinv matrix_sqrt matrix_exp"),
        *("add m m", "mul m m", "mul s m m", "hadamard m m", "diag v"),
    ],
    "t": [
        *each("s s", "eq ne lt le gt ge"),
        *each("m m", "loewner_lt loewner_le loewner_gt loewner_ge"),
        *each("t t", "and or xor implies iff"),
        *("not t", "eq v v"),
    ],
}
FORMS = {
    "s": [
        lambda of: apply("call", f, of("s")),
        lambda of: apply("call", apply("partial", f, 1), of("s")),
        lambda of: apply("member", a, n + 1),
        lambda of: apply("entry", of("v"), n, 1),
        lambda of: apply("entry", of("m"), 2, n),
        lambda of: apply("norm", of("v"), 2),
        lambda of: apply("norm", of("v"), INFINITY),
        lambda of: apply("norm", of("m"), 2),
        lambda of: apply("norm", of("m"), 1),
        lambda of: apply("operator_norm", of("m"), 1),
        lambda of: apply("polygamma", 0, of("s")),
        lambda of: apply("polygamma", 2, of("s")),
        lambda of: apply("abs", apply("conj", z + of("s"))),
        lambda of: apply("abs", z * IMAGINARY),
        lambda of: apply("trace", apply("kron", of("m"), of("m"))),
        lambda of: apply("norm", apply("vec", of("m")), 1),
        lambda of: apply("det", apply("vstack", *(apply("hstack", of("s"), of("s")) for _ in range(2)))),
        lambda of: apply("row", of("m"), 1) * of("v"),
        lambda of: apply("transpose", of("v")) * of("v"),
        lambda of: apply("expectation", X * of("s")),
        lambda of: apply("expectation", apply("conditional", X * of("s"), Y)),
        lambda of: apply("variance", X + of("s")),
        lambda of: apply("covariance", X, Y * of("s")),
        lambda of: apply("probability", apply("le", X, of("s"))),
        *(lambda of, op=op: bind(op, k, apply("member", a, k) * of("s"), 1, n) for op in ("sum", "product")),
        *(lambda of, op=op: bind(op, k, k * of("s"), 1, n) for op in ("maximum", "minimum")),
        *(lambda of, op=op: bind(op, t, t * of("s"), 0, 1) for op in ("supremum", "infimum")),
        *(lambda of, op=op: bind(op, t, t * of("s")) for op in ("argmax", "argmin")),
        lambda of: bind("sum", k, of("s") / k, 0, INFINITY),
        lambda of: bind("integral", t, t + of("s"), of("s"), of("s")),
        lambda of: bind("antiderivative", x, x * of("s"), x),
        lambda of: bind("limit", t, t * of("s"), ZERO, ONE),
        lambda of: bind("limit", t, of("s") / t, INFINITY, ZERO),
        lambda of: bind("derivative", x, x * of("s"), x),
        lambda of: bind("derivative", t, t * of("s"), of("s")),
    ],
    "v": [
        lambda of: apply("column", of("m"), 2),
        lambda of: apply("ones", n, 1),
        lambda of: bind("tabulate", k, k * of("s"), n),
        lambda of: bind("derivative", u, apply("inner", u, of("v")), u),
    ],
    "m": [
        lambda of: apply("identity", n),
        lambda of: A + apply("zeros", n, n),
        lambda of: apply("matrix_power", of("m"), 3),
        lambda of: of("v") * apply("transpose", of("v")),
    ],
    "t": [
        lambda of: apply("integer", x * of("s") / 2 + alpha),
        lambda of: bind("forall", k, apply("lt", k, of("s")), 1, n),
    ],
}
LEAVES = {
    "s": [x, y, alpha, n, PI, as_term(2), as_term(17), as_term(Fraction(3, 4))],
    "v": [u, v],
    "m": [A, B],
    "t": [p],
}

# These stand only in givens and witnesses, or have no notation of their own.
NOT_WRITTEN = {"euler_gamma", "lambda", "pick", "average", "distributed", "iid", "independent", "law_of"}
NOT_WRITTEN |= {"draw", "polynomial_root", "mutual", "entropy"}


def random_term(rng, sort, depth):
    def of(inner):
        return random_term(rng, inner, depth - 1)

    if depth == 0 or rng.random() < 0.1:
        return rng.choice(LEAVES[sort])
    form = rng.choice(SIGNATURES[sort] + FORMS[sort])
    return form(of) if callable(form) else apply(form.split()[0], *map(of, form.split()[1:]))


def normal(term, depth=0):
    """Without what print does not show: brackets in sums and products, and the names of bound variables."""
    match term:
        case Number(value) if value.denominator != 1:
            return as_term(value.numerator) / value.denominator
        case Bind(op, variable, body, args):
            renamed = Symbol(f"bound {depth}", variable.shape)
            body = normal(substitute(body, {variable: renamed}), depth + 1)
            return Bind(op, renamed, body, tuple(normal(arg, depth) for arg in args))
        case Apply("polygamma", (Number(order), at)) if order > 0:
            return normal(bind("derivative", t, apply("polygamma", order - 1, t), at), depth)
        case Apply(op, args):
            args = [normal(arg, depth) for arg in args]
            if op in ("add", "mul"):
                args = [part for arg in args for part in (children(arg) if op_of(arg) == op else [arg])]
            return Apply(op, tuple(args))
    return term


def terms(seed):
    rng = random.Random(seed)
    return [random_term(rng, rng.choice("sssvmt"), rng.choice([1, 2, 2, 3])) for _ in range(200)]


@pytest.mark.parametrize("seed", range(4))
def test_a_printed_term_reads_back_the_same(seed):
    for term in terms(seed):
        assert normal(read(parse(latex(term)), CONTEXT).term) == normal(term), latex(term)


def test_the_random_terms_have_every_operator_that_can_be_written():
    seen = {op_of(part) for seed in range(4) for term in terms(seed) for part in subterms(term)}
    assert {name for name in OPERATORS if not name.endswith("_law")} - seen <= NOT_WRITTEN
