"""A stated claim or chain, which gets exactly one result."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from verify.engine.task import Item, Task
from verify.evidence.result import Place, Result, Verdict

if TYPE_CHECKING:
    from verify.engine.checker import Checker


@dataclass(frozen=True)
class Claim(Task):
    claim: str
    givens: tuple[str, ...] = ()
    id: str | float | None = None
    place: Place | None = None

    def __post_init__(self) -> None:
        # A blank given would count as one that was not read, which forbids `refuted`.
        object.__setattr__(self, "givens", tuple(text for text in self.givens if text.strip()))

    @property
    def key(self) -> str:
        return repr(self)

    def run(self, checker: Checker) -> Iterable[Item]:
        from verify.decide.claims import decided
        from verify.elaborate.statements import read_claim

        yield self._labelled(decided(read_claim(self.claim, self.givens), checker)[1])

    def unfinished(self, reason: str) -> Result:
        return self._labelled(Result(Verdict.OPEN, reason, self.claim, self.claim))

    def _labelled(self, result: Result) -> Result:
        extra = {**result.extra, "statement": {"claim": self.claim, "given": [*self.givens]}}
        return identified(replace(result, place=self.place, extra=extra), self.id)


def identified(result: Result, id: Any) -> Result:
    """The record keeps the id as the input gave it, be it a text or a number."""
    if id is None or isinstance(id, str):
        return replace(result, id=id)
    return replace(result, id=str(id), extra={**result.extra, "id": id})
