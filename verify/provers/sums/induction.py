"""Induction on a bound. Where the bound is also in the body of a sum, Zeilberger's algorithm finds the step.

The claim is generalised from n to every m between a base and n. Dimensions and facts keep n, so they stay true.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from verify.evidence.horizons import Recurrence
from verify.evidence.proof import Proof
from verify.kernel.logic import within
from verify.operators import ORDERS, is_complex, is_infinite, is_scalar, plain
from verify.provers.algebra.scopes import definedness
from verify.provers.calculus.limits import limit_at
from verify.provers.simplifier import Simplifier
from verify.provers.sums.alignment import aligned
from verify.provers.sums.lemmas import WITNESS
from verify.provers.sums.linearity import gathered
from verify.provers.sums.ranges import (
    affine,
    at,
    is_defined,
    needed_parts,
    of,
    outer_binders,
    outer_parts,
    over,
    replaced,
)
from verify.provers.sums.subgoals import follows, is_plausible
from verify.provers.sums.telescoping import telescoped
from verify.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Bind,
    Kind,
    Symbol,
    Term,
    apply,
    as_term,
    children,
    mentions,
    op_of,
    substitute,
    subterms,
    with_children,
)

_INDEX = r"\#m"
_MAX_NESTING = 2
_MAX_BASE = 1000
_SIZED = ("identity", "zeros", "ones", "tabulate")
_RECURRING = ("sum", "product", "gamma", "binomial", "double_factorial", "matrix_power", "pow")


def prove(claim: Term, simplifier: Simplifier, rules: Sequence[Recurrence] = ()) -> Proof | None:
    if not isinstance(claim, Apply) or claim.op not in ("eq", *ORDERS):
        return None
    if claim.op != "eq" and not all(is_scalar(side) and not is_complex(side) for side in claim.args):
        return None
    m = simplifier.fresh(Symbol(_INDEX, kind=Kind.INTEGER), claim)
    if len(m.name) >= len(_INDEX) + _MAX_NESTING:
        return None
    small, large = claim.args if claim.op in ("lt", "le") else claim.args[::-1]
    relation = {"eq": "eq", "lt": "gt", "gt": "gt"}.get(claim.op, "ge")
    gaps = [simplifier.simplify(large - small), large - small]
    if m.name != _INDEX and not (claim.op == "eq" and mentions(gaps[0], "sum", "product")):
        return None  # a second induction is worth its cost only for an identity of double sums
    for n in _counters(gaps[0]) or _counters(gaps[1]):
        inductions = [_Induction(gap, relation, n, m, simplifier, rules) for gap in gaps]
        if simplifier.work.attempt(inductions[0].descends, 0.6):
            return Proof("", f"The gap between the sides is monotone in {plain(n)}, and its limit has the right sign.")
        for base in inductions[0].bases():
            chosen = next((induction for induction in inductions if induction.is_defined_from(base)), None)
            if chosen and simplifier.work.attempt(partial(chosen.ascends, base), 0.9):
                return Proof("", f"By induction on {plain(n)}, from {plain(base)}.")
    return None


def formula_at(rule: Recurrence, index: Term, scope: Simplifier) -> Term | None:
    """For the member at that index, if the rule is known to reach it."""
    time = scope.simplify(index - rule.lead)
    is_reached = scope.is_integer(time) and all(map(scope.holds, within(time, rule.fact.args)))
    return substitute(rule.formula, {rule.fact.variable: time}) if is_reached else None


def _counters(gap: Term) -> list[Symbol]:
    """Integers in upper limits first, then those in exponents and factorials."""
    binders = [part for part in subterms(gap) if isinstance(part, Bind) and part.op in ("sum", "product")]
    limits = [binder.args[binder.args[1] != INFINITY] for binder in binders]
    arguments = [
        children(part)[-1]
        for part in outer_parts(gap)
        if op_of(part) in (*_RECURRING[2:], "factorial", "polygamma", "member")
    ]
    symbols = (symbol for term in (*limits, *arguments) for symbol in sorted(term.free & gap.free, key=hash))
    is_counter = (
        s for s in symbols if s.kind in (Kind.NATURAL, Kind.INTEGER) and is_scalar(s) and not s.role and not s.random
    )
    return [symbol for symbol in dict.fromkeys(is_counter) if not symbol.name.startswith(WITNESS)][:2]


def _generalised(term: Term, n: Symbol, m: Symbol) -> Term:
    """With m for n wherever it is not a dimension."""
    if term == n:
        return m
    if n not in term.free or op_of(term) in _SIZED:
        return term
    if isinstance(term, Bind) and term.variable == n:
        return with_children(term, (term.body, *(_generalised(end, n, m) for end in term.args)))
    return with_children(term, (_generalised(child, n, m) for child in children(term)))


class _Induction(NamedTuple):
    gap: Term
    relation: str
    n: Symbol
    m: Symbol
    simplifier: Simplifier
    rules: Sequence[Recurrence]

    def _stepped_back(self, gap: Term, known: Term, scope: Simplifier) -> tuple[Term, list[Term]]:
        """With its formula for each member that the known term lacks; or with the bound on it, if that is all."""
        values, bounds = dict[Term, Term](), []
        kept = {scope.simplify(part) for part in outer_parts(known) if part.op == "member"} if self.rules else ()
        for rule, member in product(self.rules, (part for part in outer_parts(gap) if part.op == "member")):
            is_due = member.children[:-1] == (rule.family,) and scope.simplify(member) not in kept
            is_due = is_due and member.children[1].free <= {self.m}
            if is_due and (formula := formula_at(rule, member.children[1], scope)):
                values |= {member: formula} if rule.relation == "eq" else {}
                bounds += [apply(rule.relation, member, formula)] * (rule.relation != "eq")
        return replaced(gap, values), bounds

    def at(self, point: Term) -> Term:
        return substitute(_generalised(self.gap, self.n, self.m), {self.m: point})

    def _between(self, base: Term) -> Simplifier:
        return self.simplifier.assuming(apply("le", base, self.m), apply("le", self.m, self.n))

    def is_defined_from(self, base: Term) -> bool:
        return is_defined(self.at(self.m), self._between(base), self._is_inherited)

    def ascends(self, base: Term) -> bool:
        scope = self._between(base).assuming(apply("lt", self.m, self.n))
        first, bounds = self._stepped_back(self.at(base), ZERO, self.simplifier)
        first = self._stepped_back(first, ZERO, self.simplifier)[0]
        return self._holds(first, self.simplifier.in_case(*bounds)) and self._step(scope)

    def descends(self) -> bool:
        """Downward from infinity, where a tail vanishes and a partial sum is the whole series."""
        m, simplifier = self.m, self.simplifier
        now, scope = self.at(m), simplifier.assuming(apply("le", self.n, m))
        if self.relation == "eq" or mentions(now, "entry", "member", "call") or not mentions(now, "sum", "polygamma"):
            return False
        ends: dict[Term, Term] = {}
        for part in outer_binders(now, "sum"):
            if m not in part.body.free and part in needed_parts(now):
                low, high = (not is_infinite(end) and simplifier.number(end - m) is not None for end in part.args)
                if low and part.args[1] == INFINITY:
                    ends[part] = ZERO
                elif high and m not in part.args[0].free:
                    ends[part] = simplifier.simplify(over(part, part.args[0], INFINITY))
        final = replaced(now, ends)
        # Tails may be pieces of a convergent one, and then they vanish only together.
        if len({part.args for part in outer_binders(now, "sum") if part.args[1] == INFINITY}) > 1:
            return False
        pieces = scope.summands(now, lambda atom: bool(outer_binders(atom, "sum")))
        is_linear = all(rest == ONE or (rest in ends and m not in weight.free) for weight, rest in pieces)
        if (
            not is_linear
            or outer_binders(final, "sum")
            or not is_defined(now, scope, lambda part: ends.get(part) == ZERO)
        ):
            return False
        if (limit := limit_at(final, m, INFINITY, 1, simplifier)) is None:
            return False
        (drop,) = aligned([scope.simplify(now - self.at(m + 1))], scope)
        return self._holds(limit, simplifier, "ge") and self._holds(drop, scope)

    def bases(self) -> Iterator[Term]:
        """Lower bounds of n, the greatest first."""
        simplifier = self.simplifier
        orders = (children(fact) for fact in simplifier.facts if op_of(fact) in ORDERS and self.n in fact.free)
        for line in (affine(left - right, self.n, simplifier) for left, right in orders):
            if line and simplifier.number(line[0]) in (1, -1) and line[1].free and simplifier.is_integer(line[1]):
                edges = (simplifier.simplify(step - line[1] / line[0]) for step in (1, 0))
                yield from islice((edge for edge in edges if simplifier.holds(apply("le", edge, self.n))), 1)
        least = self.simplifier.range(self.n).integers().low
        if -_MAX_BASE <= least <= _MAX_BASE:
            yield as_term(int(least))

    def _is_inherited(self, part: Term) -> bool:
        """Whether a part is defined for m because the claim is defined for n."""
        if substitute(part, {self.m: self.n}) not in set(needed_parts(self.gap)):
            return False
        if (
            isinstance(part, Bind)
            and part.op in ("sum", "product")
            and self.m not in part.body.free | part.args[0].free
        ):
            line = affine(part.args[1], self.m, self.simplifier)
            slope = self.simplifier.number(line[0]) if line else None
            return slope is not None and slope >= 0 and slope.denominator == 1
        return self.m not in part.free

    def _holds(self, gap: Term, scope: Simplifier, relation: str = "") -> bool:
        if self.relation == "eq":
            return scope.is_zero(gap)
        return follows(apply(relation or self.relation, gap, 0), scope)

    def _step(self, scope: Simplifier) -> bool:
        following, bounds = self._stepped_back(self.at(self.m + 1), self.at(self.m), scope)
        written = self.at(self.m), following
        # Both are defined, so whatever they need may be assumed.
        scope = scope.in_case(*bounds, *(fact for gap in written for fact in definedness(gap)[0]))
        now, then = aligned([scope.simplify(_with_gammas(gap, scope)) for gap in written], scope)
        for factor in dict.fromkeys(self._factors(now, then, scope)):
            if not is_defined(factor, scope, lambda part: isinstance(part, Bind)):
                continue
            if self.relation != "eq" and not scope.holds(apply(self.relation, factor, 0)):
                continue
            change = scope.simplify(then - factor * now)
            if scope.work.attempt(partial(self._is_settled, change, scope), 0.8):
                return True
        hypothesis = apply(self.relation, now, 0 * now)
        return self._holds(then, scope.in_case(hypothesis))

    def _is_settled(self, change: Term, scope: Simplifier) -> bool:
        if self.relation == "eq" and change != ZERO and not is_plausible(apply("eq", change, 0 * change), scope):
            return False
        if self._holds(change, scope, "ge"):
            return True
        # A double sum leaves single ones, which may need an induction of their own.
        is_simpler = self.relation == "eq" and outer_binders(change, "sum", "product")
        return bool(is_simpler and prove(apply("eq", change, 0 * change), scope))

    def _factors(self, now: Term, then: Term, scope: Simplifier) -> Iterator[Term]:
        """Multiples of the hypothesis that may cancel what is hard in the next case."""
        if not is_scalar(now):
            yield ONE
            return
        hard = [atom for atom in scope.atoms(now) if op_of(atom) in (*_RECURRING, "member") and self.m in atom.free]
        for atom in sorted(hard, key=lambda atom: (atom.op != "member", not isinstance(atom, Bind)))[:3]:
            before, after = (affine(gap, atom, scope) for gap in (now, then))
            if before and after and scope.number(before[0]) != 0 and scope.number(after[0]) != 0:
                yield scope.simplify(after[0] / before[0])
        yield from _by_zeilberger(now, then, scope)
        yield ONE


def _with_gammas(term: Term, scope: Simplifier) -> Term:
    """Binomial coefficients as Gamma functions, whose steps the simplifier sees."""
    values: dict[Term, Term] = {}
    for part in needed_parts(term):
        match part:
            case Apply("binomial", (x, k)) if scope.signs(k + 1) == scope.signs(x - k + 1) == scope.signs(x + 1) == {1}:
                values[part] = apply("gamma", x + 1) / (apply("gamma", k + 1) * apply("gamma", x - k + 1))
    return replaced(term, values)


def _by_zeilberger(now: Term, then: Term, scope: Simplifier) -> Iterator[Term]:
    olds, news = (gathered(gap, ("sum",), scope)[0] for gap in (now, then))
    for new in news:
        for old in (old for old in olds if old.args == new.args):
            inside = scope.inside(new)
            if found := telescoped(of(new, inside.simplify(new.body)), [at(old, new.variable)], scope):
                yield scope.simplify(-found[0][0])
