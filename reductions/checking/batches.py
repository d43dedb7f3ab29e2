"""Instances in batches, for workers. A worker only vouches for a batch that passes; any other is checked again."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from reductions.catalogue import find
from reductions.checking.verdicts import Tally, tally_of
from verify.engine.checker import Checker
from verify.engine.runner import Runner
from verify.engine.task import Question
from verify.evidence.sat import solve


@dataclass(frozen=True)
class _Batch(Question[Tally | None]):
    name: str
    pickled: bytes  # opened once the file that defines their class has run
    witnesses: int
    conflicts: int

    patience: ClassVar[float] = 60

    def answer(self, checker: Checker) -> Tally | None:
        reduction, solver = find(self.name), partial(solve, conflicts=self.conflicts)
        return tally_of(reduction, pickle.loads(self.pickled), self.witnesses, solver) if self.pickled else None

    def unanswered(self, reason: str) -> None:
        return None


def tallies(
    runner: Runner, name: str, witnesses: int, conflicts: int, batches: Iterable[Sequence[Any]]
) -> Iterator[Tally | None]:
    return runner.answers(_Batch(name, _pickled(batch), witnesses, conflicts) for batch in batches)


def _pickled(batch: Sequence[Any]) -> bytes:
    """Nothing, if the instances are of a kind that cannot be sent."""
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        return pickle.dumps(batch, pickle.HIGHEST_PROTOCOL)
    return b""
