"""Expectations and random relations at a point, where each random symbol is a term in independent draws.

A random term is expanded into a polynomial in atoms. The mean of each product of atoms is then exact where the
variables are finite or the moments known, enclosed where one variable is left to integrate, and otherwise estimated.
"""

from verify.evaluate.chance.expansion import Expansion
from verify.evaluate.chance.polynomials import varies
from verify.evaluate.env import Env
from verify.numbers import Unknown, Value
from verify.numbers.matrices import each, entries, scalar
from verify.numbers.scalars import truth
from verify.operators import plain
from verify.terms import Term, apply, children

__all__ = ["Expansion", "conditional", "expectation", "surely"]


def expectation(term: Term, env: Env) -> Value:
    expansion = Expansion(env)
    return each(expansion.means.of, expansion.of(children(term)[0], env))


def conditional(term: Term, env: Env) -> Value:
    """A conditional expectation has a value only if it does not vary."""
    if any(map(varies, entries(found := Expansion(env).of(term, env)))):
        raise Unknown(f"{plain(term)} is random")
    return found


def surely(relation: Term, env: Env) -> Value:
    """The truth value of "almost surely"."""
    expansion = Expansion(env)
    return truth(expansion.is_sure(scalar(expansion.of(apply("indicator", relation), env))))
