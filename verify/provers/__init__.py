"""Methods of proof, tried in order of cost. A method that finds no proof says nothing about truth."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

from verify.evidence.proof import Proof
from verify.operators import solving_conditions
from verify.provers.algebra.scopes import definedness
from verify.provers.assembly import StandardSimplifier
from verify.provers.methods import METHODS, Method
from verify.provers.simplifier import Simplifier
from verify.provers.work import FULL_IN_ALL, FULL_WORK, QUICK_IN_ALL, QUICK_WORK, Exhausted, Meter
from verify.terms import Problem, Symbol, Term

__all__ = ["METHODS", "Exhausted", "Meter", "Simplifier", "StandardSimplifier", "prove", "prove_goal", "suggest"]

# A division by the zero polynomial can only come from a term that is defined nowhere.
_GIVING_UP = (Exhausted, RecursionError, ZeroDivisionError)


def prove(problem: Problem, quick: bool, only: Container[str] | None = None, share: float = 1) -> Proof | None:
    """A proof of the claim from the facts, where it is defined: by `only` some methods, on a `share` of the budget."""
    proof = _where_defined(problem, quick, only, share)
    for condition in solving_conditions(problem.claim) if proof else ():
        if proof is None or (side := _where_defined(replace(problem, claim=condition), quick, None, share)) is None:
            return None
        proof = replace(proof, trusts=tuple(dict.fromkeys(proof.trusts + side.trusts)))
    return proof


def _where_defined(problem: Problem, quick: bool, only: Container[str] | None, share: float) -> Proof | None:
    here, surely = definedness(problem.claim)
    for fact in problem.facts:
        surely += [condition for found in definedness(fact) for condition in found]
    simplifier = StandardSimplifier([*problem.facts, *surely], quick).in_case(*here)
    work = simplifier.work
    left, Meter.terms = int(share * (QUICK_IN_ALL if quick else FULL_IN_ALL)), 0
    for method in _methods(problem.claim, quick and only is None):
        if only is None or method.name in only:
            most = int(share * (QUICK_WORK if quick else FULL_WORK * method.share))
            granted = work.left = max(min(most, left), most // 4)  # the last methods still get a turn
            with suppress(*_GIVING_UP):
                if proof := _run(method, problem.claim, simplifier):
                    return proof
            left -= granted - max(work.left, 0)
    return None


def prove_goal(goal: Term, simplifier: Simplifier) -> Proof | None:
    """For a method's subgoal, on what is left of that method's budget."""
    for method in _methods(goal, simplifier.quick):
        if proof := simplifier.work.attempt(partial(_run, method, goal, simplifier)):
            return proof
    return None


def suggest(facts: Sequence[Term]) -> dict[Symbol, Term] | None:
    """Values of the scalar symbols that may meet the facts, from z3. The caller must check them."""
    with suppress(*_GIVING_UP):
        return import_module("verify.provers.arithmetic").suggest(facts, StandardSimplifier())  # type: ignore[no-any-return]
    return None


def _methods(goal: Term, quick: bool) -> list[Method]:
    return [method for method in METHODS if (method.is_quick or not quick) and method.suits(goal)]


def _run(method: Method, goal: Term, simplifier: Simplifier) -> Proof | None:
    if method.name.startswith("probability."):
        simplifier = simplifier.surely()
    proof: Proof | None = import_module(f"verify.provers.{method.name}").prove(goal, simplifier)
    if proof is None:
        return None
    trusts, lemmas = (*proof.trusts, *simplifier.work.solvers), (*proof.lemmas, *simplifier.work.lemmas)
    return replace(proof, method=method.name, trusts=tuple(dict.fromkeys(trusts)), lemmas=tuple(dict.fromkeys(lemmas)))
