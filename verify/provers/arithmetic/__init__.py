"""Real and integer polynomial arithmetic, by z3. Atoms are variables that meet their basic axioms."""

from __future__ import annotations

from collections.abc import Sequence

from verify.evidence.proof import Proof
from verify.operators import conditions
from verify.provers.arithmetic.translation import Translation
from verify.provers.simplifier import Simplifier
from verify.provers.splitting import by_cases
from verify.provers.zero.expansion import ANGLES
from verify.terms import FALSE, Symbol, Term, mentions

SIDE_STEPS, GOAL_STEPS = 50_000, 1_500_000  # z3's own count of its work
SIDE_HARDNESS, GOAL_HARDNESS = 80, 200


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if _follows_in_each_case(claim, simplifier):
        return Proof("arithmetic", "No real numbers meet the facts and break the claim, by polynomial arithmetic.")
    return None


def _follows_in_each_case(claim: Term, simplifier: Simplifier) -> bool:
    """A branch of `cases` may be undefined where it is not selected, so z3 never sees one."""
    formula = simplifier.simplify(claim)
    if follows(formula, simplifier):
        return True
    expanded = simplifier.knowing(ANGLES).simplify(formula) if mentions(formula, "sin", "cos") else formula
    if expanded != formula and follows(expanded, simplifier):
        return True
    needs_cases = mentions(formula, "cases", "binomial")
    return needs_cases and by_cases(formula, simplifier, lambda case: _follows_in_each_case(formula, case))


def follows(formula: Term, simplifier: Simplifier, is_side_condition: bool = False) -> bool:
    """Whether a simplified formula follows from the facts. A side condition gets less work, or none if linear."""
    problem = Translation(simplifier)
    problem.assertions.append(f"(not {problem.formula(formula)})")
    problem.add_facts(everything=formula == FALSE)
    if is_side_condition and problem.is_linear and not problem.has_choices and not problem.integers:
        return False  # the signs have tried this already
    if problem.hardness > (SIDE_HARDNESS if is_side_condition else GOAL_HARDNESS):
        return False
    from verify.provers.arithmetic.solver import solve

    steps = SIDE_STEPS if is_side_condition else GOAL_STEPS
    # Nonlinear problems are decidable over the reals, so integers are first relaxed.
    for keeps_integers in (True,) if problem.is_linear else (False, True)[: 1 + bool(problem.integers)]:
        is_undecidable = keeps_integers and not problem.is_linear
        if solve(problem, keeps_integers, steps // 10 if is_undecidable else steps)[0] is False:
            simplifier.trusts("z3")
            return True
    return False


def suggest(facts: Sequence[Term], simplifier: Simplifier) -> dict[Symbol, Term] | None:
    """Values of the scalar symbols that may meet the facts. Nothing is promised: the caller must check them."""
    from verify.provers.arithmetic.solver import model

    problem = Translation(simplifier)
    for fact in facts:
        problem.assertions += [problem.formula(simplifier.simplify(part)) for part in (*conditions(fact), fact)]
    problem.add_facts(everything=True)
    return model(problem, GOAL_STEPS // 10) if problem.hardness <= GOAL_HARDNESS else None
