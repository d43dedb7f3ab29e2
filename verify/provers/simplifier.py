"""The simplifier as the rules see it. They call it and it calls them, so `assembly` joins the two."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, Self

from quicktions import Fraction

from verify.operators import is_infinite, is_random
from verify.provers.algebra.intervals import Interval
from verify.provers.algebra.polynomials import Atom, Poly, factorise
from verify.provers.algebra.ratios import Ratio, poly_term
from verify.provers.algebra.scopes import approach, has_name, limits_of, within
from verify.provers.work import FULL_WORK, QUICK_WORK, Work
from verify.terms import INFINITY, Bind, Symbol, Term, children, fresh, op_of

Rule = Callable[[Term, "Simplifier"], Term | None]
Bounds = Callable[[Term, "Simplifier"], Iterable[Term]]
Test = Callable[[Term, "Simplifier"], bool]


@dataclass(frozen=True)
class Theory:
    """What a subject knows, by operator. The key "" stands for a symbol.

    A rule returns a term that is defined, and equal to its input, wherever the input is defined and the simplifier's
    facts hold. That term is simplified in turn. To leave the input as it is, a rule returns None. An early rule that
    returns its input declares it final, children and all.
    """

    early: Mapping[str, Rule] = field(default_factory=dict)  # see a node as written, before its children are simplified
    rules: Mapping[str, Rule] = field(default_factory=dict)  # see a node whose children are simplified
    bounds: Mapping[str, Bounds] = field(default_factory=dict)  # relations that a scalar atom meets, as `atom >= 0`
    zero_tests: Sequence[Test] = ()  # given a simplified term of any shape that is not plainly 0
    deciders: Sequence[Test] = ()  # given a relation that is not between scalars, or one that signs did not settle


class Signer(Protocol):
    """The signs and ranges of polynomials."""

    simplifier: Simplifier

    def is_real(self, poly: Poly) -> bool: ...
    def is_nonzero(self, poly: Poly) -> bool: ...
    def signs(self, poly: Poly) -> frozenset[int]: ...
    def of_ratio(self, ratio: Ratio) -> frozenset[int]: ...
    def range(self, poly: Poly) -> Interval: ...
    def range_of_ratio(self, ratio: Ratio) -> Interval: ...
    def atom_range(self, atom: Atom) -> Interval: ...
    def own_facts(self, atom: Atom) -> list[Term]: ...
    def bounds(self, atom: Atom) -> list[Term]: ...
    def forget(self) -> None: ...


class Knowledge(ABC):
    """It only grows, and all of it follows from the simplifier's facts."""

    def __init__(self, simplifier: Simplifier) -> None:
        self.simplifier = simplifier
        self.is_absurd = False
        self.values: dict[Term, Term] = {}  # atoms that an equation eliminates
        self.powers: dict[Term, tuple[int, dict[int, Fraction]]] = {}  # atom^degree, by its lower coefficients
        self.equations: dict[Term, Poly] = {}  # the other polynomials that vanish, by their fact
        self.ranges: dict[Poly, Interval] = {}
        self.nonzero: dict[Poly, None] = {}
        self.integers: dict[Poly, None] = {}
        self.formulas: dict[Term, None] = {}  # disjunctions, and whatever else has no table
        self.universals: list[Bind] = []
        self.inverted: set[Term] = set()  # facts that have been rearranged once, which is enough

    @abstractmethod
    def copy_for(self, simplifier: Simplifier) -> Self: ...

    @abstractmethod
    def learn(self, facts: Iterable[Term]) -> None: ...

    @abstractmethod
    def meet(self, node: Term) -> None:
        """Bring in what the facts for every index say about an entry, a member or a call."""

    @abstractmethod
    def substitute(self, atom: Atom, value: Term) -> None:
        """Eliminate an atom, and restate what was known of it."""


class Simplifier(ABC):
    """Canonical forms and side conditions under some facts. An answer of False only means "not shown".

    Any call may raise `Exhausted`.
    """

    signer: Signer

    def __init__(self, facts: Iterable[Term] = (), quick: bool = False, parent: Simplifier | None = None) -> None:
        self.quick = quick
        self.parent = parent
        self.work: Work = parent.work if parent else Work(QUICK_WORK if quick else FULL_WORK, quick)
        self.added = tuple(dict.fromkeys(_conjuncts(facts)))
        # As written, with conjunctions split. A fact for every index stays a `forall`.
        self.facts: tuple[Term, ...] = (*(parent.facts if parent else ()), *self.added)
        self.pointwise: frozenset[Term] = parent.pointwise if parent else frozenset()
        self.own_theories: tuple[Theory, ...] = parent.own_theories if parent else ()
        self.memo: dict[object, object] = {}  # for a theory's own caches, which are valid under these facts alone
        self._factors: dict[Poly, tuple[Fraction, list[tuple[Poly, int]]]] = {}
        self._children: dict[object, Simplifier] = {}

    @abstractmethod
    def simplify(self, term: Term) -> Term:
        """A canonical term that is defined, and equal to `term`, wherever `term` is defined.

        A scalar comes back as a number, an atom, or `add`, `mul`, `div` and whole `pow` over atoms, with no `neg`.
        Take it apart with `summands`, `factors` and `coefficients` rather than by its layout.
        A relation comes back with simplified sides, or as TRUE or FALSE if that is cheap to see.
        """

    @abstractmethod
    def is_zero(self, term: Term) -> bool:
        """Whether a term of any shape is 0 wherever it is defined. Stronger than `simplify(term) == ZERO`."""

    @abstractmethod
    def holds(self, relation: Term) -> bool:
        """Whether a formula is true wherever it is defined. Cheap signs come first, then z3 unless `quick`."""

    def is_nonzero(self, term: Term) -> bool:
        """Whether a scalar is nonzero wherever it is defined: what a rule must ask before it divides."""
        return self.signer.is_nonzero(self.ratio(term).top)

    @abstractmethod
    def is_integer(self, term: Term) -> bool: ...

    def signs(self, term: Term) -> frozenset[int]:
        """Which of -1, 0 and 1 the sign of a real scalar may be, by cheap reasoning alone."""
        return self.signer.of_ratio(self.ratio(term))

    def range(self, term: Term) -> Interval:
        """An interval that holds a real scalar, by cheap reasoning alone."""
        return self.signer.range_of_ratio(self.ratio(term))

    def number(self, term: Term) -> Fraction | None:
        """The value, if the term simplifies to a rational number."""
        return self.ratio(term).number

    def in_order(self, first: Term, second: Term) -> tuple[Term, Term] | None:
        """Two limits, which may be infinite, with the lesser first, if it is known which that is."""
        if is_infinite(first) or is_infinite(second):
            return (second, first) if first == INFINITY or second == -INFINITY else (first, second)
        signs = self.signs(second - first)
        return (first, second) if -1 not in signs else (second, first) if 1 not in signs else None

    def assuming(self, *facts: Term) -> Simplifier:
        """With more facts and the same budget. A random fact must hold almost surely."""
        return self._child(facts, is_pointwise=False)

    def in_case(self, *conditions: Term) -> Simplifier:
        """With facts that hold at the outcome in hand only: they are forgotten inside an expectation."""
        return self._child(conditions, is_pointwise=True)

    def surely(self) -> Simplifier:
        """With only the facts that hold almost surely."""
        return self._without(self.pointwise.__contains__) if self.pointwise else self

    def without(self, facts: Container[Term]) -> Simplifier:
        return self._without(facts.__contains__)

    def forgetting(self, variable: Symbol) -> Simplifier:
        """Without the facts about any symbol of that name."""
        return self._without(lambda fact: has_name(fact, variable))

    def inside(self, binder: Bind) -> Simplifier:
        """For the body of a binder: facts about an outer namesake of its variable go, and its range comes in."""
        variable, limits = binder.variable, limits_of(binder)
        outer = self.forgetting(variable)
        if len(limits) != 2 or any(has_name(limit, variable) for limit in limits):
            return outer
        if binder.op == "limit":
            return outer.in_case(*approach(binder))
        ends = self.in_order(*limits) if binder.op == "integral" else limits
        return outer.in_case(*within(variable, *ends)) if ends else outer

    def knowing(self, theory: Theory) -> Simplifier:
        """With more rules for scalars, which come before the usual ones."""
        if theory in self.own_theories:
            return self
        if id(theory) not in self._children:
            child = type(self)((), self.quick, self)
            child.own_theories = (theory, *self.own_theories)
            self._children[id(theory)] = child
        return self._children[id(theory)]

    @abstractmethod
    def instances(self, term: Term) -> list[Term]:
        """What the facts for every index say at the indices of a simplified `entry`, `member` or `call`."""

    def fresh(self, like: Symbol, *avoid: Term) -> Symbol:
        """A symbol of the same sort that neither the facts nor `avoid` have free."""
        return fresh(like, frozenset().union(*(term.free for term in (*self.facts, *avoid))))

    @abstractmethod
    def summands(self, term: Term, depends: Callable[[Term], bool]) -> list[tuple[Term, Term]]:
        """A scalar as a sum of coefficient × rest, with distinct rests, and all simplified.

        `depends` is asked of atoms. No coefficient has an atom that depends; a rest is ONE, or a product of such atoms
        over the factors of the denominator that depend. Each part is defined wherever `term` is.
        """

    @abstractmethod
    def factors(self, term: Term) -> list[tuple[Term, int]]:
        """A scalar as a product of whole powers: a number first, unless it is 1, then irreducible polynomials."""

    def fraction(self, term: Term) -> tuple[Term, Term]:
        """The numerator and denominator of a scalar, in lowest terms."""
        top, bottom = self.ratio(term).cleared()
        return poly_term(top), poly_term(bottom)

    @abstractmethod
    def coefficients(self, term: Term, atom: Term) -> list[Term] | None:
        """A scalar as a polynomial in a symbol or atom, constant term first; None if `atom` also occurs otherwise."""

    @abstractmethod
    def atoms(self, term: Term) -> list[Term]:
        """The atoms that the simplified scalar is a rational function of."""

    def spend(self, units: int = 1) -> None:
        self.work.spend(units)

    def uses(self, lemma: str) -> None:
        """Note a classical fact that the proof rests on."""
        self.work.lemmas[lemma] = None

    def trusts(self, solver: str) -> None:
        self.work.solvers[solver] = None

    @abstractmethod
    def follows(self, formula: Term) -> bool:
        """Whether z3 shows a simplified formula, on the small budget of a side condition."""

    # What follows is for the scalar algebra, which works on polynomials rather than terms.

    @property
    @abstractmethod
    def knowledge(self) -> Knowledge: ...

    @property
    @abstractmethod
    def spoken_for(self) -> frozenset[Symbol]:
        """The symbols of the facts that other theories read as written, which are best not eliminated."""

    @cached_property
    def tied(self) -> frozenset[Symbol]:
        """The symbols that facts may pin down. A quick attempt takes an inequality to leave room."""
        loose = ("lt", "gt", "ne", *(("le", "ge") if self.quick else ()))
        return frozenset().union(*(fact.free for fact in self.facts if op_of(fact) not in loose))

    def outermost(self, term: Term) -> Simplifier:
        """The first ancestor that knows as much about a term, and so may have simplified it already."""
        owner = self
        while owner.parent and owner.added and term.free.isdisjoint(owner._affected):
            owner = owner.parent
        return owner

    @cached_property
    def _affected(self) -> frozenset[Symbol]:
        """The symbols of the added facts, and those that other facts link to them."""
        symbols = frozenset().union(*(fact.free for fact in self.added))
        while (wider := symbols.union(*(fact.free for fact in self.facts if fact.free & symbols))) != symbols:
            symbols = wider
        return symbols

    @abstractmethod
    def form(self, term: Term) -> Ratio | Term:
        """A scalar is a ratio, unless it is a formula."""

    @abstractmethod
    def ratio(self, term: Term) -> Ratio: ...

    def factorise(self, poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
        if poly not in self._factors:
            self.spend(1 + len(poly) // 2)
            self._factors[poly] = factorise(poly)
        return self._factors[poly]

    @abstractmethod
    def theories(self, term: Term) -> dict[str, Theory]: ...

    @abstractmethod
    def mark(self) -> tuple[int, int]: ...

    @abstractmethod
    def forget(self, mark: tuple[int, int]) -> None:
        """Drop the forms and scopes that were made since `mark`, with less knowledge than there is now."""

    def _child(self, facts: Iterable[Term], is_pointwise: bool) -> Simplifier:
        new = tuple(fact for fact in _conjuncts(facts) if fact not in self.facts)
        if not new:
            return self
        if (new, is_pointwise) not in self._children:
            self.spend(1 + len(self.facts) // 8)
            child = self._children[new, is_pointwise] = type(self)(new, self.quick, self)
            child.pointwise |= {fact for fact in new if is_pointwise and is_random(fact)}
        return self._children[new, is_pointwise]

    def _without(self, is_dropped: Callable[[Term], bool]) -> Simplifier:
        if not any(map(is_dropped, self.facts)):
            return self
        kept = tuple(fact for fact in self.added if not is_dropped(fact))
        if self.parent is None:
            if kept not in self._children:
                root = self._children[kept] = type(self)(kept, self.quick)
                root.work = self.work
            return self._children[kept]
        outer = self.parent._without(is_dropped)
        for theory in reversed(self.own_theories):
            outer = outer.knowing(theory)
        return outer._child(kept, is_pointwise=not self.pointwise.isdisjoint(kept))


def _conjuncts(facts: Iterable[Term]) -> Iterator[Term]:
    for fact in facts:
        yield from _conjuncts(children(fact)) if op_of(fact) == "and" else [fact]
