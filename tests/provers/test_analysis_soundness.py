"""Random sums, products, integrals and limits keep their value when simplified, also at edge cases."""

import itertools
import random
from fractions import Fraction

import pytest
from flint import acb, ctx

from verify.evaluate import Env, Run, is_true, value
from verify.numbers import Undefined, Unknown
from verify.operators import plain
from verify.provers import Exhausted
from verify.provers.algebra.scopes import definedness
from verify.provers.assembly import StandardSimplifier
from verify.terms import INFINITY, ONE, PI, TRUE, Kind, Symbol, apply, as_term, bind, mentions

x, a, b = Symbol("x"), Symbol("a"), Symbol("b")
j, k, m = (Symbol(name, kind=Kind.INTEGER) for name in "jkm")
n = Symbol("n", kind=Kind.NATURAL)
HALF = as_term(Fraction(1, 2))
VALUES = {a: (0, 1, -1, 2, Fraction(1, 2), Fraction(-1, 3)), b: (0, 1, -2, 3), n: (1, 2, 3, 5), m: (-2, -1, 0, 1, 3)}
FACTS = [
    *([], [], [apply("gt", a, 0)], [apply("gt", a, 0), apply("gt", b, 0)], [apply("ge", m, 0)], [apply("ge", n, 2)]),
    *([apply("lt", apply("abs", a), 1)], [apply("ge", a, 0), apply("lt", a, 1)], [apply("ne", a, 0)]),
]


def summand(rng, k):
    line = rng.choice([k, k, k + 1, k - 1, k + 2, 2 * k, 2 * k + 1, n - k, n + k, k + m])
    return rng.choice(
        [
            *(line, line, 1 / line, 1 / line**2, k + a, 1 / (k + a), 1 / a, 1 / m, 1 / (n - 1), apply("abs", line)),
            *(a**line, a**line, b**line, (-1) ** line, HALF**k, (1 - a) ** line, apply("exp", a * k)),
            *(apply("factorial", line), 1 / apply("factorial", line), 1 / apply("factorial", line), apply("log", line)),
            *(apply("binomial", n, line), apply("binomial", n, k), apply("binomial", rng.choice([line, m, a]), k)),
            apply("indicator", apply(rng.choice(["eq", "ne", "lt", "ge"]), k, rng.choice([m, n, 2, a]))),
            apply("cases", 1 / (k - m), apply("ne", k, m), a, TRUE),
            apply("min", k, n - 1),
            apply("sqrt", line + 1) - apply("sqrt", line),
        ]
    )


def integrand(rng):
    line = rng.choice([x, x, x, 1 - x, x + 1, a * x, x - a, 2 * x + b])
    return rng.choice(
        [
            *(line, line**2, 1 / line, 1 / line**2, line**a, line ** (b - HALF), 1 / (x * x + a), 1 / (1 + line**2)),
            *(apply("exp", -line), apply("exp", -line), apply("exp", -(line**2)), apply("exp", -a * x * x), a, 1 / a),
            *(apply(op, line) for op in ("log", "sqrt", "sin", "cos", "abs", "sign", "arctan", "erf")),
            *(1 / apply("sqrt", 1 - line**2), 1 / (1 + apply("exp", line)), 1 / apply("cos", x) ** 2),
            *(apply("max", line, 0), apply("indicator", apply("lt", x, a)), apply("abs", apply("sin", 2 * x))),
        ]
    )


def combined(rng, factor):
    def piece():
        return apply("mul", *(factor() for _ in range(rng.choice([1, 2, 2, 3]))))

    return piece() - piece() if rng.random() < 0.2 else piece()


def random_term(rng):
    low, high = rng.choice([0, 0, 1, 1, 2, m]), rng.choice([n, n, n - 1, n + 1, m, 2 * n])
    match rng.choice(
        ["sum", "sum", "series", "series", "double", "product", "integral", "integral", "integral", "limit"]
    ):
        case "sum" | "product" as op:
            return bind(op, k, combined(rng, lambda: summand(rng, k)), low, high)
        case "series":
            return bind("sum", k, combined(rng, lambda: summand(rng, k)), low, INFINITY)
        case "double":
            body = summand(rng, k) * summand(rng, j) * rng.choice([ONE, apply("abs", j - k), 1 / (j + k)])
            return bind(
                "sum", k, bind("sum", j, body, *rng.choice([(1, k), (k, n), (0, k - 1), (k + 1, m), (1, n)])), low, high
            )
        case "integral":
            ends = rng.choice([0, 0, 0, -1, 1, a, -INFINITY]), rng.choice([1, 1, b, PI, INFINITY, INFINITY])
            return bind("integral", x, combined(rng, lambda: integrand(rng)), *ends)
    point = rng.choice([0, 0, 1, a, INFINITY, -INFINITY])
    return bind("limit", x, combined(rng, lambda: integrand(rng)), point, rng.choice([0, 1, -1]))


def enclosure(term, point):
    env = Env(point, Run(40_000))
    found = acb(value(term, env))
    if env.run.is_estimate:
        raise Unknown
    return found


def compare(seed):
    """How many points agreed."""
    rng = random.Random(seed)
    term, facts = random_term(rng), rng.choice(FACTS)
    try:
        simple = StandardSimplifier([*facts, *definedness(term)[0]], quick=seed % 4 > 0).simplify(term)
    except (Exhausted, ZeroDivisionError):
        return 0
    symbols = [symbol for symbol in VALUES if any(symbol in part.free for part in (term, *facts))]
    grid = list(itertools.product(*(VALUES[symbol] for symbol in symbols)))
    agreed = 0
    for values in rng.sample(grid, min(len(grid), 3 if mentions(term, "integral", "infinity") else 12)):
        point = dict(zip(symbols, map(as_term, values), strict=True))
        try:
            if not all(is_true(fact, Env(point)) for fact in facts):
                continue
            expected = enclosure(term, point)
        except (Undefined, Unknown):
            continue
        try:
            is_same = enclosure(simple, point).overlaps(expected)
        except Unknown:
            continue
        except Undefined:
            # A piece of a convergent whole may diverge.
            is_same = mentions(simple, "integral") or (mentions(simple, "sum") and mentions(simple, "infinity"))
        assert is_same, f"{seed}: {plain(term)} became {plain(simple)}, given {[*map(plain, facts)]}, at {values}"
        agreed += 1
    return agreed


@pytest.mark.parametrize("start", [0, 40])
def test_simplifying_keeps_the_value(start):
    with ctx.workprec(128):
        assert sum(map(compare, range(start, start + 40))) > 50
