"""The one place that talks to z3."""

from fractions import Fraction
from typing import Any

import z3

from verify.provers.arithmetic.translation import Translation
from verify.terms import Number, Symbol, Term, apply

_BACKSTOP_MS = 4000  # z3 does not count all its work


def solve(
    problem: Translation, keeps_integers: bool, steps: int, wants_model: bool = False
) -> dict[Symbol, Term] | bool | None:
    """False if the assertions have no model, None if z3 gave up, and otherwise True or the model."""
    context = z3.Context()  # a fresh one, so that no answer depends on earlier questions
    if keeps_integers or problem.is_linear:
        solver = z3.SimpleSolver(context)
    else:
        solver = z3.Then("simplify", "solve-eqs", "qfnra-nlsat", ctx=context).solver()
    solver.set(rlimit=steps, timeout=_BACKSTOP_MS)
    solver.from_string(problem.script(keeps_integers))
    try:
        answer = solver.check()
    except z3.Z3Exception:
        return None
    if answer != z3.sat:
        return False if answer == z3.unsat else None
    if not wants_model:
        return True
    model = solver.model()
    return {
        symbol: _term(model.eval(z3.Real(name, context), model_completion=True))
        for symbol, name in problem.symbols().items()
    }


def _term(value: Any) -> Term:
    if not z3.is_algebraic_value(value):
        return Number(value.as_fraction())
    near = value.approx(30).as_fraction()
    if len(coefficients := [part.as_fraction() for part in value.poly()]) != 3:
        return Number(near.limit_denominator(10**12))
    c, b, a = coefficients
    middle: Fraction = -b / (2 * a)
    return middle + (1 if near > middle else -1) * apply("sqrt", middle**2 - c / a)
