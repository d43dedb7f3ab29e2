"""Claims about suprema, infima and where they are attained: by `closed` forms, or by their `order` rules."""

from verify.evidence.proof import Proof
from verify.operators import is_random, is_scalar
from verify.operators.regions import OPTIMA
from verify.provers.optima.closed import closed_form
from verify.provers.optima.order import is_at_most, is_optimal
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import needed_parts, replaced
from verify.provers.sums.subgoals import follows
from verify.terms import Bind, Term


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if claim.op not in ("eq", "le", "ge") or is_random(claim):
        return None
    binders = [part for part in needed_parts(claim) if isinstance(part, Bind) and part.op in OPTIMA]
    known: dict[Term, Term] = {one: value for one in binders if (value := closed_form(one, simplifier))}
    if known:
        is_proved = follows(replaced(claim, known), simplifier)
        return Proof("", "Its optimum has a closed form.") if is_proved else None
    left, right = claim.children[:: -1 if claim.op == "ge" else 1]
    for best, place in ((left, right), (right, left)) if claim.op == "eq" else ():
        if isinstance(best, Bind) and best.op in ("argmax", "argmin"):
            return Proof("", "No value is better than at that point.") if is_optimal(best, place, simplifier) else None
    if (
        is_scalar(left)
        and is_at_most(left, right, simplifier)
        and (claim.op != "eq" or is_at_most(right, left, simplifier))
    ):
        return Proof("", "A bound on an extreme is one on each value, and each value bounds the extreme.")
    return None
