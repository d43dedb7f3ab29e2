"""Takes a goal apart, cites what may help, and splits cases until arithmetic closes each branch."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from verify.kernel import (
    Assume,
    Cases,
    Cite,
    Contradiction,
    Derivation,
    Hypothesis,
    Induction,
    Rejected,
    Rule,
    Sequent,
    Split,
    Weaken,
)
from verify.kernel.certificates import gap_of
from verify.kernel.facts import sure_parts
from verify.kernel.field import Spent
from verify.kernel.forms import alike, conjuncts
from verify.kernel.lemmas import LEMMAS
from verify.kernel.polynomials import Poly, atoms_of, term_of
from verify.kernel.signs import ALLOWED, REAL
from verify.provers.certificates.citations import instances, reductions
from verify.provers.certificates.combinations import BY_WORDS, Combiner
from verify.sorts import is_random, is_scalar
from verify.terms import FALSE, Kind, Term, mentions, size_of

Search = Callable[[Sequent], Derivation | None]
_LARGEST_SPLIT = 120


def certified(goal: Sequent, work: int) -> Derivation | None:
    """`work` is in the normaliser's units, for all the goals together."""
    with suppress(Spent, RecursionError):
        return _Tableau(work).proof(goal)
    return None


def _by(rule: Rule, goal: Sequent, first: Search, others: Search | None = None) -> Derivation | None:
    """The other premises go first, since they are side conditions."""
    try:
        premises = rule.premises(goal)
    except Rejected:
        return None
    proofs: list[Derivation] = []
    for premise in (*premises[1:], premises[0]):
        if (proof := (others or first if len(proofs) < len(premises) - 1 else first)(premise)) is None:
            return None
        proofs.append(proof)
    return Derivation(rule, (proofs[-1], *proofs[:-1]))


class _Tableau:
    def __init__(self, work: int) -> None:
        self._work = [work]
        self._lemmas: Collection[str] = BY_WORDS

    def proof(self, goal: Sequent) -> Derivation | None:
        if goal.claim.op in ("and", "iff", "implies") and not is_random(goal.claim):
            return _by(Assume() if goal.claim.op == "implies" else Split(), goal, self.proof)
        ways = (self._plain, self._by_entries, self._citing, self._reduced, self._by_cases, self._by_induction)
        return next(filter(None, (way(goal) for way in ways)), None)

    def _combiner(self, goal: Sequent) -> Combiner:
        return Combiner(goal, self._lemmas, self._work)

    def _plain(self, goal: Sequent) -> Derivation | None:
        if any(alike(goal.claim, other) for other in goal.hypotheses):
            return Derivation(Hypothesis())
        with suppress(Rejected):
            return self._combiner(goal).proof()
        return None

    def _by_entries(self, goal: Sequent) -> Derivation | None:
        if self._lemmas is LEMMAS or not mentions(goal.claim, "entry", "vstack", "hstack", "det"):
            return None
        self._lemmas = LEMMAS
        try:
            return self._plain(goal)
        finally:
            self._lemmas = BY_WORDS

    def _citing(self, goal: Sequent) -> Derivation | None:
        """All that is known by the hypotheses, with the instances of one more lemma; and then without the idle ones."""
        found = instances(goal)
        known = [cite for name, cites in found.items() for cite in cites if _rests_on_a_fact(name)]
        others = [cites for name, cites in found.items() if not _rests_on_a_fact(name)]
        for cites in ([*known, *more] for more in ([], *others, *[[*chain(*others)]] * (len(others) > 1))):
            if cites and (proof := self._with(cites, goal)):
                for cite in [*cites] if len(cites) > 1 else ():
                    if shorter := self._with(fewer := [other for other in cites if other != cite], goal):
                        proof, cites = shorter, fewer
                return proof
        return None

    def _with(self, cites: Sequence[Cite], goal: Sequent) -> Derivation | None:
        """One whose premises are not shown is left out."""
        if not cites:
            return self._plain(goal)
        try:
            extended, *needs = cites[0].premises(goal)
        except Rejected:
            return self._with(cites[1:], goal)
        shown = [*filter(None, map(self._plain, needs))]
        if len(shown) < len(needs):
            return self._with(cites[1:], goal)
        return (proof := self._with(cites[1:], extended)) and Derivation(cites[0], (proof, *shown))

    def _reduced(self, goal: Sequent) -> Derivation | None:
        def premise(goal: Sequent) -> Derivation | None:
            return self._plain(goal) or self._by_entries(goal) or self._by_cases(goal)

        return next(filter(None, (_by(cite, goal, self._plain, premise) for cite in reductions(goal))), None)

    def _by_induction(self, goal: Sequent) -> Derivation | None:
        def step(goal: Sequent) -> Derivation | None:
            return self._plain(goal) or self._with(instances(goal).get("last term", []), goal)

        ends = (part.children[-1] for part in sure_parts(goal) if part.op == "sum")
        for n in sorted({n for end in ends for n in end.free if n.kind is Kind.NATURAL}, key=hash)[:1]:
            dropped = tuple(fact for fact in goal.hypotheses if n in fact.free)
            return _by(Weaken(dropped), goal, lambda rest, n=n: _by(Induction(n), rest, step))  # type: ignore[misc]
        return None

    def _by_cases(self, goal: Sequent) -> Derivation | None:
        is_apt = goal.claim.op in ("or", "not") or (goal.claim.op in ALLOWED and is_scalar(goal.claim.children[0]))
        if goal.claim != FALSE and (not is_apt or size_of(goal.claim) > _LARGEST_SPLIT):
            return None
        return _by(Contradiction(), goal, self._absurd)

    def _absurd(self, goal: Sequent) -> Derivation | None:
        try:
            combiner = self._combiner(goal)
            if proof := combiner.proof():
                return proof
            values = [*_undecided(combiner)]
        except Rejected:
            return None
        facts = [part for fact in goal.hypotheses for part in conjuncts(fact)]
        for fact in (one for one in facts if one.op == "or"):
            if not any({*conjuncts(case)} <= {*facts} for case in fact.children):
                return _by(Cases(fact), goal, self._absurd)
        for cite in (Cite("trichotomy", (value,)) for value in values):
            with suppress(Rejected):
                if cite.premises(goal)[0] != goal:
                    return _by(cite, goal, self._absurd, self._plain)
        return None


def _rests_on_a_fact(name: str) -> bool:
    return any(premise.op not in ALLOWED for premise in LEMMAS[name].premises)


def _undecided(combiner: Combiner) -> Iterator[Term]:
    """Values whose signs would tell: those under absolute values and conditions, and then the factors of the facts."""
    scope, stated = combiner.scope, [part for fact in combiner.goal.hypotheses[::-1] for part in conjuncts(fact)]
    gaps = [combiner.gaps[fact] for fact in stated if combiner.gaps.get(fact)]
    tests = (part for part in sure_parts(combiner.goal) if part.op in ("indicator", "cases"))
    conditions = (one for part in tests for one in conjuncts(part.children[part.op == "cases"]) if one.op in ALLOWED)
    values: list[Poly] = [scope.normal(gap_of(one)) for one in conditions if is_scalar(one.children[0])]
    for atom in sorted({atom for gap in gaps for atom in atoms_of(gap)}, key=lambda one: (size_of(one), hash(one))):
        if atom.op == "abs":
            values.append(scope.normal(atom.children[0]))
        elif atom.op in ("add", "pow"):
            values.append(scope.normal(atom.children[0] if atom.op == "pow" else atom))
    for poly in filter(None, (*values, *gaps)):
        for base in (base for base, _ in scope.factors(poly)):
            signs = scope.signs(value := scope.normal(base))
            if len(signs) > 1 and signs <= REAL and not is_random(base):
                yield term_of(value)
