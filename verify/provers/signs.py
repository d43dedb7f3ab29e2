"""A formula holds if signs, ranges and zero tests settle it, if need be case by case."""

from verify.evidence.proof import Proof
from verify.provers.deciding import holds_plainly
from verify.provers.simplifier import Simplifier
from verify.provers.splitting import by_cases
from verify.terms import Term


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if holds_plainly(claim, simplifier):
        return Proof("signs", "After simplification, it follows from the signs and ranges of its parts.")
    if simplifier.work.attempt(lambda: _in_each_case(claim, simplifier), 0.2):
        return Proof("signs", "In each of finitely many cases, it follows from the signs and ranges of its parts.")
    return None


def _in_each_case(claim: Term, simplifier: Simplifier) -> bool:
    formula = simplifier.simplify(claim)
    return by_cases(formula, simplifier, lambda case: holds_plainly(formula, case) or _in_each_case(formula, case))
