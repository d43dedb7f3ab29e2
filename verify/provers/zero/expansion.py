"""Rules that only the zero test uses, since their results are harder to read than their inputs."""

from quicktions import Fraction

from verify.operators import is_complex
from verify.provers.algebra.parts import replaced
from verify.provers.algebra.polynomials import Poly
from verify.provers.algebra.ratios import MINUS_ONE, poly_term, product
from verify.provers.scalars.special import gamma
from verify.provers.scalars.trigonometry import sum_of_turns, turn_of
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import IMAGINARY, TRUE, Apply, Number, Term, apply, children, op_of, subterms

MAX_ANGLES, MAX_MULTIPLE = 4, 8
MAX_POWER = 400


def is_expandable(term: Term) -> bool:
    return any(op_of(part) == "binomial" or _is_root_of_many(part) for part in subterms(term))


def _is_root_of_many(term: Term) -> bool:
    match term:
        case Apply("pow", (base, Number(value))) if value.denominator == 1:
            return False
        case Apply("pow", (base, _)):
            return not isinstance(base, Number)
    return False


def _power(term: Term, simplifier: Simplifier) -> Term | None:
    """A base that cannot be negative is the product of the absolute values of its factors."""
    base, exponent = children(term)
    if is_complex(term) or op_of(base) == "abs" or not _is_root_of_many(term):
        return None
    if not isinstance(exponent, Number) and -1 in simplifier.signs(base):
        return None
    return product(apply("abs", factor) ** (power * exponent) for factor, power in simplifier.factors(base))


def _binomial(term: Term, simplifier: Simplifier) -> Term | None:
    x, k = children(term)
    if -1 in simplifier.signs(k):
        return None
    if simplifier.signs(x - k + 1) == {1} or simplifier.simplify(apply("not", apply("integer", x))) == TRUE:
        return gamma(x + 1) / (gamma(k + 1) * gamma(x - k + 1))
    return MINUS_ONE**k * gamma(k - x) / (gamma(k + 1) * gamma(-x)) if simplifier.signs(x) == {-1} else None


def _addition(term: Term, simplifier: Simplifier) -> Term | None:
    """The addition formulas, for facts and solvers that know only the sine and cosine of the plain angle."""
    angle = simplifier.ratio(children(term)[0])
    if not 0 < len(pieces := angle.pieces()) <= MAX_ANGLES:
        return None
    first, multiple = pieces[0], pieces[0].top.leading.numerator
    if len(pieces) == 1:
        if not 1 < multiple <= MAX_MULTIPLE or not term.free:
            return None
        first = first.scaled(Fraction(1, multiple))
    return sum_of_turns(turn_of(first.term), turn_of((angle - first).term))[op_of(term) == "sin"]


def written_out(poly: Poly, simplifier: Simplifier) -> Term | None:
    """Expand the large powers of sums that are left once their common part is gone."""
    for atom in poly.atoms:
        if op_of(atom.term) == "add" and atom not in dict(poly.content) and max(poly.by_power(atom)) <= MAX_POWER:
            base = simplifier.ratio(atom.term).top
            return poly_term(Poly.total(part * base ** int(power) for power, part in poly.by_power(atom).items()))
    return None


def in_parts(poly: Poly, simplifier: Simplifier) -> Term | None:
    """Write z as re z + i im z, if one of these occurs beside it."""
    equations = simplifier.knowledge.equations.values()
    atoms = {atom.term for part in (poly, *equations) for atom in part.atoms} | simplifier.knowledge.values.keys()
    parted = {children(atom)[0] for atom in atoms if op_of(atom) in ("re", "im")}
    values = {a: apply("re", a.term) + IMAGINARY * apply("im", a.term) for a in poly.atoms if a.term in parted}
    return replaced(poly, lambda a, k: values[a] ** k if a in values and not a.divisible else None) if values else None


EXPANDED = Theory(rules={"pow": _power, "binomial": _binomial})
ANGLES = Theory(rules={"sin": _addition, "cos": _addition})
