"""An equation of the page, which knows which of its letters are universal."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from verify.kernel.forms import flattened
from verify.terms import Given, Kind, Role, Symbol, Term, apply, bind, letters, substitute, subterms

_QUANTITIES = ("expectation", "variance", "covariance", "probability", "conditional")


@dataclass(frozen=True)
class Equation:
    left: Term
    right: Term
    source: Given  # as it is listed
    universal: frozenset[Symbol] = frozenset()
    is_cited: bool = False  # the step refers to it
    is_binding: bool = False  # it surely speaks of the step's letters, so it may replace one that both sides have
    is_in_doubt: bool = False  # it is a claim that was not confirmed
    is_worked_out: bool = False  # its left side has no other meaning, so no step can be giving it a value

    @property
    def defines(self) -> bool:
        return is_name(self.left) or self.left.op in _QUANTITIES

    @property
    def is_constraint(self) -> bool:
        """Whether it ties letters together, as p + q = 1 does, and is no identity or value of a function."""
        return not self.defines and not any(symbol.role or symbol.opaque for symbol in self.fact.free)

    @cached_property
    def variables(self) -> dict[Symbol, Symbol]:
        """What each universal letter is bound as. An index takes any integer, and an argument any number."""
        arguments = {arg for part in subterms(self.left) if part.op == "call" for arg in part.children[1:]}
        arguments -= indices_in(self.right)
        return {
            letter: replace(letter, kind=max(letter.kind, Kind.REAL if letter in arguments else Kind.INTEGER))
            if letter.kind is not Kind.BOOLEAN
            else letter
            for letter in sorted(self.universal, key=lambda letter: (letter.name, hash(letter)))
        }

    @cached_property
    def sides(self) -> tuple[Term, ...]:
        """In the bound letters."""
        return tuple(flattened(substitute(side, {**self.variables})) for side in (self.left, self.right))

    @cached_property
    def fact(self) -> Term:
        return self.related_by("eq")

    def related_by(self, relation: str) -> Term:
        fact = apply(relation, *self.sides)
        for variable in reversed(self.variables.values()):
            fact = bind("forall", variable, fact)
        return fact

    @cached_property
    def given(self) -> Given:
        return replace(self.source, facts=(self.fact,))


def is_name(term: Term) -> bool:
    """A letter, a member of a family, or a function at some arguments."""
    return isinstance(term, Symbol) or term.op in ("member", "entry", "call")


def is_plain_name(term: Term) -> bool:
    """One that an equation may be giving a value. Not f(x + h) or f′(x), which are worked out from f."""
    return is_name(term) and not (term.op == "call" and any(x.op in ("add", "partial") for x in term.children))


def indices_in(term: Term) -> set[Symbol]:
    slots = (index for part in subterms(term) if part.op in ("member", "entry") for index in part.children[1:])
    slots = (one.children[0] if one.op == "add" and not one.children[-1].free else one for one in slots)  # t + 1
    return {index for index in slots if isinstance(index, Symbol) and index in term.free}


def arguments_in(term: Term) -> set[Symbol]:
    slots = (argument for part in subterms(term) if part.op == "call" for argument in part.children[1:])
    return {argument for argument in slots if isinstance(argument, Symbol) and argument in term.free}


def able_to_vary(candidates: Iterable[Symbol], left: Term, right: Term) -> frozenset[Symbol]:
    """Not a size, nor a letter that is hidden in another name, as t is in a β_t that was read as one symbol."""
    symbols = letters(left) | letters(right)
    sizes = frozenset().union(*(size.free for symbol in symbols for size in symbol.shape))
    # The name of a density only lists its arguments.
    named = [one for one in symbols if not (one.opaque and one.role is Role.FUNCTION and one.name.endswith("}"))]
    scripts = [one.name if one.opaque else re.split(r"[_^]|$", one.name, maxsplit=1)[1] for one in named]
    hidden = {name for script in scripts for name in re.findall(r"\\[A-Za-z]+|[A-Za-z]", script)}
    return frozenset(
        one for one in candidates if one.role is Role.VARIABLE and one not in sizes and one.name not in hidden
    )
