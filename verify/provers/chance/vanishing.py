"""Ways to see that a combination of means is 0 although their forms differ."""

from verify.operators import is_random, is_scalar
from verify.provers.chance.derived import averagers
from verify.provers.chance.means import Mean, Product, opened
from verify.provers.simplifier import Simplifier
from verify.terms import Term, children, mentions, op_of, rewrite


def outcome_by_outcome(term: Term, simplifier: Simplifier) -> bool:
    whole = None if is_random(term) else opened(term, Mean())
    return whole is not None and not mentions(whole, "expectation") and simplifier.surely().is_zero(whole)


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
