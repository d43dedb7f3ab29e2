"""Verdicts on finite statements: every case is examined, or one SAT call covers them all.

The statement must name its own bound, since that is all that `proved` then says.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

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
        return _result(statement, Verdict.OPEN, f"Not decided: {error}.", extra={"instances": count})
    if not count:
        return _result(statement, Verdict.OPEN, "There is no instance to check.", extra={"instances": 0})
    reason = f"It holds on each of {count:,} instances; nothing is claimed beyond them." if count > 1 else "It holds."
    return _result(statement, Verdict.PROVED, reason, evidence=Evidence("exhaustion"), extra={"instances": count})


def no_model(
    statement: str,
    cnf: Cnf,
    confirm: Callable[[Model], Failure | None],
    conflicts: int = CONFLICTS,
    hints: Sequence[Sequence[int]] = (),
) -> Result:
    """Judge a statement whose counterexamples are the models of `cnf`.

    `confirm` checks a model against the statement itself, so that a wrong encoding cannot refute.
    """
    try:
        answer = solve(cnf, conflicts, hints)
    except Undecided as error:
        if hints:  # they may be wrong, if the statement is
            return no_model(statement, cnf, confirm, conflicts)
        return _result(statement, Verdict.OPEN, f"Not decided: {error}.")
    if isinstance(answer, Unsatisfiable):
        reason = f"There is no counterexample, by a checked DRUP proof of length {answer.lemmas:,}."
        shown = (("formula", f"{cnf.variables:,} variables, {len(cnf.clauses):,} clauses"),)
        evidence = Evidence("drup", shown, {"cnf": cnf.dimacs(), **answer.stored()})
        return _result(statement, Verdict.PROVED, reason, evidence=evidence)
    if failure := confirm(answer.model):
        return _failed(statement, failure, {})
    return _result(statement, Verdict.OPEN, "The encoding has a model that is no counterexample.")


def _result(statement: str, verdict: Verdict, reason: str, **fields: Any) -> Result:
    text = re.sub(r"[\\{}$%&#^_~]", " ", statement)
    return Result(verdict, reason, read=rf"\text{{{text}}}", plain=statement, **fields)


def _failed(statement: str, failure: Failure, extra: Mapping[str, Any]) -> Result:
    verdict = Verdict.REFUTED if failure.is_certain else Verdict.SUSPECT
    evidence = Evidence("case", failure.shown, failure.data)
    return _result(statement, verdict, failure.reason, evidence=evidence, figures=failure.figures, extra=extra)
