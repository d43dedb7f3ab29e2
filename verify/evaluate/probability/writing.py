"""Random scalars as terms in their sources, for the integrator and the sampler."""

from functools import reduce

from flint import acb, fmpq

from verify.evaluate.analysis.kinks import RELATION_SIGNS
from verify.evaluate.env import Env, literal
from verify.evaluate.probability.laws import Normal, on_terms
from verify.evaluate.probability.polynomials import Monomial, Random, terms_of
from verify.evaluate.probability.reductions import limits
from verify.evaluate.probability.space import Function, Space, Step, hole
from verify.evaluate.values import value
from verify.numbers import Scalar
from verify.numbers.matrices import scalar
from verify.numbers.scalars import greatest, least
from verify.terms import INFINITY, ONE, TRUE, Kind, Symbol, Term, apply, bind, substitute

_RELATIONS = {frozenset(signs): name for name, signs in RELATION_SIGNS.items()}


class Writer:
    """Inexact constants are written as symbols, which `env` binds."""

    def __init__(self, space: Space, env: Env | None = None) -> None:
        self._space = space
        self.env = env or space.env
        self.written: dict[int, Term] = {}

    def mean(self, atoms: Monomial, sources: list[int]) -> Scalar:
        space = self._space
        laws = [law for source in sources if (law := space.law(source))]
        variables = [
            Symbol(rf"\omega_{{{k}}}", kind=Kind.INTEGER if law.is_discrete else Kind.REAL)
            for k, law in enumerate(laws)
        ]
        self.written.update(zip(sources, variables, strict=True))
        if len(sources) > 1:
            from verify.evaluate.probability.sampling import estimate

            return estimate(self._product(atoms), dict(zip(variables, laws, strict=True)), self.env)
        (source,), (law,), (x,) = sources, laws, variables
        least_value = law.support()[0] or fmpq(0)
        if (found := ([least_value], [], list(atoms)) if law.is_discrete else limits(atoms, source, space)) is None:
            return fmpq(0)
        lower, upper, others = found
        low, high = reduce(greatest, lower) if lower else None, reduce(least, upper) if upper else None
        if low is not None and high is not None:
            high = greatest(low, high)
        scale = fmpq(1)
        if isinstance(law, Normal):
            # The integrator looks for the mass at a scale of about 1.
            scale, law = space.do("sqrt", law.variance), Normal(law.do, fmpq(0), fmpq(1))
            self.written[source] = self._constant(scale) * x
        density = type(law)(on_terms, *map(self._constant, law.parameters)).density(x)
        ends = (
            -INFINITY if low is None else self._constant(low / scale),
            INFINITY if high is None else self._constant(high / scale),
        )
        whole = bind("sum" if law.is_discrete else "integral", x, self._product(tuple(others)) * density, *ends)
        return scalar(value(whole, self.env))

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
        whole = apply("mul", *powers or [ONE])
        for step in steps:
            whole = apply("cases", whole, step, 0, TRUE)
        return whole

    def _event(self, step: Step) -> Term:
        return apply(_RELATIONS[step.signs], self.polynomial(step.args[0]), 0)

    def polynomial(self, x: Random) -> Term:
        return apply(
            "add", *(self._constant(c) * self._product(m) if m else self._constant(c) for m, c in terms_of(x).items())
        )

    def _atom(self, number: int) -> Term:
        if number not in self.written:
            atom = self._space.atoms[number]
            assert isinstance(atom, Function)
            args = {hole(k): self.polynomial(arg) for k, arg in enumerate(atom.args)}
            self.written[number] = substitute(atom.template, args)
        return self.written[number]

    def _constant(self, c: Scalar) -> Term:
        if isinstance(c, fmpq):
            return literal(c)
        symbol = Symbol(
            rf"\kappa_{{{len(self.env.bindings())}}}", kind=Kind.COMPLEX if isinstance(c, acb) else Kind.REAL
        )
        self.env = self.env.bound(symbol, c)
        return symbol
