"""The rules of logic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.kernel.forms import alike, conjuncts, negated, parts_of
from verify.kernel.sequents import Rule, Sequent, require
from verify.sorts import (
    AVERAGES,
    domain_of,
    is_infinite,
    is_random,
    is_scalar,
    kind_of,
    loose_shape,
    same_shape,
    solving_conditions,
)
from verify.terms import FALSE, ONE, ZERO, Bind, Kind, Role, Symbol, Term, apart, apply, substitute, subterms

_CHAINS = ({"eq"}, {"eq", "le", "lt"}, {"eq", "ge", "gt"})
_OF_LAWS = ("conditional", "distributed", "iid", "independent", "mutual", "law_of")


@dataclass(frozen=True)
class Hypothesis(Rule):
    def premises(self, goal: Sequent) -> list[Sequent]:
        require(any(alike(goal.claim, other) for other in goal.hypotheses), "the claim is no hypothesis")
        return []


@dataclass(frozen=True)
class Weaken(Rule):
    """Do without some hypotheses."""

    dropped: tuple[Term, ...]

    def premises(self, goal: Sequent) -> list[Sequent]:
        return [Sequent(tuple(other for other in goal.hypotheses if other not in self.dropped), goal.claim)]


@dataclass(frozen=True)
class Assume(Rule):
    """Take the premise of an implication as a hypothesis."""

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(goal.claim.op == "implies" and not is_random(goal.claim), "it is no implication between sure relations")
        premise, conclusion = goal.claim.children
        return [goal.asking(conclusion, premise), *map(goal.asking, solving_conditions(goal.claim))]


@dataclass(frozen=True)
class Split(Rule):
    """Show each part of a conjunction, or each direction of an equivalence."""

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(goal.claim.op in ("and", "iff"), "it has no parts")
        parts = goal.claim.children
        directions = (apply("implies", *parts[::step]) for step in (1, -1))
        return [*map(goal.asking, parts if goal.claim.op == "and" else directions)]


@dataclass(frozen=True)
class Contradiction(Rule):
    """Suppose that the claim fails. A random one could fail at some outcomes only."""

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(not is_random(goal.claim) and goal.claim.op not in ("iff", "implies"), "it has no plain negation")
        return [goal.asking(FALSE, negated(goal.claim))]


@dataclass(frozen=True)
class Instantiate(Rule):
    """Use a hypothesis for all values at some of them, which must lie in its range."""

    hypothesis: Term
    values: tuple[Term, ...]

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(self.hypothesis in goal.hypotheses, "it instantiates what is no hypothesis")
        fact, bounds = instance(self.hypothesis, self.values)
        return [goal.asking(goal.claim, fact), *map(goal.asking, bounds)]


@dataclass(frozen=True)
class Detach(Rule):
    """Use the conclusion of an implication, whose premises have to be shown."""

    hypothesis: Term

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(self.hypothesis in goal.hypotheses and self.hypothesis.op == "implies", "no hypothesis implies that")
        require(not is_random(self.hypothesis), "it is no implication between sure relations")
        premise, conclusion = self.hypothesis.children
        rest = Sequent(tuple(other for other in goal.hypotheses if other != self.hypothesis), goal.claim)
        return [rest.asking(goal.claim, conclusion), *map(rest.asking, parts_of(premise, "and"))]


def instance(hypothesis: Term, values: Sequence[Term]) -> tuple[Term, list[Term]]:
    """The hypothesis at those values of its outer `forall`s, and the bounds that the values must meet."""
    bounds = []
    for value in values:
        require(hypothesis.op == "forall", "the hypothesis is about one value, not all")
        assert isinstance(hypothesis, Bind)
        require(_may_stand_for(hypothesis.variable, value, hypothesis.body), "a value is not of its letter's sort")
        bounds += within(value, hypothesis.args)
        hypothesis = substitute(hypothesis.body, {hypothesis.variable: value})
    return hypothesis, bounds


def within(value: Term, ends: Sequence[Term], relation: str = "le") -> list[Term]:
    pairs = ((ends[0], value), (value, ends[1])) if ends else ()
    return [apply(relation, *pair) for pair in pairs if not any(map(is_infinite, pair))]


def _may_stand_for(variable: Symbol, value: Term, body: Term) -> bool:
    """A constant under an expectation cannot become random, or the expectation would average it too."""
    if variable.role or not same_shape(variable.shape, loose_shape(value)):
        return False
    is_averaged = any(variable in part.free and _is_over_outcomes(part) for part in subterms(body))
    is_of_kind = kind_of(value) is variable.kind or (variable.kind >= Kind.INTEGER and kind_of(value) <= variable.kind)
    return is_of_kind and (variable.random or not is_random(value) or not is_averaged)


def _is_over_outcomes(term: Term) -> bool:
    return bool(term.op) and (term.op in AVERAGES or term.op in _OF_LAWS)


def speaks_of_chance(term: Term) -> bool:
    return any(map(_is_over_outcomes, subterms(term)))


@dataclass(frozen=True)
class Pointwise(Rule):
    """A claim that takes no averages holds of random values if it holds of all values."""

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(not speaks_of_chance(goal.claim), "the claim takes an average")
        fixed: dict[Symbol, Term] = {}
        for symbol in sorted((symbol for symbol in goal.symbols if symbol.random), key=hash):
            sure = replace(symbol, random=False)
            taken = goal.symbols.union(*(value.free for value in fixed.values()))
            fixed[symbol] = apart(sure, taken) if sure in taken else sure
        kept = (substitute(other, fixed) for other in goal.hypotheses if not speaks_of_chance(other))
        return [Sequent(tuple(kept), substitute(goal.claim, fixed))]


@dataclass(frozen=True)
class Transitivity(Rule):
    """Go by way of a middle term, with these two relations."""

    first: str
    middle: Term
    second: str

    def premises(self, goal: Sequent) -> list[Sequent]:
        relation, used = goal.claim.op, {self.first, self.second}
        require(any({relation, *used} <= chain for chain in _CHAINS), "the relations do not chain")
        require(relation in ("le", "ge") or relation in used, "the links are weaker than the claim")
        require(relation != "eq" or used == {"eq"}, "an order does not give an equation")
        parts = {part for term in (goal.claim, *goal.hypotheses) for part in term.children}
        require(self.middle in parts or not any(map(_is_partial, subterms(self.middle))), "the middle may be undefined")
        left, right = goal.claim.children
        return [goal.asking(apply(self.first, left, self.middle)), goal.asking(apply(self.second, self.middle, right))]


@dataclass(frozen=True)
class Cases(Rule):
    """Take each alternative of a hypothesis in turn. A random one could take another at each outcome."""

    hypothesis: Term

    def premises(self, goal: Sequent) -> list[Sequent]:
        is_given = any(self.hypothesis in conjuncts(other) for other in goal.hypotheses)
        require(is_given and self.hypothesis.op == "or", "no hypothesis has those cases")
        require(not is_random(self.hypothesis), "the cases are random")
        return [goal.asking(goal.claim, case) for case in self.hypothesis.children]


@dataclass(frozen=True)
class Induction(Rule):
    """On a natural number of which no hypothesis speaks. The step has the claim at that one number."""

    variable: Symbol

    def premises(self, goal: Sequent) -> list[Sequent]:
        n, claim = self.variable, goal.claim
        require(n.kind is Kind.NATURAL and n.role is Role.VARIABLE and is_scalar(n), "it is no natural number")
        require(not n.random and all(n not in other.free for other in goal.hypotheses), "a hypothesis fixes it")
        require(all(n not in symbol.free for symbol in claim.free - {n}), "it is a size")
        # Where the claim is undefined at n, it says nothing that would help at n + 1.
        require(not any(n in part.free and _is_partial(part) for part in subterms(claim)), "the claim has gaps")
        return [goal.asking(substitute(claim, {n: ONE})), goal.asking(substitute(claim, {n: n + 1}), claim)]


def _is_partial(term: Term) -> bool:
    if isinstance(term, Bind):
        return term.op not in ("sum", "product") or any(map(is_infinite, term.args))
    return (
        any(one.free or one.children[0] == ZERO for one in domain_of(term))
        or term.op == "cases"
        or _is_over_outcomes(term)
    )
