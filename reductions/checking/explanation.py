"""A trial in words and drawings."""

from collections.abc import Callable, Iterator
from typing import Any

from reductions.checking.deciding import Decision
from reductions.checking.trial import Trial
from reductions.framework import Problem
from verify.evidence.result import Drawing

LONGEST = 2_000
_OTHER = {"source": "target", "target": "source"}


def reason(trial: Trial) -> str:
    yes = [name for name, side in trial.sides.items() if side.is_yes]
    if trial.disagrees:
        return f"The {yes[0]} has a witness, but the {_OTHER[yes[0]]} has none."
    if name := trial.wrong_map:
        return f"The {name} map gives no witness: {trial.crossings[name].fault}."
    if trial.defect:
        return f"On this instance {trial.defect}."
    return "Both sides have a witness, and each maps to one of the other." if yes else "Neither side has a witness."


def shown(trial: Trial) -> tuple[tuple[str, str], ...]:
    return tuple((label, text if len(text) <= LONGEST else text[:LONGEST] + "…") for label, text in _lines(trial))


def figures(trial: Trial) -> tuple[Drawing, ...]:
    drawings = (
        _safely(side.problem.draw, f"{name}: {side.problem.name}", side.instance, next(iter(side.witnesses), None))
        for name, side in trial.sides.items()
    )
    return tuple(drawing for drawing in drawings if isinstance(drawing, Drawing))


def written(problem: Problem[Any, Any], instance: Any) -> str | None:
    text = _safely(problem.write, instance)
    return text if isinstance(text, str) else None


def _lines(trial: Trial) -> Iterator[tuple[str, str]]:
    if not trial.source:
        yield "source", _text(trial.instance)
    for (name, side), direction in zip(trial.sides.items(), ("forward", "backward"), strict=False):
        yield name, _text(side.instance)
        crossing = trial.crossings.get(direction)
        if side.is_yes:
            yield "answer", "yes: " + _witness(side, crossing.witness if crossing else side.witnesses[0])
        elif side.refutation:
            yield "answer", f"no, by a checked DRUP proof of length {side.refutation.lemmas:,}"
        else:
            yield "answer", "no, by trying every candidate"
        if crossing and crossing.fault is not None:
            yield direction, f"{_text(crossing.image)}, which fails: {crossing.fault}"
        elif crossing:
            yield direction, _witness(trial.sides[_OTHER[name]], crossing.image)
    if trial.defect and trial.is_refuted:
        yield "also", trial.defect


def _witness(side: Decision, witness: Any) -> str:
    return _text(_safely(side.problem.show, side.instance, witness) or witness)


def _text(value: Any) -> str:
    return str(_safely(str, value) or type(value).__name__)


def _safely(function: Callable[..., Any], *arguments: Any) -> Any:
    """A user's way of showing things may fail, which must not hide the verdict."""
    try:
        return function(*arguments)
    except Exception:
        return None
