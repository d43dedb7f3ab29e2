"""Limits of Riemann sums, known by their homogeneity in the index and the number of terms."""

from flint import acb, fmpq

from verify.evaluate import Env, value
from verify.evaluate.analysis.exact import Exacts
from verify.evaluate.analysis.holomorphic import Integrand
from verify.evaluate.analysis.pieces import Cutter, order
from verify.numbers import Undefined, Unknown, Value
from verify.operators import is_complex, is_scalar
from verify.terms import ONE, ZERO, Apply, Bind, Symbol, Term, fresh, mentions, substitute, subterms

_CONTINUOUS = ("exp", "log", "sin", "cos", "arctan", "pow")


def riemann_limit(body: Term, n: Symbol, ground: Exacts, env: Env) -> Value:
    """Of a sequence of degree 0, where a sum counts as one degree above its terms. Raises `Unknown` for any other."""
    if is_complex(body) or _degree(body, frozenset({n}), env) != 0:
        raise Unknown("a sequence is no Riemann sum")
    try:
        for count in (7, 8):  # by homogeneity, the terms at the ends of the range are then always defined
            value(body, env.bound(n, fmpq(count)))
        return value(_with_integrals(body, n, ground, env), env)
    except Undefined:
        raise Unknown("the integral of a Riemann sum has no value") from None


def _degree(term: Term, variables: frozenset[Symbol], env: Env) -> fmpq | None:
    if term.free.isdisjoint(variables) or isinstance(term, Symbol):
        return fmpq(int(term in variables))
    if isinstance(term, Bind):
        is_outer_sum = term.op == "sum" and len(variables) == 1 and term.variable not in variables
        if not is_outer_sum or not all(end == ZERO or _degree(end, variables, env) == 1 for end in _ends(term)):
            return None
        inner = _degree(term.body, variables | {term.variable}, env)
        return None if inner is None else inner + 1
    assert isinstance(term, Apply)
    degrees = [found for arg in term.args if is_scalar(arg) and (found := _degree(arg, variables, env)) is not None]
    if len(degrees) < len(term.args):
        return None
    match term.op, degrees:
        case "add" | "neg", [first, *others] if all(other == first for other in others):
            return first
        case "mul", _:
            return sum(degrees, fmpq(0))
        case "div", [top, bottom]:
            return top - bottom
        case "sqrt", [base]:
            return base / 2
        case "pow", [base, _] if term.args[1].free.isdisjoint(variables):
            if isinstance(exponent := value(term.args[1], env), fmpq):
                return base * exponent
    return fmpq(0) if term.op in _CONTINUOUS and not any(degrees) else None


def _ends(series: Bind) -> tuple[Term, Term]:
    """Its limits, without the step that leaves out an end of the range."""

    def without(end: Term, step: Term) -> Term:
        is_shifted = isinstance(end, Apply) and end.op == "add" and end.args[1:] == (step,)
        return end.args[0] if isinstance(end, Apply) and is_shifted else ZERO if end == step else end

    return without(series.args[0], ONE), without(series.args[1], -ONE)


def _with_integrals(term: Term, n: Symbol, ground: Exacts, env: Env) -> Term:
    """At n = 1. An integrand must be regular inside its range, and either regular or monotone near each end."""
    if n not in term.free or not isinstance(term, Apply | Bind):
        return ONE if term == n else term
    if isinstance(term, Apply):
        return Apply(term.op, tuple(_with_integrals(arg, n, ground, env) for arg in term.args))
    t = fresh(Symbol("t"), (part for part in subterms(term) if isinstance(part, Symbol)))
    body = substitute(term.body, {term.variable: t, n: ONE})
    low, high = (substitute(end, {n: ONE}) for end in _ends(term))
    if order(low, high, ground) >= 0 or len(Cutter(t, low, high, ground).pieces(body)) > 1:
        raise Unknown("a Riemann sum passes a singularity")
    ends = (acb(value(end, env)) for end in (low, high))
    if mentions(body, "sin", "cos") and not all(map(Integrand(body, t, env, bits=1).is_analytic_at, ends)):
        raise Unknown("a Riemann sum may oscillate near an end")
    return Bind("integral", t, body, (low, high))
