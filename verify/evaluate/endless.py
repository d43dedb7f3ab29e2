"""A relation for all indices from some one on, about sequences that in the end repeat themselves."""

from collections.abc import Container
from functools import partial
from math import floor, lcm

from flint import fmpq

from verify.evaluate import Env
from verify.evaluate.universal import holds_on
from verify.evaluate.values import value
from verify.numbers import Unknown, Value
from verify.numbers.matrices import scalar
from verify.numbers.scalars import integer, truth
from verify.operators import ORDERS, is_infinite, plain
from verify.operators.logic import as_bool
from verify.terms import Bind, Kind, Number, Symbol, Term, as_term, rewrite, substitute, subterms
from verify.terms.offsets import offset

_LATEST = 200  # index at which they may start to


def eventually(fact: Bind, env: Env) -> Value:
    """It is checked at each index up to there and through one period. What is left of the index is then rational."""
    function = env.specialise(Bind("lambda", fact.variable, fact.body))
    assert isinstance(function, Bind)
    index, body = function.variable, function.body
    low = integer(scalar(value(fact.args[0], env))) if fact.args and not is_infinite(fact.args[0]) else None
    low = 1 if low is None and index.kind is Kind.NATURAL else low
    tables = [part for part in subterms(body) if part.op == "pick" and offset(part.children[0], index) is not None]
    edges = {part: edge for part in subterms(body) if (edge := _edge(part, index)) is not None}
    period, start = lcm(*(len(table.children) - 1 for table in tables)), max([low or 0, *edges.values()])
    endless = Unknown(f"{plain(fact)} ranges over infinitely many values")
    if (edges and low is None) or start - (low or 0) + period > _LATEST:
        raise endless
    env.spend(start - (low or 0) + period)
    if not all([as_bool(value(body, env.bound(index, fmpq(k)))) for k in range(low or 0, start + period)]):  # noqa: C419
        return truth(False)
    for k in range(start, start + period):
        rest = rewrite(body, partial(_frozen, index, k, edges))
        if index in rest.free and not (low is not None and holds_on(rest, index, fmpq(start), env)):
            raise endless
    return truth(True)


def _edge(term: Term, index: Symbol) -> int | None:
    """The index from which on a comparison of it with a number comes out the same."""
    if term.op in (*ORDERS, "eq", "ne") and isinstance(bound := term.children[1], Number):
        shift = offset(term.children[0], index)
        return None if shift is None else floor(bound.value) - shift + 1
    return None


def _frozen(index: Symbol, k: int, edges: Container[Term], term: Term) -> Term:
    """As it is at every index that is k and some periods on."""
    if term.op == "pick" and (shift := offset(term.children[0], index)) is not None:
        return term.children[1 + (k + shift - 1) % (len(term.children) - 1)]
    return substitute(term, {index: as_term(k)}) if term in edges else term
