"""Norms, and what stands between angle brackets."""

from verify.elaborate.formula.probability import moments
from verify.elaborate.formula.reader import Reader, stop
from verify.elaborate.formula.shapes import alike, is_column, is_vector, multiplied
from verify.operators import is_complex, is_random, is_scalar, loose_shape
from verify.syntax.layout import Node, listed, split, text_of
from verify.terms import ONE, TWO, Term, apply, op_of


def norm(reader: Reader, node: Node) -> Term:
    value, mark = reader.formula(node.inside), text_of(node.sub)
    if reader.context.stated and node.sub and is_scalar(value) and is_random(value):
        reader.guess(f"`{node.without_sup.latex}` is a norm of the value, not a moment")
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
    if _is_space(reader, node) and not is_matrix:
        return apply("norm", value, TWO)
    if mark in ("", "2", "op", r"\mathrm{op}", r"\ell_2"):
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


def angled(reader: Reader, node: Node) -> Term:
    parts = split(node.inside, (",", r"\mid"))[0]
    if len(parts) == 1:
        return moments.averaged(reader, node.inside, node)
    if len(parts) != 2:
        raise stop("{} is neither an inner product nor a mean", node)
    left, right = alike([reader.formula(part) for part in parts])
    if reader.context.stated and is_scalar(left) and is_random(left) and is_random(right):
        reader.guess(f"`{node.bare.latex}` is a product of the values, not its mean")
    if is_complex(left) or is_complex(right):
        reader.guess("a complex inner product conjugates its second argument")
        right = apply("conj", right)
    if text_of(node.sub) in ("", "F", r"\mathrm{F}", "2") or _is_space(reader, node):
        return apply("inner", left, right)
    return apply("inner", left, multiplied([_weight(reader, node), right]))


def _weight(reader: Reader, node: Node) -> Term:
    weight = reader.formula(node.sub)
    if is_scalar(weight):
        raise stop("the subscript of {} is not a declared matrix", node)
    return weight


def _is_space(reader: Reader, node: Node) -> bool:
    """Whether the subscript names a Hilbert space. What holds in every Rⁿ holds there, if the step has only the one."""
    mark = text_of(node.sub)
    if reader.context.stated or mark not in (r"\mathcal{H}", r"\mathcal{F}") or reader.space not in ("", mark):
        return False
    reader.space = mark
    reader.guess(f"`{mark}` is a real Hilbert space")
    return True
