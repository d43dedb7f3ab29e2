"""An inequality as one between elementary functions of real variables, which is a stronger claim."""

from collections.abc import Sequence

from verify.operators import is_scalar
from verify.provers.inequalities.classical import classical_bounds
from verify.provers.inequalities.region import ELEMENTARY, PIECEWISE
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Kind, Number, Symbol, Term, apply, children, op_of, with_children

_LOGIC = ("eq", "ne", "lt", "le", "gt", "ge", "and", "or", "not", "implies", "iff")
_SIGNS = {frozenset({1}): "gt", frozenset({0, 1}): "ge", frozenset({-1}): "lt", frozenset({-1, 0}): "le"}


def over_real_variables(
    sides: Sequence[Term], simplifier: Simplifier
) -> tuple[list[Term], tuple[Term, ...], list[str]]:
    """The sides, the facts about their variables, and the names of the classical bounds among those."""
    names: dict[Term, Symbol] = {}
    facts: list[Term] = []
    lemmas: list[str] = []

    def is_kept(term: Term) -> bool:
        return op_of(term) in (*ELEMENTARY, *PIECEWISE, *_LOGIC) and all(map(is_scalar, getattr(term, "args", ())))

    def opened(term: Term) -> Term:
        if isinstance(term, Number):
            return term
        if isinstance(term, Apply) and is_kept(term):
            return with_children(term, map(opened, term.args))
        return variable(term)

    def variable(written: Term) -> Term:
        term = written if isinstance(written, Symbol) else simplifier.simplify(written)
        if isinstance(term, Number) or is_kept(term):
            return opened(term)
        if term not in names:
            x = names[term] = Symbol(rf"\xi_{{{len(names)}}}")
            if isinstance(term, Symbol) and term.kind is Kind.NATURAL:
                facts.append(apply("ge", x, 1))
            elif order := _SIGNS.get(simplifier.signs(term)):
                facts.append(apply(order, x, 0))
            for name, bound in classical_bounds(written if op_of(written) == "factorial" else term, simplifier):
                lemmas.append(name)
                facts.append(opened(bound))
        return names[term]

    def brings_atoms(term: Term) -> bool:
        """A fact about a sum or a factorial that the sides do not have would only add variables."""
        if is_kept(term):
            return any(map(brings_atoms, children(term)))
        if not op_of(term):
            return False
        simple = simplifier.simplify(term)
        return simple not in names and (not is_kept(simple) or brings_atoms(simple)) and bool(op_of(simple))

    opened_sides = [opened(side) for side in sides]
    for fact in simplifier.facts:
        if isinstance(fact, Apply) and fact.op in _LOGIC and fact.free and is_kept(fact) and not brings_atoms(fact):
            facts.append(opened(_between_integers(fact, simplifier)))
    return opened_sides, tuple(facts), list(dict.fromkeys(lemmas))


def _between_integers(fact: Apply, simplifier: Simplifier) -> Term:
    """What k < n says would be lost over the reals."""
    if fact.op in ("lt", "gt") and all(map(simplifier.is_integer, fact.args)):
        low, high = fact.args if fact.op == "lt" else fact.args[::-1]
        return apply("le", low + 1, high)
    return fact
