"""The one place that talks to z3."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from time import process_time
from typing import Any

import z3
from quicktions import Fraction

from verify.provers.arithmetic.translation import Translation
from verify.provers.work import FULL_IN_ALL, Meter
from verify.terms import Number, Symbol, Term, apply

_STEPS_A_UNIT = 100  # z3's count of its work, against ours
_WORK_OF_A_CALL = 250
_BACKSTOP_SECONDS = 2  # z3 does not count all its work, so a generous limit on CPU time backs the count up


def solve(problem: Translation, keeps_integers: bool, steps: int) -> tuple[bool | None, Any]:
    """Whether the assertions have a model, or None if z3 gave up; and the solver."""
    problem.simplifier.spend(_WORK_OF_A_CALL)
    context = z3.Context()  # a fresh one, so that no answer depends on earlier questions
    tactics: tuple[str, ...]
    if problem.is_linear:
        tactics = ("simplify", "solve-eqs", "fm", "smt")  # without its reals, an unbounded mixed problem is far easier
    else:
        tactics = ("simplify", "solve-eqs", "smt" if keeps_integers else "qfnra-nlsat")
    solver = z3.Then(*tactics, ctx=context).solver()
    solver.set(rlimit=steps)
    solver.from_string(problem.script(keeps_integers))
    answer = None
    with suppress(z3.Z3Exception), _backstop(context) as stopped:
        answer = solver.check()
    if answer == z3.unsat or answer == z3.sat:
        return answer == z3.sat, solver
    was_stopped = stopped.is_set()
    Meter.interruptions += was_stopped
    problem.simplifier.spend(FULL_IN_ALL if was_stopped else steps // _STEPS_A_UNIT)
    return None, solver


@contextmanager
def _backstop(context: Any) -> Iterator[Event]:
    """z3's own time-out is on the wall clock, and so would change verdicts on a busy machine."""
    done, stopped, deadline = Event(), Event(), process_time() + _BACKSTOP_SECONDS

    def watch() -> None:
        while not done.wait(0.02):
            if process_time() > deadline:
                stopped.set()
                context.interrupt()

    (watcher := Thread(target=watch, daemon=True)).start()
    try:
        yield stopped
    finally:
        done.set()
        watcher.join()


def model(problem: Translation, steps: int) -> dict[Symbol, Term] | None:
    is_satisfiable, solver = solve(problem, bool(problem.integers), steps)
    if not is_satisfiable:
        return None
    found, values = solver.model(), {}
    for symbol, name in problem.symbols().items():
        variable = z3.ToReal(z3.Int(f"i{name}", solver.ctx)) if name in problem.integers else z3.Real(name, solver.ctx)
        values[symbol] = _term(found.eval(variable, model_completion=True))
    return values


def _term(value: Any) -> Term:
    if not z3.is_algebraic_value(value):
        return Number(value.as_fraction())
    near = value.approx(30).as_fraction()
    if len(coefficients := [part.as_fraction() for part in value.poly()]) != 3:
        return Number(near.limit_denominator(10**12))
    c, b, a = coefficients
    middle: Fraction = -b / (2 * a)
    return middle + (1 if near > middle else -1) * apply("sqrt", middle**2 - c / a)
