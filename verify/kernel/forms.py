"""The parts of a term, and terms that differ only in grouping, in order where that is free, or in bound letters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from verify.sorts import is_complex, is_scalar, shape_error
from verify.terms import Apply, Bind, Term, substitute, with_children

OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


def parts_of(term: Term, op: str) -> tuple[Term, ...]:
    return term.children if term.op == op else (term,)


def joined(op: str, parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Apply(op, tuple(parts))


def negated(formula: Term) -> Term:
    op, parts = formula.op, formula.children
    if op in ("and", "or"):
        return Apply("or" if op == "and" else "and", tuple(map(negated, parts)))
    if op in OPPOSITES and is_scalar(parts[0]) and (op in ("eq", "ne") or not any(map(is_complex, parts))):
        return Apply(OPPOSITES[op], parts)
    return parts[0] if op == "not" else Apply("not", (formula,))


def conjuncts(formula: Term) -> list[Term]:
    if formula.op == "not" and (other := negated(formula.children[0])) != formula:
        return conjuncts(other)
    return [part for one in formula.children for part in conjuncts(one)] if formula.op == "and" else [formula]


@lru_cache(maxsize=1 << 15)
def flattened(term: Term) -> Term:
    """With no sum directly in a sum, and no product in a product, unless the shapes need it as A(xᵀy) does."""
    node = with_children(term, map(flattened, term.children))
    if node.op not in ("add", "mul") or all(part.op != node.op for part in node.children):
        return node
    flat = Apply(node.op, tuple(part for arg in node.children for part in parts_of(arg, node.op)))
    return node if shape_error(flat) and not shape_error(node) else flat


def alike(first: Term, second: Term) -> bool:
    """Whether they have the same value everywhere, by their form alone."""
    return first == second or (
        first.free == second.free and canonical(flattened(first)) == canonical(flattened(second))
    )


@lru_cache(maxsize=1 << 15)
def canonical(term: Term) -> Term:
    """Of a flattened term: the one that stands for all that are like it."""
    if isinstance(term, Bind):
        # A negative serial is free in no term, and no binder within has the same.
        variable = replace(term.variable, name="", serial=-_depth(term))
        body = substitute(term.body, {term.variable: variable})
        return Bind(term.op, variable, canonical(body), tuple(map(canonical, term.args)))
    parts = [*map(canonical, term.children)]
    if term.op == "add":
        parts.sort(key=hash)
    elif term.op == "mul":
        parts = [*sorted(filter(is_scalar, parts), key=hash), *(part for part in parts if not is_scalar(part))]
    return with_children(term, parts)


@lru_cache(maxsize=1 << 15)
def _depth(term: Term) -> int:
    return isinstance(term, Bind) + max(map(_depth, term.children), default=0)
