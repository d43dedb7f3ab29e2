"""The operators that do not simply evaluate all their arguments: cases, calls and finite binders."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from math import lcm

from flint import fmpq

from verify.evaluate.env import Env
from verify.evaluate.values import form, value
from verify.numbers import Undefined, Unknown, Value, matrices
from verify.numbers.matrices import scalar
from verify.numbers.scalars import greatest, integer, least, truth
from verify.operators import is_infinite, loose_shape, plain, zero_like
from verify.operators.functions import as_lambda, uncurried
from verify.operators.logic import as_bool
from verify.terms import SCALAR, Apply, Bind, Kind, Symbol, Term, apply, children, op_of, substitute, subterms

MAX_TERMS = 20_000  # longer ranges are left to the methods for series


def cases(term: Apply, env: Env) -> Value:
    for branch, condition in zip(term.args[::2], term.args[1::2], strict=True):
        if as_bool(value(condition, env)):
            return value(branch, env)
    raise Undefined("no case applies")


def call(term: Apply, env: Env) -> Value:
    function, *args = term.args
    written = env.point.get(function) if isinstance(function, Symbol) else None
    written = written or substitute(function, {s: env.point[s] for s in function.free if s in env.point and s.role})
    if (parts := _parts(written)) is None:
        raise Unknown(f"{plain(function)} has no value")
    variables, body = parts
    if len(variables) != len(args):
        raise Unknown(f"{plain(function)} is used with different numbers of arguments")
    inner = env
    for variable, arg in zip(variables, args, strict=True):
        found = value(arg, env)
        size = (1, 1) if variable.shape == SCALAR else tuple(_count(size, env) for size in variable.shape)
        if matrices.size(found) != size:
            raise Unknown(f"{plain(function)} is used with arguments of different shapes")
        if body.op == "pick" and body.children[0] is variable:  # a table: only one of its members is needed
            body = body.children[1 + (integer(scalar(found)) - 1) % (len(body.children) - 1)]
        if variable in body.free:
            inner = inner.bound(variable, found)
    return value(body, inner)


@lru_cache(maxsize=1 << 10)
def _parts(function: Term) -> tuple[list[Symbol], Term] | None:
    return uncurried(written) if (written := as_lambda(function)) else None


def total(term: Bind, env: Env) -> Value:
    if any(map(is_infinite, term.args)) or _count(term.args[1], env) - _count(term.args[0], env) >= MAX_TERMS:
        return form("analysis.series:infinite")(term, env)
    if parts := list(_each(term, _range(term, env), env)):
        return reduce(_plus if term.op == "sum" else _times, parts)
    return value(zero_like(term.body) if term.op == "sum" else apply("identity", loose_shape(term.body)[0]), env)


def _plus(a: Value, b: Value) -> Value:
    return matrices.tidied(matrices.add(a, b))


def _times(a: Value, b: Value) -> Value:
    return matrices.tidied(matrices.multiply(a, b))


def extreme(term: Bind, env: Env) -> Value:
    if not (parts := [scalar(part) for part in _each(term, _range(term, env), env)]):
        raise Undefined("an extreme over an empty range")
    return reduce(greatest if term.op == "maximum" else least, parts)


def tabulate(term: Bind, env: Env) -> Value:
    if (count := _count(term.args[0], env)) < 1:
        raise Undefined("a dimension must be natural")
    return matrices.stack(*_each(term, range(1, count + 1), env))


def forall(term: Bind, env: Env) -> Value:
    if not term.args and term.variable.kind is Kind.REAL and not any(symbol.random for symbol in term.free):
        return form("universal:everywhere")(term, env)
    is_endless = any(map(is_infinite, term.args)) or not (term.args or term.variable.kind is Kind.BOOLEAN)
    if is_endless and not any(symbol.random for symbol in term.free):
        return form("endless:eventually")(term, env)
    return truth(all([as_bool(part) for part in _each(term, _range(term, env), env)]))  # noqa: C419  (all must be defined)


def _count(term: Term, env: Env) -> int:
    return integer(scalar(value(term, env)))


def _each(term: Bind, indices: range, env: Env) -> Iterator[Value]:
    env.spend(max(0, indices.stop - indices.start))
    return (value(term.body, env.bound(term.variable, fmpq(k))) for k in indices)


def _range(term: Bind, env: Env) -> range:
    """The indices; or, of endlessly many, enough to see every value that the body takes."""
    if term.args and not any(map(is_infinite, term.args)):
        return range(_count(term.args[0], env), _count(term.args[1], env) + 1)
    index = term.variable
    if any(symbol.random for symbol in term.free):
        from verify.evaluate.probability.facts import indices_to_check

        return indices_to_check(term, env)
    if (term.args or index.kind in (Kind.NATURAL, Kind.INTEGER)) and (period := _period(term, env)):
        return range(1, period + 1)
    raise Unknown(f"{plain(term)} ranges over infinitely many values")


def _period(term: Bind, env: Env) -> int | None:
    """The period of a body that sees its index only through `pick`."""
    function = env.specialise(Bind("lambda", term.variable, term.body))
    assert isinstance(function, Bind)
    index: Symbol = function.variable
    period = 1
    for part in subterms(apply("and", function.body)):
        parts = children(part)
        if op_of(part) == "pick" and parts[0] == index:
            period, parts = lcm(period, len(parts) - 1), parts[1:]
        if index in parts or (isinstance(part, Symbol) and part != index and index in part.free):
            return None
    return period
