"""Instances of the facts that hold for every index, at the indices that a term uses."""

from collections.abc import Iterator
from functools import lru_cache

from verify.operators import is_scalar, kind_of
from verify.provers.algebra.scopes import within
from verify.provers.simplifier import Simplifier
from verify.terms import INFINITY, ONE, TRUE, Apply, Bind, Kind, Term, substitute, subterms

INDEXING = ("entry", "member", "call", "row", "column")


def instances(node: Term, simplifier: Simplifier) -> list[Term]:
    if not isinstance(node, Apply) or node.op not in INDEXING:
        return []
    universals = list(simplifier.knowledge.universals)
    return list(dict.fromkeys(fact for universal in universals for fact in _instances(universal, node, simplifier)))


def _instances(universal: Bind, node: Apply, simplifier: Simplifier) -> Iterator[Term]:
    variable = universal.variable
    for pattern in _patterns(universal):
        if (pattern.op, pattern.args[0], len(pattern.args)) != (node.op, node.args[0], len(node.args)):
            continue
        for written, index in zip(pattern.args[1:], node.args[1:], strict=True):
            if variable not in written.free or not written.free <= universal.free | {variable}:
                continue
            if written != variable:
                if not is_scalar(written) or variable in (offset := simplifier.simplify(written - variable)).free:
                    continue
                index = simplifier.simplify(index - offset)
            if _is_in_range(index, universal, simplifier):
                instance = substitute(universal.body, {variable: index})
                if isinstance(instance, Bind) and instance.op == "forall":
                    yield from list(_instances(instance, node, simplifier)) or [instance]
                else:
                    yield instance


@lru_cache(maxsize=1 << 10)
def _patterns(universal: Bind) -> list[Apply]:
    parts = (part for part in subterms(universal.body) if isinstance(part, Apply) and part.op in INDEXING)
    return [part for part in parts if universal.variable in part.free]


def _is_in_range(index: Term, universal: Bind, simplifier: Simplifier) -> bool:
    kind = Kind.INTEGER if universal.args else universal.variable.kind
    if not is_scalar(universal.variable) or not is_scalar(index):
        return False
    if kind_of(index) > kind and not (kind in (Kind.NATURAL, Kind.INTEGER) and simplifier.is_integer(index)):
        return False
    low, high = universal.args or (ONE if kind is Kind.NATURAL else -INFINITY, INFINITY)
    return all(simplifier.simplify(condition) == TRUE for condition in within(index, low, high))
