"""Ways to see that a combination of means is 0 although their forms differ."""

from verify.evaluate.probability.laws import Normal
from verify.operators import is_random, is_scalar
from verify.provers.probability.derived import averagers
from verify.provers.probability.means import Mean, Product, opened
from verify.provers.probability.model import Model
from verify.provers.probability.random_sources import is_family, is_function_of, leaves, replaced
from verify.provers.simplifier import Simplifier
from verify.terms import Symbol, Term, apply, as_term, bind, children, mentions, op_of, rewrite, subterms


def outcome_by_outcome(term: Term, simplifier: Simplifier) -> bool:
    whole = None if is_random(term) else opened(term, Mean())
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


def by_standard_laws(term: Term, simplifier: Simplifier) -> bool:
    """A mean of one named variable depends only on its law, and a normal one is a scaled standard one."""
    model = Model.of(simplifier.surely())

    def rule(part: Term) -> Term:
        if op_of(part) != "expectation" or not part.free <= term.free or len(found := leaves(children(part)[0])) != 1:
            return part
        (x,), u = found, simplifier.fresh(Symbol("u"), term)
        if is_family(x) or (law := model.law(x)) is None or not is_function_of(children(part)[0], found):
            return part
        measure, value = model.named(x) or x, as_term(u)
        if isinstance(law, Normal):
            measure, value = apply("normal_law", 0, 1), law.mean + apply("sqrt", law.variance) * u
        return bind("average", u, replaced(children(part)[0], {x: value}), measure)

    if sum(op_of(part) == "expectation" for part in subterms(term)) < 2:
        return False
    return (written := rewrite(term, rule)) != term and simplifier.is_zero(written)
