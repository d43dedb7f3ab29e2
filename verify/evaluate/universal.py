"""An inequality for all real values, where it is one between quadratics on each side of their kinks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from verify.evaluate import Env
from verify.evaluate.lines import End, stretches
from verify.evaluate.quadratics import exact, form_of, is_copositive, is_semidefinite, squared
from verify.evaluate.values import value
from verify.kernel.forms import flattened, parts_of
from verify.numbers import Unknown, Value
from verify.numbers.scalars import truth
from verify.operators import is_scalar, plain
from verify.operators.logic import as_bool
from verify.terms import ZERO, Bind, Kind, Symbol, Term, apply, mentions, rewrite, substitute


def everywhere(fact: Bind, env: Env) -> Value:
    """Raises Unknown."""
    variables: list[Symbol] = []
    body = env.specialise(fact)
    while isinstance(body, Bind) and body.op == "forall" and not body.args and body.variable.kind is Kind.REAL:
        variables.append(body.variable)
        body = body.body
    with suppress(Unknown):
        if body.op in ("le", "ge") and body.free <= {*variables} and (gap := _gap(body, frozenset(variables), env)):
            if mentions(gap, "max") and all(map(is_scalar, variables)):
                return truth(all(is_copositive(form_of(one, variables, env)) for one in _orthants(gap, variables)))
            return truth(is_semidefinite(form_of(gap, variables, env)))
    with suppress(Unknown):
        if len(variables) == 1 and is_scalar(variables[0]) and body.free <= {*variables}:
            return truth(holds_on(body, variables[0], None, env))
    raise Unknown(f"{plain(fact)} ranges over infinitely many values")


def holds_on(relation: Term, x: Symbol, low: End, env: Env) -> bool:
    """For all real values from there on. Raises Unknown, also where it is undefined."""
    for stretch in stretches(relation, x, low, None, env):
        if stretch.function is None:
            raise Unknown(f"{plain(relation)} is undefined at some values")
        is_false_at_its_start = stretch.low is not None and not as_bool(value(relation, env.bound(x, stretch.low)))
        if stretch.function.top == 0 or is_false_at_its_start:
            return False
    return True


def _orthants(gap: Term, variables: Sequence[Symbol]) -> Iterator[Term]:
    """The gap in the distances of its variables from 0, where all its kinks have to be."""
    for signs in product((1, -1), repeat=len(variables)):
        ramps = {apply("max", x, 0): x if sign > 0 else ZERO for x, sign in zip(variables, signs, strict=True)}
        flat = rewrite(gap, lambda part: ramps.get(part, part))  # noqa: B023
        yield substitute(flat, {x: -x for x, sign in zip(variables, signs, strict=True) if sign < 0})


def _gap(relation: Term, variables: frozenset[Symbol], env: Env) -> Term | None:
    """What must not be negative. A bound on one length by another is squared."""
    low, high = relation.children[:: 1 if relation.op == "le" else -1]
    if (small := squared(low)) is None:
        return high - low
    factors = parts_of(flattened(high), "mul")
    scales = [factor for factor in factors if factor.free.isdisjoint(variables)]
    lengths = [squared(factor) for factor in factors if factor not in scales]
    if None in lengths or any(exact(scale, env) < 0 for scale in scales):
        return None
    return apply("mul", 1, *(scale**2 for scale in scales), *filter(None, lengths)) - small
