"""Building matrices, and taking them apart."""

from flint import fmpq

from verify.numbers import Undefined, Value, matrices
from verify.numbers.matrices import filled, rows_of, scalar, size
from verify.numbers.scalars import integer
from verify.operators.differentials import linear, linear_in_first, multilinear
from verify.operators.notation import Level, Printed, Printer, Printing, infix, named, template
from verify.operators.record import Operator, define
from verify.sorts import loose_shape
from verify.terms import ONE, Apply, Bind, Term, op_of


def _count(n: Value) -> int:
    return integer(scalar(n))


def _index(i: Value, count: int) -> int:
    if not 1 <= (k := _count(i)) <= count:
        raise Undefined("an index is out of range")
    return k - 1


def _print_blocks(show: Printer, term: Apply | Bind) -> Printed:
    rows = term.args if term.op == "vstack" else (term,)
    cells = [
        [*map(show, row.args)] if isinstance(row, Apply) and op_of(row) == "hstack" else [show(row)] for row in rows
    ]
    if show.is_latex:
        return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, cells)) + r" \end{pmatrix}", Level.ATOM
    if len(cells) > 1 and all(len(row) == 1 for row in cells):
        return "[" + ", ".join(row[0] for row in cells) + "]", Level.ATOM
    return "[" + ", ".join("[" + ", ".join(row) + "]" for row in cells) + "]", Level.ATOM


def _indexable(show: Printer, a: Term) -> str:
    base = show(a, Level.ATOM)
    return f"({base})" if "_" in base and not base.endswith(")") else base


def _print_line(index: str) -> Printing:
    return lambda show, term: (f"{_indexable(show, term.args[0])}_{{{index.format(show(term.args[1]))}}}", Level.ATOM)


def _print_entry(show: Printer, term: Apply | Bind) -> Printed:
    a, i, j = term.args
    base = _indexable(show, a)
    index = show(i) if j == ONE and loose_shape(a)[1] == ONE else f"{show(i)},{show(j)}"
    return (f"{base}_{{{index}}}" if show.is_latex or len(index) > 1 else f"{base}_{index}"), Level.ATOM


def _diag(x: Value) -> Value:
    if size(x)[1] != 1:
        raise matrices.misfit("a {} matrix stands where a vector is needed", x)
    values = matrices.entries(x)
    return filled(len(values), len(values), lambda i, j: values[i] if i == j else fmpq(0))


define(
    Operator("identity", template("I_{#1}", "I"), lambda n: matrices.identity(_count(n))),
    Operator(
        "zeros", template("0", "0"), lambda rows, columns: filled(_count(rows), _count(columns), lambda i, j: fmpq(0))
    ),
    Operator(
        "ones",
        lambda show, term: (
            template(r"\mathbf{1}_{#1}", "𝟏") if term.args[1] == ONE else template(r"\mathbf{1}_{#1 \times #2}", "𝟏")
        )(show, term),
        lambda rows, columns: filled(_count(rows), _count(columns), lambda i, j: fmpq(1)),
    ),
    Operator("vstack", _print_blocks, matrices.stack, derivative=linear),
    Operator(
        "hstack",
        _print_blocks,
        lambda *blocks: matrices.transpose(matrices.stack(*map(matrices.transpose, blocks))),
        derivative=linear,
    ),
    Operator(
        "entry", _print_entry, lambda a, i, j: rows_of(a)[_index(i, size(a)[0])][_index(j, size(a)[1])], linear_in_first
    ),
    Operator(
        "row", _print_line("{},:"), lambda a, i: matrices.matrix([rows_of(a)[_index(i, size(a)[0])]]), linear_in_first
    ),
    Operator(
        "column",
        _print_line(":,{}"),
        lambda a, j: matrices.matrix([row[_index(j, len(row))]] for row in rows_of(a)),
        linear_in_first,
    ),
    Operator("kron", infix(r"\otimes", "⊗", Level.PRODUCT), matrices.kron, derivative=multilinear),
    Operator(
        "hadamard",
        infix(r"\odot", "⊙", Level.PRODUCT),
        lambda a, b: matrices.paired(lambda x, y: x * y, a, b),
        derivative=multilinear,
    ),
    Operator(
        "vec",
        named("vec"),
        lambda a: matrices.matrix([x] for x in matrices.entries(matrices.transpose(a))),
        derivative=linear,
    ),
    Operator("diag", named("diag"), _diag, derivative=linear),
    Operator(
        "diagonal",
        named("diag"),
        lambda a: matrices.matrix([rows_of(a)[i][i]] for i in range(matrices.side(a))),
        derivative=linear,
    ),
)
