"""The queries that a task makes. Each is cached by its content, and has a time limit of its own."""

import json
import os
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, cast

from verify.engine.cache import Cache
from verify.engine.limits import time_limit
from verify.engine.records import Record, from_record, to_record
from verify.engine.task import GaveUp, Options
from verify.evidence.result import Result, Verdict
from verify.terms import Effort, Problem
from verify.terms.storage import fingerprint

T = TypeVar("T")


class Checker:
    """Serves one attempt at one task.

    A call that passes a limit ends the worker. So each call is named to the pool as it starts, and the pool runs the
    task again with that name among the `fatal` ones, which then fail at once while the others go on.
    """

    def __init__(
        self,
        options: Options,
        cache: Cache,
        fatal: Mapping[str, str] | None = None,
        announce: Callable[[str | None], None] = lambda call: None,
    ) -> None:
        self.options = options
        self._interruptions = 0  # time-outs and crashes, after which an answer is not worth remembering
        self._cache = cache
        self._fatal = fatal or {}
        self._announce = announce
        self._running: list[str | None] = [None]
        self._counts: dict[str | None, int] = {}

    def judge(self, problem: Problem) -> Result:
        def judge() -> Record:
            from verify.judge import judge

            result = judge(problem)
            self._interruptions += result.is_transient
            return to_record(result)

        before = self._interruptions
        try:
            record = self.query(("judge", described(problem)), judge, 1 if problem.effort is Effort.FULL else 0.5)
        except GaveUp as failure:
            return self._after_giving_up(problem, failure.reason)
        return replace(from_record(record), givens=problem.givens, is_transient=self._interruptions > before)

    def query(self, question: object, work: Callable[[], T], patience: float = 1) -> T:
        """The answer to a question, which must be all that it depends on. Both are JSON. Raises GaveUp."""
        call, before = self._next_call(), self._interruptions
        if (known := self.recall(question)) is not None:
            return cast(T, known[0])
        answer = self._guarded(call, work, patience)
        if self._interruptions == before:
            self._cache.put(json.dumps(question), [answer])
        return answer

    def recall(self, question: object) -> list[Any] | None:
        """The answer, alone in a list, if it is known."""
        known: list[Any] | None = self._cache.get(json.dumps(question))
        return known

    def remember(self, question: object, answer: object) -> None:
        """For an answer that took the whole task, which must have met no time-out."""
        if not self.has_given_up:
            self._cache.put(json.dumps(question), [answer])

    @property
    def has_given_up(self) -> bool:
        return self._interruptions > 0

    def guarded(self, work: Callable[[], T], patience: float = 1) -> T:
        """Do the work under a limit of its own. Raises GaveUp if it passes a limit, crashes or raises."""
        return self._guarded(self._next_call(), work, patience)

    def _after_giving_up(self, problem: Problem, reason: str) -> Result:
        """It is usually a costly prover that was at work, and the search alone may still decide."""
        if problem.effort is Effort.FULL:
            result = self.judge(replace(problem, effort=Effort.SEARCH))
            if result.verdict is not Verdict.OPEN:
                return replace(result, is_transient=True)
        return _undecided(problem, reason)

    def _next_call(self) -> str:
        """Calls are named by their order within the enclosing call, which is the same in every attempt."""
        outer = self._running[-1]
        self._counts[outer] = self._counts.get(outer, 0) + 1
        return f"{outer or ''}.{self._counts[outer]}"

    def _guarded(self, call: str, work: Callable[[], T], patience: float) -> T:
        if call in self._fatal:
            self._interruptions += 1
            raise GaveUp(self._fatal[call])
        self._running.append(call)
        self._announce(call)
        try:
            with time_limit(patience * self.options.seconds):
                answer = work()
        except MemoryError:
            raise  # the worker ends, with this call on record
        except Exception as error:
            self._interruptions += 1
            self._leave()
            raise GaveUp(fault_reason(error)) from error
        self._leave()
        return answer

    def _leave(self) -> None:
        self._running.pop()
        self._announce(self._running[-1])


def fault_reason(error: BaseException) -> str:
    """Why a step is open after an exception that nothing expected."""
    if isinstance(error, GaveUp):
        return error.reason
    if isinstance(error, RecursionError):
        return "the formula is nested too deeply; name its parts with :="
    if os.environ.get("LEMMALINT_DEBUG"):
        traceback.print_exception(error)
    where = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(where.filename)}:{where.lineno}"
    return f"internal error ({type(error).__name__} at {place}: {str(error)[:200]}); please report this step"


def _undecided(problem: Problem, reason: str) -> Result:
    from verify.operators import latex, plain

    return Result(Verdict.OPEN, reason, latex(problem.claim), plain(problem.claim), problem.givens, is_transient=True)


def described(problem: Problem) -> object:
    """Without its lines, since a step that has only moved on the page is the same step."""
    givens = [
        [g.text, g.basis, [*map(fingerprint, g.facts)], [*map(fingerprint, g.abbreviation or ())]]
        for g in problem.givens
    ]
    return [fingerprint(problem.claim), givens, problem.effort]
