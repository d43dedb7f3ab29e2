"""Building matrices, and taking them apart."""

from flint import fmpq

from verify.numbers import Undefined, Value, matrices
from verify.numbers.matrices import filled, rows_of, scalar, size
from verify.numbers.scalars import integer
from verify.operators import sorts
from verify.operators.differentials import linear, linear_in_first, multilinear
from verify.operators.notation import Level, Printed, Printer, Printing, infix, named, template
from verify.operators.record import Operator, define
from verify.operators.sorts import always, fit, kind_of, loose_shape, size_product, size_sum
from verify.terms import ONE, Apply, Bind, Kind, Shape, Term, apply, op_of


def _count(n: Value) -> int:
    return integer(scalar(n))


def _index(i: Value, count: int) -> int:
    if not 1 <= (k := _count(i)) <= count:
        raise Undefined("an index is out of range")
    return k - 1


def _within(i: Term, count: Term) -> tuple[Term, ...]:
    if i == ONE:
        return ()
    whole = () if kind_of(i) <= Kind.INTEGER else (apply("integer", i),)
    return (*whole, *(() if kind_of(i) is Kind.NATURAL else (apply("ge", i, 1),)), apply("le", i, count))


def _stacked_shape(*blocks: Term) -> Shape:
    shapes = [loose_shape(block) for block in blocks]
    result = (size_sum(*(rows for rows, _ in shapes)), shapes[0][1])
    for shape in shapes:
        if not sorts.same_size(shape[1], result[1]):
            raise sorts.ShapeError(shapes[0], shape, result)
    return result


def _side_by_side_shape(*blocks: Term) -> Shape:
    shapes = [loose_shape(block) for block in blocks]
    result = (shapes[0][0], size_sum(*(columns for _, columns in shapes)))
    for shape in shapes:
        if not sorts.same_size(shape[0], result[0]):
            raise sorts.ShapeError(shapes[0], shape, result)
    return result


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


def _diag_shape(x: Term) -> Shape:
    rows, _ = shape = loose_shape(x)
    return fit(shape, (rows, ONE), (rows, rows))


def _first_kind(a: Term, *rest: Term) -> Kind:
    return kind_of(a)


define(
    Operator(
        "identity",
        template("I_{#1}", "I"),
        lambda n: (n, n),
        always(Kind.INTEGER),
        lambda n: matrices.identity(_count(n)),
    ),
    Operator(
        "zeros",
        template("0", "0"),
        lambda rows, columns: (rows, columns),
        always(Kind.INTEGER),
        lambda rows, columns: filled(_count(rows), _count(columns), lambda i, j: fmpq(0)),
    ),
    Operator(
        "ones",
        lambda show, term: (
            template(r"\mathbf{1}_{#1}", "𝟏") if term.args[1] == ONE else template(r"\mathbf{1}_{#1 \times #2}", "𝟏")
        )(show, term),
        lambda rows, columns: (rows, columns),
        always(Kind.NATURAL),
        lambda rows, columns: filled(_count(rows), _count(columns), lambda i, j: fmpq(1)),
    ),
    Operator("vstack", _print_blocks, _stacked_shape, sorts.semiring, matrices.stack, derivative=linear),
    Operator(
        "hstack",
        _print_blocks,
        _side_by_side_shape,
        sorts.semiring,
        lambda *blocks: matrices.transpose(matrices.stack(*map(matrices.transpose, blocks))),
        derivative=linear,
    ),
    Operator(
        "entry",
        _print_entry,
        sorts.any_to_scalar,
        _first_kind,
        lambda a, i, j: rows_of(a)[_index(i, size(a)[0])][_index(j, size(a)[1])],
        lambda a, i, j: (*_within(i, loose_shape(a)[0]), *_within(j, loose_shape(a)[1])),
        linear_in_first,
    ),
    Operator(
        "row",
        _print_line("{},:"),
        lambda a, i: (ONE, loose_shape(a)[1]),
        _first_kind,
        lambda a, i: matrices.matrix([rows_of(a)[_index(i, size(a)[0])]]),
        lambda a, i: _within(i, loose_shape(a)[0]),
        linear_in_first,
    ),
    Operator(
        "column",
        _print_line(":,{}"),
        lambda a, j: (loose_shape(a)[0], ONE),
        _first_kind,
        lambda a, j: matrices.matrix([row[_index(j, len(row))]] for row in rows_of(a)),
        lambda a, j: _within(j, loose_shape(a)[1]),
        linear_in_first,
    ),
    Operator(
        "kron",
        infix(r"\otimes", "⊗", Level.PRODUCT),
        lambda a, b: (
            size_product(loose_shape(a)[0], loose_shape(b)[0]),
            size_product(loose_shape(a)[1], loose_shape(b)[1]),
        ),
        sorts.ring,
        matrices.kron,
        derivative=multilinear,
    ),
    Operator(
        "hadamard",
        infix(r"\odot", "⊙", Level.PRODUCT),
        sorts.alike,
        sorts.ring,
        lambda a, b: matrices.paired(lambda x, y: x * y, a, b),
        derivative=multilinear,
    ),
    Operator(
        "vec",
        named("vec"),
        lambda a: (size_product(*loose_shape(a)), ONE),
        _first_kind,
        lambda a: matrices.matrix([x] for x in matrices.entries(matrices.transpose(a))),
        derivative=linear,
    ),
    Operator("diag", named("diag"), _diag_shape, sorts.ring, _diag, derivative=linear),
    Operator(
        "diagonal",
        named("diag"),
        lambda a: fit(loose_shape(a), loose_shape(a)[::-1], (loose_shape(a)[0], ONE)),
        _first_kind,
        lambda a: matrices.matrix([rows_of(a)[i][i]] for i in range(matrices.side(a))),
        derivative=linear,
    ),
)
