"""The classical inequalities, each as a maker of its instances at the means that a claim mentions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement

from quicktions import Fraction

from verify.operators import ORDERS, conditions, is_complex, is_random, is_scalar, loose_shape, same_shape, zero_like
from verify.provers.algebra.facts import is_scalar_relation
from verify.provers.algebra.ratios import product as times
from verify.provers.orders import ascending, is_strict
from verify.provers.probability import convexity, tails
from verify.provers.probability.events import indicator
from verify.provers.probability.linearity import surely_exists
from verify.provers.probability.means import MEANS, Mean, expectation
from verify.provers.probability.model import Model
from verify.provers.probability.named import support
from verify.provers.probability.random_sources import is_family, leaves
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, TRUE, TWO, Apply, Bind, Number, Term, apply, children, mentions, op_of, subterms

MAX_ROOTS = 7


@dataclass
class Scene:
    """The means of a claim and its facts, as written and as simplified."""

    terms: list[Term]
    simplifier: Simplifier

    @cached_property
    def parts(self) -> list[Term]:
        """Only those that are sure to be evaluated, and so to be defined."""
        return [*dict.fromkeys(part for term in self.terms for part in _evaluated(term) if not is_complex(part))]

    @cached_property
    def means(self) -> list[tuple[Mean, Term]]:
        found: list[tuple[Mean, Term]] = []
        for part in self.parts:
            match part:
                case Apply("expectation" | "conditional", (body, *given)):
                    found.append((Mean(tuple(given)), body))
                case Bind("average", _, body):
                    found.append((Mean(binder=part), body))
        return found

    @cached_property
    def roots(self) -> dict[Mean, list[Term]]:
        """For each mean, the terms whose squares and products it averages."""
        found: dict[Mean, list[Term]] = {Mean(): []}
        for part in self.parts:
            if op_of(part) in ("variance", "covariance"):
                found[Mean()] += children(part)
        for mean, body in self.means:
            found.setdefault(mean, []).extend(
                root for root in (*_roots(body), *_square_root(body, self.simplifier)) if mean.varies(root)
            )
        found[Mean()] += [indicator(event) for event in self.events]
        real = {mean: [x for x in dict.fromkeys(roots) if not is_complex(x)] for mean, roots in found.items()}
        return {mean: roots[:MAX_ROOTS] for mean, roots in real.items() if not mean.binder}

    @cached_property
    def moments(self) -> list[tuple[Term, Term]]:
        """Each (X, p) such that the expectation of Xᵖ or |X|ᵖ occurs, with p > 0."""
        found = []
        for body in (body for mean, body in self.means if mean == Mean() and is_scalar(body)):
            base, power = children(body) if op_of(body) == "pow" else (body, ONE)
            if not is_random(power) and self.simplifier.signs(power) == {1}:
                found.append((children(base)[0] if op_of(base) == "abs" else base, self.simplifier.simplify(power)))
        return [(x, p) for x, p in dict.fromkeys(found) if not is_complex(x)]

    @cached_property
    def events(self) -> list[Term]:
        return [children(part)[0] for part in self.parts if op_of(part) == "probability"]


def _evaluated(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, Apply) and term.op != "cases":
        yield from (part for arg in dict.fromkeys(term.args) for part in _evaluated(arg))


def _roots(body: Term) -> Iterator[Term]:
    match body:
        case Apply("pow", (Apply("norm", (x, Number(2))) as length, Number(2))):
            yield from (x, length)
        case Apply("pow", (x, Number(k))) if k > 0 and k % 2 == 0:
            yield x if k == 2 else x ** (k / 2)
            yield from [apply("abs", x)] if k == 2 and op_of(x) != "abs" else []
        case Apply("inner", sides):
            yield from sides
        case Apply("mul", factors) if len(factors) == 2:
            yield from (x if loose_shape(x)[1] == ONE else apply("transpose", x) for x in factors)
        case _:
            yield body


def _square_root(body: Term, simplifier: Simplifier) -> Iterator[Term]:
    """Of a product of even powers and an exponential, as under a tilted law."""
    powers = simplifier.factors(body) if is_scalar(body) and mentions(body, "exp") else []
    if powers and all(op_of(base) == "exp" or k % 2 == 0 for base, k in powers):
        yield times(base ** Fraction(k, 2) for base, k in powers)


def _dot(x: Term, y: Term) -> Term:
    return x * y if is_scalar(x) else apply("inner", x, y)


def _centred(x: Term, y: Term, mean: Mean) -> Term:
    return mean.of(_dot(x, y)) - _dot(mean.of(x), mean.of(y))


def _variances(scene: Scene) -> Iterator[Term]:
    for mean, roots in scene.roots.items():
        for x in roots:
            yield apply("ge", _centred(x, x, mean), 0)
    vectors = [x for x in scene.roots[Mean()] if not is_scalar(x) and loose_shape(x)[1] == ONE and leaves(x) == {x}]
    pairs = [(x, y) for x, y in combinations(vectors, 2) if loose_shape(x) == loose_shape(y)]
    for x in (*vectors, *(x + y for x, y in pairs), *(x - y for x, y in pairs)):
        yield apply("loewner_ge", spread := apply("variance", x), zero_like(spread))
    for x in (x for x in scene.parts if leaves(x) == {x} and not is_family(x) and ONE not in loose_shape(x)):
        centred, turned = x - expectation(x), apply("transpose", x - expectation(x))
        for spread in (expectation(centred * turned), expectation(turned * centred)):
            yield apply("loewner_ge", spread, zero_like(spread))
    for mean, body in scene.means:
        if mean.given:
            residual = body - mean.of(body)
            yield apply("ge", expectation(_dot(residual, residual)), 0)
            yield apply("ge", _centred(mean.of(body), mean.of(body), Mean()), 0)


def _cauchy_schwarz(scene: Scene) -> Iterator[Term]:
    for mean, roots in scene.roots.items():
        for x, y in combinations(roots, 2):
            if same_shape(loose_shape(x), loose_shape(y)):
                yield apply("le", mean.of(_dot(x, y)) ** 2, mean.of(_dot(x, x)) * mean.of(_dot(y, y)))
                yield apply("le", _centred(x, y, mean) ** 2, _centred(x, x, mean) * _centred(y, y, mean))


def _lyapunov(scene: Scene) -> Iterator[Term]:
    orders: dict[Term, set[Fraction]] = {}
    for base, power in scene.moments:
        if k := scene.simplifier.number(power):
            orders.setdefault(scene.simplifier.simplify(apply("abs", base)), set()).add(k)
    for size, found in orders.items():
        moments = {k: expectation(size**k) for k in sorted(found)[:3]}
        for a, b in combinations(moments, 2):
            yield apply("le", moments[a] ** (b / a), moments[b])
        for a, b, c in combinations(moments, 3):
            yield apply("le", moments[b] ** (c - a), moments[a] ** (c - b) * moments[c] ** (b - a))


def _norm(x: Term, p: Term) -> Term:
    return expectation(apply("abs", x) ** p) ** (1 / p)


def _higher_pairs(scene: Scene) -> Iterator[tuple[Term, Term, Term, Term]]:
    """Two terms with the orders of their moments. The Cauchy-Schwarz inequality sees to the order 2."""
    simplifier = scene.simplifier
    higher = [(x, p) for x, p in scene.moments if p not in (ONE, TWO) and simplifier.signs(p - 1) <= {0, 1}]
    return ((*first, *second) for first, second in combinations(higher[:4], 2))


def _hoelder(scene: Scene) -> Iterator[Term]:
    for x, p, y, q in _higher_pairs(scene):
        if scene.simplifier.number(1 / p + 1 / q) == 1:
            for size in (expectation(apply("abs", x * y)), apply("abs", expectation(x * y))):
                yield apply("le", size, _norm(x, p) * _norm(y, q))


def _minkowski(scene: Scene) -> Iterator[Term]:
    for x, p, y, q in _higher_pairs(scene):
        for whole in (x + y, x - y) if p == q else ():
            if any(r == p and scene.simplifier.number(z - whole) == 0 for z, r in scene.moments):
                yield apply("le", _norm(whole, p), _norm(x, p) + _norm(y, p))


def _association(scene: Scene) -> Iterator[Term]:
    for part in scene.parts:
        if op_of(part) == "covariance" and all(map(is_scalar, children(part))):
            yield from convexity.association(part, scene.simplifier)


def _gram(scene: Scene) -> Iterator[Term]:
    variables = [x for part in scene.parts if op_of(part) == "covariance" for x in children(part) if is_scalar(x)]
    for triple in combinations([*dict.fromkeys(variables)][:4], 3):
        a, d, e, b, f, c = (apply("covariance", x, y) for x, y in combinations_with_replacement(triple, 2))
        yield apply("ge", a * b * c + 2 * d * e * f, a * f**2 + b * e**2 + c * d**2)


def _monotonicity(scene: Scene) -> Iterator[Term]:
    """The mean of what is surely not negative is not negative."""
    gaps = []
    model = Model.of(scene.simplifier)
    variables = (x for x in scene.parts if leaves(x) == {x} and not is_family(x) and is_scalar(x))
    supports = [fact for x in variables if (law := model.law(x)) for fact in support(x, law)]
    for fact in (*scene.simplifier.facts, *supports):
        if is_scalar_relation(fact) and is_random(fact) and op_of(fact) in ORDERS:
            low, high = ascending(fact)
            yield apply("lt" if is_strict(fact) else "le", expectation(low), expectation(high))
            gaps.append(high - low)
            if op_of(low) in ("abs", "norm"):
                yield apply("le", expectation(low**2), expectation(high**2))
            if op_of(low) == "abs":
                gaps += [high - children(low)[0], high + children(low)[0]]
    for pair in combinations(gaps[:5], 2):
        yield apply("ge", expectation(times(pair)), 0)
    for gap in gaps[:5]:
        yield apply("ge", expectation(gap), 0)
    for mean, body in scene.means:
        if op_of(body) in ("max", "min"):
            yield from (
                apply("ge" if op_of(body) == "max" else "le", mean.of(body), mean.of(x)) for x in children(body)
            )


def _each_mean(instances: Callable[[Mean, Term, Simplifier], Iterator[Term]]) -> Callable[[Scene], Iterator[Term]]:
    return lambda scene: (fact for mean, body in scene.means for fact in instances(mean, body, scene.simplifier))


def _each_event(instances: Callable[[Term, Simplifier], Iterator[Term]]) -> Callable[[Scene], Iterator[Term]]:
    return lambda scene: (fact for event in scene.events for fact in instances(event, scene.simplifier))


LEMMAS: Mapping[str, Callable[[Scene], Iterator[Term]]] = {
    "a variance is not negative": _variances,
    "the monotonicity of expectation": _monotonicity,
    "Jensen's inequality": _each_mean(convexity.jensen),
    "the bound on the maximum of normal variables": _each_mean(tails.maximal),
    "Lyapunov's inequality": _lyapunov,
    "Hölder's inequality for expectations": _hoelder,
    "Minkowski's inequality": _minkowski,
    "Chebyshev's association inequality": _association,
    "the Paley-Zygmund inequality": _each_event(tails.paley_zygmund),
    "Markov's inequality": _each_event(tails.markov),
    "Chebyshev's inequality": _each_event(tails.chebyshev),
    "Cantelli's inequality": _each_event(tails.bounded_by(tails.cantelli)),
    "the Gaussian tail bound": _each_event(tails.bounded_by(tails.gaussian)),
    "the Chernoff bounds for counts": _each_event(tails.bounded_by(tails.chernoff)),
    "Hoeffding's inequality": _each_event(tails.bounded_by(tails.hoeffding)),
    "Hoeffding's lemma": _each_mean(tails.hoeffdings_lemma),
    "the union bound": _each_event(tails.union),
    "the Cauchy-Schwarz inequality for expectations": _cauchy_schwarz,
    "a covariance matrix has no negative minor": _gram,
}


@dataclass(frozen=True)
class Instance:
    lemma: str
    fact: Term
    new_means: int  # how many it brings in that the claim and the facts do not have


def instances(claim: Term, simplifier: Simplifier) -> list[Instance]:
    """Those that are defined and not trivial, the most relevant first."""
    written = [claim, *(fact for fact in simplifier.facts if op_of(fact) in (*ORDERS, "eq"))]
    simple = [simplifier.simplify(side) for term in written for side in children(term)]
    scene, known = Scene([*written, *simple], simplifier), set().union(*map(_means_in, simple))
    found: dict[Term, Instance] = {}
    for name, lemma in LEMMAS.items():
        for fact in lemma(scene):
            if _is_defined(fact, scene) and (form := simplifier.simplify(fact)) != TRUE:
                found.setdefault(form, Instance(name, fact, len(_means_in(form) - known)))
    return sorted(found.values(), key=lambda instance: instance.new_means)


def _means_in(term: Term) -> set[Term]:
    return {part for part in subterms(term) if op_of(part) in MEANS}


def _is_defined(fact: Term, scene: Scene) -> bool:
    exist = (part in scene.parts or surely_exists(part, scene.simplifier) for part in subterms(fact))
    return all(exist) and all(map(scene.simplifier.holds, conditions(fact)))
