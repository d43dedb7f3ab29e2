"""A recurrence for every index cannot be checked at a point. But it always goes on, so its start is enough."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from verify.operators import ORDERS, conditions, is_infinite, is_random
from verify.sorts.kinds import CONVERSES
from verify.terms import INFINITY, Apply, Bind, Kind, Number, Problem, Symbol, Term, apply, bind, subterms
from verify.terms.offsets import offset

_COUNTING = ("sum", "product", "maximum", "minimum", "forall", "tabulate")


class Recurrence(NamedTuple):
    """For each index in the range, the member `lead` places on is so related to a formula in earlier ones."""

    fact: Bind
    family: Symbol
    lead: int
    relation: str
    formula: Term

    def offsets(self, family: Symbol) -> list[int | None]:
        """At which the formula uses that family, other than at its seeds."""
        return [
            offset(index, self.fact.variable) for index in self._indices(family) if not self._is_seed(family, index)
        ]

    @property
    def seeds(self) -> list[int]:
        """The fixed indices before the first that it settles, such as that of η₀ in ηₜ = η₀/t."""
        indices = (index for index in self._indices(self.family) if self._is_seed(self.family, index))
        return [int(index.value) for index in indices if isinstance(index, Number)]

    def _indices(self, family: Symbol) -> list[Term]:
        members = (part for part in subterms(self.formula) if part.op == "member" and part.children[0] == family)
        return [part.children[1] for part in members]

    def _is_seed(self, family: Symbol, index: Term) -> bool:
        low = self.fact.args[0]
        return (
            family == self.family
            and isinstance(index, Number)
            and isinstance(low, Number)
            and index.value < low.value + self.lead
        )


def recurrence_of(fact: Term) -> Recurrence | None:
    if not (isinstance(fact, Bind) and fact.op == "forall" and fact.args and fact.body.op in ("eq", *ORDERS)):
        return None
    (left, right), relation = fact.body.children, fact.body.op
    for member, formula, way in ((left, right, relation), (right, left, CONVERSES[relation])):
        match member:
            case Apply("member", (Symbol(kind=Kind.REAL, random=False) as family, index)):
                lead = offset(index, fact.variable)
                found = Recurrence(fact, family, lead or 0, way, formula)
                is_causal = lead is not None and all(one is not None and one < lead for one in found.offsets(family))
                is_bound = fact.body.op != "eq" and family not in formula.free
                if is_causal and not (is_bound or is_random(formula) or is_infinite(fact.args[0])):
                    return found
    return None


def checkable(problem: Problem) -> tuple[Term, ...]:
    """Facts such that a point which meets them starts one that meets the problem's, with the same claim."""
    return _checkable(problem.claim, problem.facts) if any(map(_is_endless, problem.facts)) else problem.facts


def _is_endless(fact: Term) -> bool:
    return fact.op == "forall" and fact.children[-1] == INFINITY


@lru_cache(maxsize=1 << 6)
def _checkable(claim: Term, facts: tuple[Term, ...]) -> tuple[Term, ...]:
    found = [one for fact in facts if _is_endless(fact) and (one := recurrence_of(fact))]
    while stuck := [one for one in found if not _goes_on(one, found, facts)]:
        found.remove(stuck[0])
    others = [fact for fact in facts if all(fact != one.fact for one in found)]
    families = frozenset(one.family for one in found)
    lasts = [last for term in (claim, *others) for last in _last_indices(term, families, {})]
    if not found or None in lasts:
        return facts
    horizon = apply("max", 1, *dict.fromkeys(filter(None, lasts)))
    for one in found:
        index, (low, _) = one.fact.variable, one.fact.args
        others.append(bind("forall", index, one.fact.body, low, horizon - one.lead))
        others += (bind("forall", index, need, low, INFINITY) for need in conditions(one.formula))
    return tuple(others)


def _goes_on(one: Recurrence, found: Sequence[Recurrence], facts: Sequence[Term]) -> bool:
    """Whether any start of its family can be carried on: nothing else constrains it, and its formula has values."""
    families = {other.family for other in found}
    users = [other for other in found if other is not one and one.family in other.fact.free]
    is_free = sum(_is_endless(fact) and one.family in fact.free for fact in facts) == 1 + len(users)
    is_in_time = all(
        other.family != one.family and shift is not None and shift <= other.lead
        for other in users
        for shift in other.offsets(one.family) or [None]
    )
    parts = (part for part in subterms(one.formula) if part.op == "cases" or isinstance(part, Bind))
    is_total = all(map(_is_slope, parts)) and all(families.isdisjoint(need.free) for need in conditions(one.formula))
    return is_free and is_in_time and is_total and not _waits_for_itself(one, found)


def _waits_for_itself(one: Recurrence, found: Sequence[Recurrence]) -> bool:
    """Whether a new member needs others of the same index that in turn need it."""
    awaited = [one]
    for user in awaited:
        for other in (other for other in found if user.lead in user.offsets(other.family)):
            if other is one:
                return True
            awaited += [other] * (other not in awaited)
    return False


def _is_slope(term: Term) -> bool:
    return term.op == "derivative" and term.children[0].op == "call"


def _last_indices(term: Term, families: frozenset[Symbol], ends: Mapping[Symbol, Term | None]) -> Iterator[Term | None]:
    """A bound on each index at which one of the families is used, or None. `ends` bound the bound variables."""
    if term.free.isdisjoint(families):
        return
    if term.op == "member" and term.children[0] in families:
        yield _bound(term.children[1], ends)
    elif isinstance(term, Bind):
        last = (
            _bound(term.args[-1], ends)
            if term.op in _COUNTING and term.args and not is_infinite(term.args[-1])
            else None
        )
        yield from _last_indices(term.body, families, {**ends, term.variable: last})
        yield from (found for end in term.args for found in _last_indices(end, families, ends))
    else:
        yield from (
            (found for part in term.children for found in _last_indices(part, families, ends)) if term.op else [None]
        )


def _bound(index: Term, ends: Mapping[Symbol, Term | None]) -> Term | None:
    if not (bound := index.free & ends.keys()):
        return None if is_random(index) or any(symbol.role for symbol in index.free) else index
    variable = min(bound, key=hash)
    return None if (last := ends[variable]) is None or (shift := offset(index, variable)) is None else last + shift
