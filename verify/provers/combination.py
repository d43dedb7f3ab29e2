"""An inequality as a sum of known ones, each times a factor that is not negative, and a rest that is not either."""

from collections.abc import Iterator, Sequence

from verify.evidence.proof import Proof
from verify.operators import ORDERS, is_random, is_scalar
from verify.provers.algebra.polynomials import UNIT, Monomial, Poly, raised, times
from verify.provers.simplifier import Simplifier
from verify.terms import Term, apply, mentions

_MOST_BOUNDS, _MOST_USED = 16, 4


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    if follows_from(claim, (), simplifier):
        return Proof("combination", "It is a sum of the given inequalities, with factors that are not negative.")
    return None


def follows_from(claim: Term, known: Sequence[Term], simplifier: Simplifier) -> bool:
    """From those orders and the facts."""
    bounds = [*dict.fromkeys(_bounds((*known, *simplifier.facts), simplifier, mentions(claim, "expectation")))][
        :_MOST_BOUNDS
    ]
    gap = _gap(_in_order(claim), simplifier) if bounds else None
    return gap is not None and _is_combined(gap, bounds, simplifier, _MOST_USED, slack=bool(known))


def with_squares(order: Term, simplifier: Simplifier, is_any: bool = False) -> Iterator[tuple[Term, Term]]:
    """Its sides, the lesser first. The square of a norm is expanded, so a bound on a norm is squared too."""
    low, high = _in_order(order)
    yield low, high
    if (is_any or mentions(low, "norm", "abs", "spectral", "sqrt")) and -1 not in simplifier.signs(low):
        yield low**2, high**2


def _in_order(relation: Term) -> tuple[Term, ...]:
    return relation.children if relation.op in ("le", "lt") else relation.children[::-1]


def _gap(sides: Sequence[Term], simplifier: Simplifier) -> Poly | None:
    """A polynomial with the sign of the second less the first."""
    gap = simplifier.ratio(sides[1] - sides[0])
    signs = {1} if gap.bottom == UNIT else simplifier.signer.signs(gap.bottom) - {0}
    return gap.top if signs == {1} else -gap.top if signs == {-1} else None


def _bounds(facts: Sequence[Term], simplifier: Simplifier, is_averaged: bool) -> Iterator[Poly]:
    """What the facts say is not negative. What holds at each outcome also holds on average."""
    for fact in (fact for fact in facts if fact.op in ORDERS and all(map(is_scalar, fact.children))):
        means = [tuple(apply("expectation", side) for side in _in_order(fact))] * (is_averaged and is_random(fact))
        for pair in (*with_squares(fact, simplifier), *means):
            if (gap := _gap(pair, simplifier)) is not None and len(gap) > 1:
                yield gap


def _is_combined(gap: Poly, bounds: Sequence[Poly], simplifier: Simplifier, depth: int, slack: bool = False) -> bool:
    """Each bound has to shorten the gap. With `slack`, the first may only trade its terms for others."""
    if -1 not in simplifier.signer.signs(gap) and simplifier.signer.is_real(gap):
        return True
    options = []
    for bound in bounds if depth else ():
        for factor in dict.fromkeys(_factor(gap, bound, pivot) for pivot in bound.terms if pivot):
            simplifier.spend(1 + len(factor) * len(bound) // 8)
            if len(factor) and len(rest := gap - factor * bound) < len(gap) + 2 * slack:
                options.append((rest, factor, bound))
    return any(
        -1 not in simplifier.signer.signs(factor)
        and _is_combined(rest, [other for other in bounds if other != bound], simplifier, depth - 1)
        for rest, factor, bound in sorted(options, key=lambda option: len(option[0]))[:4]
    )


def _factor(gap: Poly, bound: Poly, pivot: Monomial) -> Poly:
    """The multiple of the bound that takes one of its monomials out of the gap."""
    having = ((monomial, value) for monomial, value in gap.terms.items() if set(pivot) <= set(monomial))
    return Poly({times(monomial, raised(pivot, -1)): value / bound.terms[pivot] for monomial, value in having})
