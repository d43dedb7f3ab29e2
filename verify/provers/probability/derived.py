"""Products whose chance lies in one quantity with a known law: a variable, a sum of independent ones, an extreme."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce

from verify.evaluate.probability.laws import MAX_ORDER, Beta, Binomial, Gamma, Law, Normal, Poisson, Uniform, on_terms
from verify.operators import conditions, is_complex, is_random, is_scalar, kind_of, loose_shape
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.polynomials import rank
from verify.provers.algebra.ratios import total
from verify.provers.probability.gaussian import is_linear
from verify.provers.probability.growth import is_tame
from verify.provers.probability.means import Mean, Product, expectation, is_finite, is_under_a_mean
from verify.provers.probability.model import Model
from verify.provers.probability.named import Averager, support
from verify.provers.probability.random_sources import (
    all_leaves,
    indices_of,
    is_family,
    is_function_of,
    leaves,
    replaced,
)
from verify.provers.simplifier import Simplifier
from verify.terms import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    children,
    mentions,
    op_of,
    substitute,
    subterms,
)

MAX_CANDIDATES = 6


@dataclass(frozen=True)
class _Stretched(Law):
    """The law of offset + scale × a variable with another law."""

    inner: Law
    offset: Term
    scale: Term


def law_of(term: Term, simplifier: Simplifier) -> Law | None:
    """The law of a simplified random scalar."""
    model, simple = Model.of(simplifier), simplifier.simplify
    if leaves(term) == {term}:
        return None if is_family(term) else model.law(term)
    if model.are_gaussian(leaves(term)) and is_linear(term, simplifier) and not is_complex(term):
        return Normal(on_terms, simple(expectation(term)), simple(apply("variance", term)))
    match term:
        case Bind("sum" | "maximum"):  # a minimum is written as the negated maximum of negatives
            return _of_copies(term, simplifier)
        case Apply("inner", (x, y)) if (
            x == y and leaves(x) == {x} and op_of(law := model.named(x) or x) == "normal_law"
        ):
            (centre, covariance), size = children(law), loose_shape(x)[0]
            variance = simple(apply("trace", covariance) / size)
            if simplifier.is_zero(centre) and simplifier.is_zero(covariance - variance * apply("identity", size)):
                return _of_squares(size, variance, simplifier)
            return None
        case Apply("pow", (x, Number(2))) if (
            isinstance(normal := law_of(x, simplifier), Normal) and normal.mean == ZERO
        ):
            return _of_squares(ONE, normal.variance, simplifier)
        case Apply("min", args) if _are_independent(args, model):
            laws = [law_of(arg, simplifier) for arg in args]
            rates = [law.rate for law in laws if isinstance(law, Gamma) and law.shape == ONE]
            return Gamma(on_terms, ONE, simple(total(rates))) if len(rates) == len(args) else None
    parts = simplifier.summands(term, is_random)
    if parts == [(ONE, term)] or not _are_independent([rest for _, rest in parts], model):
        return None
    laws = [None if rest == ONE else _scaled(law_of(rest, simplifier), c, simplifier) for c, rest in parts]
    return reduce(lambda first, second: _added(first, second, simplifier), laws)


def _are_independent(terms: list[Term] | tuple[Term, ...], model: Model) -> bool:
    return all(model.are_independent(leaves(term), all_leaves(terms[:k])) for k, term in enumerate(terms))


def _of_squares(count: Term, variance: Term, simplifier: Simplifier) -> Law | None:
    if simplifier.signs(variance) != {1}:
        return None
    return Gamma(on_terms, simplifier.simplify(count / 2), simplifier.simplify(1 / (2 * variance)))


def _scaled(law: Law | None, factor: Term, simplifier: Simplifier) -> Law | None:
    if isinstance(law, Gamma) and simplifier.signs(factor) == {1}:
        return replace(law, rate=simplifier.simplify(law.rate / factor))
    return law if factor == ONE else None


def _added(first: Law | None, second: Law | None, simplifier: Simplifier) -> Law | None:
    match first, second:
        case Gamma(do, a, rate), Gamma(_, b, other) if rate == other:
            return Gamma(do, simplifier.simplify(a + b), rate)
        case Binomial(do, m, p), Binomial(_, n, other) if p == other:
            return Binomial(do, simplifier.simplify(m + n), p)
        case Poisson(do, a), Poisson(_, b):
            return Poisson(do, simplifier.simplify(a + b))
    return None


def _of_copies(binder: Bind, simplifier: Simplifier) -> Law | None:
    found, inner = leaves(binder.body), simplifier.inside(binder)
    if (
        not is_finite(binder)
        or all_leaves(binder.args)
        or any(indices_of(leaf) != (binder.variable,) for leaf in found)
    ):
        return None
    count = simplifier.simplify(binder.args[1] - binder.args[0] + 1)
    if simplifier.signs(count) != {1} or not Model.of(inner).sample(found):
        return None
    is_least = binder.op == "maximum" and [c for c, _ in inner.summands(binder.body, is_random)] == [
        simplifier.simplify(-ONE)
    ]
    law = law_of(inner.simplify(-binder.body) if is_least else binder.body, inner)
    if law is None or isinstance(law, _Stretched) or any(binder.variable in x.free for x in law.parameters):
        return None
    match "least" if is_least else binder.op, law:
        case "sum", Gamma(do, shape, rate):
            return Gamma(do, simplifier.simplify(count * shape), rate)
        case "sum", Binomial(do, n, p):
            return Binomial(do, simplifier.simplify(count * n), p)
        case "sum", Poisson(do, mean):
            return Poisson(do, simplifier.simplify(count * mean))
        case "maximum", Binomial(do, n, p) if n == ONE:
            return Binomial(do, ONE, simplifier.simplify(1 - (1 - p) ** count))
        case "least", Binomial(do, n, p) if n == ONE:
            return _Stretched(do, Binomial(do, ONE, simplifier.simplify(p**count)), ZERO, -ONE)
        case "maximum", Uniform(do, low, high):
            return _Stretched(do, Beta(do, count, ONE), low, high - low)
        case "least", Uniform(do, low, high):
            return _Stretched(do, Beta(do, ONE, count), -low, low - high)
        case "least", Gamma(do, shape, rate) if shape == ONE:
            return _Stretched(do, Gamma(do, ONE, simplifier.simplify(count * rate)), ZERO, -ONE)
    return None


def _candidates(product: Product, simplifier: Simplifier) -> Iterator[Term]:
    """The parts that have all the leaves of the product, without their constants, from the innermost out."""
    found: dict[Term, None] = {}
    for part in reversed([*subterms(product.term)]):
        if is_scalar(part) and leaves(part) == product.leaves and part.free <= product.term.free:
            if op_of(part) in ("lt", "le", "eq", "ne"):
                part = children(part)[1] - children(part)[0]
            elif op_of(part) in ("and", "or", "not", "indicator") or (
                part == product.term and product.powers[0] != (part, 1)
            ):
                continue
            varying = [(c, rest) for c, rest in simplifier.summands(part, is_random) if rest != ONE]
            if varying and simplifier.is_nonzero(scale := varying[0][0]):
                found[simplifier.simplify(total(c * rest for c, rest in varying) / scale)] = None
            elif varying:
                found[varying[0][1]] = None
    return iter([*found][:MAX_CANDIDATES])


def _as_function(product: Product, quantity: Term, x: Term, simplifier: Simplifier) -> Term | None:
    """The product in terms of x, which stands for the quantity, if nothing random is left."""
    coefficient, atom = simplifier.summands(quantity, is_random)[0]

    def through_x(term: Term) -> Term:
        found = replaced(term, {atom: simplifier.simplify((x - quantity) / coefficient + atom)})
        return found if atom == quantity else simplifier.simplify(found)

    if not is_random(whole := through_x(product.term)):
        return whole
    # Powers of the variables themselves may have a known mean given the quantity.
    plain = Product(tuple((base, k) for base, k in product.powers if k > 0 and leaves(base) == {base}))
    rest = Product(tuple(power for power in product.powers if power not in plain.powers))
    if atom == quantity or not plain.powers or not rest.powers or is_random(function := through_x(rest.term)):
        return None
    is_signed = simplifier.signs(plain.term) <= {0, 1}
    if not is_signed and not is_tame(product.term, Model.of(simplifier).laws_in, simplifier):
        return None  # the share could cancel a pole, as in X / (X + Y)
    share = through_x(simplifier.simplify(apply("conditional", plain.term, quantity)))
    return None if is_random(share) else share * function


def averagers(product: Product, simplifier: Simplifier, is_finite: bool) -> Iterator[tuple[Averager, Term]]:
    model = Model.of(simplifier)
    if product.word or not all(model.named(leaf) for leaf in product.leaves):
        return
    for quantity in _candidates(product, simplifier):
        if (law := law_of(quantity, simplifier)) is None:
            continue
        stretched = law if isinstance(law, _Stretched) else _Stretched(law.do, law, ZERO, ONE)
        averager = Averager(stretched.inner, simplifier, product.term, is_finite)
        value = stretched.offset + stretched.scale * averager.x
        if (g := _as_function(product, quantity, value, simplifier)) is not None:
            yield averager, g


def closed_form(product: Product, simplifier: Simplifier, is_finite: bool) -> Term | None:
    for averager, g in averagers(product, simplifier, is_finite):
        if found := averager.mean(g) or _if_degenerate_too(averager, g, simplifier, is_finite):
            return found
    return None


def _if_degenerate_too(averager: Averager, g: Term, simplifier: Simplifier, is_finite: bool) -> Term | None:
    """For a normal law whose variance may be 0: a formula for the other case that is right in this one as well."""
    if not isinstance(law := averager.law, Normal) or simplifier.signs(law.variance) == {1}:
        return None
    s = simplifier.fresh(Symbol("s"), g, *law.parameters)
    proper = simplifier.assuming(apply("gt", s, 0))
    other = Averager(replace(law, variance=s**2), proper, g, is_finite)
    if (found := other.mean(substitute(g, {averager.x: other.x}))) is None:
        return None
    found = proper.simplify(found)
    at_zero = substitute(found, {s: ZERO})
    if all(map(simplifier.holds, conditions(at_zero))) and simplifier.is_zero(
        at_zero - substitute(g, {averager.x: law.mean})
    ):
        return substitute(found, {s: apply("sqrt", law.variance)})
    return None


def given_sum(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Given a sum of independent Gamma or Poisson variables, each is a Beta share or a binomial part of it."""
    if len(mean.given) != 1 or len(product.parts) != 1 or product.word or not is_scalar(whole := mean.given[0]):
        return None
    ((x, k),) = product.powers
    rest = simplifier.simplify(whole - x)
    if not 0 < k <= MAX_ORDER or not is_random(rest) or not _are_independent([x, rest], Model.of(simplifier)):
        return None
    match law_of(x, simplifier), law_of(rest, simplifier):
        case Gamma(do, a, rate), Gamma(_, b, other) if rate == other:
            return whole**k * Beta(do, a, b).moment(k)  # type: ignore[no-any-return]
        case Poisson(do, a), Poisson(_, b) if simplifier.is_nonzero(a + b):
            return Binomial(do, whole, a / (a + b)).moment(k)  # type: ignore[no-any-return]
    return None


def by_size_bias(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """E[X f(X)] = λ E[f(X + 1)] for a Poisson variable and an unknown function."""
    x = next((base for base, k in product.powers if k > 0 and product.leaves == {base}), ONE)
    if (
        mean.given
        or product.leaves != {x}
        or not mentions(product.term, "call")
        or not is_function_of(product.term, [x])
    ):
        return None
    if not isinstance(law := Model.of(simplifier).law(x), Poisson) or not simplifier.is_nonzero(law.mean):
        return None
    simplifier.uses("the Stein-Chen identity")
    return law.mean * expectation(replaced(product.without(x, 1).term, {x: x + 1}))  # type: ignore[no-any-return]


def by_law(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    model = Model.of(simplifier)
    is_polynomial = all(
        k > 0 and op_of(base) in ("", "member", "inner", "entry", "trace", "sum") for base, k in product.powers
    )
    if mean.given or (
        is_polynomial and not all(is_scalar(x) and model.law(x) and not is_family(x) for x in product.leaves)
    ):
        return None
    return None if is_polynomial and len(product.leaves) > 1 else closed_form(product, simplifier, is_finite=True)


def by_categories(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """A sum over the values of a categorical variable that is independent of the rest."""
    model, found = Model.of(simplifier), product.leaves
    for y in sorted(found, key=rank) if not mean.given else ():
        law = None if is_family(y) else model.named(y)
        if law is None or law.op != "categorical_law" or not model.are_independent(leaves(y), found - {y}):
            continue
        k, (chances,) = simplifier.fresh(Symbol("k", kind=Kind.INTEGER), product.term, law), law.children
        body, chance = replaced(product.term, {y: k}), apply("entry", chances, k, 1)
        whole = Bind("sum", k, chance * expectation(body), (ONE, loose_shape(chances)[0]))
        inner = simplifier.inside(whole)
        # Where a value has probability 0, the body need not be defined.
        if y not in leaves(body) and (inner.signs(chance) == {1} or all(map(inner.holds, conditions(body)))):
            return whole
    return None


def by_freezing(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """A scalar that is independent of the rest, or given, is held at a value while the rest is averaged."""
    model, found = Model.of(simplifier), product.leaves
    for y in sorted(found, key=rank) if len(found) > 1 else ():
        if (
            not is_scalar(y)
            or is_family(y)
            or mean.given not in ((), (y,))
            or not model.are_independent(leaves(y), found - {y})
        ):
            continue
        law = model.law(y)
        kind = Kind.INTEGER if law and law.is_discrete else kind_of(y)
        held = simplifier.fresh(Symbol("y", kind=kind), product.term)
        if y in leaves(body := replaced(product.term, {y: held})):
            continue
        known = [
            replaced(fact, {y: held}) for fact in simplifier.facts if is_scalar_relation(fact) and leaves(fact) == {y}
        ]
        inner = simplifier.assuming(
            *(support(held, law) if law else ()), *(fact for fact in known if not is_random(fact))
        )
        result = simplifier.work.attempt(partial(inner.simplify, expectation(body)))
        if result is not None and not is_under_a_mean(held, result):
            return mean.of(substitute(result, {held: y}))
    return None
