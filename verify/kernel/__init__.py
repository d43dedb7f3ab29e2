"""The checker of proofs: sequents, the rules of inference, and the only maker of a `Theorem`.

It searches for nothing. A rule says which sequents are enough for a goal, and `check` follows a tree of rules down to
its leaves. `logic`, `structure`, `propositions` and `certificates` hold the rules. The last rest on normal forms, which
are built up in `polynomials`, `field`, `words`, `normal` and `binders`, and on the lemmas of `table`.
"""

from verify.kernel.certificates import Cite, Combination
from verify.kernel.logic import (
    Assume,
    Cases,
    Contradiction,
    Detach,
    Hypothesis,
    Induction,
    Instantiate,
    Pointwise,
    Split,
    Transitivity,
    Weaken,
)
from verify.kernel.propositions import Refutation
from verify.kernel.sequents import Rejected, Rule, Sequent
from verify.kernel.structure import Cancel, Congruence, Monotone, Site, SpellOut, Substitute
from verify.kernel.theorems import Derivation, Live, Theorem, Trusted, check
