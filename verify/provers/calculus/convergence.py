"""What the parameters must meet if an integral or a series, as it is written, converges."""

from collections.abc import Iterator

from verify.operators import is_complex
from verify.provers.calculus.classical import entries
from verify.provers.calculus.fundamental import constants_are_defined, interior
from verify.provers.calculus.integration import is_elementary
from verify.provers.calculus.shapes import constant_ratio, shape_of
from verify.provers.simplifier import Simplifier
from verify.provers.sums.hypergeometric import hypergeometric
from verify.terms import INFINITY, Bind, Term, apply


def needs(binder: Bind, simplifier: Simplifier) -> Iterator[Term]:
    ends = tuple(map(simplifier.simplify, binder.args))
    if binder.op == "integral":
        yield from _of_integral(Bind(binder.op, binder.variable, binder.body, ends), simplifier)
    elif ends[1] == INFINITY:
        yield from _of_series(binder, simplifier)


def _of_integral(binder: Bind, simplifier: Simplifier) -> Iterator[Term]:
    x, scope = binder.variable, interior(binder, simplifier)
    body = scope.simplify(binder.body)
    if not is_elementary(Bind(binder.op, x, body, binder.args)) or is_complex(body):
        return
    for entry in entries(shape_of(body, x, scope), x, binder.args, scope):
        if all(simplifier.holds(apply("gt", part, 0)) for part in entry.positive):
            ratio = constant_ratio(body, entry.integrand, x, scope)
            if ratio and simplifier.is_nonzero(ratio) and constants_are_defined(ratio, binder, simplifier):
                yield from (apply("gt", part, 0) for part in entry.converging)


def _of_series(binder: Bind, simplifier: Simplifier) -> Iterator[Term]:
    """The terms tend to 0. Those of a polynomial times a power do so only if the rate is below 1."""
    inside = simplifier.inside(binder)
    term = hypergeometric(binder.body, binder.variable, inside)
    polynomial = term and not term.gammas and inside.coefficients(term.rational, binder.variable)
    if term and polynomial and len(term.powers) == 1 and simplifier.is_nonzero(polynomial[-1]):
        yield apply("lt", apply("abs", term.rate), 1)
