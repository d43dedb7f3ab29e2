"""What the facts say of the random variables: their laws, and which are independent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from verify.evaluate.probability.laws import Law, named_law, on_terms
from verify.operators import is_random, is_scalar
from verify.provers.algebra.polynomials import rank
from verify.provers.algebra.scopes import within
from verify.provers.probability.random_sources import Leaves, components, family_of, indices_of, is_family, leaves
from verify.provers.simplifier import Simplifier
from verify.terms import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    Apply,
    Bind,
    Kind,
    Term,
    apply,
    children,
    op_of,
    substitute,
    subterms,
)

MAX_INDICES = 4


class Model:
    def __init__(self, simplifier: Simplifier) -> None:
        self._simplifier = simplifier
        self._plain = [
            fact for fact in simplifier.facts if op_of(fact) in ("distributed", "iid", "independent", "mutual")
        ]
        self._universals = [fact for fact in simplifier.facts if op_of(fact) == "forall" and _is_about_chance(fact)]
        self._instances: dict[tuple[Term, ...], list[Term]] = {}
        conditionals = (part for fact in simplifier.facts for part in subterms(fact) if op_of(part) == "conditional")
        self.conditions = [*dict.fromkeys(children(part)[1:] for part in conditionals)]

    @staticmethod
    def of(simplifier: Simplifier) -> Model:
        if not isinstance(model := simplifier.memo.get(Model), Model):
            model = simplifier.memo[Model] = Model(simplifier)
        return model

    def instances(self, among: Iterable[Term]) -> list[Term]:
        """What the facts for every index say at the indices of these leaves."""
        indices = tuple(sorted({index for leaf in among for index in indices_of(leaf)}, key=rank)[:MAX_INDICES])
        if indices not in self._instances:
            self._instances[indices] = []  # checking a range may lead back here
            self._instances[indices] = [part for fact in self._universals for part in self._at(fact, indices)]
        return self._instances[indices]

    def _at(self, fact: Term, indices: Sequence[Term]) -> Iterator[Term]:
        simplifier = self._simplifier
        match fact:
            case Bind("forall", variable, body, limits):
                for index in indices:
                    needs = within(index, limits[0], limits[1]) if limits else _of_kind(index, variable.kind)
                    if simplifier.is_integer(index) and all(simplifier.simplify(need) == TRUE for need in needs):
                        yield from self._at(substitute(body, {variable: index}), indices)
            case Apply("and", parts):
                yield from (each for part in parts for each in self._at(part, indices))
            case Apply("implies", (condition, consequence)) if not is_random(condition):
                yield from self._at(consequence, indices) if simplifier.simplify(condition) == TRUE else ()
            case _:
                yield fact

    def _facts(self, op: str, among: Iterable[Term]) -> list[tuple[Term, ...]]:
        stated = (fact for fact in (*self._plain, *self.instances(among)) if op_of(fact) == op)
        stated = (fact for fact in stated if not _has_random_parameter(fact))
        return [tuple(map(self._with_simple_indices, children(fact))) for fact in stated]

    def _with_simple_indices(self, term: Term) -> Term:
        return (
            apply("member", family_of(term), *map(self._simplifier.simplify, indices_of(term)))
            if indices_of(term)
            else term
        )

    def sample(self, among: Leaves) -> tuple[Term, ...] | None:
        """The law and the variables of one `iid` fact that covers all the leaves."""
        return next((fact for fact in self._facts("iid", among) if _are_among(among, fact[1:])), None)

    def written_law(self, leaf: Term) -> Term | None:
        """For a family, the law that all its members have. It may be a `law_of`, if no named one is known."""
        own = [law for x, law in self._facts("distributed", [leaf]) if x == leaf]
        own += [law for law, *variables in self._facts("iid", [leaf]) if _are_among([leaf], variables)]
        own += [
            _marginal(law, components(x).index(leaf))
            for x, law in self._facts("distributed", [leaf])
            if op_of(law) == "normal_law" and x != leaf and leaf in components(x) and _is_column_of_scalars(x)
        ]
        return min(own, key=lambda law: op_of(law) == "law_of", default=None)

    def named(self, leaf: Term, depth: int = 3) -> Term | None:
        if (law := self.written_law(leaf)) is None or op_of(law) != "law_of":
            return law
        return self.named(children(law)[0], depth - 1) if depth else None

    def law(self, leaf: Term) -> Law | None:
        """The named law of a scalar, or of each member of a family of them."""
        if (law := self.named(leaf)) is None or not is_scalar(leaf):
            return None
        return named_law(op_of(law), [*map(self._simplifier.simplify, children(law))], on_terms)

    def laws_in(self, term: Term) -> list[Law | None]:
        """Those of the named variables in a term, with None for a vector's."""
        return [self.law(leaf) for leaf in leaves(term) if self.named(leaf)]

    def joint_normal(self, among: Leaves) -> tuple[tuple[Term, ...], Term] | None:
        """Scalars that are given a normal law together, with their covariance matrix."""
        for x, law in self._facts("distributed", among):
            if op_of(law) == "normal_law" and _is_column_of_scalars(x) and among <= {*components(x)}:
                return components(x), children(law)[1]
        return None

    def are_gaussian(self, among: Leaves) -> bool:
        """Jointly."""
        if not all(op_of(self.named(leaf) or leaf) == "normal_law" for leaf in among):
            return False
        if self.sample(among) or self.joint_normal(among) or (len(among) == 1 and not is_family(*among)):
            return True
        for leaf in sorted(among, key=rank):
            kin = frozenset(other for other in among if family_of(other) == family_of(leaf))
            for part in (kin, frozenset({leaf})):
                if part != among and self.are_independent(part, among - part):
                    return self.are_gaussian(part) and self.are_gaussian(among - part)
        return False

    def are_independent(self, first: Leaves, second: Leaves) -> bool:
        """Whether all of the first, together, are independent of all of the second."""
        if not first or not second:
            return True
        for p, q in self._facts("independent", first | second):
            for x, y in ((p, q), (q, p)):
                if _are_among(first, components(x)) and _are_among(second, components(y)):
                    return True
        if self.sample(first | second) or self.are_mutual(first | second):
            return all(self.are_distinct(x, y) for x in first for y in second)
        # A third party that is independent of a whole sample may join either side.
        for ours, theirs in ((first, second), (second, first)):
            if sample := self.sample(theirs):
                outside = frozenset(leaf for leaf in ours if not _are_among([leaf], sample[1:]))
                if outside != ours and self.are_independent(outside, (ours - outside) | theirs):
                    return self.are_independent(ours - outside, theirs)
        return False

    def are_mutual(self, among: Leaves, ends: Sequence[Term] = ()) -> bool:
        """Whether they are members of one independent family, within its range. Any `ends` bound their indices."""
        for family, low, high in self._facts("mutual", among):
            indices = ends or [index for leaf in among for index in indices_of(leaf) or (INFINITY,)]
            needs = (need for index in indices for need in (apply("le", low, index), apply("le", index, high)))
            if _are_among(among, [family]) and all(self._simplifier.simplify(need) == TRUE for need in needs):
                return True
        return False

    def are_distinct(self, x: Term, y: Term) -> bool:
        if family_of(x) != family_of(y):
            return True
        pairs = zip(indices_of(x), indices_of(y), strict=False)
        return any(self._simplifier.simplify(apply("eq", i, j)) == FALSE for i, j in pairs)

    def may_coincide(self, among: Leaves) -> bool:
        """Whether two members are not known to be different ones."""
        return any(not self.are_distinct(x, y) for x, y in combinations([x for x in among if indices_of(x)], 2))

    @property
    def has_universals(self) -> bool:
        return bool(self._universals)


def _is_about_chance(fact: Term) -> bool:
    return any(symbol.random for symbol in fact.free)


def _has_random_parameter(fact: Term) -> bool:
    """Such a law holds only given its parameter, and so does the independence of copies that have it."""
    return any(op_of(law).endswith("_law") and is_random(law) for law in children(fact))


def _of_kind(index: Term, kind: Kind) -> tuple[Term, ...]:
    return (FALSE,) if kind is Kind.BOOLEAN else (apply("le", ONE, index),) if kind is Kind.NATURAL else ()


def _are_among(among: Iterable[Term], variables: Sequence[Term]) -> bool:
    return all(leaf in variables or family_of(leaf) in variables for leaf in among)


def _is_column_of_scalars(term: Term) -> bool:
    return op_of(term) == "vstack" and all(map(is_scalar, children(term))) and components(term) == children(term)


def _marginal(law: Term, place: int) -> Term:
    mean, covariance = children(law)
    return apply("normal_law", apply("entry", mean, place + 1, 1), apply("entry", covariance, place + 1, place + 1))
