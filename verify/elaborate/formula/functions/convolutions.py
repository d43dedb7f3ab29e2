"""Convolutions, as the integrals and sums that they stand for."""

from verify.elaborate.formula.reader import Cursor, Reader
from verify.syntax.layout import Node, Row, is_name, split
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.terms import INFINITY, ZERO, Kind, Role, Symbol, Term, apply


def convolved(reader: Reader, cursor: Cursor) -> Term | None:
    """`(f * g)(t)` is an integral over the line, and `(x * h)[n]` a sum over the integers."""
    pair, argument = cursor.peek(), cursor.peek(1)
    if pair.bracket != ROUND or pair.has_scripts or argument.bracket not in (ROUND, SQUARE) or argument.has_scripts:
        return None
    names, signs = split(pair.inside, ("*", r"\star"))
    if len(signs) != 1 or not all(map(is_name, names)) or any(reader.knows(name[0].latex) for name in names):
        return None
    if not all(_is_function(reader, name[0]) or name[0].name in tuple("fgh") for name in names):
        return None
    cursor.index += 2
    is_discrete = argument.bracket == SQUARE
    ranges = {"all": f"over all {'integers' if is_discrete else 'reals'}", "causal": "from 0 to its argument"}
    reach = reader.choose("*", {key: f"`{pair.latex}` is a convolution {words}" for key, words in ranges.items()})
    variable = reader.placeholder("k" if is_discrete else r"\tau", kind=Kind.INTEGER if is_discrete else Kind.REAL)
    point = reader.formula(argument.inside)
    body = _at(reader, names[0], variable) * _at(reader, names[1], point - variable)
    limits = (-INFINITY, INFINITY) if reach == "all" else (ZERO, point)
    return reader.close("sum" if is_discrete else "integral", variable, body, *limits)


def _is_function(reader: Reader, name: Node) -> bool:
    return (Role.FUNCTION, name.latex) in reader.context.names


def _at(reader: Reader, name: Row, argument: Term) -> Term:
    if isinstance(known := reader.lookup(key := (Role.FUNCTION, name[0].latex)), Symbol | None):
        return apply("call", known or reader.undeclared(key), argument)
    return reader.expand(known, {known.parameters[0]: argument}, name[0])
