"""The tower rule, in both directions, and what symmetry says of one copy beside their sum."""

from verify.operators import is_random, is_scalar
from verify.provers.algebra.polynomials import rank
from verify.provers.algebra.ratios import total
from verify.provers.algebra.scopes import within
from verify.provers.probability.contraction_diagrams import Diagram, transposed
from verify.provers.probability.means import Mean, Product, is_finite, is_measurable
from verify.provers.probability.model import Model
from verify.provers.probability.random_sources import (
    all_leaves,
    components,
    family_of,
    indices_of,
    is_family,
    is_function_of,
    leaves,
    replaced,
)
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, TRUE, Bind, Kind, Symbol, Term, apply, bind, children, mentions, op_of, subterms


def information(given: tuple[Term, ...], simplifier: Simplifier) -> tuple[Term, ...]:
    """A canonical list of terms that tell as much as these do."""
    parts = {_unscaled(part, simplifier) for y in given for part in components(y) if is_random(part)}
    kept = sorted(parts, key=rank)
    for part in reversed(kept.copy()):
        if is_measurable(part, tuple(other for other in kept if other != part)):
            kept.remove(part)
    return tuple(kept)


def _unscaled(term: Term, simplifier: Simplifier) -> Term:
    if not is_scalar(term) or not children(term):
        return term
    varying = [(c, rest) for c, rest in simplifier.summands(term, is_random) if rest != ONE]
    if not varying or not simplifier.is_nonzero(varying[0][0]):
        return term
    return simplifier.simplify(total(c * rest for c, rest in varying) / varying[0][0])


def by_tower(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Beside factors that its condition fixes, a conditional expectation is as good as its body.

    Where the fixed factors hold one on the same condition, the rule runs the other way, so that E[X E[X | Y]] and
    E[E[X | Y]²] have one form.
    """
    if not mentions(product.term, "conditional"):
        return None
    diagram = Diagram.of(product, simplifier)
    units = [*(base for base, _ in diagram.scalars), *(diagram[place] for place in diagram.places(mean))]
    inner = [part for unit in units for part in subterms(unit) if op_of(part) == "conditional"]
    for given in dict.fromkeys(children(part)[1:] for part in inner):
        if given == mean.given or not all(is_measurable(y, given) for y in mean.given):
            continue
        fixed = [unit for unit in units if is_measurable(unit, given)]
        holders = [unit for unit in fixed if mentions(unit, "conditional")]
        if holders and len(fixed) < len(units):
            return mean.of(apply("conditional", product.term, *given))
        if len(holders) == 1 and (holders[0], 1) in (
            *diagram.scalars,
            *((diagram[p], 1) for p in diagram.places(mean)),
        ):
            atom = transposed(holders[0]) if op_of(holders[0]) == "transpose" else holders[0]
            if op_of(atom) == "conditional" and children(atom)[1:] == given:
                return mean.of(replaced(product.term, {atom: children(atom)[0]}))
    return None


def by_known_conditions(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Condition first on what the facts condition on, if they then settle the inner mean."""
    for written in Model.of(simplifier).conditions:
        given = information(tuple(map(simplifier.simplify, written)), simplifier)
        if given and given != mean.given and all(is_measurable(y, given) for y in mean.given):
            inner = simplifier.simplify(apply("conditional", product.term, *given))
            if not mentions(inner, "conditional") and not is_measurable(product.term, given):
                return mean.of(inner)
    return None


def _symmetric_parts(terms: list[Term], family: Term) -> list[Bind]:
    """The sums and extremes in the terms that treat a range of members alike."""
    found = []
    for part in (part for term in terms for part in subterms(term)):
        if isinstance(part, Bind) and part.op in ("sum", "product", "maximum", "minimum") and is_finite(part):
            member = apply("member", family, part.variable)
            others = replaced(part.body, {member: ONE})
            if leaves(part.body) == {member} and part.variable not in others.free and not all_leaves(part.args):
                found.append(part)
    return found


def symmetric_range(terms: list[Term], family: Term, simplifier: Simplifier) -> tuple[Term, ...] | None:
    """The range of independent copies that the terms are symmetric functions of, if they are."""
    parts = _symmetric_parts(terms, family)
    is_sample = Model.of(simplifier).sample(frozenset({family}))
    if is_sample and len({part.args for part in parts}) == 1 and all(is_function_of(term, parts) for term in terms):
        return parts[0].args
    return None


def by_symmetry(product: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Beside symmetric functions of independent copies, one copy is as good as their average."""
    for x in (base for base, k in product.powers if k == 1 and leaves(base) == {base}):
        rest = product.without(x)
        if found := _among_many(x, rest, mean, simplifier) or _among_few(x, rest, mean, simplifier):
            simplifier.uses("independent copies are exchangeable")
            return found
    return None


def _among_many(x: Term, rest: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    others, family = [*rest.parts, *mean.given], family_of(x)
    if len(indices_of(x)) != 1 or (not mean.given and is_polynomial_in_sums(rest)):
        return None
    if not (limits := symmetric_range(others, family, simplifier)):
        return None
    if any(simplifier.simplify(need) != TRUE for need in within(indices_of(x)[0], limits[0], limits[1])):
        return None
    index = simplifier.fresh(Symbol("i", kind=Kind.INTEGER), x, *others)
    return mean.of(bind("sum", index, apply("member", family, index), *limits) * rest.term) / (
        limits[1] - limits[0] + 1
    )


def is_polynomial_in_sums(product: Product) -> bool:
    return all(op_of(base) == "sum" and k > 0 for base, k in product.powers)


def _among_few(x: Term, rest: Product, mean: Mean, simplifier: Simplifier) -> Term | None:
    """Where the sum of the copies is given, or cancels."""
    others, model = [rest.term, *mean.given], Model.of(simplifier)
    copies = all_leaves(others)
    if x not in copies or len(copies) < 2 or any(map(is_family, copies)) or not model.sample(copies):
        return None
    whole = simplifier.simplify(total(sorted(copies, key=rank)))
    if (whole not in mean.given and (whole, -1) not in rest.powers) or model.may_coincide(copies):
        return None
    swaps = (replaced(term, {x: y, y: x}) - term for y in copies for term in others)
    if all(is_function_of(term, copies) for term in others) and all(map(simplifier.is_zero, swaps)):
        return (
            mean.of(whole * rest.term) / len(copies)
            if whole not in mean.given
            else whole * mean.of(rest.term) / len(copies)
        )
    return None
