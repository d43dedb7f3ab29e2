"""Integrals: finding the differential, and what the limits say."""

from dataclasses import replace

from verify.reading.formula import atoms, densities
from verify.reading.formula.reader import Cursor, Reader, stop
from verify.reading.layout import Form, Node, Row, listed, names_in, split, text_of
from verify.reading.layout.nodes import ROUND, SQUARE
from verify.reading.layout.vocabulary import ADDITIVE
from verify.terms import INFINITY, SCALAR, ZERO, Symbol, Term

_ONE = (Node(Form.NUMBER, "1"),)
_LINES = {r"\mathbb{R}": (-INFINITY, INFINITY), r"\mathbb{R}_+": (ZERO, INFINITY), r"\mathbb{R}^+": (ZERO, INFINITY)}


def integral(reader: Reader, cursor: Cursor) -> Term:
    node = cursor.take()
    if not node.has_scripts and (following := cursor.peek()).sign == r"\int" and following.sub and not following.sup:
        node = _side_of(following, cursor)
    integrand, differential = _parts(cursor, node)
    if differential[0].bracket:
        return _by_substitution(reader, node, integrand, differential[0].inside)
    name = text_of(differential)
    reader.uses.integrated[name] = None
    variable = reader.placeholder(name, SCALAR if name in ("e", r"\pi") else reader.shape_for(name))
    limits = _limits(reader, node, differential, variable, not reader.context.densities.isdisjoint(names_in(integrand)))
    with reader.binding({name: variable}, moving=True):
        body = reader.formula(integrand)
    if variable not in body.free and any(
        symbol.name in tuple("fgyuv") for symbol in body.free & reader.uses.seen.keys()
    ):
        reader.guess(f"the integrand does not vary with `{name}`")
    if limits is None:
        return reader.close("antiderivative", variable, body, reader.formula(differential))
    if not node.sup or limits == (-INFINITY, INFINITY):
        densities.marginals(reader, "integral", variable, variable, body, limits)
    return reader.close("integral", variable, body, *limits)


def _side_of(node: Node, cursor: Cursor) -> Node:
    r"""The range of each variable in `\iint_{[0,1]^2}`. It replaces the square at the cursor too."""
    if len(node.sub) != 1 or text_of(node.sub[0].sup) != "2":
        raise stop("the region of {} is not a square", node)
    side = replace(node, sub=(replace(node.sub[0], sup=()),))
    cursor.row = (*cursor.row[: cursor.index], side, *cursor.row[cursor.index + 1 :])
    return side


def _differential_at(row: Row, at: int) -> bool:
    node, following = row[at], row[at + 1] if at + 1 < len(row) else None
    if node.name not in ("d", r"\mathrm{d}") or node.has_scripts or following is None:
        return False
    return bool(following.name and not following.word[1:]) or (
        following.bracket == ROUND and (node.name != "d" or node.spaced)
    )


def _parts(cursor: Cursor, node: Node) -> tuple[Row, Row]:
    """The integrand and the variable. The cursor moves past them."""
    row, start = cursor.row, cursor.index
    if start < len(row) and _differential_at(row, start):
        rest = cursor.term_at(start + 2) if start + 2 < len(row) and row[start + 2].sign not in ADDITIVE else ()
        if not any(_differential_at(rest, at) for at in range(len(rest))) or rest[0].sign == r"\int":
            cursor.index = start + 2 + len(rest)
            return rest or _ONE, row[start + 1 : start + 2]
        if _differential_at(rest, 0):
            cursor.index = start + 2
            return _ONE, row[start + 1 : start + 2]
    inner = 0
    for at in range(start, len(row)):
        if row[at].sign == r"\int":
            inner += 1
        elif _differential_at(row, at) and not _is_factor(row, at):
            if (
                at + 2 < len(row)
                and row[at + 2].bracket == ROUND
                and not row[at + 2].spaced
                and row[at + 1].name in ("F", "P", "G", "Q", r"\mu", r"\nu", r"\mathbb{P}")
            ):
                raise stop("an integral against the measure {} is not read", row[at : at + 3])
            if not inner:
                cursor.index = at + 2
                end = at - (row[at - 1].sign == r"\cdot")
                return row[start:end] or _ONE, row[at + 1 : at + 2]
            inner -= 1
        elif (
            row[at].text == r"\frac"
            and len(top := row[at].args[0]) > 1
            and _differential_at(top, len(top) - 2)
            and row[at].args[1][:1]
            and row[at].args[1][0].name not in ("d", r"\mathrm{d}")
        ):
            if not inner:
                cursor.index = (
                    at
                    + 1
                    + len(
                        rest := cursor.term_at(at + 1)
                        if at + 1 < len(row) and row[at + 1].sign not in ADDITIVE and not _differential_at(row, at + 1)
                        else ()
                    )
                )
                return (*row[start:at], replace(row[at], args=(top[:-2] or _ONE, row[at].args[1])), *rest), top[-1:]
            inner -= 1
    raise stop("the integral {} has no differential, such as `dx`", node)


def _is_factor(row: Row, at: int) -> bool:
    r"""Whether `d` is a coefficient, as in `\int (c + d x) \, dx` without its brackets."""
    return row[at].name == "d" and not row[at].spaced and row[at - 1].sign in ADDITIVE


def _by_substitution(reader: Reader, node: Node, integrand: Row, inner: Row) -> Term:
    r"""`\int f \, d(z + \mu)`, with limits that are those of `z`."""
    letters = [name for name in (*"xyztuvsw", r"\theta") if name in names_in(inner)]
    if not letters or not (node.sub and node.sup):
        raise stop("the differential {} was not understood", inner)
    name = reader.choose(
        f"variable {text_of(inner)}",
        {name: f"the limits of `d({text_of(inner)})` are those of `{name}`" for name in letters},
    )
    variable, again = reader.placeholder(name), reader.placeholder(name)
    with reader.binding({name: variable}, moving=True):
        body = reader.formula(integrand)
    with reader.binding({name: again}, moving=True):
        rate = reader.close("derivative", again, reader.formula(inner), variable)
    return reader.close("integral", variable, body * rate, reader.formula(node.sub), reader.formula(node.sup))


def _limits(
    reader: Reader, node: Node, differential: Row, variable: Symbol, has_density: bool
) -> tuple[Term, Term] | None:
    """None for an antiderivative. A region that is not an interval has unknown ends."""
    name = text_of(differential)
    if node.sub and node.sup:
        low, high = (reader.formula(split(script, ("=",))[0][-1]) for script in (node.sub, node.sup))
        if variable.shape == SCALAR:
            return low, high
    elif node.sup:
        raise stop("the integral {} has no lower limit", node)
    region = node.sub[2:] if node.sub[:1] == differential and node.sub[1:] and node.sub[1].sign == r"\in" else node.sub
    if not region and reader.context.stated and not has_density:
        return None
    if not region and not has_density:
        options = {
            "whole": "an integral without limits is over the whole range",
            "antiderivative": "an integral without limits is an antiderivative",
        }
        if reader.choose(r"\int", options) == "antiderivative":
            return None
    if text_of(region) in _LINES and variable.shape == SCALAR:
        return _LINES[text_of(region)]
    if (
        len(region) == 1
        and region[0].bracket in (ROUND, SQUARE, "( ]", "[ )")
        and len(ends := listed(region[0].inside)) == 2
        and not region[0].has_scripts
    ):
        return reader.formula(ends[0]), reader.formula(ends[1])
    title = region if region and region != differential else (Node(Form.NAME, rf"\mathcal{{V}}_{{{name}}}"),)
    return atoms.ends_of(reader, (*title, *node.sup))
