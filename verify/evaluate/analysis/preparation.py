"""What comes before any enclosure: writing the point into a binder, and charging for the work."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from flint import ctx

from verify.evaluate import Env
from verify.evaluate.analysis.asymptotics import MEANS
from verify.evaluate.analysis.inner import written_out
from verify.numbers import OverBudget, Unknown
from verify.operators import is_complex, is_scalar, meaning_of
from verify.terms import ZERO, Apply, Bind, Term, apply, mentions, rewrite, substitute

_MOST_BITS = 1024
_WORK_OF_A_PART = 4


def prepared(term: Term, env: Env) -> tuple[Bind, Env]:
    assert isinstance(term, Bind)
    if not is_scalar(term.variable) or is_complex(term.variable):
        raise Unknown("only integrals and limits along the real line can be evaluated")
    if ctx.prec > _MOST_BITS and term.op != "limit":
        raise OverBudget("an integral or a series cannot be enclosed any more tightly")
    if mentions(term.body, *MEANS):
        from verify.evaluate.probability import without_means

        term, env = without_means(term, env)
    binder = env.specialise(term)
    assert isinstance(binder, Bind)
    return replace(binder, body=reduce(rewrite, (_differentiated, _modulus, written_out), binder.body)), env


def _differentiated(term: Term) -> Term:
    """A derivative of a scalar, written out. It is defined only where its body is."""
    match term:
        case Bind("derivative", x, body, (point,)) if is_scalar(x) and is_scalar(body) and not mentions(body, *MEANS):
            if rate := meaning_of(term):
                return rate + 0 * substitute(body, {x: point})
    return term


def _modulus(term: Term) -> Term:
    """The modulus of a complex term is not analytic. That of a product is the product of those of its factors."""
    match term:
        case Apply("abs", (Apply(op, args) as z,)) if is_complex(z) and all(map(is_scalar, args)):
            if op in ("mul", "div", "neg"):
                return Apply("mul" if op == "neg" else op, tuple(_modulus(apply("abs", arg)) for arg in args))
            if parts := _components(args[0] if op == "exp" else z):
                return apply("exp", parts[0]) if op == "exp" else apply("sqrt", parts[0] ** 2 + parts[1] ** 2)
    return term


def _components(z: Term) -> tuple[Term, Term] | None:
    """The real and imaginary parts, as real terms."""
    if not is_complex(z):
        return z, ZERO
    if not z.free or not isinstance(z, Apply):
        return apply("re", z), apply("im", z)
    parts = [found for arg in z.args if is_scalar(arg) and (found := _components(arg))]
    if len(parts) != len(z.args):
        return None
    match z.op, parts:
        case "neg", [(a, b)]:
            return -a, -b
        case "exp", [(a, b)]:
            return apply("exp", a) * apply("cos", b), apply("exp", a) * apply("sin", b)
        case "div", [(a, b), (c, d)]:
            return (a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d)
        case "add", _:
            return reduce(lambda u, v: (u[0] + v[0], u[1] + v[1]), parts)
        case "mul", _:
            return reduce(lambda u, v: (u[0] * v[0] - u[1] * v[1], u[0] * v[1] + u[1] * v[0]), parts)
    return None


def spender(env: Env) -> Callable[[int], None]:
    """Charges for the parts that an expansion handles."""
    return lambda parts: env.spend(_WORK_OF_A_PART * parts)
