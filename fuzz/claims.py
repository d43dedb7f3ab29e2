"""Attacks the promise with generated claims: python -m fuzz.claims FIRST_SEED COUNT.

A claim that is true by construction must not be refuted. A claim that is proved or certified, with no cross-check by
sampling, must survive a search that uses the evaluator alone.
"""

import sys
from collections import Counter
from dataclasses import dataclass, replace

from fuzz.laws import AREAS
from fuzz.random_terms import Terms
from verify import provers
from verify.diagnose.repairs import edits
from verify.evidence.verdicts import sequent_of
from verify.operators import beta_reduce, is_scalar, latex, shape_error
from verify.provers.certificates import certified
from verify.search import Survey
from verify.terms import Given, Kind, Problem, Term, apply, children, op_of, substitute, with_children

FULL_EFFORT_EVERY = 100  # the other claims go to the quick provers


@dataclass(frozen=True)
class Generated:
    problem: Problem
    is_spoiled: bool


def generated(seed: int) -> Generated:
    terms = Terms(seed)
    draw = terms.random
    claim = beta_reduce(draw.choice(list(draw.choice(AREAS)(terms))))
    if op_of(claim) == "eq" and all(map(is_scalar, children(claim))) and draw.random() < 0.3:
        extra, name = terms.scalar(1), draw.choice(("exp", "sqrt", "abs", "log"))
        around = draw.choice(
            (lambda side: side * extra, lambda side: extra / side, lambda side: apply(name, side + extra))
        )
        claim = with_children(claim, map(around, children(claim)))
    spoiled = _spoiled(claim, terms) if draw.random() < 0.5 else None
    # Now and then the letters share one spelling, as a bound one and a free one may.
    facts, stated = [*terms.facts(claim)], spoiled or claim
    letters = sorted(stated.free.union(*(fact.free for fact in facts)), key=hash) if seed % 5 == 0 else ()
    alike = {
        one: replace(one, name="x", serial=k)
        for k, one in enumerate(letters, 1)
        if is_scalar(one) and one.kind >= Kind.REAL
    }
    givens = tuple(Given(latex(fact), facts=(substitute(fact, alike),)) for fact in facts)
    return Generated(Problem(substitute(stated, alike), givens), spoiled is not None)


def _spoiled(claim: Term, terms: Terms) -> Term | None:
    """One edit. Dropping an absolute value or loosening a bound makes the slips that hold on half the range."""
    draw, sites = terms.random, edits.sites(claim)
    for _ in range(20):
        site = draw.choice(sites)
        options = [edits.replaced(claim, site.path, new) for new in draw.choice(edits.SLIPS_OF_THE_PEN)(site)]
        options += [edits.replaced(claim, site.path, children(site.term)[0])] * 9 if op_of(site.term) == "abs" else []
        options += list(edits.other_relations(claim)) if draw.random() < 0.1 else []
        if options and not shape_error(edited := draw.choice(options)):
            return edited
    return None


def attack(seed: int) -> str:
    """What came of one claim. A fault starts with "WRONG"."""
    case = generated(seed)
    survey = Survey(case.problem)
    if not case.is_spoiled:
        survey.extend(3, 2_000)
        return "WRONG counterexample" if _sides_differ(survey) else "true, not refuted"
    is_certified = not shape_error(case.problem.claim) and certified(sequent_of(case.problem), 1_500)
    if not (is_certified or provers.prove(case.problem, quick=seed % FULL_EFFORT_EVERY > 0)):
        return "spoiled, not proved"
    # An edit is often harmless.
    survey.extend(24, 8_000)
    return "WRONG proof" if _sides_differ(survey) else "spoiled, proved, and no counterexample"


def _sides_differ(survey: Survey) -> bool:
    """A law, like a proof, says nothing of the points where a side is undefined."""
    return bool(survey.failure and survey.failure.found.sides)


def main(first: int, count: int) -> int:
    outcomes: Counter[str] = Counter()
    for seed in range(first, first + count):
        outcomes[outcome := attack(seed)] += 1
        if outcome.startswith("WRONG"):
            problem = generated(seed).problem
            print(seed, outcome, latex(problem.claim), "given", [given.text for given in problem.givens], flush=True)
    print(dict(outcomes))
    return int(any(outcome.startswith("WRONG") for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
