"""Rules and derivations as JSON."""

from dataclasses import fields
from typing import Any

from verify.kernel import certificates, logic, propositions, structure
from verify.kernel.sequents import Rule
from verify.kernel.structure import Site
from verify.kernel.theorems import Derivation, Live, Trusted
from verify.terms import Term
from verify.terms.storage import from_json, to_json

_RULES: dict[str, Any] = {
    "hypothesis": logic.Hypothesis,
    "weaken": logic.Weaken,
    "assume": logic.Assume,
    "split": logic.Split,
    "suppose not": logic.Contradiction,
    "instantiate": logic.Instantiate,
    "detach": logic.Detach,
    "pointwise": logic.Pointwise,
    "transitivity": logic.Transitivity,
    "cases": logic.Cases,
    "induction": logic.Induction,
    "substitute": structure.Substitute,
    "spell out": structure.SpellOut,
    "cancel": structure.Cancel,
    "congruence": structure.Congruence,
    "monotone": structure.Monotone,
    "combination": certificates.Combination,
    "cite": certificates.Cite,
    "refutation": propositions.Refutation,
}
_NAMES = {rule: name for name, rule in _RULES.items()}


def rule_to_json(rule: Any) -> dict[str, Any]:
    if isinstance(rule, Trusted):
        return {"rule": "trusted", "prover": rule.prover, "solvers": [*rule.solvers], "notes": dict(rule.notes)}
    if isinstance(rule, Live):
        return {"rule": "live", "notes": dict(rule.notes)}
    return {"rule": _NAMES[type(rule)], **{part.name: _stored(getattr(rule, part.name)) for part in fields(rule)}}


def rule_from_json(data: Any) -> Rule:
    """Raises ValueError, KeyError or TypeError on what `rule_to_json` does not write."""
    if data["rule"] == "trusted":
        return Trusted(str(data["prover"]), tuple(map(str, data["solvers"])), data["notes"])
    if data["rule"] == "live":
        return Live(data["notes"])
    kind = _RULES[data["rule"]]
    rule: Rule = kind(*(_restored(data[part.name]) for part in fields(kind)))
    return rule


def derivation_to_json(derivation: Derivation) -> dict[str, Any]:
    return {**rule_to_json(derivation.rule), "premises": [*map(derivation_to_json, derivation.premises)]}


def derivation_from_json(data: Any) -> Derivation:
    return Derivation(rule_from_json(data), tuple(map(derivation_from_json, data["premises"])))


def _stored(value: object) -> Any:
    if isinstance(value, Term):
        return {"term": to_json(value)}
    if isinstance(value, Site):
        return {"site": [*map(_stored, value)]}
    return [*map(_stored, value)] if isinstance(value, tuple) else value


def _restored(data: Any) -> Any:
    match data:
        case {"term": term}:
            return from_json(term)
        case {"site": parts}:
            return Site(*map(_restored, parts))
        case list():
            return tuple(map(_restored, data))
    return data
