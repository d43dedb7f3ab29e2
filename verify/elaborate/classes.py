"""What holds of every function of a class, at all points. Each inequality is written here once.

Where a convex or Lipschitz function has no gradient, a subgradient stands for it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.document.classes import FunctionClass
from verify.elaborate.lemmas import length
from verify.operators import is_scalar
from verify.terms import ONE, ZERO, Shape, Symbol, Term, apply, bind, fresh

_CURVED = (FunctionClass.CONVEX, FunctionClass.STRONGLY_CONVEX, FunctionClass.CONCAVE)


@dataclass(frozen=True)
class _Function:
    """At two points. It is one of a family if it has `indices`."""

    name: Symbol
    x: Symbol
    y: Symbol
    indices: tuple[Term, ...]

    def at(self, point: Term) -> Term:
        return apply("call", self.name, *self.indices, point)

    def slope(self, point: Term) -> Term:
        t = fresh(Symbol("t", self.x.shape), self.at(ZERO).free)
        return bind("derivative", t, self.at(t), point)

    @property
    def tangent(self) -> Term:
        slope = self.slope(self.x)
        return self.at(self.x) + (slope if is_scalar(self.x) else apply("transpose", slope)) * (self.y - self.x)

    @property
    def turn(self) -> Term:
        return length(self.slope(self.x) - self.slope(self.y))

    def everywhere(self, relation: str, left: Term, right: Term) -> Term:
        return self.closed(apply(relation, left, right))

    def closed(self, fact: Term) -> Term:
        return bind("forall", self.x, bind("forall", self.y, fact) if self.y in fact.free else fact)


def _function(name: Symbol, shape: Shape, modulus: Term | None, indices: tuple[Term, ...] = ()) -> _Function:
    taken = frozenset().union(*(term.free for term in (modulus or ZERO, *indices)))
    return _Function(name, fresh(Symbol("x", shape), taken), fresh(Symbol("y", shape), taken), indices)


def first_order(
    name: Symbol, shape: Shape, kind: FunctionClass, modulus: Term | None, indices: tuple[Term, ...] = ()
) -> Iterator[Term]:
    """Together they say just that it is in the class."""
    f, constant = _function(name, shape, modulus, indices), modulus or ZERO
    bend = constant / 2 * length(f.y - f.x) ** 2
    if modulus is not None:
        yield apply("ge", modulus, 0)
    if kind is FunctionClass.STRONGLY_CONVEX:
        yield f.everywhere("le", f.tangent + bend, f.at(f.y))
    elif kind in _CURVED:
        yield f.everywhere("ge" if kind is FunctionClass.CONCAVE else "le", f.tangent, f.at(f.y))
    elif kind is FunctionClass.SMOOTH:
        yield f.everywhere("le", f.at(f.y), f.tangent + bend)
        yield f.everywhere("le", f.turn, constant * length(f.x - f.y))
    else:
        yield f.everywhere("le", length(f.at(f.x) - f.at(f.y)), constant * length(f.x - f.y))


def interpolation(name: Symbol, shape: Shape, modulus: Term) -> Term:
    """Of a function that is both convex and smooth."""
    f = _function(name, shape, modulus)
    return f.everywhere("le", 2 * modulus * f.tangent + f.turn**2, 2 * modulus * f.at(f.y))


def inequalities(
    name: Symbol, shape: Shape, kind: FunctionClass, modulus: Term | None, indices: tuple[Term, ...] = ()
) -> Iterator[Term]:
    """With the consequences that a single step is likely to apply."""
    f = _function(name, shape, modulus, indices)
    yield from first_order(name, shape, kind, modulus, indices)
    if kind is FunctionClass.STRONGLY_CONVEX:
        yield from first_order(name, shape, FunctionClass.CONVEX, None, indices)
        if modulus is not None:  # Polyak and Łojasiewicz
            yield f.everywhere("le", 2 * modulus * (f.at(f.x) - f.at(f.y)), length(f.slope(f.x)) ** 2)
    if kind in _CURVED:
        share = fresh(Symbol(r"\lambda"), f.at(f.x).free)
        sides = f.at(share * f.x + (1 - share) * f.y), share * f.at(f.x) + (1 - share) * f.at(f.y)
        yield f.closed(bind("forall", share, apply("ge" if kind is FunctionClass.CONCAVE else "le", *sides), ZERO, ONE))
    if kind is FunctionClass.LIPSCHITZ and modulus is not None:
        yield f.everywhere("le", length(f.slope(f.x)), modulus)
