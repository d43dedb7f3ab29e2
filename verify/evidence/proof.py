"""What a prover hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Proof:
    """An exact argument that a claim holds wherever its facts do and its terms are defined.

    `method` names the prover, so that a replay can ask that one again.
    """

    method: str
    summary: str  # one sentence for the reader
    trusts: tuple[str, ...] = ()  # outside solvers that it rests on, such as "z3"
    lemmas: tuple[str, ...] = ()  # classical facts that it used, by name
    certificate: Mapping[str, Any] = field(default_factory=dict)
