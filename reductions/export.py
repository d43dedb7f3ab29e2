"""CNFs with their proofs and models, as files for outside checkers."""

from collections.abc import Iterable
from pathlib import Path

from reductions.checking.deciding import Decision
from verify.evidence.result import Result
from verify.evidence.sat import Satisfied


def export_decision(stem: Path, decision: Decision) -> None:
    """Write STEM.cnf, with STEM.drup for a no or STEM.model for a yes. Brute force leaves nothing to write."""
    if decision.cnf is None or (answer := decision.answer) is None:
        return
    _write(stem, "cnf", decision.cnf.dimacs().splitlines())
    if isinstance(answer, Satisfied):
        _write(stem, "model", ["s SATISFIABLE", " ".join(map(str, ("v", *sorted(answer.model, key=abs), 0)))])
    else:
        _write(stem, "drup", answer.proof)


def export_proof(stem: Path, result: Result) -> None:
    """Write STEM.cnf and STEM.drup, if one SAT call proved the result."""
    if result.evidence and result.evidence.kind == "drup":
        _write(stem, "cnf", result.evidence.data["cnf"].splitlines())
        _write(stem, "drup", result.evidence.data["drup"])


def _write(stem: Path, suffix: str, lines: Iterable[str]) -> None:
    Path(f"{stem}.{suffix}").write_text("".join(f"{line}\n" for line in lines), encoding="ascii")
