"""Rechecking a saved record of `lemmalint reduce`. It never runs code that the record names."""

from collections.abc import Mapping
from typing import Any

from reductions.catalogue import BUNDLED, COLOURS
from reductions.checking.verdicts import Refused, check_instance, check_up_to
from reductions.instances.files import Malformed
from reductions.symbolic import check_all_graphs
from verify.evidence.result import Result
from verify.evidence.sat import restore
from verify.replay import Rechecked, Status


def recheck_reduction(record: Mapping[str, Any]) -> Rechecked:
    """One instance is rechecked from its stored models and proofs, with no solver. A bounded check is done again."""
    data = record["evidence"]["data"]
    if not isinstance(name := data["reduction"], str) or name not in BUNDLED:
        return Rechecked(Status.NOT_RECHECKED, "the reduction is not bundled, and a replay runs no code from a report")
    try:
        redone = _redo(name, data)
    except Malformed as error:
        return Rechecked(Status.FAILS, f"the stored instance is malformed: {error}")
    except Refused as error:
        return Rechecked(Status.NOT_RECHECKED, str(error))
    if redone is None:
        return Rechecked(Status.FAILS, "the evidence is incomplete")
    result, how = redone
    if result.verdict != record["verdict"]:
        return Rechecked(Status.FAILS, f"the evidence gives {result.verdict}, not {record['verdict']}. {result.reason}")
    for key, value in {"plain": result.plain, **result.extra}.items():
        if record.get(key) != value:
            return Rechecked(Status.FAILS, f"the evidence gives {key} = {value}, not {record.get(key)}")
    return Rechecked(Status.HOLDS, how)


def _redo(name: str, data: Mapping[str, Any]) -> tuple[Result, str] | None:
    reduction = BUNDLED[name]
    match data:
        case {"symbolic": True, "up_to": int(size)} if name in COLOURS:
            return check_all_graphs(size, COLOURS[name]), "the proof for each size was found and checked again"
        case {"up_to": int(size), "witnesses": int(witnesses)}:
            return check_up_to(reduction, size, witnesses=witnesses), "every instance was checked again"
        case {"instance": str(text), "witnesses": int(witnesses), "answers": list(answers)}:
            stored, instance = iter(answers), reduction.source.read(text, "")
            result = check_instance(
                reduction, instance, witnesses=witnesses, solver=lambda cnf: restore(cnf, next(stored, None))
            )
            return result, "the stored models and proofs hold"
    return None
