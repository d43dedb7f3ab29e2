"""Bounds on the probability that a random scalar passes a threshold."""

from collections.abc import Callable, Iterator

from verify.evaluate.probability.laws import Binomial, Normal, Poisson
from verify.operators import is_complex, is_random
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.ratios import total
from verify.provers.orders import ascending
from verify.provers.probability.convexity import bounds
from verify.provers.probability.derived import law_of
from verify.provers.probability.linearity import surely_exists
from verify.provers.probability.means import Mean, expectation, has_fixed_range
from verify.provers.probability.model import Model
from verify.provers.probability.random_sources import all_leaves, indices_of, is_family, leaves
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, ZERO, Apply, Bind, Symbol, Term, apply, bind, children, op_of

Bound = Callable[[Term, Term, Simplifier], Term | None]  # of P(X − E X ≥ d), given X and d ≥ 0


def _threshold(event: Term) -> tuple[Term, Term] | None:
    """(X, t) such that the event is X ≥ t or X > t."""
    if not is_scalar_relation(event) or op_of(event) in ("eq", "ne") or any(map(is_complex, children(event))):
        return None
    low, high = ascending(event)
    return (high, low) if not is_random(low) else (-low, -high) if not is_random(high) else (high - low, ZERO)


def _tails(event: Term) -> Iterator[tuple[Term, tuple[Term, Term]]]:
    """The probability of the event, and that of its opposite, each with its threshold."""
    if found := _threshold(event):
        x, t = found
        chance = apply("probability", event)
        yield chance, found
        yield 1 - chance, (children(x)[0] if op_of(x) == "neg" else -x, -t)


def markov(event: Term, simplifier: Simplifier) -> Iterator[Term]:
    for chance, (x, t) in _tails(event):
        if simplifier.signs(t) <= {0, 1} and simplifier.holds(apply("ge", x, 0)):
            yield apply("le", t * chance, expectation(x))


def chebyshev(event: Term, simplifier: Simplifier) -> Iterator[Term]:
    for chance, (x, t) in _tails(event):
        if op_of(x) in ("abs", "norm") and simplifier.holds(apply("ge", t, 0)):
            yield apply("le", t**2 * chance, expectation(x**2))


def paley_zygmund(event: Term, simplifier: Simplifier) -> Iterator[Term]:
    for chance, (x, t) in _tails(event):
        is_between = simplifier.signs(t) <= {0, 1} and surely_exists(expectation(x), simplifier)
        if is_between and simplifier.signs(expectation(x) - t) <= {0, 1}:
            yield apply("ge", chance * expectation(x**2), (expectation(x) - t) ** 2)


def bounded_by(bound: Bound) -> Callable[[Term, Simplifier], Iterator[Term]]:
    """An absolute value passes a threshold on one side or the other."""

    def instances(event: Term, simplifier: Simplifier) -> Iterator[Term]:
        for chance, (x, t) in _tails(event):
            sides = (children(x)[0], -children(x)[0]) if op_of(x) == "abs" else (x,)
            found = []
            for side in map(simplifier.simplify, sides):
                if is_random(side) and surely_exists(expectation(side), simplifier):
                    excess = simplifier.simplify(t - expectation(side))
                    found += [bound(side, excess, simplifier)] if simplifier.holds(apply("ge", excess, 0)) else []
            if len(limits := [limit for limit in found if limit]) == len(sides):
                yield apply("le", chance, total(limits))

    return instances


def cantelli(x: Term, d: Term, simplifier: Simplifier) -> Term | None:
    spread = apply("variance", x)
    return spread / (apply("abs", spread) + d**2) if simplifier.is_nonzero(d) else None


def gaussian(x: Term, d: Term, simplifier: Simplifier) -> Term | None:
    if isinstance(law := law_of(x, simplifier), Normal) and simplifier.is_nonzero(law.variance):
        return apply("exp", -(d**2) / (2 * law.variance)) / 2
    return None


def chernoff(x: Term, d: Term, simplifier: Simplifier) -> Term | None:
    """For a count of independent events, relative to its mean."""
    match [part for part in simplifier.summands(x, is_random) if part[1] != ONE]:
        case [(rate, count)] if isinstance(law := law_of(count, simplifier), Binomial | Poisson):
            mean, signs = law.moment(1), simplifier.signs(rate)
            if signs in ({1}, {-1}) and simplifier.is_nonzero(mean):
                excess = d / apply("abs", rate)
                return apply("exp", -(excess**2) / (2 * mean + (excess if signs == {1} else 0)))
    return None


def hoeffding(x: Term, d: Term, simplifier: Simplifier) -> Term | None:
    spread = _squared_widths(x, simplifier)
    return apply("exp", -2 * d**2 / spread) if spread and simplifier.is_nonzero(spread) else None


def hoeffdings_lemma(mean: Mean, body: Term, simplifier: Simplifier) -> Iterator[Term]:
    if mean == Mean() and op_of(body) == "exp":
        x = simplifier.simplify(children(body)[0])
        if spread := _squared_widths(x, simplifier):
            yield apply("le", expectation(body), apply("exp", expectation(x) + spread / 8))


def _squared_widths(x: Term, simplifier: Simplifier) -> Term | None:
    """Σ (bᵢ − aᵢ)², if x is a sum of independent terms that lie in intervals [aᵢ, bᵢ]."""
    parts = [(c, rest) for c, rest in simplifier.summands(x, is_random) if rest != ONE]
    model, found = Model.of(simplifier), []
    for k, (c, rest) in enumerate(parts):
        if not model.are_independent(leaves(rest), all_leaves(other for _, other in parts[:k])):
            return None
        if (own := _squared_width(rest, simplifier)) is None:
            return None
        found.append(c**2 * own)
    return total(found)


def _squared_width(x: Term, simplifier: Simplifier) -> Term | None:
    model = Model.of(simplifier)
    if isinstance(x, Bind) and x.op == "sum" and has_fixed_range(x):
        members = leaves(x.body)
        if all(indices_of(leaf) == (x.variable,) for leaf in members) and model.sample(members):
            each = _squared_widths(x.body, simplifier.inside(x))
            return each and bind("sum", x.variable, each, *x.args)
        return None
    if leaves(x) == {x} and not is_family(x):
        if isinstance(law := model.law(x), Binomial):
            return law.n  # type: ignore[no-any-return]
        if law and None not in (ends := law.support()):
            return (ends[1] - ends[0]) ** 2  # type: ignore[no-any-return,operator]
        original = children(written)[0] if op_of(written := model.written_law(x) or x) == "law_of" else x
        if original != x and not indices_of(original) and (found := _squared_width(original, simplifier)):
            return found
    u = simplifier.fresh(Symbol("u"), x)
    limits = bounds(x, u, simplifier.assuming(*model.instances(leaves(x))))
    lows, highs = [low for low, _, high in limits if high == u], [high for low, _, high in limits if low == u]
    return (highs[-1] - lows[-1]) ** 2 if lows and highs else None


def union(event: Term, simplifier: Simplifier) -> Iterator[Term]:
    match _threshold(event):
        case (Bind("maximum", index, body, limits) as top, t) if has_fixed_range(top) and index not in t.free:
            each = Apply(op_of(event), tuple(body if side == top else side for side in children(event)))
            yield apply("le", apply("probability", event), bind("sum", index, apply("probability", each), *limits))


def maximal(mean: Mean, body: Term, simplifier: Simplifier) -> Iterator[Term]:
    """The mean of the greatest of n variables with one normal law is at most μ + σ√(2 log n)."""
    if mean != Mean() or not isinstance(body, Bind) or body.op != "maximum" or not has_fixed_range(body):
        return
    inner, count = simplifier.inside(body), body.args[1] - body.args[0] + 1
    is_absolute = op_of(body.body) == "abs"
    law = law_of(inner.simplify(children(body.body)[0] if is_absolute else body.body), inner)
    if isinstance(law, Normal) and not any(body.variable in parameter.free for parameter in law.parameters):
        centre, sides = (apply("abs", law.mean), 2) if is_absolute else (law.mean, 1)
        yield apply(
            "le",
            expectation(body),
            centre + apply("sqrt", law.variance) * apply("sqrt", 2 * apply("log", sides * count)),
        )
