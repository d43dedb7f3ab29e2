"""Which subjects a term calls on. Each module named here has a `THEORY`, and is imported on first need."""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib import import_module

from verify.operators import is_scalar
from verify.provers.simplifier import Theory
from verify.terms import Symbol, Term, children, op_of

MATRICES = "verify.provers.matrices.rules"  # also wakes at any term that is not a scalar
PROBABILITY = "verify.provers.probability.rules"  # also wakes at a random symbol

# The operators that wake each theory. From then on all its rules apply, whatever their operator.
WAKES: Mapping[str, str] = {
    MATRICES: "identity zeros ones hstack vstack entry row column transpose inverse pinv trace det rank kron hadamard "
    "vec diag diagonal inner norm spectral nuclear operator_norm matrix_power matrix_sqrt matrix_exp eig_min eig_max "
    "singular_min tabulate loewner_lt loewner_le loewner_gt loewner_ge",
    "verify.provers.sums.rules": "sum product maximum minimum",
    "verify.provers.calculus.rules": "integral antiderivative limit supremum infimum",
    PROBABILITY: "expectation variance covariance probability conditional average distributed iid independent mutual",
}
_WOKEN_BY = {op: module for module, ops in WAKES.items() for op in ops.split()}


@lru_cache(maxsize=1 << 16)
def woken(term: Term) -> frozenset[str]:
    """The modules whose theories have something to say about a term or its parts."""
    modules = {_WOKEN_BY[op_of(term)]} if op_of(term) in _WOKEN_BY else set()
    if isinstance(term, Symbol):
        modules |= {PROBABILITY} if term.random else set()
        modules |= set() if is_scalar(term) else {MATRICES}
    return frozenset(modules).union(*map(woken, children(term)))


@cache
def theories(modules: frozenset[str]) -> dict[str, Theory]:
    return {module: import_module(module).THEORY for module in WAKES if module in modules}
