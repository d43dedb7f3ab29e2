"""The value of a derivative: by the operators' rules where those are valid, and by its definition at a seam."""

from functools import lru_cache

from flint import arb

from verify.evaluate.env import Env
from verify.evaluate.values import value
from verify.numbers import Misfit, Undefined, Unknown, Value, matrices
from verify.operators import is_scalar, meaning_of, plain
from verify.operators.seams import has_kink, passes_a_limit
from verify.terms import Bind, Symbol, Term, bind, fresh, rewrite, substitute

_NEIGHBOURHOOD = arb(0, 2**-40)

_rate = lru_cache(maxsize=1 << 10)(meaning_of)


def derivative(term: Bind, env: Env) -> Value:
    (at,) = term.args
    # Differentiating may drop a part that is undefined, such as the logarithm in x + log(-1).
    value(_checkable(term.body), env if at == term.variable else env.bound(term.variable, value(at, env)))
    try:
        return _by_rules(term, env)
    except Misfit:
        raise Unknown(f"the shape of {plain(term)} is not known") from None
    except Undefined:
        if not has_kink(term) and not passes_a_limit(term):
            raise
    if not (is_scalar(term) and is_scalar(at)) or passes_a_limit(term):
        raise Unknown(f"the rules do not give {plain(term)} here")
    return value(_by_definition(term), env)


def _by_rules(term: Bind, env: Env) -> Value:
    if (rate := _rate(term)) is None:
        raise Unknown(f"{plain(term)} cannot be differentiated")
    found = value(rate, env)
    if passes_a_limit(term) and (general := _rate(Bind(term.op, term.variable, term.body, (term.variable,)))):
        # A series or an integral may be differentiated term by term where the result is bounded on a neighbourhood.
        nearby = matrices.each(lambda x: x + _NEIGHBOURHOOD, value(term.args[0], env))
        value(general, env.bound(term.variable, nearby))
        if env.run.is_estimate and not term.free:
            raise Unknown("could not show that a derivative may be taken term by term")
    return found


def _by_definition(term: Bind) -> Term:
    (at,), step = term.args, fresh(Symbol("h"), term.free | term.body.free)
    after, before = (substitute(term.body, {term.variable: x}) for x in (at + step, at))
    return bind("limit", step, (after - before) / step, 0, 0)


@lru_cache(maxsize=1 << 10)
def _checkable(body: Term) -> Term:
    """An antiderivative has no value of its own, but is defined where its integrand is."""

    def integrand(part: Term) -> Term:
        if isinstance(part, Bind) and part.op == "antiderivative":
            return substitute(part.body, {part.variable: part.args[0]})
        return part

    return rewrite(body, integrand)
