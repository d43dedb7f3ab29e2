"""Absolute values, signs, extremes and cases: each is resolved where the facts say which piece applies."""

from collections.abc import Iterator

from verify.operators import is_complex, is_scalar
from verify.provers.algebra.normal import FORMULAS
from verify.provers.algebra.polynomials import rank
from verify.provers.algebra.ratios import product, total
from verify.provers.scalars.complex_numbers import modulus
from verify.provers.scalars.formulas import truth
from verify.provers.scalars.powers import NOT_NEGATIVE, NOT_POSITIVE
from verify.provers.simplifier import Simplifier, Theory
from verify.terms import FALSE, ONE, TRUE, ZERO, Apply, Term, apply, as_term, children, op_of


def _abs(term: Term, simplifier: Simplifier) -> Term | None:
    (x,) = children(term)
    if (signs := simplifier.signs(x)) <= NOT_NEGATIVE or signs <= NOT_POSITIVE:
        return x if signs <= NOT_NEGATIVE else -x
    if (factors := simplifier.factors(x)) != [(x, 1)]:
        return product(apply("abs", factor) ** power for factor, power in factors)
    return modulus(x) if is_complex(x) or op_of(x) == "pow" else None


def _sign(term: Term, simplifier: Simplifier) -> Term | None:
    (x,) = children(term)
    if is_complex(x):
        return None
    if len(signs := simplifier.signs(x)) == 1:
        return as_term(min(signs))
    if 0 not in signs:
        return x / apply("abs", x)
    factors = simplifier.factors(x)
    return None if factors == [(x, 1)] else product(apply("sign", factor) ** abs(power) for factor, power in factors)


def _extreme(term: Term, simplifier: Simplifier) -> Term | None:
    op, beaten = op_of(term), NOT_POSITIVE if op_of(term) == "max" else NOT_NEGATIVE
    args = sorted(
        {inner for arg in children(term) for inner in (children(arg) if op_of(arg) == op else [arg])}, key=rank
    )
    if any(op_of(atom) == "infinity" for arg in args for atom in simplifier.atoms(arg)):
        return None
    for arg in args.copy():
        if any(other != arg and simplifier.signs(arg - other) <= beaten for other in args):
            args.remove(arg)
    if len(args) == 1:
        return args[0]
    pieces = [simplifier.ratio(arg).pieces() for arg in args]
    if shared := [piece.term for piece in pieces[0] if all(piece in others for others in pieces)]:
        return total(shared) + Apply(op, tuple(arg - total(shared) for arg in args))
    return Apply(op, tuple(args))


def _cases(term: Term, simplifier: Simplifier) -> Term | None:
    """Each branch is simplified knowing that it was selected. Only the first condition is sure to be evaluated."""
    args, kept, context = children(term), list[Term](), simplifier
    for value, written in zip(args[::2], args[1::2], strict=True):
        if (condition := truth(context.simplify(written))) == FALSE:
            continue
        kept += [context.in_case(condition).simplify(value), condition]
        if condition == TRUE:
            break
        context = context.in_case(apply("not", condition))
    if not kept:
        return term
    # Where no condition holds there is no value to keep, so the last branch may take the rest.
    return kept[0] if len(set(kept[::2])) == 1 else Apply("cases", (*kept[:-1], TRUE))


def _indicator(term: Term, simplifier: Simplifier) -> Term | None:
    formula = truth(children(term)[0])
    if formula in (TRUE, FALSE):
        return ONE if formula == TRUE else ZERO
    return None if op_of(formula) in FORMULAS else formula


def _bounds_of_abs(atom: Term, simplifier: Simplifier) -> Iterator[Term]:
    (x,) = children(atom)
    if is_scalar(x) and not is_complex(x):
        yield from (apply("ge", atom, x), apply("ge", atom, -x))


def _bounds_of_extreme(atom: Term, simplifier: Simplifier) -> Iterator[Term]:
    return (apply("ge" if op_of(atom) == "max" else "le", atom, arg) for arg in children(atom))


THEORY = Theory(
    early={"cases": _cases},
    rules={"abs": _abs, "sign": _sign, "max": _extreme, "min": _extreme, "indicator": _indicator},
    bounds={"abs": _bounds_of_abs, "max": _bounds_of_extreme, "min": _bounds_of_extreme},
)
