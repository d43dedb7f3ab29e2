"""The operators that write the value of a random symbol at a point. No claim contains them.

`draw(law, key, …)` is a variable of that law. Draws are the same variable if they are written alike, and mutually
independent otherwise. `table_law(p, …)` takes the value k with the k-th probability, so `pick` makes any finite
distribution of it.
"""

from verify.operators.notation import named
from verify.operators.record import Operator, define

define(
    Operator("draw", named("draw")),
    Operator("table_law", named("Table")),
)
