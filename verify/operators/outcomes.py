"""The operators that write the value of a random symbol at a point. No claim contains them.

`draw(law, key, …)` is a variable of that law. Draws are the same variable if they are written alike, and mutually
independent otherwise. `table_law(p, …)` takes the value k with the k-th probability, so `pick` makes any finite
distribution of it.
"""

from verify.operators import sorts
from verify.operators.notation import named
from verify.operators.record import Operator, define
from verify.operators.sorts import always
from verify.terms import Kind

define(
    Operator("draw", named("draw"), sorts.like_first, always(Kind.REAL)),
    Operator("table_law", named("Table"), sorts.scalars, always(Kind.REAL)),
)
