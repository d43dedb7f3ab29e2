"""Which functions of variables with named laws surely have a mean.

Arbitrary variables have the moments that a claim needs. A named law leaves no such choice: E[(1 − e⁻ˣ)/X] exists for an
exponential X, and neither of its two parts does.
"""

from collections.abc import Callable
from math import inf

from verify.evaluate.probability.laws import Gamma, Law
from verify.operators import is_complex
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Bind, Number, Term, apply, children, op_of

_BOUNDED = ("indicator", "sign", "sin", "cos", "arctan", "arcsin", "arccos", "erf", "erfc", "normal_cdf")
_POLYNOMIAL = (
    "add neg mul abs max min floor ceil log re im conj call member conditional cases sum product maximum minimum "
    "transpose trace inner entry row column vstack hstack kron hadamard vec diag diagonal det rank norm spectral "
    "nuclear eig_min eig_max singular_min tabulate"
)


def is_tame(term: Term, laws: Callable[[Term], list[Law | None]], simplifier: Simplifier) -> bool:
    """Whether a term has all its moments. `laws` lists those of its named variables, with None for a vector."""

    def is_apart(divisor: Term) -> bool:
        if not laws(divisor):
            return True
        values = None if is_complex(divisor) else simplifier.range(divisor)
        return values is not None and (values.low > 0 or values.high < 0)

    def is_slow(exponent: Term) -> bool:
        if not is_complex(exponent) and simplifier.range(exponent).high < inf:
            return True
        found = laws(exponent)
        if all(law and law.support()[1] is not None for law in found):
            return _degree(exponent, laws) < inf
        return not any(isinstance(law, Gamma) for law in found) and _degree(exponent, laws) <= 1

    def visit(part: Term) -> bool:
        if not laws(part) or not children(part):
            return True
        match part:
            case Apply("div", (top, bottom)):
                return visit(top) and is_apart(bottom)
            case Apply("pow", (base, exponent)) if not laws(exponent):
                return visit(base) and (simplifier.signs(exponent) <= {0, 1} or is_apart(base))
            case Apply("pow", (base, exponent)):
                return not laws(base) and is_slow(exponent * apply("log", apply("abs", base)))
            case Apply("exp", (exponent,)):
                return is_slow(exponent)
            case Apply(op) if op in _BOUNDED and not is_complex(part):
                return True
            case Bind(_, _, _, limits) if any(map(laws, limits)):
                return False
        return op_of(part) in _POLYNOMIAL.split() and all(map(visit, children(part)))

    return visit(term)


def _degree(term: Term, laws: Callable[[Term], list[Law | None]]) -> float:
    """A bound on the growth of a term, as a power of its named variables."""
    if not laws(term):
        return 0
    degrees = [_degree(part, laws) for part in children(term)]
    match term:
        case Apply("mul" | "inner"):
            return sum(degrees)
        case Apply("div") if not degrees[1]:
            return degrees[0]
        case Apply("pow", (_, Number(k))) if k > 0:
            return degrees[0] * float(k)
    if not children(term) or op_of(term) == "member":
        return 1
    return max(degrees) if op_of(term) in ("add", "neg", "abs", "max", "min", "sum", "entry", "transpose") else inf
