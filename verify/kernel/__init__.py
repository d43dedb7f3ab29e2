"""The logic of a proof: sequents, the rules of inference, and the only maker of a `Theorem`.

It searches for nothing. A rule says which sequents are enough for a goal, and `check` follows a tree of rules down to
its leaves. `logic` and `structure` hold the rules, and `forms` says which terms count as the same.
"""

from verify.kernel.logic import (
    Assume,
    Cases,
    Detach,
    Hypothesis,
    Induction,
    Instantiate,
    Pointwise,
    Transitivity,
    Weaken,
)
from verify.kernel.sequents import Rejected, Rule, Sequent
from verify.kernel.structure import Cancel, Congruence, Monotone, Site, SpellOut, Substitute
from verify.kernel.theorems import Derivation, Theorem, Trusted, check

__all__ = [
    "Assume",
    "Cancel",
    "Cases",
    "Congruence",
    "Derivation",
    "Detach",
    "Hypothesis",
    "Induction",
    "Instantiate",
    "Monotone",
    "Pointwise",
    "Rejected",
    "Rule",
    "Sequent",
    "Site",
    "SpellOut",
    "Substitute",
    "Theorem",
    "Transitivity",
    "Trusted",
    "Weaken",
    "check",
]
