"""Jointly normal variables. Isserlis' theorem follows from Stein's identity, one factor at a time."""

from verify.operators import (
    NotDifferentiable,
    conditions,
    differentiate,
    is_complex,
    is_random,
    is_scalar,
    kind_of,
    loose_shape,
)
from verify.provers.algebra.ratios import total
from verify.provers.probability.contraction_diagrams import Diagram, as_column, is_vector, transposed
from verify.provers.probability.growth import is_tame
from verify.provers.probability.means import Mean, Product, expectation, is_finite, is_under_a_mean, loop_of, words
from verify.provers.probability.model import Model
from verify.provers.probability.random_sources import all_leaves, is_family, is_function_of, leaves, replaced
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, ZERO, Apply, Bind, Kind, Symbol, Term, apply, children, op_of, substitute, subterms


def is_linear(term: Term, simplifier: Simplifier) -> bool:
    """Whether a simplified scalar or vector is a constant plus a linear function of its leaves."""
    if not is_scalar(term):
        return all(
            is_linear(c, simplifier)
            if not any(map(is_random, word))
            else not is_random(c) and not all_leaves(word[:-1]) and _is_leaf(word[-1])
            for c, word in words(term, simplifier)
        )
    for _, rest in simplifier.summands(term, is_random):
        if isinstance(rest, Bind) and rest.op == "sum":
            is_fine = is_finite(rest) and not all_leaves(rest.args) and is_linear(rest.body, simplifier.inside(rest))
        elif loop := loop_of(rest, simplifier):
            is_fine = [_is_leaf(as_column(x)) for x in loop if is_random(x)] == [True]
        else:
            is_fine = rest == ONE or _is_leaf(rest)
        if not is_fine:
            return False
    return True


def _is_leaf(term: Term) -> bool:
    return leaves(term) == {term}


def by_pairings(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """A normal vector among strands stands for its mean, or is joined to another copy of itself by its covariance."""
    if mean.given or all(map(is_scalar, product.leaves)):
        return None
    model, diagram = Model.of(simplifier), Diagram.of(product, simplifier)
    places = diagram.places(mean)
    for first in places:
        x = as_column(diagram[first])
        if not is_vector(x) or not _is_leaf(x) or op_of(law := model.named(x) or x) != "normal_law":
            continue
        same = [place for place in places if as_column(diagram[place]) == x and place != first]
        others = [diagram[place] for place in places if place not in (first, *same)]
        if model.are_independent(leaves(x), all_leaves([*others, *(base for base, _ in diagram.scalars)])):
            centre, covariance = children(law)
            simplifier.uses("Isserlis' theorem")
            shifted = diagram.put(first, centre if diagram[first] == x else transposed(centre))
            return expectation(total(d.term for d in (shifted, *(diagram.joined(first, p, covariance) for p in same))))
    return None


def tilted(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """An exponential of a linear form gives its generating function, and shifts the mean of all else."""
    forms = {base: k for base, k in product.powers if op_of(base) == "exp" and is_linear(children(base)[0], simplifier)}
    if mean.given or not forms or not Model.of(simplifier).are_gaussian(product.leaves):
        return None
    form = total(k * children(base)[0] for base, k in forms.items())
    rest = Product(tuple(power for power in product.powers if power[0] not in forms), product.word)
    if any(k < 0 for _, k in rest.powers):
        return None  # shifts would give each summand of a quotient a denominator of its own
    if is_complex(form) or any(map(is_family, rest.leaves)) or not is_function_of(rest.term, rest.leaves):
        return None
    simplifier.uses("the generating function of a normal law")
    shifts = {x: x + simplifier.simplify(apply("covariance", x, form)) for x in rest.leaves}
    return apply("exp", expectation(form) + apply("variance", form) / 2) * expectation(replaced(rest.term, shifts))


def by_parts(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Stein's identity for scalars: E[X h] = E[X] E[h] + Σ Cov(X, Y) E[∂h/∂Y]."""
    model, found = Model.of(simplifier), product.leaves
    x = next((base for base, k in product.powers if k > 0 and _is_leaf(base)), None)
    if mean.given or x is None or product.word or product.powers == ((x, 1),):
        return None
    if (
        not all(is_scalar(y) and not is_family(y) for y in found)
        or not model.are_gaussian(found)
        or model.may_coincide(found)
    ):
        return None
    rest, holes = product.without(x, 1), dict[Term, Term]()
    for y in rest.leaves:
        holes[y] = simplifier.fresh(Symbol("y"), product.term, *holes.values())
    h = replaced(rest.term, holes)
    if is_random(h) or not _is_smooth(h, [*holes.values()], simplifier):
        return None
    try:
        rates = {y: differentiate(h, hole) for y, hole in holes.items() if isinstance(hole, Symbol)}
    except NotDifferentiable:
        return None
    simplifier.uses("Stein's identity")
    back = {hole: y for y, hole in holes.items() if isinstance(hole, Symbol)}
    parts = (_covariance(x, y, model) * expectation(substitute(rate, back)) for y, rate in rates.items())
    return total([expectation(x) * expectation(rest.term), *parts])


def _is_smooth(h: Term, variables: list[Term], simplifier: Simplifier) -> bool:
    """Everywhere, and with linear arguments, so that differentiating brings down no new factor of a variable."""

    def is_fine(part: Term) -> bool:
        match part:
            case Apply("div", (_, x)) | Apply("log", (x,)):
                return x.free.isdisjoint(variables) or (simplifier.range(x).low > 0 and not is_bare(x))
            case Apply("pow", (x, k)):
                return k.free.isdisjoint(variables) and (kind_of(k) is Kind.NATURAL or is_fine(apply("log", x)))
            case Apply("exp" | "sin" | "cos" | "erf" | "normal_cdf" | "call", args):
                rests = (rest for x in args if is_scalar(x) for _, rest in simplifier.summands(x, varies))
                return all(rest == ONE or rest in variables for rest in rests) and all(map(is_scalar, args))
        return part in variables or op_of(part) in ("add", "neg", "mul")

    def varies(term: Term) -> bool:
        return not term.free.isdisjoint(variables)

    def is_bare(term: Term) -> bool:
        return any(atom in variables for atom in simplifier.atoms(term))

    return all(is_fine(part) for part in subterms(h) if varies(part))


def _covariance(x: Term, y: Term, model: Model) -> Term:
    if joint := model.joint_normal(frozenset({x, y})):
        return apply("entry", joint[1], joint[0].index(x) + 1, joint[0].index(y) + 1)
    return children(model.named(x) or x)[1] if x == y else apply("covariance", x, y)


def regressed(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Given linear forms, each variable is its regression on them plus a residual that is independent of them."""
    if not mean.given or not all(loose_shape(y)[1] == ONE and is_linear(y, simplifier) for y in mean.given):
        return None
    found, form = product.leaves, apply("vstack", *mean.given) if len(mean.given) > 1 else mean.given[0]
    if any(map(is_family, found)) or is_complex(form) or not Model.of(simplifier).are_gaussian(found | leaves(form)):
        return None
    spread = simplifier.simplify(apply("variance", form))
    size = spread if is_scalar(spread) else apply("det", spread)
    if not simplifier.holds(apply("ne", size, 0)) or not is_function_of(product.term, found):
        return None
    seen = simplifier.fresh(Symbol("y", loose_shape(form)), product.term, form)
    news = (seen - form) / spread if is_scalar(spread) else apply("inverse", spread) * (seen - form)
    values = {x: x + simplifier.simplify(apply("covariance", x, form)) * news for x in found}
    result = simplifier.simplify(expectation(replaced(product.term, values)))
    simplifier.uses("the conditional law of jointly normal variables")
    return None if is_under_a_mean(seen, result) else substitute(result, {seen: form})


def projected(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Beside a function of one linear form, a linear factor is as good as its regression on that form."""
    linear = [base for base, k in product.powers if k == 1 and is_linear(base, simplifier)]
    x = product.word[0] if len(product.word) == 1 and _is_leaf(product.word[0]) else None
    if (
        mean.given
        or (product.word and (x is None or loose_shape(x)[1] != ONE))
        or not (x := x or next(iter(linear), None))
    ):
        return None
    rest = Product(product.without(x).powers)
    forms = (
        part
        for part in subterms(rest.term)
        if is_scalar(part) and leaves(part) == rest.leaves and part.free <= rest.term.free
    )
    form = next((part for part in forms if is_linear(part, simplifier) and is_function_of(rest.term, [part])), None)
    if form is None or form == rest.term or is_complex(form) or not Model.of(simplifier).are_gaussian(product.leaves):
        return None
    spread, centre = simplifier.simplify(apply("variance", form)), expectation(form)
    if is_scalar(x) and simplifier.is_zero(apply("variance", x) * spread - apply("covariance", x, form) ** 2):
        return None  # the factor is a function of the form already
    if spread == ZERO or not is_tame(rest.term, Model.of(simplifier).laws_in, simplifier):
        return None
    rate = simplifier.simplify(expectation((form - centre) * rest.term) / spread)
    # Where the form does not vary, the covariance is 0 and any rate will do, provided that it is defined.
    if not all(map(simplifier.holds, conditions(rate))):
        return None
    simplifier.uses("the conditional law of jointly normal variables")
    return expectation(x) * expectation(rest.term) + apply("covariance", x, form) * rate
