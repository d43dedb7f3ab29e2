"""Exponentials and logarithms, and the hyperbolic functions in terms of them.

The logarithm of a product is always split, into logarithms of absolute values where signs are unknown.
"""

from collections.abc import Callable

from verify.operators import is_complex
from verify.provers.algebra.ratios import Ratio, product, total
from verify.provers.scalars.calls import by_meaning
from verify.provers.scalars.powers import prime_powers
from verify.provers.scalars.trigonometry import turned
from verify.provers.simplifier import Rule, Simplifier, Theory
from verify.terms import IMAGINARY, ONE, PI, ZERO, Apply, Number, Term, apply, children, op_of


def exp(x: Term) -> Term:
    return apply("exp", x)


def log(x: Term) -> Term:
    return apply("log", x)


def _exp(term: Term, simplifier: Simplifier) -> Term | None:
    exponent = simplifier.ratio(children(term)[0])
    if len(pieces := exponent.pieces()) != 1:
        return product(exp(piece.term) for piece in pieces)
    if is_complex(term):
        return _of_complex_log(exponent, simplifier) or turned(exponent.term / IMAGINARY, simplifier)
    logs = [(atom.term, power) for atom, power in next(iter(exponent.top.terms)) if op_of(atom.term) == "log"]
    if len(logs) == 1 and logs[0][1] == 1:
        base, rest = children(logs[0][0])[0], exponent.term / logs[0][0]
        if simplifier.number(rest) is not None or simplifier.signs(base) == {1}:
            return base ** _cancelled(exponent, logs[0][0], simplifier)
    return None


def _cancelled(exponent: Ratio, factor: Term, simplifier: Simplifier) -> Term:
    """The exponent with a factor struck out, which unlike a quotient is defined where that factor is 0."""
    return (exponent / simplifier.ratio(factor)).term


def _of_complex_log(exponent: Ratio, simplifier: Simplifier) -> Term | None:
    for atom in exponent.top.atoms:
        if op_of(atom.term) == "log" and simplifier.is_integer(multiple := _cancelled(exponent, atom.term, simplifier)):
            return children(atom.term)[0] ** multiple
    return None


def _log(term: Term, simplifier: Simplifier) -> Term | None:
    (x,) = children(term)
    if is_complex(x):
        return _complex_log(simplifier.simplify(x), simplifier)
    if isinstance(x, Number):
        return total(k * log(prime) for prime, k in prime_powers(x.value)) if x.value > 0 else None
    match x:
        case Apply("exp", (inner,)):
            return inner
        case Apply("pow", (base, exponent)) if simplifier.is_nonzero(base) or simplifier.is_nonzero(exponent):
            return exponent * log(apply("abs", base))
        case Apply("abs"):
            return None
    return total(power * log(apply("abs", factor)) for factor, power in simplifier.factors(x))


def _complex_log(z: Term, simplifier: Simplifier) -> Term | None:
    """The principal value, in the half planes where the argument has a plain formula."""
    across, up = simplifier.simplify(apply("re", z)), simplifier.simplify(apply("im", z))
    right, above = simplifier.signs(across), simplifier.signs(up)
    if above == {0} and len(right - {0}) == 1:
        angle = ZERO if 1 in right else PI
    elif right == {1}:
        angle = apply("arctan", up / across)
    elif len(above) == 1 and above != {0}:
        angle = min(above) * PI / 2 - apply("arctan", across / up)
    else:
        return None
    return log(apply("abs", z)) + IMAGINARY * angle


def _defined_by(formula: Callable[[Term], Term], is_real_only: bool = False) -> Rule:
    def rule(term: Term, simplifier: Simplifier) -> Term | None:
        (x,) = children(term)
        return None if is_real_only and is_complex(x) else formula(x)

    return rule


THEORY = Theory(
    early={
        **dict.fromkeys(("logb", "tanh", "coth", "sech", "csch"), by_meaning),
        "sinh": _defined_by(lambda x: (exp(x) - exp(-x)) / 2),
        "cosh": _defined_by(lambda x: (exp(x) + exp(-x)) / 2),
        "arsinh": _defined_by(lambda x: log(x + apply("sqrt", x**2 + ONE)), is_real_only=True),
        "arcosh": _defined_by(lambda x: log(x + apply("sqrt", x**2 - ONE)), is_real_only=True),
        "artanh": _defined_by(lambda x: (log(1 + x) - log(1 - x)) / 2, is_real_only=True),
    },
    rules={"exp": _exp, "log": _log},
)
