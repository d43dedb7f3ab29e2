"""A result as JSON: a line of a saved report, or an entry of the cache."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from verify.evidence.result import Drawing, Evidence, Place, Plot, Repair, Result, Series, Verdict
from verify.terms import Basis, Given, Span

VERSION = 2

Record = dict[str, Any]

_PLACE_KEYS = {"path", "line", "span", "column", "source", "cell", "written"}
_KEYS = _PLACE_KEYS | {"version", "verdict", "reason", "id", "read", "plain", "given", "evidence", "conditions"}
_KEYS |= {"repair", "expected", "figures", "region"}


def to_record(result: Result, *, figures: bool = False) -> Record:
    """The givens keep their text and origin, and lose their facts."""
    record: Record = {"version": VERSION, "verdict": result.verdict.value, "reason": result.reason}
    if result.id is not None:
        record["id"] = result.id
    if place := result.place:
        record |= {"path": place.path, "line": place.line, "span": [*place.span], "column": place.column}
        record["source"] = place.source
        if place.cell is not None:
            record["cell"] = place.cell
        if place.region:
            record |= {"region": [*place.region], "written": place.written}
    record["read"] = result.read
    record["plain"] = result.plain
    record["given"] = [{"text": given.text, "basis": given.basis.value, "line": given.line} for given in result.givens]
    record["evidence"] = evidence_record(result.evidence)
    record["conditions"] = [*result.conditions]
    record["repair"] = result.repair and repair_record(result.repair)
    if result.expected is not None:
        record["expected"] = result.expected.value
    if figures:
        record["figures"] = [_finite(asdict(figure)) for figure in result.figures]
    return {**record, **result.extra}


def evidence_record(evidence: Evidence | None) -> Record | None:
    if evidence is None:
        return None
    record = {"kind": evidence.kind, "shown": [[*line] for line in evidence.shown], "data": dict(evidence.data)}
    return record if evidence.trusts is None else {**record, "trusts": [*evidence.trusts]}


def _evidence(record: Record) -> Evidence:
    return Evidence(record["kind"], _tuples(record["shown"]), record["data"], _tuples(record.get("trusts")))


def repair_record(repair: Repair) -> Record:
    record: Record = {"summary": repair.summary, "read": repair.read, "given": repair.given, "verdict": repair.verdict}
    record |= ({"old": repair.old} if repair.old else {}) | ({"span": [*repair.span]} if repair.span else {})
    return record | ({} if repair.new is None else {"new": repair.new, "line": repair.line, "is_sure": repair.is_sure})


def repair_of(record: Record) -> Repair:
    return Repair(**{**record, "verdict": Verdict(record["verdict"]), "span": _span(record.get("span"))})


def _span(numbers: list[int] | None) -> Span | None:
    return Span(*numbers) if numbers else None


def from_record(record: Mapping[str, Any]) -> Result:
    """Raises ValueError on a record that lacks the form that `to_record` gives it."""
    try:
        evidence, repair = record["evidence"], record["repair"]
        return Result(
            verdict=Verdict(record["verdict"]),
            reason=record["reason"],
            read=record["read"],
            plain=record["plain"],
            givens=tuple(Given(given["text"], Basis(given["basis"]), line=given["line"]) for given in record["given"]),
            evidence=evidence and _evidence(evidence),
            conditions=tuple(record["conditions"]),
            repair=repair and repair_of(repair),
            figures=tuple(map(_figure, record.get("figures", ()))),
            id=record.get("id"),
            place=Place(**_fields(record, _PLACE_KEYS), region=_span(record.get("region")))
            if "path" in record
            else None,
            expected=Verdict(record["expected"]) if "expected" in record else None,
            extra={key: value for key, value in record.items() if key not in _KEYS},
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"not a record of a step ({type(error).__name__}: {error})") from error


def _finite(value: Any) -> Any:
    """JSON has no number for a gap in a curve, so that is null."""
    if isinstance(value, dict):
        return {key: _finite(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [*map(_finite, value)]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _figure(record: Record) -> Plot | Drawing:
    fields = _fields(record, set(record))
    if "edges" in record:
        return Drawing(**fields)
    return Plot(**{**fields, "series": tuple(Series(**_fields(series, set(series))) for series in record["series"])})


def _fields(record: Mapping[str, Any], keys: set[str]) -> Record:
    return {key: _tuples(value) for key, value in record.items() if key in keys}


def _tuples(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(math.nan if part is None else _tuples(part) for part in value)
    return value
