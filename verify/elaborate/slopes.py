"""Steps that hold up to a constant: with `+ const` or ∝, or between two argmins. Their slopes are compared."""

from collections.abc import Iterator
from dataclasses import replace

from verify.elaborate.context import Context
from verify.elaborate.formula import Guess, Meaning
from verify.kernel.forms import flattened, joined
from verify.operators import conditions, is_scalar
from verify.operators.regions import conditions_on
from verify.operators.seams import is_jumpy_in
from verify.syntax.steps import PROPORTIONAL, Step
from verify.syntax.tokens import Unreadable
from verify.terms import (
    Bind,
    Kind,
    Number,
    Symbol,
    Term,
    apply,
    bind,
    children,
    fresh,
    letters,
    mentions,
    op_of,
    substitute,
)


def slopes(left: Term, right: Term, variable: Symbol) -> Term | None:
    """That the sides have the same derivative. None where that would not show that they differ by a constant."""
    sides = left, right
    is_smooth = all(variable in side.free and is_scalar(side) and not is_jumpy_in(side, variable) for side in sides)
    if not is_smooth or variable.kind is not Kind.REAL or variable.random:
        return None
    return apply("eq", *(bind("derivative", variable, side, variable) for side in sides))


def up_to_a_constant(meaning: Meaning, step: Step, context: Context) -> Meaning:
    """The step as an equation between slopes. Raises `Unreadable`."""
    is_proportional = step.sign is not None and step.sign.sign == PROPORTIONAL
    sides = [apply("log", side) if is_proportional else side for side in children(meaning.term)]
    symbols = {symbol.name: symbol for symbol in letters(meaning.term) if not symbol.role}
    names = [name for name in step.constant_in if name in symbols] if op_of(meaning.term) == "eq" else []
    terms = {name: term for name in names if (term := slopes(sides[0], sides[1], symbols[name]))}
    if not terms:
        raise Unreadable(f"the sides were not found to vary smoothly with `{step.constant_in[0]}`", step.token)
    name = choice if (choice := context.choices.get("constant", "")) in terms else next(iter(terms))
    guess = Guess(f"what is left out is constant in `{name}`", "constant", tuple(terms))
    return replace(meaning, term=terms[name], guesses=(guess, *meaning.guesses))


def same_optimum(claim: Term) -> Iterator[Term]:
    """Equations of which any one shows that two argmins or argmaxes agree, if the factors left out are positive."""
    sides = [side for side in children(claim) if isinstance(side, Bind) and side.op in ("argmin", "argmax")]
    if op_of(claim) != "eq" or len(sides) != 2 or sides[0].variable != sides[1].variable:
        return
    if _range(sides[0]) != _range(sides[1]):
        return
    variable = fresh(sides[0].variable, claim.free)
    bodies = [flattened(substitute(side.body, {side.variable: variable})) for side in sides]
    signs = [1 if side.op == "argmax" else -1 for side in sides]
    (first, left), (second, right) = (_bare(body, sign, variable) for body, sign in zip(bodies, signs, strict=True))
    whole, core = _signed(signs[1], bodies[1]), _signed(second, right)
    pairs = [(_signed(first, left), core), (_signed(signs[0], bodies[0]), whole)]
    if op_of(left) in ("product", "mul", "exp", "call", "div") and not mentions(left, "log"):
        logarithm = _signed(first, apply("log", left))
        pairs = [(logarithm, whole), (logarithm, core), *pairs]
    yield from filter(None, (slopes(*pair, variable) for pair in dict.fromkeys(pairs)))


def _range(optimum: Bind) -> set[Term]:
    """Apart from what its objective needs in order to be defined."""
    return {*conditions_on(optimum, optimum.variable)}.difference(conditions(optimum.body))


def _signed(sign: int, term: Term) -> Term:
    return term if sign > 0 else -term


def _bare(term: Term, sign: int, variable: Symbol) -> tuple[int, Term]:
    """Without the terms and the scalar factors that are constant, and with the sign that this leaves."""
    op, parts = op_of(term), children(term)
    if op == "neg":
        return _bare(parts[0], -sign, variable)
    if op == "div" and variable not in parts[1].free and _is_positive(parts[1]):
        return _bare(parts[0], sign, variable)
    kept = [part for part in parts if variable in part.free or (op == "mul" and not _is_positive(part))]
    if op in ("add", "mul") and 0 < len(kept) < len(parts):
        return _bare(joined(op, kept), sign, variable)
    return sign, term


def _is_positive(factor: Term) -> bool:
    """Whether it is, if its letters are."""
    if isinstance(factor, Number):
        return factor.value > 0
    is_built = op_of(factor) in ("mul", "div", "add", "sqrt", "pow") and all(map(_is_positive, children(factor)))
    return is_scalar(factor) and (is_built or isinstance(factor, Symbol) or op_of(factor) == "pi")
