"""The rules for functions of scalars. They are always awake, and come before those of the other theories."""

from verify.provers.scalars import (
    calls,
    complex_numbers,
    formulas,
    logarithms,
    piecewise,
    powers,
    rounding,
    special,
    trigonometry,
)
from verify.provers.simplifier import Theory

_PARTS = [
    module.THEORY
    for module in (calls, complex_numbers, formulas, logarithms, piecewise, powers, rounding, special, trigonometry)
]
SCALARS = Theory(
    early={op: rule for part in _PARTS for op, rule in part.early.items()},
    rules={op: rule for part in _PARTS for op, rule in part.rules.items()},
    bounds={op: rule for part in _PARTS for op, rule in part.bounds.items()},
)
