"""The one simplifier that every method and theory shares."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction

from verify.evidence.proof import Proof
from verify.provers.work import Work
from verify.terms import Bind, Symbol, Term


class Simplifier:
    """Canonical forms and side conditions under some facts. An answer of False only means "not shown".

    Any call may raise `Exhausted`.
    """

    def __init__(self, facts: Iterable[Term] = (), quick: bool = False) -> None:
        self.facts = tuple(facts)  # as written, with conjunctions split; a fact for every index stays a `forall`
        self.quick = quick
        self.work = Work(10_000, quick)
        self.memo: dict[object, object] = {}  # for a theory's own caches, which are valid under these facts alone

    def simplify(self, term: Term) -> Term:
        """A canonical term that is defined, and equal to `term`, wherever `term` is defined.

        A scalar comes back as a number, an atom, or `add`, `mul`, `div` and whole `pow` over atoms, with no `neg`.
        Take it apart with `summands`, `factors` and `coefficients` rather than by its layout.
        A relation comes back with simplified sides, or as TRUE or FALSE if that is cheap to see.
        """
        raise NotImplementedError

    def is_zero(self, term: Term) -> bool:
        """Whether a term of any shape is 0 wherever it is defined. Stronger than `simplify(term) == ZERO`."""
        raise NotImplementedError

    def holds(self, relation: Term) -> bool:
        """Whether a formula is true wherever it is defined. Cheap signs come first, then z3 unless `quick`."""
        raise NotImplementedError

    def is_nonzero(self, term: Term) -> bool:
        """Whether a scalar is nonzero wherever it is defined: what a rule must ask before it divides."""
        raise NotImplementedError

    def signs(self, term: Term) -> frozenset[int]:
        """Which of -1, 0 and 1 the sign of a real scalar may be, by cheap reasoning alone."""
        raise NotImplementedError

    def number(self, term: Term) -> Fraction | None:
        """The value, if the term simplifies to a rational number."""
        raise NotImplementedError

    def assuming(self, *facts: Term) -> Simplifier:
        """With more facts and the same budget. A random fact must hold almost surely."""
        raise NotImplementedError

    def in_case(self, *conditions: Term) -> Simplifier:
        """With facts that hold at the outcome in hand only: they are forgotten inside an expectation."""
        raise NotImplementedError

    def inside(self, binder: Bind) -> Simplifier:
        """For the body of a binder: facts about an outer namesake of its variable go, and its range comes in."""
        raise NotImplementedError

    def fresh(self, like: Symbol, *avoid: Term) -> Symbol:
        """A symbol of the same sort that neither the facts nor `avoid` have free."""
        raise NotImplementedError

    def summands(self, term: Term, depends: Callable[[Term], bool]) -> list[tuple[Term, Term]]:
        """A scalar as a sum of coefficient × rest, with distinct rests, and all simplified.

        `depends` is asked of atoms. No coefficient has an atom that depends; a rest is ONE, or a product of such atoms
        over the factors of the denominator that depend. Each part is defined wherever `term` is.
        """
        raise NotImplementedError

    def factors(self, term: Term) -> list[tuple[Term, int]]:
        """A scalar as a product of whole powers: a number first, unless it is 1, then irreducible polynomials."""
        raise NotImplementedError

    def fraction(self, term: Term) -> tuple[Term, Term]:
        """The numerator and denominator of a scalar, in lowest terms."""
        raise NotImplementedError

    def coefficients(self, term: Term, atom: Term) -> list[Term] | None:
        """A scalar as a polynomial in a symbol or atom, constant term first; None if `atom` also occurs otherwise."""
        raise NotImplementedError

    def atoms(self, term: Term) -> list[Term]:
        """The atoms that the simplified scalar is a rational function of."""
        raise NotImplementedError

    def spend(self, units: int = 1) -> None:
        self.work.spend(units)

    def uses(self, lemma: str) -> None:
        """Note a classical fact that the proof rests on."""
        self.work.lemmas[lemma] = None

    def trusts(self, solver: str) -> None:
        self.work.solvers[solver] = None
