"""Inner products, norms and extreme eigenvalues."""

from collections.abc import Callable
from functools import reduce

from flint import fmpq

from verify import sorts
from verify.numbers import Scalar, Value, matrices, spectra
from verify.numbers.scalars import greatest, least
from verify.operators.differentials import multilinear
from verify.operators.notation import Level, Printed, Printer, Printing, function, template
from verify.operators.record import Operator, define
from verify.sorts import loose_shape
from verify.terms import INFINITY, ONE, TWO, Apply, Bind, Kind, Symbol, Term, apply, bind, fresh


def _inner(a: Value, b: Value) -> Scalar:
    return sum(matrices.entries(matrices.paired(lambda x, y: x * y, a, b)), fmpq(0))


def _over_entries(a: Term, over_rows: str, over_columns: str, of_size: Callable[[Term], Term], p: Term) -> Term:
    rows, columns = loose_shape(a)
    i, j = (fresh(Symbol(name, kind=Kind.INTEGER), a.free | p.free) for name in "ij")
    if columns == ONE:
        return bind(over_rows, i, of_size(apply("abs", apply("entry", a, i, 1))), 1, rows)
    return bind(
        over_rows, i, bind(over_columns, j, of_size(apply("abs", apply("entry", a, i, j))), 1, columns), 1, rows
    )


def _norm(a: Term, p: Term) -> Term:
    if p == TWO and not sorts.is_complex(a):
        return apply("sqrt", apply("inner", a, a))
    if p in (ONE, INFINITY):
        op = "sum" if p == ONE else "maximum"
        return _over_entries(a, op, op, lambda size: size, p)
    return _over_entries(a, "sum", "sum", lambda size: size**p, p) ** (1 / p)


def _operator_norm(a: Term, p: Term) -> Term:
    if p == TWO:
        return apply("spectral", a)
    return _over_entries(a if p == INFINITY else apply("transpose", a), "maximum", "sum", lambda size: size, p)


def _print_norm(show: Printer, term: Apply | Bind) -> Printed:
    a, p = term.args
    is_vector = ONE in loose_shape(a)
    if p == TWO:
        mark = "" if is_vector else "_F"
    else:
        index = show(p) if is_vector or term.op != "norm" else f"{show(p)},{show(p)}"
        mark = f"_{{{index}}}" if show.is_latex or len(index) > 1 else f"_{index}"
    return (rf"\left\|{show(a)}\right\|" if show.is_latex else f"‖{show(a)}‖") + mark, Level.ATOM


def _of_singular_values(name: str, printing: Printing, combine: Callable[[Scalar, Scalar], Scalar]) -> Operator:
    return Operator(name, printing, lambda a: reduce(combine, spectra.singular_values(a)))


def _eigenvalue(end: str, choose: Callable[[Scalar, Scalar], Scalar]) -> Operator:
    return Operator(
        f"eig_{end}", function(rf"\lambda_{{\{end}}}", f"λ_{end}"), lambda a: reduce(choose, spectra.eigenvalues(a))
    )


define(
    Operator("inner", template(r"\langle #1, #2 \rangle", "⟨#1, #2⟩"), _inner, derivative=multilinear),
    Operator("norm", _print_norm, meaning=_norm),
    Operator("operator_norm", _print_norm, meaning=_operator_norm),
    _of_singular_values("spectral", template(r"\left\|#1\right\|_2", "‖#1‖_2"), greatest),
    _of_singular_values("nuclear", template(r"\left\|#1\right\|_*", "‖#1‖_*"), lambda x, y: x + y),
    _of_singular_values("singular_min", function(r"\sigma_{\min}", "σ_min"), least),
    _eigenvalue("min", least),
    _eigenvalue("max", greatest),
)
