"""What z3 is told about the atoms. Each formula is defined, and true, wherever its atoms are defined."""

from collections.abc import Iterator

from verify.operators import is_complex, is_scalar, kind_of
from verify.provers.simplifier import Simplifier
from verify.terms import ONE, Apply, Kind, Number, Term, apply, children, op_of

_RISING = ("exp", "log", "arctan", "arcsin", "erf")


def _same_order(a: Term, b: Term | int, c: Term, d: Term | int) -> Term:
    return apply("and", *(apply("iff", apply(op, a, b), apply(op, c, d)) for op in ("lt", "gt")))


def _is_plain(term: Term) -> bool:
    return isinstance(term, Apply) and all(is_scalar(arg) and not is_complex(arg) for arg in term.args)


def axioms(atom: Term, simplifier: Simplifier) -> Iterator[Term]:
    if kind_of(atom) is Kind.BOOLEAN:
        yield apply("or", apply("eq", atom, 0), apply("eq", atom, 1))
    if not isinstance(atom, Apply) or not _is_plain(atom) or not atom.free:
        return
    match atom.op, atom.args:
        case "indicator", (condition,):
            yield apply("iff", condition, apply("eq", atom, 1))
        case "abs", (x,):
            yield apply("or", apply("eq", atom, x), apply("eq", atom, -x))
        case "sign", (x,):
            yield _same_order(x, 0, atom, 0)
            yield apply("or", *(apply("eq", atom, k) for k in (-1, 0, 1)))
        case "max" | "min", args:
            yield apply("or", *(apply("eq", atom, arg) for arg in args))
        case "exp", (x,):
            yield from (_same_order(x, 0, atom, 1), apply("ge", atom, 1 + x))
        case "log", (x,):
            yield from (_same_order(x, 1, atom, 0), apply("le", atom, x - 1), apply("ge", x * atom, x - 1))
        case "arctan" | "arcsin" | "erf", (x,):
            yield _same_order(x, 0, atom, 0)
        case "pow", (base, exponent) if exponent != ONE and simplifier.signs(base) == {1}:
            yield _same_order((base - 1) * exponent, 0, atom, 1)


def pair_axioms(first: Term, second: Term) -> Iterator[Term]:
    if not _is_plain(first) or not _is_plain(second) or not (first.free or second.free):
        return
    ops, mine, theirs = (op_of(first), op_of(second)), children(first), children(second)
    if ops[0] == ops[1] and ops[0] in _RISING:
        yield _same_order(mine[0], theirs[0], first, second)
    elif ops == ("exp", "log"):
        yield _same_order(mine[0], second, first, theirs[0])
    elif ops == ("log", "exp"):
        yield from pair_axioms(second, first)
    elif ops == ("pow", "pow") and mine[0] == theirs[0] and isinstance(mine[0], Number) and mine[0].value > 1:
        yield _same_order(mine[1], theirs[1], first, second)
    elif ops[0] == ops[1] and ops[0] in ("call", "member") and mine[0] == theirs[0] and len(mine) == len(theirs):
        alike = apply("and", *(apply("eq", a, b) for a, b in zip(mine[1:], theirs[1:], strict=True)))
        yield apply("implies", alike, apply("eq", first, second))
