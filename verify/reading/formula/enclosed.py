"""Factors that show where they end: numbers, brackets, bars, fractions, roots, matrices and cases."""

from dataclasses import replace
from fractions import Fraction

from verify.operators import is_complex, is_scalar, kind_of, loose_shape
from verify.reading.formula import chance, limits, logic, names, scripts
from verify.reading.formula.ellipses import Run, column, is_dots, listing, stacked
from verify.reading.formula.indices import is_counter, may_index
from verify.reading.formula.reader import Reader, Refused, joined_by, stop
from verify.reading.formula.shapes import alike, blocks, entrywise, is_column, is_vector, multiplied
from verify.reading.layout import Form, Node, Row, has_sign, listed, names_in, split, text_of
from verify.reading.layout import nodes as brackets
from verify.reading.layout.vocabulary import ARROWS, RELATIONS
from verify.terms import ONE, TRUE, TWO, Kind, Number, Term, apply, op_of

MAX_DIGITS = 4000
_PLAIN = (brackets.ROUND, brackets.SQUARE, brackets.CURLY, brackets.GROUP)
_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w.", "o/w")


def number(reader: Reader, node: Node) -> Term:
    digits, _, exponent = node.text.lower().partition("e")
    if len(digits) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        raise Refused(f"a number has more than {MAX_DIGITS:,} digits", node.token)
    is_row = node.text == "1" and scripts.is_transpose_mark(node.sup) and not reader.knows("T")
    if is_row or (node.sub and node.text in ("0", "1")):
        return scripts.scripted(reader, names.filled(reader, node), node.without_sub)
    return scripts.scripted(reader, Number(Fraction(node.text)), node)


def enclosed(reader: Reader, node: Node) -> Term:
    if (pair := _as_binomial(reader, node)) is not None:
        node = replace(node, form=Form.COMMAND, text=r"\binom", args=pair)
    if node.form is Form.GRID:
        return scripts.scripted(reader, _cases(reader, node) if node.text == "cases" else _matrix(reader, node), node)
    if node.form is Form.COMMAND:
        return scripts.scripted(reader, _command(reader, node), node)
    if limits.is_evaluation(node):
        return limits.evaluated(reader, node.inside, node)
    if node.bracket == brackets.DOUBLE_BARS or (node.bracket == brackets.BARS and node.sub):
        return scripts.scripted(reader, _norm(reader, node), node.without_sub)
    if node.bracket == brackets.ANGLES:
        return scripts.scripted(reader, _angled(reader, node), node.without_sub)
    if node.bracket in _PLAIN and has_sign(node.sub, ("=",)) and node.sup:
        return _tabulated(reader, node)
    return scripts.scripted(reader, _bracketed(reader, node), node)


def _as_binomial(reader: Reader, node: Node) -> tuple[Row, ...] | None:
    """Two whole numbers, one over the other in round brackets, may be a binomial coefficient."""
    is_array = node.bracket == brackets.ROUND and len(node.inside) == 1 and node.inside[0].text == "array"
    grid = node.inside[0] if is_array else node
    if grid.form is not Form.GRID or not (is_array or grid.text == "pmatrix") or [*map(len, grid.args)] != [1, 1]:
        return None
    rows = tuple(line[0].inside for line in grid.args)
    if not all(may_index(reader, row) for row in rows) or not names_in(rows[0] + rows[1]):
        return None
    options = [
        ("binomial", f"`{node.bare.latex}` is a binomial coefficient"),
        ("vector", f"`{node.bare.latex}` is a vector"),
    ]
    is_counted = any(is_counter(reader, name) for name in names_in(rows[0] + rows[1]) & reader.locals.keys())
    is_likely = is_counted or (is_array and not reader.context.has_matrices)
    if not is_likely and (reader.context.stated or reader.context.has_matrices):
        return None
    return rows if reader.choose("binomial", dict(options if is_likely else options[::-1])) == "binomial" else None


def _command(reader: Reader, node: Node) -> Term:
    if not all(node.args):
        raise stop("{} lacks an argument", node)
    if node.text == r"\binom" and len(parts := listed(node.args[1])) > 1:
        lower = [_factorials(reader, item) for item in listing(reader, parts)]
        return apply("factorial", reader.formula(node.args[0])) / joined_by("mul", lower)
    if node.text == r"\sqrt" and text_of(node.args[0]) == "-1" and reader.context.has_complex:
        return apply("imaginary")
    match node.text, [reader.formula(row) for row in node.args]:
        case r"\frac", [top, bottom]:
            return top / bottom
        case r"\binom", [top, bottom]:
            return apply("binomial", top, reader.want(bottom, Kind.INTEGER) if not op_of(bottom) else bottom)
        case r"\sqrt", [value] if is_column(value):
            return entrywise(reader, r"\sqrt{}", lambda entry: apply("sqrt", entry), value)
        case r"\sqrt", [value]:
            return apply("sqrt" if is_scalar(value) or is_vector(value) else "matrix_sqrt", value)
        case r"\sqrt", [value, degree]:
            return apply("root", value, reader.want(degree, Kind.NATURAL))
        case r"\bar", [value] if is_complex(value):
            return apply("conj", value)
        case r"\bar", [value] if kind_of(value) is Kind.BOOLEAN:
            return apply("not", value)
        case r"\underline", [value]:
            return value
    raise stop("the accent on {} has no known meaning", node)


def _factorials(reader: Reader, item: Term | Run) -> Term:
    if isinstance(item, Run):
        return replace(item, body=apply("factorial", item.body)).bound(reader, "product")
    return apply("factorial", item)


def _bracketed(reader: Reader, node: Node) -> Term:
    if not node.inside:
        raise stop("the brackets {} are empty", node)
    if node.bracket in (brackets.ROUND, brackets.SQUARE) and len(listed(node.inside)) > 1:
        return _tuple(reader, node)
    if node.bracket == brackets.GROUP and node.has_scripts and len(node.inside) > 1 and not node.inside[-1].bracket:
        reader.guess(f"the braces of `{node.latex}` group, although they do not show")
    if (
        node.bracket in (brackets.SQUARE, brackets.CURLY)
        and len(node.inside) == 1
        and node.inside[0].name
        and not node.has_scripts
    ):
        reader.guess(f"the brackets of `{node.latex}` only group")
    if node.bracket not in (*_PLAIN, brackets.BARS, brackets.FLOOR, brackets.CEILING):
        raise stop("the brackets of {} do not match", node)
    value = reader.formula(node.inside)
    if node.bracket == brackets.BARS:
        if is_vector(value):
            reader.guess("bars around a vector are its Euclidean norm")
            return apply("norm", value, 2)
        return apply("abs" if is_scalar(value) else "det", value)
    if node.bracket == brackets.SQUARE and has_sign(node.inside, RELATIONS) and not has_sign(node.inside, ARROWS):
        return apply("indicator", value)
    return value if node.bracket in _PLAIN else apply("floor" if node.bracket == brackets.FLOOR else "ceil", value)


def _tabulated(reader: Reader, node: Node) -> Term:
    """`(x_i)_{i=1}^n`."""
    (name, *start), _ = split(node.sub, ("=",))
    if len(name) != 1 or not name[0].name or len(start) != 1 or node.bracket == brackets.CURLY:
        raise stop("the sequence {} was not understood", node)
    k = reader.placeholder(name[0].name, kind=Kind.INTEGER)
    with reader.binding({name[0].name: k}):
        body = reader.formula(node.inside)
    return stacked(reader, Run(k, body, reader.formula(start[0]), reader.want(reader.formula(node.sup), Kind.NATURAL)))


def _side_by_side(reader: Reader, items: list[Term | Run]) -> Term:
    parts = [
        apply(
            "transpose",
            stacked(reader, item if is_scalar(item.body) else replace(item, body=apply("transpose", item.body))),
        )
        if isinstance(item, Run)
        else item
        for item in items
    ]
    return blocks(reader, [parts])


def _tuple(reader: Reader, node: Node) -> Term:
    """Transposed, it was a row. Otherwise a list of scalars is a vector, and so a column."""
    items = listing(reader, listed(node.inside))
    row = _side_by_side(reader, items)
    if node.primes or scripts.is_transpose_mark(node.sup):
        return row
    text = node.bare.latex
    if loose_shape(row)[0] != ONE:
        reader.guess(f"`{text}` is its blocks side by side")
        return row
    options = {"column": f"`{text}` is a column", "row": f"`{text}` is a row"}
    return column(reader, items) if reader.choose(f"tuple {text}", options) == "column" else row


def _matrix(reader: Reader, node: Node) -> Term:
    lines = [[cell.inside for cell in line] for line in node.args]
    if not lines or not all(cell for line in lines for cell in line):
        raise stop("the matrix {} has an empty entry", node)
    if not any(is_dots(cell) or text_of(cell) == r"\ddots" for line in lines for cell in line):
        return blocks(reader, [[reader.formula(cell) for cell in line] for line in lines])
    if len(lines) == 1:
        return _side_by_side(reader, listing(reader, lines[0]))
    rows = [
        line[0] if is_dots(line[0]) else (Node(Form.GRID, node.text, node.token, (cells,)),)
        for line, cells in zip(lines, node.args, strict=True)
    ]
    return column(reader, listing(reader, rows))


def _cases(reader: Reader, node: Node) -> Term:
    values, conditions = [], []
    for line in node.args:
        row = tuple(part for cell in line for part in cell.inside)
        cut = next((k for k, part in enumerate(row) if part.form is Form.TEXT), len(row))
        cut = min(cut, len(line[0].inside))
        values.append(reader.formula(_unpunctuated(row[:cut])))
        conditions.append(_condition(reader, _unpunctuated(row[cut:]), node))
    if not values:
        raise stop("{} has no case", node)
    return apply("cases", *(part for pair in zip(alike(values), conditions, strict=True) for part in pair))


def _unpunctuated(row: Row) -> Row:
    kept = [index for index, node in enumerate(row) if node.sign not in (",", ".", ";", ":")]
    return row[kept[0] : kept[-1] + 1] if kept else ()


def _condition(reader: Reader, row: Row, owner: Node) -> Term:
    words = row[0].text.lower().strip(", ").removesuffix(".") if row and row[0].form is Form.TEXT else ""
    if len(row) == 1 and (words in _OTHERWISE or f"{words}." in _OTHERWISE):
        return TRUE
    row = row[1:] if words in ("if", "for", "when", "whenever") else row
    if not row:
        raise stop("a line of {} has no condition", owner)
    return logic.conjunction(reader, row)


def _angled(reader: Reader, node: Node) -> Term:
    parts = split(node.inside, (",", r"\mid"))[0]
    if len(parts) == 1:
        return chance.averaged(reader, node.inside, node)
    if len(parts) != 2:
        raise stop("{} is neither an inner product nor a mean", node)
    left, right = alike([reader.formula(part) for part in parts])
    if is_complex(left) or is_complex(right):
        reader.guess("a complex inner product conjugates its second argument")
        right = apply("conj", right)
    if text_of(node.sub) in ("", "F", r"\mathrm{F}", "2"):
        return apply("inner", left, right)
    return apply("inner", left, multiplied([_weight(reader, node), right]))


def _weight(reader: Reader, node: Node) -> Term:
    weight = reader.formula(node.sub)
    if is_scalar(weight):
        raise stop("the subscript of {} is not a declared matrix", node)
    return weight


def _norm(reader: Reader, node: Node) -> Term:
    value, mark = reader.formula(node.inside), text_of(node.sub)
    is_matrix = ONE not in loose_shape(value)
    if mark in ("F", r"\mathrm{F}", r"\mathrm{Fro}", r"\mathrm{fro}", r"\mathrm{HS}") and not reader.knows(mark):
        return apply("norm", value, 2)
    options = {
        "frobenius": "the norm of a matrix is the Frobenius norm",
        "spectral": "the norm of a matrix is the spectral norm",
    }
    if is_matrix and mark in ("", "2") and not reader.context.stated:
        is_spectral = reader.choose("norm", dict(reversed(options.items())) if mark else options) == "spectral"
        return apply("spectral", value) if is_spectral else apply("norm", value, TWO)
    if mark in ("", "2", r"\mathrm{op}", r"\ell_2"):
        return apply("spectral", value) if is_matrix else apply("norm", value, TWO)
    if mark in ("*", r"\star", r"\mathrm{tr}", r"\mathrm{nuc}") and not is_vector(value):
        return apply("nuclear", value)
    parts = listed(node.sub[0].sub if node.sub[0].name == r"\ell" and node.sub[0].sub else node.sub)
    order = reader.formula(parts[0])
    if len(parts) == 2 and parts[0] == parts[1]:
        return apply("norm", value, order)
    if not is_scalar(order) or (not op_of(order) and mark.lstrip("\\")[0].isupper() and not reader.knows(mark)):
        if not is_column(value) and not is_scalar(value):
            raise stop("the weighted norm {} is read only on a vector", node)
        return apply("sqrt", multiplied([apply("transpose", value), order, value]))
    if (
        len(parts) > 1
        or (is_matrix and mark not in ("1", r"\infty"))
        or mark.startswith((r"\math", r"\text", "0", "L"))
    ):
        raise stop("the norm {} is not one that is known", node)
    if is_matrix:
        reader.guess(f"`{node.without_sup.latex}` is the operator norm, not the norm of the entries")
    elif order.free:
        reader.facts[apply("ge", order, 1)] = None
    return apply("operator_norm" if is_matrix else "norm", value, order)
