"""What holds of every function of a class, at all points. Each inequality is written here once."""

from collections.abc import Iterator

from verify.document.classes import FunctionClass
from verify.elaborate.lemmas import length
from verify.operators import is_scalar
from verify.terms import ONE, ZERO, Shape, Symbol, Term, apply, bind, fresh


def inequalities(f: Symbol, shape: Shape, kind: FunctionClass, modulus: Term | None) -> Iterator[Term]:
    """Those with a gradient hold where there is one, as a step that names it supposes."""
    constant = ZERO if modulus is None else modulus
    x, y, share = (fresh(one, constant.free) for one in (Symbol("x", shape), Symbol("y", shape), Symbol(r"\lambda")))
    t = Symbol("t", shape)
    if not is_scalar(constant):
        return

    def at(point: Term) -> Term:
        return apply("call", f, point)

    def slope(point: Term) -> Term:
        return bind("derivative", t, at(t), point)

    def everywhere(relation: str, left: Term, right: Term) -> Term:
        fact = apply(relation, left, right)
        fact = bind("forall", share, fact, ZERO, ONE) if share in fact.free else fact
        return bind("forall", x, bind("forall", y, fact) if y in fact.free else fact)

    tangent = at(x) + (slope(x) if is_scalar(x) else apply("transpose", slope(x))) * (y - x)
    bend = constant / 2 * length(y - x) ** 2
    if modulus is not None:
        yield apply("ge", modulus, 0)
    if kind in (FunctionClass.CONVEX, FunctionClass.STRONGLY_CONVEX, FunctionClass.CONCAVE):
        below = "ge" if kind is FunctionClass.CONCAVE else "le"
        yield everywhere(below, tangent, at(y))
        yield everywhere(below, at(share * x + (1 - share) * y), share * at(x) + (1 - share) * at(y))
    if kind is FunctionClass.STRONGLY_CONVEX:
        yield everywhere("le", tangent + bend, at(y))
    elif kind is FunctionClass.SMOOTH:
        yield everywhere("le", at(y), tangent + bend)
        yield everywhere("le", length(slope(x) - slope(y)), constant * length(x - y))
    elif kind is FunctionClass.LIPSCHITZ:
        yield everywhere("le", apply("abs", at(x) - at(y)), constant * length(x - y))
        yield everywhere("le", length(slope(x)), constant)
