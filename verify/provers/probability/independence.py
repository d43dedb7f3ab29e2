"""The mean of a product of independent factors, and of copies whose indices may or may not coincide."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import factorial, prod

from verify.operators import conditions, is_random, is_scalar
from verify.provers.algebra.polynomials import rank
from verify.provers.algebra.ratios import product as times
from verify.provers.algebra.ratios import total
from verify.provers.probability.contraction_diagrams import Diagram, Place, Role
from verify.provers.probability.events import comparison, indicator
from verify.provers.probability.means import Mean, Power, Product, expectation, is_finite
from verify.provers.probability.model import Model
from verify.provers.probability.random_sources import (
    Leaves,
    all_leaves,
    family_of,
    indices_of,
    is_family,
    is_function_of,
    leaves,
    replaced,
)
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, TRUE, Apply, Bind, Term, apply, bind, children, mentions, op_of, substitute, subterms

MAX_COPIES = 6

Partition = tuple[tuple[int, ...], ...]


def factorised(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Factors that are independent of all the others, and of what is given, are averaged on their own."""
    model, known = Model.of(simplifier), all_leaves(mean.given)
    if known and model.are_independent(product.leaves, known):
        return expectation(product.term)
    if len(product.leaves) < 2:
        return None
    diagram = Diagram.of(product, simplifier)
    units: dict[Place | Power, Leaves] = {place: leaves(diagram[place]) for place in diagram.places(mean)}
    units |= {power: leaves(power[0]) for power in diagram.scalars}
    constants = all_leaves(x for strand in diagram.strands for x in strand.word if not mean.varies(x))
    for group in _groups(units, model):
        ours = frozenset().union(*(units[unit] for unit in group))
        theirs = frozenset().union(known, constants, *(units[unit] for unit in units if unit not in group))
        if len(group) < len(units) and model.are_independent(ours, theirs) and (rest := _apart(diagram, group, mean)):
            return mean.of(rest)
    return None


def _groups(units: dict[Place | Power, Leaves], model: Model) -> list[list[Place | Power]]:
    """The least sets of factors that could be independent of the rest."""
    groups: list[list[Place | Power]] = []
    for unit, own in units.items():
        tied = [group for group in groups if not all(model.are_independent(own, units[other]) for other in group)]
        groups = [group for group in groups if group not in tied] + [[*(x for group in tied for x in group), unit]]
    return groups


def _apart(diagram: Diagram, group: Sequence[Place | Power], mean: Mean) -> Term | None:
    scalars = [power for power in diagram.scalars if power in group]
    places = [place for place in diagram.places(mean) if place in group]
    if places and (found := diagram.averaged(places, scalars, Mean())):
        return found.term
    touched = {s for s, _ in places}
    if any(is_random(x) and (s, k) not in places for s in touched for k, x in enumerate(diagram.strands[s].word)):
        return None
    ours = Diagram(tuple(scalars), tuple(strand for s, strand in enumerate(diagram.strands) if s in touched))
    theirs = Diagram(
        tuple(power for power in diagram.scalars if power not in scalars),
        tuple(strand for s, strand in enumerate(diagram.strands) if s not in touched),
    )
    if any(strand.role is Role.RIGHT for strand in ours.strands):
        return theirs.term * expectation(ours.term)
    return expectation(ours.term) * theirs.term


def _partitions(count: int) -> Iterator[Partition]:
    if count == 0:
        yield ()
        return
    for blocks in _partitions(count - 1):
        yield (*blocks, (count - 1,))
        yield from ((*blocks[:k], (*block, count - 1), *blocks[k + 1 :]) for k, block in enumerate(blocks))


def _moebius(fine: Partition, coarse: Partition) -> int:
    """Of the lattice of partitions, and 0 unless the first refines the second."""
    counts = [sum(set(part) <= set(block) for part in fine) for block in coarse]
    return prod((-1) ** (k - 1) * factorial(k - 1) for k in counts) if sum(counts) == len(fine) else 0


def by_patterns(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """The mean depends on the indices of independent copies only through which of them are equal.

    Inclusion and exclusion over the patterns of equality leaves only products of Kronecker deltas, which sums absorb.
    """
    model, found = Model.of(simplifier), product.leaves
    if mean.given or not model.may_coincide(found) or not is_function_of(product.term, found):
        return None
    indices = sorted({indices_of(leaf) for leaf in found} - {()}, key=lambda index: [*map(rank, index)])
    families = {family_of(leaf) for leaf in found}
    if len(indices) > MAX_COPIES or len({len(index) for index in indices}) > 1:
        return None
    if not model.sample(frozenset(families)) or not all(map(indices_of, found)):
        return _by_pairs(product, indices, simplifier)
    patterns = list(_partitions(len(indices)))
    simplifier.spend(len(patterns) ** 2 // 8)

    def mean_at(pattern: Partition) -> Term:
        numbers = {indices[k]: number for number, block in enumerate(pattern, 1) for k in block}
        members = {x: apply("member", family_of(x), *[numbers[indices_of(x)]] * len(indices[0])) for x in found}
        return simplifier.simplify(expectation(replaced(product.term, members)))

    means = {pattern: mean_at(pattern) for pattern in patterns}
    return total(
        times(_delta(indices[block[0]], indices[k]) for block in coarse for k in block[1:])
        * simplifier.simplify(total(weight * means[fine] for fine in patterns if (weight := _moebius(fine, coarse))))
        for coarse in patterns
    )


def _delta(first: Sequence[Term], second: Sequence[Term]) -> Term:
    return times(apply("indicator", apply("eq", i, j)) for i, j in zip(first, second, strict=True))


def _by_pairs(product: Product, indices: Sequence[tuple[Term, ...]], simplifier: Simplifier) -> Term | None:
    """Two indices, about which the facts say something if they differ."""
    if (
        len(indices) != 2
        or len(indices[0]) != 1
        or not (Model.of(simplifier).has_universals or _has_sample(simplifier))
    ):
        return None
    ((i,), (j,)), whole = indices, expectation(product.term)
    apart = simplifier.assuming(apply("ne", i, j)).simplify(whole)
    is_progress = not any(
        op_of(x) == "expectation" and leaves(children(x)[0]) == product.leaves for x in subterms(apart)
    )
    if not is_progress or any(simplifier.simplify(condition) != TRUE for condition in conditions(apart)):
        return None
    members = {x: apply("member", family_of(x), i) for x in product.leaves if indices_of(x) == (j,)}
    return apart + _delta([i], [j]) * (expectation(replaced(product.term, members)) - apart)


def _has_sample(simplifier: Simplifier) -> bool:
    return any(op_of(fact) in ("iid", "mutual") for fact in simplifier.facts)


def by_instances(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Equations for every pair of indices, such as that two members are uncorrelated."""
    found = Model.of(simplifier).instances(product.leaves) if len(product.leaves) > 1 else []
    new = [fact for fact in found if op_of(fact) == "eq" and not is_random(fact) and fact not in simplifier.facts]
    return simplifier.assuming(*new).simplify(mean.of(product.term)) if new else None


def relabelled(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """One copy stands for its model, and several for the first few of their sample."""
    model, found = Model.of(simplifier), sorted(product.leaves, key=rank)
    if mean.given or not is_function_of(product.term, found) or model.may_coincide(product.leaves):
        return None
    if len(found) == 1 and op_of(law := model.written_law(found[0]) or found[0]) == "law_of":
        original = children(law)[0]
        is_final = op_of(own := model.written_law(original) or original) != "law_of" or own == law
        if is_final and found[0] != original and not is_family(found[0]) and not is_family(original):
            return expectation(replaced(product.term, {found[0]: original}))
    if not (sample := model.sample(product.leaves)) or any(map(is_family, found)) or len(found) > 3:
        return None
    if is_family(first := sample[1]):
        if not (arity := next((len(indices_of(x)) for x in found if family_of(x) == first), 0)):
            return None
        copies = [apply("member", first, *[k + 1] * arity) for k in range(len(found))]
    elif len(copies := list(sample[1 : 1 + len(found)])) < len(found) or any(map(is_family, copies)):
        return None
    ways = (replaced(product.term, dict(zip(order, copies, strict=True))) for order in permutations(found))
    return expectation(min(map(simplifier.simplify, ways), key=rank))


def over_copies(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """The mean of a product over independent copies is the product of their means."""
    if not mentions(product.term, "sum", "product", "maximum"):
        return None
    if len(product.parts) == 1 and product.powers and op_of(event := product.term) == "indicator" and comparison(event):
        # Some copy is large unless all are small.
        opposite = simplifier.simplify(indicator(apply("not", *children(event))))
        if _as_product(opposite, 1, simplifier) and (found := over_copies(Product(((opposite, 1),)), mean, simplifier)):
            return 1 - found
    binders = [_as_product(base, k, simplifier) for base, k in product.powers]
    if mean.given or product.word or not all(binders) or len({binder.args for binder in binders if binder}) != 1:
        return None
    first = binders[0]
    assert first is not None
    index = simplifier.fresh(first.variable, product.term)
    body = times(substitute(binder.body, {binder.variable: index}) for binder in binders if binder)
    members = leaves(body)
    if any(map(is_random, first.args)) or any(indices_of(leaf) != (index,) for leaf in members):
        return None
    model = Model.of(simplifier)
    are_apart = model.sample(members) or model.are_mutual(members, first.args)
    return bind("product", index, expectation(body), *first.args) if are_apart else None


def _as_product(base: Term, power: int, simplifier: Simplifier) -> Bind | None:
    match base:
        case Bind("product", index, body, limits) if is_finite(base) and is_scalar(body):
            return Bind("product", index, body**power, limits)
        case Apply("exp", (exponent,)):
            match simplifier.summands(exponent, is_random):
                case [(rate, Bind("sum") as series)] if is_finite(series):
                    index = simplifier.fresh(series.variable, base)
                    body = substitute(series.body, {series.variable: index})
                    return Bind("product", index, apply("exp", power * rate * body), series.args)
        case Apply("indicator") if power > 0 and (found := comparison(base)) and found[0] in ("lt", "le"):
            order, gap = found
            match [part for part in simplifier.summands(gap, is_random) if part[1] != ONE]:
                case [(rate, Bind("maximum") as top)] if is_finite(top) and simplifier.signs(rate) == {-1}:
                    index = simplifier.fresh(top.variable, base)
                    each = simplifier.simplify(gap - rate * top) + rate * substitute(top.body, {top.variable: index})
                    return Bind("product", index, indicator(apply(order, 0, each)), top.args)
    return None
