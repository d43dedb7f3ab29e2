"""Integrals: finding the differential, and what the limits say."""

from dataclasses import replace

from verify.elaborate.formula import atoms
from verify.elaborate.formula.naming.names import has_label
from verify.elaborate.formula.probability import densities
from verify.elaborate.formula.reader import END, Cursor, Reader, stop
from verify.operators import is_infinite
from verify.syntax.layout import Form, Node, Row, grouped, has_sign, is_name, listed, names_in, split, text_of, walk
from verify.syntax.layout.nodes import BARS, INTERVALS, ROUND
from verify.syntax.layout.vocabulary import ADDITIVE, DIFFERENTIALS
from verify.terms import INFINITY, SCALAR, ZERO, Symbol, Term, children, mentions, op_of

_ONE = (Node(Form.NUMBER, "1"),)
_LINES = {r"\mathbb{R}": (-INFINITY, INFINITY), r"\mathbb{R}_+": (ZERO, INFINITY), r"\mathbb{R}^+": (ZERO, INFINITY)}
_MEASURES = ("F", "G", "P", "Q", r"\mu", r"\nu", r"\mathbb{P}")


def integral(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    if not node.has_scripts and cursor.peek().sign == r"\int" and cursor.peek().sub and not cursor.peek().sup:
        node = _side_of_square(cursor)
    if not reader.context.stated:
        _with_density(cursor, node)
    integrand, differential = _leading_differential(cursor) or _closing_differential(
        cursor, node, not reader.context.stated
    )
    if differential.bracket:
        return _by_substitution(reader, node, integrand, differential.inside)
    name = differential.latex
    if reader.context.stated and differential.sup and not has_label(reader, differential):
        letters = [inner for inner in walk(integrand) if inner.name == differential.name and inner.latex != name]
        if letters or differential.name == "e":
            return _by_substitution(reader, node, integrand, (differential,))
    reader.uses.integrated[name] = node
    variable = reader.placeholder(name, SCALAR if name in ("e", r"\pi") else reader.shape_for(name))
    is_indefinite = not node.has_scripts and variable.shape == SCALAR and _is_indefinite(reader, integrand)
    limits = None if is_indefinite else _limits(reader, node, differential, variable)
    with reader.binding({name: variable}, moving=True):
        body = reader.formula(integrand)
    if variable not in body.free and any(one.name in tuple("fgyuv") for one in body.free & reader.uses.seen.keys()):
        reader.guess(f"the integrand does not vary with `{name}`")
    if limits is None:
        return reader.close("antiderivative", variable, body, reader.formula((differential,)))
    if not node.sup or limits == (-INFINITY, INFINITY):
        densities.marginals(reader, "integral", variable, variable, body, limits)
    return reader.close("integral", variable, body, *limits)


def _with_density(cursor: Cursor, node: Node) -> None:
    r"""Put a density of which nothing is known for the measure in `d\mu(x)`, `\mu(dx)` or `\int_x … \partial\mu`."""
    row = cursor.row
    for at in range(cursor.index, len(row) - 1):
        first, second, third = (*row[at : at + 3], END)[:3]
        is_measure = second.name in _MEASURES or second.bracket == ROUND
        if first.name in _MEASURES and second.bracket == ROUND and _differential_at(second.inside, 0):
            measure, variable, length = first, second.inside[1:], 2
        elif first.name in DIFFERENTIALS and second.name in _MEASURES and third.bracket == ROUND and not third.spaced:
            measure, variable, length = second, third.inside, 3
        elif first.sign == r"\partial" and is_measure and is_name(node.sub) and not first.has_scripts:
            measure, variable, length = second, node.sub, 2
        else:
            continue
        if is_name(variable):
            density = (Node(Form.NAME, rf"\mathrm{{d{text_of((measure,))}}}", first.token), grouped(variable, ROUND))
            weight = (Node(Form.SIGN, r"\cdot"), grouped(density, BARS), Node(Form.NAME, DIFFERENTIALS[1]), *variable)
            is_bare = at == cursor.index
            cursor.row = (*row[:at], *weight[is_bare:], *row[at + length :])
        return


def _side_of_square(cursor: Cursor) -> Node:
    r"""The integral over one side in `\iint_{[0,1]^2}`. It replaces the one at the cursor too."""
    node = cursor.peek()
    if len(node.sub) != 1 or text_of(node.sub[0].sup) != "2":
        raise stop("the region of {} is not a square", node)
    cursor.replace(side := node.scripted((node.sub[0].without_sup,)))
    return side


def _differential_at(row: Row, at: int) -> bool:
    if not 0 <= at < len(row) - 1 or row[at].name not in DIFFERENTIALS or row[at].has_scripts:
        return False
    if row[at + 1].name in DIFFERENTIALS and _differential_at(row[at + 1 : at + 3], 0):
        return False
    is_marked = row[at].name != "d" or row[at].spaced
    if not is_marked and at and row[at - 1].sign in ADDITIVE:
        return False  # the d of c + dx
    return (bool(row[at + 1].name) and len(row[at + 1].word) < 2) or (is_marked and row[at + 1].bracket == ROUND)


def _rest_of_product(cursor: Cursor, at: int) -> Row:
    """Take what multiplies on from there, unless it is a differential."""
    is_over = at >= len(cursor.row) or cursor.row[at].sign in ADDITIVE or _differential_at(cursor.row, at)
    rest = () if is_over else cursor.term_at(at)
    cursor.index = at + len(rest)
    return rest


def _leading_differential(cursor: Cursor) -> tuple[Row, Node] | None:
    r"""The integrand and the variable of `\int dx \, f(x)`."""
    start, variable = cursor.index, cursor.peek(1)
    if not _differential_at(cursor.row, start):
        return None
    rest = _rest_of_product(cursor, start + 2)
    if any(_differential_at(rest, at) for at in range(len(rest))) and not any(n.sign == r"\int" for n in rest):
        cursor.index = start
        return None
    return (*_ONE, *rest) if not rest or rest[0].sign in ("/", r"\cdot") else rest, variable


def _closing_differential(cursor: Cursor, node: Node, is_lenient: bool) -> tuple[Row, Node]:
    r"""Those of `\int f(x) \, dx` and `\int \frac{dx}{x}`. Each inner integral takes one differential first.

    If it `is_lenient`, one with limits and no differential is over x.
    """
    row, start, unclosed = cursor.row, cursor.index, 1
    for at in range(start, len(row)):
        if len(raised := _differentials_on_top(row[at])) >= unclosed:
            (top, bottom), own = row[at].args, raised[unclosed - 1]
            fraction = replace(row[at], args=((*top[:own], *top[own + 2 :]) or _ONE, bottom))
            return (*row[start:at], fraction, *_rest_of_product(cursor, at + 1)), top[own + 1]
        unclosed += (row[at].sign == r"\int") - _differential_at(row, at) - len(raised)
        if unclosed:
            continue
        cursor.index = at + 2
        if row[at + 1].name in _MEASURES and cursor.peek().bracket == ROUND and not cursor.peek().spaced:
            raise stop("an integral against the measure {} is not read", row[at : at + 3])
        integrand = row[start : at - (row[at - 1].sign == r"\cdot")]
        # In `\iint dx \, dy \, f`, the integrand comes last.
        if all(one.sign == r"\int" or _is_in_differential(integrand, place) for place, one in enumerate(integrand)):
            integrand += _rest_of_product(cursor, at + 2)
        return integrand or _ONE, row[at + 1]
    body = cursor.term_at(start)
    if node.sup and "x" in names_in(body) and is_lenient and not has_sign(body, (r"\int",)):
        cursor.index = start + len(body)
        return body, Node(Form.NAME, "x", node.token)
    raise stop("the integral {} has no differential, such as `dx`", node)


def _is_in_differential(row: Row, at: int) -> bool:
    return _differential_at(row, at) or _differential_at(row, at - 1)


def _differentials_on_top(node: Node) -> list[int]:
    """Their places in the numerator of a fraction that is no derivative."""
    if node.command != r"\frac" or any(part.name in DIFFERENTIALS for part in node.args[1][:1]):
        return []
    top = node.inside
    places = [at for at in range(len(top)) if _differential_at(top, at)]
    # A plain d with more after it may be a coefficient, unless a space sets the rest apart.
    return [at for at in places if at + 2 in (len(top), *places) or top[at].name != "d" or top[at + 2].spaced]


def _by_substitution(reader: Reader, node: Node, integrand: Row, inner: Row) -> Term:
    r"""`\int f \, d(z + \mu)`, with limits that are those of `z`."""
    text = text_of(inner)
    letters = [name for name in (*"xyztuvsw", r"\theta") if name in names_in(inner)]
    if not (letters and node.sub and node.sup):
        raise stop("the differential {} was not understood", inner)
    name = reader.choose(
        f"variable {text}", {one: f"the limits of `d({text})` are those of `{one}`" for one in letters}
    )
    variable, again = reader.placeholder(name), reader.placeholder(name)
    with reader.binding({name: variable}, moving=True):
        body = reader.formula(integrand)
    with reader.binding({name: again}, moving=True):
        rate = reader.close("derivative", again, reader.formula(inner), variable)
    return reader.close("integral", variable, body * rate, reader.formula(node.sub), reader.formula(node.sup))


def _is_indefinite(reader: Reader, integrand: Row) -> bool:
    if not reader.context.densities.isdisjoint(names_in(integrand)):
        return False
    options = {
        "whole": "an integral without limits is over the whole range",
        "antiderivative": "an integral without limits is an antiderivative",
    }
    return reader.context.stated or reader.choose(r"\int", options) == "antiderivative"


def _end(reader: Reader, limit: Term) -> Term:
    """A change of variable leaves limits such as (∞ − μ)/σ."""
    op, args = op_of(limit), children(limit)
    places = [place for place, arg in enumerate(args) if mentions(arg, "infinity")]
    if len(places) != 1 or op not in ("add", "neg", "mul", "div") or (op == "div" and places != [0]):
        return limit
    if not is_infinite(end := _end(reader, args[places[0]])):
        return limit
    scales = [arg for arg in args if op in ("mul", "div") and not mentions(arg, "infinity")]
    if any(mentions(scale, "neg") for scale in scales):
        return limit
    if any(scale.free for scale in scales):
        reader.guess("what scales an infinite limit is positive")
    return end if op != "neg" else -INFINITY if end == INFINITY else INFINITY


def _limits(reader: Reader, node: Node, differential: Node, variable: Symbol) -> tuple[Term, Term]:
    """A region that is not an interval of the line has unknown ends."""
    if node.sup and not node.sub:
        raise stop("the integral {} has no lower limit", node)
    region = split(node.sub, ("=", r"\in"))[0][-1]
    if variable.shape == SCALAR:
        if node.sup:
            return _end(reader, reader.formula(region)), _end(reader, reader.formula(split(node.sup, ("=",))[0][-1]))
        if text_of(region) in _LINES:
            return _LINES[text_of(region)]
        is_interval = len(region) == 1 and region[0].bracket in INTERVALS and not region[0].has_scripts
        if is_interval and len(ends := listed(region[0].inside)) == 2:
            return reader.formula(ends[0]), reader.formula(ends[1])
    if region in ((), (differential,)):
        region = (Node(Form.NAME, rf"\mathcal{{V}}_{{{differential.latex}}}"),)
    return atoms.ends_of(reader, (*region, *node.sup))
