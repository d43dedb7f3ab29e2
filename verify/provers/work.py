"""The budget of one attempt at a proof, and the record of what the attempt has leaned on."""

from dataclasses import dataclass, field


class Exhausted(Exception):
    """The budget ran out, or a term outgrew what is worth expanding. The method gives up, and the next is tried."""


@dataclass
class Work:
    """A unit is about one node simplified. Counting work, not time, gives the same verdicts on a loaded machine."""

    left: int
    quick: bool
    lemmas: dict[str, None] = field(default_factory=dict)
    solvers: dict[str, None] = field(default_factory=dict)

    def spend(self, units: int = 1) -> None:
        self.left -= units
        if self.left < 0:
            raise Exhausted
