"""Verdicts on finite statements: every case is examined, or one SAT call covers them all.

The statement must name its own bound, since that is all that `proved` then says.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from verify.evidence import drup
from verify.evidence.cnf import Cnf, Model, Undecided
from verify.evidence.result import Drawing, Evidence, Result, Verdict
from verify.evidence.sat import CONFLICTS, Unsatisfiable, solve

Case = TypeVar("Case")


@dataclass(frozen=True)
class Failure:
    """A case that fails. It is certain if an exact, direct check rejected it."""

    reason: str
    shown: tuple[tuple[str, str], ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    figures: tuple[Drawing, ...] = ()
    is_certain: bool = True


def for_all(statement: str, cases: Iterable[Case], examine: Callable[[Case], Failure | None]) -> Result:
    """Stop at the first case that fails or raises `Undecided`. `extra["instances"]` counts the cases decided."""
    count = 0
    try:
        for case in cases:
            failure = examine(case)
            count += 1
            if failure:
                return _failed(statement, failure, {"instances": count})
    except Undecided as error:
        return Result(Verdict.OPEN, f"Not decided: {error}.", plain=statement, extra={"instances": count})
    if not count:
        return Result(Verdict.OPEN, "There is no instance to check.", plain=statement, extra={"instances": 0})
    reason = f"It holds on each of {count:,} instances. Nothing is claimed beyond them."
    return Result(Verdict.PROVED, reason, plain=statement, evidence=Evidence("exhaustion"), extra={"instances": count})


def no_model(statement: str, cnf: Cnf, confirm: Callable[[Model], Failure | None], conflicts: int = CONFLICTS) -> Result:
    """Judge a statement whose counterexamples are the models of `cnf`.

    `confirm` checks a model against the statement itself, so that a wrong encoding cannot refute.
    """
    try:
        answer = solve(cnf, conflicts)
    except Undecided as error:
        return Result(Verdict.OPEN, f"Not decided: {error}.", plain=statement)
    if isinstance(answer, Unsatisfiable):
        reason = f"There is no counterexample, by a checked DRUP proof of length {answer.lemmas:,}."
        shown = (("formula", f"{cnf.variables:,} variables, {len(cnf.clauses):,} clauses"),)
        evidence = Evidence("drup", shown, {"cnf": cnf.dimacs(), **answer.stored()})
        return Result(Verdict.PROVED, reason, plain=statement, evidence=evidence)
    if failure := confirm(answer.model):
        return _failed(statement, failure, {})
    return Result(Verdict.OPEN, "The encoding has a model that is no counterexample.", plain=statement)


def recheck_drup(data: Mapping[str, Any]) -> bool:
    """Whether the `drup` lines of stored evidence refute its `cnf`."""
    try:
        clauses = [[*map(int, line.split())][:-1] for line in data["cnf"].splitlines()[1:]]
        drup.check(clauses, data["drup"])
    except (AttributeError, KeyError, TypeError, ValueError):
        return False
    return True


def _failed(statement: str, failure: Failure, extra: Mapping[str, Any]) -> Result:
    verdict = Verdict.REFUTED if failure.is_certain else Verdict.SUSPECT
    evidence = Evidence("case", failure.shown, failure.data)
    return Result(verdict, failure.reason, plain=statement, evidence=evidence, figures=failure.figures, extra=extra)
