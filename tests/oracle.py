"""Random terms, facts and tempting claims, with points at which the evaluator says what is true.

SOUNDNESS_SEEDS=FIRST:LAST runs the tests that use them on other seeds.
"""

import os
from contextlib import suppress
from fractions import Fraction
from random import Random

from verify.evaluate import is_true, settled, value
from verify.numbers import Undefined, Unknown
from verify.operators import is_complex, plain
from verify.terms import IMAGINARY, PI, TRUE, Kind, Role, Symbol, apply, as_term, bind, substitute

SEEDS = range(*map(int, os.environ.get("SOUNDNESS_SEEDS", "0:120").split(":")))
X, Y, Z = Symbol("x"), Symbol("y"), Symbol("z", kind=Kind.COMPLEX)
M, N = Symbol("m", kind=Kind.INTEGER), Symbol("n", kind=Kind.NATURAL)
U = Symbol("u", role=Role.FAMILY)
REALS = [
    Fraction(text)
    for text in ["0", "0", "1", "1", "-1", "-1", "2", "-2", "3", "-3", "1/2", "-1/2", "1/3", "-2/3", "3/2", "-5/2", "7"]
]
ORDERS = ("eq", "ne", "lt", "le", "gt", "ge")
FAMILIES = [
    "sqrt pow pow pow abs root",
    "exp log log pow sqrt abs logb tanh cosh arsinh arcosh artanh",
    "sin cos tan arcsin arccos arctan sqrt abs",
    "abs sign max min cases indicator sqrt pow",
    "floor ceil mod pow abs gcd sin",
    "gamma factorial binomial double_factorial beta polygamma log erf pow",
    "re im conj abs exp log pow sqrt sin",
    "sum product maximum pow log abs cases derivative",
    "sum sum member member abs sqrt log max",
]


class Maker:
    def __init__(self, seed):
        self.random = Random(seed)
        self.ops = FAMILIES[seed % len(FAMILIES)].split()
        self.leaves = [X, X, X, Y, Y, M, N, *([Z, Z, IMAGINARY] if "re" in self.ops else [])]
        self.leaves += [PI, PI * M, PI / 2] if "sin" in self.ops else [M, N] if "binomial" in self.ops else []

    def term(self, depth):
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.1:
            return pick(self.leaves) if self.random.random() < 0.7 else as_term(pick(REALS))
        op = pick([*self.ops, *pick([["add", "mul", "mul", "div", "neg", "square"], ["add", "mul"]]) * 2])
        if op in ("sum", "product", "maximum", "derivative"):
            return self.binder(op, depth)
        a, b = self.term(depth - 1), self.term(pick([0, depth - 1]))
        if op in ("add", "mul", "div", "pow", "max", "min", "mod", "gcd", "logb", "beta", "binomial"):
            return apply(op, a, b)
        special = {
            "member": lambda: apply("member", U, pick([M, M, M + 1, N, 1])),
            "square": lambda: a ** pick([2, 2, 3, -1, -2]),
            "root": lambda: apply("root", a, pick([2, 3, N])),
            "polygamma": lambda: apply("polygamma", pick([0, 1]), a),
            "indicator": lambda: apply("indicator", self.relation(depth - 1)),
            "cases": lambda: apply("cases", a, self.relation(1), b, pick([TRUE, self.relation(1)])),
        }
        return special[op]() if op in special else apply(op, a)

    def binder(self, op, depth):
        pick = self.random.choice
        if op == "derivative":
            return bind(op, X, self.term(depth - 1), pick([X, Y]))
        low, high = pick([0, 1, M, N]), pick([N, M, N - 1, 2])
        return bind(op, M, self.term(depth - 1), low, high)

    def relation(self, depth):
        return apply(self.random.choice(ORDERS), self.real(depth), self.real(self.random.choice([0, 0, depth])))

    def real(self, depth):
        return apply("re", term) if is_complex(term := self.term(depth)) else term

    def point(self):
        pick = self.random.choice
        reals = {symbol: as_term(pick(REALS)) for symbol in (X, Y)}
        z = pick(REALS) + pick([0, *REALS[:8]]) * IMAGINARY
        reals[U] = bind("lambda", M, apply("pick", M, *(pick(REALS) for _ in range(3))))
        return {**reals, Z: z, M: as_term(pick([-3, -2, -1, 0, 0, 1, 2, 3])), N: as_term(pick([1, 1, 2, 3, 4]))}

    def setting(self):
        """Some facts, and points that meet them."""
        first = self.point()
        offers = [self.relation(self.random.choice([0, 1, 1, 2])) for _ in range(self.random.choice([0, 2, 6]))]
        offers += [apply(self.random.choice(ORDERS), symbol, 0) for symbol in self.random.sample([X, Y, M], 2)]
        for _ in range(4 if "member" in self.ops else 0):
            own, other = apply("member", U, M), self.random.choice([0, 0, X, apply("member", U, M + 1)])
            limits = self.random.choice([0, 1, 2]), self.random.choice([N, 2])
            offers.append(bind("forall", M, apply(self.random.choice(ORDERS), own, other), *limits))
        offers += [self.tight_fact(first) for _ in range(self.random.choice([0, 0, 1, 2]))]
        facts = [fact for fact in offers if truth(fact, first)]
        points = [first, *(self.point() for _ in range(25))]
        return facts, [point for point in points if all(truth(fact, point) for fact in facts)][:12]

    def tight_fact(self, point):
        """One that the point only just meets, or meets through one of two choices."""
        term, op = self.real(self.random.choice([1, 2])), self.random.choice(["eq", "eq", "le", "ge"])
        exact = apply(op, term, substitute(term, point))
        return self.random.choice([exact, exact, apply("or", exact, self.relation(1)), apply("integer", term)])

    def tempting(self):
        """A claim that holds under some conditions, which the facts may or may not give."""
        a, b, c = (self.term(self.random.choice([0, 0, 1, 2])) for _ in range(3))

        def f(op, *args):
            return apply(op, *args)

        sides = self.random.choice(
            [
                ((a * b) ** c, a**c * b**c),
                ((a**b) ** c, a ** (b * c)),
                (a ** (b + c), a**b * a**c),
                (a ** (b - 1) * a, a**b),
                (f("sqrt", a * b), f("sqrt", a) * f("sqrt", b)),
                (f("sqrt", a**2 * b), a * f("sqrt", b)),
                (f("sqrt", a / b) * b, f("sqrt", a * b)),
                (f("log", a * b), f("log", a) + f("log", b)),
                (f("log", f("exp", a)), a),
                (f("log", a**b), b * f("log", a)),
                (f("abs", a + b), f("abs", a) + f("abs", b)),
                (f("sign", a) ** 2, 1),
                (f("max", a * c, b * c), c * f("max", a, b)),
                (f("floor", a + b), f("floor", a) + f("floor", b)),
                (f("floor", f("floor", a) / b), f("floor", a / b)),
                (f("arcsin", f("sin", a)), a),
                (f("arctan", f("tan", a)), a),
                (f("arctan", a) + f("arctan", 1 / a), PI / 2),
                (f("arctan", a) + f("arctan", b), f("arctan", (a + b) / (1 - a * b))),
                (2 * f("arctan", a), f("arcsin", 2 * a / (1 + a**2))),
                (5 * f("arctan", a) + 3 * f("arctan", 1 / a), 3 * PI / 2 + 2 * f("arcsin", a / f("sqrt", 1 + a**2))),
                (f("sqrt", 1 - f("sin", a) ** 2), f("cos", a)),
                (f("cos", PI * a), (-1) ** b),
                (f("binomial", a, b), f("binomial", a, a - b)),
                (f("binomial", a, b) + f("binomial", a, b + 1), f("binomial", a + 1, b + 1)),
                (f("gamma", a + 1), a * f("gamma", a)),
                (f("gamma", a) * f("gamma", 1 - a) * f("sin", PI * a), PI),
                (a, b),
                (a * b, 0),
                (a**2, b**2),
            ]
        )
        if any(is_complex(as_term(side)) for side in sides):
            return f("eq", *sides)
        claim = f(self.random.choice(["eq", "eq", "eq", *ORDERS]), *sides)
        return (
            f(self.random.choice(["iff", "implies"]), self.relation(1), claim) if self.random.random() < 0.2 else claim
        )


def truth(formula, point):
    """True or False if that is certain, and otherwise None."""
    with suppress(Undefined, Unknown):
        return settled(lambda env: is_true(formula, env), point, (128,))


def is_defined(term, point):
    try:
        settled(lambda env: value(term, env), point, (128,))
    except Undefined:
        return False
    except Unknown:
        return None
    return True


def story(facts, point, *terms):
    values = {symbol.name: plain(term) for symbol, term in point.items()}
    return f"{' ~> '.join(map(plain, terms))} given {[*map(plain, facts)]} at {values}"
