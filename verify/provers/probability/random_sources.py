"""The random variables that a term is a function of."""

from collections.abc import Iterable
from functools import lru_cache

from verify.operators import is_random
from verify.terms import Apply, Bind, Role, Symbol, Term, apply, children, fresh, op_of, substitute, with_children

Leaves = frozenset[Term]


@lru_cache(maxsize=1 << 14)
def leaves(term: Term) -> Leaves:
    """Variables and members. A member whose index is bound in the term, or random, counts as its whole family."""
    if not is_random(term):
        return frozenset()
    match term:
        case Symbol():
            return frozenset({term})
        case Apply("member", (Symbol() as family, *indices)) if family.random and not any(map(is_random, indices)):
            return frozenset({term})
        case Apply("conditional", (_, *given)):
            return all_leaves(given)
        case Bind(_, variable, body, args):
            inner = {family_of(leaf) if variable in leaf.free else leaf for leaf in leaves(body)}
            return frozenset(inner) | all_leaves(args)
    return all_leaves(children(term))


def all_leaves(terms: Iterable[Term]) -> Leaves:
    return frozenset().union(*map(leaves, terms))


def family_of(leaf: Term) -> Term:
    """The family of a member, and any other leaf itself."""
    return children(leaf)[0] if op_of(leaf) == "member" else leaf


def indices_of(leaf: Term) -> tuple[Term, ...]:
    return children(leaf)[1:] if op_of(leaf) == "member" else ()


def is_family(leaf: Term) -> bool:
    return isinstance(leaf, Symbol) and leaf.role is not Role.VARIABLE


def components(term: Term) -> tuple[Term, ...]:
    """The parts of a tuple of variables, or the term alone."""
    if op_of(term) in ("vstack", "hstack"):
        return tuple(part for block in children(term) for part in components(block))
    return (term,)


def replaced(term: Term, values: dict[Term, Term]) -> Term:
    """Put other terms for random parts, outcome by outcome. Means, conditional ones too, are left as they are."""
    taken = frozenset().union(*(side.free for pair in values.items() for side in pair))

    def visit(part: Term) -> Term:
        if part in values:
            return values[part]
        if not is_random(part) or op_of(part) == "conditional":
            return part
        if isinstance(part, Bind) and any(part.variable.name == symbol.name for symbol in taken):
            index = fresh(part.variable, taken | part.body.free)
            part = Bind(part.op, index, substitute(part.body, {part.variable: index}), part.args)
        return with_children(part, map(visit, children(part)))

    return visit(term)


def is_function_of(term: Term, parts: Iterable[Term]) -> bool:
    """Whether `replaced` reaches all that is random in the term through these parts."""
    parts = tuple(parts)
    return not is_random(replaced(term, {part: apply("expectation", part) for part in parts}))
