"""The three kinds of mean, which share their linearity, and the products that linearity leaves them."""

from __future__ import annotations

from dataclasses import dataclass

from quicktions import Fraction

from verify.operators import is_complex, is_infinite, is_random, is_scalar, meaning_of
from verify.provers.algebra.intervals import Interval
from verify.provers.algebra.ratios import product as times
from verify.provers.algebra.scopes import is_over_outcomes
from verify.provers.probability.random_sources import Leaves, all_leaves, components, family_of
from verify.provers.simplifier import Simplifier
from verify.terms import Apply, Bind, Symbol, Term, apply, children, op_of, subterms, with_children

MEANS = ("expectation", "conditional", "average")

Word = tuple[Term, ...]
Power = tuple[Term, int]


def expectation(body: Term) -> Term:
    return apply("expectation", body)


def is_finite(binder: Bind) -> bool:
    return not any(map(is_infinite, binder.args))


def has_fixed_range(binder: Bind) -> bool:
    """Finite, and not random."""
    return is_finite(binder) and not any(map(is_random, binder.args))


def has_one_sign(term: Term, simplifier: Simplifier) -> bool:
    """If so, Tonelli's theorem applies, and to converge is to converge absolutely."""
    return is_scalar(term) and not is_complex(term) and not {-1, 1} <= simplifier.signs(term)


def bounds_of(x: Term, values: Interval) -> list[Term]:
    """That x lies in the interval."""
    ends = ((values.low, "gt" if values.low_open else "ge"), (values.high, "lt" if values.high_open else "le"))
    return [apply(order, x, end) for end, order in ends if isinstance(end, Fraction)]


def is_under_a_mean(constant: Symbol, term: Term) -> bool:
    """If so, no random term may be put for the constant."""
    return any(is_over_outcomes(part) and constant in part.free for part in subterms(term))


@dataclass(frozen=True)
class Mean:
    """An expectation, given some terms or none; or, with a `binder`, an average over its variable."""

    given: tuple[Term, ...] = ()
    binder: Bind | None = None

    def of(self, body: Term) -> Term:
        if self.binder:
            return Bind(self.binder.op, self.binder.variable, body, self.binder.args)
        return apply("conditional", body, *self.given) if self.given else expectation(body)

    def varies(self, term: Term) -> bool:
        """False only for what the mean treats as a constant."""
        if self.binder:
            return self.binder.variable in term.free
        return not is_measurable(term, self.given)


def is_measurable(term: Term, given: tuple[Term, ...]) -> bool:
    if not is_random(term) or not given:
        return not is_random(term)
    known = {part for y in given for part in (y, *components(y))}

    def visit(part: Term) -> bool:
        if not is_random(part) or part in known:
            return True
        if isinstance(part, Bind) and any(part.variable in y.free for y in known):
            return False
        if op_of(part) == "member" and family_of(part) not in known:
            return False
        inner = children(part)[1:] if op_of(part) == "conditional" else children(part)
        return bool(inner) and all(map(visit, inner))

    return visit(term)


@dataclass(frozen=True)
class Product:
    """Powers of scalars that all vary, times a word of matrices whose first and last letters vary."""

    powers: tuple[Power, ...]
    word: Word = ()

    @property
    def term(self) -> Term:
        return times([*(base if k == 1 else base**k for base, k in self.powers), *self.word])

    @property
    def parts(self) -> tuple[Term, ...]:
        return (*(base for base, _ in self.powers), *self.word)

    @property
    def leaves(self) -> Leaves:
        return all_leaves(self.parts)

    def without(self, base: Term, count: int | None = None) -> Product:
        """With fewer factors of that base, or none."""
        powers = ((x, k if x != base else 0 if count is None else k - count) for x, k in self.powers)
        return Product(tuple((x, k) for x, k in powers if k), self.word)


def opened(term: Term, mean: Mean) -> Term | None:
    """A term whose mean is this one, with the means that it is linear in replaced by their bodies."""
    match term:
        case Apply("expectation" | "conditional", (body, *given)) if tuple(given) == mean.given:
            return body
        case Apply("variance" | "covariance" | "probability") if not mean.given:
            return opened(meaning_of(term) or term, mean)
        case Apply("add" | "neg" | "transpose" | "trace", args):
            parts = [opened(arg, mean) for arg in args]
            return (
                with_children(term, (part or arg for part, arg in zip(parts, args, strict=True)))
                if any(parts)
                else None
            )
        case Apply("mul" | "inner" | "div" | "entry" as op, args):
            for k, arg in enumerate(args if op in ("mul", "inner") else args[:1]):
                if part := opened(arg, mean):
                    return Apply(op, (*args[:k], part, *args[k + 1 :]))
        case Bind("sum", index, body, limits) if is_finite(term) and not mean.given and (part := opened(body, mean)):
            return Bind("sum", index, part, limits)
    return None


def words(term: Term, simplifier: Simplifier) -> list[tuple[Term, Word]]:
    """A term of any shape as a sum of scalar × word."""
    if is_scalar(term):
        return [(term, ())]
    from verify.provers.matrices import monomials

    return monomials(term, simplifier)


def loop_of(atom: Term, simplifier: Simplifier) -> Word | None:
    """The word whose trace a scalar atom is."""
    if op_of(atom) not in ("trace", "inner", "entry"):
        return None
    from verify.provers.matrices import closed_word

    return closed_word(atom, simplifier)
