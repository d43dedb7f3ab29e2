"""What a convention looks at, and the other reading that it may propose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from verify.elaborate.context import Context
from verify.elaborate.equations import Equation
from verify.operators import latex
from verify.syntax.steps import Step
from verify.terms import Basis, Given, Number, Symbol, Term


@dataclass(frozen=True)
class Subject:
    step: Step
    claim: Term
    context: Context
    facts: Sequence[Term] = ()  # those that the text gives
    equations: Sequence[Equation] = ()
    arbitrary: frozenset[str] = frozenset()  # the names that the text says may take any value

    @cached_property
    def _bounded(self) -> set[Term]:
        cases = [part for fact in self.facts for part in (fact.children if fact.op == "or" else (fact,))]
        cases = [case for case in cases if not case.op.endswith(("distributed", "iid"))]
        # On a page, the ε of "ε ≤ 1" is still as positive as ever.
        capped = [case for case in cases if case.op in ("le", "lt") and not self.context.stated]
        capped = [case for case in capped if isinstance(cap := case.children[1], Number) and cap.value > 0]
        return {side for case in cases if case not in capped for side in case.children}

    def is_spoken_for(self, name: Term) -> bool:
        """Whether the text has given a letter, or a member of a family, a range of its own."""
        symbol = name if isinstance(name, Symbol) else name.children[0]
        return name in self._bounded or (isinstance(symbol, Symbol) and symbol.name in self.arbitrary)


@dataclass(frozen=True)
class Variant:
    """Another reading: with more hypotheses, with each term changed, or of a step that is spelled otherwise."""

    givens: tuple[Given, ...]
    change: Callable[[Term], Term] | None = None
    step: Step | None = None
    is_decidable: bool = True
    is_model: bool = False  # it is only one case of the step, so it can test that and no more


def together(variants: Sequence[Variant]) -> Variant:
    def change(term: Term) -> Term:
        for variant in variants:
            term = variant.change(term) if variant.change else term
        return term

    changing = (variant for variant in variants if variant.change)
    givens = tuple(given for variant in changing for given in variant.givens)
    return Variant(givens, change, is_model=any(variant.is_model for variant in variants))


def guessed(fact: Term) -> Given:
    return Given(latex(fact), Basis.GUESSED, (fact,))


def worded(text: str) -> tuple[Given]:
    return (Given(text, Basis.GUESSED),)
