"""Whether a name before a bracket is a call or a product."""

from enum import IntEnum
from functools import lru_cache

from verify.elaborate.context import Key
from verify.elaborate.formula.naming import indices, names, scripts
from verify.elaborate.formula.probability import densities
from verify.elaborate.formula.reader import END, Reader
from verify.operators import is_scalar
from verify.syntax.layout import Form, Node, Row, has_sign, is_name, names_in, text_of, walk
from verify.syntax.layout.nodes import ROUND, SQUARE
from verify.syntax.layout.vocabulary import ADDITIVE, RELATIONS
from verify.terms import Role, Term

SEPARATORS = (",", ";", ":", r"\mid", r"\|")
_FUNCTION_LETTERS = frozenset([*"fgFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell", r"\mathcal{L}"])


class _Look(IntEnum):
    """How much a name before a bracket looks like a call."""

    PRODUCT = 0  # x^2(x + 1)
    EITHER = 1  # a(x + 1)
    PROBABLE = 2  # a(2x), whose bracket a product would not need
    PLAIN = 3  # a(x), f(x + 1)
    CERTAIN = 4  # a(x, y), a'(x)


def stem_of(reader: Reader, node: Node) -> Node:
    """The function's name, without what differentiates it or raises it to a power."""
    is_label = names.has_label(reader, node) and not indices.raised(node)
    return node.scripted(node.sub, node.sup if is_label else ())


@lru_cache(maxsize=1 << 10)
def only_applied(row: Row) -> frozenset[str]:
    """The letters that stand before a bracket wherever the row has them."""
    applied, alone = set[str](), set[str]()
    for inner in (row, *(part for node in walk(row) for part in node.rows if part)):
        for node, following in zip(inner, (*inner[1:], END), strict=False):
            (applied if following.bracket in (ROUND, SQUARE) else alone).add(node.name)
    return frozenset(applied - alone - {""})


def _is_hinted(reader: Reader, node: Node, key: Key, look: _Look) -> bool:
    """Whether a letter that is only ever applied may well be a function or an operator, and so is no mere factor."""
    is_powered = bool(node.sup) and not stem_of(reader, node).sup and not indices.raised(node)
    if node.name not in reader.applied or node.name in (r"\pi", "e") or reader.knows(key[1]) or is_powered:
        return False
    context = reader.context
    if key[1] in tuple("cC") and (Role.VARIABLE, key[1]) in context.names and key[1] not in context.functions:
        return False  # the usual name of a constant, and it stands alone nearby
    is_named = node.name in _FUNCTION_LETTERS or node.name.startswith((r"\mathbb", r"\mathcal"))
    is_called = not context.stated and (key in context.names or look >= _Look.PROBABLE)
    return key[1] in context.functions or (is_named and not context.stated) or is_called


def is_call(reader: Reader, node: Node, key: Key, bracket: Node) -> bool:
    context, name = reader.context, stem_of(reader, node).latex
    look = _look(reader, node, name, bracket)
    if context.is_declared(key) and name not in reader.locals:
        return context.stated or not reader.knows(name) or look >= _Look.PLAIN
    is_part = bool(node.sub) and name not in reader.locals and _is_part(reader, node)
    if (is_part or reader.knows(name)) and (context.stated or look < _Look.PLAIN):
        return False
    if look >= _Look.PROBABLE:
        reader.uses.called[key[1]] = look is _Look.CERTAIN or reader.uses.called.get(key[1], False)
    options = {"call": f"`{name}` is a function", "product": f"`{name}` before a bracket multiplies"}
    if look is not _Look.CERTAIN and name not in context.dependences and _is_hinted(reader, node, key, look):
        reader.uses.called.setdefault(key[1], False)
        return context.stated or reader.choose(f"call {name}", options, special="product") == "call"
    if look is _Look.CERTAIN or look is _Look.PRODUCT or name in context.dependences:
        return look >= _Look.PLAIN
    if context.stated:
        is_weight = name in ("p", "q") and is_name(bracket.inside) and text_of(bracket.inside) in reader.locals
        return key in context.names or is_weight
    if key not in context.names and look is _Look.EITHER:
        return False
    is_variable = (Role.VARIABLE, name) in context.names or name in reader.locals
    is_function = look is _Look.PLAIN or (key in context.names and not is_variable)
    return reader.choose(f"call {name}", options if is_function else dict(reversed(options.items()))) == "call"


def _look(reader: Reader, node: Node, name: str, bracket: Node) -> _Look:
    inside, stands_alone = bracket.inside, (Role.VARIABLE, name) in reader.context.names
    is_transposed = text_of(bracket.sup) in ("T", "-1", *scripts.TRANSPOSES)
    if has_sign(inside, SEPARATORS) and not (is_transposed and stands_alone):
        return _Look.CERTAIN
    if not reader.knows(name) and (
        len(node.word) > 1 or (has_sign(inside, RELATIONS) and node.text in densities.NAMES)
    ):
        is_product = stands_alone and has_sign(inside, ADDITIVE) and not has_sign(inside, RELATIONS)
        return _Look.EITHER if is_product else _Look.CERTAIN
    is_simple = len(inside) == 1 + (inside[0].sign == "-") and inside[-1].form in (Form.NAME, Form.NUMBER)
    is_simple = is_simple and text_of(inside[-1].sup) not in ("T", "-1", *scripts.TRANSPOSES)
    if node.primes and not reader.knows(name) and (is_simple or not stands_alone or node.text in _FUNCTION_LETTERS):
        return _Look.CERTAIN
    is_powered = bool(node.sup) and not stem_of(reader, node).sup and not indices.raised(node)
    if name in (r"\pi", "e") or name in names_in(inside) - _FUNCTION_LETTERS or scripts.is_transpose_mark(node.sup):
        return _Look.PRODUCT
    if bracket.bracket != ROUND:
        return (
            _Look.PROBABLE
            if not has_sign(inside, (*ADDITIVE, *RELATIONS))
            and not is_powered
            and not is_transposed
            and len(inside) < 3
            else _Look.PRODUCT
        )
    if node.text in _FUNCTION_LETTERS or (is_simple and not is_transposed):
        return _Look.PLAIN
    if is_powered or is_transposed:
        return _Look.PRODUCT
    return _Look.EITHER if has_sign(inside, (*ADDITIVE, "/")) or inside[0].command == r"\frac" else _Look.PROBABLE


def _is_part(reader: Reader, node: Node) -> bool:
    """Whether it is an entry of a declared vector or matrix, or a member of a declared family."""
    whole = reader.locals.get(node.text) or reader.context.names.get((Role.VARIABLE, node.text))
    is_entry = reader.knows(node.text) and not (isinstance(whole, Term) and is_scalar(whole))
    is_member = any(reader.context.is_declared(pattern.key) for pattern in indices.patterns(reader, node))
    return is_member or is_entry
