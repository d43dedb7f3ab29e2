"""Suprema, infima and the places where they are attained.

`line` finds them for one real variable, and `space` for a vector whose objective is linear or quadratic.
"""

from verify.evaluate import Env
from verify.evaluate.analysis.divergence import Infinite
from verify.evaluate.optima.line import on_a_line
from verify.evaluate.optima.space import in_space
from verify.numbers import Unknown, Value
from verify.operators import is_scalar, plain
from verify.operators.regions import OPTIMA, conditions_on
from verify.terms import Bind, Kind


def optimum(term: Bind, env: Env) -> Value:
    if any(symbol.opaque for end in term.args for symbol in end.free):
        raise Unknown(f"the range of {plain(term)} is not known")
    binder = env.specialise(term)
    assert isinstance(binder, Bind)
    if binder.free or binder.variable.kind is not Kind.REAL or not is_scalar(binder.body):
        raise Unknown(f"{plain(term)} cannot be evaluated")
    x, way = binder.variable, OPTIMA[term.op]
    if len(binder.args) == 2 and not is_scalar(x):
        raise Unknown(f"the range of {plain(term)} is not known")
    best = (on_a_line if is_scalar(x) else in_space)(binder.body, conditions_on(binder, x), x, way, env)
    if not term.op.startswith("arg"):
        if isinstance(best.height, float):
            raise Infinite(1 if best.height > 0 else -1)
        return best.height
    if best.place is None:
        raise Unknown(f"{plain(term)} is not known to be one point")
    return best.place
