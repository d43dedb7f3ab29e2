"""The judge as a task sees it: each call is cached, and has a time limit of its own."""

import json
import os
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from verify.engine.cache import Cache
from verify.engine.limits import time_limit
from verify.engine.records import from_record, to_record
from verify.engine.task import GaveUp, Options
from verify.evidence.result import Result, Verdict
from verify.terms import Effort, Given, Problem
from verify.terms.storage import to_json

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
        self.has_given_up = False
        self._cache = cache
        self._fatal = fatal or {}
        self._announce = announce
        self._running: list[str | None] = [None]
        self._counts: dict[str | None, int] = {}

    def judge(self, problem: Problem) -> Result:
        bare = _without_lines(problem)

        def judge() -> Result:
            from verify.judge import judge

            return judge(bare)

        try:
            result = self._remembered(["judge", _described(bare)], judge, 1 if problem.effort is Effort.FULL else 0.5)
        except GaveUp as failure:
            return self._after_giving_up(problem, failure.reason)
        return _with_lines(result, problem.givens)

    def repaired(self, problem: Problem, result: Result) -> Result:
        """The finding with a repair and a plot, where there are any."""
        if not (self.options.repairs and result.verdict.is_finding):
            return result
        bare = _without_lines(problem)
        finding = replace(result, givens=_bare(result.givens), id=None, place=None)

        def repair() -> Result:
            from verify.diagnose.repairs import with_repair
            from verify.judge import judge

            return with_repair(bare, finding, judge, draws=self.options.plots)

        try:
            mended = self._remembered(["repair", self.options.plots, _described(bare), to_record(finding)], repair)
        except GaveUp:
            return result
        return replace(mended, givens=result.givens, id=result.id, place=result.place)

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

    def _remembered(self, question: object, work: Callable[[], Result], patience: float = 1) -> Result:
        call, key = self._next_call(), json.dumps(question)
        if record := self._cache.get(key):
            return from_record(record)
        result = self._guarded(call, work, patience)
        if result.is_transient:
            self.has_given_up = True
        else:
            self._cache.put(key, to_record(result, figures=True))
        return result

    def _next_call(self) -> str:
        """Calls are named by their order within the enclosing call, which is the same in every attempt."""
        outer = self._running[-1]
        self._counts[outer] = self._counts.get(outer, 0) + 1
        return f"{outer or ''}.{self._counts[outer]}"

    def _guarded(self, call: str, work: Callable[[], T], patience: float) -> T:
        if call in self._fatal:
            self.has_given_up = True
            raise GaveUp(self._fatal[call])
        self._running.append(call)
        self._announce(call)
        try:
            with time_limit(patience * self.options.seconds):
                answer = work()
        except MemoryError:
            raise  # the worker ends, with this call on record
        except Exception as error:
            self.has_given_up = True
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


def _bare(givens: Iterable[Given]) -> tuple[Given, ...]:
    return tuple(replace(given, line=None) for given in givens)


def _without_lines(problem: Problem) -> Problem:
    """A step that has only moved on the page is the same step."""
    return replace(problem, givens=_bare(problem.givens))


def _with_lines(result: Result, givens: Iterable[Given]) -> Result:
    originals = {(given.text, given.basis): given for given in givens}
    return replace(result, givens=tuple(originals.get((given.text, given.basis), given) for given in result.givens))


def _described(problem: Problem) -> object:
    givens = [[given.text, given.basis, [*map(to_json, given.facts)]] for given in problem.givens]
    return [to_json(problem.claim), givens, problem.effort]
