"""What can be said of a term without computing it: its shape, its kind of number, and where it is defined."""

from verify.sorts.domains import conditions, domain_of, solving_conditions
from verify.sorts.kinds import AVERAGES, ORDERS, is_complex, is_infinite, is_random, kind_of
from verify.sorts.shapes import ShapeError, is_scalar, loose_shape, same_shape, same_size, shape_error, zero_like
