"""The mean of a random scalar: exact where it can be, then enclosed by an integral or a series, and last estimated."""

from functools import reduce
from math import prod

from flint import acb, fmpq

from verify.evaluate.chance.laws import MAX_ORDER, Normal, on_terms
from verify.evaluate.chance.polynomials import Monomial, Random, of_atoms, terms_of
from verify.evaluate.chance.reductions import REDUCTIONS, limits
from verify.evaluate.chance.space import Function, Space, Step, hole
from verify.evaluate.env import literal
from verify.evaluate.values import value
from verify.numbers import OverBudget, Scalar, Undefined, Unknown
from verify.numbers.matrices import scalar
from verify.numbers.scalars import greatest, least
from verify.operators import ORDERS
from verify.terms import INFINITY, TRUE, Kind, Symbol, Term, apply, bind, substitute

_RELATIONS = {frozenset(signs): name for name, signs in {**ORDERS, "eq": (0,), "ne": (-1, 1)}.items()}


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
        for reduction in REDUCTIONS:
            if (simpler := reduction(atoms, space)) is not None:
                return self.of(simpler)
        return _Writer(space).mean(atoms, sorted(roots))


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


class _Writer:
    """Writes a product of atoms as a term in its sources, for the methods that work on terms."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._env = space.env
        self._written: dict[int, Term] = {}

    def mean(self, atoms: Monomial, sources: list[int]) -> Scalar:
        space = self._space
        laws = [law for source in sources if (law := space.law(source))]
        variables = [
            Symbol(rf"\omega_{{{k}}}", kind=Kind.INTEGER if law.is_discrete else Kind.REAL)
            for k, law in enumerate(laws)
        ]
        self._written.update(zip(sources, variables, strict=True))
        if len(sources) > 1:
            from verify.evaluate.chance.sampling import estimate

            return estimate(self._product(atoms), dict(zip(variables, laws, strict=True)), self._env)
        (source,), (law,), (x,) = sources, laws, variables
        if (found := ([fmpq(0)], [], list(atoms)) if law.is_discrete else limits(atoms, source, space)) is None:
            return fmpq(0)
        lower, upper, others = found
        low, high = reduce(greatest, lower) if lower else None, reduce(least, upper) if upper else None
        if low is not None and high is not None:
            high = greatest(low, high)
        scale = fmpq(1)
        if isinstance(law, Normal):
            # The integrator looks for the mass at a scale of about 1.
            scale, law = space.do("sqrt", law.variance), Normal(law.do, fmpq(0), fmpq(1))
            self._written[source] = self._constant(scale) * x
        density = type(law)(on_terms, *map(self._constant, law.parameters)).density(x)
        ends = (
            -INFINITY if low is None else self._constant(low / scale),
            INFINITY if high is None else self._constant(high / scale),
        )
        whole = bind("sum" if law.is_discrete else "integral", x, self._product(tuple(others)) * density, *ends)
        return scalar(value(whole, self._env))

    def _product(self, atoms: Monomial) -> Term:
        """Where a step is 0, the other factors need not be defined."""
        steps = [
            self._event(atom) for number in dict.fromkeys(atoms) if isinstance(atom := self._space.atoms[number], Step)
        ]
        others = [atom for atom in atoms if not isinstance(self._space.atoms[atom], Step)]
        powers = [
            self._atom(atom) ** n if (n := others.count(atom)) > 1 else self._atom(atom)
            for atom in dict.fromkeys(others)
        ]
        whole = apply("mul", *powers or [1])
        for step in steps:
            whole = apply("cases", whole, step, 0, TRUE)
        return whole

    def _event(self, step: Step) -> Term:
        return apply(_RELATIONS[step.signs], self._polynomial(step.args[0]), 0)

    def _polynomial(self, x: Random) -> Term:
        return apply(
            "add", *(self._constant(c) * self._product(m) if m else self._constant(c) for m, c in terms_of(x).items())
        )

    def _atom(self, number: int) -> Term:
        if number not in self._written:
            atom = self._space.atoms[number]
            assert isinstance(atom, Function)
            args = {hole(k): self._polynomial(arg) for k, arg in enumerate(atom.args)}
            self._written[number] = substitute(atom.template, args)
        return self._written[number]

    def _constant(self, c: Scalar) -> Term:
        if isinstance(c, fmpq):
            return literal(c)
        symbol = Symbol(
            rf"\kappa_{{{len(self._env.bindings())}}}", kind=Kind.COMPLEX if isinstance(c, acb) else Kind.REAL
        )
        self._env = self._env.bound(symbol, c)
        return symbol
