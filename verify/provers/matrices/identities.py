"""A matrix equation, as a combination of the relations that the givens and its own terms imply."""

from verify.evidence.combination import Inference, certificate, derivation
from verify.evidence.proof import Proof
from verify.operators import is_scalar
from verify.provers.matrices.algebra import Algebra
from verify.provers.matrices.polynomials import Misfit
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Term

LONGEST_CERTIFICATE = 200


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if not isinstance(claim, Apply) or claim.op != "eq" or all(map(is_scalar, claim.args)):
        return None
    algebra = Algebra.of(simplifier)
    try:
        gap = algebra.expand(claim.args[0] - claim.args[1])
    except Misfit:
        return None
    if not gap:
        return Proof("", "Both sides multiply out to the same sum of matrix products.")
    rest, relation = algebra.system(gap.letters).explain(gap)
    if rest or relation is None:
        return None
    lines = derivation(relation)
    premises = dict.fromkeys(line.reason for line in lines if line.inference is Inference.PREMISE)
    summary = f"The difference of the sides is a combination of relations that hold: {'; '.join(premises)}."
    return Proof("", summary, certificate={"lines": certificate(relation)} if len(lines) <= LONGEST_CERTIFICATE else {})
