"""The set that a term's values lie in, and whether it is random."""

from collections.abc import Callable
from functools import lru_cache

from verify.terms import INFINITY, Bind, Kind, Number, Symbol, Term

ORDERS = {"lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}  # the signs of left − right that each allows
CONVERSES = {"eq": "eq", "ne": "ne", "le": "ge", "ge": "le", "lt": "gt", "gt": "lt"}
# These are never random, whatever their arguments are.
AVERAGES = ("expectation", "variance", "covariance", "probability", "entropy")


def is_infinite(limit: Term) -> bool:
    return limit in _INFINITIES


@lru_cache(maxsize=1 << 16)
def kind_of(term: Term) -> Kind:
    """A set that surely holds the value. It may be wider than need be."""
    if isinstance(term, Number):
        return Kind.REAL if term.value.denominator != 1 else Kind.NATURAL if term.value > 0 else Kind.INTEGER
    if isinstance(term, Bind) and term.op in ("argmax", "argmin"):
        return term.variable.kind
    if isinstance(term, Symbol) or term.op in _FIXED:
        return term.kind if isinstance(term, Symbol) else _FIXED[term.op]
    return Kind.REAL if term.op.endswith("_law") else _RULES.get(term.op, _field)(*term.children)


def is_complex(term: Term) -> bool:
    return kind_of(term) is Kind.COMPLEX


@lru_cache(maxsize=1 << 16)
def is_random(term: Term) -> bool:
    """Whether a random symbol stands outside every expectation."""
    if term.op in AVERAGES or not any(symbol.random for symbol in term.free):
        return False
    return term.random if isinstance(term, Symbol) else any(map(is_random, term.children))


def _ring(*args: Term) -> Kind:
    return max([Kind.INTEGER, *map(kind_of, args)])


def _semiring(*args: Term) -> Kind:
    return Kind.NATURAL if args and all(kind_of(arg) is Kind.NATURAL for arg in args) else _ring(*args)


def _field(*args: Term) -> Kind:
    return max([Kind.REAL, *map(kind_of, args)])


def _first(*args: Term) -> Kind:
    return kind_of(args[0])


def _field_of_first(*args: Term) -> Kind:
    return _field(args[0])


def _total(body: Term, *limits: Term) -> Kind:
    return _field(body) if any(map(is_infinite, limits)) else _ring(body)


_INFINITIES = (INFINITY, -INFINITY)
_ALWAYS = {
    Kind.BOOLEAN: "eq ne lt le gt ge loewner_lt loewner_le loewner_gt loewner_ge not and or xor implies iff indicator"
    " integer forall distributed iid independent mutual",
    Kind.NATURAL: "ones factorial double_factorial",
    Kind.INTEGER: "identity zeros rank sign floor ceil gcd",
    Kind.REAL: "polynomial_root supremum infimum norm operator_norm spectral nuclear singular_min eig_min eig_max im"
    " probability draw entropy",
    Kind.COMPLEX: "imaginary",
}
_GROUPS: dict[str, Callable[..., Kind]] = {  # any other operator is real, unless an argument is complex
    "add mul vstack hstack": _semiring,
    "neg kron hadamard diag trace det inner mod conj": _ring,
    "abs max min re": lambda *args: min(Kind.REAL, _semiring(*args)),
    "entry row column vec diagonal transpose call member lambda tabulate": _first,
    "matrix_power partial integral antiderivative limit average": _field_of_first,
    "pow": lambda *args: _semiring(args[0]) if kind_of(args[1]) <= Kind.NATURAL else _field(*args),
    "binomial": lambda *args: _ring(args[0]),
    "cases": lambda *args: _semiring(*args[::2]),
    "pick": lambda index, *values: _semiring(*values),
    "sum product": _total,
    "maximum minimum": lambda *args: min(Kind.REAL, _total(*args)),
}
_FIXED = {op: kind for kind, ops in _ALWAYS.items() for op in ops.split()}
_RULES = {op: rule for ops, rule in _GROUPS.items() for op in ops.split()}
