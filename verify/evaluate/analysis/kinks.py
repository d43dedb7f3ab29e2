"""Parts of a body that switch from one formula to another with the sign of a scalar."""

from verify.operators import ORDERS, is_complex, is_scalar
from verify.terms import FALSE, TRUE, Apply, Term, as_term

RELATION_SIGNS = {**ORDERS, "eq": (0,), "ne": (-1, 1)}


def deciding(node: Term) -> Term | None:
    """The real scalar whose sign settles the node, if it is such a part."""
    if not isinstance(node, Apply) or node.op not in ("abs", "sign", "max", "min", *RELATION_SIGNS):
        return None
    if not all(is_scalar(arg) and not is_complex(arg) for arg in node.args):
        return None
    return node.args[0] if node.op in ("abs", "sign") else node.args[0] - node.args[1] if len(node.args) == 2 else None


def decided(node: Term, sign: int) -> Term:
    assert isinstance(node, Apply)
    if node.op in RELATION_SIGNS:
        return TRUE if sign in RELATION_SIGNS[node.op] else FALSE
    if node.op in ("abs", "sign"):
        return as_term(sign) if node.op == "sign" else (sign or 1) * node.args[0]
    return node.args[(sign < 0) == (node.op == "max")]
