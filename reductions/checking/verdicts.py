"""The checks of a reduction: on every instance up to a size, or on one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import log10
from typing import Any

from reductions.checking import explanation
from reductions.checking.blame import Defect, call, described
from reductions.checking.deciding import Solver
from reductions.checking.trial import Trial, try_instance
from reductions.framework import Problem, Reduction
from verify.evidence.bounded import Failure, for_all
from verify.evidence.result import Evidence, Result, Verdict
from verify.evidence.sat import solve
from verify.terms import Basis, Given

MOST_INSTANCES = 250_000
MOST_WITNESSES = 1_000
LARGEST_SIZE = 1_000
_PAST_COUNTING = 10**300

Observer = Callable[[Trial], None]


class Refused(ValueError):
    """The check was not started: there are too many instances, or they cannot be listed."""


def check_up_to(
    reduction: Reduction,
    size: int,
    *,
    witnesses: int = 1,
    most: int = MOST_INSTANCES,
    solver: Solver = solve,
    observe: Observer | None = None,
) -> Result:
    """Check every instance of size 1 to `size`, in order, and stop at the first that fails. Raises `Refused`."""
    count_up_to(reduction.source, size, most)
    statement = f"{reduction.title}, on every instance of size 1 to {size}"
    run = _Run(reduction, witnesses, solver, observe)
    result = run.over(statement, _instances(reduction.source, size))
    if result.verdict is not Verdict.PROVED:
        return result
    count = result.extra["instances"]
    reason = (
        f"On all {count:,} instances of size 1 to {size}, both sides agree and the witnesses found map across; "
        "larger instances were not checked."
    )
    shown = (("yes", f"{run.yes:,}"), ("no", f"{count - run.yes:,}"), ("proofs", f"{run.proofs:,} checked"))
    data = {"up_to": size, "witnesses": witnesses}
    evidence = Evidence("reduction", shown, data)
    return replace(result, reason=reason, evidence=evidence, figures=(), extra={"instances": count})


def check_instance(
    reduction: Reduction, instance: Any, *, witnesses: int = 1, solver: Solver = solve, observe: Observer | None = None
) -> Result:
    """An instance whose sides agree passes, also when neither has a witness."""
    return _Run(reduction, witnesses, solver, observe).over(f"{reduction.title}, on this instance", [instance])


def count_up_to(problem: Problem[Any, Any], size: int, most: int = MOST_INSTANCES) -> int:
    """How many instances a check would cover. Raises `Refused` if that is more than `most`."""
    total, feasible = 0, 0
    for n in range(1, min(size, LARGEST_SIZE) + 1):
        try:
            count = call(f"the count of {problem.name}", problem.count, n)
        except Defect as defect:
            raise Refused(str(defect)) from None
        is_exact = count is not None
        total += sum(1 for _ in islice(_of_size(problem, n), most + 1)) if count is None else count
        if total <= most:
            feasible = n
        elif n == size or not is_exact or total > _PAST_COUNTING:
            amount = _amount(total, is_all=n == size and is_exact)
            advice = f"; size {feasible} is within it" if feasible else ""
            raise Refused(f"there are {amount} instances up to size {size}, and the limit is {most:,}{advice}")
    if not 1 <= size <= LARGEST_SIZE:
        raise Refused(f"the size must be from 1 to {LARGEST_SIZE:,}")
    return total


def _amount(count: int, is_all: bool) -> str:
    if count >= 10**30:
        return f"more than 10^{int(log10(count))}"
    return f"{count:,}" if is_all else f"at least {count:,}"


def _instances(problem: Problem[Any, Any], size: int) -> Iterator[Any]:
    for n in range(1, size + 1):
        yield from _of_size(problem, n)


def _of_size(problem: Problem[Any, Any], size: int) -> Iterator[Any]:
    try:
        yield from problem.instances(size)
    except Exception as error:
        raise Refused(f"listing the instances of size {size} raised {described(error)}") from error


class _Run:
    """Trials of one reduction, with their tally."""

    def __init__(self, reduction: Reduction, witnesses: int, solver: Solver, observe: Observer | None) -> None:
        if not 1 <= witnesses <= MOST_WITNESSES:
            raise Refused(f"the number of witnesses must be from 1 to {MOST_WITNESSES:,}")
        self.reduction, self.witnesses, self.solver, self.observe = reduction, witnesses, solver, observe
        self.yes = self.proofs = 0
        self._trusted: dict[str, None] = {}
        self._instance: Any = None
        self._trial: Trial | None = None

    def over(self, statement: str, instances: Iterable[Any]) -> Result:
        """The verdict, with the evidence of the last instance examined."""
        result = for_all(statement, instances, self._examine)
        if (trial := self._trial) is None:
            shown = explanation.shown(Trial(self._instance)) if self._instance is not None else ()
            return replace(result, evidence=Evidence("undecided", shown) if shown else None)
        trusted = (Given(f"the encoding of {name} loses no witness", Basis.GUESSED) for name in self._trusted)
        return replace(
            result,
            reason=explanation.reason(trial),
            givens=tuple(trusted) if result.verdict is Verdict.PROVED else (),
            evidence=Evidence("reduction", explanation.shown(trial), self._stored(trial)),
            figures=explanation.figures(trial),
            extra={**result.extra, **{name: side.is_yes for name, side in trial.sides.items()}},
        )

    def _examine(self, instance: Any) -> Failure | None:
        self._instance, self._trial = instance, None
        self._trial = trial = try_instance(self.reduction, instance, self.witnesses, self.solver)
        self.yes += bool(trial.source and trial.source.is_yes)
        for side in trial.sides.values():
            self.proofs += side.refutation is not None
            if side.trusts_encoding:
                self._trusted[side.problem.name] = None
        if self.observe:
            self.observe(trial)
        if trial.wrong_map or trial.defect:
            return Failure(explanation.reason(trial), is_certain=trial.is_refuted)
        return None

    def _stored(self, trial: Trial) -> dict[str, Any]:
        answers = [answer.stored() for side in trial.sides.values() for answer in side.answers]
        text = explanation.written(self.reduction.source, trial.instance)
        return {"instance": text, "witnesses": self.witnesses, "answers": answers}
