"""Defined names written back into a term, so that it is shown as short as it was written."""

from collections.abc import Sequence

from verify.terms.problem import Given
from verify.terms.tree import Apply, Bind, Symbol, Term
from verify.terms.walk import children, op_of, substitute, with_children


def folded(term: Term, givens: Sequence[Given]) -> Term:
    """For display only. Later definitions go first, since they may contain earlier ones."""
    definitions = [given.abbreviation for given in reversed(givens) if given.abbreviation]
    done: dict[tuple[Term, frozenset[Symbol]], Term] = {}

    def fold(node: Term, bound: frozenset[Symbol]) -> Term:
        if (node, bound) not in done:
            done[node, bound] = named(node, bound) or with_children(node, folded_parts(node, bound))
        return done[node, bound]

    def folded_parts(node: Term, bound: frozenset[Symbol]) -> list[Term]:
        inner = bound | {node.variable} if isinstance(node, Bind) else bound
        return [fold(part, bound if k else inner) for k, part in enumerate(children(node))]

    def named(node: Term, bound: frozenset[Symbol]) -> Term | None:
        for head, body in definitions:
            parameters = {part for part in children(head)[1:] if isinstance(part, Symbol)}
            found: dict[Symbol, Term] = {}
            is_free = bound.isdisjoint(body.free - parameters)
            is_alike = bool(children(body)) and is_free and _matches(body, node, parameters, found)
            # The match does not look at bound variables; putting the arguments back in does.
            if is_alike and found.keys() == parameters and substitute(body, found) == node:
                return substitute(head, {name: fold(value, bound) for name, value in found.items()})
        return None

    return fold(term, frozenset()) if definitions else term


def _matches(pattern: Term, term: Term, parameters: set[Symbol], found: dict[Symbol, Term]) -> bool:
    if isinstance(pattern, Symbol) and pattern in parameters:
        return found.setdefault(pattern, term) == term
    if pattern.free.isdisjoint(parameters) or not isinstance(pattern, Apply | Bind):
        return pattern == term
    parts, others = children(pattern), children(term)
    is_alike = op_of(pattern) == op_of(term) and len(parts) == len(others)
    return is_alike and all(_matches(part, other, parameters, found) for part, other in zip(parts, others, strict=True))
