"""A stated claim or chain, which gets exactly one result."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from verify.engine.records import evidence_record
from verify.engine.task import Item, Task
from verify.evidence.result import Place, Result, Verdict
from verify.terms import Problem

if TYPE_CHECKING:
    from verify.elaborate.statements import Unread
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
        from verify.elaborate.statements import read_statement

        yield self._labelled(decided(read_statement(self.claim, self.givens), checker)[1])

    def unfinished(self, reason: str) -> Result:
        return self._labelled(_unread(reason, self.claim))

    def _labelled(self, result: Result) -> Result:
        extra = {**result.extra, "statement": {"claim": self.claim, "given": [*self.givens]}}
        return identified(replace(result, place=self.place, extra=extra), self.id)


def decided(links: Sequence[Problem | Unread], checker: Checker, mends: bool = True) -> tuple[int, Result]:
    """The index of the worst link of a chain, and the one result for the whole chain."""
    results = [checker.judge(link) if isinstance(link, Problem) else _unread(link.reason, link.text) for link in links]
    worst = max(range(len(results)), key=lambda index: results[index].verdict.severity)
    link, result = links[worst], results[worst]
    if mends and isinstance(link, Problem):
        result = checker.repaired(link, result)
    return worst, _as_chain(result, worst, results) if len(results) > 1 else result


def _unread(reason: str, text: str) -> Result:
    return Result(Verdict.OPEN, reason, text, text)


def identified(result: Result, id: Any) -> Result:
    """The record keeps the id as the input gave it, be it a text or a number."""
    if id is None or isinstance(id, str):
        return replace(result, id=id)
    return replace(result, id=str(id), extra={**result.extra, "id": id})


def _as_chain(result: Result, worst: int, results: Sequence[Result]) -> Result:
    """The worst link decides. A confirmed chain rests on what all its links do."""
    links = [
        {"verdict": link.verdict.value, "read": link.read, "evidence": evidence_record(link.evidence)}
        for link in results
    ]
    result = replace(result, extra={**result.extra, "link": worst, "links": links})
    if not result.verdict.is_confirmed:
        return replace(result, reason=f"link {worst + 1} of {len(results)}: {result.reason}")
    scope = "every link" if result.verdict is Verdict.PROVED else "the weakest link"
    return replace(
        result,
        reason=f"{scope} is {result.verdict}; link {worst + 1} of {len(results)}: {result.reason}",
        read=r",\quad ".join(link.read for link in results),
        plain=",  ".join(link.plain for link in results),
        givens=tuple({given.text: given for link in results for given in link.givens}.values()),
        conditions=tuple(dict.fromkeys(condition for link in results for condition in link.conditions)),
    )
