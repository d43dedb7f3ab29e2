"""A record of an earlier format, as one of today's."""

from verify.engine.records import VERSION, Record

_NOTES = ("lemmas", "certificate", "point", "quick")


def migrated(record: Record) -> Record:
    """Format 1 has one prover's word where format 2 has a derivation. `saved_as` keeps the format that it came in."""
    if record["version"] >= VERSION:
        return record
    links = {"links": [*map(_step, record["links"])]} if "links" in record else {}
    return {**_step(record), **links, "version": VERSION, "saved_as": record["version"]}


def _step(record: Record) -> Record:
    evidence = record.get("evidence") or {}
    data = dict(evidence.get("data", {}))
    if "problem" not in data or "method" not in data:
        return record
    prover, solvers = data.pop("method").replace("chance.", "probability."), data.pop("trusts")
    notes = {name: data.pop(name) for name in _NOTES}
    data["derivation"] = {"rule": "trusted", "prover": prover, "solvers": solvers, "notes": notes, "premises": []}
    return {**record, "evidence": {**evidence, "data": data, "trusts": [prover, *solvers]}}
