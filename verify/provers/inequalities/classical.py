"""Classical bounds on functions that cannot be differentiated away. The tests check each against the evaluator."""

from collections.abc import Iterator

from verify.provers.simplifier import Simplifier
from verify.terms import PI, Apply, Term, apply


def classical_bounds(atom: Term, simplifier: Simplifier) -> Iterator[tuple[str, Term]]:
    for name, premise, conclusions in bounds_on(atom):
        if simplifier.holds(premise):
            yield from ((name, conclusion) for conclusion in conclusions)


def bounds_on(atom: Term) -> Iterator[tuple[str, Term, tuple[Term, ...]]]:
    """Each with its name and premise."""
    match atom:
        case Apply("factorial", (n,)):
            yield "Stirling's bounds", apply("ge", n, 1), _stirling(atom, n)
        case Apply("gamma", (x,)):
            yield "Stirling's bounds", apply("gt", x, 0), _stirling(atom * x, x)
        case Apply("binomial", (n, k)):
            within = apply("and", apply("integer", n), apply("integer", k), apply("ge", k, 1), apply("le", k, n))
            lower, upper = (n / k) ** k, (apply("exp", 1) * n / k) ** k
            yield "(n/k)^k ≤ C(n, k) ≤ (en/k)^k", within, (apply("ge", atom, lower), apply("le", atom, upper))
        case Apply("floor", (x,)):
            yield "x − 1 < ⌊x⌋ ≤ x", apply("and"), (apply("gt", atom, x - 1), apply("le", atom, x))
        case Apply("ceil", (x,)):
            yield "x ≤ ⌈x⌉ < x + 1", apply("and"), (apply("ge", atom, x), apply("lt", atom, x + 1))


def _stirling(factorial: Term, x: Term) -> tuple[Term, ...]:
    leading = apply("sqrt", 2 * PI * x) * apply("exp", x * apply("log", x) - x)
    return apply("gt", factorial, leading), apply("lt", factorial, leading * apply("exp", 1 / (12 * x)))
