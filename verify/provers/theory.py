"""How a subject teaches the simplifier. Each module named here has a `THEORY`, and is imported on first need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from verify.operators import is_scalar
from verify.terms import Symbol, Term, children, op_of

if TYPE_CHECKING:
    from verify.provers.simplifier import Simplifier

Rule = Callable[[Term, "Simplifier"], Term | None]
Bounds = Callable[[Term, "Simplifier"], Iterable[Term]]
Test = Callable[[Term, "Simplifier"], bool]


@dataclass(frozen=True)
class Theory:
    """What a subject knows, by operator. The key "" stands for a symbol.

    A rule returns a term that is defined, and equal to its input, wherever the input is defined and the simplifier's
    facts hold. That term is simplified in turn. To leave the input as it is, a rule returns None. An early rule that
    returns its input declares it final, children and all.
    """

    early: Mapping[str, Rule] = field(default_factory=dict)  # see a node as written, before its children are simplified
    rules: Mapping[str, Rule] = field(default_factory=dict)  # see a node whose children are simplified
    bounds: Mapping[str, Bounds] = field(default_factory=dict)  # relations that a scalar atom meets, as `atom >= 0`
    zero_tests: Sequence[Test] = ()  # given a simplified term of any shape that is not plainly 0
    deciders: Sequence[Test] = ()  # given a relation that is not between scalars, or one that signs did not settle


MATRICES = "verify.provers.matrices.rules"  # also wakes at any term that is not a scalar
CHANCE = "verify.provers.chance.rules"  # also wakes at a random symbol

# The operators that wake each theory. From then on all its rules apply, whatever their operator.
WAKES: Mapping[str, str] = {
    MATRICES: "identity zeros ones hstack vstack entry row column transpose inverse pinv trace det rank kron hadamard "
    "vec diag diagonal inner norm spectral nuclear operator_norm matrix_power matrix_sqrt matrix_exp eig_min eig_max "
    "singular_min tabulate loewner_lt loewner_le loewner_gt loewner_ge",
    "verify.provers.sums.rules": "sum product maximum minimum",
    "verify.provers.calculus.rules": "integral antiderivative limit supremum infimum",
    CHANCE: "expectation variance covariance probability conditional average distributed iid independent",
}
_WOKEN_BY = {op: module for module, ops in WAKES.items() for op in ops.split()}


@lru_cache(maxsize=1 << 16)
def woken(term: Term) -> frozenset[str]:
    """The modules whose theories have something to say about a term or its parts."""
    modules = {_WOKEN_BY[op_of(term)]} if op_of(term) in _WOKEN_BY else set()
    if isinstance(term, Symbol):
        modules |= {CHANCE} if term.random else set()
        modules |= set() if is_scalar(term) else {MATRICES}
    return frozenset(modules).union(*map(woken, children(term)))


@cache
def theories(modules: frozenset[str]) -> dict[str, Theory]:
    return {module: import_module(module).THEORY for module in WAKES if module in modules}
