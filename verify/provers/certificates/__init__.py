"""The search for a derivation that the kernel checks to its leaves, so that no prover's word is taken."""

from contextlib import suppress

from verify.kernel import Derivation, Rejected, Sequent
from verify.kernel.field import Spent
from verify.provers.algebra.normal import CONNECTIVES
from verify.provers.certificates.combinations import BY_WORDS, Combiner
from verify.provers.certificates.propositions import by_refutation
from verify.provers.certificates.tableau import certified
from verify.terms import Kind, mentions

__all__ = ["by_refutation", "certified", "normalised"]


def normalised(goal: Sequent, work: int) -> Derivation | None:
    """A proof that needs no search of ours."""
    with suppress(Rejected, Spent, RecursionError):
        has_bits = mentions(goal.claim, *CONNECTIVES) and any(one.kind is Kind.BOOLEAN for one in goal.claim.free)
        return (by_refutation(goal) if has_bits else None) or Combiner(goal, BY_WORDS, [work]).proof(is_searching=False)
    return None
