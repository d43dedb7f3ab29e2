"""Which letters of a row are bound, as far as the layout shows."""

from itertools import pairwise

from verify.syntax.layout.nodes import EVALUATION, Node, Row, is_name, listed, names_in, split, text_of
from verify.syntax.layout.vocabulary import BIG, DIFFERENTIALS, ORDERS, RELATIONS

_BINDING_WORDS = ("max", "min", "sup", "inf", "lim", "argmax", "argmin")


def is_binder(node: Node) -> bool:
    return node.sign in BIG or (node.word in _BINDING_WORDS and bool(node.sub))


def free_in(row: Row, name: str) -> bool:
    """Whether the name occurs in the row before any operator that binds it."""
    for place, node in enumerate(row):
        if is_binder(node) and (name in _bound_by(node.sub) or _is_unwritten_index(node, name)):
            return free_in(split(node.sup, ("=",))[0][-1], name)
        if node.sign == r"\int" and node.sub and _is_integrated(row[place:], name):
            return free_in(node.sub + node.sup, name)
        if node.bracket == EVALUATION and name in _bound_by(node.sub):
            continue
        if (node.name and name in (node.name, node.latex)) or any(free_in(inner, name) for inner in node.rows):
            return True
    return False


def _is_unwritten_index(node: Node, name: str) -> bool:
    r"""The i of `\sum x_i` or `\sum_1^n x_i`."""
    return name in tuple("ijk") and not names_in(node.sub) and name not in names_in(node.sup)


def _is_integrated(row: Row, name: str) -> bool:
    rows = (row, *(node.inside for node in row if node.command == r"\frac"))
    return any(d.name in DIFFERENTIALS and variable.name == name for part in rows for d, variable in pairwise(part))


def _bound_by(script: Row) -> list[str]:
    if all(node.latex in tuple("ijkl") for node in script):
        return [node.latex for node in script]
    members, signs = split(script, RELATIONS | {":", r"\mid"})
    is_between = len(signs) > 1 and all(sign.sign in ORDERS | {r"\ne"} for sign in signs)
    parts = [part for member in (members[1:-1] if is_between else members[:1]) for part in listed(member)]
    # The j of `i = 1, j = 1`.
    parts += [clause[:1] for clause in listed(script) if len(clause) > 2 and clause[1].sign in ("=", r"\in")]
    return [text_of(part) for part in parts if is_name(part)]
