"""An integrand taken apart, for guessing: nothing here is trusted until it has been checked."""

from __future__ import annotations

from dataclasses import dataclass, field

from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import outer_parts, replaced
from verify.terms import IMAGINARY, ZERO, Apply, Number, Symbol, Term, apply, children, op_of

_HIGHEST_POWER = 100


@dataclass
class Shape:
    """A constant times exp(exponent) times powers of some bases."""

    exponent: Term = ZERO
    powers: dict[Term, Term] = field(default_factory=dict)

    def power_of(self, base: Term) -> Term:
        return self.powers.get(base, ZERO)

    def whole_power_of(self, base: Term) -> int:
        """0 unless it is a natural number, and small enough for a formula with that many terms."""
        power = self.power_of(base)
        return int(power.value) if isinstance(power, Number) and power.value in range(1, _HIGHEST_POWER) else 0


def shape_of(piece: Term, x: Symbol, scope: Simplifier) -> Shape:
    shape = Shape()
    raised: dict[Term, Term] = {}
    whole: dict[Term, int] = {}
    for factor, times in scope.factors(piece):
        match factor:
            case _ if x not in factor.free:
                pass
            case Apply("exp", (inner,)):
                shape.exponent += times * inner
            case Apply("pow", (base, power)) if x not in base.free:
                shape.exponent += times * power * apply("log", base)
            case Apply("pow", (base, power)) if x not in power.free:
                raised[base] = raised.get(base, ZERO) + times * power
            case _:
                whole[factor] = times
    for factor, times in whole.items():
        # A base and a factor may differ by a constant, such as 1 - x and x - 1.
        base = next((base for base in raised if x not in scope.simplify(base / factor).free), factor)
        raised[base] = raised.get(base, ZERO) + times
    shape.exponent = scope.simplify(shape.exponent)
    shape.powers = {base: scope.simplify(power) for base, power in raised.items()}
    return shape


def constant_ratio(term: Term, model: Term, x: Symbol, scope: Simplifier) -> Term | None:
    """The constant c with term = c × model, where the model does not vanish identically."""
    if scope.number(model) == 0:
        return None
    ratio = scope.simplify(term / model)
    return None if x in ratio.free else ratio


def as_exponentials(term: Term, x: Symbol) -> Term:
    values: dict[Term, Term] = {}
    for part in outer_parts(term):
        if op_of(part) in ("sin", "cos") and x in part.free:
            ahead, back = (apply("exp", sign * IMAGINARY * children(part)[0]) for sign in (1, -1))
            values[part] = (ahead + back) / 2 if op_of(part) == "cos" else (ahead - back) / (2 * IMAGINARY)
    return replaced(term, values)
