"""What must hold for an elementary function to be differentiable, or continuous, in one variable.

Conditions come innermost first, so that each is defined once those before it hold.
"""

from collections.abc import Iterator

from verify.operators import domain_of
from verify.terms import Apply, Number, Symbol, Term, apply, children, op_of

_STRICT = {"ge": "gt", "le": "lt"}


def needs_for_smoothness(term: Term, x: Symbol) -> Iterator[Term]:
    for part in _varying(term, x):
        if part.op == "root" or _is_real_power(part):
            yield apply("gt", part.args[0], 0)
        else:
            yield from (Apply(_STRICT.get(op_of(need), op_of(need)), children(need)) for need in domain_of(part))


def needs_for_continuity(term: Term, x: Symbol) -> Iterator[Term]:
    """Being defined is enough, save at 0⁰."""
    for part in _varying(term, x):
        if _is_real_power(part):
            base, exponent = part.args
            yield apply("or", apply("gt", base, 0), apply("and", apply("ge", base, 0), apply("gt", exponent, 0)))
        else:
            yield from domain_of(part)


def _varying(term: Term, x: Symbol) -> list[Apply]:
    if not isinstance(term, Apply) or x not in term.free:
        return []
    return list(dict.fromkeys([*(part for arg in term.args for part in _varying(arg, x)), term]))


def _is_real_power(term: Apply) -> bool:
    return term.op == "pow" and not (isinstance(exponent := term.args[1], Number) and exponent.value.denominator == 1)
