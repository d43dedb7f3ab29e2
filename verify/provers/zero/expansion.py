"""Rules that only the zero test uses, since their results are harder to read than their inputs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.operators import is_complex
from verify.provers.algebra.ratios import MINUS_ONE, product
from verify.provers.scalars.special import gamma
from verify.provers.theory import Theory
from verify.terms import TRUE, Apply, Number, Term, apply, children, op_of, subterms

if TYPE_CHECKING:
    from verify.provers.simplifier import Simplifier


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


EXPANDED = Theory(rules={"pow": _power, "binomial": _binomial})
