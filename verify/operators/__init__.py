"""One record for each operator, and the questions that the records answer about a term."""

from verify.operators import (  # noqa: F401  (each defines its records)
    arithmetic,
    binders,
    blocks,
    elementary,
    functions,
    linear_algebra,
    logic,
    norms,
    outcomes,
    piecewise,
    probability,
    special,
)
from verify.operators.differentials import NotDifferentiable, differential, differentiate
from verify.operators.functions import beta_reduce
from verify.operators.logic import LOEWNER_ORDERS, RELATIONS
from verify.operators.printing import latex, plain
from verify.operators.record import OPERATORS, Operator, meaning_of
from verify.sorts import (
    AVERAGES,
    ORDERS,
    ShapeError,
    conditions,
    domain_of,
    is_complex,
    is_infinite,
    is_random,
    is_scalar,
    kind_of,
    loose_shape,
    same_shape,
    same_size,
    shape_error,
    solving_conditions,
    zero_like,
)

__all__ = [
    "AVERAGES",
    "LOEWNER_ORDERS",
    "OPERATORS",
    "ORDERS",
    "RELATIONS",
    "NotDifferentiable",
    "Operator",
    "ShapeError",
    "beta_reduce",
    "conditions",
    "differential",
    "differentiate",
    "domain_of",
    "is_complex",
    "is_infinite",
    "is_random",
    "is_scalar",
    "kind_of",
    "latex",
    "loose_shape",
    "meaning_of",
    "plain",
    "same_shape",
    "same_size",
    "shape_error",
    "solving_conditions",
    "zero_like",
]
