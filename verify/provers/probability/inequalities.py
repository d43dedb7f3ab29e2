"""Inequalities between means: outcome by outcome, or from instances of the classical ones."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from verify.evidence.proof import Proof
from verify.operators import (
    LOEWNER_ORDERS,
    ORDERS,
    is_random,
    is_scalar,
    kind_of,
    loose_shape,
    same_shape,
    zero_like,
)
from verify.provers import arithmetic, prove_goal
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.deciding import holds_plainly
from verify.provers.orders import ascending, is_strict, slack
from verify.provers.probability.classical import Instance, instances
from verify.provers.probability.means import MEANS, Mean, bounds_of, opened
from verify.provers.simplifier import Simplifier
from verify.provers.theory import MATRICES, PROBABILITY, woken
from verify.terms import (
    TRUE,
    ZERO,
    Apply,
    Bind,
    Symbol,
    Term,
    apply,
    children,
    mentions,
    op_of,
    rewrite,
    subterms,
    with_children,
)

MAX_EVENTS = 4
MAX_INSTANCES = 24
_BUSY = "proving an inequality between means"
_TRANSCENDENTAL = ("exp", "log", "pow", "sin", "cos", "erf")


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if op_of(claim) not in (*ORDERS, *LOEWNER_ORDERS) or not _has_means(claim):
        return None
    if any(_BUSY in scope.memo for scope in _scopes(simplifier)):
        return None
    simplifier.memo[_BUSY] = True
    try:
        attempts = (partial(way, claim, simplifier) for way in (_by_outcomes, _by_lemmas))
        return next(filter(None, (simplifier.work.attempt(attempt, 0.6) for attempt in attempts)), None)
    finally:
        del simplifier.memo[_BUSY]


def _has_means(term: Term) -> bool:
    return any(map(is_over_outcomes, subterms(term)))


def _scopes(simplifier: Simplifier | None) -> Iterator[Simplifier]:
    while simplifier:
        yield simplifier
        simplifier = simplifier.parent


def _follows(goal: Term, simplifier: Simplifier, is_thorough: bool = True) -> bool:
    """The methods for transcendental goals are slow to give up, so they get little."""
    if simplifier.quick:
        return simplifier.holds(goal)
    if holds_plainly(goal, simplifier) or (is_scalar_relation(goal) and arithmetic.prove(goal, simplifier)):
        return True
    is_hard = (
        not is_scalar_relation(goal)
        or woken(simple := simplifier.simplify(goal)) != {PROBABILITY}
        or mentions(simple, *_TRANSCENDENTAL)
    )
    return is_thorough and is_hard and bool(simplifier.work.attempt(lambda: prove_goal(goal, simplifier), 0.1))


def _by_outcomes(claim: Term, simplifier: Simplifier) -> Proof | None:
    left, right = children(claim)
    givens = (children(part)[1:] for part in subterms(claim) if op_of(part) == "conditional")
    means = dict.fromkeys([Mean(), *map(Mean, givens)])
    for gap in dict.fromkeys((left - right, simplifier.simplify(left - right))):
        for mean in means:
            whole = None if mean.varies(gap) else opened(gap, mean)
            if whole is None:
                continue
            (goal,), plain = _with_symbols_for_means([Apply(op_of(claim), (whole, zero_like(gap)))], simplifier)
            if _in_every_case(goal, plain):
                return Proof("", "The inequality holds outcome by outcome, and so for the means.")
    return None


def _with_symbols_for_means(relations: list[Term], simplifier: Simplifier) -> tuple[list[Term], Simplifier]:
    """The relations, simplified, with a symbol for each scalar made of means, and what is known of those symbols.

    Each case and lemma gets a simplifier of its own, which would otherwise work out every mean again.
    """
    names: dict[Term, Term] = {}

    def named(term: Term) -> Term:
        if not mentions(term, *MEANS) or not isinstance(term, Apply | Bind):
            return term
        if op_of(term) in (*MEANS, "trace", "inner", "entry", "sum") and is_scalar(term) and not is_random(term):
            name = simplifier.fresh(Symbol(f"m_{len(names)}", kind=kind_of(term)), *relations)
            return names.setdefault(term, name)
        return term if isinstance(term, Bind) or is_over_outcomes(term) else with_children(term, map(named, term.args))

    forms = [*map(named, _spelled_alike([*map(simplifier.simplify, relations)], simplifier))]
    stated = [fact for fact in simplifier.facts if is_scalar_relation(fact) and _has_means(fact)]
    gaps = {fact: simplifier.simplify(children(fact)[0] - children(fact)[1]) for fact in stated}
    known = [apply(op_of(fact), named(gap), 0) for fact, gap in gaps.items()]
    for atom, name in names.copy().items():
        known += bounds_of(name, simplifier.range(atom))
    return forms, simplifier.assuming(*known)


def _spelled_alike(forms: list[Term], simplifier: Simplifier) -> list[Term]:
    """With the first one's inner products for equal sums, which only the zero test would see to be equal."""
    products = [part for part in subterms(forms[0]) if op_of(part) == "inner" and not is_random(part)]

    def rule(part: Term) -> Term:
        is_candidate = op_of(part) == "sum" and is_scalar(part)
        return next(
            (x for x in products if is_candidate and x.free == part.free and simplifier.is_zero(x - part)), part
        )

    return [rewrite(form, rule) for form in forms] if products else forms


def _in_every_case(goal: Term, simplifier: Simplifier, depth: int = MAX_EVENTS) -> bool:
    if (simple := simplifier.simplify(goal)) == TRUE:
        return True
    sides = [side for side in children(simple) if is_scalar(side)]
    events = [children(atom)[0] for side in sides for atom in simplifier.atoms(side) if op_of(atom) == "indicator"]
    if not events or not depth:
        return _follows(goal, simplifier)
    cases = (simplifier.in_case(events[0]), simplifier.in_case(apply("not", events[0])))
    return all(_in_every_case(goal, case, depth - 1) for case in cases)


def _by_lemmas(claim: Term, simplifier: Simplifier) -> Proof | None:
    found = instances(claim, simplifier)[:MAX_INSTANCES]
    for one in found:
        if not one.new_means and any(test(one.fact, claim, simplifier) for test in (_is_same_order, _is_tighter)):
            return _proof([one])
    if op_of(claim) in LOEWNER_ORDERS:
        return None
    (goal, *forms), plain = _with_symbols_for_means([claim, *(one.fact for one in found)], simplifier)
    found = [replace(one, fact=form) for one, form in zip(found, forms, strict=True)]

    def suffice(chosen: list[Instance], is_thorough: bool = False) -> bool:
        knowing = plain.assuming(*(one.fact for one in chosen))
        return bool(plain.work.attempt(lambda: _follows(goal, knowing, is_thorough)))

    closest = [one for one in found if not one.new_means]
    singles = ([one] for one in closest if plain.assuming(one.fact).simplify(goal) == TRUE)
    tiers = ([one for one in found if one.new_means <= most] for most in sorted({one.new_means for one in found})[:3])
    if chosen := next(singles, None) or next(filter(suffice, tiers), None):
        for name in dict.fromkeys(one.lemma for one in chosen):
            if (fewer := [one for one in chosen if one.lemma != name]) and suffice(fewer):
                chosen = fewer
        return _proof(chosen)
    return _proof(closest) if closest and suffice(closest, is_thorough=True) else None


def _proof(chosen: list[Instance]) -> Proof:
    names = tuple(dict.fromkeys(one.lemma for one in chosen))
    return Proof("", f"It follows from classical inequalities: {'; '.join(names)}.", lemmas=names)


def _is_same_order(fact: Term, claim: Term, simplifier: Simplifier) -> bool:
    """Whether the claim is the fact, by the zero test, which sees more than equal forms."""
    if is_strict(claim) or (op_of(fact) in LOEWNER_ORDERS) != (op_of(claim) in LOEWNER_ORDERS):
        return False
    first, second = slack(fact), slack(claim)
    is_worth_asking = MATRICES in woken(claim) and same_shape(loose_shape(first), loose_shape(second))
    return is_worth_asking and simplifier.is_zero(first - second)


def _is_tighter(fact: Term, claim: Term, simplifier: Simplifier) -> bool:
    """Whether the fact bounds the same thing by a smaller exponential."""
    if op_of(fact) != "le" or op_of(claim) not in ("le", "ge") or not mentions(bound := children(fact)[1], "exp"):
        return False
    low, high = ascending(claim)
    if not is_scalar(low) or simplifier.simplify(low - children(fact)[0]) != ZERO:
        return False
    are_positive = simplifier.signs(bound) == simplifier.signs(high) == {1}
    return are_positive and simplifier.holds(apply("le", apply("log", bound), apply("log", high)))
