"""Inequalities between means: outcome by outcome, or from instances of the classical ones."""

from collections.abc import Iterator
from functools import partial

from verify.evidence.proof import Proof
from verify.operators import LOEWNER_ORDERS, ORDERS, conditions, is_scalar, loose_shape, meaning_of, zero_like
from verify.provers import arithmetic, prove_goal
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.chance.classical import LEMMAS, Scene
from verify.provers.chance.linearity import surely_exists
from verify.provers.chance.means import Mean, is_finite
from verify.provers.deciding import holds_plainly
from verify.provers.simplifier import Simplifier
from verify.provers.theory import CHANCE, woken
from verify.terms import TRUE, Apply, Bind, Term, apply, children, mentions, op_of, subterms, with_children

MAX_EVENTS = 4
MAX_INSTANCES = 24
_BUSY = "proving an inequality between means"
_TRANSCENDENTAL = ("exp", "log", "pow", "sin", "cos", "erf")
_MEANS = ("expectation", "conditional", "average")


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if op_of(claim) not in (*ORDERS, *LOEWNER_ORDERS) or not any(map(is_over_outcomes, subterms(claim))):
        return None
    if any(_BUSY in scope.memo for scope in _scopes(simplifier)):
        return None
    simplifier.memo[_BUSY] = True
    try:
        attempts = (partial(way, claim, simplifier) for way in (_by_outcomes, _by_lemmas))
        return next(filter(None, (simplifier.work.attempt(attempt, 0.6) for attempt in attempts)), None)
    finally:
        del simplifier.memo[_BUSY]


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
        or woken(simple := simplifier.simplify(goal)) != {CHANCE}
        or mentions(simple, *_TRANSCENDENTAL)
    )
    return is_thorough and is_hard and bool(simplifier.work.attempt(lambda: prove_goal(goal, simplifier), 0.1))


def _by_outcomes(claim: Term, simplifier: Simplifier) -> Proof | None:
    left, right = children(claim)
    givens = (children(part)[1:] for part in subterms(claim) if op_of(part) == "conditional")
    means = dict.fromkeys([Mean(), *map(Mean, givens)])
    for gap in dict.fromkeys((left - right, simplifier.simplify(left - right))):
        for mean in means:
            whole = None if mean.varies(gap) else _opened(gap, mean)
            if whole and _in_every_case(Apply(op_of(claim), (whole, zero_like(gap))), simplifier):
                return Proof("", "The inequality holds outcome by outcome, and so for the means.")
    return None


def _opened(term: Term, mean: Mean) -> Term | None:
    """A term whose mean is this one, with the means that it is linear in replaced by their bodies."""
    match term:
        case Apply("expectation" | "conditional", (body, *given)) if tuple(given) == mean.given:
            return body
        case Apply("variance" | "covariance" | "probability") if not mean.given:
            return _opened(meaning_of(term) or term, mean)
        case Apply("add" | "neg" | "transpose" | "trace", args):
            parts = [_opened(arg, mean) for arg in args]
            return (
                with_children(term, (part or arg for part, arg in zip(parts, args, strict=True)))
                if any(parts)
                else None
            )
        case Apply("mul" | "inner" | "div" | "entry" as op, args):
            for k, arg in enumerate(args if op in ("mul", "inner") else args[:1]):
                if part := _opened(arg, mean):
                    return Apply(op, (*args[:k], part, *args[k + 1 :]))
        case Bind("sum", index, body, limits) if is_finite(term) and not mean.given and (part := _opened(body, mean)):
            return Bind("sum", index, part, limits)
    return None


def _in_every_case(goal: Term, simplifier: Simplifier, depth: int = MAX_EVENTS) -> bool:
    if (simple := simplifier.simplify(goal)) == TRUE:
        return True
    sides = [side for side in children(simple) if is_scalar(side)]
    events = [children(atom)[0] for side in sides for atom in simplifier.atoms(side) if op_of(atom) == "indicator"]
    if not events or not depth:
        return _follows(goal, simplifier)
    cases = (simplifier.in_case(events[0]), simplifier.in_case(apply("not", events[0])))
    return all(_in_every_case(goal, case, depth - 1) for case in cases)


def _atoms(term: Term) -> set[Term]:
    return {part for part in subterms(term) if op_of(part) in _MEANS}


def instances(claim: Term, simplifier: Simplifier) -> list[tuple[int, str, Term]]:
    """The instances of each lemma, with how many means they bring in that the claim and the facts do not have."""
    written = [claim, *(fact for fact in simplifier.facts if op_of(fact) in (*ORDERS, "eq"))]
    simple = [simplifier.simplify(side) for term in written for side in children(term)]
    scene, known, found = Scene([*written, *simple], simplifier), set().union(*map(_atoms, simple)), {}
    for name, lemma in LEMMAS.items():
        for fact in lemma(scene):
            if _is_defined(fact, scene) and (form := simplifier.simplify(fact)) != TRUE:
                found.setdefault(form, (len(_atoms(form) - known), name, fact))
    return sorted(found.values(), key=lambda instance: instance[0])


def _is_defined(fact: Term, scene: Scene) -> bool:
    exist = (part in scene.parts or surely_exists(part, scene.simplifier) for part in subterms(fact))
    return all(exist) and all(map(scene.simplifier.holds, conditions(fact)))


def _by_lemmas(claim: Term, simplifier: Simplifier) -> Proof | None:
    found = instances(claim, simplifier)[:MAX_INSTANCES]

    def suffice(chosen: list[tuple[int, str, Term]], is_thorough: bool = False) -> bool:
        knowing = simplifier.assuming(*(fact for _, _, fact in chosen))
        return bool(simplifier.work.attempt(lambda: _follows(claim, knowing, is_thorough), 0.5))

    singles = ([one] for one in found if _is_plainly_enough(one[2], claim, simplifier))
    tiers = ([one for one in found if one[0] <= most] for most in sorted({one[0] for one in found if one[0] <= 2}))
    chosen = next(singles, None) or next(filter(suffice, tiers), None)
    if not chosen and not ((chosen := [one for one in found if one[0] == 0]) and suffice(chosen, is_thorough=True)):
        return None
    for name in dict.fromkeys(name for _, name, _ in chosen):
        if (fewer := [one for one in chosen if one[1] != name]) and suffice(fewer):
            chosen = fewer
    names = tuple(dict.fromkeys(name for _, name, _ in chosen))
    return Proof("", f"It follows from classical inequalities: {'; '.join(names)}.", lemmas=names)


def _is_plainly_enough(fact: Term, claim: Term, simplifier: Simplifier) -> bool:
    if op_of(claim) in LOEWNER_ORDERS and op_of(fact) == "loewner_ge" and op_of(claim)[-1] == "e":
        high, low = children(claim)[:: 1 if op_of(claim) == "loewner_ge" else -1]
        return loose_shape(high) == loose_shape(children(fact)[0]) and simplifier.is_zero(
            high - low - children(fact)[0]
        )
    return simplifier.assuming(fact).simplify(claim) == TRUE
