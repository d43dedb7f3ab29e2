"""The sign of a polynomial that does not factor, when its range leaves the sign open."""

from contextlib import suppress

from quicktions import Fraction

from verify.numbers import Misfit, Undefined, Unknown
from verify.numbers.matrices import scalar
from verify.numbers.scalars import sign
from verify.provers.algebra.intervals import NONNEGATIVE, POSITIVE
from verify.provers.algebra.linear import poly_range
from verify.provers.algebra.polynomials import UNIT, Poly
from verify.provers.algebra.ratios import poly_term, quotient
from verify.provers.simplifier import Signer
from verify.terms import Bind, Term, apply, op_of, subterms

Signs = frozenset[int]
ANY: Signs = frozenset({-1, 0, 1})
_PRECISIONS = (256, 2048)  # none at which the evaluator tries exact algebra, which can be slow
_MAX_EXPONENT = 12


def by_value(poly: Poly, signer: Signer) -> Signs:
    """A constant whose enclosure straddles 0 at low precision."""
    term = poly_term(poly)
    if term.free or any(isinstance(part, Bind) for part in subterms(term)):
        return ANY
    from verify.evaluate import settled, value

    signer.simplifier.spend(20)
    with suppress(Unknown, Undefined, Misfit):
        return frozenset({settled(lambda env: sign(scalar(value(term, env))), {}, _PRECISIONS)})
    return ANY


def by_inverse(poly: Poly, signer: Signer) -> Signs:
    return signer.simplifier.signs(term) if (term := inverted(poly, signer)) else ANY


def inverted(poly: Poly, signer: Signer) -> Term | None:
    """A term of the same sign: two exponentials by their logarithms, a sum of logarithms by its exponential."""
    if len(poly) == 2 and any(atom.divisible and not atom.period for atom in poly.atoms):
        first, second = (Poly({monomial: value}) for monomial, value in poly.terms.items())
        for above, below in ((first, -second), (second, -first)):
            if signer.signs(above) == signer.signs(below) == {1}:
                return apply("log", poly_term(above)) - apply("log", poly_term(below))
    logs = poly - Poly.constant(poly.offset)
    if logs and all(len(m) == 1 and m[0][1] == 1 and op_of(m[0][0].term) == "log" for m in logs.terms):
        scaled = poly.scaled(1 / abs(logs.scale))
        if max(abs(value) for value in scaled.terms.values()) <= _MAX_EXPONENT:
            return apply("exp", poly_term(scaled)) - 1
    return None


def by_squares(poly: Poly, signer: Signer) -> Signs:
    """a + b·√u by comparing a² with b²u, and a quadratic by its discriminant."""
    if len(poly) > 20 or sum(atom.cyclic for atom in poly.atoms) > 3:
        return ANY
    for atom in reversed(poly.atoms):
        parts = poly.by_power(atom)
        if atom.cyclic and parts.keys() == {0, power := Fraction(atom.period, 2)}:
            rest = parts[0]
            root = poly - rest
            excess = signer.of_ratio(quotient(root * root - rest * rest))
            larger = {1: signer.signs(root) - {0}, -1: signer.signs(rest) - {0}, 0: {0}}
            found = frozenset().union(*(larger[s] for s in excess))
            if 0 in excess:  # equal in size: they cancel or they agree
                found |= signer.signs(rest) & signer.signs(parts[power] * Poly.of(atom, power))
            return found
        if not atom.divisible and parts.keys() == {0, 1, 2} and len(top := signer.signs(parts[2])) == 1:
            gap = signer.of_ratio(quotient(parts[0] * parts[2].scaled(4) - parts[1] * parts[1]))
            if -1 not in gap and top != {0}:
                return top | (gap - {1})
    return ANY


def by_shifting(poly: Poly, signer: Signer) -> Signs:
    """Move each bounded atom onto the half line, where coefficients of one sign settle the matter."""
    if len(poly) > 40 or any(power < 0 or power > 12 for monomial in poly.terms for _, power in monomial):
        return ANY
    ranges, moved, in_the_limit = {}, poly, set()
    for atom in poly.atoms:
        parts, values = moved.by_power(atom), signer.atom_range(atom)
        ranges[atom], t, degree = values, Poly.of(atom), int(max(parts))
        if any(power.denominator > 1 for power in parts) or values.low >= values.high:
            continue
        if isinstance(values.low, Fraction) and isinstance(values.high, Fraction):
            above, below, is_open = Poly.constant(values.low) + t.scaled(values.high), UNIT + t, values.low_open
            in_the_limit |= set() if values.high_open else {0}  # the upper end lies at t = ∞
        elif isinstance(values.low, Fraction):
            above, below, is_open = Poly.constant(values.low) + t, UNIT, values.low_open
        elif isinstance(values.high, Fraction):
            above, below, is_open = Poly.constant(values.high) - t, UNIT, values.high_open
        else:
            continue
        if len(moved) * (degree + 1) > 300:
            return ANY
        ranges[atom] = POSITIVE if is_open else NONNEGATIVE
        moved = Poly.total(part * above ** int(k) * below ** int(degree - k) for k, part in parts.items())
    signer.simplifier.spend(len(moved) // 2)
    return poly_range(moved, ranges.__getitem__).signs | in_the_limit


IRREDUCIBLE_TESTS = (by_value, by_inverse, by_squares, by_shifting)
