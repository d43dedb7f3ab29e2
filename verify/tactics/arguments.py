"""Earlier bounds that are added up, with values put in, so that the letters which a step lacks drop out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

from verify.elaborate.equations import Equation, indices_in
from verify.operators import ORDERS
from verify.terms import (
    INFINITY,
    ONE,
    ZERO,
    Bind,
    Given,
    Kind,
    Symbol,
    Term,
    bind,
    letters,
    mentions,
    one_sided,
    substitute,
    subterms,
)

_MOST_JOINED, _MOST_DROPPED = 10, 2


def arguments(bounds: Sequence[Given], equations: Sequence[Equation], claim: Term) -> Iterator[list[Given]]:
    """The sets of hypotheses that are worth a try."""
    own, single = letters(claim), [bound for bound in bounds if len(bound.facts) == 1][:_MOST_JOINED]
    is_summed = any(mentions(term, "sum", "product") for term in (claim, *(bound.facts[0] for bound in single)))
    is_summed |= any(index.name.isupper() for index in indices_in(claim))  # it speaks of the last member
    start = _start(claim) if is_summed else None
    facts = {bound: fact for bound in single if (fact := _for_adding(bound.facts[0], claim, start))}
    values = _values(equations, claim, start)
    extras = {bound: letters(fact) - own - values.keys() for bound, fact in facts.items()}
    others = sorted(frozenset().union(*extras.values()), key=hash)

    def joined(dropped: Sequence[Symbol]) -> list[Given]:
        chosen = [bound for bound in facts if extras[bound] <= {*dropped}]
        named = frozenset().union(*(letters(facts[bound]) for bound in chosen))
        put_in = [given for letter, given in values.items() if letter in named]
        put_in += [one.given for one in equations if _is_first(one) and one.left.children[0] in named & own][:1]
        is_shared = all(sum(letter in extras[bound] for bound in chosen) > 1 for letter in dropped)
        is_new = dropped or put_in or any(isinstance(facts[bound], Bind) for bound in chosen)
        is_whole = one_sided(claim) <= named.union(*(letters(given.facts[0]) for given in put_in))
        found = [*(replace(bound, facts=(facts[bound],)) for bound in chosen), *put_in]
        return found if chosen and is_shared and is_new and is_whole else []

    for count in range(_MOST_DROPPED + 1):
        yield from islice(filter(None, map(joined, combinations(others, count))), 1)


def _start(claim: Term) -> Term:
    """A page seldom says where an index starts."""
    firsts = (part.children[1] for part in subterms(claim) if part.op in ("sum", "member"))
    return ZERO if ZERO in firsts else ONE


def _is_first(equation: Equation) -> bool:
    return (
        equation.left.op == "member" and equation.left.children[1:] in ((ZERO,), (ONE,)) and not letters(equation.right)
    )


def _for_adding(fact: Term, claim: Term, start: Term | None) -> Term | None:
    """What holds for all indices, at the claim's own or else from the start on."""
    if not isinstance(fact, Bind) or fact.args:
        return fact
    index, body = fact.variable, fact.body
    if index.kind is not Kind.INTEGER or body.op not in (*ORDERS, "eq"):
        return None
    twin = next((one for one in letters(claim) if one.name == index.name and one.kind <= Kind.INTEGER), None)
    sums = (part.children[0] for part in subterms(claim) if part.op in ("sum", "product"))
    if twin and not any(one.role and one in body.free for summand in sums for one in summand.free):
        return substitute(body, {index: twin})
    return start and bind("forall", index, body, start, INFINITY)


def _values(equations: Sequence[Equation], claim: Term, start: Term | None) -> dict[Symbol, Given]:
    """The latest for each letter that is a number, or that the claim lacks and its own constants give."""
    own, found = letters(claim), dict[Symbol, Given]()
    for equation in (one for one in reversed(equations) if one.left.op in ("", "member") and not one.is_in_doubt):
        head, known = (*equation.left.children, equation.left)[0], letters(equation.right) - equation.universal
        is_whole = not equation.left.op or bool(equation.universal)
        is_wanted = is_whole and all(one in own and not one.role for one in known) and (head not in own or not known)
        if isinstance(head, Symbol) and is_wanted and (fact := _for_adding(equation.fact, claim, start)):
            found[head] = replace(equation.source, facts=(fact,))
    return found
