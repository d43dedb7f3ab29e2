"""Expectations and random relations at a point, where each random symbol is a term in independent draws.

A random term is expanded into a polynomial in atoms. The mean of each product of atoms is then exact where the
variables are finite or the moments known, enclosed where one variable is left to integrate, and otherwise estimated.
"""

from contextlib import suppress
from dataclasses import replace

from flint import arb, fmpq

from verify.evaluate.env import Env
from verify.evaluate.probability.averages import average
from verify.evaluate.probability.expansion import Expansion
from verify.evaluate.probability.facts import table
from verify.evaluate.probability.polynomials import varies
from verify.evaluate.probability.writing import Writer
from verify.evaluate.values import value
from verify.numbers import Undefined, Unknown, Value
from verify.numbers.matrices import each, entries, scalar
from verify.numbers.scalars import truth
from verify.operators import AVERAGES, is_random, is_scalar, meaning_of, plain
from verify.terms import Apply, Bind, Term, apply, children, mentions, substitute, with_children

__all__ = ["Expansion", "average", "conditional", "entropy", "expectation", "surely", "without_means"]


def expectation(term: Term, env: Env) -> Value:
    expansion = Expansion(env)
    return each(expansion.means.of_whole, expansion.of(children(term)[0], env))


def conditional(term: Term, env: Env) -> Value:
    """A conditional expectation has a value only if it does not vary."""
    if not (is_random(term) or mentions(term, "draw")):
        return value(children(term)[0], env)
    if any(map(varies, entries(found := Expansion(env).of(term, env)))):
        raise Unknown(f"{plain(term)} is random")
    return found


def entropy(term: Term, env: Env) -> Value:
    """In nats, of variables that take finitely many values."""
    expansion = Expansion(env)
    if (joint := table([x for one in term.children for x in entries(expansion.of(one, env))], expansion.space)) is None:
        raise Unknown(f"the variables of {plain(term)} do not take finitely many values")
    return -sum((chance * arb(chance).log() for chance in joint.values() if chance != 1), fmpq(0))


def surely(relation: Term, env: Env) -> Value:
    """The truth value of "almost surely"."""
    expansion = Expansion(env)
    return truth(expansion.is_sure(scalar(expansion.of(apply("indicator", relation), env))))


def without_means(binder: Bind, env: Env) -> tuple[Bind, Env]:
    """The binder with the means in its body written as functions of its variable, where they can be.

    The new scope binds the inexact constants in them.
    """
    stand_in, root = replace(binder.variable, random=True), env
    while root.parent:
        root = root.parent
    expansion = Expansion(env)
    source, writer = expansion.unspecified(stand_in, root), Writer(expansion.space, env)
    writer.written[source] = binder.variable

    def written(part: Term) -> Term:
        if binder.variable not in part.free or not isinstance(part, Apply):
            return part
        if part.op in AVERAGES and is_scalar(part) and (mean := meaning_of(part) or part):
            with suppress(Unknown, Undefined):
                body = expansion.of(substitute(children(mean)[0], {binder.variable: stand_in}), env)
                return writer.polynomial(expansion.means.holding(scalar(body), frozenset({source})))
            return part
        return with_children(part, map(written, part.args))

    return replace(binder, body=written(binder.body)), writer.env
