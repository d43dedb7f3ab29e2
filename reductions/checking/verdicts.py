"""The checks of a reduction: on every instance up to a size, or on one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, tee
from math import log10
from typing import Any, NamedTuple

from reductions.checking import explanation
from reductions.checking.blame import Defect, call, described
from reductions.checking.deciding import Solver
from reductions.checking.recalling import Recalling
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

_FIRST, _BATCH = 1_200, 8_192  # instances

Observer = Callable[[Trial], None]


class Tally(NamedTuple):
    """Of a batch of instances that all pass."""

    instances: int
    yes: int
    proofs: int
    trusted: tuple[str, ...]


Spread = Callable[[Iterable[Sequence[Any]]], Iterable[Tally | None]]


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
    spread: Spread | None = None,
) -> Result:
    """Check every instance of size 1 to `size`, in order, and stop at the first that fails. Raises `Refused`.

    `spread` may vouch for batches of them, which are then neither tried here nor observed.
    """
    count_up_to(reduction.source, size, most)
    statement = f"{reduction.title}, on every instance of size 1 to {size}"
    run = _Run(reduction, witnesses, solver, observe)
    result = run.over(statement, run.in_batches(_instances(reduction.source, size), spread))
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


def tally_of(reduction: Reduction, batch: Sequence[Any], witnesses: int, solver: Solver) -> Tally | None:
    run = _Run(reduction, witnesses, Recalling(solver), None)
    is_passed = for_all("", batch, run.examine).verdict is Verdict.PROVED
    return Tally(len(batch), run.yes, run.proofs, (*run.trusted,)) if is_passed else None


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
        self.yes = self.proofs = self._vouched = 0
        self.trusted: dict[str, None] = {}
        self._instance: Any = None
        self._trial: Trial | None = None

    def in_batches(self, instances: Iterator[Any], spread: Spread | None) -> Iterator[Any]:
        """Those to try here. Most faults show in the first few, which each get witnesses of their own."""
        yield from islice(instances, _FIRST)
        solver, (batches, sent) = self.solver, tee(iter(lambda: [*islice(instances, _BATCH)], []))
        for batch, tally in zip(batches, spread(sent) if spread else (None for _ in sent), strict=True):
            if tally is None:
                self.solver = Recalling(solver)
                yield from batch
            else:
                self._vouched += tally.instances
                self.yes, self.proofs = self.yes + tally.yes, self.proofs + tally.proofs
                self.trusted |= dict.fromkeys(tally.trusted)

    def over(self, statement: str, instances: Iterable[Any]) -> Result:
        """The verdict, with the evidence of the last instance examined."""
        result = for_all(statement, instances, self.examine)
        result = replace(result, extra={"instances": result.extra["instances"] + self._vouched})
        if (trial := self._trial) is None:
            shown = explanation.shown(Trial(self._instance)) if self._instance is not None else ()
            return replace(result, evidence=Evidence("undecided", shown) if shown else None)
        trusted = (Given(f"the encoding of {name} loses no witness", Basis.GUESSED) for name in self.trusted)
        return replace(
            result,
            reason=explanation.reason(trial),
            givens=tuple(trusted) if result.verdict is Verdict.PROVED else (),
            evidence=Evidence("reduction", explanation.shown(trial), self._stored(trial)),
            figures=explanation.figures(trial),
            extra={**result.extra, **{name: side.is_yes for name, side in trial.sides.items()}},
        )

    def examine(self, instance: Any) -> Failure | None:
        self._instance, self._trial = instance, None
        self._trial = trial = try_instance(self.reduction, instance, self.witnesses, self.solver)
        self.yes += bool(trial.source and trial.source.is_yes)
        for side in trial.sides.values():
            self.proofs += side.refutation is not None
            if side.trusts_encoding:
                self.trusted[side.problem.name] = None
        if self.observe:
            self.observe(trial)
        if trial.wrong_map or trial.defect:
            return Failure(explanation.reason(trial), is_certain=trial.is_refuted)
        return None

    def _stored(self, trial: Trial) -> dict[str, Any]:
        answers = [answer.stored() for side in trial.sides.values() for answer in side.answers]
        text = explanation.written(self.reduction.source, trial.instance)
        return {"instance": text, "witnesses": self.witnesses, "answers": answers}
