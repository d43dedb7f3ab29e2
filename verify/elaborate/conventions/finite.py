"""A model of a step about densities: each variable takes finitely many values, under one joint law of any kind.

There, marginals, means and entropies are sums, so the step can be computed.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from verify.elaborate.conventions import entropies
from verify.elaborate.conventions.proposals import Subject, Variant, worded
from verify.elaborate.formula.probability.densities import slots_of
from verify.terms import (
    INFINITY,
    Bind,
    Kind,
    Role,
    Shape,
    Symbol,
    Term,
    apart,
    apply,
    bind,
    letters,
    mentions,
    rewrite,
    substitute,
    subterms,
    with_children,
)

_WHOLE = re.compile(r"(?:\\left\||\\inf ?)\\(?:math|Omega|Theta)")
_MOST_VARIABLES = 3
_Values = Mapping[str, Term]  # by variable


def finite_model(subject: Subject) -> Iterator[Variant]:
    claim = subject.claim
    ranged = {slot: value for part in subterms(claim) if (found := _range_of(part)) for slot, value in [found]}
    # Some bounds, such as p ≤ 1, hold only for sums.
    if 0 < len(ranged) <= _MOST_VARIABLES and (claim.op == "eq" or not mentions(claim, "integral")):
        names = {density[0] for density in map(slots_of, claim.free) if density}
        bases = {part.children[1] for part in subterms(claim) if part.op == "logb"}
        shapes = {slot: _family_in(value).shape for slot, value in sorted(ranged.items())}
        model = _Model(shapes, names.pop() if len(names) == 1 else "", bases.pop() if bases else None)
        if not mentions(model.of(claim), "integral"):
            yield Variant(worded("its variables take finitely many values"), model.of, is_model=True)


def _family_in(value: Term) -> Symbol:
    symbol = (*value.children, value)[0]
    assert isinstance(symbol, Symbol)
    return symbol


def _range_of(binder: Term) -> tuple[str, Term] | None:
    """The variable all of whose values a sum or integral takes, and the term that stands for them."""
    if not isinstance(binder, Bind) or binder.op not in ("sum", "integral"):
        return None
    end = binder.args[binder.op == "sum"]
    if binder.args != (-INFINITY, INFINITY) and not (isinstance(end, Symbol) and _WHOLE.match(end.name)):
        return None
    found = {
        (slot, value)
        for call in subterms(binder.body)
        if call.op == "call" and (density := slots_of(call.children[0]))
        for slot, value in zip(density[1], call.children[1:], strict=False)
        if value == binder.variable or (value.op == "member" and value.children[1:] == (binder.variable,))
    }
    return found.pop() if len(found) == 1 else None


def _key(name: str) -> str:
    return re.sub(r"\\(?:mathbf|vec)\{(.*?)\}", r"\1", name).lower()


@dataclass(frozen=True)
class _Model:
    shapes: Mapping[str, Shape]  # of the variables that are summed over
    law: str  # the name of the densities, if they have one
    base: Term | None  # of the logarithms

    def of(self, term: Term) -> Term:
        return self._changed(rewrite(term, entropies.spelled))

    def _changed(self, term: Term) -> Term:
        if isinstance(term, Bind) and (found := _range_of(term)) and found[0] in self.shapes:
            return self._summed(
                [found[0]], term.free, lambda values: self._changed(_at(term, found[1], values[found[0]]))
            )
        parts = [*map(self._changed, term.children)]
        if term.op == "call" and (density := slots_of(parts[0])):
            count = 1 + len(density[1])
            return self._density(density[0], dict(zip(density[1], parts[1:count], strict=True)), parts[count:])
        if self.law and entropies.is_entropy(term) and (slots := self._slots(parts[1:])):
            return -self._mean(slots, term.free, lambda values: self._log(self._density(self.law, values)))
        random = sorted((symbol for symbol in letters(term) if symbol.random), key=hash)
        if self.law and term.op == "expectation" and (slots := self._slots(random)):
            return self._mean(
                slots, term.free, lambda values: substitute(parts[0], dict(zip(random, values.values(), strict=True)))
            )
        return with_children(term, parts)

    def _slots(self, variables: Sequence[Term]) -> list[str]:
        """Those of all the variables, or none."""
        known = {_key(slot): slot for slot in self.shapes}
        found = [known.get(_key(one.name), "") if isinstance(one, Symbol) else "" for one in variables]
        return found if all(found) and len({*found}) == len(found) else []

    def _log(self, term: Term) -> Term:
        return apply("logb", term, self.base) if self.base else apply("log", term)

    def _mean(self, slots: Sequence[str], taken: frozenset[Symbol], body: Callable[[_Values], Term]) -> Term:
        return self._summed(slots, taken, lambda values: self._density(self.law, values) * body(values))

    def _summed(self, slots: Sequence[str], taken: frozenset[Symbol], body: Callable[[_Values], Term]) -> Term:
        indices = {slot: apart(Symbol(f"k_{{{slot}}}", kind=Kind.INTEGER), taken) for slot in slots}
        sets = {
            slot: Symbol(rf"\mathcal{{V}}_{{{slot}}}", self.shapes[slot], role=Role.FAMILY, opaque=True)
            for slot in slots
        }
        total = body({slot: apply("member", sets[slot], indices[slot]) for slot in slots})
        for slot in reversed(slots):
            total = bind("sum", indices[slot], total, 1, Symbol(rf"\left|{sets[slot].name}\right|", kind=Kind.NATURAL))
        return total

    def _density(self, name: str, values: _Values, parameters: Sequence[Term] = ()) -> Term:
        """A marginal of weights that are not negative. Each set of variables that stay fixed has its own."""
        fixed = sorted(values.keys() - self.shapes.keys())
        weight = Symbol(f"[{name} {' '.join(fixed)}]", role=Role.FUNCTION, opaque=True)
        taken = frozenset().union(*(term.free for term in (*values.values(), *parameters)))

        def marginal(known: _Values) -> Term:
            def joint(others: _Values) -> Term:
                return (
                    apply("call", weight, *({**known, **others}[slot] for slot in (*fixed, *self.shapes)), *parameters)
                    ** 2
                )

            return self._summed([slot for slot in self.shapes if slot not in known], taken, joint)

        return marginal(values) if fixed else marginal(values) / marginal({})


def _at(binder: Bind, old: Term, new: Term) -> Term:
    """The body, with another term for the values that the binder goes through."""
    own: dict[Symbol, Term] = {binder.variable: Symbol("#", binder.variable.shape, binder.variable.kind)}
    old = substitute(old, own)
    return rewrite(substitute(binder.body, own), lambda part: new if part == old else part)
