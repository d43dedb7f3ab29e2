"""Ways to see that a combination of means is 0 although their forms differ."""

from verify.operators import is_random, is_scalar
from verify.provers.chance.derived import averagers
from verify.provers.chance.means import Product, plus
from verify.provers.simplifier import Simplifier
from verify.terms import Term, children, mentions, op_of, rewrite


def under_one_mean(term: Term, simplifier: Simplifier) -> Term | None:
    """A random scalar whose mean is the term: in each summand, one expectation gives way to its body."""
    if not is_scalar(term) or is_random(term):
        return None
    found, is_opened = [], False
    for coefficient, rest in simplifier.summands(term, lambda atom: op_of(atom) == "expectation"):
        is_mean = op_of(rest) == "expectation"
        found.append(coefficient * (children(rest)[0] if is_mean else rest))
        is_opened = is_opened or is_mean
    return plus(found) if is_opened else None


def outcome_by_outcome(term: Term, simplifier: Simplifier) -> bool:
    whole = under_one_mean(term, simplifier.surely())
    return whole is not None and simplifier.surely().is_zero(whole)


def as_integrals(term: Term, simplifier: Simplifier) -> bool:
    """Beside integrals or sums, a mean under a named law is written as one."""
    sure = simplifier.surely()

    def rule(part: Term) -> Term:
        if op_of(part) != "expectation" or not is_scalar(part) or not part.free <= term.free:
            return part
        product = Product(((children(part)[0], 1),))
        return next(
            (found for averager, g in averagers(product, sure, True) if (found := averager.written_out(g))), part
        )

    if not mentions(term, "expectation") or not mentions(term, "integral", "sum"):
        return False
    return (written := rewrite(term, rule)) != term and simplifier.is_zero(written)
