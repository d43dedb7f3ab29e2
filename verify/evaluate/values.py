"""The value of a term. Each term is compiled once, and then run at many points."""

from collections.abc import Callable
from functools import lru_cache
from importlib import import_module

from flint import acb, arb, ctx, fmpq

from verify.evaluate.env import Env
from verify.numbers import Matrix, Misfit, TooClose, Unknown, Value, matrices
from verify.numbers.scalars import fraction, nearby_rational, rational, tidy
from verify.operators import OPERATORS, ORDERS, RELATIONS, is_infinite, is_random, meaning_of, plain
from verify.operators.logic import as_bool
from verify.terms import Apply, Bind, Kind, Number, Symbol, Term, children, op_of

Compiled = Callable[[Env], Value]

# Operators that decide for themselves which parts to evaluate, and where. Each module is loaded on first use.
FORMS = {
    "cases": "forms:cases",
    "call": "forms:call",
    "member": "forms:call",
    "derivative": "derivatives:derivative",
    "sum": "forms:total",
    "product": "forms:total",
    "maximum": "forms:extreme",
    "minimum": "forms:extreme",
    "tabulate": "forms:tabulate",
    "forall": "forms:forall",
    "integral": "analysis.integrals:integral",
    "limit": "analysis.limits:limit",
    **dict.fromkeys(("supremum", "infimum", "argmax", "argmin"), "optima:optimum"),
    "entropy": "probability:entropy",
    "expectation": "probability:expectation",
    "average": "probability:average",
    "conditional": "probability:conditional",
}


def value(term: Term, env: Env) -> Value:
    """An exact value or an enclosure at the working precision. Raises `Undefined`, `Misfit` or `Unknown`."""
    while env.parent and env.variable not in term.free:
        env = env.parent
    if (known := env.memo.get(term)) is None:
        known = _compiled(term)(env)
        if isinstance(known, fmpq) and known.height_bits() < 512 and env.run.work > 0:
            env.run.work -= 1
        elif isinstance(known, Matrix):
            env.spend(len(known.rows) * len(known.rows[0]))
        else:
            known = tidy(known)
            env.spend(1 + (known.height_bits() // 512 if isinstance(known, fmpq) else ctx.prec // 256))
            if env.run.is_exact and isinstance(known, arb):
                known = _snapped(term, known, env)
        env.memo[term] = known
    return known


def is_true(relation: Term, env: Env) -> bool:
    """A random relation is true if it holds almost surely."""
    return as_bool(form("probability:surely")(relation, env) if is_random(relation) else value(relation, env))


def is_against_infinity(term: Term) -> bool:
    """Whether it is a relation such as Σ 1/k = ∞, whose sides have no values of their own."""
    return op_of(term) in ("eq", "ne", *ORDERS) and any(map(is_infinite, children(term)))


def form(address: str) -> Callable[[Term, Env], Value]:
    module, name = address.split(":")
    found: Callable[[Term, Env], Value] = getattr(import_module(f"verify.evaluate.{module}"), name)
    return found


@lru_cache(maxsize=1 << 15)
def _compiled(term: Term) -> Compiled:
    if isinstance(term, Number):
        constant = rational(term.value)
        return lambda env: constant
    if isinstance(term, Symbol):
        return lambda env: _looked_up(term, env)
    assert isinstance(term, Apply | Bind)
    if term.op in FORMS or is_against_infinity(term):
        evaluate = form(FORMS.get(term.op, "analysis.divergence:against_infinity"))
        return lambda env: evaluate(term, env)
    if rule := OPERATORS[term.op].value:
        return _relation(term, rule) if term.op in RELATIONS else _application(term, rule)
    meaning = meaning_of(term)

    def derived(env: Env) -> Value:
        if meaning is None:
            raise Unknown(f"{plain(term)} cannot be evaluated")
        return value(meaning, env)

    return derived


def _looked_up(symbol: Symbol, env: Env) -> Value:
    if env.parent:
        return value(symbol, env.parent)
    if symbol not in env.point:
        raise Unknown(f"{plain(symbol)} has no value")
    found = _written(env.point[symbol], env)
    return matrices.each(acb, found) if symbol.kind is Kind.COMPLEX else found


def _written(term: Term, env: Env) -> Value:
    """A point's numbers are seen once, so they are not worth compiling."""
    if isinstance(term, Number):
        return rational(term.value)
    if isinstance(term, Apply) and term.op in ("vstack", "hstack") and (rule := OPERATORS[term.op].value):
        return rule(*(_written(arg, env) for arg in term.args))
    return value(term, env)


def _application(term: Apply | Bind, rule: Callable[..., Value]) -> Compiled:
    parts = term.args

    def run(env: Env) -> Value:
        # Most operators take two arguments, and a comprehension costs as much as the arithmetic.
        args = (value(parts[0], env), value(parts[1], env)) if len(parts) == 2 else [value(arg, env) for arg in parts]
        try:
            return rule(*args)
        except Misfit as misfit:
            raise Misfit(f"in {plain(term)}, {misfit}") from None

    return run


def _relation(term: Apply | Bind, rule: Callable[..., Value]) -> Compiled:
    left, right = term.args

    def run(env: Env) -> Value:
        a, b = value(left, env), value(right, env)
        try:
            return rule(a, b)
        except TooClose:
            if term.op.startswith("loewner") or not (env.run.is_exact and _are_identical(left, right, env)):
                raise
        return rule(fmpq(0), fmpq(0))

    return run


def _snapped(term: Term, enclosure: arb, env: Env) -> Value:
    """The exact value of a term such as √2·√2, so that what is built on it can be decided."""
    guess = nearby_rational(enclosure)
    if guess is not None and _are_identical(term, Number(fraction(guess)), env):
        return guess
    return enclosure


def _are_identical(left: Term, right: Term, env: Env) -> bool:
    from verify.evaluate.exact import are_identical

    return not env.run.is_estimate and are_identical(env.specialise(left), env.specialise(right), env)
