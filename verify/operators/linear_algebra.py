"""Transposes, inverses, determinants and functions of a matrix."""

from flint import fmpq

from verify.numbers import matrices, spectra
from verify.numbers.scalars import integer
from verify.operators import sorts
from verify.operators.arithmetic import print_power
from verify.operators.differentials import in_first, linear, only_where, total, zero_like
from verify.operators.notation import Level, function, named, template
from verify.operators.record import Operator, define
from verify.operators.sorts import always, kind_of, loose_shape
from verify.terms import Kind, Number, Symbol, Term, apply, bind, fresh


def _flipped(a: Term) -> tuple[Term, Term]:
    rows, columns = loose_shape(a)
    return columns, rows


def _adjoint(a: Term) -> Term:
    return apply("transpose", apply("conj", a) if sorts.is_complex(a) else a)


def _regular(a: Term) -> Term:
    return apply("ne", apply("det", a), 0)


def _pinv_rule(change: Term, a: Term) -> Term:
    """The pseudo-inverse jumps where the rank does, and only full rank is sure to last."""
    rows, columns = loose_shape(a)
    plus, back = apply("pinv", a), _adjoint(change)
    beside_range = plus * _adjoint(plus) * back * (apply("identity", rows) - a * plus)
    beside_kernel = (apply("identity", columns) - plus * a) * back * _adjoint(plus) * plus
    is_full = apply("eq", apply("rank", a), apply("min", rows, columns))
    return only_where(is_full, beside_range + beside_kernel - plus * change * plus)


def _power_rule(change: Term, a: Term, k: Term) -> Term:
    def term_at(before: Term, after: Term) -> Term:
        return apply("matrix_power", a, before) * change * apply("matrix_power", a, after)

    if isinstance(k, Number) and k.value in range(-8, 9):
        n = int(k.value)
        parts = [term_at(Number(k.value - 1 - j), Number(k.value - n + j)) for j in range(min(n, 0), max(n, 0))]
        return zero_like(a) if n == 0 else total(parts) if n > 0 else -total(parts)
    j = fresh(Symbol("j", kind=Kind.INTEGER), a.free | change.free | k.free)
    return only_where(apply("ge", k, 0), bind("sum", j, term_at(j, k - 1 - j), 0, k - 1))


def _power_domain(a: Term, k: Term) -> tuple[Term, ...]:
    if isinstance(k, Number) and k.value.denominator == 1:
        return (_regular(a),) if k.value < 0 else ()
    return () if kind_of(k) <= Kind.NATURAL else (apply("integer", k), apply("or", apply("ge", k, 0), _regular(a)))


def _exp_rule(change: Term, a: Term) -> Term:
    """The upper right block of exp [[A, dA], [0, A]]."""
    one, zero = apply("identity", loose_shape(a)[0]), zero_like(a)
    doubled = apply("vstack", apply("hstack", a, change), apply("hstack", zero, a))
    return apply("hstack", one, zero) * apply("matrix_exp", doubled) * apply("vstack", zero, one)


define(
    Operator(
        "transpose",
        template(r"@1^\top", "@1ᵀ", Level.POWER),
        _flipped,
        kind_of,
        matrices.transpose,
        derivative=linear,
    ),
    Operator(
        "inverse",
        template("@1^{-1}", "@1⁻¹", Level.POWER),
        sorts.square,
        sorts.field,
        matrices.inverse,
        lambda a: (_regular(a),),
        in_first(lambda change, a: -(apply("inverse", a) * change * apply("inverse", a))),
    ),
    Operator(
        "pinv",
        template("@1^{+}", "@1⁺", Level.POWER),
        _flipped,
        sorts.field,
        matrices.pinv,
        derivative=in_first(_pinv_rule),
        is_jumpy=True,
    ),
    Operator("trace", named("tr"), sorts.to_scalar(sorts.square), sorts.ring, matrices.trace, derivative=linear),
    Operator(
        "det",
        function(r"\det", "det"),
        sorts.to_scalar(sorts.square),
        sorts.ring,
        matrices.det,
        derivative=in_first(lambda change, a: apply("det", a) * apply("trace", apply("inverse", a) * change)),
    ),
    Operator(
        "rank",
        named("rank"),
        sorts.any_to_scalar,
        always(Kind.INTEGER),
        lambda a: fmpq(matrices.rank(a)),
        is_jumpy=True,
    ),
    Operator(
        "matrix_power",
        print_power,
        sorts.square,
        lambda a, k: sorts.field(a),
        lambda a, k: matrices.integer_power(a, integer(matrices.scalar(k))),
        _power_domain,
        in_first(_power_rule),
    ),
    Operator(
        "matrix_sqrt",
        template("@1^{1/2}", "@1^(1/2)", Level.POWER),
        sorts.square,
        sorts.field,
        spectra.sqrt,
        lambda a: (apply("loewner_ge", a, zero_like(a)),),
    ),
    Operator(
        "matrix_exp",
        template("e^{#1}", "exp(#1)", Level.POWER),
        sorts.square,
        sorts.field,
        matrices.exp,
        derivative=in_first(_exp_rule),
    ),
)
