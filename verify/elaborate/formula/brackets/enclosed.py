"""Numbers, brackets, bars, fractions and roots."""

from dataclasses import replace
from functools import reduce

from quicktions import Fraction

from verify.document.topics import Trade
from verify.elaborate.formula.binders import limits
from verify.elaborate.formula.brackets import arrays, norms, piecewise
from verify.elaborate.formula.dots.ellipses import Run, listing
from verify.elaborate.formula.naming import names, scripts
from verify.elaborate.formula.naming.indices import is_counter, may_index
from verify.elaborate.formula.reader import Reader, Refused, joined_by, stop
from verify.elaborate.formula.shapes import entrywise, is_column, is_vector
from verify.operators import is_complex, is_scalar, kind_of
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, listed, names_in, text_of
from verify.syntax.layout import nodes as brackets
from verify.syntax.layout.vocabulary import ADDITIVE, ARROWS, RELATIONS
from verify.terms import Kind, Number, Term, apply, from_digits, op_of

MAX_DIGITS = 4000


def number(reader: Reader, node: Node) -> Term:
    digits, _, exponent = node.text.lower().partition("e")
    if len(digits) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        raise Refused(f"a number has more than {MAX_DIGITS:,} digits", node.token)
    if (value := _in_its_base(reader, node)) is not None:
        return scripts.scripted(reader, Number(Fraction(value)), node.without_sub)
    is_row = node.text == "1" and scripts.is_transpose_mark(node.sup) and not reader.knows("T")
    if is_row or (node.sub and node.text in ("0", "1")):
        return scripts.scripted(reader, names.filled(reader, node), node.without_sub)
    return scripts.scripted(reader, Number(from_digits(node.text)), node)


def _in_its_base(reader: Reader, node: Node) -> int | None:
    """`101_2`. Beside matrices, `1_2` is a vector."""
    base = text_of(node.sub).strip("()")
    is_filled = node.text in ("0", "1") and reader.context.has_matrices
    if is_filled or not (
        base.isdigit() and node.text.isdigit() and len(base) < 3 and int(max(node.text)) < int(base) > 1
    ):
        return None
    return reduce(lambda value, digit: value * int(base) + int(digit), node.text, 0)


def enclosed(reader: Reader, node: Node) -> Term:
    if (pair := _as_binomial(reader, node)) is not None:
        node = replace(node, form=Form.COMMAND, text=r"\binom", args=pair)
    if node.form is Form.GRID:
        return scripts.scripted(
            reader, piecewise.cases(reader, node) if node.text == "cases" else arrays.matrix(reader, node), node
        )
    if node.form is Form.COMMAND:
        return scripts.scripted(reader, _command(reader, node), node)
    if limits.is_evaluation(node):
        return limits.evaluated(reader, node.inside, node)
    if node.bracket == brackets.DOUBLE_BARS or (node.bracket == brackets.BARS and node.sub):
        return scripts.scripted(reader, norms.norm(reader, node), node.without_sub)
    if node.bracket == brackets.ANGLES and _lists_components(node):
        return scripts.scripted(reader, arrays.from_tuple(reader, node), node)
    if node.bracket == brackets.ANGLES:
        return scripts.scripted(reader, norms.angled(reader, node), node.without_sub)
    if node.bracket in brackets.ARGUMENTS and has_sign(node.sub, ("=",)) and node.sup:
        return arrays.tabulated(reader, node)
    return scripts.scripted(reader, _bracketed(reader, node), node)


def _lists_components(node: Node) -> bool:
    """⟨1, 2, 3⟩ and ⟨3, 4⟩ are vectors, and no inner products."""
    parts = listed(node.inside)
    is_numeric = all(
        not names_in(part) and all(one.form is not Form.GRID and not one.bracket for one in part) for part in parts
    )
    return not node.sub and (len(parts) == 3 or (len(parts) == 2 and is_numeric))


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
    if node.text == r"\atop":
        raise stop("{} is read only in round brackets, as a binomial coefficient", node)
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
        return arrays.from_tuple(reader, node)
    is_raised = node.has_scripts and len(node.inside) > 1 and not node.inside[-1].bracket
    if node.bracket == brackets.GROUP and (is_raised or has_sign(node.inside[1:], ADDITIVE)):
        reader.guess(f"the braces of `{node.latex}` group, although they do not show")
    if node.bracket in (brackets.SQUARE, brackets.CURLY) and is_name(node.inside) and not node.has_scripts:
        reader.guess(f"the brackets of `{node.latex}` only group")
    if node.bracket not in (*brackets.ARGUMENTS, brackets.BARS, brackets.FLOOR, brackets.CEILING):
        raise stop("the brackets of {} do not match", node)
    value = reader.formula(node.inside)
    if node.bracket == brackets.BARS:
        if is_vector(value):
            reader.guess("bars around a vector are its Euclidean norm")
            return apply("norm", value, 2)
        if not is_scalar(value) and Trade.OPERATORS in reader.context.trades:
            options = {"modulus": "bars around an operator are its modulus", "det": "bars are a determinant"}
            if reader.choose("bars", options) == "modulus":
                return apply("matrix_sqrt", scripts.adjoint(value) * value)
        return apply("abs" if is_scalar(value) else "det", value)
    if node.bracket == brackets.SQUARE and has_sign(node.inside, RELATIONS) and not has_sign(node.inside, ARROWS):
        return apply("indicator", value)
    return (
        value
        if node.bracket in brackets.ARGUMENTS
        else apply("floor" if node.bracket == brackets.FLOOR else "ceil", value)
    )
