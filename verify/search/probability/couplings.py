"""Variables with named laws that are not independent."""

from verify.evaluate import literal
from verify.evaluate.probability.laws import Gamma, Law, Normal, Uniform, named_law, on_terms
from verify.numbers import matrices
from verify.operators import is_scalar
from verify.search.ranges import rough_value
from verify.terms import Term, apply, children, op_of


def _law(law: Term) -> Law | None:
    return named_law(op_of(law), [*children(law)], on_terms)


def _exact(term: Term) -> Term | None:
    found = rough_value(term, {})
    return literal(found) if found is not None and matrices.is_exact(found) else None


def _affine(x: Term, scale: Term, start: Term, end: Term) -> Term | None:
    """x, stretched so that `start` goes to `end`."""
    factor, offset = _exact(scale), _exact(end - scale * start)
    if factor is None or offset is None:
        return None
    stretched = x if _is(factor, 1) else -x if _is(factor, -1) else factor * x
    return stretched if _is(offset, 0) else stretched + offset


def _is(term: Term, number: int) -> bool:
    found = rough_value(term, {})
    return found is not None and all(x == number for x in matrices.entries(found))


def image(x: Term, source: Term, target: Term) -> Term | None:
    """An increasing linear function of x, which has the law `source`, that has the law `target`."""
    zero = on_terms("number", 0)
    match _law(source), _law(target):
        case _ if source == target:
            return x
        case Normal(_, m, u), Normal(_, n, v) if is_scalar(u) and is_scalar(v):
            return _affine(x, apply("sqrt", v / u), m, n)
        case Gamma(_, a, r), Gamma(_, b, s) if _is(a - b, 0):
            return _affine(x, r / s, zero, zero)
        case Uniform(_, a, b), Uniform(_, c, d):
            return _affine(x, (d - c) / (b - a), a, c)
    return None


def mirrored(x: Term, law: Term) -> Term | None:
    """The reflection of x, if its law is symmetric."""
    match _law(law):
        case Normal(_, mean, _):
            return _affine(x, on_terms("number", -1), mean, mean)
        case Uniform(_, low, high):
            return _affine(x, on_terms("number", -1), low, high)
    return None
