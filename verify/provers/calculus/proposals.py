"""Antiderivatives that SymPy proposes. They are checked like any other, so nothing of SymPy's is trusted."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from quicktions import Fraction

from verify.evidence.proof import Proof
from verify.operators import is_complex, is_scalar
from verify.operators.sympy_names import SYMPY_NAMES
from verify.provers import prove_goal
from verify.provers.calculus.fundamental import by_antiderivative
from verify.provers.calculus.integration import is_elementary
from verify.provers.simplifier import Simplifier
from verify.provers.sums.ranges import outer_binders, outer_parts, replaced
from verify.terms import PI, Apply, Bind, Number, Term, apply, mentions

_MAX_INTEGRALS, _MAX_SIZE = 3, 30
_MAX_CALLS = 400_000  # of Python functions, for one integral
_ELEMENTARY = "exp log sin cos tan cot sec csc sinh cosh tanh erf abs arcsin arccos arctan arsinh arcosh artanh"
_NAMES = {"add": "Add", "mul": "Mul", "pow": "Pow"} | {op: SYMPY_NAMES[op] for op in _ELEMENTARY.split()}


class _GiveUp(BaseException):
    """Not an `Exception`, which SymPy would catch."""


def prove(claim: Term, simplifier: Simplifier) -> Proof | None:
    simple = simplifier.simplify(claim)
    integrals = outer_binders(simple, "integral")
    if not 0 < len(integrals) <= _MAX_INTEGRALS or not all(map(_is_worth_asking, integrals)):
        return None
    values: dict[Term, Term] = {}
    for binder in integrals:
        guess = _proposed(binder, simplifier)
        if guess is None or (value := by_antiderivative(binder, guess, simplifier)) is None:
            return None
        values[binder] = value
    if prove_goal(replaced(simple, values), simplifier):
        return Proof("", "By antiderivatives, each checked by differentiating it.")
    return None


def _is_worth_asking(binder: Bind) -> bool:
    is_small = sum(1 for _ in outer_parts(binder.body)) <= _MAX_SIZE
    return (
        is_small
        and is_scalar(binder)
        and is_elementary(binder)
        and not (is_complex(binder) or mentions(binder, "call"))
    )


def _proposed(binder: Bind, simplifier: Simplifier) -> Term | None:
    import sympy
    from sympy.integrals.manualintegrate import manualintegrate

    x = binder.variable
    symbols: dict[Term, Any] = {PI: sympy.pi}

    def there(term: Term) -> Any:
        if isinstance(term, Number):
            return sympy.Rational(term.value.numerator, term.value.denominator)
        if isinstance(term, Apply) and term.op in ("div", *_NAMES):
            args = [there(arg) for arg in term.args]
            return args[0] / args[1] if term.op == "div" else getattr(sympy, _NAMES[term.op])(*args)
        is_positive = term != x and simplifier.signs(term) == {1}
        return symbols.setdefault(term, sympy.Symbol(f"x{len(symbols)}", real=True, positive=is_positive or None))

    def back(expression: Any) -> Term:
        if known := next((term for term, symbol in symbols.items() if symbol == expression), None):
            return known
        if expression.is_Rational:
            return Number(Fraction(int(expression.p), int(expression.q)))
        if expression == sympy.E:
            return apply("exp", 1)
        if isinstance(expression, sympy.Piecewise):
            return back(expression.args[0][0])
        op = {name: op for op, name in _NAMES.items()}[type(expression).__name__]
        args = [back(arg) for arg in expression.args]
        return apply(op, apply("abs", *args)) if op == "log" else apply(op, *args)

    body, variable = there(binder.body), there(x)
    for method in (manualintegrate, sympy.integrate):
        try:
            return back(_limited(method, body, variable))
        except (
            _GiveUp,
            Exception,
        ):  # SymPy fails in many ways, and may answer with a function that has no operator here
            continue
    return None


def _limited(method: Callable[..., Any], *args: Any) -> Any:
    """SymPy has no budget of its own, so its calls are counted. An empty cache makes the count repeatable."""
    from sympy.core.cache import clear_cache

    left, before = _MAX_CALLS, sys.gettrace()

    def count(*event: Any) -> None:
        nonlocal left
        if (left := left - 1) < 0:
            raise _GiveUp

    clear_cache()
    sys.settrace(count)
    try:
        return method(*args)
    finally:
        sys.settrace(before)
