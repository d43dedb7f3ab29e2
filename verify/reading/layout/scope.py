"""Which letters of a row are bound, as far as the layout shows."""

from itertools import pairwise

from verify.reading.layout.nodes import EVALUATION, Node, Row, is_name, listed, split, text_of
from verify.reading.layout.vocabulary import BIG, DIFFERENTIALS, ORDERS, RELATIONS

_BINDING_WORDS = ("max", "min", "sup", "inf", "lim", "argmax", "argmin")


def is_binder(node: Node) -> bool:
    return node.sign in BIG or (node.word in _BINDING_WORDS and bool(node.sub))


def free_in(row: Row, name: str) -> bool:
    """Whether the name occurs in the row before any operator that binds it."""
    for place, node in enumerate(row):
        if is_binder(node) and name in _bound_by(node.sub):
            return free_in(node.sup, name)
        if node.sign == r"\int" and node.sub and _is_integrated(row[place:], name):
            return free_in(node.sub + node.sup, name)
        if node.bracket == EVALUATION and name in _bound_by(node.sub):
            continue
        if (node.name and name in (node.name, node.latex)) or any(free_in(inner, name) for inner in node.rows):
            return True
    return False


def _is_integrated(row: Row, name: str) -> bool:
    return any(d.name in DIFFERENTIALS and variable.name == name for d, variable in pairwise(row))


def _bound_by(script: Row) -> list[str]:
    members, signs = split(script, RELATIONS | {":"})
    is_between = len(signs) > 1 and all(sign.sign in ORDERS for sign in signs)
    parts = [part for member in (members[1:-1] if is_between else members[:1]) for part in listed(member)]
    return [text_of(part) for part in parts if is_name(part)]
