"""Inequalities between elementary functions: by monotony, concavity and interval arithmetic."""

from verify.evidence.proof import Proof
from verify.operators import ORDERS, is_complex, is_scalar
from verify.provers.inequalities.descent import Descent
from verify.provers.inequalities.region import TRANSCENDENTAL, Region
from verify.provers.inequalities.variables import over_real_variables
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Term, children, mentions, op_of, subterms


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if not (isinstance(claim, Apply) and claim.op in ORDERS and all(map(is_scalar, claim.args))):
        return None
    if any(map(is_complex, subterms(claim))):
        return None
    (low, high), facts, lemmas = over_real_variables(
        claim.args if claim.op in ("lt", "le") else claim.args[::-1], simplifier
    )
    if not mentions(low - high, *TRANSCENDENTAL) and not lemmas and not _has_varying_exponent(low - high):
        return None  # polynomial arithmetic has had its turn
    descent = Descent()
    if not descent.orders(low, high, claim.op in ("lt", "gt"), Region(facts, simplifier.work)):
        return None
    for lemma in lemmas:
        simplifier.uses(lemma)
    return Proof("inequalities", f"The gap between the sides keeps its sign, by {descent.means()}.")


def _has_varying_exponent(term: Term) -> bool:
    return any(op_of(part) == "pow" and children(part)[1].free for part in subterms(term))
