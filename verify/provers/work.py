"""The budget of one attempt at a proof, and the record of what the attempt has leaned on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

Answer = TypeVar("Answer")
QUICK_WORK, FULL_WORK = 6_000, 40_000  # for one method; a unit takes some 50 microseconds
QUICK_IN_ALL, FULL_IN_ALL = 9_000, 45_000  # for all methods together
_TERMS_A_UNIT = 16


class Exhausted(Exception):
    """The budget ran out, or a term outgrew what is worth expanding. The method gives up, and the next is tried."""


class Meter:
    """What happens deep inside a proof, where no `Work` is at hand."""

    terms = 0  # of the polynomials that were built; the next `spend` pays for them
    interruptions = 0  # of a solver by the clock, after which "no proof" is not worth remembering


@dataclass
class Work:
    """A unit is about one node simplified. Counting work, not time, gives the same verdicts on a loaded machine."""

    left: int
    quick: bool
    lemmas: dict[str, None] = field(default_factory=dict)
    solvers: dict[str, None] = field(default_factory=dict)
    depth: int = 0  # of zero tests inside zero tests
    is_shallow: bool = False  # whether zero tests must do without case splits and z3
    splits: int = 0  # case splits that are open

    def spend(self, units: int = 1) -> None:
        owed, Meter.terms = divmod(Meter.terms, _TERMS_A_UNIT)
        self.left -= units + owed
        if self.left < 0:
            raise Exhausted

    def attempt(self, task: Callable[[], Answer], share: float = 0.5) -> Answer | None:
        """Run `task` on a share of what is left, so that other ideas still get a turn. None if that runs out."""
        self.spend()
        held = int(self.left * (1 - share))
        self.left -= held
        try:
            return task()
        except Exhausted:
            return None
        finally:
            self.left = max(self.left, 0) + held

    def shallowly(self, task: Callable[[], Answer]) -> Answer | None:
        """Attempt a task whose zero tests stay cheap, because the dear ones will be tried on the whole."""
        was_shallow, self.is_shallow = self.is_shallow, True
        try:
            return self.attempt(task)
        finally:
            self.is_shallow = was_shallow
