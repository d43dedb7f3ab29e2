"""Attacks the promise with bounds of learning theory: python -m fuzz.theory FIRST_SEED COUNT.

Each bound has a best constant that is known in closed form, so a claim with any other constant is known to be true or
false. It is checked as a stated claim, and as a page that has its hypotheses in the prose.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import NamedTuple

from fuzz.pages import checked, claimed
from verify.evidence.result import Verdict

_FACTORS = [Fraction(*pair) for pair in ((1, 1), (1, 1), (1, 1), (1, 2), (2, 3), (9, 10), (11, 10), (3, 2), (2, 1))]


class Bound(NamedTuple):
    givens: list[str]
    claim: str  # with @ for the constant
    best: Fraction
    is_tight: bool = False  # only that constant is right; otherwise any greater one is too


class Written(NamedTuple):
    givens: list[str]
    claim: str
    text: str
    is_true: bool


def classes(a: int, b: int, draw: Random) -> Iterator[Bound]:
    f, (x, y) = draw.choice("fgh"), draw.choice(("xy", "uv", "wz"))
    space = [rf"{f}: \mathbb{{R}}^d \to \mathbb{{R}}", rf"{x}, {y} \in \mathbb{{R}}^d"]
    tangent, gap = rf"{f}({x}) + \langle \nabla {f}({x}), {y} - {x} \rangle", rf"\|{y} - {x}\|"
    yield Bound(
        [*space, rf"{f} \text{{ is }} {a}\text{{-smooth}}"], rf"{f}({y}) \le {tangent} + @ {gap}^2", Fraction(a, 2)
    )
    strong = rf"{f} \text{{ is }} {a}\text{{-strongly convex}}"
    yield Bound([*space, strong], rf"{gap}^2 \le @ ({f}({y}) - ({tangent}))", Fraction(2, a))
    yield Bound(
        [*space, rf"{f} \text{{ is }} {a}\text{{-Lipschitz}}"],
        rf"{b} ({f}({x}) - {f}({y})) \le @ {gap}",
        Fraction(a * b),
    )


def optima(a: int, b: int, draw: Random) -> Iterator[Bound]:
    v, top = draw.choice("cgv"), draw.choice((r"\sup", r"\max"))
    vector = [rf"{v} \in \mathbb{{R}}^n"]
    norm, dual = draw.choice((("1", r"\infty"), ("2", "2"), (r"\infty", "1")))
    yield Bound(vector, rf"{top}_{{\|u\|_{norm} \le {a}}} \langle {v}, u \rangle = @ \|{v}\|_{dual}", Fraction(a), True)
    yield Bound([], rf"{top}_{{s \in \mathbb{{R}}}} ({a} s y - {b} s^2) = @ y^2", Fraction(a * a, 4 * b), True)
    yield Bound(
        [], rf"{top}_{{0 \le s \le {a}}} s ({b} - s) \le @", Fraction(b * b, 4) if b <= 2 * a else Fraction(a * (b - a))
    )
    yield Bound(
        [r"A > 0"], rf"\inf_{{s > 0}} \left(\frac{{{a * a} A^2}}{{s}} + {b * b} s\right) \le @ A", Fraction(2 * a * b)
    )
    yield Bound(vector, rf"{top}_{{p \in \Delta_n}} {a} \langle p, {v} \rangle \le @ \|{v}\|_\infty", Fraction(a))


def recurrences(a: int, b: int, draw: Random) -> Iterator[Bound]:
    u, k, sign = draw.choice("aeu"), draw.choice("kt"), draw.choice(("=", r"\le"))
    count, each = r"N \in \mathbb{N}", rf"\text{{ for all }} {k} \ge 0"
    step = rf"{u}_{{{k}+1}} {sign} \frac{{1}}{{{a + 1}}} {u}_{k} + {b} {each}"
    yield Bound([f"{u}_0 = 0", step, count], rf"{u}_N \le @", Fraction(b * (a + 1), a))
    yield Bound(
        [f"{u}_0 = 0", rf"{u}_{{{k}+1}} = {u}_{k} + {a} {k} {each}", count],
        rf"{u}_N = @ N (N - 1)",
        Fraction(a, 2),
        True,
    )
    bounded = rf"|{u}_{k}| \le {a} \text{{ for all }} {k} \ge 1"
    yield Bound([bounded, count], rf"\sum_{{{k}=1}}^N {b} {u}_{k}^2 \le @ N", Fraction(a * a * b))


def chance(a: int, b: int, draw: Random) -> Iterator[Bound]:
    x, mean = draw.choice("XYZ"), draw.choice((r"\mathbb{E}", "E"))
    yield Bound(
        [rf"{x} \sim \mathrm{{Laplace}}(0, {a})"], rf"{mean}[({x} + {b})^2] = @", Fraction(2 * a * a + b * b), True
    )
    waiting = rf"{x} \sim \mathrm{{Geometric}}(1/{a + 1})"
    yield Bound([waiting], rf"\mathbb{{P}}({x} > {b}) = @", Fraction(a, a + 1) ** b, True)
    events = [r"A_1, \dots, A_m \text{ are events}", r"r > 0", rf"\mathbb{{P}}(A_i) \le {a} r"]
    yield Bound(events, r"\mathbb{P}\left(\bigcup_{i=1}^m A_i\right) \le @ m r", Fraction(a))
    family = [rf"{x}_1, \dots, {x}_n \text{{ independent}}"]
    total = rf"\mathrm{{Var}}\left(\sum_{{i=1}}^n {a} {x}_i\right) = @ \sum_{{i=1}}^n \mathrm{{Var}}({x}_i)"
    yield Bound(family, total, Fraction(a * a), True)
    steps = [
        r"(\mathcal{F}_t) \text{ is a filtration}",
        rf"({x}_t) \text{{ is a martingale difference sequence with respect to }} (\mathcal{{F}}_t)",
    ]
    square = rf"{mean}[({x}_t + {a} {x}_{{t+1}})^2] = {mean}[{x}_t^2] + @ {mean}[{x}_{{t+1}}^2]"
    yield Bound(steps, square, Fraction(a * a), True)


def information(a: int, b: int, draw: Random) -> Iterator[Bound]:
    x, y, z = draw.sample("UVWXYZ", 3)
    discrete = [rf"{x}, {y}, {z} \text{{ are discrete random variables}}"]
    yield Bound(discrete, rf"{a} H({x}, {y}, {z}) \le @ (H({x}, {y}) + H({y}, {z}) + H({x}, {z}))", Fraction(a, 2))
    yield Bound(discrete, rf"{a} I({x}; {y} \mid {z}) \le @ (H({x}) + H({y}))", Fraction(a, 2))
    yield Bound(discrete, rf"{a} I({x}; {y}) + {b} H({x} \mid {y}) \le @ H({x})", Fraction(max(a, b)))


def written(seed: int) -> Written:
    draw = Random(seed)
    area = draw.choice((classes, optima, recurrences, chance, information))
    bound = draw.choice([*area(draw.randint(1, 4), draw.randint(1, 4), draw)])
    constant = bound.best * draw.choice(_FACTORS)
    claim = bound.claim.replace("@", rf"\frac{{{constant.numerator}}}{{{constant.denominator}}}")
    is_true = constant == bound.best or (constant > bound.best and not bound.is_tight)
    prose = (
        re.sub(r"\\text\{([^{}]*)\}", r"$\1$", f"Assume that ${given}$.").replace("$$", "") for given in bound.givens
    )
    sentences = re.sub(r"\$([^$]*)\$", lambda formula: f"${formula[1].strip()}$", " ".join(prose))
    return Written(bound.givens, claim, f"{sentences} Then\n$${claim}$$\n", is_true)


def attack(case: Written) -> Iterator[tuple[str, Verdict, bool]]:
    """For each way to check it: the verdict, and whether that is wrong."""
    for way, verdict in (("claim", claimed(case.claim, case.givens)), ("page", checked(case.text))):
        is_wrong = verdict is Verdict.REFUTED if case.is_true else verdict.is_confirmed
        yield way, verdict, is_wrong


def main(first: int, count: int) -> int:
    outcomes: Counter[str] = Counter()
    for seed in range(first, first + count):
        for way, verdict, is_wrong in attack(case := written(seed)):
            outcomes[f"{way}, {case.is_true}, {verdict}".lower()] += 1
            if is_wrong:
                outcomes["WRONG"] += 1
                print(f"{seed}: WRONG: the {way} is {verdict}\n{case.text}", flush=True)
    print(dict(sorted(outcomes.items())))
    return int("WRONG" in outcomes)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
