"""A reduction on one instance."""

from dataclasses import dataclass, field
from typing import Any

from reductions.checking.blame import Defect, call
from reductions.checking.deciding import Decision, Solver, decide, first_fault
from reductions.framework import Reduction
from verify.evidence.sat import solve


@dataclass(frozen=True)
class Crossing:
    """A witness, and what a witness map made of it."""

    witness: Any
    image: Any
    fault: str | None  # what the other side's checker has against the image


@dataclass
class Trial:
    """All that was found before the end, or before a defect. A crossing is the first that fails, or else the first."""

    instance: Any
    source: Decision | None = None
    target: Decision | None = None
    crossings: dict[str, Crossing] = field(default_factory=dict)  # under "forward" and "backward"
    defect: str | None = None
    has_lost_witness: bool = False  # a map gave a witness for a side that was found to have none

    @property
    def sides(self) -> dict[str, Decision]:
        return {name: side for name, side in (("source", self.source), ("target", self.target)) if side}

    @property
    def wrong_map(self) -> str | None:
        return next((name for name, crossing in self.crossings.items() if crossing.fault is not None), None)

    @property
    def disagrees(self) -> bool:
        """Whether one side certainly has a witness and the other has none."""
        sides = self.sides.values()
        is_in_doubt = self.has_lost_witness or any(side.trusts_encoding for side in sides)
        return len({side.is_yes for side in sides}) == 2 and not is_in_doubt

    @property
    def is_refuted(self) -> bool:
        return self.wrong_map is not None or self.disagrees


def try_instance(reduction: Reduction, instance: Any, witnesses: int = 1, solver: Solver = solve) -> Trial:
    """Decide both sides and carry their witnesses across. Raises `Undecided`."""
    trial = Trial(instance)
    try:
        trial.source = source = decide(reduction.source, instance, witnesses, solver)
        translated = call("the instance map", reduction.translate, instance)
        trial.target = target = decide(reduction.target, translated, witnesses, solver)
        for name, start, end in (("forward", source, target), ("backward", target, source)):
            _carry(trial, name, getattr(reduction, name), start, end)
    except Defect as defect:
        trial.defect = str(defect)
    return trial


def _carry(trial: Trial, name: str, witness_map: Any, start: Decision, end: Decision) -> None:
    for witness in start.witnesses:
        image = call(f"the {name} map", witness_map, trial.instance, witness)
        crossing = Crossing(witness, image, first_fault(end.problem, end.instance, image, f"the {name} map"))
        if crossing.fault is not None:
            trial.crossings[name] = crossing
            return
        if not end.is_yes:
            trial.has_lost_witness = True
            raise Defect(f"{end.problem.name} was found to have no witness, though the {name} map gives one, {image}")
        trial.crossings.setdefault(name, crossing)
