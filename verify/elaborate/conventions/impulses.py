"""The integral of δ(x − a) g(x) is g(a), if a lies between the limits."""

from collections.abc import Iterator
from functools import partial

from verify.elaborate.conventions.proposals import Subject, Variant, guessed, worded
from verify.elaborate.formula.functions.impulses import IMPULSE
from verify.kernel.forms import flattened, joined, parts_of
from verify.kernel.logic import within
from verify.terms import ONE, ZERO, Bind, Term, rewrite, substitute, subterms


def sifting(subject: Subject) -> Iterator[Variant]:
    integrals = [(part, found[0]) for part in subterms(subject.claim) if (found := _impulse_in(part))]
    inside = [fact for integral, point in integrals for fact in within(point, integral.children[1:], "lt")]
    if integrals and all(fact.free <= subject.claim.free for fact in inside):
        givens = (*worded("an impulse picks one value out of an integral"), *map(guessed, inside))
        yield Variant(givens, partial(rewrite, rule=_sifted))


def _sifted(term: Term) -> Term:
    found = _impulse_in(term)
    return substitute(found[1], {term.variable: found[0]}) if found and isinstance(term, Bind) else term


def _impulse_in(integral: Term) -> tuple[Term, Term] | None:
    """Where the one impulse of an integrand stands, and the other factors."""
    if not (isinstance(integral, Bind) and integral.op == "integral" and IMPULSE in integral.free):
        return None
    variable, factors = integral.variable, parts_of(flattened(integral.body), "mul")
    impulse, *more = [factor for factor in factors if IMPULSE in factor.free] or [ONE]
    if more or impulse.children[:1] != (IMPULSE,):
        return None
    addends = parts_of(impulse.children[1], "add")
    moving = [addend for addend in addends if variable in addend.free]
    if moving not in ([variable], [-variable]):
        return None
    rest = [_negated(addend) if moving == [variable] else addend for addend in addends if addend not in moving]
    return joined("add", rest or [ZERO]), joined("mul", [factor for factor in factors if factor != impulse] or [ONE])


def _negated(term: Term) -> Term:
    return term.children[0] if term.op == "neg" else -term
