"""A linear relation between entropies, as a sum of Shannon's inequalities and of what is given."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations

from quicktions import Fraction

from verify.evidence.proof import Proof
from verify.provers.algebra.polynomials import rank
from verify.provers.probability.means import is_measurable
from verify.provers.probability.model import Model
from verify.provers.probability.random_sources import all_leaves
from verify.provers.programmes import Linear, multipliers
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import outer_parts, replaced
from verify.terms import ZERO, Symbol, Term, mentions, subterms

_MOST_VARIABLES = 6
_WAYS = {"eq": (1, -1), "ge": (1,), "le": (-1,)}
Variables = frozenset[Term]


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    facts = [fact for fact in simplifier.facts if fact.op in _WAYS and mentions(fact, "entropy")]
    entropies = (part for term in (claim, *facts) for part in subterms(term) if part.op == "entropy")
    variables = sorted({one for part in entropies for one in part.children}, key=rank)
    if claim.op not in _WAYS or len(variables) > _MOST_VARIABLES or (gap := _gap(claim, simplifier)) is None:
        return None
    known = [
        *_elemental(variables),
        *(_scaled(one, way) for one in _vanishing(variables, simplifier) for way in (1, -1)),
    ]
    known += [_scaled(form, way) for fact in facts if (form := _gap(fact, simplifier)) for way in _WAYS[fact.op]]
    if all(not gap or multipliers(_scaled(gap, way), known) is not None for way in _WAYS[claim.op]):
        lemma = "Shannon's inequalities"
        return Proof("", "It is a sum of Shannon's inequalities: no information is negative.", lemmas=(lemma,))
    return None


def _gap(relation: Term, simplifier: Simplifier) -> Linear | None:
    """The left side less the right, up to a positive factor, if it is a sum of entropies with rational weights."""
    gap = relation.children[0] - relation.children[1]
    entropies = dict.fromkeys(part for part in outer_parts(gap) if part.op == "entropy")
    names = {part: simplifier.fresh(Symbol(rf"\#h{k}"), gap) for k, part in enumerate(entropies)}
    sets: dict[Term, Variables] = {name: frozenset(part.children) for part, name in names.items()}
    parts = [one for one in simplifier.summands(replaced(gap, names), sets.__contains__) if one[0] != ZERO]
    if not parts or any(rest not in sets for _, rest in parts) or len(signs := simplifier.signs(parts[0][0])) != 1:
        return None if parts else {}
    weights = [simplifier.number(weight / parts[0][0] * min(signs)) for weight, _ in parts]
    return (
        None
        if None in weights
        else _total((sets[rest], weight or 0) for (_, rest), weight in zip(parts, weights, strict=True))
    )


def _total(parts: Iterable[tuple[Variables, Fraction | int]]) -> Linear:
    form: defaultdict[Hashable, Fraction] = defaultdict(Fraction)
    for variables, weight in parts:
        form[variables] += weight
    return {variables: weight for variables, weight in form.items() if variables and weight}


def _scaled(form: Linear, way: int) -> Linear:
    return {key: way * weight for key, weight in form.items()}


def _information(first: Variables, second: Variables, given: Variables = frozenset()) -> Linear:
    return _total([(first | given, 1), (second | given, 1), (first | second | given, -1), (given, -1)])


def _subsets(variables: Sequence[Term]) -> Iterator[Variables]:
    return (frozenset(some) for count in range(len(variables) + 1) for some in combinations(variables, count))


def _elemental(variables: Sequence[Term]) -> Iterator[Linear]:
    for x, y in combinations(variables, 2):
        rest = [one for one in variables if one not in (x, y)]
        yield from (_information(frozenset({x}), frozenset({y}), given) for given in _subsets(rest))
    yield from (_information(frozenset({x}), frozenset({x}), frozenset(variables) - {x}) for x in variables)


def _vanishing(variables: Sequence[Term], simplifier: Simplifier) -> Iterator[Linear]:
    """A variable tells nothing new beside those that it is a function of, and nothing of independent ones."""
    model, subsets = Model.of(simplifier), [some for some in _subsets(variables) if some]
    for x in variables:
        for given in (some for some in subsets if x not in some and _is_fixed(x, some)):
            yield _information(frozenset({x}), frozenset({x}), given)
    for first, second in (
        combinations(subsets, 2) if any(mentions(f, "independent", "iid") for f in simplifier.facts) else ()
    ):
        if first.isdisjoint(second) and model.are_independent(all_leaves(first), all_leaves(second)):
            yield _information(first, second)


def _is_fixed(x: Term, given: Variables) -> bool:
    """Also X, given X + Y and Y."""
    sums = (
        [(part.children[0] if part.op == "neg" else part) for part in one.children] for one in given if one.op == "add"
    )
    known = (*given,)
    return is_measurable(x, known) or any(
        parts.count(x) == 1 and all(is_measurable(part, known) for part in parts if part != x) for parts in sums
    )
