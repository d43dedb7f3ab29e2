"""The one simplifier that every method and theory shares, put together from its parts."""

from collections.abc import Callable, Iterable
from functools import cached_property

from verify.provers import deciding, zero
from verify.provers.algebra import parts
from verify.provers.algebra.facts import Learner, is_scalar_relation
from verify.provers.algebra.indices import instances
from verify.provers.algebra.integrality import is_integer
from verify.provers.algebra.normal import Form, Normaliser, term_of
from verify.provers.algebra.ratios import Ratio
from verify.provers.algebra.signs import PolySigner
from verify.provers.scalars import SCALARS
from verify.provers.simplifier import Knowledge, Simplifier, Theory
from verify.provers.theory import theories, woken
from verify.terms import Symbol, Term


class StandardSimplifier(Simplifier):
    def __init__(self, facts: Iterable[Term] = (), quick: bool = False, parent: Simplifier | None = None) -> None:
        super().__init__(facts, quick, parent)
        self.own_theories = self.own_theories or (SCALARS,)
        self.signer = PolySigner(self)
        self.normaliser = Normaliser(self)
        self._knowledge: Knowledge | None = None
        self._awake: frozenset[str] = frozenset().union(*map(woken, self.facts))

    def form(self, term: Term) -> Form:
        return self.normaliser.form(term)

    def follows(self, formula: Term) -> bool:
        if self.quick:
            return False
        from verify.provers.arithmetic import follows

        return follows(formula, self, is_side_condition=True)

    def simplify(self, term: Term) -> Term:
        return term_of(self.normaliser.form(term))

    def is_zero(self, term: Term) -> bool:
        return zero.is_zero(term, self)

    def holds(self, relation: Term) -> bool:
        return deciding.holds(relation, self)

    def is_integer(self, term: Term) -> bool:
        return is_integer(self.ratio(term), self)

    def instances(self, term: Term) -> list[Term]:
        return instances(term, self)

    def summands(self, term: Term, depends: Callable[[Term], bool]) -> list[tuple[Term, Term]]:
        return parts.summands(self.ratio(term), depends, self)

    def factors(self, term: Term) -> list[tuple[Term, int]]:
        return parts.factors(self.ratio(term), self)

    def coefficients(self, term: Term, atom: Term) -> list[Term] | None:
        return parts.coefficients(self.ratio(term), atom)

    def atoms(self, term: Term) -> list[Term]:
        return parts.atoms(self.ratio(term))

    @property
    def knowledge(self) -> Knowledge:
        if self._knowledge is None:
            self._knowledge = self.parent.knowledge.copy_for(self) if self.parent else Learner(self)
            self._knowledge.learn(self.added)
        return self._knowledge

    @cached_property
    def spoken_for(self) -> frozenset[Symbol]:
        return frozenset().union(*(fact.free for fact in self.facts if not is_scalar_relation(fact) and woken(fact)))

    def ratio(self, term: Term) -> Ratio:
        return self.normaliser.ratio(term)

    def theories(self, term: Term) -> dict[str, Theory]:
        return theories(self._awake | woken(term))

    def mark(self) -> tuple[int, int]:
        return len(self.normaliser.done), len(self._children)

    def forget(self, mark: tuple[int, int]) -> None:
        while len(self.normaliser.done) > mark[0]:
            self.normaliser.done.popitem()
        while len(self._children) > mark[1]:
            self._children.popitem()
        self._factors.clear()
        self.signer.forget()
