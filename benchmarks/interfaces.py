"""Time each interface on an input and on one ten times as large: python benchmarks/interfaces.py.

Times are wall-clock, with an empty cache and the default number of workers. The exit status is 1 if the larger input
takes over twelve times as long, or a process passes 1 GiB.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from speed import LEMMALINT, Run, document, timed

STEPS = 200


def cases(count: int) -> str:
    case = "## Shift by {0}\n<!-- expect: proved -->\n$$(x + {0})^2 - (x - {0})^2 = {1} x$$\n"
    return "\n".join(["# Squares\n", *(case.format(k, 4 * k) for k in range(1, count + 1))])


def with_slips(steps: int) -> str:
    """One chain in ten has a wrong sign."""
    chains = document(steps).split("Now shift")
    return "Now shift".join(
        text.replace("x^2 - y^2", "x^2 + y^2") if k % 10 == 1 else text for k, text in enumerate(chains)
    )


def interfaces(folder: Path) -> dict[str, Callable[[int], Run]]:
    def saved(text: str, name: str = "page.md") -> Path:
        (path := folder / name).write_text(text)
        return path

    def replay(steps: int) -> Run:
        report = timed(LEMMALINT, "check", "--format", "jsonl", saved(document(steps))).output.decode()
        return timed(LEMMALINT, "replay", saved(report, "report.jsonl"))

    def claim(steps: int) -> Run:
        return timed(
            LEMMALINT, "claim", " = ".join(f"(x + {k})^2 - {2 * k} x - {k * k}" for k in range(steps // 50 + 1))
        )

    def reduce(steps: int) -> Run:
        cycle = "".join(f"{k} {(k + 1) % (steps // 10)}\n" for k in range(steps // 10))
        return timed(LEMMALINT, "reduce", "colouring-3-to-4", saved(cycle, "cycle.txt"))

    script = "import sys, verify; assert verify.check(sys.argv[1])"
    return {
        "`claim`, of 4 and 40 links": claim,
        "`check`": lambda steps: timed(LEMMALINT, "check", saved(document(steps))),
        "`check --fix`": lambda steps: timed(LEMMALINT, "check", "--fix", saved(with_slips(steps))),
        "the HTML report": lambda steps: timed(LEMMALINT, "check", "-o", folder / "a.html", saved(with_slips(steps))),
        "`suite`": lambda steps: timed(LEMMALINT, "suite", saved(cases(steps))),
        "`replay`": replay,
        "`reduce`, of 20 and 200 vertices": reduce,
        "the Python API": lambda steps: timed(sys.executable, "-c", script, saved(document(steps))),
        "the pytest plugin": lambda steps: timed(sys.executable, "-m", "pytest", "--lemmalint", saved(cases(steps))),
    }


def main() -> int:
    print(f"| interface | {STEPS} steps | {10 * STEPS} steps | ratio | largest process |\n|---|---|---|---|---|")
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        for name, run in interfaces(Path(folder)).items():
            small, large = run(STEPS), run(10 * STEPS)
            ratio, megabytes = large.seconds / small.seconds, max(small.megabytes, large.megabytes)
            print(
                f"| {name} | {small.seconds:.1f} s | {large.seconds:.1f} s | {ratio:.1f} | {megabytes:.0f} MiB |",
                flush=True,
            )
            all_met &= ratio <= 12 and megabytes <= 1024
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
