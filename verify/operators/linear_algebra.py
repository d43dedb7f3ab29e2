"""Transposes, inverses, determinants and functions of a matrix."""

from flint import fmpq

from verify import sorts
from verify.numbers import matrices, spectra
from verify.numbers.scalars import integer
from verify.operators.arithmetic import print_power
from verify.operators.differentials import in_first, linear, only_where, total
from verify.operators.notation import Level, function, named, template
from verify.operators.record import Operator, define
from verify.sorts import loose_shape, zero_like
from verify.terms import Kind, Number, Symbol, Term, apply, bind, fresh


def _adjoint(a: Term) -> Term:
    return apply("transpose", apply("conj", a) if sorts.is_complex(a) else a)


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


def _exp_rule(change: Term, a: Term) -> Term:
    """The upper right block of exp [[A, dA], [0, A]]."""
    one, zero = apply("identity", loose_shape(a)[0]), zero_like(a)
    doubled = apply("vstack", apply("hstack", a, change), apply("hstack", zero, a))
    return apply("hstack", one, zero) * apply("matrix_exp", doubled) * apply("vstack", zero, one)


define(
    Operator("transpose", template(r"@1^\top", "@1ᵀ", Level.POWER), matrices.transpose, derivative=linear),
    Operator(
        "inverse",
        template("@1^{-1}", "@1⁻¹", Level.POWER),
        matrices.inverse,
        in_first(lambda change, a: -(apply("inverse", a) * change * apply("inverse", a))),
    ),
    Operator(
        "pinv", template("@1^{+}", "@1⁺", Level.POWER), matrices.pinv, derivative=in_first(_pinv_rule), is_jumpy=True
    ),
    Operator("trace", named("tr"), matrices.trace, derivative=linear),
    Operator(
        "det",
        function(r"\det", "det"),
        matrices.det,
        derivative=in_first(lambda change, a: apply("det", a) * apply("trace", apply("inverse", a) * change)),
    ),
    Operator("rank", named("rank"), lambda a: fmpq(matrices.rank(a)), is_jumpy=True),
    Operator(
        "matrix_power",
        print_power,
        lambda a, k: matrices.integer_power(a, integer(matrices.scalar(k))),
        in_first(_power_rule),
    ),
    Operator("matrix_sqrt", template("@1^{1/2}", "@1^(1/2)", Level.POWER), spectra.sqrt),
    Operator("matrix_exp", template("e^{#1}", "exp(#1)", Level.POWER), matrices.exp, derivative=in_first(_exp_rule)),
)
