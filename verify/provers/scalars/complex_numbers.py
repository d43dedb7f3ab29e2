"""Real and imaginary parts."""

from verify.operators import is_complex, is_scalar
from verify.provers.algebra.parts import replaced
from verify.provers.algebra.polynomials import NOTHING, Atom, Exponent, Poly
from verify.provers.algebra.ratios import power_term, quotient
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import IMAGINARY, ZERO, Apply, Term, apply, children, op_of


def _cartesian_power(atom: Atom, power: Exponent) -> Term | None:
    match term := power_term(atom, power) if atom.divisible else atom.term:
        case _ if term == IMAGINARY or not is_complex(term):
            return None
        case Apply("exp", (z,)):
            angle = apply("im", z)
            return apply("exp", apply("re", z)) * (apply("cos", angle) + IMAGINARY * apply("sin", angle))
        case Apply("sin" | "cos" as op, (z,)):
            x, y = apply("re", z), apply("im", z)
            slope = apply("cos", x) if op == "sin" else -apply("sin", x)
            return (apply(op, x) * apply("cosh", y) + IMAGINARY * slope * apply("sinh", y)) ** power
        case Apply("log", (z,)):
            return (apply("log", apply("abs", z)) + IMAGINARY * apply("im", term)) ** power
    return (apply("re", term) + IMAGINARY * apply("im", term)) ** power


def cartesian(poly: Poly) -> Term:
    """The polynomial with i as its only complex atom."""
    return replaced(poly, _cartesian_power)


def _parts(z: Term, simplifier: Simplifier) -> tuple[Term, Term] | None:
    ratio = simplifier.ratio(z)
    flat = simplifier.ratio(cartesian(ratio.top) / cartesian(ratio.bottom))
    unit = Atom(IMAGINARY)
    top, bottom = flat.top.by_power(unit), flat.bottom.by_power(unit)
    a, b, c, d = (part.get(k, NOTHING) for part in (top, bottom) for k in (0, 1))
    if not all(map(simplifier.signer.is_real, (a, b, c, d))) or not top.keys() | bottom.keys() <= {0, 1}:
        return None
    if not d:
        return quotient(a, c).term, quotient(b, c).term
    size = c * c + d * d
    return quotient(a * c + b * d, size).term, quotient(b * c - a * d, size).term


def _part(term: Term, simplifier: Simplifier) -> Term | None:
    (z,), which = children(term), int(op_of(term) == "im")
    if not is_complex(z):
        return (z, ZERO)[which]
    parts = _parts(z, simplifier)
    return parts and parts[which]


def _conjugate(term: Term, simplifier: Simplifier) -> Term | None:
    (z,) = children(term)
    return apply("re", z) - IMAGINARY * apply("im", z) if is_scalar(z) else None


def modulus(z: Term) -> Term:
    match z:
        case Apply("exp", (exponent,)):
            return apply("exp", apply("re", exponent))
        case Apply("pow", (base, exponent)) if not is_complex(exponent):
            return apply("abs", base) ** exponent
    return apply("sqrt", apply("re", z) ** 2 + apply("im", z) ** 2)


THEORY = Theory(early={"conj": _conjugate}, rules={"re": _part, "im": _part})
