"""Measure start-up, the cache, the use of two cores, and growth with the length of a document.

    python benchmarks/speed.py [PATH ...]

Each PATH is checked as `lemmalint check` would check it; with none, the corpus is generated. Times are wall-clock,
so run this on a quiet machine with at least two cores. Each run has an empty cache unless it is called warm. Memory is
the peak resident size of the largest process. The exit status is 1 if a figure misses its target.
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LEMMALINT = str(Path(sys.executable).with_name("lemmalint"))
SMALL_CLAIM = "(a+b)^2 = a^2 + 2ab + b^2"
START_UPS = 15


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: bytes


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    value: float
    target: float
    is_floor: bool = False

    @property
    def is_met(self) -> bool:
        return self.value >= self.target if self.is_floor else self.value <= self.target


def timed(*command: str | Path, cache: str | None = None) -> Run:
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as output:
        environment = os.environ | {"LEMMALINT_CACHE_DIR": cache or empty}
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"status {process.returncode} from: {' '.join(map(str, command))[:200]}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10), output.read())


def checked(paths: list[Path], jobs: int, cache: str | None = None) -> Run:
    return timed(LEMMALINT, "check", "--format", "jsonl", "--jobs", str(jobs), *paths, cache=cache)


def document(steps: int, first: int = 0) -> str:
    """One section of chains with four links. No two links are alike, so the cache does not help."""
    chains = [
        rf"""Now shift by {k}:
$$\begin{{aligned}}
(x + {k})^2 - (y - {k})^2 &= (x + y)(x - y + {2 * k}) \\
  &= x^2 - y^2 + {2 * k}(x + y) \\
  &\le x^2 + {2 * k}(x + y) \\
  &= (x + {k})^2 + {2 * k} y - {k * k}
\end{{aligned}}$$
"""
        for k in range(first + 1, first + steps // 4 + 1)
    ]
    return "\n".join(["# Squares\n\n" + r"<!-- given: x, y \in \mathbb{R} -->" + "\n", *chains])


def figures(corpus: list[Path], steps: int, scratch: Path) -> Iterator[Figure]:
    commands = ((LEMMALINT, "claim", SMALL_CLAIM), (sys.executable, "-c", "import sympy"))
    rounds = [[timed(*command).seconds for command in commands] for _ in range(START_UPS)]
    ours, sympy = map(statistics.median, zip(*rounds, strict=True))
    yield Figure("one small claim ÷ `import sympy`", f"{ours:.3f} s, {sympy:.3f} s (medians)", ours / sympy, 1.5)

    cache = str(scratch / "cache")
    one, two, warm = checked(corpus, 1), checked(corpus, 2, cache), checked(corpus, 2, cache)
    count = one.output.count(b"\n")
    measured = f"{one.seconds:.1f} s, {two.seconds:.1f} s for {count} steps"
    yield Figure("one worker ÷ two", measured, one.seconds / two.seconds, 1.6, is_floor=True)
    yield Figure("warm ÷ cold", f"{warm.seconds:.2f} s, {two.seconds:.1f} s", warm.seconds / two.seconds, 0.1)
    differing = set(one.output.splitlines()) ^ set(two.output.splitlines()) | (
        set(two.output.splitlines()) ^ set(warm.output.splitlines())
    )
    yield Figure("records that differ between those runs", "", len(differing), 0)

    (page := scratch / "long.md").write_text(text := document(2000))
    cold = checked([page], 2, cache := str(scratch / "edits"))
    page.write_text(text.replace("&= x^2 - y^2 + 500(x + y)", "&= 500(x + y) + x^2 - y^2"))
    edited = checked([page], 2, cache)
    measured = f"{edited.seconds:.2f} s, {cold.seconds:.1f} s for 2,000 steps"
    yield Figure("after an edit of one line ÷ cold", measured, edited.seconds / cold.seconds, 0.1)

    runs = []
    for length in (steps, 10 * steps):
        (path := scratch / f"{length}.md").write_text(document(length))
        runs.append(checked([path], 1))
    short, long = runs
    measured = ", ".join(f"{run.seconds:.1f} s for {len(run.output.splitlines())} steps" for run in (long, short))
    yield Figure("ten times the steps in one document", measured, long.seconds / short.seconds, 12)
    yield Figure("largest process, in MiB", "", max(run.megabytes for run in (one, two, warm, long)), 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--steps", type=int, default=400, help="steps in the shorter of the two generated documents")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}, Python {platform.python_version()}\n")
    print("| figure | value | target | measured |\n|---|---|---|---|")
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        generated = [] if args.paths else [scratch / f"page-{number}.md" for number in range(100)]
        for number, path in enumerate(generated):
            path.write_text(document(40, first=10 * number))
        for figure in figures(args.paths or generated, args.steps, scratch):
            target = f"{'≥' if figure.is_floor else '≤'} {figure.target:g}{'' if figure.is_met else ' (missed)'}"
            print(f"| {figure.name} | {figure.value:.3g} | {target} | {figure.measured} |", flush=True)
            all_met &= figure.is_met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
