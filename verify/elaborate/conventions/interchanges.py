"""Authors change the order of integrals and series without a word on why they may."""

from collections.abc import Iterator

from verify.elaborate.conventions.proposals import Subject
from verify.elaborate.equations import Equation
from verify.kernel.forms import flattened, joined, parts_of
from verify.operators import is_infinite, is_scalar
from verify.terms import Basis, Bind, Given, Term, apart, bind, substitute, subterms

_SOURCE = Given(r"\text{its integrals and series may be taken in either order}", Basis.GUESSED)


def swapped(subject: Subject) -> Iterator[Equation]:
    """Only where the other side has them the other way round."""
    if subject.claim.op != "eq":
        return
    left, right = map(flattened, subject.claim.children)
    others = {(outer.op, outer.args, inner.op, inner.args) for inner, outer, _ in _nested(right)}
    for outer, inner, factors in _nested(left):
        if (outer.op, outer.args, inner.op, inner.args) in others and outer.free <= left.free:
            variable = apart(inner.variable, outer.body.free) if inner.variable in outer.body.free else inner.variable
            body = joined("mul", [*factors, substitute(inner.body, {inner.variable: variable})])
            other = bind(inner.op, variable, bind(outer.op, outer.variable, body, *outer.args), *inner.args)
            yield Equation(outer, other, _SOURCE, is_cited=True, is_binding=True)


def _nested(side: Term) -> Iterator[tuple[Bind, Bind, list[Term]]]:
    """Each outer one with an inner one, and the factors beside that."""
    for outer in (part for part in subterms(side) if isinstance(part, Bind) and _is_endless(part)):
        factors = parts_of(outer.body, "mul")
        for place, inner in enumerate(factors):
            is_free = isinstance(inner, Bind) and all(outer.variable not in end.free for end in inner.args)
            if isinstance(inner, Bind) and is_free and _is_endless(inner) and all(map(is_scalar, factors)):
                yield outer, inner, [*factors[:place], *factors[place + 1 :]]


def _is_endless(binder: Bind) -> bool:
    return binder.op == "integral" or (binder.op == "sum" and any(map(is_infinite, binder.args)))
