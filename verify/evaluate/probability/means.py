"""The mean of a random scalar: exact where it can be, then enclosed by an integral or a series, and last estimated."""

from math import prod

from flint import fmpq

from verify.evaluate.probability.laws import MAX_ORDER
from verify.evaluate.probability.polynomials import Monomial, Random, of_atoms, terms_of, total
from verify.evaluate.probability.reductions import REDUCTIONS
from verify.evaluate.probability.space import Space
from verify.evaluate.probability.writing import Writer
from verify.numbers import OverBudget, Scalar, Undefined, Unknown


class Means:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._known: dict[Monomial, Scalar] = {}

    def of(self, x: Random) -> Scalar:
        self._space.env.spend(len(terms_of(x)))
        try:
            parts = [prod(map(self._of_group, groups(m, self._space)), start=c) for m, c in terms_of(x).items()]
        except Undefined as undefined:
            # The parts may fail to have means although their sum has one.
            raise Unknown(f"an expectation may not exist: {undefined}") from None
        return sum(parts, fmpq(0))

    def of_whole(self, x: Random) -> Scalar:
        """Where nothing stands beside a mean that could cancel it, one that diverges is undefined."""
        terms = terms_of(x)
        if len(terms) == 1 and [*terms.values()] == [1] and len(found := groups(next(iter(terms)), self._space)) == 1:
            return self._of_group(found[0])
        return self.of(x)

    def holding(self, x: Random, held: frozenset[int]) -> Random:
        """The mean over all sources but those held, as a function of them."""
        space = self._space

        def of_group(atoms: Monomial) -> Random:
            whole = of_atoms(*atoms)
            if (roots := space.roots_of(whole)).isdisjoint(held):
                return self.of(whole)
            if roots <= held:
                return whole
            if dice := space.dice(roots):
                return total(c * self.holding(space.at(whole, outcome), held) for c, outcome in space.outcomes(dice))
            space.held = held
            try:
                simpler = _reduced(atoms, space)
            finally:
                space.held = frozenset()
            if simpler is None:
                raise Unknown("a conditional expectation could not be computed")
            return self.holding(simpler, held)

        space.env.spend(len(terms_of(x)))
        return total(prod(map(of_group, groups(monomial, space)), start=c) for monomial, c in terms_of(x).items())

    def _of_group(self, atoms: Monomial) -> Scalar:
        if atoms not in self._known:
            self._known[atoms] = self._computed(atoms)
        return self._known[atoms]

    def _computed(self, atoms: Monomial) -> Scalar:
        space, whole = self._space, of_atoms(*atoms)
        roots = space.roots_of(whole)
        if dice := space.dice(roots):
            chances = space.chances(die := dice[-1])
            faces = (
                space.faces(whole, die) if len(roots) == 1 else (space.at(whole, {die: k}) for k in range(len(chances)))
            )
            return sum((chance * self.of(face) for chance, face in zip(chances, faces, strict=True)), fmpq(0))
        if (law := space.law(atoms[0])) and len(set(atoms)) == 1:
            if len(atoms) > 4 * MAX_ORDER:
                raise OverBudget("a moment has too high an order")
            return law.moment(len(atoms))
        simpler = _reduced(atoms, space)
        return Writer(space).mean(atoms, sorted(roots)) if simpler is None else self.of(simpler)


def _reduced(atoms: Monomial, space: Space) -> Random | None:
    return next((found for reduction in REDUCTIONS if (found := reduction(atoms, space)) is not None), None)


def groups(atoms: Monomial, space: Space) -> list[Monomial]:
    """A product of atoms, as mutually independent factors."""
    found: list[tuple[frozenset[int], list[int]]] = []
    for atom in atoms:
        roots, members = space.roots[atom], [atom]
        for other in [group for group in found if not group[0].isdisjoint(roots)]:
            found.remove(other)
            roots, members = roots | other[0], other[1] + members
        found.append((roots, members))
    return [tuple(sorted(members)) for _, members in found]
