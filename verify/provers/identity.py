"""An equation holds if the difference of its sides is zero."""

from verify.evidence.proof import Proof
from verify.provers.simplifier import Simplifier
from verify.terms import Term, children


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    left, right = children(claim)
    if left == right or simplifier.is_zero(left - right):
        return Proof("identity", "The difference of the two sides reduces to 0.")
    return None
