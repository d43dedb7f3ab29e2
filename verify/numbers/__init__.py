"""The values of terms: exact rationals, Arb balls, and matrices of them."""

from verify.numbers.matrices import Matrix, Value
from verify.numbers.scalars import Scalar
from verify.numbers.status import NO_VALUE, Estimated, Misfit, OverBudget, TooClose, Undefined, Unknown

__all__ = [
    "NO_VALUE",
    "Estimated",
    "Matrix",
    "Misfit",
    "OverBudget",
    "Scalar",
    "TooClose",
    "Undefined",
    "Unknown",
    "Value",
]
