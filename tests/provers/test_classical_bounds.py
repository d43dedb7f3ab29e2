from fractions import Fraction
from itertools import product

import pytest

from verify.evaluate import holds_at
from verify.numbers import TooClose, Undefined
from verify.provers.inequalities.classical import bounds_on
from verify.terms import apply

VALUES = (-3, Fraction(-1, 2), 0, Fraction(1, 100), 1, 2, Fraction(7, 2), 9, 400)


@pytest.mark.parametrize(("op", "arity"), [("factorial", 1), ("gamma", 1), ("binomial", 2), ("floor", 1), ("ceil", 1)])
def test_each_bound_holds_where_its_premise_does(op, arity):
    checked = 0
    for args in product(VALUES, repeat=arity):
        for _, premise, conclusions in bounds_on(apply(op, *args)):
            try:
                if holds_at(premise, {}):
                    assert all(holds_at(conclusion, {}) for conclusion in conclusions)
                    checked += 1
            except (Undefined, TooClose):
                continue
    assert checked >= 4
